"""Degrees of graphs in memory: networkx, igraph and sparse matrices."""

from collections.abc import Callable, Container, Iterable
from dataclasses import replace
from functools import partial
from itertools import compress, repeat
from operator import contains, methodcaller
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.data.direction import choose_degree, loop_notes, reciprocity_notes
from nx_gpa.data.numbered import SIDE_ATTRIBUTES, NumberedEdges, marked_sides
from nx_gpa.data.options import Reading
from nx_gpa.data.pairs import edge_counts


def networkx_counts(graph: Any, degree: str | None) -> DegreeCounts:
    """Count the degrees of a networkx graph of any class."""
    if side := _side_attribute(next(iter(graph.nodes.values()), {}), SIDE_ATTRIBUTES[:1]):
        marks = [attributes.get(side) for attributes in graph.nodes.values()]
        if counts := _bipartite_counts(marks, _networkx_ends(graph), graph, degree):
            return replace(counts, multigraph=graph.is_multigraph())
    directed, multigraph = graph.is_directed(), graph.is_multigraph()
    degree = choose_degree(degree, directed)
    # The public views run a line of Python for each node. Over these dicts, each pass stays in C.
    sent, received = graph._adj, graph._pred if directed else graph._adj
    tables = {"in": [received], "out": [sent], "total": [sent, received][: 1 + directed]}[degree]
    degrees = sum(_sizes(table, multigraph) for table in tables)
    linked = np.asarray(degrees > 0).tobytes()  # Only these nodes can have a loop.
    loops = 0
    if any(map(contains, compress(sent.values(), linked), compress(sent, linked))):
        per_node = np.array([graph.number_of_edges(node, node) for node in graph])
        degrees, loops = degrees - per_node * len(tables), int(per_node.sum())
    counts = _described(degrees, degree, directed, loops, partial(_reciprocity, graph.adjacency))
    return replace(counts, multigraph=multigraph)


def _sizes(adjacency: Any, multigraph: bool) -> Any:
    neighbours = adjacency.values()
    if multigraph:
        sizes = map(sum, map(map, repeat(len), map(methodcaller("values"), neighbours)))
    else:
        sizes = map(len, neighbours)
    return np.fromiter(sizes, np.int64, len(adjacency))


def _reciprocity(adjacency: Callable[[], Any]) -> float:
    targets = dict(adjacency())
    returned = [u in targets[v] for u, ends in targets.items() for v in ends if u != v]
    return sum(returned) / len(returned)


def _side_attribute(attributes: Container[str], names: Iterable[str]) -> str | None:
    return next((name for name in names if name in attributes), None)


def _networkx_ends(graph: Any) -> list[tuple[int, int]]:
    number = {node: at for at, node in enumerate(graph)}
    return [(number[u], number[v]) for u, v in graph.edges()]


def _bipartite_counts(
    marks: list[Any], pairs: list[tuple[int, int]], graph: Any, degree: str | None
) -> DegreeCounts | None:
    """Count the degrees of a graph if its nodes' marks give two sides, which every edge joins."""
    if (sides := marked_sides(marks)) is None:
        return None
    ends, directed = np.array(pairs, np.int32).reshape(-1, 2), graph.is_directed()
    edges = NumberedEdges(np.arange(len(sides)), ends, None, directed, directed).with_sides(sides)
    if edges.second_side is None and not edges.notes:
        return None
    return edge_counts(edges, Reading(degree=degree, multigraph=True))


def degree_view_counts(view: Any) -> DegreeCounts:
    """Count the degrees in a view such as ``G.in_degree(nodes)``."""
    if view(weight=None) is not view:
        raise ValueError(
            "a weighted degree view holds strengths, not degrees; leave weight out of the call"
        )
    name = type(view).__name__
    degree = "in" if name.startswith("In") else "out" if name.startswith("Out") else "total"
    degrees = np.fromiter((k for _, k in view), np.int64, len(view))
    # A view has no public route to its self-loops, and can outlive its graph.
    adjacency, multigraph, loops = view._succ.items, "Multi" in name, 0
    looped = {u: len(ends[u]) if multigraph else 1 for u, ends in adjacency() if u in ends}
    if looped:
        per_node = np.fromiter((looped.get(node, 0) for node, _ in view), np.int64, len(view))
        degrees -= per_node * (2 if degree == "total" else 1)
        loops = int(per_node.sum())
    directed = name.startswith(("In", "Out", "Di"))
    counts = _described(degrees, degree, directed, loops, partial(_reciprocity, adjacency))
    return replace(counts, multigraph=multigraph)


def igraph_counts(graph: Any, degree: str | None) -> DegreeCounts:
    """Count the degrees of an igraph graph."""
    side = _side_attribute(graph.vs.attributes(), SIDE_ATTRIBUTES)
    if side and (counts := _bipartite_counts(graph.vs[side], graph.get_edgelist(), graph, degree)):
        return replace(counts, multigraph=graph.has_multiple())
    degree = choose_degree(degree, graph.is_directed())
    mode = "all" if degree == "total" else degree
    degrees = np.array(graph.degree(mode=mode, loops=False), np.int64)
    loops = graph.ecount() - int(degrees.sum()) // (2 if degree == "total" else 1)
    counts = _described(degrees, degree, graph.is_directed(), loops, graph.reciprocity)
    return replace(counts, multigraph=graph.has_multiple())


def adjacency_pattern(matrix: Any) -> Any:
    """Return where a square sparse matrix is not 0."""
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(
            f"an adjacency matrix must be square; got shape {matrix.shape}. For one side of a "
            "bipartite graph, pass its degrees: (A != 0).sum(axis=1)"
        )
    # The comparison sums duplicate entries in place, so it gets a copy.
    return matrix.tocsr(copy=True) != 0


def sparse_counts(matrix: Any, degree: str | None) -> DegreeCounts:
    """Count the degrees of an adjacency matrix, in which rows point to columns."""
    pattern = adjacency_pattern(matrix)
    looped = pattern.diagonal()
    one_way = (pattern != pattern.T).nnz // 2
    degree = choose_degree(degree, one_way > 0)
    sent = np.diff(pattern.indptr) - looped
    received = np.bincount(pattern.indices, minlength=len(sent)) - looped
    degrees = {"in": received, "out": sent, "total": received + sent if one_way else sent}[degree]
    return _described(
        degrees, degree, one_way > 0, int(looped.sum()), lambda: 1 - one_way / sent.sum()
    )


def _described(
    degrees: ArrayLike, degree: str, directed: bool, loops: int, reciprocity: Callable[[], float]
) -> DegreeCounts:
    notes = loop_notes(loops)
    if directed and degree == "total" and np.any(degrees):
        notes += reciprocity_notes(reciprocity())
    return DegreeCounts.from_degrees(degrees, degree=degree, directed=directed, notes=notes)
