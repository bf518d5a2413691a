"""The layout of a text table, from its opening lines: where the data start, and their columns."""

import re
from dataclasses import dataclass, replace
from itertools import zip_longest

from nx_gpa.data.cells import is_number, shown
from nx_gpa.data.direction import plural
from nx_gpa.data.files.opening import (
    Lines,
    find_header,
    find_separator,
    names_columns,
    split_line,
    usual_width,
)
from nx_gpa.data.options import BLANKS, Reading
from nx_gpa.data.tables.names import find_roles
from nx_gpa.data.tables.roles import holds_measures
from nx_gpa.data.tables.table import WIDEST_EDGE
from nx_gpa.data.times import CLOCK
from nx_gpa.support.messages import Message, Option, refusal

# A column with fewer different values than this holds weights, not nodes.
_FEW = 10


@dataclass(frozen=True)
class Layout:
    """`opening` has the first cells of each column, and `width` the usual number of columns.

    `header_line` is 0 if there is none. No data stand on or above `last_above`.
    """

    separator: str
    names: list[str]
    opening: list[list[str]]
    width: int
    header_line: int
    last_above: int
    notes: list[str]


def find_layout(comments: Lines, lines: Lines, options: Reading) -> Layout:
    """Split the opening lines into titles, a header and columns."""
    separator = options.sep or find_separator(list(lines.values()))
    cells = {number: split_line(line, separator) for number, line in lines.items()}
    unsaid = replace(options, header=None) if options.header is True else options
    n_above, has_header = find_header(list(cells.values()), separator, unsaid)
    # SNAP and numpy.savetxt write the header as a comment.
    commented = split_line(comments[max(comments)].strip("#% \t\n"), separator) if comments else []
    is_commented = not has_header and len(commented) == usual_width(list(cells.values()))
    if options.header is True and not has_header and not is_commented:
        n_above, has_header = n_above + 1, True
    titles, rows = list(cells)[:n_above], dict(list(cells.items())[n_above:])
    data, width = list(rows.values()), usual_width(list(rows.values()))
    header_line = titles.pop() if has_header and titles else 0
    names = cells.get(header_line, [])
    is_commented &= bool(comments) and options.header is not False
    if is_commented and (options.header or names_columns(commented, data, separator, options)):
        header_line, names = max(comments), commented
    if not options.vouches_for_edges and not {"source", "target"} <= set(find_roles(names)):
        _refuse_other_text(rows, separator, bool(names))

    named = [""] * (len(names) if separator != BLANKS else 0)
    opening = (
        [column for _, *column in zip_longest(named, *data, fillvalue="")] if data else [[], []]
    )
    if data and len(names) == width - 1 > 0:
        names = _with_missing_name(names, opening, lines[min(rows)], header_line, options)
    notes = []
    if titles:
        first = shown(lines[titles[0]])
        notes.append(f"skipped {plural(len(titles), 'line')} above the data, from {first}")
    is_numbered = data[:1] == [list(map(str, range(width)))] and separator == ","
    if is_numbered and not names and options.header is None:
        cure = Option("header", True)
        notes.append(Message("read the first row as data; if it is pandas' header, pass ", cure))
    last_above = max([header_line, *comments, *titles])
    return Layout(separator, names, opening, max(width, len(names)), header_line, last_above, notes)


def _with_missing_name(
    names: list[str], columns: list[list[str]], first_line: str, header_line: int, options: Reading
) -> list[str]:
    """Line up a header that is one name short."""
    for at, cells in enumerate(columns[1:], 1):
        if all(map(CLOCK.fullmatch, cells)):  # A blank has split a date from its time of day.
            return [*names[:at], "time of day", *names[at:]]
    # R and pandas may give their row names no header. R quotes them unless it is told not to.
    first, third = columns[0], set(columns[:3][-1])
    if len(set(first)) < len(first) or not all(map(str.isdecimal, first)):
        return names
    # A growing tree lists each node once too, and then has a few weights, fractions or Unix times.
    is_tree = len(third) < min(_FEW, len(first)) or holds_measures(list(third))
    if first_line.startswith('"') or (first == sorted(first, key=int) and not is_tree):
        return ["", *names]
    if not is_tree and not all(isinstance(at, int) for at in (options.source, options.target)):
        raise refusal(
            f"line {header_line} names one column too few, so the first may hold row names; pass ",
            *(Option("source"), " and ", Option("target"), " as positions from 0"),
        )
    return names


def _refuse_other_text(rows: dict[int, list[str]], separator: str, has_header: bool) -> None:
    """Refuse lines whose first two cells would pass for an edge, though they are none."""
    width, widest = usual_width(list(rows.values())), max(map(len, rows.values()), default=0)
    ragged = next((line for line, row in rows.items() if 1 < len(row) != width), None)
    is_text = not all(is_number(row[0]) for row in rows.values())
    lists_neighbours = widest > (WIDEST_EDGE if width > 1 else 2) and not (has_header or is_text)
    if ragged and (lists_neighbours or (is_text and separator == BLANKS)):
        problem = (
            f"line {ragged} has {len(rows[ragged])} cells and most have {width}, as in an "
            "adjacency list or in names with unquoted spaces; put one edge on each line, or pass "
        )
        raise refusal(problem, Option("kind", "edges"), " to use the first two columns")
    if rows and all(re.fullmatch(r"[(\[].* .*[)\]],?", " ".join(row)) for row in rows.values()):
        raise ValueError(f"line {min(rows)} is in brackets; remove them from each line")
