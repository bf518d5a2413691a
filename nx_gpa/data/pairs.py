"""Degrees from blocks of numbered edges, with no graph object.

Each edge becomes one 64-bit key: its lower end, its higher end, and a last bit that says which
way it points. One sort then puts both repeats and reversed twins side by side.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from nx_gpa.data.direction import EdgeCensus, EdgeOptions

MAX_GRAPH_NODES = 2**31 - 1
_SLICE = 2**20

Keys = NDArray[np.int64]


def count_edges(
    blocks: list[np.ndarray], n_nodes: int, declared: bool | None, options: EdgeOptions
) -> tuple[NDArray[np.int64], EdgeCensus]:
    """Return the degree of each node, and the census of the edges.

    `blocks` holds (2, edges) arrays of nodes below `n_nodes`, and is emptied to free its memory.
    """
    rows = sum(block.shape[1] for block in blocks)
    keys, looped = _sorted_keys(blocks, rows)
    new_arc, new_pair = _run_starts(keys, 0), _run_starts(keys, 1)
    arcs, pairs = int(np.count_nonzero(new_arc)), int(np.count_nonzero(new_pair))
    mirrored = arcs == 2 * pairs > 0
    if mirrored and options.multigraph:
        repeats = np.diff(np.flatnonzero(new_arc), append=len(keys))
        mirrored = np.array_equal(repeats[::2], repeats[1::2])
    census = EdgeCensus(rows, len(looped), arcs, pairs, mirrored, declared, options)

    degrees = np.zeros(n_nodes, np.int64)
    counted = new_arc if census.directed else new_pair
    for part in _slices(len(keys)):
        kept = keys[part] if options.multigraph else keys[part][counted[part]]
        for ends in _ends(kept, census.degree):
            np.add.at(degrees, ends, 1)
    if options.multigraph:
        degrees //= 2 if census.listed_twice else 1
        np.add.at(degrees, looped, 2 if census.degree == "total" else 1)
    return degrees, census


def _sorted_keys(blocks: list[np.ndarray], rows: int) -> tuple[Keys, NDArray[np.int64]]:
    """Return the keys of the edges that join two nodes, and the node of each self-loop."""
    keys, filled = np.empty(rows, np.int64), 0
    looped = [np.empty(0, np.int64)]
    while blocks:
        source, target = blocks.pop().astype(np.int64, copy=False)
        packed = np.minimum(source, target) << 32 | np.maximum(source, target) << 1
        packed |= source > target
        if (is_loop := source == target).any():
            looped.append(source[is_loop])
            packed = packed[~is_loop]
        keys[filled : filled + len(packed)] = packed
        filled += len(packed)
    keys[:filled].sort()
    return keys[:filled], np.concatenate(looped)


def _run_starts(keys: Keys, ignored_bits: int) -> NDArray[np.bool_]:
    """Mark each key that differs from the one before it."""
    starts = np.ones(len(keys), bool)
    for part in _slices(len(keys) - 1):
        starts[1:][part] = keys[1:][part] ^ keys[:-1][part] >= 1 << ignored_bits
    return starts


def _ends(keys: Keys, degree: str) -> list[Keys]:
    """Return the nodes whose degree these edges add to."""
    low, high = keys >> 32, keys >> 1 & MAX_GRAPH_NODES
    if degree == "total":
        return [low, high]
    return [np.where(keys & 1 == (degree == "in"), low, high)]


def _slices(length: int) -> Iterator[slice]:
    """Cover a long array in parts, so that temporaries stay small."""
    return (slice(start, start + _SLICE) for start in range(0, length, _SLICE))
