"""Tables that hold degrees: one a row, or each with its count."""

import re

import numpy as np
from numpy.typing import NDArray

from nx_gpa.data.cells import whole_numbers
from nx_gpa.data.counts import MAX_DEGREE, MAX_NODES, DegreeCounts
from nx_gpa.data.direction import plural
from nx_gpa.data.histograms import looks_like_histogram
from nx_gpa.data.ids import Column, as_objects, object_array
from nx_gpa.data.options import Reading
from nx_gpa.data.tables.roles import filled_columns
from nx_gpa.data.tables.table import Table
from nx_gpa.support.messages import Option, refusal

_TOTAL = re.compile(r"\W*(grand total|totals?|sum)\b", re.I)
_LIMITS = {"degree": MAX_DEGREE, "count": MAX_NODES}


def degree_role(roles: dict[str, int], degree: str | None) -> str | None:
    """Return which of the named columns of degrees to read."""
    choices = {None: ("in", "degree", "out"), "total": ("degree",)}.get(degree, (degree, "degree"))
    role = next((role for role in choices if role in roles), None)
    if role is None and {"in", "out"} & set(roles):
        asked = Option("degree", degree)
        raise refusal("no column holds the ", asked, " asked for; leave ", Option("degree"), " out")
    return role


def read_degree_table(table: Table, roles: dict[str, int], options: Reading) -> DegreeCounts:
    """Count the degrees in a table of kind "degrees" or "counts"."""
    role = degree_role(roles, options.degree)
    has_counts = options.kind == "counts" if options.kind else "count" in roles
    places = _degree_columns(table, roles[role] if role else None, roles.get("count"), has_counts)
    columns = table.read(places.values())[0]
    if _TOTAL.match(table.last_row):
        raise table.fault(columns[places["degree"]].n_rows - 1, "is a row of totals; remove it")
    degrees, *counts = (_numbers(table, columns[at], name) for name, at in places.items())
    distinct, first_rows = np.unique(degrees, return_index=True)
    if has_counts and len(distinct) < len(degrees):
        row = int(np.setdiff1d(np.arange(len(degrees)), first_rows)[0])
        raise table.fault(
            row,
            f"lists degree {degrees[row]} again; keep one network to a file, "
            "and name the columns degree and count if the count comes first",
        )
    if not has_counts and not options.kind:
        _refuse_counts(table, degrees, len(distinct))
    found = DegreeCounts(degrees, *counts) if has_counts else DegreeCounts.from_degrees(degrees)
    read = plural(len(degrees), "row" if has_counts else "degree")
    return DegreeCounts(
        found.degrees,
        found.counts,
        degree=role if role in ("in", "out") else options.degree,
        directed=options.directed,
        multigraph=options.multigraph,
        notes=(f"read {read} from {table.describe(*places.values())}", *table.notes),
    )


def _degree_columns(
    table: Table, degree: int | None, count: int | None, has_counts: bool
) -> dict[str, int]:
    filled = filled_columns(table)
    if not has_counts:
        if degree is None and len(filled) > 2:
            raise table.fault(0, f"has {len(filled)} cells; add a header that names one degree")
        return {"degree": filled[-1] if degree is None else degree}
    if len(table.opening) < 2:
        raise table.fault(0, "has one cell; put each count's degree before it")
    if degree is None:  # Beside counts, even an index holds the degrees.
        degree = filled[0] if count is None else abs(count - 1)
    if count is None:
        count = degree + 1 if degree + 1 < len(table.opening) else degree - 1
    return {"degree": degree, "count": count}


def _refuse_counts(table: Table, degrees: NDArray[np.int64], n_distinct: int) -> None:
    """Refuse what would pass for one degree per node, but may count the nodes of each degree."""
    per_node = Option("kind", "degrees")
    if len(table.names) > 1 and n_distinct == len(degrees):
        problem = "names no column of counts, yet no degree repeats; pass "
        raise table.fault(
            -1, problem, Option("kind", "counts"), ", or ", per_node, " if each row is a node"
        )
    if looks_like_histogram(degrees):
        raise refusal(
            "the column is shaped like a histogram; pass ",
            per_node,
            " if each line is a node, or else put each count's degree before it",
        )


def _numbers(table: Table, column: Column, name: str) -> NDArray[np.int64]:
    labels = column.labels
    if labels.dtype.kind != "i":
        words = [str(label).strip() for label in as_objects(labels)]
        if "" in words:
            row = int(column.values(np.array(words) == "").argmax())
            raise table.fault(row, f"lacks a {name}; complete or remove it")
        labels = object_array([_without_groups(word, table.comma_separated) for word in words])
    values = column.values(whole_numbers(labels))
    if (wrong := (values < 0) | (values > _LIMITS[name])).any():
        raise table.fault(
            int(wrong.argmax()),
            f"must give a {name} as a whole number from 0 to {_LIMITS[name]:,}, "
            "with no thousands mark; correct or remove it",
            *(", or pass ", Option("sep"), " if it is an edge") * (len(table.opening) == 1),
        )
    return values


def _without_groups(word: str, comma_separated: bool) -> str:
    """A comma between cells is no decimal mark, so within one it groups thousands, as spaces do."""
    grouped = rf"[1-9]\d{{0,2}}([\s{',' * comma_separated}]\d{{3}})+"
    return re.sub(r"\D", "", word) if re.fullmatch(grouped, word) else word
