"""What the rows of a text table hold, and in which columns."""

import re
from dataclasses import dataclass, replace

import numpy as np

from nx_gpa.degrees.columns import find_roles, plain
from nx_gpa.degrees.counts import MAX_DEGREE
from nx_gpa.degrees.direction import EdgeOptions, plural
from nx_gpa.degrees.files.cells import is_number, shown
from nx_gpa.degrees.files.declarations import Declared, read_declarations
from nx_gpa.degrees.files.sample import BLANKS, SAMPLE_ROWS, Row, Sample, opening_lines, take_sample
from nx_gpa.degrees.files.text import Block

_EDGE_FILE_NAME = re.compile(r"^out\.(?!txt|csv|tsv|dat)|\.(edges|edgelist|el|ncol)(\.|$)", re.I)
_WIDEST_EDGE = 4


@dataclass(frozen=True)
class Layout:
    """How to parse a table.

    `columns` gives the position of each role: source, target, type and value for edges, or degree
    and count. A row with more than `width` cells is a fault, where there is a width.
    """

    kind: str
    separator: str
    columns: dict[str, int]
    width: int | None
    numeric: bool
    declared: Declared
    degree: str | None
    origin: str
    notes: list[str]


def find_layout(
    first: Block, name: str, kind: str | None, options: EdgeOptions
) -> tuple[Layout, Block]:
    """Return the layout of a file, and its first block from the first row of data on."""
    comments, lines = opening_lines(first.text)
    declared = read_declarations(comments, next(iter(lines.items()), (1, "")))
    above = [0, *comments]
    if declared.size_row:
        above.append(min(lines))
        del lines[min(lines)]
    sample = take_sample(comments, lines)
    if not sample.rows:
        if not declared.nodes:
            raise ValueError("the file holds no edges or degrees; check that it was saved whole")
        sample = replace(sample, rows=[Row(first.line_at(len(first.text)) + 1, ["0", "0", "0"])])
    sample = _without_row_names(sample, lines)
    names = sample.header.cells if sample.header else []
    roles = find_roles(names)

    # "Degrees of a directed graph" states a direction, but not of edges.
    of_degrees = not declared.matrix and "degree" in "".join(comments.values()).lower()
    declares_edges = declared != Declared() and not of_degrees
    says_edges = declares_edges or options.multigraph or _EDGE_FILE_NAME.search(name)
    degree = _degree_role(roles, options.degree)
    kind = kind or _guess_kind(sample, roles, degree, bool(says_edges), options)
    if kind == "edges":
        columns = _edge_columns(sample, names, roles)
        if declared.has_values and sample.width > 2:
            columns["value"] = 2
    else:
        columns = _table_columns(sample, roles, degree, kind)
    used = list(columns.values())[:2]
    numeric = all(map(sample.is_numeric, used))
    width: int | None = max(len(names), sample.width, max(columns.values()) + 1)
    if kind == "edges" and (numeric or not names or sample.separator == BLANKS):
        width = None

    notes = []
    if titles := sample.titles:
        title = shown(" ".join(titles[0].cells))
        notes.append(f"skipped {plural(len(titles), 'line')} above the data, from {title}")
    if not names and not numeric:
        row = sample.rows[0]
        notes.append(f"found no header, so line {row.line} is data: {shown(lines[row.line])}")
    spelled = [shown(names[at]) if at < len(names) else str(at + 1) for at in used]
    origin = f"column{'s' * (len(used) - 1)} {' and '.join(spelled)}"
    layout = Layout(
        kind, sample.separator, columns, width, numeric, declared, degree, origin, notes
    )
    above += [row.line for row in [*titles, sample.header] if row]
    rest = first.text.split("\n", max(above))[max(above) :]
    return layout, Block(max(above) + 1, "".join(rest))


def _without_row_names(sample: Sample, lines: dict[int, str]) -> Sample:
    """Shift the header of R's write.table, which leaves its quoted row names unnamed."""
    header = sample.header
    if header and len(header.cells) == sample.width - 1:
        first_cells = sample.column(0)
        quoted = all(re.match(r'"\d+"\W', lines[row.line]) for row in sample.rows)
        if quoted and len(set(first_cells)) == len(first_cells):
            return replace(sample, header=Row(header.line, ["", *header.cells]))
    return sample


def _degree_role(roles: dict[str, int], degree: str | None) -> str | None:
    """Return which of the named columns of degrees to read."""
    choices = {None: ("in", "degree", "out"), "total": ("degree",)}.get(degree, (degree, "degree"))
    role = next((role for role in choices if role in roles), None)
    if role is None and {"in", "out"} & set(roles) and "source" not in roles:
        raise ValueError(f"no column holds the degree={degree!r} asked for; leave degree out")
    return role


