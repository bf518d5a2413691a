"""What each column of a table holds, as far as the options, its name and its first cells tell."""

import re
from itertools import chain

from nx_gpa.data.cells import is_number, shown, whole_value
from nx_gpa.data.options import Reading
from nx_gpa.data.tables.names import UNNAMED, find_roles, name_two_ends, name_two_kinds, plain
from nx_gpa.data.tables.table import Table
from nx_gpa.data.tables.time_columns import holds_dates, holds_unix_times, time_columns
from nx_gpa.support.messages import Option, refusal

# Names that are as likely a node's as a time's, a weight's or a count's: s,t or artist,label.
_DOUBTFUL = re.compile("[a-z]|label|number")
_FRACTION = re.compile(r"[+-]?\d*[.,]\d+([eE][+-]?\d+)?|\d+[eE]-\d+")


def column_roles(table: Table, options: Reading) -> dict[str, int]:
    """Return the position of each role that the options or the header name."""
    given = {role: _position(table, role, column) for role, column in options.columns.items()}
    if "source" in given and given["source"] == given.get("target"):
        raise refusal(Option("source"), " and ", Option("target"), " must be two columns")
    named = _believed(table, find_roles(table.names))
    if (table.declared.konect and not table.names) or table.declared.matrix:
        named = {"source": 0, "target": 1} | ({"time": 3} if len(table.opening) > 3 else {})
    if len(ends := {"source", "target"} & set(given)) == 1 and {"source", "target"} <= set(named):
        (role,), (other,) = ends, {"source", "target"} - ends
        named[other] = named[role if given[role] == named[other] else other]
    return {role: at for role, at in named.items() if at not in given.values()} | given


def _believed(table: Table, named: dict[str, int]) -> dict[str, int]:
    """Drop the roles that the names or the cells of other columns belie."""
    filled = filled_columns(table)
    ends = [named[role] for role in ("source", "target") if role in named]
    if len(ends) == 2:  # From one date to another, beside person1 and person2.
        others = [at for at in filled if at not in ends][:2]
        is_span = {plain(table.name(at)) for at in ends} in ({"from", "to"}, {"start", "end"})
        is_span &= len(others) == 2 and go_together(table, *others)
        return {"time": ends[0], "source": others[0], "target": others[1]} if is_span else named
    if len(filled) > 1 and go_together(table, *filled[:2]):
        return {role: at for role, at in named.items() if at not in filled[:2] or at in ends}
    if {"degree", "in", "out"} & set(named) or plain(table.name(0)) == "id":
        return named
    doubtful = [at for at in filled[:2] if _DOUBTFUL.fullmatch(plain(table.name(at)))]
    if len(doubtful) and len(rest := [at for at in filled if at != doubtful[0]]) > 1:
        doubtful = [] if go_together(table, *rest[:2]) else doubtful
    if "type" in named and all(map(is_number, table.opening[named["type"]])):
        doubtful.append(named["type"])
    return {role: at for role, at in named.items() if at not in doubtful}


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


def holds_no_nodes(cells: list[str]) -> bool:
    """Return whether a column opens with dates, gaps or networkx's attributes."""
    return 2 * cells.count("") > len(cells) or cells[0][:1] in ("{", "[") or holds_dates(cells)


def holds_measures(cells: list[str]) -> bool:
    """Return whether a column opens with fractions or Unix times, which ids seldom look like."""
    has_fractions = any(_FRACTION.fullmatch(cell) and whole_value(cell) is None for cell in cells)
    is_numeric = has_fractions and all(is_number(cell.replace(",", ".")) for cell in cells if cell)
    return is_numeric or holds_unix_times(cells)


def go_together(table: Table, *pair: int) -> bool:
    """Return whether two columns are named as the ends of edges, in either order."""
    names = list(map(table.name, pair))
    return name_two_ends(*names) or name_two_ends(*names[::-1]) or name_two_kinds(*names)


def extra_columns(
    table: Table, roles: dict[str, int], ends: list[int], options: Reading
) -> dict[str, list[int]]:
    """Return the columns that say more about each edge, by role."""
    third, width = table.declared.third_column, len(table.opening)
    extras = {"type": [roles["type"]]} if roles.get("type", ends[0]) not in ends else {}
    if third and width > 2 and 2 not in (roles.get("time"), *ends):
        extras[third] = [2]
    wants_times = options.time is not False and (options.keep_edges or third == "change")
    if wants_times and not table.declared.matrix:
        taken = [*ends, *chain(*extras.values()), *(roles[r] for r in roles if r != "time")]
        unused = [at for at in range(width) if at not in taken and table.opening[at]]
        extras["time"] = time_columns(table, roles.get("time"), unused, options)
    return {role: places for role, places in extras.items() if places}
