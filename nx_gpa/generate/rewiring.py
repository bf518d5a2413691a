"""Albert and Barabási's extended model, which also adds and rewires edges, by networkx's rules.

The array of edge ends is the urn, so a rewired end changes the weights in place. Each node's ends
are chained from its `first_end` through `next_end`.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nx_gpa.generate.neighbours import NOBODY
from nx_gpa.generate.schedule import WORK_PER_CALL
from nx_gpa.generate.stream import uniform
from nx_gpa.generate.urns import draw_from_urn
from nx_gpa.support.jit import helper, kernel

_NODE = np.dtype(
    [
        ("first_end", np.int64),
        ("degree", np.int64),
        ("ruled_out_at", np.int64),  # The last draw that could not give this node.
        ("was_full_at", np.int64),  # The last round in which it lost an edge while joined to all.
    ]
)
_STATE = np.dtype(
    [("random", np.uint64), *((name, np.int64) for name in ("nodes", "ends", "draws", "rounds"))]
)


def extended_edges(n: int, m: int, p: float, q: float, random: int) -> NDArray[np.int64]:
    """Return the edges of a graph that grows from `m` isolated nodes to `n`."""
    states, nodes = np.zeros(1, _STATE), np.zeros(n, _NODE)
    state, nodes["first_end"] = states[0], NOBODY
    state["random"], state["nodes"] = random, m
    ends, next_end = np.empty((2, 2 * m * n), np.int64)
    while state["nodes"] < n:
        if state["ends"] + 2 * m > len(ends):
            ends, next_end = np.tile(ends, 2), np.tile(next_end, 2)
        _grow(states, nodes, ends, next_end, m, float(p), float(q))
    return ends[: state["ends"]].reshape(-1, 2)


@kernel
def _grow(states: Any, nodes: Any, ends: Any, next_end: Any, m: int, p: float, q: float) -> None:
    """Play rounds of m edges each, for a while, and only as long as there is room."""
    state = states[0]
    for _ in range(WORK_PER_CALL // m + 1):
        if state.nodes == len(nodes) or state.ends + 2 * m > len(ends):
            return
        state.rounds += 1
        state.random, u = uniform(state.random)
        n_edges, most = state.ends // 2, state.nodes * (state.nodes - 1) // 2
        if u < p and n_edges <= most - m:
            for _ in range(m):
                source = _open_node(state, nodes, 0)
                _rule_out_neighbours(state, nodes, ends, next_end, source)
                _add_edge(
                    state, nodes, ends, next_end, source, _target(state, nodes, ends, state.ends)
                )
        elif p <= u < p + q and m <= n_edges < most:
            for _ in range(m):
                _rewire(state, nodes, ends, next_end)
        else:
            state.draws += 1
            filled = state.ends
            for _ in range(m):
                _add_edge(
                    state, nodes, ends, next_end, state.nodes, _target(state, nodes, ends, filled)
                )
            state.nodes += 1


@helper(inline=False)
def _open_node(state: Any, nodes: Any, least_degree: int) -> Any:
    """Draw evenly among the nodes that are not joined to all, and have not been in this round."""
    while True:
        state.random, u = uniform(state.random)
        node = np.int64(u * state.nodes)
        is_open = least_degree <= nodes[node].degree < state.nodes - 1
        if is_open and nodes[node].was_full_at != state.rounds:
            return node


@helper(inline=False)
def _rule_out_neighbours(state: Any, nodes: Any, ends: Any, next_end: Any, node: int) -> None:
    state.draws += 1
    nodes[node].ruled_out_at, end = state.draws, nodes[node].first_end
    while end != NOBODY:
        nodes[ends[end ^ 1]].ruled_out_at, end = state.draws, next_end[end]


@helper(inline=False)
def _target(state: Any, nodes: Any, ends: Any, filled: int) -> int:
    """Draw by degree plus 1 among the nodes that are not ruled out, and rule that one out too."""
    while True:
        state.random, node = draw_from_urn(ends, filled, state.nodes, 1.0, state.random)
        if nodes[node].ruled_out_at != state.draws:
            nodes[node].ruled_out_at = state.draws
            return node


@helper
def _chain(nodes: Any, ends: Any, next_end: Any, end: int, node: int) -> None:
    ends[end], next_end[end], nodes[node].first_end = node, nodes[node].first_end, end
    nodes[node].degree += 1


@helper(inline=False)
def _add_edge(state: Any, nodes: Any, ends: Any, next_end: Any, source: int, target: int) -> None:
    _chain(nodes, ends, next_end, state.ends, source)
    _chain(nodes, ends, next_end, state.ends + 1, target)
    state.ends += 2


@helper
def _rewire(state: Any, nodes: Any, ends: Any, next_end: Any) -> None:
    """Move the far end of a random edge of a random node."""
    pivot = _open_node(state, nodes, 1)
    state.random, u = uniform(state.random)
    near = nodes[pivot].first_end
    for _ in range(np.int64(u * nodes[pivot].degree)):
        near = next_end[near]
    _rule_out_neighbours(state, nodes, ends, next_end, pivot)
    far, target = near ^ 1, _target(state, nodes, ends, state.ends)
    loser = nodes[ends[far]]
    if loser.degree == state.nodes - 1:
        loser.was_full_at = state.rounds
    loser.degree -= 1
    before = loser.first_end
    if before == far:
        loser.first_end = next_end[far]
    else:
        while next_end[before] != far:
            before = next_end[before]
        next_end[before] = next_end[far]
    _chain(nodes, ends, next_end, far, target)
    if nodes[target].degree == 1:
        nodes[target].was_full_at = 0
