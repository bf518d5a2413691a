"""The method of Clauset, Shalizi and Newman: a power law for the tail, and its test."""

import warnings
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from nx_gpa.comparison.bootstrap import PValue, bootstrap
from nx_gpa.comparison.power_law import MOST_GAMMA, Tail, best_tail, tail_from
from nx_gpa.data.counts import DegreeCounts
from nx_gpa.data.inputs import degree_counts
from nx_gpa.snapshot.data import require_fittable
from nx_gpa.support.checks import whole_number
from nx_gpa.support.progress import Progress
from nx_gpa.support.seeds import Seed, seed_integer

MOST_NODES = 1_000_000
MOST_REPLICATES = 10_000_000
# Clauset, Shalizi and Newman rule a power law out below this.
LEAST_P_VALUE = 0.1


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class PowerLawFit:
    """A discrete power law for the tail, from `fit_powerlaw`.

    Attributes
    ----------
    xmin : int
        The lowest degree of the tail.
    gamma : float
        The exponent of the pmf, which powerlaw calls alpha.
    n_tail : int
        The number of nodes in the data with degree `xmin` or more.
    ks : float
        The Kolmogorov-Smirnov distance between those nodes and the power law.
    fit : powerlaw.Fit
        The package powerlaw's own result from the same `xmin`, made when it is first used.
    degrees : DegreeCounts
        The data.
    sample_size : int or None
        How many nodes `fit` rests on, if the tail is so large that they are a fixed sample.
    """

    xmin: int
    gamma: float
    n_tail: int
    ks: float
    degrees: DegreeCounts
    is_searched: bool
    _tests: list[PValue] = field(default_factory=list)

    @property
    def sample_size(self) -> int | None:
        return MOST_NODES if self.n_tail > MOST_NODES else None

    @cached_property
    def fit(self) -> Any:
        kept = self.degrees.at_least(self.xmin)
        given = _sample(kept) if self.sample_size else kept
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            import powerlaw

            fit = powerlaw.Fit(
                np.repeat(given.degrees.astype(float), given.counts),
                xmin=self.xmin,
                discrete=True,
                estimate_discrete=False,
                parameter_ranges={"alpha": [1, MOST_GAMMA]},
                verbose=0,
            )
            _ = fit.power_law  # It is fitted on first use, with warnings.
        return fit

    def p_value(
        self, replicates: int = 1000, seed: Seed = None, *, progress: bool | None = None
    ) -> float:
        """Test whether the tail could be a power law, by Clauset, Shalizi and Newman's bootstrap.

        Each replicate is drawn from the fit and fitted in the same way, with its own `xmin` unless
        that was given. From then on, printing the fit shows the result.

        Parameters
        ----------
        replicates : int
            With 1,000, the Monte Carlo error is at most 0.016.
        seed, progress
            As for `fit_preference`.

        Returns
        -------
        float
            The share of replicates that fit no better than the data. Below 0.1, a power law is
            ruled out. Its repr gives its Monte Carlo error, which is also its ``error``.
        """
        replicates = whole_number("replicates", replicates, least=1, most=MOST_REPLICATES)
        nodes = self.degrees.at_least(1 if self.is_searched else self.xmin)
        tail, seed = Tail(self.xmin, self.gamma, self.ks), seed_integer(seed)
        with Progress(progress, "Testing") as bar:
            self._tests[:] = [bootstrap(nodes, tail, self.is_searched, replicates, seed, bar)]
        return self._tests[0]

    @property
    def latest_test(self) -> PValue | None:
        """The result of the latest call of `p_value`."""
        return self._tests[0] if self._tests else None

    @property
    def test_sentence(self) -> str:
        """What the latest `p_value` shows, or how to get one."""
        if not self._tests:
            return "p_value() tests whether a power law fits at all"
        ruled_out = "is ruled out" if self._tests[0] < LEAST_P_VALUE else "is not ruled out"
        return f"p = {self._tests[0]!r}, so an exact power law from {self.xmin:,} up {ruled_out}"

    def __repr__(self) -> str:
        return (
            f"Power-law fit: gamma = {self.gamma:.4g}, the exponent of the pmf\n"
            f"  {self.n_tail:,} of {self.degrees.n_nodes:,} nodes have {self.degrees.label} "
            f"xmin = {self.xmin:,} or more\n  {self.test_sentence}"
        )


def fit_powerlaw(
    data: Any, *, degree: str | None = None, min_degree: int | None = None
) -> PowerLawFit:
    """Fit a discrete power law to the tail of the degrees, as the package powerlaw does.

    The estimate is the exact discrete one, with no cap of 3 on the exponent. Nodes of degree
    0 are left out.

    Parameters
    ----------
    data : graph, degrees or path
        Anything that `degree_counts` takes.
    degree : {"in", "out", "total"}, optional
        Which degree to count. The default for a directed graph is "in".
    min_degree : int, optional
        A fixed xmin, at least 1. The default is the one with the least Kolmogorov-Smirnov distance,
        of those that leave 10 nodes, 3 different degrees and an exponent below 20.

    Returns
    -------
    PowerLawFit

    Raises
    ------
    ValueError
        If there are fewer than 10 nodes or 3 different degrees to fit.

    References
    ----------
    Clauset, Shalizi and Newman (2009), as implemented in powerlaw 2.0.

    Examples
    --------
    >>> fit = nx_gpa.fit_powerlaw(np.random.default_rng(1).zipf(3.5, 20_000))
    >>> fit.xmin, round(fit.gamma, 1)
    (1, 3.5)
    """
    xmin = None if min_degree is None else whole_number("min_degree", min_degree, least=1)
    counts = degree_counts(data, degree=degree)
    require_fittable(counts, xmin or 1)
    positive = counts.at_least(1)
    data = positive.degrees, positive.counts
    tail = best_tail(*data) if xmin is None else tail_from(xmin, *data)
    return PowerLawFit(
        xmin=int(tail.xmin),
        gamma=tail.gamma,
        n_tail=counts.at_least(int(tail.xmin)).n_nodes,
        ks=tail.distance,
        degrees=counts,
        is_searched=xmin is None,
    )


def _sample(counts: DegreeCounts) -> DegreeCounts:
    rng = np.random.default_rng(0)
    if counts.n_nodes < 10**9:  # NumPy's limit. Beyond it, replacement makes no difference.
        return DegreeCounts(
            counts.degrees, rng.multivariate_hypergeometric(counts.counts, MOST_NODES)
        )
    return DegreeCounts(counts.degrees, rng.multinomial(MOST_NODES, counts.counts / counts.n_nodes))
