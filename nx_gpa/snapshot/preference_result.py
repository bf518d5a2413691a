"""The results of `fit_preference`."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from nx_gpa.data.counts import MAX_DEGREE, DegreeCounts, whole_array
from nx_gpa.inference.posterior import LEVELS, evenly_spaced
from nx_gpa.model.binned import BinnedPreference
from nx_gpa.model.discrete import Conditional, DiscreteLaw, Floats
from nx_gpa.model.law import DegreeLaw
from nx_gpa.model.preference import Preference
from nx_gpa.model.steps import tabulate
from nx_gpa.snapshot.bins import Bins, odds_of
from nx_gpa.snapshot.check import (
    Check,
    against_random_graph,
    check_grown,
    degree_grid,
)
from nx_gpa.snapshot.data import raised_to, received_edges
from nx_gpa.snapshot.families import rule_of
from nx_gpa.snapshot.look_alike import LookAlike, plan_look_alike
from nx_gpa.snapshot.low_degrees import free_weights
from nx_gpa.snapshot.result import Fit
from nx_gpa.snapshot.survival import KEPT_DRAWS, SurvivalDraws
from nx_gpa.snapshot.text import preference_report
from nx_gpa.support.report import Report
from nx_gpa.support.seeds import Seed

if TYPE_CHECKING:
    import pandas as pd


def fitted_law(
    draw: dict[str, float], offset: int, min_degree: int, up_to: float = np.inf
) -> DiscreteLaw:
    """Return a draw's law of the observed degree, given that it is at least `min_degree`."""
    rule = rule_of(draw)
    law = DegreeLaw(rule, tabulate(rule, up_to), draw["malthusian"])
    return Conditional(law, min_degree, shift=offset)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class PreferenceFit(Fit):
    """A posterior over preference functions, from `fit_preference`. See `Fit` for the rest.

    By default, xi, gamma, `quantile`, `largest_degree` and `exponent` come from an average over all
    the rules in ``families``. The other parameters, `preference`, `law` and `check` are those of
    the rule with a formula: the power-linear family, with its linear case. A correction for finite
    size changes the parameters and xi, but not those three methods, which describe the degrees at
    hand.

    Attributes
    ----------
    offset : int
        The degree that nodes arrive with. The rule and k0 are in k = degree - offset.
    tree : bool
        Whether lambda came from the equation for trees.
    formulas : dict of float
        The probability of each family with a formula, given that one of them holds.
    average_survival, smooth_survival : SurvivalDraws or None
        Draws of the law of the degrees, under the average and under the smooth rule alone.
    finite_size : int or None
        The number of nodes in the graphs that were grown to correct for finite size. None if no
        correction was called for, and 0 if one was but could not be made.
    size_note : str or None
        The same in words, with the reason.
    grown_survival : ndarray or None
        After a correction, for checks and plots: a row of degrees, then the survival at those of
        each of the graphs that were grown from the posterior.
    """

    model = "gpa"
    title = "Preferential attachment fit"

    offset: int
    tree: bool = False
    formulas: dict[str, float]
    average_survival: SurvivalDraws | None = None
    smooth_survival: SurvivalDraws | None = None
    finite_size: int | None = None
    size_note: str | None = None
    grown_survival: Floats | None = None

    @property
    def fitted(self) -> DegreeCounts:
        """The counts that the rule was fitted to, with any below the offset moved up to it."""
        return raised_to(self.degrees, self.offset).at_least(self.min_degree)

    @property
    def received(self) -> DegreeCounts:
        """The counts of k = degree - offset, for all nodes."""
        return received_edges(self.degrees, self.offset)

    @property
    def formula(self) -> str | None:
        """The likeliest family with a formula, if one was fitted."""
        return max(self.formulas, key=self.formulas.__getitem__, default=None)

    @property
    def is_averaged(self) -> bool:
        """Whether the tail comes from other rules as well as from the formula."""
        return self.formula is not None and self.average_survival is not None

    @property
    def threshold(self) -> float | None:
        """The median degree at the bend, if the likeliest formula has one."""
        return self.offset + self.interval("k0")[0] if self.formula == "power-linear" else None

    @cached_property
    def preference(self) -> Preference | BinnedPreference:
        """The rule of `estimate`, for `gpa_graph`.

        Below `min_degree`, its `head` holds the weights that give the observed counts. With
        ``tree=True`` it has no head, as lambda then comes from the formula alone.
        """
        rule = rule_of(self.estimate)
        if self.tree:
            return rule
        lowest = self.min_degree - self.offset
        return replace(rule, head=free_weights(self.received, lowest, self.estimate["malthusian"]))

    @cached_property
    def law(self) -> DegreeLaw:
        """The law of k = degree - offset under `preference`, with the lambda of `estimate`."""
        return DegreeLaw(self.preference, tabulate(self.preference), self.estimate["malthusian"])

    @property
    def smooth_preference(self) -> BinnedPreference:
        """The median smooth rule, for `gpa_graph`, on the scale where lambda is 1."""
        return self._smooth_rules[0]

    def smooth_band(self, k: ArrayLike | None = None) -> "pd.DataFrame":
        """Return the smooth rule's b(k) / lambda, with its 95% band.

        Parameters
        ----------
        k : array_like, optional
            Values of degree - offset. The default is a grid over those in the data.

        Returns
        -------
        pandas.DataFrame
            Indexed by k, with the columns ``median``, ``lower`` and ``upper``.
        """
        import pandas as pd

        rules = self._smooth_rules
        if k is None:
            k = degree_grid(int(rules[0].edges[0]), self.received.degrees[-1])
        index = pd.Index(whole_array("k", np.atleast_1d(k), MAX_DEGREE), name="k")
        # Inside a bin at a sharp turn, the three curves can cross.
        lower, median, upper = np.sort([rule(index) for rule in rules], axis=0)
        return pd.DataFrame({"median": median, "lower": lower, "upper": upper}, index)

    @cached_property
    def _smooth_rules(self) -> list[BinnedPreference]:
        """The median rule and the ends of its band, through the bin of the largest degree."""
        if self.smooth_survival is None:
            raise ValueError(
                "this fit has no smooth rule; fit again with family='smooth' or the defaults"
            )
        edges = self.smooth_survival.degrees - self.offset
        falls = -np.diff(self.smooth_survival.log_reach.astype(float))
        bins = np.searchsorted(edges, self.received.degrees[-1], side="right")
        rows = odds_of(np.quantile(falls, np.subtract(1, LEVELS), axis=0), edges)[:, :bins]
        return [
            BinnedPreference(tuple(edges[: bins + 1].tolist()), tuple(r)) for r in rows.tolist()
        ]

    def law_of(self, draw: dict[str, float], up_to: float = np.inf) -> DiscreteLaw:
        return fitted_law(draw, self.offset, self.min_degree, up_to)

    def survival_draws(self, degrees: Floats, count: int = 200) -> Floats:
        if self.grown_survival is None:
            return super().survival_draws(degrees, count)
        grid, *grown = self.grown_survival
        return np.array([np.interp(degrees, grid, row, left=1, right=0) for row in grown[:count]])

    @cached_property
    def _survival(self) -> SurvivalDraws:
        survival = self.average_survival
        if survival is None:
            lowest = self.min_degree - self.offset
            bins = Bins.covering(self.received, [lowest])
            draws = {name: evenly_spaced(v.ravel(), KEPT_DRAWS) for name, v in self.draws.items()}
            falls = bins.starting_at(lowest).parametric_falls(draws)
            falls = bins.with_observed_below(falls, np.random.default_rng(self.seed))
            survival = SurvivalDraws.of_falls(bins.edges + self.offset, falls)
        return survival.with_observed_below(self.degrees)

    def _run_check(self) -> Check:
        if self.grown_survival is not None:
            return check_grown(self.fitted, self.grown_survival)
        law = self.law_of(self.estimate, self.degrees.degrees[-1])
        return against_random_graph(super()._run_check(), self.fitted, law)

    def generate(self, n: int | None = None, seed: Seed = None, *, create_using: Any = None) -> Any:
        """Grow a look-alike: a new graph with the same law of degrees, by the fitted rule.

        Where the rule with a formula does not fit, by `check`, the smooth rule is used, if the fit
        has one. A look-alike does not copy clustering, communities or assortativity. A directed
        one has no cycles, and nearly equal out-degrees. For all those, use `replica_graph`.

        Parameters
        ----------
        n : int, optional
            The number of nodes. The default is that of the data.
        seed : None, int, Generator, RandomState or random.Random
            The source of randomness.
        create_using : graph class or instance, optional
            As for `gpa_graph`, but directed only if the data were.

        Returns
        -------
        graph
            By default a networkx graph, directed if the data were. Bare degrees are taken to be
            undirected, unless their offset is 0 or no undirected graph has them.
        """
        return self.look_alike(n).graph(seed, create_using)

    def look_alike(self, n: int | None = None) -> LookAlike:
        """Return the recipe that `generate` follows: its rule, m and internal edges."""
        if self.smooth_survival is None or (
            self.formula and self.check().verdict != "does not fit"
        ):
            rule, malthusian = rule_of(self.estimate), self.estimate["malthusian"]
            return plan_look_alike(self.degrees, self.offset, self.min_degree, rule, malthusian, n)
        smooth = self.smooth_preference
        start = self.offset + int(smooth.edges[0])
        return plan_look_alike(self.degrees, self.offset, start, smooth, 1.0, n)

    def _report(self) -> Report:
        return preference_report(self)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SmoothFit(PreferenceFit):
    """The result of ``family="smooth"``, which has no formula and so draws only of the tail."""

    model = "gpa-smooth"
    title = "Smooth preference fit"

    @cached_property
    def preference(self) -> BinnedPreference:
        """The median smooth rule, for `gpa_graph`."""
        return self.smooth_preference

    def law_of(self, draw: dict[str, float], up_to: float = np.inf) -> DiscreteLaw:
        raise TypeError("a smooth rule has no parameters to make a law of; use survival_draws")

    def survival_draws(self, degrees: Floats, count: int = 200) -> Floats:
        assert self.smooth_survival is not None
        logs = self.smooth_survival.log_at_least(np.append(self.min_degree, np.floor(degrees) + 1))
        logs = evenly_spaced(logs, count)
        return np.exp(np.minimum(logs[:, 1:] - logs[:, :1], 0))

    def _run_check(self) -> Check:
        return Fit._run_check(self)
