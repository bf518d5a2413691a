"""What the text of one cell spells."""

import re
from decimal import Decimal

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
    number = Decimal(cell)
    return int(number) if number == int(number) else None


def shown(cell: object) -> str:
    """Quote a cell for a one-line message."""
    text = str(cell)
    return repr(text if len(text) <= 40 else f"{text[:40]}...")
