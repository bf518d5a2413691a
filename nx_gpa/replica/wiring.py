"""Joining nodes so that each comes close to its profile.

Nodes are served once, from the largest down. Each chooses its partners among those before it, one
by one, as the best of a few candidates: free ends in its community, or neighbours of its partners.
"""

from typing import Any, NamedTuple

import numpy as np

from nx_gpa.generate.neighbours import NOBODY
from nx_gpa.generate.stream import uniform
from nx_gpa.replica.board import STATE, Board, from_pool, join, kind_between, offer_ends, uppers
from nx_gpa.replica.profiles import DOWN, LEVELS, UP, Profiles
from nx_gpa.replica.skeleton import KINDS, Indices
from nx_gpa.support.jit import helper, kernel
from nx_gpa.support.threads import stop_if_cancelled

# These constants were set on the networks in `benchmarks/replicas.py`. Twice the candidates cost
# twice the time, and lower the errors little.
_CANDIDATES, _TRIES = 8, 32
# Of the tries for a node that owes triangles, one in this many still draws from a pool.
_POOL_EVERY = 4
# The cost of a candidate that closes the wrong number of triangles, has the wrong degree, lacks an
# end of the right kind, takes an end of another level, or has no end left and needs a spare one.
_TRIANGLE_COST, _DEGREE_COST, _KIND_COST, _LEVEL_COST, _SPARE_COST = 16.0, 1.0, 4.0, 1.0, 3.0
# Triangles that are missed early are hard to make up, so each choice aims this much too high.
_EAGERNESS = 1.2
# Only a node with so few edges up may take a spare end: its clustering hangs on each triangle.
_FEW_EDGES = 4
_WORK_PER_CALL = 2**16


class _Aim(NamedTuple):
    """The triangles that the next edge should close; and the degrees owed, over so many edges."""

    triangles: float
    degrees: float
    edges: int
    usual_degree: float
    may_take_spare: bool


def wire(profiles: Profiles, rng: np.random.Generator) -> tuple[Indices, Any]:
    """Return the edges, and the kind of each as its first end sees it."""
    board, states = Board.of(profiles), np.zeros(1, STATE)
    states["random"], n = rng.integers(2**64, dtype=np.uint64), len(profiles.old_degree)
    spares = board.nodes["spare"].sum()
    while states["node"][0] < n:
        stop_if_cancelled()
        _serve_nodes(states, board, profiles.triangles, profiles.upper_degrees)
    left = board.nodes["by_level"].sum(2).T
    up, down = (rng.permutation(np.arange(n).repeat(each)) for each in left)
    # For each spare end that was taken, another goes unused.
    down = down[: max(len(up), len(down) - (spares - board.nodes["spare"].sum()))]
    owners = np.append(up, down)
    owners = owners[np.argsort(profiles.groups[owners, -1], kind="stable")]
    bounds = np.flatnonzero(np.diff(profiles.groups[owners, -1], prepend=-1, append=-1))
    _pair_rest(states, board, owners, bounds)
    return board.ends[: states["edge"][0]], board.kinds[: states["edge"][0]]


@kernel
def _serve_nodes(states: Any, board: Board, triangles: Any, upper_degrees: Any) -> None:
    state, nodes, stop = states[0], board.nodes, states[0].edge + _WORK_PER_CALL
    while state.node < len(nodes) and state.edge < stop:
        node, own = state.node, nodes[state.node]
        n_up = own.by_level[UP, 0] + own.by_level[UP, 1] + own.by_level[UP, 2]
        owed, degrees = triangles[node], upper_degrees[node]
        for done in range(n_up):
            pairs_left = max((n_up * (n_up - 1) - done * (done - 1)) / 2, 1)
            wanted = min(_EAGERNESS * owed * own.degree / pairs_left, owed)
            aim = _Aim(wanted, degrees, n_up - done, upper_degrees[node] / n_up, n_up <= _FEW_EDGES)
            partner, closed = _take_best_partner(state, board, node, aim)
            if partner != NOBODY:
                join(state, board, node, partner)
                owed, degrees = max(owed - closed, 0.0), degrees - nodes[partner].old_degree
                board.chosen_by[partner] = node
                for at in range(*uppers(board, partner)):
                    board.tally[np.uint64(board.neighbours[at])] += 1
        own.n_up = own.degree
        for place in range(*uppers(board, node)):
            for at in range(*uppers(board, board.neighbours[place])):
                board.tally[np.uint64(board.neighbours[at])] = 0
        offer_ends(board, node)
        state.node += 1


