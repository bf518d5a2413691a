"""Writing a grown graph in the format that the file's name says."""

import bz2
import gzip
import lzma
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nx_gpa.cli.edge_list import edge_list, edge_rows
from nx_gpa.support.atomic import atomic_path

# Streams of these formats may be joined. Higher levels take many times as long as the growth.
_PACKERS: dict[str, Callable[[bytes], bytes]] = {
    ".gz": partial(gzip.compress, compresslevel=1, mtime=0),
    ".bz2": bz2.compress,
    ".xz": partial(lzma.compress, preset=0),
}
_IGRAPH_FORMATS = {".graphml": "graphml", ".gml": "gml", ".net": "pajek"}
_NOT_WRITTEN = (
    *(".gexf", ".mtx", ".paj", ".json", ".xml", ".dot", ".gv", ".gdf", ".tgf", ".lgl", ".dl"),
    *(".parquet", ".xlsx", ".npy", ".npz", ".pickle", ".pkl", ".zip", ".tar", ".tgz", ".zst"),
)
_CHUNK = 2**22


def format_ending(path: str) -> str:
    """Return the ending that names a file's format, or refuse one that is not written."""
    name = Path(path.lower())
    ending = (name.with_suffix("") if name.suffix in _PACKERS else name).suffix
    if ending in _NOT_WRITTEN:
        raise ValueError(
            f"cannot write {path}: {ending} files are not written; "
            f"end the name in .txt, .csv, .tsv, {', '.join(_IGRAPH_FORMATS)}"
        )
    return ending


class GraphToWrite(NamedTuple):
    """A graph to write. GraphML and GML keep its nodes' `attributes`."""

    edges: NDArray[np.int64]
    n: int
    directed: bool
    multigraph: bool
    seed: int
    attributes: dict[str, NDArray[Any]]


def write_graph(path: str, graph: GraphToWrite) -> None:
    """Write to stdout for "-"; or else a file, whole or not at all, packed if its name says so."""
    (edges, n, directed), sides = graph[:3], graph.attributes.get("bipartite")
    ending = format_ending(path)
    parts = edge_list(edges, n, directed, graph.multigraph, graph.seed, sides)
    if path == "-":
        sys.stdout.buffer.writelines(parts)
        sys.stdout.buffer.flush()
        return
    if ending in _IGRAPH_FORMATS:
        parts = _through_igraph(_IGRAPH_FORMATS[ending], graph)
    elif ending == ".csv":
        parts = _gephi_table(edges, n, directed)
    elif ending == ".tsv":
        parts = (part if part[:1] == b"%" else part.replace(b" ", b"\t") for part in parts)
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        file.writelines(map(_PACKERS.get(scratch.suffix.lower(), bytes), parts))


def _gephi_table(edges: NDArray[np.int64], n: int, directed: bool) -> Iterator[bytes]:
    if isolated := n - np.count_nonzero(np.bincount(edges.ravel())):
        raise ValueError(
            f"a CSV file of edges would lose the nodes that have none ({isolated:,}); "
            "end the name in .txt or .graphml"
        )
    yield b"Source,Target,Type\n"
    end = b",Directed\n" if directed else b",Undirected\n"
    yield from (rows.replace(b" ", b",").replace(b"\n", end) for rows in edge_rows(edges))


def _through_igraph(name: str, graph: GraphToWrite) -> Iterator[bytes]:
    import igraph

    attributes = {key: values.tolist() for key, values in graph.attributes.items()}
    # igraph writes only to a real file.
    with tempfile.TemporaryFile() as file:
        whole = igraph.Graph(graph.n, graph.edges, graph.directed, vertex_attrs=attributes)
        whole.write(file, format=name)
        file.seek(0)
        yield from iter(partial(file.read, _CHUNK), b"")
