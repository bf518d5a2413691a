"""Kernels that draw nodes by weight in constant time, and grow a graph with them.

Nodes stand in one array, sorted by falling k and cut into buckets. A low k has a bucket to itself,
so its nodes need no stored degree. Higher buckets span degrees of similar weight. A node that
receives an edge changes bucket by one swap across a boundary.

Draws come from an alias table over an envelope: each bucket is given a few more places than it has
nodes, all at its heaviest weight. Rejecting the empty places and the excess weight makes the draw
exact, and the table needs rebuilding only when a bucket outgrows its places.
"""

from typing import Any

import numpy as np

from nx_gpa.generate import schedule
from nx_gpa.generate.pair_table import are_joined
from nx_gpa.generate.schedule import (
    edges_to_send,
    has_room,
    owe_internal_edges,
    record,
    state_type,
    weight_of,
)
from nx_gpa.generate.stream import index, uniform
from nx_gpa.support.jit import helper, kernel, prefetch

BUCKET = np.dtype(
    [
        ("end", np.uint64),  # The bucket's nodes stand from the next bucket's end to this.
        ("held", np.uint64),  # Its first nodes, drawn in this step and not yet promoted.
        ("places", np.float64),
        ("ceiling", np.float64),  # Its heaviest weight.
        ("cut", np.float64),
        ("choice", np.uint64, 2),  # The alias table's outcomes below and above `cut`.
        ("lowest", np.int64),  # Its lowest k.
    ]
)
STATE = state_type(
    "buckets",  # Nodes in the bucket after these wait for the weights of their degrees.
    "plain",  # Buckets below this hold one k each.
    "birth",  # The bucket of a new node.
    "stale",
    "moves",  # Swaps that have been logged and not yet replayed.
)

_ZERO, _ONE = np.uint64(0), np.uint64(1)
_NOBODY = np.uint64(2**63)
_REJECTIONS_BEFORE_REBUILD = 32
_NO_EDGE = np.int64(-1)


@kernel
def add_buckets(states: Any, buckets: Any, weights: Any, plain_below: int, end: int) -> None:
    """Cut the degrees up to `end` into buckets, for as long as the array has room."""
    state = states[0]
    k = buckets[state.buckets].lowest
    while k < end and state.buckets + 2 < len(buckets):
        first = k
        lightest = heaviest = weight_of(state, weights, k)
        # A ragged rule gets ever looser buckets rather than a great many, which slow each rebuild.
        loosest = max(8.0, (state.buckets - plain_below) / 8)
        k += 1
        while plain_below < k < end:
            weight = weight_of(state, weights, k)
            spread = 1.2 if 32 * (k - first) > first else loosest
            if max(heaviest, weight) > spread * min(lightest, weight):
                break
            lightest, heaviest = min(lightest, weight), max(heaviest, weight)
            k += 1
        buckets[state.buckets].ceiling = heaviest
        state.buckets += 1
        buckets[state.buckets].lowest = k
    state.plain = min(state.buckets, plain_below)
    state.stale = 1


@helper
def _free(buckets: Any, g: Any, distinct: bool) -> float:
    """Return how many nodes of a bucket can be drawn."""
    taken = buckets[g].held if distinct else _ZERO
    return float(np.int64(buckets[g].end - buckets[g + _ONE].end - taken))


@helper(inline=False)
def _rebuild(state: Any, buckets: Any, distinct: bool) -> bool:
    """Fit a new envelope and its alias table. Return whether any node can be drawn."""
    count = np.uint64(state.buckets)
    heaviest = 0.0
    for g in range(count):
        if _free(buckets, g, distinct) > 0:
            heaviest = max(heaviest, buckets[g].ceiling)
    if heaviest == 0:
        for g in range(count):  # Every draw now lands in an empty bucket.
            buckets[g].places = 0
            buckets[g].choice[0] = buckets[g].choice[1] = count
        return False
    total = 0.0
    for g in range(count):
        total += _free(buckets, g, distinct) * min(buckets[g].ceiling / heaviest, 1.0)
    # Spare places cost rejections and save rebuilds; this balances the two.
    slack = min(0.5, 0.02 + state.buckets / (state.node + 1.0) ** (2 / 3))
    envelope = 0.0
    for g in range(count):
        bucket = buckets[g]
        weight = min(bucket.ceiling / heaviest, 1e300)
        spare = min(slack * total / (state.buckets * weight), 2.0**40)
        bucket.places = np.floor(_free(buckets, g, distinct) * (1 + slack) + spare)
        bucket.cut = bucket.places * weight
        bucket.choice[0] = bucket.choice[1] = g
        envelope += bucket.cut
    for g in range(count):
        buckets[g].cut *= state.buckets / envelope
    donor = _ZERO
    while donor + _ONE < count and buckets[donor].cut < 1:
        donor += _ONE
    following = donor + _ONE
    for g in range(count):
        if g == donor or buckets[g].cut >= 1 or buckets[g].choice[1] != g:
            continue
        buckets[g].choice[1] = donor
        buckets[donor].cut -= 1 - buckets[g].cut
        while buckets[donor].cut < 1 and following < count:
            if buckets[following].cut >= 1:
                buckets[donor].choice[1] = following
                buckets[following].cut -= 1 - buckets[donor].cut
                donor = following
            following += _ONE
    return True


