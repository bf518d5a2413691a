"""Blocks of text as columns, on pandas' C parser."""

import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from nx_gpa.data.cells import is_number, shown
from nx_gpa.data.files.layout import Layout
from nx_gpa.data.files.opening import SHEET_ERROR
from nx_gpa.data.files.text import Block
from nx_gpa.data.options import BLANKS, Reading
from nx_gpa.data.tables.names import find_roles
from nx_gpa.data.tables.nodes import OPEN_QUOTE

# Text up to this many bytes is parsed into arrays, with no Python object for each cell.
_WIDEST_BYTES = 128
COMMENT_NOTE = "skipped {} of comments"
_OF_DEGREES = {"degree", "in", "out"}
# A guess from the first rows, which each block checks.
_LIKE_INT64 = re.compile(r"-?(0|[1-9]\d{0,18})")
_RECORD = re.compile(r'(?:(?<![^\s,;|])"(?:[^"]|"")*+"|.)*+\n?')


@dataclass(frozen=True)
class Dialect:
    """How to parse the rows of one file.

    `widths` has the bytes to allow for each column's cells, or 0 for integers. Rows with more than
    `most_cells` are counted, or if `is_strict` refused, as an unquoted separator would shift them.
    """

    separator: str
    widths: tuple[int, ...]
    most_cells: int | None
    is_strict: bool
    comment: re.Pattern[str]

    @classmethod
    def of(cls, layout: Layout, hashtags: bool, options: Reading) -> "Dialect":
        """Return the dialect of a file that opens in this way."""
        separator, opening, width = layout.separator, layout.opening, layout.width
        widths = tuple(
            0 if all(map(_LIKE_INT64.fullmatch, cells)) else max(len(c.encode()) for c in cells) + 3
            for cells in opening
        )
        is_numeric = all(is_number(cell) for cells in opening[:2] for cell in cells if cell)
        if is_numeric:
            comment = rf'[#%](?<!\S.)(?!{SHEET_ERROR})(?:(?<=^.).*|[^"\n]*$)'
        elif separator != BLANKS:  # "#python,#rust" joins two hashtags.
            comment = rf"^[ \t]*[#%](?!\w.*{re.escape(separator)}).*"
        else:
            comment = r"^[ \t]*(%|#(?!\w)).*" if hashtags else r"^[ \t]*[#%].*"
        most_cells = width if layout.names or width == 1 else len(opening)
        # Neither numbers nor, as a rule, text hold a tab, so spare cells after them shift nothing.
        is_safe = separator == "\t" or (separator == BLANKS and options.vouches_for_edges)
        is_safe |= is_numeric and not (
            layout.names and find_roles(layout.names).keys() & _OF_DEGREES
        )
        is_strict = not is_safe or width == 1 or options.kind in ("degrees", "counts")
        # Spare cells are weights, times or repeats, which plain degrees can do without.
        matters = is_strict or options.keep_edges or options.multigraph
        return cls(
            separator, widths, most_cells if matters else None, is_strict, re.compile(comment, re.M)
        )

    def cleaned(self, block: Block) -> tuple[Block, int]:
        """Return a block with its comments and empty cells made blank lines, and count comments."""
        text, comments = block.text, 0
        if "#" in text or "%" in text:
            starts = re.compile(r"(?m)^[ \t]*[#%]")
            before, text = len(starts.findall(text)), self.comment.sub("", text)
            comments = before - len(starts.findall(text))
        if self.separator != BLANKS:
            marks = self.separator + ' "'
            if text[:1] in marks or any(f"\n{mark}" in text for mark in marks):
                text = re.sub(rf'(?m)^(?:[ \t{re.escape(self.separator)}]|"")+$', "", text)
        return Block(block.line, text), comments


class Parsed(NamedTuple):
    """The rows of one block: ids as integers, bytes or strings, and values as pandas reads them.

    `unread` counts the lines that were not read, or not in full, by the note that they get.
    """

    ids: dict[int, np.ndarray]
    values: dict[int, pd.Series]
    n_rows: int
    unread: Counter[str]
    last_row: str


