"""Degrees of graphs in memory: networkx, igraph and sparse matrices."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.data.direction import (
    choose_degree,
    loop_notes,
    reciprocity_notes,
)


def networkx_counts(graph: Any, degree: str | None) -> DegreeCounts:
    """Count the degrees of a networkx graph of any class."""
    degree = choose_degree(degree, graph.is_directed())
    view = graph.degree if degree == "total" else getattr(graph, f"{degree}_degree")
    return _view_counts(view, degree, graph.adjacency, graph.is_directed())


def degree_view_counts(view: Any) -> DegreeCounts:
    """Count the degrees in a view such as ``G.in_degree(nodes)``."""
    if view(weight=None) is not view:
        raise ValueError(
            "a weighted degree view holds strengths, not degrees; leave weight out of the call"
        )
    name = type(view).__name__
    degree = "in" if name.startswith("In") else "out" if name.startswith("Out") else "total"
    # A view has no public route to its self-loops, and can outlive its graph.
    return _view_counts(view, degree, view._succ.items, name.startswith(("In", "Out", "Di")))


def _view_counts(
    view: Any, degree: str, adjacency: Callable[[], Any], directed: bool
) -> DegreeCounts:
    degrees = np.fromiter((k for _, k in view), np.int64, len(view))
    multigraph, loops = "Multi" in type(view).__name__, 0
    looped = {u: len(ends[u]) if multigraph else 1 for u, ends in adjacency() if u in ends}
    if looped:
        per_node = np.fromiter((looped.get(node, 0) for node, _ in view), np.int64, len(view))
        degrees -= per_node * (2 if degree == "total" else 1)
        loops = int(per_node.sum())

    def reciprocity() -> float:
        targets = dict(adjacency())
        returned = [u in targets[v] for u, ends in targets.items() for v in ends if u != v]
        return sum(returned) / len(returned)

    return replace(_described(degrees, degree, directed, loops, reciprocity), multigraph=multigraph)


def igraph_counts(graph: Any, degree: str | None) -> DegreeCounts:
    """Count the degrees of an igraph graph."""
    degree = choose_degree(degree, graph.is_directed())
    mode = "all" if degree == "total" else degree
    degrees = np.array(graph.degree(mode=mode, loops=False), np.int64)
    loops = graph.ecount() - int(degrees.sum()) // (2 if degree == "total" else 1)
    counts = _described(degrees, degree, graph.is_directed(), loops, graph.reciprocity)
    return replace(counts, multigraph=graph.has_multiple())


def sparse_counts(matrix: Any, degree: str | None) -> DegreeCounts:
    """Count the degrees of an adjacency matrix, in which rows point to columns."""
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(
            f"an adjacency matrix must be square; got shape {matrix.shape}. For one side of a "
            "bipartite graph, pass its degrees: (A != 0).sum(axis=1)"
        )
    # The comparison sums duplicate entries in place, so it gets a copy.
    pattern = matrix.tocsr(copy=True) != 0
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
