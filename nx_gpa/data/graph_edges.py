"""The edges of graphs in memory, with the attributes that matter."""

from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from nx_gpa.data.graphs import adjacency_pattern
from nx_gpa.data.ids import object_array
from nx_gpa.data.kinds import is_instance, is_readable, is_sparse
from nx_gpa.data.numbered import SIDE_ATTRIBUTES, NumberedEdges, marked_sides
from nx_gpa.data.readers import read_degrees, read_edges
from nx_gpa.data.tables.names import names_time
from nx_gpa.data.times import parse_times
from nx_gpa.support.messages import Option, refusal

_FOR_DEGREES = "Bare degrees say nothing of the wiring; for those, use fit_preference(x).generate()"


def is_graph_object(data: Any) -> bool:
    """Return whether the data are a networkx or an igraph graph."""
    return is_instance(data, "networkx", "Graph") or is_instance(data, "igraph", "Graph")


def any_edges(data: Any, **reading: Any) -> NumberedEdges:
    """Return the edges of anything that has them, without times. `asked` is their direction."""
    reading = {name: value for name, value in reading.items() if value is not None}
    if is_graph_object(data) or is_sparse(data):
        asked = reading.pop("directed", None)
        if reading:
            raise refusal(
                Option(min(reading)), " is for tables and files, not graphs; leave it out"
            )
        edges = _sparse_edges(data) if is_sparse(data) else _with_own_sides(data)
        if asked and not edges.stated:  # An undirected edge then points both ways.
            edges = replace(edges, ends=np.vstack([edges.ends, edges.ends[:, ::-1]]))
        return replace(edges, asked=edges.stated if asked is None else asked)
    if not is_readable(data):
        raise TypeError(f"expected a graph or its edges; got {type(data).__name__}. {_FOR_DEGREES}")
    try:
        read = read_edges(data, time=reading.pop("time", False), **reading)
    except ValueError as error:
        raise refusal(error, *[". ", _FOR_DEGREES] * _holds_degrees(data)) from None
    return replace(read.numbered, asked=read.directed)


def _sparse_edges(matrix: Any) -> NumberedEdges:
    pattern = adjacency_pattern(matrix)
    ends = np.column_stack(pattern.nonzero()).astype(np.int32)
    return NumberedEdges(np.arange(matrix.shape[0]), ends, stated=(pattern != pattern.T).nnz > 0)


def _with_own_sides(graph: Any) -> NumberedEdges:
    """Keep the sides as they are marked, whichever way the edges between them point."""
    edges, attributes = graph_edges(graph, False, None, {})
    sides = marked_sides(next(iter(attributes.values()), [None]))
    is_bipartite = sides is not None and np.not_equal(*sides[edges.ends.T]).all()
    return replace(edges, second_side=sides if is_bipartite else None)


def _holds_degrees(data: Any) -> bool:
    try:
        return read_degrees(data).directed is None
    except ValueError:
        return False


def graph_edges(
    graph: Any, time: Any, births: Any, reading: dict[str, Any]
) -> tuple[NumberedEdges, dict[str, Any]]:
    """Return a graph's edges, and those attributes of its nodes that may matter."""
    if unused := reading.keys() - {"directed", "dayfirst"}:
        raise refusal(Option(min(unused)), " is for tables and files, not graphs; leave it out")
    wanted = [*SIDE_ATTRIBUTES, *[births] * isinstance(births, str)]
    if is_instance(graph, "igraph", "Graph"):
        labels = graph.vs["name"] if "name" in graph.vs.attributes() else range(graph.vcount())
        pairs, names = graph.get_edgelist(), graph.es.attributes()
        attributes = {name: graph.vs[name] for name in wanted if name in graph.vs.attributes()}
        time = next(filter(names_time, names), False) if time is None else time
        times = graph.es[time] if time in names else None
    else:
        labels, number = list(graph), {node: at for at, node in enumerate(graph)}
        rows = list(graph.edges(data=True))
        pairs = [(number[u], number[v]) for u, v, _ in rows]
        held = [name for name in wanted if name != "type" or name == births]
        held = [name for name in held if any(name in each for each in graph.nodes.values())]
        attributes = {name: [each.get(name) for each in graph.nodes.values()] for name in held}
        first = map(str, rows[0][2] if rows else ())
        time = next(filter(names_time, first), False) if time is None else time
        times = [row[2].get(time) for row in rows] if any(time in row[2] for row in rows) else None
    if time is not False and times is None:
        raise refusal("no edge has the attribute ", Option("time", time))
    nodes = object_array(labels)
    ends = np.fromiter(chain.from_iterable(pairs), np.int32, 2 * len(pairs)).reshape(-1, 2)

    def fault(row: int, problem: str) -> ValueError:
        return refusal(f"the edge {tuple(nodes[ends[row]])} ", problem)

    edges = NumberedEdges(
        pd.Series(nodes).infer_objects().to_numpy(),
        ends,
        None if times is None else parse_times(pd.Series(times), fault, reading.get("dayfirst")),
        graph.is_directed(),
        reading.get("directed", graph.is_directed()),
    )
    marks = next((attributes[name] for name in SIDE_ATTRIBUTES if name in attributes), None)
    sides = None if marks is None else marked_sides(marks)
    return edges if sides is None else edges.with_sides(sides), attributes
