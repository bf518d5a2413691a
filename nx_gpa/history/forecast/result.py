"""The result of `HistoryFit.forecast`."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from nx_gpa.data.cells import shown
from nx_gpa.data.edges import Edges
from nx_gpa.generate.plan import MAX_NODES
from nx_gpa.history.forecast.arrivals import Horizon
from nx_gpa.history.forecast.backtest import Backtest
from nx_gpa.history.forecast.calendar import Calendar
from nx_gpa.history.forecast.continued import continued_edges
from nx_gpa.history.forecast.ensemble import (
    CHECKPOINTS,
    LEAST_DRAWS,
    MOST_DRAWS,
    TOTALS,
    Ensemble,
    node_table,
    ranges,
    simulate,
    whole_ranges,
)
from nx_gpa.history.forecast.growth import Growth
from nx_gpa.support.checks import whole_number
from nx_gpa.support.messages import Option, refusal
from nx_gpa.support.progress import Progress
from nx_gpa.support.report import Report
from nx_gpa.support.seeds import Seed, make_rng, seed_integer
from nx_gpa.support.threads import run_jobs, single_threaded_blas

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_SHOWN_HUBS = 5


class Forecast:
    """How a network may go on growing, from `HistoryFit.forecast`.

    Each *range* is a median, followed by limits that hold 95% of the time. The first print runs
    the fit's backtest, which takes about as long as the fit did.

    Attributes
    ----------
    table : pandas.DataFrame
        For each existing node that can gain, its ``degree`` now, and its ``mean``, ``median``,
        ``lower`` and ``upper`` degree at the horizon.
    largest_degree : tuple of int
        The range of the largest degree then, of any node, old or new.
    new_share : tuple of float
        The range of the share of new edges that go to new nodes. An undirected edge is two halves.
    new_nodes, new_edges : tuple of int
        The ranges of how many are added.
    until : tuple
        The range of the time that the horizon is reached at.
    draws : int
        How many futures were drawn.
    seed : int
        The seed that repeats this forecast.
    """

    def __init__(
        self,
        growth: Growth,
        calendar: Calendar,
        horizon: Horizon,
        futures: Ensemble,
        backtest: Callable[[], Backtest],
        seed: int,
    ) -> None:
        self._growth, self._calendar, self._horizon = growth, calendar, horizon
        self._backtest, self.seed, self.draws = backtest, seed, len(futures.gains)
        self._hubs, self._hub_gains = futures.hubs, ranges(futures.hub_gains)
        self.table = node_table(growth, futures)
        totals = dict(zip(TOTALS, futures.totals.T, strict=True))
        self.largest_degree, self.new_nodes, self.new_edges = (
            tuple(whole_ranges(totals[name]).tolist())
            for name in ("largest_degree", "new_nodes", "new_edges")
        )
        self.new_share = tuple(ranges(totals["new_share"]).tolist())
        self.until = tuple(pd.Series(calendar.after(ranges(totals["duration"]))).tolist())

    @cached_property
    def backtest(self) -> Backtest | None:
        """The fit's backtest, as printed; None if the network is too small for one."""
        try:
            return self._backtest()
        except ValueError:
            return None

    def edges(self, seed: Seed = None) -> Edges:
        """Draw one future, and return the network's edges followed by the new ones.

        New nodes take the next integers or, where the labels are not integers, "new 1", "new 2"
        and so on. Loops and repeats that the fit left out are left out here too.

        Parameters
        ----------
        seed : None, int, Generator, RandomState or random.Random

        Returns
        -------
        Edges
        """
        future = self._growth.future(self._horizon, make_rng(seed))
        return continued_edges(self._calendar, self._growth.order, future)

    def graph(self, seed: Seed = None) -> Any:
        """Return `edges` as a networkx graph, with the edge attribute "time"."""
        return self.edges(seed).to_networkx()

    def plot(self, title: str | None = None, *, ax: "Axes | None" = None) -> "Figure":
        """Draw the past degree of the largest nodes, and the fan of their futures.

        The horizontal axis is time if `until` was given, and otherwise the number of edges.

        Parameters
        ----------
        title : str, optional
            Shown as typed, never as mathtext.
        ax : matplotlib.axes.Axes, optional
            Where to draw. The default is a new figure.

        Returns
        -------
        matplotlib.figure.Figure
        """
        from nx_gpa.plotting.forecast import Fan, plot_forecast

        past, duration = self._growth.past, self._horizon.duration
        marks, along = np.linspace(0, 1, CHECKPOINTS + 1), np.arange(1, len(past.time) + 1)
        if duration is None:
            ahead = len(along) + marks * self.new_edges[0]
        else:
            along, ahead = past.times_at(past.time), past.times_at(past.time[-1] + marks * duration)
        fans = []
        for column, hub in enumerate(self._hubs):
            gained_at = along[(past.ends[:, past.gaining_ends] == hub).any(1)]
            band = len(gained_at) + self._hub_gains[..., column]
            fans.append(Fan(str(past.nodes[hub]), gained_at, band))
        axis = "edges in the network" if duration is None else "time"
        return plot_forecast(fans, ahead, (axis, self._degree_name), title, ax)

    @property
    def _degree_name(self) -> str:
        degree = self._growth.past.degree
        return "degree" if degree == "total" else f"{degree}-degree"

    def _report(self) -> Report:
        past, (duration, n_edges) = self._growth.past, self._horizon
        until = _range(self._calendar.spelled(self.until), "{}")
        when = f"By {until}" if duration else f"After {n_edges:,} more edges"
        largest, now = _range(self.largest_degree), self.table["degree"].max()
        answer = [
            f"{when}, the largest {self._degree_name} will be {largest}, against {now:,} now "
            "(median and 95% range).",
            f"New nodes will get {_range(self.new_share, '{:.0%}')} of the new edges.",
        ]
        hubs = self.table.nlargest(_SHOWN_HUBS, "degree")[["degree", "median", "lower", "upper"]]
        none = "The network is too small, or has too few times, for a backtest."
        details = {
            "edges": [f"{len(past.time):,} now, and {_range(self.new_edges)} more"],
            "nodes": [f"{len(past.nodes):,} now, and {_range(self.new_nodes)} more"],
            "time": [f"{self._calendar.spelled_now} now, and {until} then"],
            "hubs": [
                f"{shown(node)}: {degree:,} now, and {_range(then)} then"
                for node, degree, *then in hubs.itertuples()
            ],
            "backtest": self.backtest.sentences if self.backtest else [none],
        }
        return Report(answer, details)

    def __repr__(self) -> str:
        return self._report().text()

    def _repr_html_(self) -> str:
        return self._report().html()


