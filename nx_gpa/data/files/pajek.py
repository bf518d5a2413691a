"""The structure of Pajek's networks (.net) and of projects that hold one network (.paj)."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nx_gpa.data.cells import is_number, shown
from nx_gpa.data.files.structure import Structure

MAX_PAJEK_NODES = 10**7
_HEADING = re.compile(r"(?m)^[ \t]*\*(\w+)(.*)")
# Each of these has a *Vertices section of its own, which is no network's.
_OTHER_OBJECTS = ("partition", "vector", "cluster", "permutation", "hierarchy")
_LINKS = ("arcs", "edges", "arcslist", "edgeslist", "matrix")
_CELL = re.compile(r'"[^"]*"|\S+')


class _Section(NamedTuple):
    """The lines under a heading, which stands on `line`."""

    name: str
    arguments: list[str]
    line: int
    text: str

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Yield the number and the cells of each line that is no comment."""
        split = _CELL.findall if '"' in self.text else str.split
        for line, cells in enumerate(map(split, self.text.split("\n")), self.line):
            if cells and cells[0][0] not in "%#/":
                yield line, cells


def read_pajek(text: str) -> Structure:
    """Read the text of a file. All relations are read as one, and times are ignored."""
    found, sections = Structure(), list(_network_sections(text))
    networks = sum(section.name == "vertices" for section in sections)
    if networks != 1:
        raise ValueError(f"it holds {networks} networks, not one")
    vertices, *links = sorted(sections, key=lambda section: section.name != "vertices")
    found.labels = _read_vertices(vertices, found)
    labels = {label: number for number, label in found.labels.items()}
    for section in links:
        if section.name == "matrix":
            _read_matrix(section, found)
        else:
            _read_links(section, found, labels)
        directed = not section.name.startswith("edges")
        found.directed += bytes([directed]) * (len(found.ends) // 2 - len(found.directed))
        found.by_default = directed
    return found


def _network_sections(text: str) -> Iterator[_Section]:
    before, *parts = _HEADING.split(text)
    line, in_network = before.count("\n") + 1, True
    for name, arguments, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        name = name.lower()
        if name == "network" or name in _OTHER_OBJECTS:
            in_network = name == "network"
        elif name in _LINKS or (name == "vertices" and in_network):
            yield _Section(name, arguments.split(), line, body)
        elif in_network and name != "description":
            raise ValueError(f"line {line} opens a section *{name}, which is not read")
        line += body.count("\n")


def _read_vertices(section: _Section, found: Structure) -> dict[int, str]:
    """Set the sizes, and return the label of each vertex that has one."""
    sizes = [int(size) for size in section.arguments[:2] if size.isdecimal()]
    if not sizes:
        raise ValueError(f"line {section.line} gives no number of vertices")
    if sizes[0] > MAX_PAJEK_NODES:
        raise ValueError(
            f"line {section.line} declares {sizes[0]:,} nodes, and the limit is {MAX_PAJEK_NODES:,}"
        )
    found.n_nodes = sizes[0]
    found.first_side = sizes[1] if len(sizes) > 1 and 0 < sizes[1] < sizes[0] else None
    labels = {}
    for line, cells in section.rows():
        number = _vertex(cells[0], line, found, {})
        if len(cells) > 1:
            labels[number] = cells[1].strip('"')
    return labels


def _read_links(section: _Section, found: Structure, labels: dict[str, int]) -> None:
    stop = None if section.name.endswith("list") else 2
    if stop and (pairs := _plain_pairs(section.text, found.n_nodes)) is not None:
        found.ends.frombytes(pairs.tobytes())
        return
    for line, cells in section.rows():
        cells = cells[1:] if cells[0].endswith(":") else cells  # The number of a relation.
        if len(cells) < (stop or 1):
            raise ValueError(f"line {line} lacks a vertex")
        source = _vertex(cells[0], line, found, labels)
        for cell in cells[1:stop]:
            found.ends.extend((source, _vertex(cell, line, found, labels)))


def _plain_pairs(text: str, n_nodes: int) -> np.ndarray | None:
    """Return the ends at once if every row opens with two vertex numbers, as most files' do."""
    if not text.strip():
        return None
    try:
        pairs = np.loadtxt(text.split("\n"), np.intc, comments=None, usecols=(0, 1)) - 1
    except ValueError:
        return None
    return pairs if pairs.min() >= 0 and pairs.max() < n_nodes else None


def _read_matrix(section: _Section, found: Structure) -> None:
    first_column = found.first_side or 0
    shape = found.first_side or found.n_nodes, found.n_nodes - first_column
    cells = [cell for _, row in section.rows() for cell in row]
    if len(cells) != shape[0] * shape[1] or not all(map(is_number, set(cells))):
        raise ValueError(f"the matrix from line {section.line} is not {shape[0]} by {shape[1]}")
    entries = np.argwhere(np.array(cells, float).reshape(shape))
    entries[:, 1] += first_column
    found.ends.extend(entries.ravel().tolist())


def _vertex(cell: str, line: int, found: Structure, labels: dict[str, int]) -> int:
    """Return the vertex that a cell names by its number, which may be signed, or by its label."""
    digits = cell.lstrip("-")
    number = int(digits) - 1 if digits.isdecimal() else labels.get(cell.strip('"'), -1)
    if not 0 <= number < found.n_nodes:
        raise ValueError(f"line {line} has {shown(cell)} for a vertex from 1 to {found.n_nodes:,}")
    return number
