"""What a table holds, and where: the one set of rules for files, frames and arrays."""

from nx_gpa.data.cells import is_number
from nx_gpa.data.counts import DegreeCounts
from nx_gpa.data.ids import Column
from nx_gpa.data.numbered import NumberedEdges
from nx_gpa.data.options import Reading
from nx_gpa.data.tables.degree_tables import degree_role, read_degree_table
from nx_gpa.data.tables.edge_tables import EdgeColumns, table_edges
from nx_gpa.data.tables.ends import RIVAL_SHARE, could_list_degrees, rival_ends
from nx_gpa.data.tables.names import ROW_NUMBER, name_two_ends, name_two_kinds, plain
from nx_gpa.data.tables.roles import column_roles, extra_columns, filled_columns, holds_no_nodes
from nx_gpa.data.tables.table import WIDEST_EDGE, Table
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
    candidates = [at for at in candidates if at not in extras.values()]
    columns, values = table.read(candidates, extras.values())
    source, target = _pick_ends(table, columns)
    is_known = is_named or table.declared.holds_edges or options.implies_edges
    if not is_known and could_list_degrees(columns[source], columns[target]):
        edges, counts, degrees = (Option("kind", kind) for kind in ("edges", "counts", "degrees"))
        cure = edges, ", ", counts, " (degree, count) or ", degrees, " (node, degree)"
        raise table.fault(0, "and the rest could be edges or a table of degrees; pass ", *cure)
    is_reversed = "source" not in roles and name_two_ends(table.name(target), table.name(source))
    if is_reversed or roles.get("target") == source or roles.get("source") == target:
        source, target = target, source
    places = {"source": source, "target": target} | extras
    found = {role: values[at] for role, at in extras.items()}
    return EdgeColumns(places, columns[source], columns[target], found)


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
    likely = [at for at in free if at in given or not holds_no_nodes(table, at)]
    # Two columns of fractions may be ids, such as arXiv's.
    if len(likely) < 2 or likely[0] not in free[:2]:
        likely = list(dict.fromkeys(free[:2] + likely))
    first, second = (table.opening[at] for at in likely[:2])
    width, is_told = len(table.opening), bool(given or options.kind)
    is_binary = min(len(first), len(likely)) > 2 and {*first, *second} <= {"0", "1", "0.0", "1.0"}
    is_square = max(len(first) - 1, WIDEST_EDGE) < width and all(map(is_number, second))
    if (is_binary or is_square) and not is_told:
        in_memory = "pass scipy.sparse.csr_array(A), or A.T for an edge in each column"
        advice = "put one edge or degree on each line" if table.from_text else in_memory
        problem = f"has {width} cells, as in a matrix; {advice}, or else pass "
        raise table.fault(0, problem, table.ends_option(*likely[:2]))
    return likely[: 2 if is_told else _MOST_CANDIDATES]


def _pick_ends(table: Table, columns: dict[int, Column]) -> tuple[int, int]:
    """Return the first two columns, unless another pair rivals them and the names settle it."""
    places = list(columns)
    first = places[0], places[1]
    # V1 and V2 are R's names for any columns.
    is_settled = len(places) == 2 or (_go_together(table, *first) and table.name(first[0]) != "V1")
    if is_settled or not (found := rival_ends(list(columns.values()))):
        return first
    rival, leader = (places[found[0]], places[found[1]]), columns[first[0]]
    is_row_number = ROW_NUMBER.fullmatch(plain(table.name(first[0])))
    if is_row_number and len(leader.labels) == leader.n_rows and found[:2] == (1, 2):
        return rival
    if _go_together(table, *rival) and found[2] < RIVAL_SHARE:
        return rival
    problem = f"and the rest may have their nodes in {table.describe(*rival)}, which share many ids"
    cure = table.ends_option(*rival), " if so, or else ", table.ends_option(*first)
    raise table.fault(0, problem, "; pass ", *cure)


def _go_together(table: Table, *pair: int) -> bool:
    names = list(map(table.name, pair))
    return name_two_ends(*names) or name_two_ends(*names[::-1]) or name_two_kinds(*names)
