"""What both growth kernels keep track of: whose turn it is, and how many edges are due."""

from typing import Any

import numpy as np

from nx_gpa.generate.pair_table import remember_pair
from nx_gpa.generate.stream import uniform
from nx_gpa.support.jit import helper

DONE, PAUSED, NEEDS_WEIGHTS, NO_TARGET, NO_FREE_PAIR = range(5)
WORK_PER_CALL = 2**17  # Python sees Ctrl-C only between calls.
# The draws by weight that an internal edge gets, and the failures after which it waits.
REDRAWS, TRIES_BEFORE_POSTPONING = 16, 64

_COUNTERS = (
    "line_from",  # From this k on, weights follow `slope` and are not listed.
    "node",
    "n",
    "edge",
    "first_edges",
    "m",
    "m_extras",  # How many of the nodes still to come send m + 1.
    "internal",
    "internal_extras",
    "owed",  # Internal edges that are due.
    "failures",  # Tries at the current internal edge.
)


def state_type(*counters: str) -> np.dtype:
    """Return the record of a kernel that has these counters of its own."""
    whole = [(name, np.int64) for name in (*_COUNTERS, *counters)]
    return np.dtype([("random", np.uint64), ("slope", np.float64), *whole])


@helper
def weight_of(state: Any, weights: Any, k: int) -> float:
    """Return b(k)."""
    listed = min(k, state.line_from)
    return weights[np.uint64(listed)] + state.slope * (k - listed)


@helper
def edges_to_send(state: Any, per_node: Any, random: Any) -> tuple[Any, int]:
    """Return the stream, and how many edges the next node sends."""
    random, extra = _is_extra(state, state.m_extras, random)
    state.m_extras -= extra
    return random, per_node[state.node] if len(per_node) else state.m + extra


@helper
def owe_internal_edges(state: Any, random: Any) -> Any:
    """Add this step's internal edges to those that are due, and return the stream."""
    random, extra = _is_extra(state, state.internal_extras, random)
    state.internal_extras -= extra
    state.owed += state.internal + extra
    state.failures = 0
    return random


@helper
def _is_extra(state: Any, extras: int, random: Any) -> tuple[Any, Any]:
    """Decide whether this step is one of the `extras` among the steps that remain."""
    if extras == 0:
        return random, 0
    random, u = uniform(random)
    return random, np.int64(u * (state.n - state.node) < extras)


@helper
def has_room(state: Any, pairs: Any) -> bool:
    """Internal edges wait while the graph is over half full, where free pairs are slow to find."""
    if state.node == state.n:
        return True
    if state.failures >= TRIES_BEFORE_POSTPONING:
        return False
    return len(pairs) == 0 or 4 * (state.first_edges + state.edge) < state.node * (state.node - 1)


@helper
def record(state: Any, edges: Any, pairs: Any, source: int, target: int) -> None:
    """Write the next edge."""
    row = np.uint64(state.edge)
    edges[row, 0], edges[row, 1] = source, target
    state.edge += 1
    if pairs is not None:
        remember_pair(pairs, source, target)
