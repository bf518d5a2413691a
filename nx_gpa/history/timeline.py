"""Dated edges in order of time, with every node's birth: what fits and forecasts start from."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nx_gpa.data.direction import choose_degree, loop_notes, plural, undirected_note
from nx_gpa.data.ids import object_array
from nx_gpa.data.numbered import NumberedEdges
from nx_gpa.data.pairs import pair_keys
from nx_gpa.history.rounding import are_rounded, spread_out
from nx_gpa.model.discrete import Floats
from nx_gpa.support.messages import Message, Option, refusal

_MOST_NEWCOMERS = 0.5
_MICROSECONDS_A_DAY = 86_400e6
Indices = NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Timeline:
    """The edges that count, by the places of their `nodes`. A node with no birth has infinity.

    Times count from `origin`: a number, or a date as text, and then they are in days.
    """

    nodes: np.ndarray
    ends: Indices
    time: Floats
    birth: Floats
    second_side: NDArray[np.bool_] | None
    origin: float | str
    directed: bool
    degree: str
    multigraph: bool
    is_rounded: bool

    def __post_init__(self) -> None:
        if isinstance(self.nodes, list):  # As a saved file gives them.
            object.__setattr__(self, "nodes", object_array(self.nodes))

    @property
    def is_dated(self) -> bool:
        """Whether the times were dates."""
        return isinstance(self.origin, str)

    def times_at(self, elapsed: Floats) -> np.ndarray:
        """Return the user's times or dates, given those since the origin."""
        if isinstance(self.origin, str):
            since = np.round(elapsed * _MICROSECONDS_A_DAY).astype("timedelta64[us]")
            return np.datetime64(self.origin, "us") + since
        return self.origin + elapsed

    def index(self) -> pd.Index:
        """Return the labels of the nodes that can gain."""
        return pd.Index(self.nodes[self.can_gain], name="node", tupleize_cols=False)

    @property
    def can_gain(self) -> NDArray[np.bool_]:
        """Which nodes have the degree that is counted."""
        is_born = np.isfinite(self.birth)
        if self.second_side is None:
            return is_born
        return is_born & (self.second_side == (self.degree == "in"))

    @property
    def gaining_ends(self) -> slice:
        """The columns of `ends` that add to a degree."""
        return {"in": slice(1, 2), "out": slice(0, 1), "total": slice(0, 2)}[self.degree]

    def degrees(self, rows: slice = slice(None)) -> NDArray[np.int64]:
        """Return what each node gains from some of the edges."""
        return np.bincount(self.ends[rows, self.gaining_ends].ravel(), minlength=len(self.nodes))

    def spread_out(self, seed: int) -> Self:
        """Return the same edges in a random order within each time."""
        ends = self.ends[:, ::-1] if self.degree == "out" else self.ends
        rng = np.random.default_rng(seed)
        time, birth = spread_out(ends, self.time, self.birth, self.directed, rng)
        order = np.argsort(time, kind="stable")
        return replace(self, ends=self.ends[order], time=time[order], birth=birth)

    def unrounded(self, seed: int) -> Self:
        """Return the timeline spread out if its times are rounded, and else as it is."""
        return self.spread_out(seed) if self.is_rounded else self

    def before(self, n_edges: int) -> Self:
        """Return the first edges. Nodes born after those, and in none, have no birth."""
        ends, time = self.ends[:n_edges], self.time[:n_edges]
        is_known = self.birth <= time[-1]
        is_known[ends] = True
        return replace(self, ends=ends, time=time, birth=np.where(is_known, self.birth, np.inf))


def make_timeline(
    edges: NumberedEdges, births: np.ndarray | None, degree: str | None, multigraph: bool
) -> tuple[Timeline, tuple[str, ...]]:
    """Return the timeline, and notes on what was read and left out."""
    directed, degree, notes = _direction(edges, degree)
    origin, time, birth = _elapsed(edges, births, directed)
    ends, time = _first_in_order(edges.ends, time, directed, multigraph, notes)
    if birth is None and not directed:
        time = _with_opening_runs_joined(ends, time, len(edges.nodes), notes)
    if birth is None:
        birth = np.full(len(edges.nodes), np.inf)
        birth[ends[::-1].ravel()] = time[::-1].repeat(2)
    timeline = Timeline(
        edges.nodes,
        ends,
        time,
        birth,
        edges.second_side,
        str(origin) if isinstance(origin, np.datetime64) else float(origin),
        directed,
        degree,
        multigraph,
        bool(len(time) and time[0] < time[-1] and are_rounded(ends, time, birth)),
    )
    return timeline, (*edges.notes, *notes)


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
