"""Columns of node ids, in any spelling, as small numbers and the labels that those stand for."""

import re
import unicodedata
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from nx_gpa.data.cells import whole_value

# Cells wait until there are this many, or twice as many as the labels known, to be numbered.
_BATCH = 2**22
_CACHED = 2**14
# An odd number with well-mixed bits: 2^64 over the golden ratio.
_MIXER = np.uint64(0x9E3779B97F4A7C15)
# Hexadecimal hashes such as 12e45 are names, though they would pass for numbers.
_HEXADECIMAL = re.compile(r"\d+[eE]\d+")


class Column:
    """Cells that are added a block at a time, and kept in 4 bytes each.

    After `close`, `labels` holds each different cell once: integers, UTF-8 bytes or objects.
    """

    def __init__(self) -> None:
        self.labels: np.ndarray = np.empty(0, np.int64)
        self.n_rows = 0
        self._waiting: list[np.ndarray] = []
        self._costly = 0
        self._blocks: list[np.ndarray] = []
        # The number that stands for each label in the blocks.
        self._slots = np.empty(0, np.intp)

    @classmethod
    def of(cls, cells: pd.Series) -> "Column":
        """Return the closed column of a Series."""
        column = cls()
        if isinstance(cells.dtype, np.dtype) and np.can_cast(cells.dtype, np.int64):
            column.add(cells.to_numpy(np.int64))
            return column.close()
        codes, labels = pd.factorize(cells, use_na_sentinel=False)
        column.labels, column.n_rows = np.asarray(labels, object), len(codes)
        column._blocks, column._slots = [codes.astype(np.int32)], np.arange(len(labels))
        return column

    def add(self, cells: np.ndarray) -> None:
        """Append integers, fixed-width bytes or strings."""
        self.n_rows += len(cells)
        if not len(cells):
            return
        if cells.dtype.kind == "i" and cells.min() >= 0 and cells.max() < 2**31:
            cells = cells.astype(np.int32)
        else:
            self._costly += len(cells)
        self._waiting.append(cells)
        if self._costly >= max(_BATCH, 2 * len(self.labels)):
            self._number_waiting()

    def close(self) -> "Column":
        """Find the labels."""
        span = 0 if self._costly else max((int(c.max()) + 1 for c in self._waiting), default=0)
        if not self._blocks and _is_dense(span, self.n_rows):
            used = np.zeros(span, bool)
            for cells in self._waiting:
                used[cells] = True
            self.labels = self._slots = np.flatnonzero(used)
            self._blocks, self._waiting = self._waiting, []
        else:
            self._number_waiting()
        return self

    def values(self, by_label: np.ndarray) -> np.ndarray:
        """Return the value of each row, given that of each label."""
        return np.concatenate([by_label[:0], *map(self._lookup(by_label).take, self._blocks)])

    def drain(self, by_label: np.ndarray) -> Iterator[np.ndarray]:
        """Yield the same a block at a time, and free each block."""
        lookup = self._lookup(by_label)
        while self._blocks:
            yield lookup.take(self._blocks.pop(0))

    def _lookup(self, by_label: np.ndarray) -> np.ndarray:
        lookup = np.zeros(self._slots.max(initial=0) + 1, by_label.dtype)
        lookup[self._slots] = by_label
        return lookup

    def _number_waiting(self) -> None:
        # The labels that are known come first, so they keep their numbers.
        (_, *blocks), self.labels = _factorize([self.labels, *self._waiting])
        self._blocks += blocks
        self._waiting, self._costly, self._slots = [], 0, np.arange(len(self.labels))


class Nodes(NamedTuple):
    """The nodes of some columns, and for each column the node of each of its labels.

    `merged` has a pair of spellings, such as 007 and 7, for each that was taken for another.
    """

    labels: np.ndarray
    numbers: list[np.ndarray]
    merged: list[tuple[Any, Any]]


def unite(columns: Sequence[Column], *, from_text: bool) -> Nodes:
    """Number the nodes of several columns together: integers in order, others as they appear."""
    parts = [column.labels for column in columns]
    if all(part.dtype.kind == "i" for part in parts):
        return Nodes(*_sorted_integers(parts), [])
    numbers, spellings = _factorize(parts)
    words = as_objects(spellings).tolist()
    keys = list(map(node_key, words))
    if keys == words and set(map(type, words)) == {str}:
        return Nodes(object_array(words), numbers, [])
    (nodes,), distinct = _factorize([object_array(keys)])
    first = np.unique(nodes, return_index=True)[1]
    if from_text:
        words = [str(word).strip() for word in words]
    labels = object_array(words)[first]
    pairs = zip(labels[nodes], words, strict=True)
    merged = [(a, b) for a, b in pairs if a != b and f"{a}.0" != b and f"{b}.0" != a]
    numbers = [nodes[each] for each in numbers]
    if _are_integers(distinct) and all(_needs_no_spelling(label, from_text) for label in labels):
        labels, (order,) = _sorted_integers([distinct.astype(np.int64)])
        numbers = [order[each] for each in numbers]
    return Nodes(labels, numbers, merged)


