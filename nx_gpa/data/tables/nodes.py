"""The nodes in two columns, and the cells among them that are no node's id."""

import re
from typing import Any

import numpy as np
import pandas as pd

from nx_gpa.data.cells import is_number, shown
from nx_gpa.data.direction import plural
from nx_gpa.data.ids import Column, Nodes, as_objects, unite
from nx_gpa.data.numbered import NumberedEdges
from nx_gpa.data.options import Reading
from nx_gpa.data.tables.table import Table
from nx_gpa.support.messages import Message, Option

OPEN_QUOTE = "opens a quote that it does not close; close or remove the quote"
# As a spreadsheet and as the format %g write long numbers.
_ROUNDED = re.compile(r"\d[.,]\d{1,5}E\+(1[1-9]|[2-9]\d)|\d\.\d{5}e\+(0[6-9]|[1-9]\d)")
# A float holds every integer only up to here.
_EXACT_FLOATS = 2**53
# Words among numbers are mistakes if there are at most 2 of them, or 1 for this many nodes.
_NODES_PER_WORD = 1000
# Columns that share no node may do so by chance, unless each has this many.
_FEWEST_ON_A_SIDE = 10


def number_nodes(
    table: Table,
    pair: tuple[int, int],
    source: Column,
    target: Column,
    bipartite: bool,
    options: Reading,
) -> NumberedEdges:
    """Number the nodes, and free the columns as the edges take their place."""
    groups = [[source], [target]] if bipartite else [[source, target]]
    sides = [unite(group, from_text=table.from_text) for group in groups]
    notes = []
    for group, side in zip(groups, sides, strict=True):
        notes += _check_labels(table, pair, group, side, options)
    numbers = [each for side in sides for each in side.numbers]
    nodes, second_side = sides[0].labels, None
    if bipartite:
        numbers[1] = numbers[1] + np.int32(len(nodes))
        nodes = np.concatenate([side.labels for side in sides])
        second_side = np.arange(len(nodes)) >= len(sides[0].labels)
    elif len(nodes) == sum(sizes := list(map(len, numbers))) and min(sizes) >= _FEWEST_ON_A_SIDE:
        cure = Option("bipartite", True)
        notes.append(Message("no node is in both columns; if they are two kinds, pass ", cure))

    ends, filled = np.empty((source.n_rows, 2), np.int32), 0
    for starts, stops in zip(source.drain(numbers[0]), target.drain(numbers[1]), strict=True):
        part = ends[filled : filled + len(starts)]
        part[:, 0], part[:, 1], filled = starts, stops, filled + len(starts)
    return NumberedEdges(nodes, ends, second_side=second_side, notes=tuple(notes))


def _check_labels(
    table: Table, pair: tuple[int, int], columns: list[Column], nodes: Nodes, options: Reading
) -> list[str]:
    """Refuse a cell that is no id, and return notes on those that may be none."""
    notes = []
    if nodes.merged:
        first, second = map(shown, nodes.merged[0])
        others = len(nodes.merged) - 1
        more = f", and likewise {plural(others, 'other spelling')}" * bool(others)
        notes.append(f"took {first} and {second} for one node{more}")
    labels = nodes.labels

    def first_row(marked: np.ndarray) -> int:
        rows = [
            column.values(marked[each]) for column, each in zip(columns, nodes.numbers, strict=True)
        ]
        return int(np.any(rows, axis=0).argmax())

    for column in columns:
        if (rounded := _rounded(column.labels)).any():
            problem = "has an id that a spreadsheet or a float has rounded; keep the ids as text"
            raise table.fault(int(column.values(rounded).argmax()), problem)
    if labels.dtype.kind == "i":
        return notes
    if (missing := pd.isna(labels)).any() or (missing := labels == "").any():
        cure = "complete or remove it" if table.from_text else "drop such rows with dropna()"
        raise table.fault(first_row(missing), f"lacks a source or target; {cure}")
    words = labels.tolist() if table.from_text else list(map(str, labels))
    if table.from_text and "\n" in "".join(words):
        raise table.fault(first_row(np.array(["\n" in word for word in words])), OPEN_QUOTE)
    if (stray := _stray_words(table, pair, words)).any():
        word = shown(words[stray.argmax()])
        if not options.vouches_for_edges:
            problem = f"has the word {word}, unlike the other rows; remove it, or pass "
            raise table.fault(
                first_row(stray), problem, table.ends_option(*pair), " if it is a node"
            )
        notes.append(f"took the word {word} for a node, though it is unlike the others")
    return notes


def _stray_words(table: Table, pair: tuple[int, int], words: list[str]) -> np.ndarray:
    """Mark a few words among numbers, such as a total or NA, or else a second header."""
    stray, most = np.zeros(len(words), bool), max(2, len(words) // _NODES_PER_WORD)
    found: list[int] = []
    for at, word in enumerate(words):
        if not is_number(word):
            found.append(at)
            if len(found) > most:
                break
    if len(found) <= most and 2 * len(found) < len(words):
        stray[found] = True
    elif max(pair) < len(table.names) and all(table.names[at] in words for at in pair):
        stray[words.index(table.names[pair[0]])] = True
    return stray


def _rounded(labels: np.ndarray) -> np.ndarray:
    if labels.dtype.kind == "i" or (labels.dtype.kind == "S" and b"+" not in labels.tobytes()):
        return np.zeros(len(labels), bool)
    return np.array(list(map(_is_rounded, as_objects(labels))), bool)


def _is_rounded(label: Any) -> bool:
    if isinstance(label, str):
        return "+" in label and bool(_ROUNDED.fullmatch(label.strip()))
    return isinstance(label, float) and abs(label) > _EXACT_FLOATS
