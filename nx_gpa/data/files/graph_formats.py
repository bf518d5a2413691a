"""Telling GML, GraphML, GEXF and Pajek from other text, and counting their degrees."""

import re
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.data.direction import EdgeOptions, plural
from nx_gpa.data.files.gml import read_gml
from nx_gpa.data.files.pajek import read_pajek
from nx_gpa.data.files.structure import Structure
from nx_gpa.data.files.xml_graphs import read_xml_graph
from nx_gpa.data.pairs import count_edges

_OPENINGS = {
    "GraphML": r"\A\s*<(?s:.*?)(?<=[<:])graphml[\s>]",
    "GEXF": r"\A\s*<(?s:.*?)(?<=[<:])gexf[\s>]",
    "GML": r'(?m)^(Creator ".*")?[ \t]*graph\s*\[',
    "Pajek": r"(?im)^[ \t]*\*vertices[ \t]+\d",
}
_READERS: dict[str, Callable[[Iterable[str]], Structure]] = {
    "GraphML": partial(read_xml_graph, own_direction="directed"),
    "GEXF": partial(read_xml_graph, own_direction="type"),
    "GML": lambda parts: read_gml("".join(parts)),
    "Pajek": lambda parts: read_pajek("".join(parts)),
}
# Formats that would pass for a table: the endings of their names, and how they open.
_NOT_READ = {
    "a web page, or XML": ("html", r"<[!?]|<html"),
    "JSON": ("json", r'[\[{]\s*["\[{]'),
    "DOT": ("dot|gv", r"(strict )?(di)?graph\b.*\{\s"),
    "GDF": ("gdf", r"(node|edge)def>"),
    "TGF": ("tgf", r"(\d+( [^\d\n].*)?\n)+#[ \t]*\n\d+ \d"),
    "LGL": ("lgl", r"(# \S+\n(\S+( [\d.]+)?\n)+){2}# \S+\n"),
    "UCINET DL": ("dl", r"dl[\s,]+n[rc]?\s*="),
    "LEDA": ("gw|lgr", r"(#.*\n)*leda\.graph"),
    "graph6": ("g6|s6", r">>(graph|sparse)6<<"),
}


def graph_format(head: str, file_name: str) -> str | None:
    """Name the graph format that a file opens with, if any, or refuse one that is not read."""
    if name := next((name for name, start in _OPENINGS.items() if re.search(start, head)), None):
        return name
    for name, (endings, start) in _NOT_READ.items():
        is_named = re.search(rf"\.({endings})(\.(gz|bz2|xz))?$", file_name, re.I)
        if is_named or re.match(start, head.lstrip(), re.I):
            raise ValueError(
                f"the file is {name}, which is not read; "
                "save the graph as an edge list, GML or GraphML"
            )
    return None


def read_graph_file(name: str, parts: Iterable[str], options: EdgeOptions) -> DegreeCounts:
    """Count the degrees of a graph file, given its text."""
    try:
        graph = _READERS[name](parts)
    except ValueError as error:
        raise ValueError(f"not valid {name} ({error}); export one whole graph again") from None
    ends = np.array(graph.ends, np.int64).reshape(-1, 2).T
    one_way = np.array(graph.directed, bool)
    blocks, notes = [ends], [f"read {plural(len(one_way), 'edge')} as {name}"]
    directed = bool(one_way.any()) if one_way.size else graph.by_default
    if graph.first_side:
        blocks, directed = [np.sort(ends, axis=0)], options.degree in ("in", "out")
        notes.append("two-mode, so there are two kinds of node; degree='out' or 'in' takes one")
    elif directed and not one_way.all() and options.directed is not False:
        blocks.append(ends[::-1, ~one_way & (ends[0] != ends[1])])
        notes.append("the undirected edges count both ways")
    degrees, census = count_edges(blocks, graph.n_nodes, directed, options)
    if graph.first_side and census.degree != "total":
        degrees = np.split(degrees, [graph.first_side])[census.degree == "in"]
    return census.label(DegreeCounts.from_degrees(degrees), notes)
