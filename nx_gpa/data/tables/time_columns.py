"""Which columns of a table give the time of each edge."""

import re

import numpy as np
import pandas as pd

from nx_gpa.data.cells import is_number
from nx_gpa.data.options import Reading
from nx_gpa.data.tables.names import names_time, plain
from nx_gpa.data.tables.table import Table
from nx_gpa.data.times import CLOCK, DATE, parse_times
from nx_gpa.support.messages import Option, refusal

# 1990 to 2039 in Unix time, as seconds, milliseconds, microseconds or nanoseconds.
_UNIX_TIMES = [(6.3e8 * 1000**unit, 2.2e9 * 1000**unit) for unit in range(4)]
# Numbers that never fall and start above this are years or the like, and no sorted weights.
_EARLIEST_TIME = 1000
_AFTER_CLOCK = re.compile(r"[AP]M|UTC|GMT|(?P<offset>[+-]\d{4})", re.I)
_DATE_PARTS = ("year", "month", "day")


def holds_dates(cells: list[str]) -> bool:
    """Return whether cells are dates or times of day, but for gaps."""
    return any(cells) and all(DATE.match(cell) or CLOCK.fullmatch(cell) for cell in cells if cell)


def holds_unix_times(cells: list[str]) -> bool:
    """Return whether cells are numbers that could all be recent Unix times."""
    values = [float(cell) if is_number(cell) else 0 for cell in cells if cell] or [0]
    return any(least < min(values) and max(values) < most for least, most in _UNIX_TIMES)


def time_columns(table: Table, named: int | None, unused: list[int], options: Reading) -> list[int]:
    """Return the column of times, and then any that hold the rest of each date."""
    by_name = {plain(table.name(at)): at for at in unused}
    clocks = [at for at in unused if all(map(CLOCK.fullmatch, table.opening[at]))]
    if options.time is None and set(_DATE_PARTS) <= set(by_name):
        return [by_name[part] for part in _DATE_PARTS]
    ranks = {at: _rank(table, at) + (at == named) for at in unused if at not in clocks}
    best = named if options.time is not None else max(ranks, key=ranks.__getitem__, default=None)
    if best is None or (options.time is None and not ranks[best]):
        return []
    clocks = [at for at in clocks if abs(at - best) == 1 and DATE.match(table.opening[best][0])]
    if clocks and clocks[0] + 1 in unused:
        if (after := _AFTER_CLOCK.fullmatch(table.opening[clocks[0] + 1][0])) and after["offset"]:
            raise table.fault(0, "has a blank before its time zone; put each time in quotes")
        clocks = [clocks[0], *[clocks[0] + 1] * bool(after)]
    return [best, *clocks]


def _rank(table: Table, at: int) -> int:
    """Rank a column as times: by its cells first, and then by its name."""
    cells = table.opening[at]
    values = [float(cell) if is_number(cell) else 0 for cell in cells]
    rises = not table.names and values[0] > _EARLIEST_TIME and values == sorted(values)
    if holds_dates(cells) or holds_unix_times(cells):
        return 4 + 2 * names_time(table.name(at))
    return 2 * (rises or names_time(table.name(at))) + 2 * (plain(table.name(at)) == "year")


def read_times(table: Table, parts: list[pd.Series], skipped: int, options: Reading) -> np.ndarray:
    """Parse the columns that `time_columns` gave, which lack the first `skipped` rows."""
    cells = parts[0]
    if len(parts) > 1:
        joint = "-" if cells.dtype.kind in "iu" else " "
        cells = cells.astype(str).str.cat([part.astype(str) for part in parts[1:]], sep=joint)

    def fault(row: int, problem: str) -> ValueError:
        error = table.fault(row + skipped, problem)
        others = ", or pass ", Option("time"), " for another column or ", Option("time", False)
        return error if options.time is not None else refusal(error, *others)

    return parse_times(cells, fault, options.dayfirst)
