"""What the text of one cell spells."""

import re
from decimal import Decimal

import numpy as np

NUMBER = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,3})?"
_NUMBER = re.compile(NUMBER)
_LONGEST_NUMBER = 60


def is_number(cell: str) -> bool:
    """Return whether a cell is a decimal number."""
    return len(cell) <= _LONGEST_NUMBER and _NUMBER.fullmatch(cell) is not None


def whole_value(cell: str) -> int | None:
    """Return the exact integer that a cell spells, as 12, 12.0 and 1.2e1 do; else None."""
    if not is_number(cell):
        return None
    if cell.isdecimal():
        return int(cell)
    number = Decimal(cell)
    return int(number) if number == int(number) else None


def shown(cell: object) -> str:
    """Quote a cell for a one-line message."""
    text = str(cell)
    return repr(text if len(text) <= 40 else f"{text[:40]}...")


def whole_numbers(labels: np.ndarray, *, fractions: bool = False) -> np.ndarray:
    """Return the number that each cell spells, or -1. With `fractions`, those count as 0."""
    if labels.dtype.kind == "i":
        return labels
    texts = [cell.decode() if isinstance(cell, bytes) else str(cell) for cell in labels.tolist()]
    return np.array([_whole_number(text.strip(), fractions) for text in texts], np.int64)


def _whole_number(cell: str, fractions: bool) -> int:
    # In much of the world 1.000 is a thousand.
    value = None if re.fullmatch(r"[1-9]\d{0,2}\.000", cell) else whole_value(cell)
    if value is None:
        return 0 if fractions and is_number(cell) else -1
    return value if 0 <= value < 2**63 else -1