def _guess_kind(
    sample: Sample,
    roles: dict[str, int],
    degree: str | None,
    says_edges: bool,
    options: EdgeOptions,
) -> str:
    if "source" in roles and "target" in roles:
        return "edges"
    line, names = sample.header or (sample.rows[0].line, [])
    if degree and "count" in roles:
        return "counts"
    if degree:
        cells = sample.column(roles[degree])
        if len(names) > 1 and len(set(cells)) == len(cells):
            raise ValueError(
                f"line {line} names no column of counts, yet no degree repeats; "
                "pass kind='counts', or kind='degrees' if each row is a node"
            )
        return "degrees"
    if sample.width == 1 and len(names) < 2 and "count" not in roles:
        return "degrees"
    if {"id", "label"} <= set(map(plain, names[:2])) or roles.get("count") in (0, 1):
        raise ValueError(
            f"line {line} names neither edges nor degrees; name the columns source and target, "
            "or degree and count, or pass kind"
        )
    if says_edges:
        return "edges"
    _refuse_other_shapes(sample)
    if options.directed is None and _could_be_counts(sample):
        raise ValueError(
            f"the columns from line {sample.rows[0].line} on could be edges or a table of degrees; "
            "pass kind='edges', kind='counts' (degree, count) or kind='degrees' (node, degree)"
        )
    return "edges"


def _refuse_other_shapes(sample: Sample) -> None:
    """Refuse rows whose first two cells would pass for an edge, though they are none."""
    widest = max(sample.rows, key=lambda row: len(row.cells))
    size, numeric = len(widest.cells), sample.is_numeric(1)
    ragged = next((row for row in sample.rows if 1 < len(row.cells) != sample.width), None)
    if ragged and (size > _WIDEST_EDGE if numeric else sample.separator == BLANKS):
        fault = f"line {ragged.line} has {len(ragged.cells)} cells and most have {sample.width}, "
        fault += "as in an adjacency list or in names with unquoted spaces"
    elif size > _WIDEST_EDGE and len(sample.rows) <= size and numeric:
        fault = f"line {widest.line} has {size} cells, as in a matrix or a row of degrees"
    else:
        return
    raise ValueError(
        f"{fault}; put one edge or degree on each line, or pass kind='edges' to use two columns"
    )


def _could_be_counts(sample: Sample) -> bool:
    """Return whether one of the first two columns could list each degree once."""
    pairs = [row.cells[:2] for row in sample.rows if len(row.cells) > 1]
    numbers = [pair for pair in pairs if all(map(is_number, pair))]
    if 2 * len(numbers) <= len(pairs):
        return False
    first, second = table = np.array(numbers, float).T
    if table.min() < 0 or first.max() > MAX_DEGREE:
        return False
    for new, old in (first, second), (second, first):
        # A growing tree lists each node once too, but always beside an earlier one.
        if len(new) >= 5 and new[0] <= 2 and (np.diff(new) == 1).all() and (old < new).all():
            return False
    rises = [(np.diff(column) > 0).all() for column in table]
    if sample.width > 2:
        return bool(rises[0] and len(first) >= 10 and second[0] > second[-1])
    # Chance keeps the start of a large shuffled edge list free of repeats.
    is_whole_file = len(sample.rows) + len(sample.titles) + 1 < SAMPLE_ROWS
    has_no_repeats = len(set(first)) == len(first)
    return bool(
        (has_no_repeats and (is_whole_file or rises[0] or (np.diff(first) < 0).all()))
        or (rises[1] and first[0] > first[-1])
    )


def _edge_columns(sample: Sample, names: list[str], roles: dict[str, int]) -> dict[str, int]:
    ends = [roles[role] for role in ("source", "target") if role in roles]
    if len(ends) < 2:
        # An unnamed first column is the index that pandas and R write.
        start = int(len(names) > 2 and not names[0])
        if sample.header and (roles.get("type") in (0, 1) or "weight" in map(plain, names[:2])):
            raise ValueError(
                f"line {sample.header.line} does not name both ends of an edge; "
                "name two columns source and target"
            )
        swapped = roles.get("target") == start or roles.get("source") == start + 1
        ends = [start + swapped, start + 1 - swapped]
    columns = {"source": ends[0], "target": ends[1]}
    return columns | {"type": roles["type"]} if "type" in roles else columns


def _table_columns(
    sample: Sample, roles: dict[str, int], degree: str | None, kind: str
) -> dict[str, int]:
    if kind == "degrees":
        if degree is None and sample.width > 2:
            raise ValueError(
                f"line {sample.rows[0].line} has {sample.width} cells; "
                "add a header that names one column degree"
            )
        return {"degree": roles[degree] if degree else sample.width - 1}
    at = roles[degree] if degree else int(roles.get("count") == 0)
    return {"degree": at, "count": roles.get("count", at + 1 if at + 1 < sample.width else 1 - at)}
