"""What a table holds, and where: the one set of rules for files, frames and arrays."""

from itertools import chain

from nx_gpa.data.cells import is_number
from nx_gpa.data.counts import DegreeCounts
from nx_gpa.data.ids import Column
from nx_gpa.data.numbered import NumberedEdges
from nx_gpa.data.options import Reading
from nx_gpa.data.tables.degree_tables import degree_role, read_degree_table
from nx_gpa.data.tables.edge_tables import EdgeColumns, table_edges
from nx_gpa.data.tables.ends import RIVAL_SHARE, could_list_degrees, rival_ends
from nx_gpa.data.tables.names import ROW_NUMBER, name_two_ends, plain
from nx_gpa.data.tables.roles import (
    column_roles,
    extra_columns,
    filled_columns,
    go_together,
    holds_measures,
    holds_no_nodes,
)
from nx_gpa.data.tables.table import WIDEST_EDGE, Table
from nx_gpa.data.tables.time_columns import holds_unix_times
from nx_gpa.support.messages import Option

# The ends are sought among this many columns, which bounds the work on a wide table.
_MOST_CANDIDATES = 5


def read_table(table: Table, options: Reading) -> NumberedEdges | DegreeCounts:
    """Return the edges in a table, or its degrees if it holds those."""
    roles = column_roles(table, options)
    if holds_degrees(table, roles, options):
        return read_degree_table(table, roles, options)
    return table_edges(table, edge_columns(table, roles, options), options)


def holds_degrees(table: Table, roles: dict[str, int], options: Reading) -> bool:
    """Return whether the options, the names or a lone column say that a table holds degrees."""
    if options.kind or options.keep_edges or options.columns or {"source", "target"} <= set(roles):
        return options.kind in ("degrees", "counts")
    is_one_column = len(filled_columns(table)) == 1 and len(table.names) < 2
    return bool(degree_role(roles, options.degree)) or (is_one_column and "count" not in roles)


def edge_columns(table: Table, roles: dict[str, int], options: Reading) -> EdgeColumns:
    """Find and read the columns of a table of edges."""
    is_named = {"source", "target"} <= set(roles)
    candidates = (
        [roles["source"], roles["target"]] if is_named else _candidates(table, roles, options)
    )
    extras = extra_columns(table, roles, candidates[:2], options)
    # Times that open a table are told from its ends only by the whole columns.
    leading = [at for at in candidates[:2] if holds_measures(table.opening[at]) and not is_named]
    if leading and len(candidates) > 2 and options.keep_edges:
        guess = [at for at in candidates if at not in leading][:2]
        extras = extra_columns(table, roles, guess, options)
    places = list(chain(*extras.values()))
    if "time" in extras and not leading and not holds_unix_times(table.opening[extras["time"][0]]):
        candidates = [at for at in candidates if at not in extras["time"]]
    columns, values = table.read(candidates, places)
    source, target = _pick_ends(table, columns, leading)
    extras = {role: each for role, each in extras.items() if each[0] not in (source, target)}
    is_known = is_named or table.declared.holds_edges or options.implies_edges
    if not is_known and could_list_degrees(columns[source], columns[target]):
        edges, counts, degrees = (Option("kind", kind) for kind in ("edges", "counts", "degrees"))
        cure = edges, ", ", counts, " (degree, count) or ", degrees, " (node, degree)"
        raise table.fault(0, "and the rest could be edges or a table of degrees; pass ", *cure)
    is_reversed = "source" not in roles and name_two_ends(table.name(target), table.name(source))
    if is_reversed or roles.get("target") == source or roles.get("source") == target:
        source, target = target, source
    found = {role: [values[at] for at in each] for role, each in extras.items()}
    roles = {"source": source, "target": target} | {role: each[0] for role, each in extras.items()}
    return EdgeColumns(roles, columns[source], columns[target], found)


def _candidates(table: Table, roles: dict[str, int], options: Reading) -> list[int]:
    """Return the columns that may hold the ends, with the likeliest two first."""
    given = [roles[end] for end in ("source", "target") if end in options.columns]
    taken = given + [at for role, at in roles.items() if role not in ("source", "target", "degree")]
    free = given + [at for at in filled_columns(table) if at not in taken]
    free = filled_columns(table) if options.kind and len(free) < 2 else free
    if len(free) < 2 and not table.names:
        raise table.fault(0, "has one cell, and an edge has two; pass ", Option("sep"))
    if len(free) < 2 or (roles.get("count") == 1 and not options.kind and len(free) < 3):
        cure = Option("source"), " and ", Option("target"), ", or ", Option("kind")
        raise table.fault(-1, "names neither edges nor degrees by both ends; pass ", *cure)
    likely = [at for at in free if at in given or not holds_no_nodes(table.opening[at])]
    likely = likely if len(likely) > 1 else free
    plain_ids = [at for at in likely if at in given or not holds_measures(table.opening[at])]
    # Two columns like Unix times may well be ids.
    long_ids = [at for at in likely if holds_unix_times(table.opening[at])]
    may_be_ids = plain_ids + (long_ids if len(long_ids) > 1 else [])
    likely = likely[:2] + [at for at in likely[2:] if at in may_be_ids]
    if given or options.kind:
        return likely[:2]
    _refuse_matrix(table, likely)
    return likely[:_MOST_CANDIDATES]


def _refuse_matrix(table: Table, likely: list[int]) -> None:
    """Refuse a table of zeros and ones, or one of numbers that is as wide as it is long."""
    (first, second), width = (table.opening[at] for at in likely[:2]), len(table.opening)
    is_binary = min(len(first), len(likely)) > 2 and {*first, *second} <= {"0", "1", "0.0", "1.0"}
    is_wide = max(len(first) - 1, WIDEST_EDGE) < width
    if is_binary or (is_wide and all(map(is_number, second + table.opening[-1][:1]))):
        in_memory = "pass scipy.sparse.csr_array(A), or A.T for an edge in each column"
        advice = "put one edge or degree on each line" if table.from_text else in_memory
        problem = f"has {width} cells, as in a matrix; {advice}, or else pass "
        raise table.fault(0, problem, table.ends_option(*likely[:2]))


def _pick_ends(table: Table, columns: dict[int, Column], measures: list[int]) -> tuple[int, int]:
    """Return the first two columns, unless another pair rivals them and something settles it.

    `measures` are those of the first two that look like times or weights.
    """
    places = list(columns)
    first = places[0], places[1]
    # V1 and V2 are R's names for any columns.
    if len(places) == 2 or (go_together(table, *first) and table.name(first[0]) != "V1"):
        return first
    usual, found, score = rival_ends(list(columns.values()))
    others = [at for at in places if at not in measures]
    if not found and (usual or not measures or len(others) < 2):
        return first
    rival = (places[found[0]], places[found[1]]) if found else (others[0], others[1])
    leader, is_ahead = columns[first[0]], usual < RIVAL_SHARE * score
    numbers_rows = ROW_NUMBER.fullmatch(plain(table.name(first[0]))) and found == (1, 2)
    follows_measures = measures and not table.names and list(rival) == others[:2]
    if (numbers_rows and len(leader.labels) == leader.n_rows) or (
        is_ahead and (follows_measures or go_together(table, *rival))
    ):
        return rival
    problem = f"and the rest may have their nodes in {table.describe(*rival)}, not the first two"
    cure = table.ends_option(*rival), " if so, or else ", table.ends_option(*first)
    raise table.fault(0, problem, "; pass ", *cure)
