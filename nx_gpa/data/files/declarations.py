"""What an edge list says of itself in its opening comments."""

import re
from dataclasses import dataclass

from nx_gpa.data.pairs import MAX_GRAPH_NODES

_BANNER = re.compile(r"%+\s*matrixmarket\s+matrix\s+(\w+)\s+([\w-]+)\s+([\w-]+)")
_KONECT = re.compile(r"%\s*(sym|asym|bip)(?:artite)?\b")
_SIZES = re.compile(r"%*\s*(\d+)\s+(\d+)\s+(\d+)")
_SNAP_SIZES = re.compile(r"\bnodes:\s*(\d+)\s+edges:\s*(\d+)")
_DIRECTION = re.compile(
    r"(?:^\W*|\b(?=[\w-]+ (?:graph|network)))(un|non-?)?directed\b(?! by)(\W+(?:false|no|0)$)?"
)


@dataclass(frozen=True)
class Declared:
    """The facts that a file states. A bipartite file numbers its two columns separately."""

    directed: bool | None = None
    bipartite: bool = False
    nodes: int | None = None
    edges: int | None = None
    matrix: tuple[int, int] | None = None  # Its rows and columns.
    has_values: bool = False
    size_row: bool = False


def read_declarations(comments: dict[int, str], first_row: tuple[int, str]) -> Declared:
    """Read the conventions of Matrix Market, KONECT and SNAP from comments, by line number."""
    comments = {line: text.strip().lower() for line, text in comments.items()}
    if banner := _first(_BANNER, comments):
        return _matrix_market(banner, comments, first_row)
    directed = nodes = edges = None
    konect = _first(_KONECT, comments)
    bipartite = konect is not None and konect[1] == "bip"
    if konect:
        directed = konect[1] == "asym"
    elif words := _first(_DIRECTION, comments):
        directed = not (words[1] or words[2])
    for line, text in comments.items():
        if directed is not None and (sizes := _SIZES.fullmatch(text)):
            edges, left, right = map(int, sizes.groups())
            nodes = _node_count(line, left + right if bipartite else max(left, right))
        elif sizes := _SNAP_SIZES.search(text):
            nodes, edges = _node_count(line, int(sizes[1])), int(sizes[2])
    return Declared(directed, bipartite, nodes, edges)


def _matrix_market(
    banner: re.Match[str], comments: dict[int, str], first_row: tuple[int, str]
) -> Declared:
    storage, values, symmetry = banner.groups()
    if storage != "coordinate":
        raise ValueError("line 1 declares a dense matrix; save it in coordinate (sparse) form")
    line, text = first_row
    sizes = _SIZES.fullmatch(text.strip())
    # Network Repository writes the sizes as the last comment, under a banner with one % sign.
    last = max(comments)
    commented = _SIZES.fullmatch(comments[last])
    size_row = not (commented and (not sizes or not banner.string.startswith("%%")))
    if not size_row:
        line, sizes = last, commented
    if not sizes:
        raise ValueError(f"line {line} must give the rows, columns and entries of the matrix")
    rows, columns, entries = map(int, sizes.groups())
    bipartite = rows != columns
    return Declared(
        directed=symmetry == "general" and not bipartite,
        bipartite=bipartite,
        nodes=_node_count(line, rows + columns if bipartite else rows),
        edges=entries,
        matrix=(rows, columns),
        has_values=values not in ("pattern", "complex"),
        size_row=size_row,
    )


def _first(pattern: re.Pattern[str], comments: dict[int, str]) -> re.Match[str] | None:
    return next(filter(None, map(pattern.search, comments.values())), None)


def _node_count(line: int, nodes: int) -> int:
    if nodes > MAX_GRAPH_NODES:
        raise ValueError(
            f"line {line} declares {nodes:,} nodes, and the limit is {MAX_GRAPH_NODES:,}; "
            "correct that line"
        )
    return nodes
