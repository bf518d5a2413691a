"""Kernels for networkx's models, whose weights are all linear in degree.

Such a node is drawn from an *urn*: an array that holds each node once for each of its edges.
"""

from typing import Any

import numpy as np

from nx_gpa.generate.neighbours import NOBODY, free_neighbour, link_rows
from nx_gpa.generate.stream import index, uniform
from nx_gpa.support.jit import helper, kernel

_TRIES_BEFORE_COUNTING = 32
# CPython's sets: the least table, the run of slots tried in turn, and the shift between jumps.
_LEAST_SLOTS, _LINEAR_PROBES, _PERTURB_SHIFT = 8, 9, 5


@helper
def draw_from_urn(
    urn: Any, filled: int, n_nodes: int, extra: float, random: Any
) -> tuple[Any, Any]:
    """Return the stream, and a node by its count in the urn plus `extra`."""
    random, u = uniform(random)
    place = u * (filled + n_nodes * extra) - filled
    if place < 0:
        return random, np.int64(urn[min(np.int64(place + filled), filled - 1)])
    return random, min(np.int64(place / extra), n_nodes - 1)


@kernel
def fill_ends(
    ends: Any,
    n_nodes: Any,
    extra: float,
    urn: Any,
    filled: int,
    others: Any,
    no_loops: bool,
    last_other: Any,
    random: Any,
) -> None:
    """Draw each end that is NOBODY, among its number of nodes, and put every end in the urn.

    `others` are the edges' other ends. If `last_other` has room for the nodes, a repeated edge adds
    nothing to the urn; the repeats of an edge must then all be within one run of its other end.
    """
    for edge in range(len(ends)):
        other, node, tries = others[edge], np.int64(ends[edge]), 0
        while node == NOBODY or (no_loops and node == other):
            if (tries := tries + 1) < _TRIES_BEFORE_COUNTING:
                random, node = draw_from_urn(urn, filled, n_nodes[edge], extra, random)
            else:
                random, node = _draw_other(urn, filled, n_nodes[edge], extra, other, random)
        ends[edge] = node
        if len(last_other):
            if last_other[node] == other:
                continue
            last_other[node] = other
        urn[filled] = node
        filled += 1


@helper
def _draw_other(
    urn: Any, filled: int, n_nodes: int, extra: float, shunned: int, random: Any
) -> tuple[Any, Any]:
    """Draw any node but one, which may hold all but a trace of the weight, in one pass."""
    random, u = uniform(random)
    found, total = (shunned + 1 + np.int64(u * (n_nodes - 1))) % n_nodes, (n_nodes - 1) * extra
    for node in urn[:filled]:
        if node != shunned:
            random, u = uniform(random)
            total += 1
            found = node if u * total < 1 else found
    return random, found


@kernel
def attach(
    urn: Any,
    filled: int,
    first: int,
    sizes: Any,
    closure: float,
    neighbours: Any,
    marks: Any,
    scratch: Any,
    edges: Any,
    random: Any,
) -> int:
    """Add nodes from `first` on that each draw so many distinct targets, and count the edges.

    With `neighbours`, an edge may close a triangle instead, exactly as in networkx's Holme-Kim
    model: the targets wait in a set, and one that a triangle has reached already adds no edge.
    """
    drawn_by, chosen_by, row = marks[0], marks[1], 0
    for step in range(len(sizes)):
        node, size, first_row = first + step, sizes[step], row
        targets, count = scratch[0], 0
        while count < size:
            random, u = uniform(random)
            target = urn[index(u * filled)]
            if drawn_by[target] != node:
                drawn_by[target], targets[count], count = node, target, count + 1
        if neighbours is not None:
            _in_set_order(targets, size, scratch[1], scratch[2])
        taken = 0
        for _ in range(size):
            end = NOBODY
            if neighbours is not None and taken:
                random, u = uniform(random)
                if u < closure:
                    last = targets[taken - 1]
                    random, end = free_neighbour(neighbours, last, chosen_by, node, random)
            if end == NOBODY:
                end, taken = targets[taken], taken + 1
            if chosen_by[end] != node:
                chosen_by[end], edges[row, 0], edges[row, 1], row = node, node, end, row + 1
            urn[filled], urn[filled + 1], filled = end, node, filled + 2
        if neighbours is not None:
            link_rows(neighbours, edges, first_row, row)
    return row


def set_room(size: int) -> int:
    """Return more slots than a set of this size has."""
    return 8 * size + _LEAST_SLOTS


@helper(inline=False)
def _in_set_order(items: Any, count: int, table: Any, spare: Any) -> None:
    """Put integers in the order in which Python pops them from a set that they were added to.

    That is mostly by their remainder, so some nodes are always served first. It shapes the tail.
    """
    slots = _LEAST_SLOTS
    for slot in range(slots):
        table[slot] = NOBODY
    for added in range(1, count + 1):
        _insert(table, slots, items[added - 1])
        if 5 * added >= 3 * (slots - 1):
            table, spare, before = spare, table, slots
            while slots <= 4 * added:
                slots *= 2
            for slot in range(slots):
                table[slot] = NOBODY
            for item in spare[:before]:
                if item != NOBODY:
                    _insert(table, slots, item)
    count = 0
    for item in table[:slots]:
        if item != NOBODY:
            items[count], count = item, count + 1


@helper(inline=False)
def _insert(table: Any, slots: int, item: int) -> None:
    start, perturb = item % slots, item
    while True:
        for slot in range(start, start + 1 + _LINEAR_PROBES * (start + _LINEAR_PROBES < slots)):
            if table[slot] == NOBODY:
                table[slot] = item
                return
        perturb >>= _PERTURB_SHIFT
        start = (5 * start + 1 + perturb) % slots
