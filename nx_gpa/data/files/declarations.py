"""What an edge list says of itself in its name and its opening comments."""

import re

from nx_gpa.data.pairs import MAX_GRAPH_NODES
from nx_gpa.data.tables.table import Declared

_EDGE_FILE_NAME = re.compile(r"^out\.(?!txt|csv|tsv|dat)|\.(edges|edgelist|el|ncol)(\.|$)", re.I)
_BANNER = re.compile(r"%+\s*matrixmarket\s+matrix\s+(\w+)\s+([\w-]+)\s+([\w-]+)")
_KONECT = re.compile(r"%\s*(sym|asym|bip)(?:artite)?\b\W*(\w*)")
_THIRD_COLUMNS = {"positive": "repeats", "unweighted": "repeats", "dynamic": "change"}
_SIZES = re.compile(r"%*\s*(\d+)\s+(\d+)\s+(\d+)")
_SNAP_SIZES = re.compile(r"\bnodes:\s*(\d+)\s+edges:\s*(\d+)")
_DIRECTION = re.compile(
    r"(?:^\W*|\b(?=[\w-]+ (?:graph|network)))(un|non-?)?directed\b(?! by)(\W+(?:false|no|0)$)?"
)


def read_declarations(
    file_name: str, comments: dict[int, str], first_row: tuple[int, str]
) -> tuple[Declared, set[int]]:
    """Read the conventions of Matrix Market, KONECT and SNAP, and say which lines held them."""
    comments = {line: text.strip().lower() for line, text in comments.items()}
    used: set[int] = set()

    def first(pattern: re.Pattern[str], *, whole: bool = False) -> re.Match[str] | None:
        for line, text in comments.items():
            if match := (pattern.fullmatch if whole else pattern.search)(text):
                used.add(line)
                return match
        return None

    if banner := first(_BANNER):
        declared, line = _matrix_market(banner, comments, first_row)
        return declared, used | {line}
    directed = nodes = edges = None
    konect = first(_KONECT)
    bipartite = konect is not None and konect[1] == "bip"
    if konect:
        directed = konect[1] == "asym"
    elif words := first(_DIRECTION):
        directed = not (words[1] or words[2])
    if sizes := first(_SNAP_SIZES):
        nodes, edges = _node_count(max(used), int(sizes[1])), int(sizes[2])
    elif directed is not None and (sizes := first(_SIZES, whole=True)):
        edges, left, right = map(int, sizes.groups())
        nodes = _node_count(max(used), left + right if bipartite else max(left, right))
    # "Degrees of a directed graph" states a direction, but not of edges.
    declares_edges = bool(used) and "degree" not in "".join(comments.values())
    declared = Declared(
        directed,
        bipartite,
        nodes,
        edges,
        konect=bool(konect) and declares_edges,
        third_column=_THIRD_COLUMNS.get(konect[2]) if konect else None,
        holds_edges=declares_edges or bool(_EDGE_FILE_NAME.search(file_name)),
    )
    return declared, used


def _matrix_market(
    banner: re.Match[str], comments: dict[int, str], first_row: tuple[int, str]
) -> tuple[Declared, int]:
    """Return what is declared, and the line that gives the sizes."""
    storage, values, symmetry = banner.groups()
    if storage != "coordinate":
        raise ValueError("line 1 declares a dense matrix; save it in coordinate (sparse) form")
    line, text = first_row
    sizes = _SIZES.fullmatch(text.strip())
    # Network Repository writes the sizes as the last comment, under a banner with one % sign.
    last = max(comments)
    commented = _SIZES.fullmatch(comments[last])
    if commented and (not sizes or not banner.string.startswith("%%")):
        line, sizes = last, commented
    if not sizes:
        raise ValueError(f"line {line} must give the rows, columns and entries of the matrix")
    rows, columns, entries = map(int, sizes.groups())
    bipartite = rows != columns
    declared = Declared(
        directed=symmetry == "general" and not bipartite,
        bipartite=bipartite,
        nodes=_node_count(line, rows + columns if bipartite else rows),
        edges=entries,
        matrix=(rows, columns),
        third_column=None if values in ("pattern", "complex") else "value",
        holds_edges=True,
    )
    return declared, line


def _node_count(line: int, nodes: int) -> int:
    if nodes > MAX_GRAPH_NODES:
        raise ValueError(
            f"line {line} declares {nodes:,} nodes, and the limit is {MAX_GRAPH_NODES:,}; "
            "correct that line"
        )
    return nodes
