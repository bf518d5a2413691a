"""Node ids of any spelling, numbered from 0."""

import re
import unicodedata

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nx_gpa.data.files.cells import shown, whole_value
from nx_gpa.data.files.rows import Rows

_ROUNDED = re.compile(r"\d[.,]\d{1,5}E\+(1[1-9]|[2-9]\d)")
# Hexadecimal hashes such as 12e45 are names, though they would pass for numbers.
_HEXADECIMAL = re.compile(r"\d+[eE]\d+")
_WORD_BASE = -(2**63)
_SMALLEST_INTEGER = _WORD_BASE + 2**32


class NodeIds:
    """Gives each id a 64-bit code: an integer is its own, and words take the lowest ones."""

    def __init__(self) -> None:
        self._codes: dict[str | int, int] = {}
        self._first_word: tuple[Rows, int] | None = None

    def encode(self, rows: Rows) -> np.ndarray:
        """Return the codes of the two ends of each edge."""
        codes = rows.keys
        if rows.words is not None:
            known = self._codes.get
            lookup = [known(word) or self._code(rows, at) for at, word in enumerate(rows.words)]
            codes = np.array(lookup, np.int64)[codes]
        is_small = codes.size and codes.min() >= 0 and codes.max() < 2**31
        return codes.astype(np.int32) if is_small else codes

    def refuse_stray_words(self, n_nodes: int) -> None:
        """Refuse a few words among numbers: a total, a missing value or a second header."""
        words = len(self._codes)
        if self._first_word and words <= max(2, n_nodes // 1000) and n_nodes > 2 * words:
            rows, at = self._first_word
            raise rows.fault(
                rows.first_row(at),
                "has a word where other lines have numbers; remove it, "
                "or pass kind='edges' if the word is a node",
            )

    def _code(self, rows: Rows, at: int) -> int:
        word = (rows.words or [])[at]
        name: str | int
        if _ROUNDED.fullmatch(word):
            raise rows.fault(
                rows.first_row(at),
                f"has an id that a spreadsheet rounded, {shown(word)}; export the ids as text",
            )
        value = None if _HEXADECIMAL.fullmatch(word) else whole_value(word)
        if value is None:
            name = unicodedata.normalize("NFC", word).replace("\N{NO-BREAK SPACE}", " ")
            self._first_word = self._first_word or (rows, at)
        elif _SMALLEST_INTEGER <= value < 2**63:
            return value
        else:
            name = value
        return self._codes.setdefault(name, _WORD_BASE + len(self._codes))


def renumber(blocks: list[np.ndarray]) -> NDArray[np.bool_]:
    """Replace codes with small numbers, in place, and mark the numbers that are in use."""
    held = [block for block in blocks if block.size]
    if not held:
        return np.zeros(0, bool)
    least = min(int(block.min()) for block in held)
    span = max(int(block.max()) for block in held) - least + 1
    if span <= min(sum(block.size for block in held), 2**30):
        used = np.zeros(span, bool)
        for block in held:
            block -= least
            used[block.ravel()] = True
        return used
    numbers, distinct = pd.factorize(np.concatenate(held, axis=None), size_hint=2**16)
    start = 0
    for block in held:
        block[:] = numbers[start : start + block.size].reshape(block.shape)
        start += block.size
    return np.ones(len(distinct), bool)
