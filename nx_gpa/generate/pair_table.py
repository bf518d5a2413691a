"""A hash table of the pairs of nodes that are joined. An empty one finds no pair."""

from typing import Any

import numpy as np

from nx_gpa.generate.stream import mix
from nx_gpa.support.jit import helper, kernel

_ZERO, _ONE = np.uint64(0), np.uint64(1)


def slots_for(n_edges: int) -> int:
    """Return the size of a table that so many pairs fill by at most two thirds."""
    return 1 << int(1.5 * n_edges).bit_length()


@helper
def _slot(pairs: Any, a: int, b: int) -> tuple[Any, Any]:
    """Return where a pair of nodes is, or would be, and its key."""
    key = (np.uint64(max(a, b)) << np.uint64(32) | np.uint64(min(a, b))) + _ONE
    mask = np.uint64(len(pairs) - 1)
    slot = mix(key) & mask
    while pairs[slot] != _ZERO and pairs[slot] != key:
        slot = (slot + _ONE) & mask
    return slot, key


@helper
def are_joined(pairs: Any, a: int, b: int) -> bool:
    """Return whether a pair has been entered, in either order."""
    return len(pairs) > 0 and pairs[_slot(pairs, a, b)[0]] != _ZERO


@helper
def remember_pair(pairs: Any, a: int, b: int) -> None:
    """Enter a pair."""
    if len(pairs):
        slot, key = _slot(pairs, a, b)
        pairs[slot] = key


@kernel
def remember_pairs(pairs: Any, edges: Any) -> None:
    """Enter each row of an array."""
    for row in range(len(edges)):
        remember_pair(pairs, edges[row, 0], edges[row, 1])
