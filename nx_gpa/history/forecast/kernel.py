"""The kernel that continues a graph: it draws the open ends of edges whose times are known."""

from typing import Any, NamedTuple

import numpy as np

from nx_gpa.generate.neighbours import NOBODY
from nx_gpa.generate.pair_table import are_joined, remember_pair
from nx_gpa.generate.stream import uniform
from nx_gpa.generate.sum_tree import SumTree, cover, draw, listed_place
from nx_gpa.support.jit import helper, kernel

STATE = np.dtype(
    [
        ("random", np.uint64),
        ("row", np.int64),
        ("counted", np.int64),  # How many edges the degrees include.
        ("born", np.int64),  # How many nodes can be drawn.
    ]
)
# A node that has failed this often to find a new partner gives its edge to a random one. After as
# many failures again, both ends are drawn evenly.
_TRIES_BY_WEIGHT, _MOST_TRIES = 64, 100_000


class Nodes(NamedTuple):
    """Each node's k, which may start below 0, its fitness and its side; and b at listed places."""

    k: Any
    fitness: Any
    side: Any
    by_k: Any


class Rules(NamedTuple):
    """The columns that gain, and the pairs that are joined by old edges and by new ones.

    Those tables ignore order, so a directed edge's target is entered with a `shift` past all nodes.
    """

    first_gaining: int
    last_gaining: int
    n_old: int
    old_pairs: Any
    new_pairs: Any
    shift: int
    bipartite: bool


@helper(inline=False)
def _set_strength(tree: SumTree, nodes: Nodes, node: Any, now: float) -> None:
    tree.strength[node] = nodes.fitness[node] * nodes.by_k[listed_place(max(nodes.k[node], 0))]
    cover(tree, node, now)


@helper
def _is_taken(rules: Rules, source: int, target: int) -> bool:
    shifted = target + rules.shift
    is_old = max(source, target) < rules.n_old and are_joined(rules.old_pairs, source, shifted)
    return source == target or is_old or are_joined(rules.new_pairs, source, shifted)


@helper
def _any_node(state: Any, nodes: Nodes, side: int) -> int:
    """Draw evenly among the nodes of one side, of which at least one is born."""
    while True:
        state.random, u = uniform(state.random)
        node = int(u * state.born)
        if nodes.side[node] == side:
            return node


@helper
def _count_edges(
    state: Any,
    tree: SumTree,
    times: Any,
    nodes: Nodes,
    rules: Rules,
    ends: Any,
    time: Any,
    row: int,
) -> None:
    """Bring the weights up to the time of a row, with the gains and the births before it."""
    for earlier in range(state.counted, row):
        for column in range(rules.first_gaining, rules.last_gaining):
            node = np.int64(ends[earlier, column])
            nodes.k[node] += 1
            times[node, 1] = max(time[earlier], times[node, 0])
            if node < state.born:
                _set_strength(tree, nodes, node, time[row])
    state.counted = row
    while state.born < len(nodes.k) and times[state.born, 0] < time[row]:
        _set_strength(tree, nodes, state.born, time[row])
        state.born += 1


@helper
def _draw_edge(
    state: Any, tree: SumTree, nodes: Nodes, rules: Rules, edge: Any, now: float
) -> bool:
    """Draw an edge's open ends until they make a free pair, and return whether they did."""
    given = np.int64(edge[0]), np.int64(edge[1])
    for tries in range(_MOST_TRIES):
        for column in range(2):
            node = given[column] if tries < _TRIES_BY_WEIGHT else NOBODY
            if given[column] == NOBODY and tries < 2 * _TRIES_BY_WEIGHT:
                state.random, node = draw(tree, now, state.random)
            edge[column] = (
                _any_node(state, nodes, column * rules.bipartite) if node == NOBODY else node
            )
        if not _is_taken(rules, edge[0], edge[1]):
            return True
    return False


@kernel
def draw_ends(
    states: Any,
    tree: SumTree,
    times: Any,
    nodes: Nodes,
    rules: Rules,
    ends: Any,
    time: Any,
    renews: bool,
) -> bool:
    """Fill in `ends` from the state's row on, and return whether every edge found a free pair.

    `renews` says that the fitnesses have changed.
    """
    state = states[0]
    for row in range(state.row, len(ends)):
        now = time[row]
        if renews and row == state.row:
            for node in range(state.born):
                _set_strength(tree, nodes, node, now)
        if row == 0 or now > time[row - 1]:  # Edges of one time all see the graph as it was before.
            _count_edges(state, tree, times, nodes, rules, ends, time, row)
        if not _draw_edge(state, tree, nodes, rules, ends[row], now):
            return False
        remember_pair(rules.new_pairs, ends[row, 0], ends[row, 1] + rules.shift)
    state.row = len(ends)
    return True
