"""What every Bayesian fit of degrees gives back."""

import os
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from nx_gpa.data.counts import MAX_DEGREE, MAX_NODES, DegreeCounts
from nx_gpa.inference.posterior import Interval, Posterior
from nx_gpa.model.discrete import DiscreteLaw, Floats
from nx_gpa.model.exponents import gamma_of
from nx_gpa.snapshot.bins import Bins
from nx_gpa.snapshot.check import REPLICATES, Check, check_draws, check_grid
from nx_gpa.snapshot.survival import KEPT_DRAWS, SurvivalDraws
from nx_gpa.snapshot.text import spell
from nx_gpa.support.checks import real_number, whole_number
from nx_gpa.support.report import Report, format_number

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Fit(Posterior):
    """A posterior over degree laws: what `PreferenceFit` and `ZipfIGPFit` share.

    Attributes
    ----------
    degrees : DegreeCounts
        The data.
    min_degree : int
        The lowest degree that the model was fitted to.
    draws : dict of ndarray
        Posterior draws by name, each of shape (chain, draw). `summary` and `interval` also know
        gamma, the exponent of the pmf, which is 1 + 1 / xi and is infinite for a light tail.
    estimate : dict of float
        One draw of high posterior density. Separate medians can lie off the posterior's ridge.
    families : dict of float
        The posterior probability of each family that was tried.
    log_evidence : float
        The log marginal likelihood.
    diagnostics : Diagnostics
        R-hat and the effective sample size, by name.
    seed : int
        The seed that repeats this fit.
    settings : dict
        The other arguments of the call.
    """

    model: ClassVar[str]
    title: ClassVar[str]

    degrees: DegreeCounts
    min_degree: int
    seed: int
    settings: dict[str, Any]

    @property
    def threshold(self) -> float | None:
        """The degree above which the tail has a form of its own, if it has."""
        raise NotImplementedError

    def law_of(self, draw: dict[str, float], up_to: float = np.inf) -> DiscreteLaw:
        """Return one draw's law of the degree, given that it is at least `min_degree`.

        It need hold only for degrees up to `up_to`.
        """
        raise NotImplementedError

    def _report(self) -> Report:
        raise NotImplementedError

    def _derived(self) -> dict[str, tuple[Floats, str]]:
        return {"gamma": (gamma_of(self.draws["xi"]), "xi")}

    @property
    def fitted(self) -> DegreeCounts:
        """The counts that the model was fitted to."""
        return self.degrees.at_least(self.min_degree)

    def survival_draws(self, degrees: Floats, count: int = 200) -> Floats:
        """Return the model's share of the fitted nodes above each degree, a row for each draw."""
        return np.array(
            [self.law_of(draw, degrees.max()).sf(degrees) for draw in self.thinned(count)]
        )

    @cached_property
    def _survival(self) -> SurvivalDraws:
        """The law of all the nodes: the model from `min_degree` up, and the counts below."""
        bins = Bins.covering(self.degrees, [self.min_degree])
        edges = bins.starting_at(self.min_degree).edges
        laws = [self.law_of(draw) for draw in self.thinned(KEPT_DRAWS)]
        with np.errstate(invalid="ignore"):
            falls = np.nan_to_num(-np.diff([law.logsf(edges - 1) for law in laws]), posinf=np.inf)
        falls = bins.with_observed_below(falls, np.random.default_rng(self.seed))
        return SurvivalDraws.of_falls(bins.edges, falls)

    def quantile(self, q: float) -> Interval:
        """Return the degree that a share 1 - q of all nodes exceed.

        Parameters
        ----------
        q : float
            Between 0 and 1. For the degree that 1 node in 25,000 exceeds, pass ``1 - 1 / 25_000``.

        Returns
        -------
        median, lower, upper : float
            The degree and its 95% interval. It may lie beyond the data.
        """
        if real_number("q", q, above=0) >= 1:
            raise ValueError(f"q must be a share below 1, such as 0.99; got {q!r}")
        return self._survival.quantile(float(q))

    def largest_degree(self, n: int) -> Interval:
        """Predict the largest degree among n nodes that are drawn from the fitted law.

        Parameters
        ----------
        n : int
            The number of nodes. Degrees are taken as independent, so nothing keeps them below n.

        Returns
        -------
        median, lower, upper : float
            The degree and its 95% interval, which allows for chance as well as for the fit.
        """
        return self._survival.largest_degree(whole_number("n", n, least=1, most=MAX_NODES))

    def exponent(self, degree: float) -> Interval:
        """Return the local exponent: the gamma of a power law that falls as fast near this degree.

        Parameters
        ----------
        degree : float
            An observed degree, at least 1 and no less than the smallest in the data.

        Returns
        -------
        median, lower, upper : float
            1 plus the slope of the survival on logarithmic axes, over the degrees within a tenth
            of this one, and its 95% interval. It is level along a power law, and rises along a
            light tail.
        """
        least = max(int(self.degrees.degrees[0]), 1)
        if not least <= real_number("degree", degree) <= MAX_DEGREE:
            raise ValueError(f"degree must be from {least:,} to {MAX_DEGREE:,}; got {degree!r}")
        return self._survival.exponent(float(degree))

    def check(self) -> Check:
        """Test the model against the nodes that it was fitted to.

        Returns
        -------
        Check
            With the ``verdict`` in words, ``fits``, and the figures behind them.
        """
        return self._check

    @cached_property
    def _check(self) -> Check:
        return self._run_check()

    def _run_check(self) -> Check:
        grid = check_grid(self.fitted, self.min_degree)
        expected = self.survival_draws(grid, REPLICATES // 2)
        return check_draws(self.fitted, grid, expected, np.random.default_rng(self.seed))

    def plot(self, title: str | None = None) -> "Figure":
        """Draw the fit over the data, with the posteriors and the traces.

        Parameters
        ----------
        title : str, optional
            Shown as typed, never as mathtext.

        Returns
        -------
        matplotlib.figure.Figure
        """
        from nx_gpa.plotting.fits import plot_fit

        return plot_fit(self, title)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the fit, with its counts, settings and seed, for `load_fit` to read."""
        from nx_gpa.saving.files import save_record

        save_record(path, self)

    def spell(self, name: str) -> str:
        """Return a parameter with its median and 95% interval, as text."""
        return spell(self, name)

    def __repr__(self) -> str:
        return self._report().text()

    def _repr_html_(self) -> str:
        return self._report().html(self.summary().to_html(float_format=format_number))
