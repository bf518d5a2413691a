"""The two readers: one keeps the edges, and one only counts them."""

import os
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.data.direction import loop_notes
from nx_gpa.data.edges import Edges
from nx_gpa.data.files.reader import read_file
from nx_gpa.data.kinds import is_dask, is_edge_view, is_readable
from nx_gpa.data.numbered import NumberedEdges, marked_sides
from nx_gpa.data.options import Reading
from nx_gpa.data.pairs import edge_counts
from nx_gpa.data.tables.frames import FrameTable
from nx_gpa.data.tables.names import names_time
from nx_gpa.data.tables.rules import read_table
from nx_gpa.support.messages import Option, refusal


def read_edges(
    path: Any,
    *,
    source: str | int | None = None,
    target: str | int | None = None,
    time: str | int | None = None,
    sep: str | None = None,
    header: bool | int | None = None,
    encoding: str | None = None,
    directed: bool | None = None,
    bipartite: bool | None = None,
    dayfirst: bool | None = None,
) -> Edges:
    """Read the edges of a file or a table, with their labels, their order and their times.

    Parameters
    ----------
    path : str, path-like or table
        An edge list, a Matrix Market, GML, GraphML, GEXF, Pajek, Parquet or .xlsx file, perhaps
        compressed or in an archive; "-" for standard input; or a table in memory: a pandas, polars
        or Dask frame, a NumPy array, a list of pairs or ``G.edges``.
    source, target : str or int, optional
        The columns of the two ends, each by name or by position from 0. By default the header and
        the cells decide, and an error asks where they do not.
    time : str, int or False, optional
        The column of times, or in a graph file the edges' attribute. By default, one that is named
        for times or holds them. False reads none.
    sep : str, optional
        The mark between cells; " " stands for any run of blanks.
    header : bool or int, optional
        Whether a row names the columns; or which one does, counting from 0 without comments and
        empty rows.
    encoding : str, optional
        UTF-8 by default.
    directed : bool, optional
        By default, what the file says. A file that gives every pair both ways is undirected.
    bipartite : bool, optional
        Whether sources and targets are two kinds of node. By default, what the file says.
    dayfirst : bool, optional
        Whether 01/02/2020 is in February. Needed only if no date shows the order.

    Returns
    -------
    Edges
        Loops and repeats are kept. Its notes say what was read and what was left out.

    Raises
    ------
    ValueError
        For a bad line, named by its number, or columns whose roles are unclear.
    OSError
        If the file cannot be opened.

    Examples
    --------
    >>> import pathlib
    >>> _ = pathlib.Path("mail.csv").write_text("sent;by;for\\n2020-01-05;b;a\\n2020-03-01;c;a\\n")
    >>> nx_gpa.read_edges("mail.csv", source="by", target="for", directed=True)
    Edges: 2 directed edges among 3 nodes, from 2020-01-05 to 2020-03-01
      read 2 edges from columns 'by' and 'for'
      read times from column 'sent'
    """
    options = Reading(None, source, target, time, sep, header, encoding, directed, bipartite)
    options = replace(options, dayfirst=dayfirst, keep_edges=True)
    edges = _read(path.compute() if is_dask(path) else path, options)
    assert isinstance(edges, NumberedEdges)
    return Edges.of(edges)


