"""The kernel that grows a graph whose nodes each have a weight of their own."""

from typing import Any

import numpy as np

from nx_gpa.generate import schedule
from nx_gpa.generate.neighbours import NOBODY, free_neighbour, link_rows
from nx_gpa.generate.pair_table import are_joined
from nx_gpa.generate.schedule import (
    edges_to_send,
    has_room,
    owe_internal_edges,
    record,
    state_type,
    weight_of,
)
from nx_gpa.generate.stream import uniform
from nx_gpa.generate.sum_tree import BLOCK, EXACT, SumTree, cover, draw, fetch_ahead, weight
from nx_gpa.support.jit import helper, kernel, prefetch

_EVEN_TRIES = 32
NODE = np.dtype([("fitness", np.float64), ("received", np.int32), ("chosen_by", np.int32)])
STATE = state_type(
    "known",  # The first k whose weight is not known.
    "highest",  # The highest k that a node has reached.
    "changed",  # How many nodes wait for their strength to be set.
    "linked",  # How many edges are in the lists of neighbours.
)


@helper
def _hold(state: Any, tree: SumTree, changed: Any, node: int) -> None:
    """Take a node out of the draws, until its strength is set again."""
    tree.strength[np.uint64(node)] = 0
    _note_change(state, changed, node)


@helper
def _note_change(state: Any, changed: Any, node: int) -> None:
    changed[np.uint64(state.changed)] = node
    state.changed += 1


@helper
def _gain(state: Any, nodes: Any, node: int) -> None:
    nodes[np.uint64(node)].received += 1
    state.highest = max(state.highest, nodes[np.uint64(node)].received)


@helper(inline=False)
def _set_strengths(
    state: Any, tree: SumTree, nodes: Any, weights: Any, changed: Any, first: int
) -> None:
    """Bring the changed nodes from `first` on up to date."""
    for at in range(first, state.changed):
        node = np.uint64(changed[np.uint64(at)])
        tree.strength[node] = nodes[node].fitness * weight_of(state, weights, nodes[node].received)
        cover(tree, node, state.node)
    state.changed = first


@helper
def _cover_rises(tree: SumTree, rises: Any, now: int) -> None:
    """Cover each block whose oldest node has reached an age at which the ceilings start anew."""
    for age in rises:
        born = now - age
        if born < tree.first_birth:
            break
        if born == tree.first_birth or born % BLOCK == 0:
            for node in range(born * (born > tree.first_birth), (born // BLOCK + 1) * BLOCK):
                cover(tree, node, now)


@helper(inline=False)
def _join(
    state: Any, tree: SumTree, nodes: Any, weights: Any, changed: Any, edges: Any, pairs: Any
) -> bool:
    """Try to add an edge between two existing nodes, by the rule of the kernel for degree alone."""
    first_try = state.failures == 0
    anchor = _draw_end(state, tree, first_try)
    if anchor == NOBODY:
        return False
    _hold(state, tree, changed, anchor)
    for redraw in range(2 * schedule.REDRAWS if first_try else 1):
        partner = _draw_end(state, tree, first_try and redraw < schedule.REDRAWS)
        if partner == NOBODY:
            continue
        if _join_if_free(state, nodes, edges, pairs, anchor, partner):
            _note_change(state, changed, partner)
            return True
        if redraw == 0 and nodes[partner].received > nodes[anchor].received:
            anchor = partner
            _set_strengths(state, tree, nodes, weights, changed, 0)
            _hold(state, tree, changed, anchor)
    return False


@helper(inline=False)
def _join_any(
    state: Any, tree: SumTree, nodes: Any, weights: Any, changed: Any, edges: Any, pairs: Any
) -> bool:
    """Join a free pair of positive weight if there is one, by trying each pair at most once."""
    while True:
        anchor = _draw_end(state, tree, True)
        if anchor == NOBODY:
            return False
        _hold(state, tree, changed, anchor)
        kept_out, partner = state.changed, _draw_end(state, tree, True)
        while partner != NOBODY:
            _hold(state, tree, changed, partner)
            if _join_if_free(state, nodes, edges, pairs, anchor, partner):
                return True
            partner = _draw_end(state, tree, True)
        _set_strengths(state, tree, nodes, weights, changed, kept_out)


@helper(inline=False)
def _join_if_free(state: Any, nodes: Any, edges: Any, pairs: Any, a: int, b: int) -> bool:
    if are_joined(pairs, a, b):
        return False
    record(state, edges, pairs, max(a, b), min(a, b))
    _gain(state, nodes, a)
    _gain(state, nodes, b)
    return True


@helper(inline=False)
def _draw_end(state: Any, tree: SumTree, by_weight: bool) -> Any:
    """Draw by weight, or evenly among the nodes that have any. Where those are rare, give up."""
    if by_weight:
        state.random, node = draw(tree, state.node, state.random)
        return node
    for _ in range(_EVEN_TRIES):
        state.random, u = uniform(state.random)
        node = np.int64(u * state.node)
        if weight(tree, node, state.node, EXACT) > 0:
            return node
    return NOBODY


@kernel
def grow(
    states: Any,
    tree: SumTree,
    nodes: Any,
    weights: Any,
    rises: Any,
    changed: Any,
    per_node: Any,
    edges: Any,
    distinct: bool,
    closure: float,
    chosen_by: Any,
    neighbours: Any,
    pairs: Any,
) -> int:
    """Add nodes until the graph is done or Python is needed, and return which.

    numba compiles away closure if `neighbours` is None, and internal edges if `pairs` is.
    """
    state, work = states[0], 0
    while work < schedule.WORK_PER_CALL:
        if state.highest >= state.known:
            return schedule.NEEDS_WEIGHTS
        if state.node == state.n and state.owed == 0:
            return schedule.DONE
        work += 1 + state.changed
        _set_strengths(state, tree, nodes, weights, changed, 0)
        if neighbours is not None:
            link_rows(neighbours, edges, state.linked, state.edge)
            state.linked = state.edge
        if pairs is not None and state.owed > 0 and has_room(state, pairs):
            is_stuck = state.failures >= schedule.TRIES_BEFORE_POSTPONING  # After the last node.
            if is_stuck and not _join_any(state, tree, nodes, weights, changed, edges, pairs):
                return schedule.NO_FREE_PAIR
            if is_stuck or _join(state, tree, nodes, weights, changed, edges, pairs):
                state.owed, state.failures = state.owed - 1, 0
            else:
                state.failures += 1
            continue

        node, last_drawn = state.node, NOBODY
        random, size = edges_to_send(state, per_node, state.random)
        for _ in range(size):
            target = NOBODY
            if neighbours is not None and last_drawn != NOBODY:
                random, u = uniform(random)
                if u < closure:
                    random, target = free_neighbour(neighbours, last_drawn, chosen_by, node, random)
            if target == NOBODY:
                random, target = draw(tree, node, random)
                if (last_drawn := target) == NOBODY:
                    return schedule.NO_TARGET
            if neighbours is not None:
                prefetch(neighbours.spans, 2 * target)
                fetch_ahead(tree, target, node)
            _note_change(state, changed, target)
            if distinct:
                tree.strength[np.uint64(target)], nodes[np.uint64(target)].chosen_by = 0, node
            record(state, edges, pairs, node, target)
        for at in range(size):
            _gain(state, nodes, changed[np.uint64(at)])
        _note_change(state, changed, node)
        state.random = random if pairs is None else owe_internal_edges(state, random)
        state.node = node + 1
        _cover_rises(tree, rises, state.node)
    return schedule.PAUSED