@helper
def _draw(
    state: Any, buckets: Any, received: Any, weights: Any, random: Any, distinct: bool
) -> tuple[Any, Any, Any]:
    """Return the stream, and the bucket and position of a node drawn by weight."""
    rejections = 0
    while True:
        random, u = uniform(random)
        u *= state.buckets
        column = buckets[index(u)]
        g = column.choice[np.uint64(u - np.int64(u) >= column.cut)]
        bucket = buckets[g]
        random, u = uniform(random)
        position = buckets[g + _ONE].end + (bucket.held if distinct else _ZERO)
        position += index(u * bucket.places)
        if position < bucket.end:
            if g < np.uint64(state.plain):
                return random, g, position
            random, u = uniform(random)
            if u * bucket.ceiling < weight_of(state, weights, received[position]):
                return random, g, position
            rejections = 0  # A rebuild cures only empty places.
        rejections += 1
        if rejections == _REJECTIONS_BEFORE_REBUILD:
            rejections, state.stale = 0, 1
            if not _rebuild(state, buckets, distinct):
                return random, g, _NOBODY


@helper
def _swap(
    state: Any, received: Any, order: Any, log: Any, g: Any, a: Any, b: Any, source: int
) -> None:
    if order is not None:
        order[a], order[b] = order[b], order[a]
    if log is not None:
        move = log[np.uint64(state.moves)]
        move[0], move[1], move[2] = a, b, source
        state.moves += 1
    if g >= np.uint64(state.plain):
        received[a], received[b] = received[b], received[a]


@helper
def _hold(
    state: Any,
    buckets: Any,
    received: Any,
    order: Any,
    log: Any,
    g: Any,
    position: Any,
    source: int,
) -> None:
    """Set a node aside at the front of its bucket, until its step is over."""
    front = buckets[g + _ONE].end + buckets[g].held
    _swap(state, received, order, log, g, position, front, source)
    buckets[g].held += _ONE


@helper
def _promote(
    state: Any, buckets: Any, received: Any, order: Any, log: Any, g: Any
) -> tuple[Any, Any]:
    """Give an edge to one of the held nodes of a bucket. Return its new bucket and position."""
    bucket, above = buckets[g], buckets[g + _ONE]
    bucket.held -= _ONE
    front = above.end
    position = front + bucket.held
    if g >= np.uint64(state.plain):
        received[position] += 1
        if g == np.uint64(state.buckets) or received[position] < above.lowest:
            return g, position
        _swap(state, received, order, log, g, position, front, _NO_EDGE)
    elif g + _ONE == np.uint64(state.plain):
        received[front] = above.lowest
    above.end = front + _ONE
    if _free(buckets, g + _ONE, False) > above.places:
        state.stale = 1
    return g + _ONE, front


@helper
def _promote_again(
    state: Any, buckets: Any, received: Any, order: Any, g: Any, position: Any
) -> tuple[Any, Any]:
    """Give an edge to this very node, though others may be held in its bucket."""
    _hold(state, buckets, received, order, None, g, position, _NO_EDGE)
    if g < np.uint64(state.plain):  # Here the first held node is promoted, not the last.
        front = buckets[g + _ONE].end
        _swap(state, received, order, None, g, front, front + buckets[g].held - _ONE, _NO_EDGE)
    return _promote(state, buckets, received, order, None, g)


@helper
def _open_nodes(state: Any, buckets: Any) -> float:
    """Count the nodes that have a weight above 0 and are not held."""
    count = 0.0
    for g in range(np.uint64(state.buckets)):
        count += _free(buckets, g, True) * (buckets[g].ceiling > 0)
    return count


@helper(inline=False)
def _draw_end(
    state: Any, buckets: Any, received: Any, weights: Any, by_weight: bool
) -> tuple[Any, Any]:
    """Draw an end of an internal edge: by weight, or evenly among the nodes that have any."""
    if by_weight:
        state.random, g, position = _draw(state, buckets, received, weights, state.random, True)
        return g, position
    state.random, u = uniform(state.random)
    rank = np.floor(u * _open_nodes(state, buckets))
    for g in range(np.uint64(state.buckets)):
        free = _free(buckets, g, True) * (buckets[g].ceiling > 0)
        if rank < free:
            return g, buckets[g + _ONE].end + buckets[g].held + index(rank)
        rank -= free
    return _ZERO, _NOBODY


@helper
def _k(state: Any, received: Any, g: Any, position: Any) -> Any:
    return np.int64(g) if g < np.uint64(state.plain) else np.int64(received[position])


