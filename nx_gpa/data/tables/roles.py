"""What each column of a table holds, as far as the options, its name and its first cells tell."""

import re

from nx_gpa.data.cells import is_number, shown, whole_value
from nx_gpa.data.options import Reading
from nx_gpa.data.tables.names import UNNAMED, find_roles, plain
from nx_gpa.data.tables.table import Table
from nx_gpa.data.times import CLOCK, DATE
from nx_gpa.support.messages import Option, refusal

# 1990 to 2039 in Unix time, as seconds, milliseconds, microseconds or nanoseconds.
_UNIX_TIMES = [(6.3e8 * 1000**unit, 2.2e9 * 1000**unit) for unit in range(4)]
_EARLIEST_TIME = 1000
_FRACTION = re.compile(r"[+-]?\d*[.,]\d+([eE][+-]?\d+)?|\d+[eE]-\d+")


def column_roles(table: Table, options: Reading) -> dict[str, int]:
    """Return the position of each role that the options or the header name."""
    given = {role: _position(table, role, column) for role, column in options.columns.items()}
    if "source" in given and given["source"] == given.get("target"):
        raise refusal(Option("source"), " and ", Option("target"), " must be two columns")
    named = find_roles(table.names)
    if (table.declared.konect and not table.names) or table.declared.matrix:
        named = {"source": 0, "target": 1} | ({"time": 3} if len(table.opening) > 3 else {})
    if len(ends := {"source", "target"} & set(given)) == 1 and {"source", "target"} <= set(named):
        (role,), (other,) = ends, {"source", "target"} - ends
        named[other] = named[role if given[role] == named[other] else other]
    return {role: at for role, at in named.items() if at not in given.values()} | given


def _position(table: Table, role: str, column: str | int) -> int:
    if not isinstance(column, str):
        found = [int(column)] * (column < len(table.opening))
    else:
        found = [at for at, name in enumerate(table.names) if name == column]
        found = found or [at for at, name in enumerate(table.names) if plain(name) == plain(column)]
    if len(found) == 1:
        return found[0]
    positions = f"a position from 0 to {len(table.opening) - 1}"
    choices = ", ".join([*map(shown, table.names[:20]), "or " * bool(table.names) + positions])
    raise refusal(Option(role, column), f" names {len(found) or 'no'} columns; pass {choices}")


def filled_columns(table: Table) -> list[int]:
    """Return the columns that are not empty, without row names if two others remain."""
    filled = [at for at, cells in enumerate(table.opening) if any(cells)]
    is_index = [bool(UNNAMED.fullmatch(name)) for name in table.names]
    first_named = is_index.index(False) if False in is_index else 0
    return named if len(named := [at for at in filled if at >= first_named]) > 1 else filled


def holds_times(table: Table, at: int) -> bool:
    """Return whether a column opens with dates, or with Unix times that are in no other column."""
    cells = set(table.opening[at]) - {""}
    if not cells or not all(map(is_number, cells)):
        return bool(cells) and all(map(DATE.match, cells))
    values = list(map(float, cells))
    others = (column for other, column in enumerate(table.opening) if other != at)
    is_unix = any(least < min(values) and max(values) < most for least, most in _UNIX_TIMES)
    return is_unix and all(map(cells.isdisjoint, others))


def holds_no_nodes(table: Table, at: int) -> bool:
    """Return whether a column opens with times, fractions, gaps or networkx's attributes."""
    cells = table.opening[at]
    if any(_FRACTION.fullmatch(cell) and whole_value(cell) is None for cell in cells):
        return all(is_number(cell.replace(",", ".")) for cell in cells if cell)
    has_gaps = 2 * cells.count("") > len(cells)
    return (
        has_gaps
        or cells[0][:1] == "{"
        or all(map(CLOCK.fullmatch, cells))
        or holds_times(table, at)
    )


def extra_columns(
    table: Table, roles: dict[str, int], ends: list[int], options: Reading
) -> dict[str, int]:
    """Return the columns that say more about each edge, by role."""
    third, width = table.declared.third_column, len(table.opening)
    extras = {"type": roles["type"]} if roles.get("type", ends[0]) not in ends else {}
    if third and width > 2 and 2 not in (roles.get("time"), *ends):
        extras[third] = 2
    if (
        options.time is False
        or table.declared.matrix
        or not (options.keep_edges or third == "change")
    ):
        return extras
    unused = [at for at in range(width) if at not in (*ends, *roles.values(), *extras.values())]
    guesses = (at for at in unused if holds_times(table, at) or _rises(table, at))
    if (at := roles["time"] if "time" in roles else next(guesses, None)) is not None:
        extras["time"] = at
        if at + 1 in unused and all(map(CLOCK.fullmatch, table.opening[at + 1])):
            extras["clock"] = at + 1
    return extras


def _rises(table: Table, at: int) -> bool:
    """Return whether an unnamed column is like years in order, and unlike sorted weights."""
    values = [float(cell) if is_number(cell) else 0 for cell in table.opening[at]]
    return not table.names and values[0] > _EARLIEST_TIME and values == sorted(values)
