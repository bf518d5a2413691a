"""From dated edges to events: which node gained, when, and which nodes could have.

A node is at risk strictly after its birth, and edges of one time all see the graph as it was
before. So a *step*, which is a time with at least one event, is the unit of all that follows.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.data.direction import choose_degree, loop_notes, plural, undirected_note
from nx_gpa.data.numbered import NumberedEdges
from nx_gpa.data.pairs import pair_keys
from nx_gpa.history.choices import Choices, Marks, find_choices
from nx_gpa.history.rounding import are_rounded, spread_out
from nx_gpa.model.discrete import Floats
from nx_gpa.snapshot.data import arrival_degree
from nx_gpa.support.messages import Message, Option, refusal

LEAST_EVENTS = 100
_MOST_NEWCOMERS = 0.5
Indices = NDArray[np.int32]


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
    """Everything that the likelihood reads. Times count from the earliest, in days for dates."""

    lives: Lives
    marks: Marks
    choices: Choices
    nodes: np.ndarray
    degrees: DegreeCounts
    # The age and the idle time of the node at each event.
    ages: Floats
    idle_times: Floats
    origin: float | np.datetime64
    notes: tuple[str, ...]
    is_rounded: bool

    @property
    def n_events(self) -> int:
        return len(self.ages)


def find_events(
    edges: NumberedEdges,
    births: np.ndarray | None,
    degree: str | None,
    offset: int | None,
    multigraph: bool,
    rng: np.random.Generator | None = None,
) -> Events:
    """Apply the rules that make an end of an edge an event, with a note for each that is none.

    With `rng`, the edges of each time are first put in a random order.
    """
    directed, degree, notes = _direction(edges, degree)
    origin, time, birth = _elapsed(edges, births, directed)
    ends, time = _first_in_order(edges.ends, time, directed, multigraph, notes)
    if birth is None and not directed:
        time = _with_opening_runs_joined(ends, time, len(edges.nodes), notes)
    if birth is None:
        birth = np.full(len(edges.nodes), np.inf)
        birth[ends[::-1].ravel()] = time[::-1].repeat(2)
    is_rounded = len(time) > 0 and time[0] < time[-1] and are_rounded(ends, time, birth)
    if rng:
        time, birth = spread_out(
            ends[:, ::-1] if degree == "out" else ends, time, birth, directed, rng
        )
        order = np.argsort(time, kind="stable")
        ends, time = ends[order], time[order]
    can_gain = np.isfinite(birth)
    if edges.second_side is not None:
        can_gain &= edges.second_side == (degree == "in")
    if degree == "total":
        gainer, chooser, time = ends.ravel(), ends[:, ::-1].ravel(), time.repeat(2)
    else:
        chooser, gainer = np.ascontiguousarray(ends.T if degree == "in" else ends.T[::-1])

    is_event = time > birth[gainer]
    notes += _non_event_notes(time, birth[gainer], degree)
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
    nodes = edges.nodes[can_gain]
    return Events(
        lives,
        marks,
        choices,
        nodes,
        degrees,
        ages,
        idle_times,
        origin,
        (*edges.notes, *notes),
        is_rounded,
    )


def _direction(edges: NumberedEdges, degree: str | None) -> tuple[bool, str, list[str]]:
    if edges.second_side is not None:
        if degree == "total":
            first, second = Option("degree", "out"), Option("degree", "in")
            raise refusal(
                "a bipartite network has a rule for each side; pass ", first, " or ", second
            )
        side, other = ("first", "in") if degree == "out" else ("second", "out")
        note = Message(
            f"bipartite: the {side} side gains; ", Option("degree", other), " takes the other"
        )
        return True, degree or "in", [note]
    directed = edges.stated if edges.asked is None else edges.asked
    if directed is None and degree not in ("in", "out"):
        return False, "total", [undirected_note(Option("directed", True))]
    return directed is not False, choose_degree(degree, directed is not False), []


def _elapsed(
    edges: NumberedEdges, births: np.ndarray | None, directed: bool
) -> tuple[float | np.datetime64, Floats, Floats | None]:
    """Return the earliest time, and the times of edges and of births since then."""
    time = edges.time
    if time is None:
        assert births is not None
        time = births[edges.ends[:, 0]] if directed else births[edges.ends].max(1)
    if not len(time):
        raise ValueError("the graph has no edges")
    origin = time.min() if births is None else min(time.min(), births.min())
    unit = np.timedelta64(1, "D") if time.dtype.kind == "M" else 1.0
    return origin, (time - origin) / unit, None if births is None else (births - origin) / unit


def _first_in_order(
    ends: Indices, time: Floats, directed: bool, multigraph: bool, notes: list[str]
) -> tuple[Indices, Floats]:
    """Sort the edges by time, without loops and, unless they count, repeats."""
    if (time[1:] < time[:-1]).any():
        order = np.argsort(time, kind="stable")
        ends, time = ends[order], time[order]
    kept = ends[:, 0] != ends[:, 1]
    notes += loop_notes(len(kept) - int(kept.sum()))
    if not multigraph:
        keys = pair_keys(ends, directed)
        # A sort shows quickly that there are no repeats, as in most graphs.
        if not np.diff(np.sort(keys)).all():
            repeats = pd.Index(keys).duplicated() & kept
            kept &= ~repeats
            left_out = f"left out {plural(int(repeats.sum()), 'repeated edge')}; "
            notes += [Message(left_out, Option("multigraph", True), " counts them")] * bool(
                repeats.any()
            )
    return (ends, time) if kept.all() else (ends[kept], time[kept])


def _with_opening_runs_joined(
    ends: Indices, time: Floats, n_nodes: int, notes: list[str]
) -> Floats:
    """If most nodes arrive with a run of edges, give each run one time.

    A newcomer makes those edges itself. As gains, they would pass for a huge appeal of the young.
    """
    rows, first_row = np.arange(len(ends)), np.full(n_nodes, len(ends))
    first_row[ends[::-1].ravel()] = rows[::-1].repeat(2)
    opened = first_row[ends].max(1)
    run_start = np.maximum.accumulate(rows * (np.diff(opened, prepend=-1) != 0))
    is_late = (run_start == opened) & (time > time[opened])
    if len(np.unique(opened[is_late])) < _MOST_NEWCOMERS * (first_row < len(ends)).sum():
        return time
    notes.append("most nodes arrive with a run of edges, so each such run was given one time")
    return np.where(is_late, time[opened], time)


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
