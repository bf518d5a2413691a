"""Any network as a simple graph: each pair of nodes that is joined, and which way."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from nx_gpa.data.graph_edges import any_edges
from nx_gpa.data.numbered import NumberedEdges
from nx_gpa.data.pairs import MAX_GRAPH_NODES, pair_keys

# The kind of an edge, as one of its ends sees it. All the edges of an undirected graph are mutual.
OUT, IN, MUTUAL = KINDS = (0, 1, 2)
Indices = NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Skeleton:
    """`ends` has each pair once, and `kinds` has its kind as the first end sees it."""

    n: int
    ends: Indices
    kinds: NDArray[np.int8]
    directed: bool
    second_side: NDArray[np.bool_] | None

    @classmethod
    def of(cls, data: Any, **reading: Any) -> Self:
        """Read a graph, edges, a table or a file, and leave out its loops and repeats."""
        return cls.of_edges(any_edges(data, **reading))

    @classmethod
    def of_edges(cls, edges: NumberedEdges) -> Self:
        """Do the same for what `any_edges` gives."""
        sides = edges.second_side
        sides = None if sides is None else np.append(sides, np.zeros(edges.unlisted, bool))
        return cls.of_ends(len(edges.nodes) + edges.unlisted, edges.ends, bool(edges.asked), sides)

    @classmethod
    def of_ends(
        cls, n: int, rows: Indices, directed: bool, sides: NDArray[np.bool_] | None
    ) -> Self:
        """Do the same for numbered edges."""
        keys = pair_keys(rows, directed)[rows[:, 0] != rows[:, 1]]
        keys.sort()
        bounds = np.flatnonzero(np.diff(keys >> 1, prepend=-1, append=-1))
        firsts, lasts = keys[bounds[:-1]], keys[bounds[1:] - 1]
        ends = np.empty((len(firsts), 2), np.int32)
        ends[:, 0], ends[:, 1] = firsts >> 32, firsts >> 1 & MAX_GRAPH_NODES
        kinds = np.where((firsts == lasts) & directed, firsts & 1, MUTUAL).astype(np.int8)
        return cls(n, ends, kinds, directed, sides)

    @cached_property
    def degrees(self) -> NDArray[np.int64]:
        """How many neighbours each node has."""
        return np.bincount(self.ends.ravel(), minlength=self.n)

    def arcs(self) -> Indices:
        """Return the edges: from source to target, and both ways if mutual; else each pair once."""
        if not self.directed:
            return self.ends
        return np.vstack([self.ends[self.kinds != IN], self.ends[self.kinds != OUT, ::-1]])
