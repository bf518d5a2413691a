"""The opening lines of a text table: which are comments, titles and header, and the separator."""

import csv
import re
from collections import Counter
from itertools import takewhile

from nx_gpa.data.cells import NUMBER, is_number
from nx_gpa.data.options import BLANKS, Reading
from nx_gpa.data.tables.names import find_roles, name_two_ends, plain
from nx_gpa.data.tables.table import OPENING_ROWS
from nx_gpa.data.times import DATE

# A spreadsheet's #N/A or #REF! is a bad cell, not a comment.
SHEET_ERROR = r"(?:N/A|(?:DIV/0|REF|VALUE|NUM|NULL|NAME)[!?])"
_MOST_TITLES = 20
# networkx's attribute dicts and trailing comments hold separators that separate nothing.
_TRAILER = re.compile(r"\s(\{['\"}]|[#%]\s).*")
_SPACED_NUMBERS = re.compile(rf"\s*(?:{NUMBER}\t)*{NUMBER} +{NUMBER}(\s|$)")
_MISSING = ("na", "nan", "null", "none", "inf", "infinity")

Lines = dict[int, str]
Rows = dict[int, list[str]]


def opening_lines(text: str) -> tuple[Lines, Lines, bool]:
    """Return the comments above the first row, the first rows, and whether ids start with #."""
    head = text[: 100 * OPENING_ROWS]
    hashtags = bool(re.search(r"(?m)^[^\s,;]*\w[ \t,;]#[^\W\d]\w*(\s[\d.]+)*$", head))
    comments: Lines = {}
    rows: Lines = {}
    for number, match in enumerate(re.finditer(r".*\n|.+", text), 1):
        is_id = r"#\w" if hashtags else r"#\w[^\s,;]*[,;\t]" if rows else "$"
        is_marked = match[0].lstrip()[:1] in ("#", "%")
        if is_marked and not re.match(f"#{SHEET_ERROR}|{is_id}", match[0]):
            comments |= {} if rows else {number: match[0]}
        elif match[0].strip(',;"\t \n'):
            rows[number] = _TRAILER.sub("", match[0].rstrip("\n"))
            if len(rows) == OPENING_ROWS:
                break
    return comments, rows, hashtags


def find_separator(lines: list[str]) -> str:
    """Return the mark that most lines hold, or else blanks."""
    if any(map(_SPACED_NUMBERS.match, lines[len(lines) // 2 :])):
        return BLANKS
    unquoted = [re.sub(r'"[^"]*"', "x", line).strip(" ") for line in lines]
    held = {mark: sum(mark in line for line in unquoted) for mark in "\t;,|"}
    best = max(held, key=held.__getitem__)
    is_padded = any("\t\t" in line or line.startswith("\t") for line in lines)
    if best == "\t" and is_padded and len({len(line.split()) for line in lines}) == 1:
        return BLANKS  # The extra tabs align columns, and mark no empty cells.
    return best if 2 * held[best] >= len(lines) > 0 else BLANKS


def split_line(line: str, separator: str) -> list[str]:
    """Return the cells of a line, without empty ones at its end."""
    line = line[: csv.field_size_limit()]
    line = line.replace("\t", " ").strip() if separator == BLANKS else line
    cells = map(str.strip, next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
    return "\0".join(cells).rstrip("\0").split("\0")


def usual_width(rows: list[list[str]]) -> int:
    """Return the commonest number of cells in a row."""
    return Counter(map(len, rows)).most_common(1)[0][0] if rows else 0


def find_header(rows: list[list[str]], separator: str, options: Reading) -> tuple[int, bool]:
    """Return how many rows stand above the data, and whether the last of them is a header."""
    if not isinstance(options.header, bool | None):
        return int(options.header) + 1, True
    lower, width = rows[len(rows) // 2 :], usual_width(rows)
    numbers = Counter(at for row in lower for at, cell in enumerate(row) if _is_value(cell))
    numeric = [at for at in numbers if 2 * numbers[at] > len(lower)]
    above = takewhile(lambda row: _is_title(row, numeric, width), rows[:-1][:_MOST_TITLES])
    titles = len(list(above))
    if options.header is False:
        return len(list(takewhile(lambda row: len(row) < min(width, 2), rows[:titles]))), False
    # In a network of words, "from to" is an edge like those above it.
    is_words = separator == BLANKS and not numeric and rows and len(rows[0]) == width
    for at, row in enumerate(rows[: 1 if is_words else _MOST_TITLES]):
        if names_columns(row, rows[at + 1 :], separator, options):
            return at + 1, True
    if titles:  # R leaves its row names out of the header.
        spare = len(rows[titles - 1]) - width
        if spare == 0 or (spare == -1 and width > 2) or (spare > 0 and separator != BLANKS):
            return titles, True
    is_header = _are_end_names(rows[titles:])
    return titles + is_header, is_header


def names_columns(row: list[str], below: list[list[str]], separator: str, options: Reading) -> bool:
    """Return whether a row has the names asked for, or those of edges' ends or of degrees."""
    if asked := {plain(name) for name in options.columns.values() if isinstance(name, str)}:
        return asked <= set(map(plain, row))
    roles, widest = find_roles(row), max(map(len, below[len(below) // 2 :]), default=len(row))
    # A title such as "Links from source to target" splits into more words than a row has cells.
    if (separator == BLANKS and len(row) > widest) or any(map(is_number, row)):
        return False
    if "source" in roles and "target" in roles:
        return True
    # A node may well be called k.
    named = [at for role, at in roles.items() if role in ("degree", "in", "out")]
    if not named or (plain(row[named[0]]) == "k" and "count" not in roles and widest > 1):
        return False
    has_numbers = not below or any(is_number(cell) for other in below[:3] for cell in other)
    return has_numbers and len(row) >= min(widest, 2)


def _is_value(cell: str) -> bool:
    return is_number(cell) or bool(DATE.match(cell))


def _is_title(row: list[str], numeric: list[int], width: int) -> bool:
    """Return whether a row has words where the rows below have values, or is one lone cell."""
    cells = [row[at] for at in numeric if at < len(row)]
    if any(_is_value(cell) or plain(cell) in _MISSING for cell in cells):
        return False
    return any(cells) or len(row) < min(width, 2)


def _are_end_names(rows: list[list[str]]) -> bool:
    """Return whether the first row alone opens with a gap, or with names such as gene1,gene2."""
    if len(rows) < 2 or len(rows[0]) < 2:
        return False
    if not rows[0][0]:  # pandas and R give their row names no header.
        return all(row[0] for row in rows[1:])
    stems = {plain(name)[:-1] for name in rows[0][:2]}
    later = {plain(cell) for row in rows[1:] for cell in row[:2]}
    is_reused = any(name[:-1] in stems or name.rstrip("0123456789") in stems for name in later)
    return name_two_ends(*rows[0][:2]) and not is_reused
