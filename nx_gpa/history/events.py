"""From dated edges to events: which node gained, when, and which nodes could have.

A node is at risk strictly after its birth, and edges of one time all see the graph as it was
before. So a *step*, which is a time with at least one event, is the unit of all that follows.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.data.direction import plural
from nx_gpa.history.choices import Choices, Marks, find_choices
from nx_gpa.history.timeline import Indices, Timeline
from nx_gpa.model.discrete import Floats
from nx_gpa.snapshot.data import arrival_degree

LEAST_EVENTS = 100


class Lives(NamedTuple):
    """The times of the steps, and each node's birth and gains, as the kernels read them.

    Node v's gains are those from ``gains_from[v]`` to the next node's. Each `_seen` is the first
    step after the time that it goes with. ``buckets[i]`` is the first step from the time
    ``i / per_bucket`` on.
    """

    clock: Floats
    buckets: Indices
    per_bucket: float
    birth: Floats
    birth_seen: Indices
    gains_from: NDArray[np.int64]
    gain_time: Floats
    gain_seen: Indices
    offset: int


@dataclass(frozen=True, eq=False)
class Events:
    """Everything that the likelihood reads. Its nodes are those that can gain."""

    lives: Lives
    marks: Marks
    choices: Choices
    degrees: DegreeCounts
    # The age and the idle time of the node at each event.
    ages: Floats
    idle_times: Floats
    notes: tuple[str, ...]

    @property
    def n_events(self) -> int:
        return len(self.ages)


def find_events(timeline: Timeline, offset: int | None) -> Events:
    """Apply the rules that make an end of an edge an event, with a note on those that are none."""
    ends, time, birth, can_gain = timeline.ends, timeline.time, timeline.birth, timeline.can_gain
    directed, degree, multigraph = timeline.directed, timeline.degree, timeline.multigraph
    if degree == "total":
        gainer, chooser, time = ends.ravel(), ends[:, ::-1].ravel(), time.repeat(2)
    else:
        chooser, gainer = np.ascontiguousarray(ends.T if degree == "in" else ends.T[::-1])

    is_event = time > birth[gainer]
    notes = _non_event_notes(time, birth[gainer], degree)
    _require_enough(time, is_event)
    clock = time[is_event]
    clock = clock[np.append(True, clock[1:] > clock[:-1])]
    gains = np.bincount(gainer, minlength=len(birth))
    degrees = DegreeCounts.from_degrees(
        gains[can_gain], degree=degree, directed=directed, multigraph=multigraph
    )
    if offset is None:
        offset = arrival_degree(degrees) if degree == "total" else 0

    # Only nodes that can gain are kept, and they are renumbered.
    number = np.where(can_gain, can_gain.cumsum() - 1, -1).astype(np.int32)
    seen = np.searchsorted(clock, time, "right").astype(np.int32)
    by_node = np.argsort(gainer.astype(np.int64) << 32 | np.arange(len(gainer)))
    per_bucket = len(clock) / clock[-1]
    lives = Lives(
        clock,
        np.searchsorted(clock, np.arange(len(clock) + 3) / per_bucket).astype(np.int32),
        per_bucket,
        birth[can_gain],
        np.searchsorted(clock, birth[can_gain], "right").astype(np.int32),
        np.append(0, gains[can_gain].cumsum()),
        time[by_node],
        seen[by_node],
        offset,
    )
    marks, choices = find_choices(
        number, gainer, chooser, seen, is_event, by_node, lives.birth_seen, multigraph
    )
    ages, idle_times = _ages_and_idle_times(lives, is_event[by_node])
    return Events(lives, marks, choices, degrees, ages, idle_times, tuple(notes))


def _non_event_notes(time: Floats, birth: Floats, degree: str) -> list[str]:
    """Count the gains that are no event. They still add to their node's k."""
    at_start = (time == time[:1]) & (time == birth)
    reasons = {
        "in the starting graph": at_start.sum(),
        "at the node's own birth": ((time == birth) & ~at_start).sum(),
        "dated before the node's birth": (time < birth).sum(),
    }
    parts = [f"{count:,} {reason}" for reason, count in reasons.items() if count]
    what = plural(int(sum(reasons.values())), "edge end" if degree == "total" else "edge")
    return [f"no event for {what}: {', '.join(parts)}"] if parts else []


def _require_enough(time: Floats, is_event: NDArray[np.bool_]) -> None:
    if len(time) and time[0] == time[-1]:
        raise ValueError("all the edges have one time, so they are a snapshot; use fit_preference")
    if (found := int(is_event.sum())) < LEAST_EVENTS:
        raise ValueError(
            f"a fit needs at least {LEAST_EVENTS} events, which are edges to nodes born earlier; "
            f"got {found:,}. Check the times and the direction, or use a larger graph"
        )


def _ages_and_idle_times(lives: Lives, is_event: NDArray[np.bool_]) -> tuple[Floats, Floats]:
    time, birth = lives.gain_time, lives.birth.repeat(np.diff(lives.gains_from))
    is_first = np.zeros(len(time) + 1, bool)
    is_first[lives.gains_from] = True
    previous = np.where(is_first[:-1], birth, np.maximum(np.roll(time, 1), birth))
    # Of the gains at one time, the first stands for all.
    return (time - birth)[is_event], (time - previous)[is_event & (time > previous)]
