"""The result of `fit_preference`."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from nx_gpa.degrees.counts import DegreeCounts
from nx_gpa.model.discrete import Conditional, DiscreteLaw, Floats
from nx_gpa.model.law import DegreeLaw, degree_law
from nx_gpa.model.preference import Preference
from nx_gpa.model.steps import tabulate
from nx_gpa.snapshot.data import raised_to, received_edges
from nx_gpa.snapshot.families import RULE, make_rule
from nx_gpa.snapshot.look_alike import LookAlike, plan_look_alike
from nx_gpa.snapshot.low_degrees import free_weights
from nx_gpa.snapshot.result import Fit
from nx_gpa.support.seeds import Seed

_FORMULAS = {
    "power-linear": ("b(k) = k^alpha + epsilon up to k0, then slope beta", RULE),
    "linear": ("b(k) = k + epsilon", ("epsilon",)),
    "power": ("b(k) = k^alpha + epsilon", ("alpha", "epsilon")),
    "uniform": ("b(k) = 1", ()),
}


def rule_of(draw: dict[str, float]) -> Preference:
    """Return the preference function that a draw stands for."""
    return make_rule(*(draw[name] for name in RULE))


def fitted_law(
    draw: dict[str, float], offset: int, min_degree: int, up_to: float = np.inf
) -> DiscreteLaw:
    """Return a draw's law of the observed degree, given that it is at least `min_degree`."""
    rule = rule_of(draw)
    # Only the conditional law is used, so the mean of the whole is never asked for.
    law = DegreeLaw(rule, tabulate(rule, up_to), draw["malthusian"], np.nan)
    return Conditional(law, min_degree, shift=offset)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class PreferenceFit(Fit):
    """A posterior over preference functions, from `fit_preference`. See `Fit` for the rest.

    Attributes
    ----------
    offset : int
        The degree that nodes arrive with. The rule and k0 are in k = degree - offset.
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

    @cached_property
    def preference(self) -> Preference:
        """The rule of `estimate`, for `gpa_graph`.

        Below `min_degree`, its `head` holds the weights that give the observed counts. With
        ``tree=True`` it has no head, as lambda then comes from the formula alone.
        """
        rule = rule_of(self.estimate)
        if self.settings["tree"]:
            return rule
        lowest = self.min_degree - self.offset
        return replace(rule, head=free_weights(self.received, lowest, self.estimate["malthusian"]))

    @cached_property
    def law(self) -> DegreeLaw:
        """The limit law of k = degree - offset under `preference`."""
        return degree_law(self.preference, 1 if self.settings["tree"] else self.received.mean)

    @property
    def threshold(self) -> float | None:
        """The median degree at the bend, if a bent rule is the likeliest."""
        return self.offset + self.interval("k0")[0] if self._family == "power-linear" else None

    @property
    def _family(self) -> str:
        return max(self.families, key=self.families.__getitem__)

    def law_of(self, draw: dict[str, float], up_to: float = np.inf) -> DiscreteLaw:
        return fitted_law(draw, self.offset, self.min_degree, up_to)

    def survival_draws(self, degrees: Floats, count: int = 200) -> Floats:
        if self.grown_survival is None:
            return super().survival_draws(degrees, count)
        grid, grown = self._grown()
        return np.array([np.interp(degrees, grid, row, left=1, right=0) for row in grown[:count]])

    def _replicates(self) -> tuple[Floats, Floats, Floats]:
        if self.grown_survival is None:
            return super()._replicates()
        grid, grown = self._grown()
        # The data join the average, or they alone could lie where it is zero.
        average = np.vstack([grown, self.fitted.survival(grid)]).mean(0)
        return grid, np.broadcast_to(average, grown.shape), grown

    def _grown(self) -> tuple[Floats, Floats]:
        grown = np.asarray(self.grown_survival)
        return grown[0], grown[1:]

    def generate(self, n: int | None = None, seed: Seed = None, *, create_using: Any = None) -> Any:
        """Grow a look-alike: a new graph with the same law of degrees, by the fitted rule.

        At the size of the data, a small graph is redrawn, up to 64 times, until its degrees lie
        within a KS distance of 0.02 of the data's. It does not copy clustering,
        communities or assortativity.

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
        rule, malthusian = rule_of(self.estimate), self.estimate["malthusian"]
        return plan_look_alike(self.degrees, self.offset, self.min_degree, rule, malthusian, n)

    def _findings(self) -> dict[str, str]:
        fitted, total = self.fitted.n_nodes, self.degrees.n_nodes
        used = f"all {total:,} nodes"
        if fitted < total:
            used = (
                f"{fitted:,} nodes with {self.degrees.label} {self.min_degree:,} or more; "
                f"{total - fitted:,} below that are left to free hazards"
            )
        used += f"\nk = {self.degrees.label}" + (f" - {self.offset:,}" if self.offset else "")
        formula, names = _FORMULAS[self._family]
        odds = f" (probability {self.families[self._family]:.2f})" if len(self.families) > 1 else ""
        rule = "\n".join([f"{self._family}{odds}: {formula}", *map(self.spell, names)])
        tail = "lighter than any power law (xi = 0)"
        if self.draws["xi"].any():
            tail = (
                f"{self.spell('xi')}\n{self.spell('tail_index')}, the exponent of the survival\n"
                f"{self.spell('gamma')}, the exponent of the pmf"
            )
        if self.interval("xi")[0] > 0.99:
            tail += (
                "\nxi is at its bound: a few hubs take much of the graph, and these are the"
                "\nexponents of a far limit, not of the degrees at hand"
            )
        size = {"size": self.size_note} if self.size_note else {}
        return {"fitted": used, "rule": rule, "tail": tail, **size}