@helper(inline=False)
def _join(
    state: Any, buckets: Any, received: Any, weights: Any, order: Any, edges: Any, pairs: Any
) -> bool:
    """Try to add an edge between two existing nodes.

    Both ends are drawn by weight. If they are joined already, the end with more edges stays and
    the other is redrawn, so that repeats do not hold the hubs back. Where that keeps failing,
    weights give way to even draws, which bounds the time.
    """
    first_try = state.failures == 0
    g, position = _draw_end(state, buckets, received, weights, first_try)
    if position == _NOBODY:
        return False
    anchor, anchor_k = order[position], _k(state, received, g, position)
    _hold(state, buckets, received, order, None, g, position, _NO_EDGE)
    for redraw in range(2 * schedule.REDRAWS if first_try else 1):
        h, position = _draw_end(
            state, buckets, received, weights, first_try and redraw < schedule.REDRAWS
        )
        if position == _NOBODY:
            continue
        partner = order[position]
        if not are_joined(pairs, anchor, partner):
            record(state, edges, pairs, max(anchor, partner), min(anchor, partner))
            _hold(state, buckets, received, order, None, h, position, _NO_EDGE)
            _promote(state, buckets, received, order, None, h)
            _promote(state, buckets, received, order, None, g)
            return True
        if redraw == 0 and _k(state, received, h, position) > anchor_k:
            buckets[g].held -= _ONE
            _hold(state, buckets, received, order, None, h, position, _NO_EDGE)
            anchor, g = partner, h
            if state.stale:  # The envelope was fitted without the node just released.
                _rebuild(state, buckets, True)
    buckets[g].held -= _ONE
    return False


@kernel
def grow(
    states: Any,
    buckets: Any,
    received: Any,
    weights: Any,
    drawn: Any,
    per_node: Any,
    log: Any,
    order: Any,
    edges: Any,
    repeats: Any,
    pairs: Any,
) -> int:
    """Add nodes until the graph is done or Python is needed, and return which.

    numba compiles away what belongs to an argument that is None. Degrees alone need none of the
    last five. A simple graph needs only a `log` of the swaps, for `replay`. Multigraphs, with their
    `repeats` per target, and internal edges, with their `pairs`, must know each node at once, and
    so work on `order` and `edges` directly.
    """
    state = states[0]
    random = state.random
    distinct = repeats is None
    status, work = schedule.PAUSED, 0
    while work < schedule.WORK_PER_CALL:
        if state.node == state.n and state.owed == 0:
            return schedule.DONE
        if state.stale:
            if buckets[state.buckets].end > _ZERO:
                status = schedule.NEEDS_WEIGHTS
                break
            _rebuild(state, buckets, distinct)
            state.stale = 0
            work += state.buckets
        if pairs is not None and state.owed > 0 and has_room(state, pairs):
            state.random = random
            if _join(state, buckets, received, weights, order, edges, pairs):
                state.owed -= 1
                state.failures = 0
            else:
                state.failures += 1
                # A free pair escapes this many even draws with a chance below 1e-17.
                if state.failures > 100 and state.failures > 20 * _open_nodes(state, buckets) ** 2:
                    return schedule.NO_FREE_PAIR
            random = state.random
            work += 2 * schedule.REDRAWS
            continue

        node = state.node
        random, size = edges_to_send(state, per_node, random)
        holding = _ZERO
        for _ in range(size):
            random, g, position = _draw(state, buckets, received, weights, random, distinct)
            if position == _NOBODY:
                return schedule.NO_TARGET
            if order is not None:
                record(state, edges, pairs, node, order[position])
            if repeats is not None:
                repeats[order[position]] += 1
                if repeats[order[position]] > 1:
                    continue
            _hold(state, buckets, received, order, log, g, position, node)
            drawn[holding] = g
            holding += _ONE
        for target in range(holding):
            g, position = _promote(state, buckets, received, order, log, drawn[target])
            if repeats is not None:
                times, repeats[order[position]] = repeats[order[position]], 0
                for _ in range(times - 1):
                    g, position = _promote_again(state, buckets, received, order, g, position)

        g, position = _ZERO, np.uint64(node)
        buckets[0].end += _ONE
        if _free(buckets, g, False) > buckets[0].places:
            state.stale = 1
        for _ in range(state.birth):
            _hold(state, buckets, received, order, log, g, position, _NO_EDGE)
            g, position = _promote(state, buckets, received, order, log, g)
        if pairs is not None:
            random = owe_internal_edges(state, random)
        state.node = node + 1
        work += size + state.birth + 1
    state.random = random
    return status


@kernel
def replay(log: Any, order: Any, edges: Any) -> Any:
    """Apply logged swaps to the nodes, write the edges that they stand for, and count those.

    Each swap misses the cache. With the positions known in advance, the misses overlap.
    """
    row = _ZERO
    for move in range(len(log)):
        prefetch(order, log[min(move + 32, len(log) - 1), 0])
        a, b = np.uint64(log[move, 0]), np.uint64(log[move, 1])
        order[a], order[b] = order[b], order[a]
        if log[move, 2] != _NO_EDGE:
            edges[row, 0], edges[row, 1] = log[move, 2], order[b]
            row += _ONE
    return np.int64(row)
