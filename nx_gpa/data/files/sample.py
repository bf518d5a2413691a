"""The opening rows of a text table: their separator, their header and their cells."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import NamedTuple

from nx_gpa.data.columns import find_roles, plain
from nx_gpa.data.files.cells import NUMBER, is_number

SAMPLE_ROWS = 1000
BLANKS = " "
# A spreadsheet's #N/A or #REF! is a bad cell, not a comment.
SHEET_ERROR = r"(?:N/A|(?:DIV/0|REF|VALUE|NUM|NULL|NAME)[!?])"
_TITLE_ROWS = 20
# networkx's attribute dicts and trailing comments hold separators that separate nothing.
_TRAILER = re.compile(r"\s(\{['\"}]|[#%]\s).*")
_SPACED_NUMBERS = re.compile(rf"\s*(?:{NUMBER}\t)*{NUMBER} +{NUMBER}(\s|$)")
_END_NAMES = re.compile(
    r"([a-z]{2,})(?:1 \1[2]|a \1b)|v1 v2|x1 x2|u v|ego alter|head tail|parent child"
    r"|follower followe[ed]"
)
_MISSING = ("na", "nan", "null", "none", "inf", "infinity")


class Row(NamedTuple):
    """The cells of one line, without empty ones at its end."""

    line: int
    cells: list[str]


@dataclass(frozen=True)
class Sample:
    """The first rows of data, the names above them, and the titles above those."""

    separator: str
    header: Row | None
    titles: list[Row]
    rows: list[Row]

    @property
    def width(self) -> int:
        """The commonest number of cells in a row."""
        return Counter(len(row.cells) for row in self.rows).most_common(1)[0][0]

    def column(self, at: int) -> list[str]:
        """Return the cells of one column, empty where a row is short."""
        return [row.cells[at] if at < len(row.cells) else "" for row in self.rows]

    def is_numeric(self, at: int) -> bool:
        """Return whether a column holds numbers in most of the rows that no title reaches."""
        cells = self.column(at)[len(self.rows) // 2 :]
        return 2 * sum(map(is_number, cells)) > len(cells)


def opening_lines(text: str) -> tuple[dict[int, str], dict[int, str]]:
    """Return the comments above the first row, and the first rows, each by line number."""
    found = enumerate((match[0] for match in re.finditer(r".*\n|.+", text)), 1)
    comments: dict[int, str] = {}
    rows: dict[int, str] = {}
    for number, line in found:
        if _is_comment(line.lstrip(), bool(rows)):
            if not rows:
                comments[number] = line
        elif line.strip().strip(',;"\t '):
            rows[number] = line.rstrip("\n")
            if len(rows) == SAMPLE_ROWS:
                break
    return comments, rows


def _is_comment(line: str, among_rows: bool) -> bool:
    hashtags = r"#\w[^\s,;]*[,;\t]" + ("" if among_rows else r"#\w")
    return line.startswith(("#", "%")) and not re.match(f"#{SHEET_ERROR}|{hashtags}", line)


def take_sample(comments: dict[int, str], lines: dict[int, str]) -> Sample:
    """Split the first lines into cells, and set apart the header and titles."""
    lines = {number: _TRAILER.sub("", line) for number, line in lines.items()}
    separator = _separator(list(lines.values()))
    rows = [Row(number, _split(line, separator)) for number, line in lines.items()]
    whole = Sample(separator, None, [], rows)
    # In a network of words, "from to" is an edge like those above it.
    is_words = separator == BLANKS and rows and not any(map(whole.is_numeric, (0, 1)))
    depth = 1 if is_words and len(rows[0].cells) == whole.width else _TITLE_ROWS
    for at, row in enumerate(rows[:depth]):
        if _names_columns(row, rows[at + 1 :], separator):
            return Sample(separator, row, rows[:at], rows[at + 1 :])

    if rows:
        numeric = [at for at in range(min(whole.width, 4)) if whole.is_numeric(at)]
        above = islice(rows, min(_TITLE_ROWS, len(rows) - 1))
        titles = list(takewhile(lambda row: _is_title(row, numeric, whole.width), above))
        rows = rows[len(titles) :]
        spare = len(titles[-1].cells) - whole.width if titles else -2
        # R leaves its row names out of the header.
        is_short = spare == -1 and whole.width > 2 and _has_end_names([titles[-1], *rows])
        if spare == 0 or is_short or (spare > 0 and separator != BLANKS):
            return Sample(separator, titles[-1], titles[:-1], rows)
        if not titles and (_has_end_names(rows) or _has_unnamed_index(rows)):
            return Sample(separator, rows[0], [], rows[1:])
        whole = Sample(separator, None, titles, rows)
    if comments:  # SNAP and numpy.savetxt write the header as a comment.
        row = Row(max(comments), _split(comments[max(comments)].strip("#% \t\n"), separator))
        if rows and len(row.cells) == whole.width and _names_columns(row, rows, separator):
            return Sample(separator, row, whole.titles, rows)
    return whole


def _separator(lines: list[str]) -> str:
    if any(map(_SPACED_NUMBERS.match, lines[len(lines) // 2 :])):
        return BLANKS
    unquoted = [re.sub(r'"[^"]*"', "x", line).strip(" ") for line in lines]
    held = {mark: sum(mark in line for line in unquoted) for mark in "\t;,|"}
    best = max(held, key=held.__getitem__)
    is_padded = any("\t\t" in line or line.startswith("\t") for line in lines)
    if best == "\t" and is_padded and len({len(line.split()) for line in lines}) == 1:
        return BLANKS  # The extra tabs align columns, and mark no empty cells.
    return best if 2 * held[best] >= len(lines) > 0 else BLANKS


def _split(line: str, separator: str) -> list[str]:
    if separator == BLANKS:
        line = line.replace("\t", " ").strip()
    line = line[: csv.field_size_limit()]
    cells = [
        cell.strip()
        for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    ]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _names_columns(row: Row, below: list[Row], separator: str) -> bool:
    """Return whether a row names the ends of edges, or a column that holds degrees."""
    roles = find_roles(row.cells)
    # A title such as "Links from source to target" splits into more words than a row has cells.
    widest = max((len(other.cells) for other in below[len(below) // 2 :]), default=len(row.cells))
    if separator == BLANKS and len(row.cells) > widest:
        return False
    if "source" in roles and "target" in roles:
        return True
    named = [roles[role] for role in ("degree", "in", "out") if role in roles]
    if not named or len(row.cells) < min(widest, 2) or any(map(is_number, row.cells)):
        return False
    if plain(row.cells[named[0]]) == "k" and "count" not in roles and widest > 1:
        return False  # A node may well be called k.
    return not below or any(is_number(cell) for other in below[:3] for cell in other.cells)


def _is_title(row: Row, numeric: list[int], width: int) -> bool:
    """Return whether a row has words where the rows below have numbers, or is one lone cell."""
    cells = [row.cells[at] for at in numeric if at < len(row.cells)]
    if any(is_number(cell) or plain(cell) in _MISSING for cell in cells):
        return False
    return any(cells) or len(row.cells) < min(width, 2)


def _has_unnamed_index(rows: list[Row]) -> bool:
    """Return whether the first row alone starts with an empty cell, as pandas and R write it."""
    is_blank = [row.cells[:1] == [""] for row in rows]
    return len(rows) > 1 and is_blank[0] and not any(is_blank[1:])


def _has_end_names(rows: list[Row]) -> bool:
    """Return whether the first row is like "gene1,gene2", and no later row uses such names."""
    names = tuple(map(plain, rows[0].cells[:2]))
    if not (pair := _END_NAMES.fullmatch(" ".join(names))) or len(rows) < 2:
        return False
    later = (plain(cell) for row in rows[1:] for cell in row.cells[:2])
    stem = pair[1] or (names[0][0] if names[0][1:] == "1" else None)
    return not any(
        re.fullmatch(rf"{stem}(\d+|.)", name) if stem else name in names for name in later
    )
