"""A text file as a table."""

import re
from collections import deque
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import chain, islice

import pandas as pd

from nx_gpa.data.cells import is_number, shown
from nx_gpa.data.direction import plural
from nx_gpa.data.files.declarations import read_declarations
from nx_gpa.data.files.opening import (
    find_header,
    find_separator,
    names_columns,
    opening_lines,
    split_line,
    usual_width,
)
from nx_gpa.data.files.rows import Dialect, Parsed, name_line, parse_block, row_starts
from nx_gpa.data.files.text import Block, checked
from nx_gpa.data.ids import Column
from nx_gpa.data.options import BLANKS, Reading
from nx_gpa.data.tables.names import find_roles
from nx_gpa.data.tables.table import OPENING_ROWS, WIDEST_EDGE, Table
from nx_gpa.data.times import CLOCK
from nx_gpa.support.messages import Message, Option, refusal

_THREADS = 2


@dataclass(kw_only=True)
class TextTable(Table):
    """`blocks` yields the file anew at each call, and the data start on `first_line`."""

    blocks: Callable[[], Iterator[Block]]
    dialect: Dialect
    first_line: int
    header_line: int
    comments: int
    rows_by_block: list[int] = field(default_factory=list)

    def read(
        self, ids: Collection[int], values: Collection[int] = ()
    ) -> tuple[dict[int, Column], dict[int, pd.Series]]:
        columns, parts = {at: Column() for at in ids}, {at: list[pd.Series]() for at in values}
        for parsed in self._parsed(ids, values):
            for at, column in columns.items():
                column.add(parsed.ids[at])
            for at, part in parts.items():
                part.append(parsed.values[at])
            self.rows_by_block.append(parsed.n_rows)
            self.comments += parsed.comments
            self.last_row = parsed.last_row or self.last_row
        if self.comments:
            self.notes.append(f"skipped {plural(self.comments, 'comment line')}")
        series = {at: pd.concat(part, ignore_index=True) for at, part in parts.items()}
        return {at: column.close() for at, column in columns.items()}, series

    def place(self, row: int) -> str:
        if row < 0:
            return f"line {self.header_line}"
        # The file is read again, so that a good one need not keep its text or its line numbers.
        for block, n_rows in zip(self._data(), chain(self.rows_by_block, [row + 1]), strict=False):
            if row < n_rows:
                block = self.dialect.cleaned(block)[0]
                return name_line(block, next(islice(row_starts(block.text), row, None), 0))
            row -= n_rows
        return f"line {self.first_line}"

    def _data(self) -> Iterator[Block]:
        for block in map(checked, self.blocks()):
            above = max(self.first_line - block.line, 0)
            yield Block(block.line + above, "".join(block.text.split("\n", above)[above:]))

    def _parsed(self, ids: Collection[int], values: Collection[int]) -> Iterator[Parsed]:
        """Parse blocks in order, a few at a time: the parser works without the GIL."""
        with ThreadPoolExecutor(_THREADS) as pool:
            pending: deque[Future[Parsed]] = deque()
            for block in self._data():
                pending.append(pool.submit(parse_block, block, self.dialect, ids, values))
                if len(pending) > _THREADS:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()


