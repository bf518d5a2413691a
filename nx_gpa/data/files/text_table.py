"""A text file as a table."""

from collections import Counter, deque
from collections.abc import Collection, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import chain, islice

import pandas as pd

from nx_gpa.data.direction import plural
from nx_gpa.data.files.declarations import read_declarations
from nx_gpa.data.files.layout import find_layout
from nx_gpa.data.files.opening import opening_lines
from nx_gpa.data.files.rows import COMMENT_NOTE, Dialect, Parsed, name_line, parse_block, row_starts
from nx_gpa.data.files.text import Block, Blocks, checked
from nx_gpa.data.ids import Column
from nx_gpa.data.options import Reading
from nx_gpa.data.tables.table import OPENING_ROWS, Table

_THREADS = 2


@dataclass(kw_only=True)
class TextTable(Table):
    """The data start on `first_line`."""

    blocks: Blocks
    dialect: Dialect
    first_line: int
    header_line: int
    unread: Counter[str]
    rows_by_block: list[int] = field(default_factory=list)

    def read(
        self, ids: Collection[int], values: Collection[int] = ()
    ) -> tuple[dict[int, Column], dict[int, pd.Series]]:
        columns, parts = {at: Column() for at in ids}, {at: list[pd.Series]() for at in values}
        with ThreadPoolExecutor(2 * _THREADS + 1) as pool:
            for parsed in self._parsed(pool, ids, values):
                list(pool.map(Column.add, columns.values(), parsed.ids.values()))
                for at, part in parts.items():
                    part.append(parsed.values[at])
                self.rows_by_block.append(parsed.n_rows)
                self.unread += parsed.unread
                self.last_row = parsed.last_row or self.last_row
            list(pool.map(Column.close, columns.values()))
        self.notes += [note.format(plural(count, "line")) for note, count in self.unread.items()]
        series = {at: pd.concat(part, ignore_index=True) for at, part in parts.items()}
        return columns, series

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

    def _parsed(
        self, pool: ThreadPoolExecutor, ids: Collection[int], values: Collection[int]
    ) -> Iterator[Parsed]:
        """Parse blocks in order, a few at a time: the parser works without the GIL."""
        pending: deque[Future[Parsed]] = deque()
        for block in self._data():
            pending.append(pool.submit(parse_block, block, self.dialect, ids, values))
            if len(pending) > _THREADS:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def text_table(blocks: Blocks, name: str, options: Reading) -> TextTable:
    """Find the layout of a file from its opening lines."""
    comments, lines, hashtags = opening_lines(_opening_text(blocks()))
    declared, used = read_declarations(name, comments, next(iter(lines.items()), (1, "")))
    lines = {number: line for number, line in lines.items() if number not in used}
    layout = find_layout(comments, lines, options)
    if not layout.opening[0] and not declared.nodes:
        raise ValueError("the file holds no edges or degrees; check that it was saved whole")
    return TextTable(
        layout.names,
        layout.opening,
        from_text=True,
        declared=declared,
        notes=layout.notes,
        comma_separated=layout.separator == ",",
        blocks=blocks,
        dialect=Dialect.of(layout, hashtags, options),
        first_line=max([layout.last_above, *used]) + 1,
        header_line=layout.header_line,
        unread=Counter({COMMENT_NOTE: len(set(comments) - used - {layout.header_line})}),
    )


def _opening_text(blocks: Iterator[Block]) -> str:
    """Return the first block, and the next one too if that has few rows."""
    text = checked(next(blocks)).text
    if text.count("\n") - text.count("\n#") - text.count("\n%") < OPENING_ROWS:
        text += "".join(checked(block).text for block in islice(blocks, 1))
    return text
