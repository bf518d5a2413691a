"""Files with one edge a line, Matrix Market among them."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from nx_gpa.data.columns import overall_direction, stated_direction
from nx_gpa.data.counts import DegreeCounts
from nx_gpa.data.direction import EdgeOptions, plural
from nx_gpa.data.files.declarations import Declared
from nx_gpa.data.files.layout import Layout
from nx_gpa.data.files.node_ids import NodeIds, renumber
from nx_gpa.data.files.rows import Rows
from nx_gpa.data.pairs import count_edges

_RARE = 20


def read_edge_list(
    parsed: Iterable[Rows], layout: Layout, options: EdgeOptions, *, any_ids: bool
) -> DegreeCounts:
    """Count the degrees in the rows of a file of kind "edges"."""
    declared, ids = layout.declared, NodeIds()
    blocks, two_way, stated, n_rows = [], [], set(), 0
    for rows in parsed:
        ends = ids.encode(rows)
        n_rows += ends.shape[1]
        if declared.matrix:
            _refuse_entries_outside(declared.matrix, ends, rows)
        if "value" in layout.columns:
            ends = ends[:, np.asarray(pd.to_numeric(rows.extra, errors="coerce") != 0)]
        elif rows.extra is not None:
            types = {value: stated_direction(value) for value in rows.extra.unique()}
            stated |= set(types.values())
            marked = rows.extra.isin([value for value in types if types[value] is False])
            two_way.append(marked.to_numpy() & (ends[0] != ends[1]))
        blocks.append(ends)

    first_row = []
    if layout.possible_header and not any_ids and not two_way and _is_lone_pair(blocks, n_rows):
        blocks[0], n_rows = blocks[0][:, 1:], n_rows - 1
        first_row = [
            f"took {layout.possible_header} for a header, as no other line has those names; "
            "kind='edges' makes it an edge"
        ]
    elif layout.possible_header:
        first_row = [f"found no header, so the first edge is {layout.possible_header}"]
    notes = [f"read {plural(n_rows, 'edge')} from {layout.origin}", *layout.notes, *first_row]
    if zeros := n_rows - sum(block.shape[1] for block in blocks):
        notes.append(f"left out {plural(zeros, 'edge')} of value 0")
    if {True, False} <= stated and options.directed is not False:
        blocks += [block[::-1, marked] for block, marked in zip(blocks, two_way, strict=True)]
        notes.append("the edges of type Undirected count both ways")
    directed = overall_direction(stated or [declared.directed])

    if declared.bipartite:
        used, sides = _number_two_sides(blocks)
        notes.append("bipartite, so each column has its own nodes; degree='out' or 'in' takes one")
        directed = options.degree in ("in", "out")
    else:
        used = renumber(blocks)
    n_nodes = int(np.count_nonzero(used))
    if not any_ids:
        ids.refuse_stray_words(n_nodes)
    isolated = _isolated_nodes(declared, n_nodes, n_rows, notes)
    degrees, census = count_edges(blocks, len(used), directed, options)
    if declared.bipartite and census.degree != "total":
        used, isolated = used & (sides == (census.degree == "in")), 0
    counts = DegreeCounts.from_degrees(degrees[used])
    if isolated:
        notes.append(f"counted {plural(isolated, 'declared node')} with no edges")
        counts = replace(
            counts, degrees=np.append(counts.degrees, 0), counts=np.append(counts.counts, isolated)
        )
    return census.label(counts, notes)


def _refuse_entries_outside(shape: tuple[int, int], ends: np.ndarray, rows: Rows) -> None:
    if (outside := np.flatnonzero((ends[0] > shape[0]) | (ends[1] > shape[1]))).size:
        problem = f"lies outside a matrix of {shape[0]:,} by {shape[1]:,}; correct it or the sizes"
        raise rows.fault(int(outside[0]), problem)


def _is_lone_pair(blocks: list[np.ndarray], n_rows: int) -> bool:
    """Return whether the first row's two nodes are in no other row, where such rows are rare."""
    if not blocks[0].size or sum(np.isin(block, blocks[0][:, 0]).sum() for block in blocks) > 2:
        return False
    nodes, _ = pd.factorize(np.concatenate(blocks, axis=1).ravel())
    is_leaf = (np.bincount(nodes) == 1)[nodes].reshape(2, -1)
    return 0 < _RARE * is_leaf.all(axis=0).sum() <= n_rows


def _number_two_sides(blocks: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Number the second column after the first; mark the numbers in use, and the second side."""
    left, right = (renumber([block[side] for block in blocks]) for side in (0, 1))
    for block in blocks:
        block[1] += len(left)
    used = np.concatenate([left, right])
    return used, np.arange(len(used)) >= len(left)


def _isolated_nodes(declared: Declared, n_nodes: int, n_rows: int, notes: list[str]) -> int:
    """Return how many declared nodes no edge names, unless the file belies its own sizes."""
    if declared.nodes is None:
        return 0
    if declared.nodes >= n_nodes and n_rows >= (declared.edges or 0):
        return declared.nodes - n_nodes
    mismatch = (
        f"the file declares {declared.nodes:,} nodes and {declared.edges:,} edges, "
        f"but lists {n_nodes:,} and {n_rows:,}"
    )
    if declared.matrix:
        raise ValueError(f"{mismatch}; get the whole file again, or correct its line of sizes")
    notes.append(f"{mismatch}; check that it is whole")
    return 0
