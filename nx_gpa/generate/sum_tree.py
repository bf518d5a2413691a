"""Exact draws of nodes whose weights all change with time, at a cost of log n each.

A node's weight is its *strength*, b(k) times its fitness, times factors of time. Nodes stand in
blocks, and a binary tree sums a *bound* on each block's weight, which holds for some time to come.
A draw finds a block by its bound and a node in it by the true weights, and is rejected if it falls
in the slack between the two. Only blocks that a draw has touched get a new bound, so old nodes cost
nothing until they are drawn.

Blocks are proposed in batches, so that the walks down the tree overlap and the blocks can be
fetched ahead. The tree stands still during a batch, and weight that is added meanwhile is kept
beside it as an *excess*. A sum is always added afresh from its two parts, so rounding cannot drift.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from nx_gpa.generate.neighbours import NOBODY
from nx_gpa.generate.stream import uniform
from nx_gpa.support.jit import helper, prefetch

Floats = NDArray[np.float64]
# Factors by time, and ceilings on the factors to come. If they never rise, one array is both.
Curve = tuple[Floats, Floats]

BLOCK = 8
_BLOCK, _ZERO, _ONE, _TWO = map(np.uint64, (BLOCK, 0, 1, 2))
EXACT, CEILING = 0, 1
# A real time is looked up by the first bits of its float32: the exponent, and 32 steps within it.
_DROPPED_BITS = 18
_UNTOUCHED = -1.0
# A batch doubles up to this size, and halves where bounds go stale and most proposals are rejected.
_LARGEST_BATCH = 16
_BATCH = np.dtype(
    [
        ("excess", np.float64),  # Of all blocks together.
        *((name, np.int64) for name in ("size", "used", "rejected", "touched")),
        ("blocks", np.uint64, _LARGEST_BATCH),
        ("rests", np.float64, _LARGEST_BATCH),
    ]
)


class SumTree(NamedTuple):
    """The nodes that can be drawn. Those that are unborn or held have a strength of 0.

    With `times`, which are each node's birth and last gain, both curves are listed at
    `listed_times`. Without, node v is born at step v but not before `first_birth`, and age is
    listed by whole steps.

    `touched` lists the blocks that need a new bound. Their `excess` is at least 0, and others' -1.
    """

    sums: Floats
    strength: Floats
    touched: NDArray[np.int64]
    excess: Floats
    batch: Any
    by_age: Curve
    first_birth: int
    by_idle: Curve | None
    times: Floats | None

    @classmethod
    def empty(
        cls, n: int, by_age: Curve, first_birth: int = 0, by_idle: Curve | None = None
    ) -> Self:
        """Return room for `n` nodes, with real times if there is a table of idle time."""
        blocks = n // BLOCK + 1
        return cls(
            np.zeros(2 << (blocks - 1).bit_length()),
            np.zeros(blocks * BLOCK),
            np.zeros(blocks, np.int64),
            np.full(blocks, _UNTOUCHED),
            np.zeros(1, _BATCH),
            by_age,
            first_birth,
            by_idle,
            None if by_idle is None else np.zeros((blocks * BLOCK, 2)),
        )


def listed_times() -> Floats:
    """Return the middle of each step of a table by real time. The first holds 0."""
    steps = np.arange(np.float32(np.inf).view(np.int32) >> _DROPPED_BITS, dtype=np.int32)
    return ((2 * steps + 1) << (_DROPPED_BITS - 1)).view(np.float32).astype(float)


@helper
def listed_place(elapsed: float) -> Any:
    """Return the step of `listed_times` that holds a number."""
    return np.uint64(np.float32(abs(elapsed)).view(np.int32) >> _DROPPED_BITS)


@helper
def _weight(tree: SumTree, by_idle: Any, times: Any, node: Any, now: Any, row: int) -> float:
    """numba compiles one branch alone, as it sees whether these two parts of the tree are None."""
    if times is None:
        age = max(now - max(np.int64(node), tree.first_birth), 0)
        return tree.strength[node] * tree.by_age[row][np.uint64(age)]
    else:
        by_age = tree.by_age[row][listed_place(now - times[node, 0])]
        return tree.strength[node] * by_age * by_idle[row][listed_place(now - times[node, 1])]


@helper
def weight(tree: SumTree, node: Any, now: Any, row: int) -> float:
    """Return a node's weight now, or a ceiling on it."""
    return _weight(tree, tree.by_idle, tree.times, node, now, row)


@helper
def _set_bound(sums: Floats, block: Any, bound: float) -> None:
    at = np.uint64(len(sums)) // _TWO + block
    sums[at] = bound
    while at > _ONE:
        bound += sums[at ^ _ONE]
        at >>= _ONE
        sums[at] = bound