def parse_block(
    block: Block, dialect: Dialect, ids: Collection[int], values: Collection[int]
) -> Parsed:
    """Parse ids as integers if that loses nothing, and else as text."""
    block, comments = dialect.cleaned(block)
    data = block.text.encode()
    widths = {at: dialect.widths[at] for at in ids}
    if not all(widths.values()) and _has_leading_zeros(data):
        widths = {at: width or 24 for at, width in widths.items()}
    spare = dialect.most_cells
    while True:
        types = {at: _text_type(width) for at, width in widths.items() if width}
        types |= {} if spare is None else {spare: "S1"}
        cells = _read_csv(data, block, dialect, {*ids, *values, *types}, types)
        columns = {at: np.asarray(cells[at], types.get(at)) for at in ids}
        unfit = [at for at in ids if not _holds_whole_cells(columns[at], widths[at])]
        if not unfit:
            break
        widths |= {at: 4 * widths[at] or 24 for at in unfit}
    # networkx's attributes and trailing comments are no cells.
    extra = ~np.isin(np.asarray(cells.get(spare, []), "S1"), [b"", b"{", b"#", b"%", b" "])
    if dialect.is_strict and extra.any():
        start = next(islice(row_starts(block.text), int(extra.argmax()), None))
        problem = f"has more cells than the {spare} expected; quote or remove them"
        raise ValueError(f"{name_line(block, start)} {problem}")
    last_row = block.text[-1000:].rstrip().rpartition("\n")[2]
    unread = Counter({COMMENT_NOTE: comments})
    unread["did not read the last cells of {}, which the first rows lack"] = int(extra.sum())
    if b'"' in data and data.count(b"\n") > len(cells):
        filled = sum(1 for line in data.split(b"\n") if line.strip())
        unread["took {} for parts of quoted cells; check the quotes"] = filled - len(cells)
    found = {at: _as_values(cells[at]) for at in values}
    return Parsed(columns, found, len(cells), unread, last_row)


def _as_values(cells: pd.Series) -> pd.Series:
    """Return a column as text if it was parsed as bytes, to be tried as ids too."""
    return cells.map(bytes.decode) if len(cells) and isinstance(cells.iloc[0], bytes) else cells


def row_starts(text: str) -> Iterator[int]:
    """Yield where each row starts; a quoted cell may span lines."""
    return (record.start() for record in _RECORD.finditer(text) if record[0].strip(" \t\n"))


def name_line(block: Block, start: int) -> str:
    """Number and quote the line that starts at a position."""
    text = block.text[start : start + 100].partition("\n")[0]
    return f"line {block.line_at(start)} ({shown(text)})"


def _text_type(width: int) -> Any:
    return f"S{-(-width // 8) * 8}" if width <= _WIDEST_BYTES else object


def _holds_whole_cells(cells: np.ndarray, width: int) -> bool:
    """Return whether no cell was rounded to a float, or cut short."""
    if cells.dtype.kind == "S":
        return (
            not np.ascontiguousarray(cells)
            .view(np.uint8)[cells.itemsize - 1 :: cells.itemsize]
            .any()
        )
    return bool(width) or cells.dtype == np.int64


def _has_leading_zeros(data: bytes) -> bool:
    """Return whether a cell may be like 007, which pandas would read as 7 without a word."""
    codes = np.frombuffer(b"\n" + data + b"\n", np.uint8)
    is_digit = codes - np.uint8(ord("0")) < 10
    found = np.flatnonzero((codes[1:-1] == ord("0")) & is_digit[2:] & ~is_digit[:-2])
    return not np.isin(codes[found], list(b".:-/")).all()


def _read_csv(
    data: bytes, block: Block, dialect: Dialect, columns: set[int], types: dict[int, Any]
) -> pd.DataFrame:
    # The parser takes its number of columns from the first row, so one is supplied.
    first_row = dialect.separator.join("0" * (max(columns) + 1))
    try:
        return pd.read_csv(
            io.BytesIO(f"{first_row}\n".encode() + data),
            sep=r"\s+" if dialect.separator == BLANKS else dialect.separator,
            header=None,
            usecols=sorted(columns),
            dtype=types,
            na_filter=False,
            skipinitialspace=True,
            low_memory=False,
        ).iloc[1:]
    except pd.errors.ParserError:
        records = _RECORD.finditer(block.text)
        start = next((each.start() for each in records if each[0].count('"') % 2), 0)
        raise ValueError(f"{name_line(block, start)} {OPEN_QUOTE}") from None
