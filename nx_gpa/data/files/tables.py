"""Files that hold degrees: one a line, or a table of counts."""

import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from nx_gpa.data.counts import MAX_DEGREE, MAX_NODES, DegreeCounts
from nx_gpa.data.direction import EdgeOptions, plural
from nx_gpa.data.files.cells import whole_value
from nx_gpa.data.files.layout import Layout
from nx_gpa.data.files.rows import Rows
from nx_gpa.data.histograms import looks_like_histogram

_TOTAL = re.compile(r"\W*(grand total|totals?|sum)\b", re.I)
_LIMITS = {"degree": MAX_DEGREE, "count": MAX_NODES}


def read_table(
    blocks: Iterable[Rows], layout: Layout, options: EdgeOptions, *, kind_given: bool
) -> DegreeCounts:
    """Count the degrees in the rows of a file of kind "degrees" or "counts"."""
    parts = []
    listed: set[int] = set()
    for rows in blocks:
        parts.append(_whole_numbers(rows))
        if _TOTAL.match(rows.block.text.rstrip(',;" \t\n').rpartition("\n")[2]):
            raise rows.fault(-1, "is a row of totals; remove it")
        if layout.kind == "counts":
            _refuse_repeats(rows, parts[-1][0], listed)
    table = np.concatenate(parts, axis=1)
    if layout.kind == "degrees" and not kind_given and looks_like_histogram(table[0]):
        raise ValueError(
            "the column is shaped like a histogram; pass kind='degrees' if each line is a node, "
            "or else put each count's degree before it"
        )
    what = "degree" if layout.kind == "degrees" else "row"
    counts = DegreeCounts(*table) if len(table) == 2 else DegreeCounts.from_degrees(table[0])
    return DegreeCounts(
        counts.degrees,
        counts.counts,
        degree=layout.degree if layout.degree in ("in", "out") else options.degree,
        directed=options.directed,
        notes=(f"read {plural(table.shape[1], what)} from {layout.origin}", *layout.notes),
    )


def _whole_numbers(rows: Rows) -> NDArray[np.int64]:
    table = rows.keys
    if rows.words is not None:
        table = np.array([_value(word, rows.layout.separator) for word in rows.words], np.int64)[
            table
        ]
    limits = [_LIMITS[role] for role in rows.layout.columns]
    wrong = (table < 0) | (table > np.array(limits)[:, None])
    if wrong.any():
        row, column = np.argwhere(wrong.T)[0]
        raise rows.fault(
            row,
            f"must give a {list(_LIMITS)[column]} as a whole number from 0 to {limits[column]:,}, "
            "with no thousands mark; correct or remove it",
        )
    return table


def _value(word: str, separator: str) -> int:
    """Return the number in a cell, or -1. In much of the world 1.000 is a thousand."""
    # A comma between cells is no decimal mark, so inside quotes it groups thousands, as spaces do.
    marks = r"\s" + "," * (separator == ",")
    if re.fullmatch(rf"[1-9]\d{{0,2}}([{marks}]\d{{3}})+", word):
        word = re.sub(r"\D", "", word)
    value = None if re.fullmatch(r"[1-9]\d{0,2}\.000", word) else whole_value(word)
    return value if value is not None and 0 <= value <= MAX_NODES else -1


def _refuse_repeats(rows: Rows, degrees: NDArray[np.int64], listed: set[int]) -> None:
    for row, degree in enumerate(degrees.tolist()):
        if degree in listed:
            raise rows.fault(
                row,
                f"lists degree {degree} again; keep one network to a file, "
                "and name the columns degree and count if the count comes first",
            )
        listed.add(degree)
