"""Telling GML, GraphML, GEXF and Pajek from other text, and reading their edges."""

import re
from collections.abc import Callable, Iterable
from functools import cache, partial

import numpy as np
import pandas as pd

from nx_gpa.data.cells import is_number
from nx_gpa.data.direction import plural
from nx_gpa.data.files.gml import read_gml
from nx_gpa.data.files.pajek import read_pajek
from nx_gpa.data.files.structure import IsTime, Structure
from nx_gpa.data.files.xml_graphs import read_xml_graph
from nx_gpa.data.ids import object_array
from nx_gpa.data.numbered import NumberedEdges, marked_sides
from nx_gpa.data.options import Reading
from nx_gpa.data.tables.names import names_time
from nx_gpa.data.times import DATE, parse_times
from nx_gpa.support.messages import Option, refusal

_OPENINGS = {
    "GraphML": r"\A\s*<(?s:.*?)(?<=[<:])graphml[\s>]",
    "GEXF": r"\A\s*<(?s:.*?)(?<=[<:])gexf[\s>]",
    "GML": r'(?m)^(Creator ".*")?[ \t]*graph\s*\[',
    "Pajek": r"(?im)^[ \t]*\*vertices[ \t]+\d",
}
_READERS: dict[str, Callable[[Iterable[str], IsTime | None], Structure]] = {
    "GraphML": partial(read_xml_graph, own_direction="directed"),
    "GEXF": partial(read_xml_graph, own_direction="type"),
    "GML": lambda parts, is_time: read_gml("".join(parts), is_time),
    "Pajek": lambda parts, _: read_pajek("".join(parts)),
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
    "Tulip": ("tlp", r"\(tlp "),
    "VNA": ("vna", r"\*(node|tie) data"),
    "DIMACS": ("col|clq|gr", r"(c( .*)?\n)*p (sp|edge|col|max|min) \d+ \d+\n"),
    "METIS": ("metis", "(?!)"),
    "an adjacency list": ("adjlist|adjacencylist", r"#.*\n# GMT .*\n#.*\n"),
}
_WITHIN_INT64 = re.compile(r"0|-?[1-9]\d{0,17}")
_BINARY = re.compile(
    r"\.(xls|ods|npy|npz|pkl|g?pickle|mat|rds|rdata|feather|h5|7z|rar|zst|gt)$", re.I
)


def refuse_binary_format(file_name: str) -> None:
    """Refuse a file whose name says that it is neither text nor a table that is read."""
    if ending := _BINARY.search(file_name):
        raise ValueError(f"{ending[0]} files are not read; save or unpack the edges as CSV")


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


def read_graph_file(name: str, parts: Iterable[str], options: Reading) -> NumberedEdges:
    """Return the edges of a graph file, given its text."""
    for option in "source", "target", "sep", "header":
        if getattr(options, option) is not None:
            raise refusal(
                Option(option), f" is for tables, and this is a {name} file; leave it out"
            )
    if options.kind not in ("edges", None):
        raise refusal(
            f"a {name} file holds edges, not {options.kind}; leave ", Option("kind"), " out"
        )
    try:
        graph = _READERS[name](parts, _time_test(options))
    except ValueError as error:
        if isinstance(error.__context__, UnicodeError):
            raise
        raise ValueError(f"not valid {name} ({error}); export one whole graph again") from None
    one_way = np.array(graph.directed, bool)
    notes = [f"read {plural(len(one_way), 'edge')} as {name}"]
    is_time = [
        bool(is_number(cell.strip()) or DATE.match(cell.strip())) for cell in graph.times.values()
    ]
    if is_time and options.time is None and sum(is_time) < len(one_way):
        graph.times.clear()
        notes.append(
            f"read no times, as {plural(len(one_way) - sum(is_time), 'edge')} would have none"
        )
    edges = NumberedEdges(
        _labels(graph) if options.keep_edges else np.arange(graph.n_nodes),
        np.array(graph.ends, np.int32).reshape(-1, 2),
        _times(graph, options),
        stated=not graph.first_side and (bool(one_way.any()) if one_way.size else graph.by_default),
        asked=options.directed,
        notes=tuple(notes),
    )
    if edges.stated:
        edges = edges.with_directions(~one_way)
    sides = None
    if graph.first_side:
        sides = np.arange(graph.n_nodes) >= graph.first_side
    elif graph.sides:
        sides = marked_sides([graph.sides.get(node) for node in range(graph.n_nodes)])
    if sides is not None and options.bipartite is not False:
        edges = edges.with_sides(sides)
    if options.bipartite and edges.second_side is None:
        raise refusal("the file marks no two sides; leave ", Option("bipartite"), " out")
    return edges


def _time_test(options: Reading) -> IsTime | None:
    """Return the test for the attribute of times. The first that passes is the only one."""
    if not options.keep_edges or options.time is False:
        return None
    chosen = [] if options.time is None else [options.time]

    @cache
    def is_time(name: str) -> bool:
        if not chosen and (name == "start" or names_time(name)):
            chosen.append(name)
        return name in chosen

    return is_time


def _times(graph: Structure, options: Reading) -> np.ndarray | None:
    if not graph.times:
        if options.keep_edges and "time" in options.columns:
            raise refusal("no edge has the attribute ", Option("time", options.time))
        return None
    cells = pd.Series([graph.times.get(edge) for edge in range(len(graph.directed))])
    others = (", or pass ", Option("time", False)) if options.time is None else ()
    return parse_times(
        cells, lambda at, why: refusal(f"edge {at + 1:,} ", why, *others), options.dayfirst
    )


def _labels(graph: Structure) -> np.ndarray:
    """Return the labels if each node has its own, as integers if all are; else numbers from 1."""
    labels = [graph.labels.get(node, "") for node in range(graph.n_nodes)]
    if len(set(labels) - {""}) < graph.n_nodes:
        return np.arange(1, graph.n_nodes + 1)
    if all(map(_WITHIN_INT64.fullmatch, labels)):
        return np.array(list(map(int, labels)), np.int64)
    return object_array(labels)
