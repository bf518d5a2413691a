"""What KONECT, SNAP and Matrix Market mean by their declared sizes and their third column."""

from dataclasses import replace

import numpy as np
import pandas as pd

from nx_gpa.data.direction import plural
from nx_gpa.data.numbered import NumberedEdges
from nx_gpa.data.options import Reading
from nx_gpa.data.pairs import pair_keys
from nx_gpa.data.tables.table import Declared, Table
from nx_gpa.support.checks import check_memory
from nx_gpa.support.messages import Message, Option

# A row number, two ends and a time.
_BYTES_PER_COPY = 24


def apply_conventions(
    table: Table, edges: NumberedEdges, values: dict[str, list[pd.Series]], options: Reading
) -> NumberedEdges:
    """Return the edges that the rows stand for, and count the nodes that no row names."""
    declared = table.declared
    if declared.matrix:
        _refuse_entries_outside(table, declared.matrix, edges)
    edges = _with_unlisted_nodes(edges, declared)
    if declared.third_column not in values:
        return edges
    third = pd.to_numeric(values[declared.third_column][0], errors="coerce").to_numpy(float)
    if declared.third_column == "change":
        return _after_removals(table, edges, third)
    if declared.third_column == "repeats":
        return _with_repeats(edges, np.nan_to_num(third, nan=1), options)
    if zeros := int((third == 0).sum()):
        return edges.take(third != 0).noting(f"left out {plural(zeros, 'edge')} of value 0")
    return edges


def _refuse_entries_outside(table: Table, shape: tuple[int, int], edges: NumberedEdges) -> None:
    if edges.nodes.dtype.kind != "i":
        return
    rows, columns = edges.ends.T
    if (outside := (edges.nodes > shape[0])[rows] | (edges.nodes > shape[1])[columns]).any():
        problem = f"lies outside a matrix of {shape[0]:,} by {shape[1]:,}; correct it or the sizes"
        raise table.fault(int(outside.argmax()), problem)


def _with_unlisted_nodes(edges: NumberedEdges, declared: Declared) -> NumberedEdges:
    """Count the declared nodes that no edge names, unless the file belies its own sizes."""
    n_nodes, n_rows = len(edges.nodes), len(edges.ends)
    if declared.nodes is None or declared.bipartite != (edges.second_side is not None):
        return edges
    if declared.nodes >= n_nodes and n_rows >= (declared.edges or 0):
        unlisted = declared.nodes - n_nodes
        note = f"counted {plural(unlisted, 'declared node')} with no edges"
        return replace(edges, unlisted=unlisted).noting(note) if unlisted else edges
    mismatch = (
        f"the file declares {declared.nodes:,} nodes and {declared.edges:,} edges, "
        f"but lists {n_nodes:,} and {n_rows:,}"
    )
    if declared.matrix:
        raise ValueError(f"{mismatch}; get the whole file again, or correct its line of sizes")
    return edges.noting(f"{mismatch}; check that it is whole")


def _after_removals(table: Table, edges: NumberedEdges, change: np.ndarray) -> NumberedEdges:
    """Keep the rows that add an edge which no later row removes."""
    if (wrong := abs(change) != 1).any():
        problem = "must have +1 or -1 in its third column, as the file is dynamic; correct it"
        raise table.fault(int(wrong.argmax()), problem)
    turn = np.arange(len(change))
    if edges.time is not None:
        turn[np.argsort(edges.time, kind="stable")] = np.arange(len(change))
    pair, distinct = pd.factorize(pair_keys(edges.ends, bool(edges.stated)))
    last_removal = np.full(len(distinct), -1)
    np.maximum.at(last_removal, pair[change < 0], turn[change < 0])
    kept, removals = turn > last_removal[pair], int((change < 0).sum())
    undone = plural(len(kept) - int(kept.sum()) - removals, "edge")
    note = f"left out {plural(removals, 'row')} with -1, and the {undone} that they remove"
    return edges.take(kept).noting(note) if removals else edges


def _with_repeats(edges: NumberedEdges, repeats: np.ndarray, options: Reading) -> NumberedEdges:
    if (repeats == 1).all():
        return edges
    if (repeats < 1).any() or (repeats % 1).any():
        return edges.noting("ignored the third column, which holds no counts of repeats")
    total = int(repeats.sum())
    note = f"the third column counts repeats, {plural(total, 'edge')} in all"
    if not (options.multigraph or options.keep_edges):
        return edges.noting(Message(note, "; ", Option("multigraph", True), " counts them"))
    check_memory(_BYTES_PER_COPY * total, f"{total:,} repeated edges", "count each pair once")
    return edges.take(np.repeat(np.arange(len(repeats)), repeats.astype(np.int64))).noting(note)
