"""The method of Clauset, Shalizi and Newman, through the package powerlaw."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from nx_gpa.comparison.laws import PowerLaw
from nx_gpa.comparison.xmin import MOST_GAMMA, best_xmin
from nx_gpa.data.counts import DegreeCounts
from nx_gpa.data.inputs import degree_counts
from nx_gpa.snapshot.data import require_fittable
from nx_gpa.support.checks import whole_number

MOST_NODES = 1_000_000


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class PowerLawFit:
    """A discrete power law for the tail, from `fit_powerlaw`.

    Attributes
    ----------
    xmin : int
        The lowest degree of the tail.
    gamma : float
        The exponent of the pmf, which powerlaw calls alpha. On a tail so steep that powerlaw
        misses the maximum of the likelihood, it is that maximum, and the repr says so.
    n_tail : int
        The number of nodes in the data with degree `xmin` or more.
    fit : powerlaw.Fit
        The package's own result.
    degrees : DegreeCounts
        The data.
    sample_size : int or None
        How many nodes powerlaw was given, if they were a sample.
    """

    xmin: int
    gamma: float
    n_tail: int
    fit: Any
    degrees: DegreeCounts
    sample_size: int | None

    def __repr__(self) -> str:
        lines = [
            f"Power-law fit: gamma = {self.gamma:.4g}, the exponent of the pmf",
            f"{self.n_tail:,} of {self.degrees.n_nodes:,} nodes have {self.degrees.label} "
            f"xmin = {self.xmin:,} or more",
        ]
        if self.sample_size:
            lines.append(f"estimated from a fixed sample of {self.sample_size:,} nodes")
        if self.gamma != (theirs := self.fit.power_law.alpha):
            lines.append(f"the tail is too steep for powerlaw, which gives {theirs:.4g}")
        return "\n  ".join([*lines, "nx_gpa.compare tests whether a power law fits at all"])


def fit_powerlaw(
    data: Any, *, degree: str | None = None, min_degree: int | None = None
) -> PowerLawFit:
    """Fit a discrete power law to the tail of the degrees, with the package powerlaw.

    The estimate is the exact discrete one, with no cap of 3 on the exponent. Nodes of degree
    0 are left out. If the tail has over a million nodes, powerlaw gets a fixed sample of it.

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
    xmin = xmin or best_xmin(counts.at_least(1))
    kept = counts.at_least(xmin)
    given = _sample(kept) if kept.n_nodes > MOST_NODES else kept
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        import powerlaw

        fit = powerlaw.Fit(
            np.repeat(given.degrees.astype(float), given.counts),
            xmin=xmin,
            discrete=True,
            estimate_discrete=False,
            parameter_ranges={"alpha": [1, MOST_GAMMA]},
            verbose=0,
        )
        gamma = float(fit.power_law.alpha)
    # powerlaw's normaliser is lost to rounding where xmin ** -gamma is tiny.
    exact = PowerLaw.fitted_to(given, xmin).gamma
    return PowerLawFit(
        xmin=xmin,
        gamma=gamma if abs(gamma - exact) < 0.005 else exact,
        n_tail=kept.n_nodes,
        fit=fit,
        degrees=counts,
        sample_size=None if given is kept else MOST_NODES,
    )


def _sample(counts: DegreeCounts) -> DegreeCounts:
    rng = np.random.default_rng(0)
    if counts.n_nodes < 10**9:  # NumPy's limit. Beyond it, replacement makes no difference.
        return DegreeCounts(
            counts.degrees, rng.multivariate_hypergeometric(counts.counts, MOST_NODES)
        )
    return DegreeCounts(counts.degrees, rng.multinomial(MOST_NODES, counts.counts / counts.n_nodes))