def read_degrees(
    path: Any,
    *,
    kind: str | None = None,
    source: str | int | None = None,
    target: str | int | None = None,
    time: str | int | None = None,
    sep: str | None = None,
    header: bool | int | None = None,
    encoding: str | None = None,
    directed: bool | None = None,
    bipartite: bool | None = None,
    degree: str | None = None,
    multigraph: bool = False,
) -> DegreeCounts:
    """Count the degrees in anything that `read_edges` reads, or read a table of degrees.

    Parameters
    ----------
    path : str, path-like, table or Edges
        As for `read_edges`; or one degree a row, or degrees with their counts. A large Dask frame
        is reduced on its cluster.
    kind : {"edges", "degrees", "counts"}, optional
        What a row holds. Needed only where the table could be more than one of these.
    source, target, time, sep, header, encoding, directed, bipartite
        As for `read_edges`. Times are not read, but their column then holds no nodes. Edges with
        no stated direction are undirected.
    degree : {"in", "out", "total"}, optional
        The degree to count; in-degree by default for a directed graph. "in" and "out" make a file
        that states no direction directed. Of a bipartite network, "out" takes the sources alone,
        and "in" the targets.
    multigraph : bool
        Count self-loops and repeated edges, which are otherwise left out.

    Returns
    -------
    DegreeCounts
        Its notes say what was read and what was left out.

    Raises
    ------
    ValueError
        For a bad line, named by its number, or a table whose `kind` or columns are unclear.
    OSError
        If the file cannot be opened.

    Examples
    --------
    >>> import pathlib
    >>> _ = pathlib.Path("cites.csv").write_text("from,to\\nb,a\\nc,a\\nc,a\\n")
    >>> nx_gpa.read_degrees("cites.csv", directed=True)
    DegreeCounts: in-degrees of 3 nodes of a directed graph, from 0 to 2, mean 0.67
      read 3 edges from columns 'from' and 'to'
      left out 1 repeated edge
    """
    options = Reading(
        kind, source, target, time, sep, header, encoding, directed, bipartite, degree, multigraph
    )
    if is_dask(path):
        from nx_gpa.data.tables.cluster import cluster_counts, sampled

        path = path.reset_index() if path.index.name not in (None, *path.columns) else path
        sample, is_whole = sampled(path)
        if not is_whole:
            return cluster_counts(path, sample, options)
        path = sample
    found = _read(path, options)
    if isinstance(found, DegreeCounts):
        return found
    if is_edge_view(path) and "Multi" in type(path).__name__ and not multigraph:
        # As for the graph itself, repeats count and loops do not.
        joins = found.ends[:, 0] != found.ends[:, 1]
        found = found.take(joins).noting(*loop_notes(int((~joins).sum())))
        options = replace(options, multigraph=True)
    return edge_counts(found, options, consume=not isinstance(path, Edges))


def _read(data: Any, options: Reading) -> NumberedEdges | DegreeCounts:
    if isinstance(data, str | os.PathLike):
        return read_file(data, options)
    data = list(data) if isinstance(data, Iterator) and not hasattr(data, "read") else data
    if not is_readable(data):
        raise TypeError(
            f"expected a path, or a table with two columns or more; got {type(data).__name__}"
        )
    is_settled = isinstance(data, Edges) or is_edge_view(data)
    for name in ("sep", "header", "encoding", *("source", "target", "bipartite") * is_settled):
        if getattr(options, name) is not None:
            raise refusal(Option(name), f" does not apply to a {type(data).__name__}; leave it out")
    if not is_settled:
        return read_table(FrameTable.of(data), options)
    edges = (data if isinstance(data, Edges) else _view_edges(data, options)).numbered
    return edges if options.directed is None else replace(edges, asked=options.directed)


def _view_edges(view: Any, options: Reading) -> Edges:
    """Return ``G.edges``, whose class tells its direction. Times come with ``data=``."""
    rows, times, name = list(view), None, options.time
    has_attributes = bool(rows) and isinstance(rows[0][-1], dict) and len(rows[0]) > 2
    # A view has no public word on the attribute that it shows, or on its graph.
    shown = getattr(view, "_data", None)
    if name is None:
        known = rows[0][-1] if has_attributes else [shown]
        name = next((each for each in known if isinstance(each, str) and names_time(each)), False)
    if options.keep_edges and name is not False:
        if not has_attributes and shown != name:
            raise ValueError("these edges come without their attributes; pass G.edges(data=True)")
        times = [row[-1].get(name) if has_attributes else row[-1] for row in rows]
    source, target = ([row[at] for row in rows] for at in (0, 1))
    edges = Edges(source, target, times, directed=type(view).__name__.startswith(("In", "Out")))
    graph = getattr(getattr(view, "_viewer", view), "_graph", None)
    if graph is not None and rows and "bipartite" in graph.nodes[rows[0][0]]:
        sides = marked_sides([graph.nodes[node].get("bipartite") for node in edges.nodes.tolist()])
        return edges if sides is None else Edges.of(edges.numbered.with_sides(sides))
    return edges
