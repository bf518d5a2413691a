"""When new nodes and edges arrive: as they did in a recent window, which is played again and again.

That keeps all that the rule does not model: the bursts, the edges that a node arrives with, and who
sends. Only the ends that were events are drawn anew.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from nx_gpa.generate.neighbours import NOBODY
from nx_gpa.history.forecast.record import PERIODS, relevance
from nx_gpa.history.timeline import Indices, Timeline
from nx_gpa.model.discrete import Floats

# Each future plays one window, which is the shorter of the last edges and the last time in one of
# these shares. So the futures differ as the recent past does from the very recent.
_SHARES, _LEAST_EDGES = np.geomspace(0.08, 0.3, 8), 100
# A window lasts at least this much of its share of the time, or a last burst would set the pace.
_SHORTEST = 0.5
# The first edges may bear stray dates, so time is measured from after this share of them.
_STRAY_SHARE = 0.01
# The log of the pace has at most this spread, and is drawn within so many times its spread.
_MOST_SPREAD, _MOST_DEVIATIONS = 1.0, 2.5


class Horizon(NamedTuple):
    """How long growth goes on, or for how many edges, or both."""

    duration: float | None
    n_edges: int | None


@dataclass(frozen=True, eq=False)
class Arrivals:
    """Edges and births, with their times since now. An end that is to be drawn is NOBODY.

    New nodes are numbered on from the timeline's, and `copied` has the node that each is a copy of.
    """

    ends: Indices
    time: Floats
    birth: Floats
    copied: NDArray[np.intp]

    @classmethod
    def of_window(cls, timeline: Timeline, share: float) -> Self:
        """Return the latest edges of a timeline whose nodes are in order of birth."""
        time, birth = timeline.time, timeline.birth
        span = time[-1] - np.quantile(time, _STRAY_SHARE)
        since = np.clip(
            np.quantile(time, 1 - share), *(time[-1] - span * share * np.array([1, _SHORTEST]))
        )
        since = min(since, time[-_LEAST_EDGES:][0])
        # A window starts between two times, and never holds the starting graph.
        first = max(np.searchsorted(time, since), np.searchsorted(time, time[0], "right"))
        start, ends, gaining = time[first - 1], timeline.ends[first:], timeline.gaining_ends
        is_event = np.zeros(ends.shape, bool)
        is_event[:, gaining] = birth[ends[:, gaining]] < time[first:, None]
        n_older = np.searchsorted(birth, start, "right")
        ends = np.where(ends >= n_older, ends + (len(birth) - n_older), ends)
        ends = np.where(is_event, NOBODY, ends).astype(np.int32)
        copied = np.arange(n_older, len(birth))
        return cls(ends, time[first:] - start, birth[copied] - start, copied)

    def count_until(self, duration: float) -> float:
        """Return how many edges arrive by a time, as the window repeats."""
        rounds, rest = divmod(duration, float(self.time[-1]))
        return rounds * len(self.time) + int(np.searchsorted(self.time, rest, "right"))

    def repeated(self, n_edges: int, n_nodes: int) -> Self:
        """Return so many edges, with the births of all the rounds of the window that those take."""
        rounds = np.arange(n_edges // len(self.time) + 1, dtype=np.int32)[:, None]
        is_new = self.ends.ravel() >= n_nodes
        ends = self.ends.ravel() + is_new * (rounds * np.int32(len(self.birth)))
        time, birth = ((each + rounds * self.time[-1]).ravel() for each in (self.time, self.birth))
        copied = np.tile(self.copied, len(rounds))
        return type(self)(ends.reshape(-1, 2)[:n_edges], time[:n_edges], birth, copied)

    def stretched(self, factor: float, duration: float, n_nodes: int) -> Self:
        """Return the same at a slower pace, without the nodes that come after the end."""
        named = int(self.ends.max(initial=0)) + 1 - n_nodes
        kept = slice(max(int(np.searchsorted(self.birth, duration, "right")), named))
        return type(self)(
            self.ends, factor * self.time, factor * self.birth[kept], self.copied[kept]
        )


class Pace:
    """The windows of a timeline, and how much its pace changes from one period to the next."""

    def __init__(self, timeline: Timeline) -> None:
        self._windows = [Arrivals.of_window(timeline, share) for share in _SHARES]
        self._n_nodes, time = len(timeline.nodes), timeline.time
        self.period = len(time) / PERIODS
        bounds = np.unique(np.quantile(time, np.linspace(0, 1, PERIODS + 1), method="lower"))
        rates = np.diff(np.searchsorted(time, bounds, "right")) / np.diff(bounds)
        changes = np.diff(np.log(rates))
        weights = relevance(len(changes))
        self._variance = np.average(changes**2, weights=weights) if len(changes) else np.inf

    def typical_edges(self, horizon: Horizon) -> float:
        """Return how many edges a horizon brings at the recent pace."""
        if horizon.n_edges is not None:
            return horizon.n_edges
        assert horizon.duration is not None
        return float(np.median([each.count_until(horizon.duration) for each in self._windows]))

    def most(self, horizon: Horizon) -> tuple[float, float]:
        """Return the most edges and the most nodes that a future can add."""
        n_edges: float | None = horizon.n_edges
        if n_edges is None:
            assert horizon.duration is not None
            longest = horizon.duration * math.exp(_MOST_DEVIATIONS * self._spread(horizon))
            n_edges = max(each.count_until(longest + each.time[0]) for each in self._windows)
        births = max(len(each.birth) * (n_edges / len(each.time) + 1) for each in self._windows)
        return n_edges, births

    def draw(self, horizon: Horizon, rng: np.random.Generator) -> Arrivals:
        """Draw a window and a pace, and return what arrives within a horizon."""
        window, (duration, n_edges) = self._windows[rng.integers(len(self._windows))], horizon
        deviation = np.clip(rng.normal(), -_MOST_DEVIATIONS, _MOST_DEVIATIONS)
        slowness = math.exp(self._spread(horizon) * deviation)
        if n_edges is None:
            assert duration is not None
            # Where edges come in batches, the nearest whole number of those arrives.
            reach = duration / slowness + window.time[0] / 2
            due = window.repeated(int(window.count_until(reach)), self._n_nodes)
            due = due.stretched(slowness, reach, self._n_nodes)
            return replace(
                due, time=due.time.clip(max=duration), birth=due.birth.clip(max=duration)
            )
        due = window.repeated(n_edges, self._n_nodes)
        slowness = slowness if duration is None else duration / due.time[-1]
        return due.stretched(slowness, due.time[-1], self._n_nodes)

    def _spread(self, horizon: Horizon) -> float:
        """The mean of a random walk over some further steps has a third of their variance."""
        periods = self.typical_edges(horizon) / self.period
        return min(math.sqrt(self._variance * (1 + periods / 3)), _MOST_SPREAD)