def make_forecast(
    fit: Any,
    until: Any,
    edges: int | None,
    seed: Seed,
    draws: int | None,
    dayfirst: bool | None,
    progress: bool | None,
) -> Forecast:
    """Do the work of `HistoryFit.forecast`."""
    if until is None and edges is None:
        raise refusal(
            "say how far to forecast, with ", Option("until"), ", ", Option("edges"), " or both"
        )
    edges = None if edges is None else whole_number("edges", edges, least=1, most=MAX_NODES)
    draws = (
        None if draws is None else whole_number("draws", draws, least=LEAST_DRAWS, most=MOST_DRAWS)
    )
    seed, timeline = seed_integer(seed), fit.timeline.unrounded(fit.seed)
    calendar = Calendar(fit.timeline, float(timeline.time[-1]), until, dayfirst)
    horizon = Horizon(calendar.duration, edges)
    with Progress(progress, "Forecasting") as bar, single_threaded_blas():
        (growth,) = run_jobs([partial(Growth, timeline, fit.weights, fit.offset)], bar)
        futures = simulate(growth, horizon, draws, seed, bar)
    return Forecast(
        growth, calendar, horizon, futures, partial(fit.backtest, progress=progress), seed
    )


def _range(values: Any, form: str = "{:,}") -> str:
    median, lower, upper = map(form.format, values)
    return median if lower == upper else f"{median} [{lower}, {upper}]"