def text_table(blocks: Callable[[], Iterator[Block]], name: str, options: Reading) -> TextTable:
    """Find the layout of a file from its opening lines."""
    comments, lines, hashtags = opening_lines(_opening_text(blocks()))
    declared, used = read_declarations(name, comments, next(iter(lines.items()), (1, "")))
    lines = {number: line for number, line in lines.items() if number not in used}
    separator = options.sep or find_separator(list(lines.values()))
    numbers, rows = list(lines), [split_line(line, separator) for line in lines.values()]
    n_above, has_header = find_header(rows, separator, options)
    above, rows = numbers[:n_above], rows[n_above:]
    header_line = above.pop() if has_header and above else 0
    names = split_line(lines[header_line], separator) if header_line else []
    if comments and not has_header and options.header is not False:
        # SNAP and numpy.savetxt write the header as a comment.
        row = split_line(comments[max(comments)].strip("#% \t\n"), separator)
        if len(row) == usual_width(rows) and names_columns(row, rows, separator, options):
            header_line, names = max(comments), row
    if not rows and not declared.nodes:
        raise ValueError("the file holds no edges or degrees; check that it was saved whole")
    if not options.vouches_for_edges and not {"source", "target"} <= set(find_roles(names)):
        _refuse_other_text(dict(zip(numbers[n_above:], rows, strict=True)), separator, names)
    width = max(usual_width(rows), len(names) if separator != BLANKS else 0) if rows else 2
    opening = [
        [row[at] if at < len(row) else "" for row in rows]
        for at in range(max(width, *map(len, rows), 0))
    ]
    names = _aligned(names, opening[:width], lines.get(numbers[n_above], "") if rows else "")
    notes = []
    if above:
        notes.append(
            f"skipped {plural(len(above), 'line')} above the data, from {shown(lines[above[0]])}"
        )
    if (
        not names
        and options.header is None
        and separator == ","
        and width > 1
        and rows[:1] == [list(map(str, range(width)))]
    ):
        cure = Option("header", True)
        notes.append(Message("read the first row as data; if it is pandas' header, pass ", cure))
    return TextTable(
        names,
        opening,
        from_text=True,
        declared=declared,
        notes=notes,
        comma_separated=separator == ",",
        blocks=blocks,
        dialect=Dialect.of(
            separator, opening, max(width, len(names)), bool(names), hashtags, options
        ),
        first_line=max([0, *comments, *used, *above, header_line]) + 1,
        header_line=header_line,
        comments=len(set(comments) - used - {header_line}),
    )


def _opening_text(blocks: Iterator[Block]) -> str:
    """Return the first block, and the next one too if that has few rows."""
    text = checked(next(blocks)).text
    if text.count("\n") - text.count("\n#") - text.count("\n%") < OPENING_ROWS:
        text += "".join(checked(block).text for block in islice(blocks, 1))
    return text


def _aligned(names: list[str], columns: list[list[str]], first_line: str) -> list[str]:
    """Return a name for each column, where the header is one short."""
    if not names or len(names) != len(columns) - 1:
        return names
    for at, cells in enumerate(columns[1:], 1):
        if all(map(CLOCK.fullmatch, cells)):  # A blank has split a date from its time of day.
            return [*names[:at], "time of day", *names[at:]]
    # R's write.table gives its row names no header, and quotes them unless it is told not to.
    first, last = columns[0], columns[min(2, len(columns) - 1)]
    counts_rows = first == [str(row + 1) for row in range(len(first))]
    may_be_nodes = 10 * len(set(last)) > len(last) and all(
        len(c) < 9 and "." not in c for c in last
    )
    is_quoted = re.match(r'"\d+"\W', first_line) and len(set(first)) == len(first)
    return ["", *names] if is_quoted or (counts_rows and may_be_nodes) else names


def _refuse_other_text(rows: dict[int, list[str]], separator: str, names: list[str]) -> None:
    """Refuse lines whose first two cells would pass for an edge, though they are none."""
    width, widest = usual_width(list(rows.values())), max(map(len, rows.values()), default=0)
    ragged = next((line for line, row in rows.items() if 1 < len(row) != width), None)
    is_text = not all(is_number(row[0]) for row in rows.values())
    lists_neighbours = widest > (WIDEST_EDGE if width > 1 else 2) and not (names or is_text)
    if ragged and (lists_neighbours or (is_text and separator == BLANKS)):
        problem = (
            f"line {ragged} has {len(rows[ragged])} cells and most have {width}, as in an "
            "adjacency list or in names with unquoted spaces; put one edge on each line, or pass "
        )
        raise refusal(problem, Option("kind", "edges"), " to use the first two columns")
    if rows and all(re.fullmatch(r"[(\[].* .*[)\]],?", " ".join(row)) for row in rows.values()):
        raise ValueError(f"line {min(rows)} is in brackets; remove them from each line")
