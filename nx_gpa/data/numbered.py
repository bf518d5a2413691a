"""Edges between numbered nodes: what every reader gives, and every count starts from."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from nx_gpa.support.messages import Message, Option

# The attributes by which networkx and igraph mark the second side.
SIDE_ATTRIBUTES = ("bipartite", "type")
_SIDE_NAMES = {0: False, 1: True, "0": False, "1": True, "false": False, "true": True}
_SIDE_NAMES |= {"0.0": False, "1.0": True}


@dataclass(frozen=True, eq=False)
class NumberedEdges:
    """`ends` has a row for each edge, with the positions of its source and target in `nodes`.

    `stated` is the direction that the data claim, and `asked` the one that the caller set. In a
    bipartite network `second_side` marks the nodes that are targets, and the others are sources.
    `unlisted` counts nodes that a file declares but never names.
    """

    nodes: np.ndarray
    ends: NDArray[np.int32]
    time: np.ndarray | None = None
    stated: bool | None = None
    asked: bool | None = None
    second_side: NDArray[np.bool_] | None = None
    unlisted: int = 0
    notes: tuple[str, ...] = ()

    def take(self, rows: np.ndarray) -> "NumberedEdges":
        """Return some of the edges, by a mask or by position, with all the nodes."""
        time = None if self.time is None else self.time[rows]
        return replace(self, ends=self.ends[rows], time=time)

    def noting(self, *notes: str) -> "NumberedEdges":
        """Return the same edges with more notes."""
        return replace(self, notes=(*self.notes, *notes))

    def with_directions(self, two_way: NDArray[np.bool_]) -> "NumberedEdges":
        """Return a directed network in which each undirected edge is followed by its reverse."""
        copies = 1 + (two_way & (self.ends[:, 0] != self.ends[:, 1]))
        if self.asked is False or not two_way.any():
            return self
        both = self.take(np.repeat(np.arange(len(copies)), copies))
        reverse = (copies.cumsum() - 1)[copies == 2]
        both.ends[reverse] = both.ends[reverse, ::-1]
        return both.noting("the undirected edges count both ways")

    def with_sides(self, second_side: NDArray[np.bool_]) -> "NumberedEdges":
        """Return a bipartite network, if every edge joins the two sides."""
        reverse, forward = second_side[self.ends.T]
        if not len(forward) or (forward == reverse).any():
            return self
        if self.stated and reverse.any() and forward.any():
            return self.noting("the two sides of a bipartite network are pooled, as both get edges")
        if self.stated and reverse.all():
            return replace(self, second_side=~second_side)
        ends = np.where(reverse[:, None], self.ends[:, ::-1], self.ends)
        return replace(self, ends=ends, second_side=second_side)


def marked_sides(marks: list[object]) -> NDArray[np.bool_] | None:
    """Return the second side by networkx's `bipartite` or igraph's `type`, if no node lacks it."""
    try:
        sides = [_SIDE_NAMES[mark.strip().lower() if type(mark) is str else mark] for mark in marks]
    except (KeyError, TypeError):
        return None
    return np.array(sides, bool)


def side_note(degree: str | None) -> str:
    """Say which nodes of a bipartite network were counted."""
    if degree in ("in", "out"):
        return f"bipartite: counted the {'second' if degree == 'in' else 'first'} side alone"
    first, second = Option("degree", "out"), Option("degree", "in")
    return Message(
        "bipartite: both sides are pooled; ", first, " takes the first, ", second, " the second"
    )
