"""GML, GraphML, GEXF and Pajek, through igraph's and networkx's readers."""

import re
import tempfile
import warnings
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from nx_gpa.degrees.counts import DegreeCounts
from nx_gpa.degrees.direction import EdgeOptions, plural
from nx_gpa.degrees.pairs import count_edges

MAX_PAJEK_NODES = 10**7
_OPENINGS = {
    "GraphML": r"\A\s*<(?s:.*?)(?<=<)graphml\b",
    "GEXF": r"\A\s*<(?s:.*?)(?<=<)gexf\b",
    "GML": r'(?m)^(Creator ".*")?[ \t]*graph\s*\[',
    "Pajek": r"(?im)^[ \t]*\*vertices[ \t]+(\d+)",
}
_EMPTY_SECTION = r"(?im)^[ \t]*\*(arcs|edges).*\s*(?=^[ \t]*\*|\Z)"


def graph_format(head: str) -> str | None:
    """Name the graph format that a file opens with, if any."""
    name = next((name for name, start in _OPENINGS.items() if re.search(start, head)), None)
    if name is None and re.match(r'\s*(<[!?]|<html|[\[{]\s*["\[{]|(di)?graph\b.*\{\s)', head, re.I):
        raise ValueError(
            "line 1 opens a web page, or XML, JSON or DOT of a form that is not read; "
            "save the graph as an edge list, GML or GraphML"
        )
    return name


def read_graph_file(name: str, parts: Iterable[str], options: EdgeOptions) -> DegreeCounts:
    """Count the degrees of a graph file, given its text."""
    if name == "Pajek":
        parts = [_plain_pajek("".join(parts), options)]
    # igraph reads only from a real file, which must be unpacked and have no byte-order mark.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "graph")
        with path.open("w", encoding="utf-8", newline="\n") as copy:
            copy.writelines(parts)
        edges, n_nodes, directed = _load(name, str(path))
    ends = np.array(edges, np.int64).reshape(-1, 2).T
    degrees, census = count_edges([ends], n_nodes, directed, options)
    notes = [f"read {plural(len(edges), 'edge')} as {name}"]
    return census.label(DegreeCounts.from_degrees(degrees), notes)


def _load(name: str, path: str) -> tuple[list[tuple[int, int]], int, bool]:
    """Return the numbered edges, the number of nodes, and whether the graph is directed."""
    try:
        # The readers warn about attributes, of which none is used.
        with warnings.catch_warnings(action="ignore"):
            if name == "GEXF":
                import networkx as nx

                graph = nx.read_gexf(path)
                number = {node: at for at, node in enumerate(graph)}
                edges = [(number[u], number[v]) for u, v in graph.edges()]
                return edges, len(graph), graph.is_directed()
            import igraph

            graph = igraph.Graph.Read(path, format=name.lower())
            return graph.get_edgelist(), graph.vcount(), graph.is_directed()
    except (MemoryError, ImportError):
        raise
    except Exception as error:  # The readers raise many classes for a malformed file.
        cause = re.sub(r"^Error at \S+ ", "", " ".join(str(error).split()))
        raise ValueError(f"not valid {name} ({cause}); export the graph again") from None


def _plain_pajek(text: str, options: EdgeOptions) -> str:
    """Check the sizes and blank the empty sections: igraph takes its direction from the last."""
    for size in re.finditer(_OPENINGS["Pajek"], text):
        if int(size[1]) > MAX_PAJEK_NODES:
            line = text.count("\n", 0, size.start()) + 1
            raise ValueError(
                f"line {line} declares {int(size[1]):,} nodes, and the limit for Pajek is "
                f"{MAX_PAJEK_NODES:,}; correct that line, or save an edge list"
            )
    text = re.sub(_EMPTY_SECTION, lambda section: "\n" * section[0].count("\n"), text)
    sections = {name.lower() for name in re.findall(r"(?im)^[ \t]*\*(arcs|edges)", text)}
    if len(sections) > 1 and options.directed is not False:
        raise ValueError(
            "the file has both *Arcs and *Edges; pass directed=False, or list each edge as two arcs"
        )
    # igraph stops without a word at the first empty line.
    return re.sub(r"(?m)^[ \t]*\n", "%\n", text + "\n")