@helper
def _take_best_partner(state: Any, board: Board, node: int, aim: _Aim) -> tuple[Any, Any]:
    """Use up an end of the node and of its best candidate. Return that one and its triangles.

    If its own level has no candidate, wider communities are tried.
    """
    nodes, own, first = board.nodes, board.nodes[node], _first_level(board.nodes[node], UP)
    best, least, seen = (NOBODY, 0, 0, 0), np.inf, 0
    for tries in range(LEVELS * _TRIES):
        if seen == _CANDIDATES or (seen and tries >= _TRIES):
            break
        ours, theirs, cost = first, min(first + tries // _TRIES, LEVELS - 1), 0.0
        if aim.triangles > 0 and tries < _TRIES and (tries + 1) % _POOL_EVERY:
            other = _two_steps_away(state, board, node)
            level = (own.pools[0] != nodes[other].pools[0]) + (
                own.pools[1] != nodes[other].pools[1]
            )
            ours = level if own.by_level[UP, level] else first
            theirs = (
                level if nodes[other].by_level[DOWN, level] else _first_level(nodes[other], DOWN)
            )
            if other == node or (
                theirs == LEVELS and not (aim.may_take_spare and nodes[other].spare)
            ):
                continue
            cost = _SPARE_COST if theirs == LEVELS else _LEVEL_COST * (not ours == theirs == level)
        else:
            other = from_pool(state, board, node, theirs)
        if other == NOBODY or board.chosen_by[other] == node:
            continue
        seen, closed = seen + 1, _triangles_closed(board, node, other)
        cost += _TRIANGLE_COST * (closed - aim.triangles) ** 2 / (1 + aim.triangles)
        cost += _DEGREE_COST * _degree_error(nodes[other].old_degree, aim)
        cost += _KIND_COST * (not kind_between(own, nodes[other], 0.0)[1])
        if cost < least:
            best, least = (other, ours, theirs, closed), cost
    partner, ours, theirs, closed = best
    if partner != NOBODY:
        own.by_level[UP, ours] -= 1
        if theirs == LEVELS:
            nodes[partner].spare -= 1
        else:
            nodes[partner].by_level[DOWN, theirs] -= 1
            nodes[partner].stale[theirs] += 1
    return partner, closed


@helper
def _first_level(node: Any, way: int) -> int:
    """Return the lowest level at which a node has a free end, or else `LEVELS`."""
    level = 0
    while level < LEVELS and not node.by_level[way, level]:
        level += 1
    return level


@helper
def _two_steps_away(state: Any, board: Board, node: int) -> Any:
    """Draw a neighbour of a partner. Small partners and early neighbours close more triangles."""
    own, smaller = board.nodes[node], 0
    for _ in range(2):
        state.random, u = uniform(state.random)
        smaller = max(smaller, board.neighbours[own.start + np.int64(u * own.degree)])
    state.random, u = uniform(state.random)
    via = board.nodes[smaller]
    return np.int64(board.neighbours[via.start + np.int64(u * u * via.degree)])


@helper
def _triangles_closed(board: Board, node: int, other: Any) -> Any:
    closed = np.int64(board.tally[other])
    if board.nodes[node].degree:
        for at in range(*uppers(board, other)):
            closed += board.chosen_by[np.uint64(board.neighbours[at])] == node
    return closed


@helper
def _degree_error(old_degree: int, aim: _Aim) -> float:
    """The last partner should have the degree that is owed. Others should leave a usual one."""
    if aim.edges == 1:
        return np.log(max(old_degree, 1) / max(aim.degrees, 1.0)) ** 2
    usual = max(aim.usual_degree, 1.0)
    ratio = (aim.degrees - old_degree + usual) / (aim.edges * usual)
    return aim.edges * (ratio - 1) ** 2 / max(ratio, 0.1)


@kernel
def _pair_rest(states: Any, board: Board, owners: Any, bounds: Any) -> None:
    """Join the ends that are left in each component."""
    for at in range(len(bounds) - 1):
        _pair(states, board, owners[bounds[at] : bounds[at + 1]])


@helper
def _pair(states: Any, board: Board, owners: Any) -> None:
    """Join ends from both ends of their list, and drop any that will not go."""
    nodes, first, last = board.nodes, 0, len(owners) - 1
    while first < last:
        node, first = owners[first], first + 1
        for at in range(last, max(last - _TRIES, first - 1), -1):
            if _may_join(board, node, owners[at]):
                for kind in range(len(KINDS)):  # Its end may be one that was to go down.
                    nodes[node].by_kind[UP, kind] += max(nodes[node].by_kind[DOWN, kind], 0)
                    nodes[node].by_kind[DOWN, kind] = 0
                join(states[0], board, node, owners[at])
                owners[at], last = owners[last], last - 1
                break


@helper
def _may_join(board: Board, a: Any, b: Any) -> bool:
    nodes = board.nodes
    if a == b or (board.bipartite and nodes[a].side == nodes[b].side):
        return False
    small, large = (nodes[a], b) if nodes[a].degree < nodes[b].degree else (nodes[b], a)
    for at in range(small.start, small.start + small.degree):
        if board.neighbours[at] == large:
            return False
    return True
