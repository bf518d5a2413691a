"""The compiled likelihood of degree counts under a power-linear rule.

A node at k stops there with chance lambda / (lambda + b(k)), so the log likelihood is a sum over k
of n_k and n_{>k} times smooth functions of k, which the quadrature takes in a few dozen terms.
"""

import math
from typing import Any

import numpy as np

from nx_gpa.model.discrete import Floats
from nx_gpa.model.quadrature import (
    LOG_K,
    NODES,
    PASSED,
    STOPPED,
    K,
    Quadrature,
    fineness,
    next_block,
)
from nx_gpa.support.jit import helper, kernel

# A rule with no bend follows its tangent from here on.
_NO_BEND = 2**40
_LARGEST_WEIGHT = 1e120
_MOST_BLOCKS = 2048


class Likelihood:
    """The likelihood of the nodes with k >= `lowest`, given that.

    lambda makes the model's mean of those k equal theirs or, with `tree`, the mean of all k be 1.
    """

    def __init__(self, quadrature: Quadrature, lowest: int, tree: bool) -> None:
        nodes = quadrature.rows[lowest, STOPPED] + quadrature.rows[lowest, PASSED]
        first, mean = (0, 1.0) if tree else (lowest, quadrature.edges_past[lowest] / nodes)
        self._fixed = (*quadrature, first, lowest, mean)

    def __call__(self, rules: Floats) -> tuple[Floats, Floats]:
        """Return the log likelihood and lambda for each row of (alpha, epsilon, k0, beta)."""
        results = np.empty((2, len(rules)))
        blocks, weights = np.empty((_MOST_BLOCKS, 2), np.int64), np.empty((_MOST_BLOCKS + 1, NODES))
        _evaluate(np.ascontiguousarray(rules), *self._fixed, blocks, weights, results)
        return results[0], results[1]


@helper(inline=False)
def _body_sums(
    sums: Any, blocks: Any, weights: Any, count: int, malthusian: float
) -> tuple[float, float, float, float]:
    """Return the sum of the survival below the bend, the survival at it, and their derivatives."""
    total = total_slope = log_slope = 0.0
    survival = 1.0
    falls, rates = weights[count], weights[count + 1]
    for block in range(count):
        if survival < 1e-25:
            return total, total_slope, 0.0, 0.0
        level = blocks[block, 0]
        if level == 0:
            rate = 1 / (malthusian + weights[block, 0])
            survival *= weights[block, 0] * rate
            log_slope -= rate
            total += survival
            total_slope += survival * log_slope
            continue
        for i in range(NODES):
            rates[i] = 1 / (malthusian + weights[block, i])
            falls[i] = math.log(weights[block, i] * rates[i])
        for j in range(NODES + 1):
            fall = rate = 0.0
            for i in range(NODES):
                fall += sums[level, j, i] * falls[i]
                rate += sums[level, j, i] * rates[i]
            reached = survival * math.exp(min(fall, 0.0))
            if j < NODES:
                total += sums[level, NODES, j] * reached
                total_slope += sums[level, NODES, j] * reached * (log_slope - rate)
            else:
                survival, log_slope = reached, log_slope - rate
    return total, total_slope, survival, survival * log_slope


@helper
def _solve(
    sums: Any,
    blocks: Any,
    weights: Any,
    count: int,
    at_bend: float,
    beta: float,
    mean: float,
    guess: float,
) -> float:
    """Find lambda by Newton's method on the mean equation, with its pole multiplied out."""
    low, high, malthusian = beta, np.inf, guess
    for _ in range(200):
        total, total_slope, survival, survival_slope = _body_sums(
            sums, blocks, weights, count, malthusian
        )
        gap = malthusian - beta
        excess = gap * (mean - total) - survival * at_bend
        slope = mean - total - gap * total_slope - survival_slope * at_bend
        following = malthusian - excess / slope
        if excess > 0:
            high = malthusian
        else:
            low = malthusian
        if slope > 0 and low * (1 - 1e-12) <= following <= high and following > 0:
            if abs(following - malthusian) < 1e-6 * malthusian:
                return max(following, beta)
        elif high == np.inf:
            following = 4 * malthusian
        else:
            following = math.sqrt(max(low, 1e-4 * high) * high)
        if high - low < 1e-12 * low:
            break
        malthusian = max(following, beta * (1 + 1e-13))
    return malthusian


@helper
def _term(row: Any, weight: float, malthusian: float) -> float:
    odds = malthusian / weight
    value = -(row[STOPPED] + row[PASSED]) * math.log(1 + odds)
    return value + row[STOPPED] * math.log(odds) if row[STOPPED] else value


@kernel
def _evaluate(
    rules: Any,
    rows: Any,
    first_row: Any,
    sums: Any,
    edges_past: Any,
    highest: int,
    crowded_below: int,
    first: int,
    lowest: int,
    mean: float,
    blocks: Any,
    weights: Any,
    results: Any,
) -> None:
    for point in range(len(rules)):
        alpha, epsilon, beta = rules[point, 0], rules[point, 1], rules[point, 3]
        bend = int(min(rules[point, 2], _NO_BEND))
        at_bend = epsilon + (float(bend) ** alpha if bend else 0.0)
        if bend == _NO_BEND:
            beta = alpha * (at_bend - epsilon) / bend
        results[0, point], results[1, point] = -np.inf, np.nan
        if not (at_bend + beta < _LARGEST_WEIGHT and epsilon > 1 / _LARGEST_WEIGHT):
            continue

        # A block must be narrow beside its distance from the nearest singularity of log b.
        k, count, unfitted, exposure = first, 0, 0, 0.0
        while k < bend and count < len(blocks) - 1:
            room = (min(lowest, bend) if k < lowest else bend) - k
            level, row = next_block(
                first_row, k, min(k / max(fineness(k, crowded_below), alpha), room)
            )
            blocks[count, 0], blocks[count, 1] = level, row
            for i in range(NODES if level else 1):
                weights[count, i] = epsilon + (math.exp(alpha * rows[row + i, LOG_K]) if k else 0.0)
                if lowest <= k <= highest:
                    exposure += rows[row + i, STOPPED] * weights[count, i]
            count += 1
            unfitted += k < lowest
            k += 1 << level
        if k < bend:
            continue

        # The weight per edge in the data is close to lambda wherever the rule fits well.
        start = max(bend, lowest)
        if start <= highest:
            nodes = rows[start, STOPPED] + rows[start, PASSED]
            exposure += nodes * (at_bend + beta * (start - bend)) + beta * edges_past[start]
        guess = max(exposure / edges_past[lowest], 1.001 * beta, 1e-6 * epsilon)
        line_starts_at = at_bend + beta * max(first - bend, 0)
        malthusian = _solve(sums, blocks, weights, count, line_starts_at, beta, mean, guess)

        value, k = 0.0, min(lowest, bend)
        for block in range(unfitted, count):
            level, row = blocks[block, 0], blocks[block, 1]
            if k > highest:
                break
            for i in range(NODES if level else 1):
                value += _term(rows[row + i], weights[block, i], malthusian)
            k += 1 << level
        k = start
        while k <= highest:
            level, row = next_block(
                first_row, k, min(k, k - bend + at_bend / beta) / fineness(k, crowded_below)
            )
            for i in range(row, row + (NODES if level else 1)):
                value += _term(rows[i], at_bend + beta * (rows[i, K] - bend), malthusian)
            k += 1 << level
        if math.isfinite(value):
            results[0, point], results[1, point] = value, malthusian