@helper
def _touch(tree: SumTree, block: Any, excess: float) -> None:
    batch = tree.batch[0]
    if tree.excess[block] == _UNTOUCHED:
        tree.excess[block], tree.touched[np.uint64(batch.touched)] = 0, block
        batch.touched += 1
    tree.excess[block] += excess
    batch.excess += excess


@helper
def cover(tree: SumTree, node: Any, now: Any) -> None:
    """Raise the bound on a node's block, as is needed whenever the node's ceiling has risen."""
    _touch(tree, np.uint64(node) // _BLOCK, weight(tree, np.uint64(node), now, CEILING))


@helper(inline=False, any_order=True)
def _renew_bounds(tree: SumTree, now: Any) -> None:
    """Give each touched block a bound that holds from now on, and size the next batch."""
    batch = tree.batch[0]
    for at in range(np.uint64(batch.touched)):
        block, bound = np.uint64(tree.touched[at]), 0.0
        for place in range(_BLOCK):
            bound += weight(tree, block * _BLOCK + place, now, CEILING)
        tree.excess[block] = _UNTOUCHED
        _set_bound(tree.sums, block, bound)
    size = batch.size // 2 if 2 * batch.rejected > batch.size else 2 * batch.size
    batch.size = min(max(size, 1), _LARGEST_BATCH)
    batch.excess, batch.touched, batch.rejected = 0, 0, 0


@helper(inline=False)
def _propose(tree: SumTree, now: Any, random: Any) -> Any:
    """Draw a batch of blocks by their bounds, and return the stream."""
    sums, batch = tree.sums, tree.batch[0]
    blocks, rests, size, batch.used = batch.blocks, batch.rests, np.uint64(batch.size), 0
    for at in range(size):
        random, u = uniform(random)
        blocks[at], rests[at] = _ONE, u * sums[1]
    leaves = np.uint64(len(sums)) // _TWO
    while blocks[0] < leaves:
        for at in range(size):
            left = sums[_TWO * blocks[at]]
            goes_right = rests[at] >= left
            blocks[at] = _TWO * blocks[at] + np.uint64(goes_right)
            rests[at] -= left * goes_right
    for at in range(size):
        # Rounding could lead past the last block.
        blocks[at] = block = min(blocks[at] - leaves, np.uint64(len(tree.excess) - 1))
        fetch_ahead(tree, np.int64(block) * BLOCK, now)
    return random


@helper
def fetch_ahead(tree: SumTree, node: Any, now: Any) -> None:
    """Start to load what a node's block is weighed by, which may span two lines of the cache."""
    prefetch(tree.excess, node // BLOCK)
    for end in node - node % BLOCK, node | (BLOCK - 1):
        prefetch(tree.strength, end)
        _fetch_age(tree, tree.times, end, now)


@helper
def _fetch_age(tree: SumTree, times: Any, node: Any, now: Any) -> None:
    if times is None:
        prefetch(tree.by_age[EXACT], np.int64(now) - node)


@helper
def _block_by_excess(tree: SumTree, rest: float) -> Any:
    at = tree.batch[0].touched - 1
    while at > 0 and rest >= tree.excess[tree.touched[at]]:
        rest, at = rest - tree.excess[tree.touched[at]], at - 1
    return np.uint64(tree.touched[at])


@helper(inline=False)
def draw(tree: SumTree, now: Any, random: Any) -> tuple[Any, Any]:
    """Return the stream, and a node drawn by weight, or NOBODY if all weights are 0.

    Once batches have shrunk to one, a rejection lowers the block's bound to its very weight for the
    rest of the draw. So every draw ends, however loose the ceilings are.
    """
    sums, batch, is_lowered = tree.sums, tree.batch[0], False
    leaves = np.uint64(len(sums)) // _TWO
    while True:
        if batch.used == batch.size:
            if not is_lowered:
                _renew_bounds(tree, now)
            random = _propose(tree, now, random)
        block = batch.blocks[np.uint64(batch.used)]
        batch.used += 1
        whole = sums[1] + batch.excess
        if whole == 0:
            return random, NOBODY
        random, u = uniform(random)
        if u * whole < batch.excess:
            block = _block_by_excess(tree, u * whole)
        _touch(tree, block, 0.0)
        random, u = uniform(random)
        rest, total, passed = u * (sums[leaves + block] + tree.excess[block]), 0.0, _ZERO
        for place in range(_BLOCK):
            total += weight(tree, block * _BLOCK + place, now, EXACT)
            passed += np.uint64(total <= rest)
        if passed < _BLOCK:
            return random, np.int64(block * _BLOCK + passed)
        batch.rejected += 1
        if batch.size == 1:
            _set_bound(sums, block, total)
            is_lowered = True
