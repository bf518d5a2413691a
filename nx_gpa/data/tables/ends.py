"""Which columns hold the ends of edges, where no name says so: a few tests on whole columns."""

from functools import cache
from itertools import combinations

import numpy as np

from nx_gpa.data.cells import whole_numbers
from nx_gpa.data.ids import Column, unite

# Fewer shared ids than this say nothing: weights from 1 to 9 are ids too.
_FEW_IDS = 10
# In fewer rows than this, a column may well have no repeats by chance.
_FEW_ROWS = 30
# How much of the first two columns' overlap another pair needs to put them in doubt. In a grown
# graph some 40% of the nodes are in both ends' columns, which scores 0.4 squared of a full overlap.
RIVAL_SHARE = 0.15
# The same, if it alone has self-loops, as unrelated columns do by chance, or ends in sorted steps.
_WEAK_RIVAL_SHARE = 2
# In a tree, at least this share of nodes have children, or else one has all but this share. A list
# of degrees has few different values, and none that common.
_PARENT_SHARE = 0.1


def rival_ends(columns: list[Column]) -> tuple[float, tuple[int, int] | None, float]:
    """Return the overlap of the first two columns, and any pair that rivals it, with its own.

    The ends of edges share one set of ids, so they have a large overlap.
    """
    nodes = unite(columns, from_text=True).numbers
    repeats = [len(column.labels) < column.n_rows for column in columns]
    rows = cache(lambda at: columns[at].values(nodes[at]))

    def overlap(a: int, b: int) -> float:
        shared = int(np.isin(nodes[a], nodes[b], kind="table").sum())
        score = shared**2 / (len(nodes[a]) + len(nodes[b]) - shared)
        return score if shared >= _FEW_IDS and not is_copy(a, b) else 0

    def is_copy(a: int, b: int) -> bool:
        return len(nodes[a]) == len(nodes[b]) and _determines(rows(a), rows(b))

    def is_rival(a: int, b: int, score: float) -> bool:
        loops, rival_loops = (bool((rows(x) == rows(y)).any()) for x, y in [(0, 1), (a, b)])
        if usual and all(repeats[:2]):
            if is_copy(0, b) or is_copy(1, b):  # Such as the step at which the source arrived.
                return False
            if not (repeats[a] and repeats[b]):  # Such as a row number.
                return loops > rival_loops
        if repeats[a] and repeats[b] and not all(repeats[:2]):
            return True
        is_weak = rival_loops > loops or bool((np.diff(rows(b)) >= 0).all())
        return not is_weak or score > _WEAK_RIVAL_SHARE * usual

    usual, *scores = (overlap(*pair) for pair in combinations(range(len(columns)), 2))
    others = zip(list(combinations(range(len(columns)), 2))[1:], scores, strict=True)
    rivals = [
        (repeats[a] and repeats[b], score, a, b)
        for (a, b), score in others
        if score > RIVAL_SHARE * usual and is_rival(a, b, score)
    ]
    return (usual, max(rivals)[2:], max(rivals)[1]) if rivals else (usual, None, 0)


def could_list_degrees(first: Column, second: Column) -> bool:
    """Return whether one column lists each node or each degree once, and the other has numbers."""
    n_rows = first.n_rows
    fewest_keys = n_rows - (n_rows > _FEW_ROWS)  # pandas' header 0,1 makes one repeat.
    for keys, values in (first, second), (second, first):
        if (
            len(keys.labels) < fewest_keys
            or len(unite([keys], from_text=True).labels) < fewest_keys
        ):
            continue
        numbers = values.values(whole_numbers(values.labels, fractions=True))
        is_chance = keys is second and n_rows < _FEW_ROWS and numbers[0] <= numbers[-1]
        if numbers.min() >= 0 and not is_chance and not _is_tree(keys, values):
            return True
    return False


def _is_tree(children: Column, parents: Column) -> bool:
    """A tree lists each node once too, but beside another node, and with no cycle."""
    labels, (child_nodes, parent_nodes), _ = unite([children, parents], from_text=True)
    child, parent = children.values(child_nodes), parents.values(parent_nodes)
    families, n_rows = np.bincount(parent), len(child)
    is_star = n_rows > 2 and families.max() >= (1 - _PARENT_SHARE) * n_rows
    if not is_star and (n_rows < _FEW_IDS / 2 or len(parent_nodes) < _PARENT_SHARE * n_rows):
        return False
    root = np.arange(len(labels))
    root[child] = parent
    for _ in range(len(labels).bit_length()):
        root = root[root]
    has_one_root = len(labels) == n_rows + 1 and root.min() == root.max()
    return bool(has_one_root or (labels.dtype.kind == "i" and (parent < child).all()))


def _determines(first: np.ndarray, second: np.ndarray) -> bool:
    beside = np.zeros(first.max() + 1, second.dtype)
    beside[first] = second
    return np.array_equal(beside[first], second)
