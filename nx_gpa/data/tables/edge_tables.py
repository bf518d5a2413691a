"""Tables with one edge a row, from their columns to numbered edges."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from nx_gpa.data.cells import shown
from nx_gpa.data.direction import plural
from nx_gpa.data.ids import Column
from nx_gpa.data.numbered import NumberedEdges
from nx_gpa.data.options import Reading
from nx_gpa.data.tables.conventions import apply_conventions
from nx_gpa.data.tables.names import edge_types, name_two_kinds
from nx_gpa.data.tables.nodes import number_nodes
from nx_gpa.data.tables.table import Table
from nx_gpa.data.tables.time_columns import read_times
from nx_gpa.support.messages import Message, Option

# A first row of names that no other row uses is a header, if at most 1 row in this many is such.
_RARE = 20
# PAFit gives a node with no edge a row of its own, with this for its target.
NO_NODE = -1
PLACEHOLDER_NOTE = f"took the target {NO_NODE} for no node"


class EdgeColumns(NamedTuple):
    """The position of each role, and the cells that were read for it."""

    places: dict[str, int]
    source: Column
    target: Column
    values: dict[str, list[pd.Series]]


def table_edges(table: Table, columns: EdgeColumns, options: Reading) -> NumberedEdges:
    """Return the edges, with a note for each row that is none."""
    edges = row_edges(table, columns, options)
    placeholder = find_placeholder(edges)
    if placeholder is None:
        return edges
    is_edge = edges.ends[:, 1] != placeholder
    note = f"{PLACEHOLDER_NOTE}, in {plural(int((~is_edge).sum()), 'row')}"
    return _without_nodes(edges.take(is_edge), np.array([placeholder])).noting(note)


def row_edges(table: Table, columns: EdgeColumns, options: Reading) -> NumberedEdges:
    """Return the edges, among which a placeholder for no node may still stand."""
    places, source, target, values = columns
    pair = places["source"], places["target"]
    bipartite, side_notes = _find_sides(table, pair, options)
    edges = number_nodes(table, pair, source, target, bipartite, options)
    skipped, first_row = _judge_first_row(table, edges, options)
    if skipped:
        edges = _without_nodes(edges.take(np.arange(1, len(edges.ends))), edges.ends[0])
        values = {
            role: [part.iloc[1:].reset_index(drop=True) for part in parts]
            for role, parts in values.items()
        }
    read = f"read {plural(len(edges.ends), 'edge')} from {table.describe(*pair)}"
    notes = (read, *table.notes, *first_row, *side_notes, *edges.notes)
    edges = replace(edges, notes=notes, stated=table.declared.directed, asked=options.directed)

    if "time" in values:
        edges = replace(edges, time=read_times(table, values["time"], skipped, options))
    if options.keep_edges and "time" in values:
        edges = edges.noting(f"read times from {table.describe(places['time'])}")
    elif options.keep_edges and options.time is None and len(table.opening) > 2:
        edges = edges.noting(Message("found no column of times; ", Option("time"), " names one"))
    if "type" in values:
        edges = _with_types(edges, values["type"][0].astype(str))
    return apply_conventions(table, edges, values, options)


def _find_sides(table: Table, pair: tuple[int, int], options: Reading) -> tuple[bool, list[str]]:
    """Return whether each of two columns has its own nodes, with a note if that is a guess."""
    if options.bipartite is not None or table.declared.bipartite:
        return options.bipartite is not False, []
    if max(pair) < len(table.names) and name_two_kinds(*(table.names[at] for at in pair)):
        cure = Option("bipartite", False)
        return True, [
            Message("the columns are named for two kinds of node; ", cure, " makes them one")
        ]
    return False, []


def _judge_first_row(table: Table, edges: NumberedEdges, options: Reading) -> tuple[int, list[str]]:
    """Return 1 if the first row is a header after all, or else 0, and any note on that.

    Above text ids, only the whole table can tell a header of unfamiliar names from an edge.
    """
    is_settled = table.names or options.header is not None or not table.from_text
    if is_settled or edges.nodes.dtype.kind == "i" or not len(edges.ends):
        return 0, []
    row = shown(",".join(column[0] for column in table.opening))
    is_lone = sum(np.count_nonzero(edges.ends == node) for node in edges.ends[0]) == 2
    if is_lone and options.kind != "edges" and _has_few_lone_pairs(edges):
        why = " for a header, as no other line has those names; "
        return 1, [Message("took ", row, why, Option("header", False), " makes it an edge")]
    return 0, [f"found no header, so the first edge is {row}"]


def _has_few_lone_pairs(edges: NumberedEdges) -> bool:
    is_leaf = np.bincount(edges.ends.ravel()) == 1
    return bool(_RARE * is_leaf[edges.ends].all(axis=1).sum() <= len(edges.ends))


def _with_types(edges: NumberedEdges, types: pd.Series) -> NumberedEdges:
    """Apply Gephi's Type column."""
    direction, two_way = edge_types(types.unique())
    edges = replace(edges, stated=edges.stated if direction is None else direction)
    return edges.with_directions(types.isin(two_way).to_numpy()) if direction else edges


def find_placeholder(edges: NumberedEdges) -> int | None:
    """Return the node -1, if it is the only negative one and is never a source."""
    nodes = edges.nodes
    found = np.flatnonzero(nodes == NO_NODE if nodes.dtype.kind == "i" else nodes == str(NO_NODE))
    if not len(found) or sum(str(node).startswith("-") for node in nodes.tolist()) > 1:
        return None
    return None if (edges.ends[:, 0] == found[0]).any() else int(found[0])


def _without_nodes(edges: NumberedEdges, unused: np.ndarray) -> NumberedEdges:
    kept = np.ones(len(edges.nodes), bool)
    kept[unused] = False
    sides = None if edges.second_side is None else edges.second_side[kept]
    ends = (kept.cumsum(dtype=np.int32) - 1)[edges.ends]
    return replace(edges, nodes=edges.nodes[kept], ends=ends, second_side=sides)
