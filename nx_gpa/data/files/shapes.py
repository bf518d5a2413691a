"""Columns that would pass for the ends of edges, though they hold something else."""

import re
from dataclasses import replace

import numpy as np

from nx_gpa.data.columns import find_roles, plain
from nx_gpa.data.counts import MAX_DEGREE
from nx_gpa.data.files.cells import is_number, whole_value
from nx_gpa.data.files.sample import BLANKS, SAMPLE_ROWS, Row, Sample

_WIDEST_EDGE = 4
_MANY = 10
# What pandas and R call an index, also after it has been read back as a column.
_UNNAMED = re.compile(r"|Unnamed: \d+|\.\.\.1")
_ROW_NUMBER = re.compile(r"(edge|link|row)?(id|index|no|nr|number)?|x")


def without_row_names(sample: Sample, lines: dict[int, str]) -> tuple[Sample, int]:
    """Drop leading columns that are empty or that name the rows, and say how many they are."""
    header, skipped = sample.header, 0
    if header and len(header.cells) == sample.width - 1:  # R's write.table leaves them unnamed.
        quoted = all(re.match(r'"\d+"\W', lines[row.line]) for row in sample.rows)
        if (quoted and _is_unique(sample.column(0))) or _is_numbered_edges(sample):
            sample = replace(sample, header=Row(header.line, ["", *header.cells]))
    while _opens_with_row_names(sample):
        rows = [Row(line, cells[1:]) for line, cells in sample.rows]
        header = sample.header and Row(sample.header.line, sample.header.cells[1:])
        sample, skipped = replace(sample, header=header, rows=rows), skipped + 1
    return sample, skipped


def _opens_with_row_names(sample: Sample) -> bool:
    names = sample.header.cells if sample.header else []
    if sample.width > 1 and not any(sample.column(0) + names[:1]):
        return True
    # Beside counts, the index holds the degrees.
    if sample.width < 3 or len(names) < 3 or find_roles(names).get("count") == 1:
        return False
    return bool(
        _UNNAMED.fullmatch(names[0])
        or (_ROW_NUMBER.fullmatch(plain(names[0])) and _is_numbered_edges(sample))
    )


def _is_numbered_edges(sample: Sample) -> bool:
    """Return whether the first column counts the rows, and the third could hold nodes."""
    numbers, third = list(map(whole_value, sample.column(0))), set(sample.column(2))
    if not any(numbers == list(range(start, start + len(numbers))) for start in (0, 1)):
        return False
    if len(third) < _MANY or sample.is_numeric(1) != sample.is_numeric(2):
        return False
    # A growing tree counts its rows too, and its third column is a weight or a timestamp.
    values = [float(cell) for cell in third if is_number(cell)]
    return all(value.is_integer() and not 10**8 < value < 2 * 10**9 for value in values)


def _holds_labels(sample: Sample, at: int) -> bool:
    """Return whether one of the first two columns has a few words, and the third has nodes."""
    labels, ends, third = (set(sample.column(column)[1:]) for column in (at, 1 - at, 2))
    if sample.is_numeric(at) or len(third) < _MANY or labels & (ends | third):
        return False
    return _MANY * len(labels) <= len(sample.rows) and len(ends & third) > 2


def _is_unique(cells: list[str]) -> bool:
    return len(set(cells)) == len(cells)


def refuse_other_shapes(sample: Sample) -> None:
    """Refuse rows whose first two cells would pass for an edge, though they are none."""
    widest = max(sample.rows, key=lambda row: len(row.cells))
    size, numeric = len(widest.cells), sample.is_numeric(1)
    ragged = next((row for row in sample.rows if 1 < len(row.cells) != sample.width), None)
    cure = "put one edge or degree on each line"
    if ragged and (size > _WIDEST_EDGE if numeric else sample.separator == BLANKS):
        fault = f"line {ragged.line} has {len(ragged.cells)} cells and most have {sample.width}, "
        fault += "as in an adjacency list or in names with unquoted spaces"
    elif size > _WIDEST_EDGE and len(sample.rows) <= size and numeric:
        fault = f"line {widest.line} has {size} cells, as in a matrix or a row of degrees"
    elif all(re.fullmatch(r"[(\[].* .*[)\]],?", " ".join(row.cells)) for row in sample.rows):
        fault, cure = f"line {sample.rows[0].line} is in brackets", "remove them from each line"
    elif _is_numbered_edges(sample) or _holds_labels(sample, 0) or _holds_labels(sample, 1):
        fault = f"from line {sample.rows[0].line} on, the third column seems to hold nodes"
        cure = "name two columns source and target"
    else:
        return
    raise ValueError(f"{fault}; {cure}, or pass kind='edges' to use the first two columns")


def could_be_table(sample: Sample) -> bool:
    """Return whether one of the first two columns could list each degree, or each node, once."""
    if sample.width == 2 and sample.is_numeric(1) and not sample.is_numeric(0):
        return _is_unique(sample.column(0))
    pairs = [row.cells[:2] for row in sample.rows if len(row.cells) > 1]
    numbers = [pair for pair in pairs if all(map(is_number, pair))]
    if 2 * len(numbers) <= len(pairs):
        return False
    first, second = table = np.array(numbers, float).T
    if table.min() < 0 or first.max() > MAX_DEGREE:
        return False
    for new, old in (first, second), (second, first):
        # A growing tree lists each node once too, but always beside an earlier one.
        if len(new) >= 5 and new[0] <= 2 and (np.diff(new) == 1).all() and (old < new).all():
            return False
    rises = [(np.diff(column) > 0).all() for column in table]
    if sample.width > 2:
        return bool(rises[0] and len(first) >= 10 and second[0] > second[-1])
    # Chance keeps the start of a large shuffled edge list free of repeats.
    is_whole_file = len(sample.rows) + len(sample.titles) + 1 < SAMPLE_ROWS
    has_no_repeats = len(set(first)) == len(first)
    return bool(
        (has_no_repeats and (is_whole_file or rises[0] or (np.diff(first) < 0).all()))
        or (rises[1] and first[0] > first[-1])
    )
