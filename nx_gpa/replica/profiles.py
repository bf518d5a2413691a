"""What a replica knows of the original: a few counts for each node, and none of its edges.

Nodes are in order of falling degree. An edge goes *up* from its later end, and *down* from its
earlier one. Its *level* is 0 within a small community, 1 within a large one, and else 2.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from nx_gpa.replica.communities import communities
from nx_gpa.replica.ranks import components, flow_ranks
from nx_gpa.replica.skeleton import KINDS, MUTUAL, Indices, Skeleton
from nx_gpa.support.jit import helper, kernel

UP, DOWN = 0, 1
LEVELS = 3


@dataclass(frozen=True, eq=False)
class Profiles:
    """A row for each node.

    `by_level` and `by_kind` count its edges up and down. `triangles` counts the edges among its
    neighbours upwards, and `upper_degrees` sums their `old_degree`.
    `groups` has its small and its large community, and its component, of which 0 is the largest.
    `rank` is as `flow_ranks` gives it.
    """

    by_level: Indices
    by_kind: Indices
    triangles: NDArray[np.float64]
    upper_degrees: NDArray[np.float64]
    old_degree: NDArray[np.int64]
    groups: Indices
    rank: NDArray[np.int64]
    side: NDArray[np.bool_]

    @classmethod
    def of(cls, graph: Skeleton, rng: np.random.Generator) -> Self:
        """Summarise a graph."""
        n, component = graph.n, components(graph.n, graph.ends, "weak")
        groups = np.column_stack([*communities(n, graph.ends, rng), component])
        order = np.argsort(rng.random(n) - graph.degrees)
        place = np.empty(n, np.int32)
        place[order] = np.arange(n)
        ends, old_degree, groups = place[graph.ends], graph.degrees[order], groups[order]
        by_level, by_kind = (
            np.zeros((n, 2, LEVELS), np.int32),
            np.zeros((n, 2, len(KINDS)), np.int32),
        )
        _count_edges(ends, graph.kinds, groups, by_level, by_kind)
        starts, sums = np.append(0, by_level[:, UP].sum(1).cumsum()), np.zeros((2, n))
        scratch = starts[:-1].copy(), np.empty(len(ends), np.int32), np.full(n, -1, np.int32)
        _count_triangles(ends, old_degree, starts, *scratch, *sums)
        rank = flow_ranks(n, graph.arcs(), rng)[order] if graph.directed else np.zeros(n, np.int64)
        side = np.zeros(n, bool) if graph.second_side is None else graph.second_side[order]
        return cls(by_level, by_kind, sums[0], sums[1], old_degree, groups, rank, side)


@helper
def seen_from_other_end(kind: int) -> int:
    """Return an edge's kind as its other end sees it."""
    return kind if kind == MUTUAL else 1 - kind


@kernel
def _count_edges(ends: Any, kinds: Any, groups: Any, by_level: Any, by_kind: Any) -> None:
    for edge in range(len(ends)):
        a, b = ends[edge, 0], ends[edge, 1]
        level = (groups[a, 0] != groups[b, 0]) + (groups[a, 1] != groups[b, 1])
        for node, other, kind in (a, b, kinds[edge] + 0), (b, a, seen_from_other_end(kinds[edge])):
            way = UP if other < node else DOWN
            by_level[node, way, level] += 1
            by_kind[node, way, kind] += 1


@kernel
def _count_triangles(
    ends: Any,
    old_degree: Any,
    starts: Any,
    places: Any,
    uppers: Any,
    seen_by: Any,
    triangles: Any,
    upper_degrees: Any,
) -> None:
    for edge in range(len(ends)):
        upper, lower = min(ends[edge, 0], ends[edge, 1]), max(ends[edge, 0], ends[edge, 1])
        uppers[places[lower]] = upper
        places[lower] += 1
    for node in range(len(old_degree)):
        own, count = uppers[starts[node] : starts[node + 1]], 0
        for upper in own:
            seen_by[upper] = node
            upper_degrees[node] += old_degree[upper]
        for upper in own:
            for third in uppers[starts[upper] : starts[upper + 1]]:
                count += seen_by[third] == node
        triangles[node] = count
