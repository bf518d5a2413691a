"""A replica while it is being wired: each node's free edge ends, and the edges so far."""

from typing import Any, NamedTuple, Self

import numpy as np

from nx_gpa.generate.neighbours import NOBODY
from nx_gpa.generate.stream import uniform
from nx_gpa.replica.profiles import DOWN, LEVELS, UP, Profiles, seen_from_other_end
from nx_gpa.replica.skeleton import IN, KINDS, MUTUAL, OUT
from nx_gpa.support.jit import helper

# A node may take this share more edges than its degree, for triangles of the smallest nodes.
_SPARE_SHARE = 0.2
# An end of the wrong kind counts as this much of a right one, so that some kind is always drawn.
_WRONG_KIND = 1e-3
_NODE = np.dtype(
    [
        ("start", np.int64),  # Of its list of neighbours, in which those upwards come first.
        ("rank", np.int64),
        ("by_level", np.int32, (2, LEVELS)),
        ("by_kind", np.int32, (2, len(KINDS))),
        ("pools", np.int32, LEVELS),
        ("stale", np.int32, LEVELS),  # Its ends that are used, but are still in a pool.
        *((name, np.int32) for name in ("degree", "n_up", "old_degree", "side", "spare")),
    ]
)
STATE = np.dtype([("random", np.uint64), ("node", np.int64), ("edge", np.int64)])


class Board(NamedTuple):
    """Each side of each group has a pool of free ends: a start and a length in `free_ends`.

    For the node being served, `chosen_by` marks its partners, and `tally` counts how many of those
    are joined upwards to each node.
    """

    nodes: Any
    neighbours: Any
    pools: Any
    free_ends: Any
    chosen_by: Any
    tally: Any
    ends: Any
    kinds: Any
    bipartite: bool

    @classmethod
    def of(cls, profiles: Profiles) -> Self:
        """Return a board with no edges."""
        n, degrees = len(profiles.old_degree), profiles.by_level.sum((1, 2))
        nodes = np.zeros(n, _NODE)
        for name in "rank", "by_level", "by_kind", "old_degree", "side":
            nodes[name] = getattr(profiles, name)
        nodes["spare"] = _SPARE_SHARE * degrees
        room = degrees + nodes["spare"]
        nodes["start"] = room.cumsum() - room
        firsts = np.append(0, (profiles.groups.max(0) + 1).cumsum())
        nodes["pools"] = 2 * (profiles.groups + firsts[:-1])
        own_pools = (nodes["pools"] + profiles.side[:, None]).ravel()
        sizes = np.bincount(own_pools, profiles.by_level[:, DOWN].ravel(), 2 * firsts[-1])
        sizes = sizes.astype(np.int64)
        return cls(
            nodes,
            np.empty(room.sum(), np.int32),
            np.column_stack([sizes.cumsum() - sizes, 0 * sizes]),
            np.empty(sizes.sum(), np.int32),
            np.full(n, NOBODY, np.int32),
            np.zeros(n, np.int32),
            np.empty((room.sum() // 2, 2), np.int32),
            np.empty(room.sum() // 2, np.int8),
            bool(profiles.side.any()),
        )


@helper
def uppers(board: Board, node: Any) -> tuple[Any, Any]:
    """Return the start and the end of a served node's neighbours upwards."""
    start = np.uint64(board.nodes[node].start)
    return start, start + np.uint64(board.nodes[node].n_up)


@helper
def offer_ends(board: Board, node: int) -> None:
    """Put a node's ends that go down into its pools."""
    own = board.nodes[node]
    for level in range(LEVELS):
        pool = board.pools[own.pools[level] + own.side]
        for _ in range(own.by_level[DOWN, level]):
            board.free_ends[pool[0] + pool[1]] = node
            pool[1] += 1


@helper
def from_pool(state: Any, board: Board, node: int, level: int) -> Any:
    """Draw the owner of a free end that a node could join at this level, or NOBODY."""
    own = board.nodes[node]
    pool = board.pools[own.pools[level] + (1 - own.side) * board.bipartite]
    while pool[1]:
        state.random, u = uniform(state.random)
        at = pool[0] + np.int64(u * pool[1])
        owner = np.int64(board.free_ends[at])
        if not board.nodes[owner].stale[level]:
            return owner
        board.nodes[owner].stale[level] -= 1
        pool[1] -= 1
        board.free_ends[at] = board.free_ends[pool[0] + pool[1]]
    return NOBODY


@helper
def kind_between(lower: Any, upper: Any, u: float) -> tuple[Any, bool]:
    """Draw the kind of an edge as its lower end sees it, and say whether both have such an end.

    Between two ranks it points down, so that no cycle joins what the original keeps apart.
    """
    if lower.rank != upper.rank:
        kind = OUT if lower.rank > upper.rank else IN
        return kind, lower.by_kind[UP, kind] > 0 and upper.by_kind[DOWN, 1 - kind] > 0
    out = max(lower.by_kind[UP, OUT], 0) * max(upper.by_kind[DOWN, IN], _WRONG_KIND)
    into = max(lower.by_kind[UP, IN], 0) * max(upper.by_kind[DOWN, OUT], _WRONG_KIND)
    whole = out + into
    whole += max(lower.by_kind[UP, MUTUAL], 0) * max(upper.by_kind[DOWN, MUTUAL], _WRONG_KIND)
    if whole == 0:  # It has used up its kinds. An undirected graph ignores them.
        return OUT if u < 0.5 else IN, False
    return OUT if u * whole < out else IN if u * whole < out + into else MUTUAL, whole >= 1


@helper(inline=False)
def join(state: Any, board: Board, lower: Any, upper: Any) -> None:
    """Add an edge."""
    own, other = board.nodes[lower], board.nodes[upper]
    state.random, u = uniform(state.random)
    kind = kind_between(own, other, u)[0]
    own.by_kind[UP, kind] -= 1
    other.by_kind[DOWN, seen_from_other_end(kind)] -= 1
    board.neighbours[own.start + own.degree] = upper
    board.neighbours[other.start + other.degree] = lower
    own.degree += 1
    other.degree += 1
    board.ends[state.edge, 0], board.ends[state.edge, 1], board.kinds[state.edge] = (
        lower,
        upper,
        kind,
    )
    state.edge += 1
