"""Degrees from numbered edges, with no graph object.

Each edge becomes one 64-bit key: its lower end, its higher end, and a last bit that says which
way it points. One sort then puts both repeats and reversed twins side by side.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.data.direction import EdgeCensus, between_sides
from nx_gpa.data.numbered import NumberedEdges, side_note
from nx_gpa.data.options import Reading

MAX_GRAPH_NODES = 2**31 - 1
_SLICE = 2**16

Keys = NDArray[np.int64]


def edge_counts(edges: NumberedEdges, options: Reading, *, consume: bool = False) -> DegreeCounts:
    """Count the degrees. With `consume`, the keys take the place of the edges in memory."""
    degrees, census = count_edges(edges, options, consume=consume)
    notes, unlisted = list(edges.notes), edges.unlisted
    if edges.second_side is not None:
        notes.append(side_note(census.degree))
        if census.degree != "total":
            degrees, unlisted = degrees[edges.second_side == (census.degree == "in")], 0
    listed = DegreeCounts.from_degrees(degrees)
    counts = DegreeCounts(np.append(listed.degrees, 0), np.append(listed.counts, unlisted))
    return census.label(counts, notes)


def count_edges(
    edges: NumberedEdges, options: Reading, *, consume: bool = False
) -> tuple[NDArray[np.int64], EdgeCensus]:
    """Return the degree of each node, and the census of the edges."""
    stated, asked = edges.stated, edges.asked if options.directed is None else options.directed
    if edges.second_side is not None:
        stated, asked = between_sides(stated, asked, options.degree)
    options = replace(options, directed=asked)
    keys, looped = _sorted_keys(edges.ends, consume)
    new_arc, new_pair = _run_starts(keys, 0), _run_starts(keys, 1)
    arcs, pairs = int(np.count_nonzero(new_arc)), int(np.count_nonzero(new_pair))
    mirrored = arcs == 2 * pairs > 0
    if mirrored and options.multigraph:
        repeats = np.diff(np.flatnonzero(new_arc), append=len(keys))
        mirrored = np.array_equal(repeats[::2], repeats[1::2])
    census = EdgeCensus(len(edges.ends), len(looped), arcs, pairs, mirrored, stated, options)

    degrees = np.zeros(len(edges.nodes), np.int64)
    counted = new_arc if census.directed else new_pair
    for part in _slices(len(keys)):
        kept = keys[part] if options.multigraph else keys[part][counted[part]]
        for ends in _ends(kept, census.degree):
            np.add.at(degrees, ends, 1)
    if options.multigraph:
        degrees //= 2 if census.listed_twice else 1
        np.add.at(degrees, looped, 2 if census.degree == "total" else 1)
    return degrees, census


def pair_keys(ends: NDArray[np.int32], directed: bool) -> Keys:
    """Return a number for each edge that only its repeats share."""
    source, target = ends.T.astype(np.int64, order="C")
    keys = np.minimum(source, target) << 32 | np.maximum(source, target) << 1
    return keys | (source > target) if directed else keys


def _sorted_keys(ends: NDArray[np.int32], consume: bool) -> tuple[Keys, NDArray[np.int64]]:
    """Return the keys of the edges that join two nodes, and the node of each self-loop."""
    keys = ends.ravel().view(np.int64) if consume else np.empty(len(ends), np.int64)
    filled, looped = 0, [np.empty(0, np.int64)]
    for part in _slices(len(ends)):
        packed = pair_keys(ends[part], directed=True)
        if (is_loop := ends[part, 0] == ends[part, 1]).any():
            looped.append(packed[is_loop] >> 32)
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