def node_key(label: Any) -> Hashable:
    """Return what two spellings of one node share: 7 for "007", "7.0" and 7.0."""
    if not isinstance(label, str):
        return int(label) if isinstance(label, float) and label.is_integer() else label
    word = label.strip()
    if not word.isascii():
        return unicodedata.normalize("NFC", word).replace("\N{NO-BREAK SPACE}", " ")
    if word[:1] > "9":  # It starts with a letter, as most do.
        return word
    value = None if _HEXADECIMAL.fullmatch(word) else whole_value(word)
    return word if value is None else value


def as_objects(cells: np.ndarray) -> np.ndarray:
    """Return cells as Python objects, with bytes decoded."""
    if cells.dtype.kind != "S":
        return cells.astype(object, copy=False)
    return object_array(list(map(bytes.decode, cells.tolist())))


def object_array(items: Sequence[Any]) -> np.ndarray:
    """Return a flat array, even of tuples."""
    return np.fromiter(items, object, len(items))


def _are_integers(keys: np.ndarray) -> bool:
    return all(isinstance(key, int | np.integer) and -(2**63) <= key < 2**63 for key in keys)


def _needs_no_spelling(label: Any, from_text: bool) -> bool:
    """A postcode such as 02134 stays text, and so does any text that the caller has in memory."""
    if not isinstance(label, str):
        return True
    return from_text and not (label[0] == "0" and label[1:2].isdigit())


def _is_dense(span: int, n_cells: int) -> bool:
    """Return whether a table with a place for every integer costs little more than the cells."""
    return 0 < span <= 2 * n_cells + 2**16


def _sorted_integers(parts: list[np.ndarray]) -> tuple[np.ndarray, list[np.ndarray]]:
    joined = np.concatenate(parts)
    if len(joined) and joined.min() >= 0 and _is_dense(int(joined.max()) + 1, len(joined)):
        used = np.bincount(joined) > 0
        labels, numbers = np.flatnonzero(used), (used.cumsum() - 1)[joined]
    else:
        labels, numbers = np.unique(joined, return_inverse=True)
    return labels, _split_like(numbers, parts)


def _factorize(parts: list[np.ndarray]) -> tuple[list[np.ndarray], np.ndarray]:
    """Number the cells of several arrays in order of appearance, and return the different ones."""
    held = [part for part in parts if len(part)] or parts
    kinds = {part.dtype.kind for part in held}
    if kinds == {"i"}:
        codes, distinct = pd.factorize(np.concatenate(held, dtype=np.int64), size_hint=_room(held))
    elif "O" in kinds:
        cells = np.concatenate([as_objects(part) for part in held])
        codes, distinct = pd.factorize(cells, use_na_sentinel=False)
    else:
        codes, distinct = _factorize_bytes([part.astype("S", copy=False) for part in held])
    return _split_like(codes, parts), distinct


def _factorize_bytes(parts: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Number text by its 64-bit hashes, many times as fast as by Python's strings."""
    width = -(-max(part.itemsize for part in parts) // 8)
    cells = np.concatenate(parts, dtype=f"S{8 * width}")
    words = cells.view(np.uint64).reshape(-1, width)
    codes, hashes = pd.factorize(_hashes(words), size_hint=_room(parts))
    example = np.empty(len(hashes), np.intp)
    example[codes] = np.arange(len(codes))
    distinct = words.take(example, axis=0)
    if not np.array_equal(distinct.take(codes, axis=0), words):  # Two texts share a hash.
        codes, texts = pd.factorize(cells.astype(object))
        return codes, texts.astype(cells.dtype)
    return codes, distinct.view(cells.dtype).ravel()


def _hashes(words: np.ndarray) -> np.ndarray:
    hashes = np.zeros(len(words), np.uint64)
    for start in range(0, len(words), _CACHED):
        part = hashes[start : start + _CACHED]
        for word in words[start : start + _CACHED].T:
            part ^= word
            part *= _MIXER
            part ^= part >> np.uint64(32)
    return hashes


def _room(parts: list[np.ndarray]) -> int:
    """Size a hash table by the first part, which is mostly labels; pandas would allow for all."""
    return 2 * len(parts[0])


def _split_like(numbers: np.ndarray, parts: list[np.ndarray]) -> list[np.ndarray]:
    ends = np.cumsum([len(part) for part in parts])
    return [part.astype(np.int32) for part in np.split(numbers, ends[:-1])]
