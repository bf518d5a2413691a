"""Blocks of text as columns, on pandas' C parser."""

import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from nx_gpa.data.files.cells import shown
from nx_gpa.data.files.layout import Layout
from nx_gpa.data.files.sample import BLANKS, SHEET_ERROR
from nx_gpa.data.files.text import Block

_THREADS = 2
_KEY_ROLES = ("source", "target", "degree", "count")
_OPEN_QUOTE = "opens a quote that it does not close; close or remove the quote"


@dataclass(frozen=True)
class Rows:
    """The rows of one block.

    `keys` has one row for each column of ids, degrees or counts. It holds the integers themselves,
    or where there are `words`, positions among those. `extra` is the Type or value column.
    """

    keys: np.ndarray
    words: list[str] | None
    extra: pd.Series | None
    block: Block
    layout: Layout

    def fault(self, row: int, problem: str) -> ValueError:
        """Return an error that names the line of a row."""
        lines = _text_cells(self.block, self.layout).index
        return _fault(self.block, int(lines[row]), problem)

    def first_row(self, word: int) -> int:
        """Return the first row that holds one of the words."""
        return int((self.keys == word).any(axis=0).argmax())


def parse_blocks(blocks: Iterable[Block], layout: Layout) -> Iterator[Rows]:
    """Parse blocks in order, a few at a time: the parser works without the GIL."""
    with ThreadPoolExecutor(_THREADS) as pool:
        pending: deque[Future[Rows]] = deque()
        for block in blocks:
            pending.append(pool.submit(_parse, block, layout))
            if len(pending) > _THREADS:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _parse(block: Block, layout: Layout) -> Rows:
    block = Block(block.line, _without_comments(block.text, layout))
    keys = [at for role, at in layout.columns.items() if role in _KEY_ROLES]
    extra = layout.columns.get("type", layout.columns.get("value"))
    if layout.numeric and (cells := _integer_cells(block, layout, keys)) is not None:
        words, table = None, np.stack([cells[at].to_numpy() for at in keys])
    else:
        cells = _text_cells(block, layout)
        codes, distinct = pd.factorize(np.concatenate([cells[at].to_numpy() for at in keys]))
        words, table = [word.strip() for word in distinct], codes.reshape(len(keys), -1)
    rows = Rows(table, words, None if extra is None else cells[extra], block, layout)
    for at, word in enumerate(words or ()):
        if not word:
            lacking = " or ".join(role for role in layout.columns if role in _KEY_ROLES)
            raise rows.fault(rows.first_row(at), f"lacks a {lacking}; complete or remove it")
        if "\n" in word:
            raise rows.fault(rows.first_row(at), _OPEN_QUOTE)
    return rows


def _without_comments(text: str, layout: Layout) -> str:
    if "#" not in text and "%" not in text:
        return text
    if layout.numeric:
        return re.sub(rf'(?m)[#%](?<!\S.)(?!{SHEET_ERROR})(?:(?<=^.).*|[^"\n]*$)', "", text)
    if layout.separator == BLANKS:
        return re.sub(r"(?m)^[ \t]*[#%].*", "", text)
    # "#python,#rust" joins two hashtags.
    return re.sub(rf"(?m)^[ \t]*[#%](?!\w.*{re.escape(layout.separator)}).*", "", text)


def _integer_cells(block: Block, layout: Layout, keys: list[int]) -> pd.DataFrame | None:
    """Return the cells if every key is an integer. Types are inferred, so none is via float."""
    used = None if layout.width else list(layout.columns.values())
    try:
        cells = _read_csv(block, layout, layout.width or 0, usecols=used)
    except pd.errors.ParserError:
        return None
    return cells if all(cells[at].dtype == np.int64 for at in keys) else None


def _text_cells(block: Block, layout: Layout) -> pd.DataFrame:
    """Return the rows that are not empty, as text, indexed by their place in the block."""
    used = list(range(layout.width + 1)) if layout.width else sorted(layout.columns.values())
    try:
        cells = _read_csv(
            block, layout, used[-1] + 1, usecols=used, dtype=object, skip_blank_lines=False
        )
    except pd.errors.ParserError as error:
        row = re.search(r"starting at row (\d+)", str(error))
        raise _fault(block, int(row[1]) if row else 1, _OPEN_QUOTE) from None
    if layout.width:
        for row, cell in cells[layout.width][cells[layout.width] != ""].items():
            if cell.strip():
                problem = f"has more cells than the {layout.width} expected; quote or remove them"
                raise _fault(block, row, problem)
    filled = np.zeros(len(cells), bool)
    for at in used:
        filled[~filled] = [bool(cell.strip()) for cell in cells[at].to_numpy()[~filled]]
    return cells[filled]


def _read_csv(block: Block, layout: Layout, width: int, **options: Any) -> pd.DataFrame:
    # The parser takes its number of columns from the first row, so one is supplied.
    first_row = layout.separator.join("0" * max(width, max(layout.columns.values()) + 1))
    return pd.read_csv(
        io.BytesIO(f"{first_row}\n{block.text}".encode()),
        sep=r"\s+" if layout.separator == BLANKS else layout.separator,
        header=None,
        na_filter=False,
        skipinitialspace=True,
        low_memory=False,
        **options,
    ).iloc[1:]


def _fault(block: Block, row: int, problem: str) -> ValueError:
    """Name the line on which a row starts, counting rows from 1; quoted cells may span lines."""
    records = re.finditer(r'(?:(?<![^\s,;|])"(?:[^"]|"")*+"|.)*+\n?', block.text)
    start = next((match.start() for at, match in enumerate(records, 1) if at == row), 0)
    text = block.text[start : start + 100].partition("\n")[0]
    return ValueError(f"line {block.line_at(start)} ({shown(text)}) {problem}")
