"""What the rows of a text table hold, and in which columns."""

import re
from dataclasses import dataclass, replace

from nx_gpa.data.columns import find_roles, plain
from nx_gpa.data.direction import EdgeOptions, plural
from nx_gpa.data.files.cells import shown
from nx_gpa.data.files.declarations import Declared, read_declarations
from nx_gpa.data.files.sample import BLANKS, Row, Sample, opening_lines, take_sample
from nx_gpa.data.files.shapes import could_be_table, refuse_other_shapes, without_row_names
from nx_gpa.data.files.text import Block

_EDGE_FILE_NAME = re.compile(r"^out\.(?!txt|csv|tsv|dat)|\.(edges|edgelist|el|ncol)(\.|$)", re.I)


@dataclass(frozen=True)
class Layout:
    """How to parse a table.

    `columns` gives the position of each role: source, target, type and value for edges, or degree
    and count. A row with more than `width` cells is a fault, where there is a width.
    `possible_header` quotes a first row that only the whole file can tell from a header.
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
    possible_header: str | None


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
    sample, skipped = without_row_names(sample, lines)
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
    width: int | None = skipped + max(len(names), sample.width, max(columns.values()) + 1)
    if kind == "edges" and (numeric or not names or sample.separator == BLANKS):
        width = None

    notes = []
    if titles := sample.titles:
        title = shown(" ".join(titles[0].cells))
        notes.append(f"skipped {plural(len(titles), 'line')} above the data, from {title}")
    spelled = [shown(names[at]) if at < len(names) else str(skipped + at + 1) for at in used]
    origin = f"column{'s' * (len(used) - 1)} {' and '.join(spelled)}"
    columns = {role: skipped + at for role, at in columns.items()}
    doubtful = None if names or numeric else shown(lines[sample.rows[0].line])
    layout = Layout(
        kind, sample.separator, columns, width, numeric, declared, degree, origin, notes, doubtful
    )
    above += [row.line for row in [*titles, sample.header] if row]
    rest = first.text.split("\n", max(above))[max(above) :]
    return layout, Block(max(above) + 1, "".join(rest))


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
        if any(len(row.cells) > 2 for row in sample.rows):
            refuse_other_shapes(sample)
        return "degrees"
    if {"id", "label"} <= set(map(plain, names[:2])) or roles.get("count") in (0, 1):
        raise ValueError(
            f"line {line} names neither edges nor degrees; name the columns source and target, "
            "or degree and count, or pass kind"
        )
    if says_edges:
        return "edges"
    refuse_other_shapes(sample)
    if options.directed is None and could_be_table(sample):
        raise ValueError(
            f"the columns from line {sample.rows[0].line} on could be edges or a table of degrees; "
            "pass kind='edges', kind='counts' (degree, count) or kind='degrees' (node, degree)"
        )
    return "edges"


def _edge_columns(sample: Sample, names: list[str], roles: dict[str, int]) -> dict[str, int]:
    ends = [roles[role] for role in ("source", "target") if role in roles]
    if len(ends) < 2:
        if sample.header and (roles.get("type") in (0, 1) or "weight" in map(plain, names[:2])):
            raise ValueError(
                f"line {sample.header.line} does not name both ends of an edge; "
                "name two columns source and target"
            )
        ends = [1, 0] if roles.get("target") == 0 or roles.get("source") == 1 else [0, 1]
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
