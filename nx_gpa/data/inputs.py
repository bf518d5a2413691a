"""One door for every kind of data."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from nx_gpa.data.counts import DEGREE_KINDS, DegreeCounts
from nx_gpa.data.direction import choose_degree
from nx_gpa.data.graphs import degree_view_counts, igraph_counts, networkx_counts, sparse_counts
from nx_gpa.data.kinds import is_instance, is_readable, is_sparse
from nx_gpa.data.sequences import sequence_counts
from nx_gpa.support.checks import one_of


def degree_counts(data: Any, *, degree: str | None = None, **reading: Any) -> DegreeCounts:
    """Count how many nodes have each degree.

    Self-loops are left out. A multigraph's repeated edges count, and those of a table do not.

    Parameters
    ----------
    data : graph, Edges, table, path, sparse matrix, degree view, sequence, Counter or DegreeCounts
        A networkx or igraph graph; `Edges`; a table or a file for `read_degrees`; a scipy sparse
        adjacency matrix, undirected if its pattern is symmetric; a networkx degree view; one
        degree per node; or a ``Counter`` of degrees.
    degree : {"in", "out", "total"}, optional
        The degree to count. The default for a directed graph is in-degree, zeros included. For
        bare degrees it says which they are. Of a bipartite graph, "out" takes the first side and
        "in" the second.
    **reading
        The other options of `read_degrees`, for `Edges`, a table or a file.

    Returns
    -------
    DegreeCounts

    Raises
    ------
    ValueError
        If `data` could be either degrees or counts, or does not have the degree asked for.

    Examples
    --------
    >>> nx_gpa.degree_counts(nx.DiGraph([(1, 0), (2, 0), (2, 2)]))
    DegreeCounts: in-degrees of 3 nodes of a directed graph, from 0 to 2, mean 0.67
      left out 1 self-loop
    >>> nx_gpa.degree_counts([3, 1, 1, 1]).counts
    array([3, 1])
    """
    one_of("degree", degree, DEGREE_KINDS)
    data = list(data) if isinstance(data, Iterator) else data
    if is_readable(data):
        from nx_gpa.data.readers import read_degrees

        return read_degrees(data, degree=degree, **reading)
    if reading:
        raise TypeError(f"{min(reading)} is for edges, tables and files; got {type(data).__name__}")
    if isinstance(data, DegreeCounts):
        return _labelled(data, degree)
    if is_instance(data, "networkx", "Graph"):
        return networkx_counts(data, degree)
    if is_instance(data, "networkx.classes.reportviews", "DiDegreeView"):
        return _labelled(degree_view_counts(data), degree)
    if is_instance(data, "igraph", "Graph"):
        return igraph_counts(data, degree)
    if is_sparse(data):
        return sparse_counts(data, degree)
    return _labelled(sequence_counts(data), degree)


def _labelled(counts: DegreeCounts, degree: str | None) -> DegreeCounts:
    """Say which degree bare counts hold, unless they are known to hold another."""
    if degree is None or degree == counts.degree:
        return counts
    if counts.degree is not None:
        raise ValueError(
            f"degree={degree!r} was asked for, but the data hold {counts.label}s; "
            "leave degree out, or pass the graph"
        )
    return replace(counts, degree=choose_degree(degree, counts.directed is not False))
