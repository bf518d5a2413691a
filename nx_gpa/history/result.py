"""The result of `fit_history`."""

import os
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd
from scipy.special import gammaincinv

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.history.check import HistoryCheck
from nx_gpa.history.ladder import Rung, label
from nx_gpa.history.text import history_report
from nx_gpa.history.timeline import Timeline
from nx_gpa.history.weights import WeightDraws
from nx_gpa.inference.posterior import LEVELS, Posterior
from nx_gpa.model.binned import BinnedPreference, bin_centres
from nx_gpa.model.discrete import Floats
from nx_gpa.snapshot.families import make_rule
from nx_gpa.support.checks import one_of, real_number
from nx_gpa.support.messages import Option, refusal
from nx_gpa.support.progress import Progress
from nx_gpa.support.report import format_number
from nx_gpa.support.seeds import Seed, seed_integer
from nx_gpa.support.threads import single_threaded_blas

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from nx_gpa.history.forecast.backtest import Backtest
    from nx_gpa.history.forecast.result import Forecast

_ENDS = ["median", "lower", "upper"]
_BINS_PER_KNOT = 4
_PERIOD_DIGITS = 3


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class HistoryFit(Posterior):
    """The rule that grew a network, from `fit_history`.

    Attributes
    ----------
    effects : tuple of str
        The factors besides b, out of "age", "idle" and "fitness".
    n_events : int
        How many edges went to a node that was born earlier. An undirected edge can be two events.
    draws : dict of ndarray
        Posterior draws of alpha, epsilon and, if fitted, fitness_shape, k0 and beta. For a smooth
        b, alpha and epsilon are those of the closest k^alpha + epsilon. The fitnesses are gamma
        with mean 1, and a small shape means very unequal nodes.
    degrees : DegreeCounts
        The final degrees of the nodes that could gain.
    offset : int
        What is taken off a degree to give k.
    notes : tuple of str
        What was read, and how many edges were no event.
    seed : int
        The seed that repeats this fit.
    """

    model: ClassVar[str] = "history"

    effects: tuple[str, ...]
    n_events: int
    degrees: DegreeCounts
    offset: int
    notes: tuple[str, ...]
    timeline: Timeline
    weights: WeightDraws
    rungs: tuple[tuple[Any, ...], ...]
    # By factor: rows of its places, median, limits and events; and what it adds to an event.
    curves: dict[str, Floats]
    lifts: dict[str, float]
    tallies: dict[str, Floats]
    # Rows of each node's shape and mean.
    fitness_posteriors: Floats | None
    seed: int
    settings: dict[str, Any]

    @property
    def family(self) -> str:
        """The form of b."""
        return next(iter(self.families))

    @property
    def time_unit(self) -> str | None:
        """The unit of ages: "days" if the times were dates, and else None for the times' own."""
        return "days" if self.timeline.is_dated else None

    @property
    def ladder(self) -> pd.DataFrame:
        """A row for each set of effects that was tried.

        Beside ``alpha`` and ``epsilon``, ``slope`` is that of log b against log(k + 1), which is
        the better guide where epsilon is huge. ``evidence`` is the ``log_evidence`` gained over
        degree alone, and ``chosen`` marks this fit's row.
        """
        table = pd.DataFrame(list(self.rungs), columns=Rung._fields).set_index("effects")
        gained = table["log_evidence"] - table["log_evidence"].iloc[0]
        return table.assign(evidence=gained, chosen=table.index == label(self.effects))

    @cached_property
    def preference(self) -> Any:
        """b(k), for `gpa_graph`. Past the largest k seen, a smooth b is proportional to k + 1."""
        alpha, epsilon = self.estimate["alpha"], self.estimate["epsilon"]
        if self.family != "smooth" and alpha > 0:
            k0 = round(self.estimate.get("k0", 1 if self.family == "linear" else np.inf), 0)
            return make_rule(alpha, epsilon, k0, self.estimate.get("beta", 1))
        k, median = self.curves["degree"][:2]
        edges = np.unique(np.geomspace(1, k[-1] + 2, _BINS_PER_KNOT * len(k)).round()) - 1
        weights = np.exp(np.interp(np.log1p(bin_centres(edges)), np.log1p(k), np.log(median)))
        return BinnedPreference(tuple(edges.tolist()), tuple(weights.tolist()))

    def curve(self, name: str) -> pd.DataFrame:
        """Return a factor of the weight, with its 95% band.

        Parameters
        ----------
        name : {"degree", "age", "idle"}
            b against k, on the scale of k^alpha + epsilon; or the factor of a node's age, or of the
            time since its last gain. Those two have a geometric mean of 1 over the events.

        Returns
        -------
        pandas.DataFrame
            With the columns ``median``, ``lower`` and ``upper``.
        """
        one_of("name", name, ("degree", "age", "idle"))
        self._require(name)
        places, *band, _ = self.curves[name]
        index = (
            pd.Index(places.astype(int), name="k")
            if name == "degree"
            else pd.Index(places, name=name)
        )
        return pd.DataFrame(np.transpose(band), index, _ENDS)

    @cached_property
    def fitness(self) -> pd.DataFrame:
        """Each node's fitness: its ``median``, ``lower`` and ``upper``, given the best curves."""
        self._require("fitness")
        assert self.fitness_posteriors is not None
        shapes, means = self.fitness_posteriors
        distinct, rows = np.unique(shapes, return_inverse=True)
        band = gammaincinv(distinct[:, None], LEVELS)[rows] * (means / shapes)[:, None]
        return pd.DataFrame(band, self.timeline.index(), _ENDS)

    def check(self) -> HistoryCheck:
        """Set the observed gains against the expected, by degree, by age and by period.

        Returns
        -------
        HistoryCheck
        """
        tables = []
        for name, (starts, observed, expected) in self.tallies.items():
            starts = np.array([float(f"{age:.3g}") for age in starts]) if name == "age" else starts
            index = (
                pd.Index(starts.astype(int), name="k")
                if name == "degree"
                else pd.Index(starts, name=name)
            )
            if name == "period":
                index = self._as_times(starts).rename(name)
            columns = {
                "observed": observed.round(),
                "expected": expected,
                "ratio": observed / expected,
            }
            tables.append(pd.DataFrame(columns, index))
        return HistoryCheck(*tables)

    def plot(self, title: str | None = None, *, ax: Any = None) -> "Figure":
        """Draw b(k), and a panel for each effect, as `plot_panel` does.

        Parameters
        ----------
        title : str, optional
            Shown as typed, never as mathtext.
        ax : Axes or sequence of Axes, optional
            One for b and one for each effect. The default is a new figure.

        Returns
        -------
        matplotlib.figure.Figure
        """
        from nx_gpa.plotting.history import plot_history

        return plot_history(self, title, ax)

    def plot_panel(
        self, name: str = "degree", ax: "Axes | None" = None, *, snapshot: bool = True
    ) -> "Axes":
        """Draw one factor of the weight.

        Parameters
        ----------
        name : {"degree", "age", "idle", "fitness"}
            b(k) with the raw rates; a curve in time; or the fitnesses, from the largest down.
        ax : matplotlib.axes.Axes, optional
            Where to draw. The default is a new figure.
        snapshot : bool
            Whether to draw over b the rule that the final degrees alone would give.

        Returns
        -------
        matplotlib.axes.Axes
        """
        from nx_gpa.plotting.history import plot_panel

        one_of("name", name, ("degree", "age", "idle", "fitness"))
        self._require(name)
        return plot_panel(
            self, name, ax, self._snapshot_rule() if snapshot and name == "degree" else None
        )

    def forecast(
        self,
        until: Any = None,
        edges: int | None = None,
        *,
        seed: Seed = None,
        draws: int | None = None,
        dayfirst: bool | None = None,
        progress: bool | None = None,
    ) -> "Forecast":
        """Continue the network many times, and return the range of each node's degree.

        New nodes arrive and compete as they did in the recent past. The ranges carry the doubt
        about the rule, each fitness and the pace, and how much all three have been changing.

        Parameters
        ----------
        until : number or date, optional
            The last time to grow to, on the scale of the edges' times.
        edges : int, optional
            How many edges to add. Give this, `until` or both.
        seed, progress
            As for `fit_preference`.
        draws : int, optional
            How many futures to draw, at least 80. By default 400, or fewer on large graphs.
        dayfirst : bool, optional
            Whether an `until` of "01/02/2030" is in February.

        Returns
        -------
        Forecast

        Raises
        ------
        ValueError
            If the horizon is in the past, or the futures would not fit in memory.

        Examples
        --------
        >>> G = nx_gpa.gpa_graph(2000, nx_gpa.Linear(epsilon=3), m=3, seed=1)
        >>> forecast = nx_gpa.fit_history(G, births="order", seed=1).forecast(edges=6000, seed=1)
        >>> forecast.new_nodes, list(forecast.table)
        ((2000, 2000, 2000), ['degree', 'mean', 'median', 'lower', 'upper'])
        """
        from nx_gpa.history.forecast.result import make_forecast

        return make_forecast(self, until, edges, seed, draws, dayfirst, progress)

    def backtest(
        self, share: float = 0.3, *, seed: Seed = None, progress: bool | None = None
    ) -> "Backtest":
        """Refit without the last edges, forecast those, and score that beside two naive rules.

        Parameters
        ----------
        share : float
            How much of the edges to leave out, between 0 and 1. The cut falls between two times.
        seed : int, optional
            By default, the fit's own.
        progress : bool, optional
            As for `fit_preference`.

        Returns
        -------
        Backtest
        """
        from nx_gpa.history.forecast.backtest import run_backtest

        if real_number("share", share, above=0) >= 1:
            raise refusal(Option("share"), f" must be less than 1; got {share!r}")
        key = float(share), self.seed if seed is None else seed_integer(seed)
        if key not in self._backtests:
            with Progress(progress, "Backtesting") as bar, single_threaded_blas():
                self._backtests[key] = run_backtest(self, *key, bar)
        return self._backtests[key]

    @cached_property
    def _backtests(self) -> dict[tuple[float, int], "Backtest"]:
        return {}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the fit, with its edges and their labels, for `load_fit` to read."""
        from nx_gpa.saving.files import save_record

        save_record(path, self)

    def _snapshot_rule(self) -> Floats | None:
        """Return the smooth rule of the final degrees at the knots of b, if they can be fitted."""
        from nx_gpa.snapshot.preference import fit_preference

        try:
            fit = fit_preference(self.degrees, family="smooth", offset=self.offset, seed=self.seed)
        except ValueError:
            return None
        return np.asarray(fit.smooth_preference(self.curves["degree"][0]))

    def _as_times(self, elapsed: Floats) -> pd.Index:
        if self.timeline.is_dated:
            return pd.DatetimeIndex(self.timeline.times_at(elapsed)).round("s")
        # Rounded times were spread out, and so gained digits that mean nothing.
        times = np.round(
            self.timeline.times_at(elapsed), _PERIOD_DIGITS - int(np.log10(elapsed.max()))
        )
        return pd.Index(times if (times % 1).any() else times.astype(np.int64))

    def _require(self, name: str) -> None:
        if name != "degree" and name not in self.effects:
            raise ValueError(
                f"this fit has no effect of {name}; fit again with it among the effects"
            )

    def __repr__(self) -> str:
        return history_report(self).text()

    def _repr_html_(self) -> str:
        return history_report(self).html(self.ladder.to_html(float_format=format_number))
