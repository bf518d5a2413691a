"""Lists of neighbours that grow, for edges that close a triangle.

All lists share one array. One that is full moves to its end, with twice the room.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from nx_gpa.generate.stream import index, uniform
from nx_gpa.support.jit import helper, kernel

NOBODY = -1
_LEAST_ROOM = 4
_TRIES_BEFORE_COUNTING = 4


class Neighbours(NamedTuple):
    """`spans` has the start and the length of each list, and last the end of all those in use."""

    spans: NDArray[np.int64]
    lists: NDArray[np.int32]

    @staticmethod
    def size(n: int, n_edges: int) -> int:
        """Return the most room that the lists can take: under four times their length."""
        return _LEAST_ROOM * n + 8 * n_edges

    @classmethod
    def empty(cls, n: int, n_edges: int) -> Self:
        """Return room for so many nodes and edges."""
        return cls(np.zeros((n + 1, 2), np.int64), np.empty(cls.size(n, n_edges), np.int32))


@helper
def _append(neighbours: Neighbours, node: int, other: int) -> None:
    spans, lists = neighbours
    start, length = spans[node, 0], spans[node, 1]
    if length == 0 or (length >= _LEAST_ROOM and length & (length - 1) == 0):
        moved = spans[-1, 0]
        for at in range(length):
            lists[moved + at] = lists[start + at]
        spans[node, 0], spans[-1, 0], start = moved, moved + max(2 * length, _LEAST_ROOM), moved
    lists[start + length] = other
    spans[node, 1] = length + 1


@helper(inline=False)
def link_rows(neighbours: Neighbours, edges: Any, first: int, last: int) -> None:
    """Enter some rows of edges at both their ends."""
    for row in range(first, last):
        _append(neighbours, edges[row, 0], edges[row, 1])
        _append(neighbours, edges[row, 1], edges[row, 0])


@kernel
def link_all(neighbours: Neighbours, edges: Any) -> None:
    """Enter every row."""
    link_rows(neighbours, edges, 0, len(edges))


@helper
def free_neighbour(
    neighbours: Neighbours, node: int, chosen_by: Any, chooser: int, random: Any
) -> tuple[Any, Any]:
    """Return the stream, and an even draw from the neighbours that `chooser` has not chosen."""
    start, length = neighbours.spans[node, 0], neighbours.spans[node, 1]
    own = neighbours.lists[start : start + length]
    for _ in range(min(_TRIES_BEFORE_COUNTING, length)):
        random, u = uniform(random)
        other = own[index(u * length)]
        if chosen_by[other] != chooser:
            return random, np.int64(other)
    found, n_free = NOBODY, 0
    for other in own:
        if chosen_by[other] != chooser:
            random, u = uniform(random)
            n_free += 1
            found = other if u * n_free < 1 else found
    return random, found
