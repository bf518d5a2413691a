"""The choice of a reader for a file."""

import os
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import IO

from nx_gpa.data.counts import DEGREE_KINDS, DegreeCounts
from nx_gpa.data.direction import EdgeOptions
from nx_gpa.data.files.archives import DAMAGED_ARCHIVE, open_member
from nx_gpa.data.files.edge_lists import read_edge_list
from nx_gpa.data.files.graph_formats import graph_format, read_graph_file
from nx_gpa.data.files.layout import find_layout
from nx_gpa.data.files.rows import parse_blocks
from nx_gpa.data.files.tables import read_table
from nx_gpa.data.files.text import DAMAGED, blocks, open_text
from nx_gpa.support.checks import one_of

KINDS = ("edges", "degrees", "counts", None)
_HEAD = 2**16


def read_degrees(
    path: str | os.PathLike[str],
    *,
    kind: str | None = None,
    directed: bool | None = None,
    degree: str | None = None,
    multigraph: bool = False,
) -> DegreeCounts:
    """Count the degrees in an edge list, a graph file or a table of degrees.

    Reads edge lists (KONECT, SNAP, Gephi and spreadsheet CSV), Matrix Market, GML, GraphML, GEXF,
    Pajek, one degree a line, and degree/count tables, plain or as .gz, .bz2 or .xz, or as the one
    network file in a .zip or .tar archive.

    Parameters
    ----------
    path : str or path-like
    kind : {"edges", "degrees", "counts"}, optional
        What a row holds. Needed only where the file could be more than one of these.
    directed : bool, optional
        By default, what the file says, and otherwise undirected. A file that gives every pair
        both ways is undirected.
    degree : {"in", "out", "total"}, optional
        The degree to count; in-degree by default for a directed graph. "in" and "out" make a file
        that states no direction directed.
    multigraph : bool
        Count self-loops and repeated edges, which are otherwise left out.

    Returns
    -------
    DegreeCounts
        Its notes say what was read and what was left out.

    Raises
    ------
    ValueError
        For a bad line, named by its number, or a file whose `kind` is unclear.
    OSError
        If the file cannot be opened.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "cites.csv")
    ...     _ = path.write_text("from,to\\nb,a\\nc,a\\nc,a\\n")
    ...     nx_gpa.read_degrees(path, directed=True)
    DegreeCounts: in-degrees of 3 nodes of a directed graph, from 0 to 2, mean 0.67
      read 3 edges from columns 'from' and 'to'
      left out 1 repeated edge
    """
    check_reading(kind, directed, degree, multigraph)
    try:
        with open_member(Path(path).expanduser()) as (name, file):
            counts = _read(name, file, kind, EdgeOptions(degree, directed, multigraph))
    except (ValueError, *DAMAGED, *DAMAGED_ARCHIVE) as error:
        if getattr(error, "errno", None):  # The system's own errors stay as they are.
            raise
        cure = "" if isinstance(error, ValueError) else "; it is damaged or misnamed: get it again"
        raise ValueError(f"{path}: {error}{cure}") from None
    taken = [f"took {name} from the archive"] * (name != Path(path).name)
    return replace(counts, multigraph=multigraph, notes=(*taken, *counts.notes))


def check_reading(
    kind: str | None, directed: bool | None, degree: str | None, multigraph: bool
) -> None:
    """Refuse options that no file could meet."""
    one_of("kind", kind, KINDS)
    one_of("directed", directed, (True, False, None))
    one_of("degree", degree, DEGREE_KINDS)
    one_of("multigraph", multigraph, (True, False))
    if directed is False and degree in ("in", "out"):
        raise ValueError(f"directed=False leaves no {degree}-degree to count; pass only one")


def _read(file_name: str, file: IO[bytes], kind: str | None, options: EdgeOptions) -> DegreeCounts:
    with open_text(file_name, file) as stream:
        head = stream.read(_HEAD)
        if name := graph_format(head, file_name):
            if kind not in ("edges", None):
                raise ValueError(f"a {name} file holds edges, not {kind}; leave kind out")
            return read_graph_file(
                name, chain([head], iter(lambda: stream.read(_HEAD), "")), options
            )
        text = blocks(stream, head)
        layout, first = find_layout(next(text), file_name, kind, options)
        rows = parse_blocks(chain([first], text), layout)
        if layout.kind == "edges":
            return read_edge_list(rows, layout, options, any_ids=kind == "edges")
        return read_table(rows, layout, options, kind_given=kind is not None)
