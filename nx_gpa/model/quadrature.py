"""Sums over degrees at a cost that grows only with the logarithm of their range.

The whole numbers are cut into aligned blocks of width 8, 16, 32 and so on. On a block, a smooth
function is replaced by the polynomial through a few Gauss nodes, so that its sum against the counts
becomes a weighted sum over those nodes. The weights are computed once for a data set.
"""

import functools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nx_gpa.model.discrete import Floats
from nx_gpa.support.jit import helper

NODES = 5
FIRST_LEVEL = 3
LEVELS = 42
K, LOG_K, STOPPED, PASSED = range(4)
# A walk that starts within the table's reach never needs more blocks than this beyond it.
_SPARE_BLOCKS = 20
_CROWD = 100_000


class Quadrature(NamedTuple):
    """Nodes and weights. Blocks of a level are 2**level wide; level 0 is single degrees.

    `rows` has a row for each node: its k, log k, and its weights in sums against n_k (`STOPPED`)
    and n_{>k} (`PASSED`). `first_row` says where each level's rows begin. `sums[level, j]` weighs a
    block's nodes for the plain sum up to node j, or over the whole block if j is `NODES`.
    `edges_past[k]` counts the edges that nodes received after their first k. Over 100,000 nodes
    reach each k below `crowded_below`.
    """

    rows: Floats
    first_row: NDArray[np.int64]
    sums: Floats
    edges_past: Floats
    highest: int
    crowded_below: int


def make_quadrature(k: NDArray[np.int64], counts: NDArray[np.int64], reach: int) -> Quadrature:
    """Tabulate counts, for sums that start or change their formula no later than at `reach`."""
    nodes, basis, running, sums = _rules()
    at_least = np.append(counts[::-1].cumsum()[::-1], 0).astype(float)
    crowded_below = int(k[at_least[:-1] > _CROWD].max(initial=0))
    singles = np.arange(reach + (_SPARE_BLOCKS << FIRST_LEVEL))
    passed = at_least[np.searchsorted(k, singles, side="right")]
    edges_past = k @ counts.astype(float) - (passed.cumsum() - passed)
    parts = [(singles, at_least[np.searchsorted(k, singles)] - passed, passed)]
    for level in range(FIRST_LEVEL, LEVELS):
        width, blocks = 1 << level, (reach >> level) + _SPARE_BLOCKS
        starts = np.arange(blocks + 1) * width
        bounds = np.searchsorted(k, starts)
        stopped = np.zeros((blocks, NODES))
        passed = at_least[bounds[1:], None] * sums[level, NODES]
        if width <= k[-1]:  # A block is never wider than the k at which it starts.
            inside, held = k[: bounds[-1]], np.flatnonzero(np.diff(bounds))
            centred = (inside % width + 0.5) / width - 0.5
            weighted = counts[: bounds[-1], None] * np.vander(
                centred - 0.5 / width, NODES + 1, True
            )
            passed[held] += np.add.reduceat(weighted, bounds[held]) @ running[level]
            weighted = counts[: bounds[-1], None] * np.vander(centred, NODES, True)
            stopped[held] = np.add.reduceat(weighted, bounds[held]) @ basis[level]
        parts.append((starts[:-1, None] + (nodes[level] + 0.5) * width - 0.5, stopped, passed))
    at, stopped, passed = (
        np.concatenate([part.ravel() for part in column]) for column in zip(*parts, strict=True)
    )
    first_row = np.zeros(LEVELS, np.int64)
    first_row[FIRST_LEVEL:] = np.cumsum([part[0].size for part in parts[:-1]])
    with np.errstate(divide="ignore"):
        rows = np.column_stack([at, np.log(at), stopped, passed])
    return Quadrature(rows, first_row, sums, edges_past, int(k[-1]), crowded_below)


@helper
def fineness(k: int, crowded_below: int) -> float:
    """The quadrature's error is per node, so blocks are narrower where there are many."""
    return 4.0 if k < crowded_below else 2.0


@helper
def next_block(first_row: Any, k: int, widest: float) -> tuple[int, int]:
    """Return the level and first row of the widest aligned block at k that is allowed."""
    level = FIRST_LEVEL
    if k & ((1 << level) - 1) or widest < 1 << level:
        return 0, k
    while level + 1 < LEVELS and k & (1 << level) == 0 and 2 << level <= widest:
        level += 1
    return level, first_row[level] + (k >> level) * NODES


@functools.cache
def _rules() -> tuple[Floats, Floats, Floats, Floats]:
    """Return, by level, the nodes and the polynomials that interpolate and sum through them.

    Blocks are scaled to run from -1/2 to 1/2, and polynomials are columns of coefficients.
    """
    width = 2.0 ** np.maximum(np.arange(LEVELS), FIRST_LEVEL)[:, None, None]
    j = np.arange(1, NODES)
    # The recurrence of the polynomials that are orthogonal on equally spaced points.
    jacobi = np.diag(j / np.sqrt(16 * j**2 - 4), -1) * np.sqrt(
        1 - (np.arange(NODES)[:, None] / width) ** 2
    )
    nodes = np.linalg.eigvalsh(jacobi).astype(float)
    basis = np.linalg.inv(nodes[..., None] ** np.arange(NODES))
    # Euler-Maclaurin, which is exact here: the sum of a polynomial over the points left of t.
    derivative = np.diag(np.arange(1.0, NODES + 1), 1)
    integral = np.diag(1 / np.arange(1.0, NODES + 1), -1)
    total = width * integral - derivative / (24 * width)
    total += 7 / (5760 * width**3) * np.linalg.matrix_power(derivative, 3)
    running = total[..., :NODES] @ basis
    running[:, 0] -= (-0.5) ** np.arange(NODES + 1) @ running
    ends = np.column_stack([nodes + 0.5 / width[:, 0], np.full(LEVELS, 0.5)])
    return nodes, basis, running, ends[..., None] ** np.arange(NODES + 1) @ running
