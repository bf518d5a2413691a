"""Edges with their times and nodes with their births, from anything that holds them."""

import os
from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from nx_gpa.data.cells import shown
from nx_gpa.data.direction import plural
from nx_gpa.data.files.reader import read_file
from nx_gpa.data.graph_edges import graph_edges, is_graph_object
from nx_gpa.data.ids import as_objects, node_key, object_array
from nx_gpa.data.numbered import NumberedEdges
from nx_gpa.data.options import Reading
from nx_gpa.data.readers import read_edges
from nx_gpa.data.tables.names import names_time
from nx_gpa.data.tables.roles import filled_columns
from nx_gpa.data.tables.table import Table
from nx_gpa.data.tables.time_columns import holds_dates
from nx_gpa.data.times import parse_times
from nx_gpa.support.messages import Option, refusal

ORDER = "order"
# In a random order, half of all edges would point to a later node.
_MOST_BACKWARD = 0.25


def dated_edges(
    data: Any, time: Any, births: Any, reading: dict[str, Any], degree: str | None
) -> tuple[NumberedEdges, np.ndarray | None]:
    """Return the edges, with times unless births must give those, and each node's birth if known.

    Nodes that only `births` names are added; in a bipartite network, to the side with this degree.
    """
    if not isinstance(time, str | Integral | None):
        raise TypeError(
            "time must name a column or an attribute; for an array of times, pass Edges"
        )
    by_order = isinstance(births, str) and births == ORDER
    if by_order and time is not None:
        raise refusal(
            Option("births", ORDER), " gives the edges their times; leave ", Option("time"), " out"
        )
    wanted: Any = False if by_order or time == ORDER else time
    attributes: dict[str, Any] = {}
    if is_graph := is_graph_object(data):
        edges, attributes = graph_edges(data, wanted, births, reading)
    else:
        edges = read_edges(data, time=wanted, **reading).numbered
    if time == ORDER:
        edges = replace(edges, time=np.arange(len(edges.ends)))
    if by_order:
        order = _arrival_order(edges, is_graph)
        is_directed = (edges.stated if edges.asked is None else edges.asked) or degree == "in"
        if is_directed and (share := np.mean(np.diff(order[edges.ends]) > 0)) > _MOST_BACKWARD:
            problem = (
                f" does not suit these nodes, as {share:.0%} of the edges point to a later one"
            )
            raise refusal(Option("births", ORDER), problem, "; give the births or the times")
        return replace(edges, time=None), order
    if births is None:
        if edges.time is None:
            raise refusal(
                "the edges have no times; pass ",
                Option("time"),
                " for their column or attribute, ",
                Option("time", ORDER),
                " if the rows are in order, or ",
                Option("births"),
            )
        return edges, None
    if isinstance(births, str) and births in attributes:
        births = dict(zip(edges.nodes.tolist(), attributes[births], strict=True))
    elif isinstance(births, str | os.PathLike):
        if is_graph and not os.path.exists(os.path.expanduser(births)):
            raise refusal(
                Option("births", births), " is neither an attribute of the nodes nor a file"
            )
        births = read_file(births, Reading(dayfirst=reading.get("dayfirst")), _birth_table)
    return _with_births(edges, births, reading.get("dayfirst"), degree)


def _arrival_order(edges: NumberedEdges, is_graph: bool) -> np.ndarray:
    """Return each node's place: in the graph, among numbers, or else as the rows first name it."""
    order = np.arange(len(edges.nodes))
    if not is_graph and edges.nodes.dtype.kind not in "iu":
        seen = pd.unique(np.append(edges.ends[:, ::-1], order))
        order[seen] = np.arange(len(seen))
    return order


def _birth_table(table: Table, options: Reading) -> pd.Series:
    places = filled_columns(table)
    dated = [at for at in places if names_time(table.name(at)) or holds_dates(table.opening[at])]
    if dated and len(places) > 1:
        places = [next(at for at in places if at != dated[0]), dated[0]]
    if len(places) != 2:
        raise table.fault(0, "must have two cells for births: a node and its time")
    ids, values = table.read(places[:1], places[1:])
    column = ids[places[0]]
    births = parse_times(values[places[1]], table.fault, options.dayfirst)
    return pd.Series(births, pd.Index(column.values(as_objects(column.labels)), object))


def _with_births(
    edges: NumberedEdges, births: Any, dayfirst: bool | None, degree: str | None
) -> tuple[NumberedEdges, np.ndarray]:
    if not isinstance(births, Mapping | pd.Series):
        raise TypeError(
            "births must be a mapping or Series by node, a node attribute, a path or 'order'; "
            f"got {type(births).__name__}"
        )
    named = list(births.keys())
    cells = pd.Series(list(births.values()) if isinstance(births, Mapping) else births.array)
    times = parse_times(cells, lambda at, why: refusal(f"node {shown(named[at])} ", why), dayfirst)
    keys = pd.Index(object_array(list(map(node_key, named))), object, tupleize_cols=False)
    if keys.has_duplicates:
        raise ValueError(f"births list node {shown(keys[keys.duplicated()][0])} twice; keep one")
    rows = keys.get_indexer(object_array(list(map(node_key, edges.nodes.tolist()))))
    gains = (
        np.ones(len(rows), bool)
        if edges.second_side is None
        else edges.second_side != (degree == "out")
    )
    # The side that only chooses needs births just to date the edges.
    if (missing := (rows < 0) & (gains | (edges.time is None))).any():
        raise refusal(
            f"births lack {plural(int(missing.sum()), 'node')}, such as "
            f"{shown(edges.nodes[missing][0])}; add them, or leave ",
            Option("births"),
            " out",
        )
    if edges.time is not None and (edges.time.dtype.kind == "M") != (times.dtype.kind == "M"):
        raise ValueError("the births and the edges' times must both be dates, or both numbers")
    others, sides = np.setdiff1d(np.arange(len(keys)), rows), edges.second_side
    if len(others) and sides is not None:
        if len(np.setdiff1d(rows[rows >= 0], rows[gains])):
            raise ValueError(
                f"births name nodes with no edges, such as {shown(keys[others[0]])}, whose side is "
                "unknown; give the edges times, and births only for the side that gains"
            )
        sides = np.append(sides, np.full(len(others), degree != "out"))
    if len(others):
        nodes = pd.Series(np.append(edges.nodes.astype(object), keys[others])).infer_objects()
        note = f"added {plural(len(others), 'node')} with a birth but no edges"
        edges = replace(edges, nodes=nodes.to_numpy(), second_side=sides).noting(note)
    return edges, times[np.append(rows, others)]
