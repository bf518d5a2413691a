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
from nx_gpa.support.vector_math import vector_exp, vector_log

# A rule with no bend follows its tangent from here on.
_NO_BEND = 2**40
_LARGEST_WEIGHT = 1e120
_MOST_BLOCKS = 2048
_MOST_TERMS = 2 * _MOST_BLOCKS * NODES + 8  # Rows a power of 2 apart would crowd the cache.
# A free log lambda has a normal prior around the tied one. This spread reaches gamma = 1.15.
FREE_LAMBDA_SD = 1.0
_RESULTS = 5
_TIED, _TIED_LAMBDA, _FREE, _FREE_LAMBDA, _FREE_SPREAD = range(_RESULTS)
# The rows of the table of terms, which has a column for each k of the quadrature: b(k); the weights
# of k in a plain sum, and in sums over the nodes that stop there and that reach it; and, as working
# space, the fall of the log survival at k and up to it, each with its derivative in lambda.
_ROWS = 8
_WEIGHT, _WIDTH, _STOPPED, _REACHED, _FALL, _RATE, _LOG_SURVIVAL, _SLOPE = range(_ROWS)


class Likelihood:
    """The likelihood of the nodes with k >= `lowest`, given that.

    lambda makes the model's mean of those k equal theirs or, with `tree`, the mean of all k be 1.
    """

    _frees_lambda = False

    def __init__(self, quadrature: Quadrature, lowest: int, tree: bool) -> None:
        nodes = quadrature.rows[lowest, STOPPED] + quadrature.rows[lowest, PASSED]
        first, mean = (0, 1.0) if tree else (lowest, quadrature.edges_past[lowest] / nodes)
        self._fixed = (*quadrature, first, lowest, mean, self._frees_lambda)

    def __call__(self, rules: Floats) -> Floats:
        """Return the log likelihood of each row of (alpha, epsilon, k0, beta)."""
        return self._results(rules)[_TIED]

    def malthusian(self, rules: Floats, rng: np.random.Generator | None = None) -> Floats:
        """Return each rule's lambda: a draw or, with no `rng`, the likeliest."""
        return self._results(rules)[_TIED_LAMBDA]

    def _results(self, rules: Floats) -> Floats:
        results = np.empty((_RESULTS, len(rules)))
        levels, terms = np.empty(_MOST_BLOCKS, np.int64), np.empty((_ROWS, _MOST_TERMS))
        _evaluate(np.ascontiguousarray(rules), *self._fixed, levels, terms, results)
        return results


class TiedOrFreeLikelihood(Likelihood):
    """The average of two likelihoods: with lambda tied to the mean, and with it integrated out.

    The first suits a whole graph that grew steadily, whose mean is exact. The second suits a
    sample, and allows xi above 1. The first has borrowed the mean from the data, and pays for that
    with a factor of `mean_error`, the mean's relative standard error.
    """

    _frees_lambda = True

    def __init__(self, quadrature: Quadrature, lowest: int, mean_error: float) -> None:
        super().__init__(quadrature, lowest, tree=False)
        self._charge = math.log(min(mean_error, 1))

    def __call__(self, rules: Floats) -> Floats:
        results = self._results(rules)
        return np.logaddexp(results[_TIED] + self._charge, results[_FREE]) - math.log(2)

    def malthusian(self, rules: Floats, rng: np.random.Generator | None = None) -> Floats:
        tied, tied_lambda, free, free_lambda, spread = self._results(rules)
        luck = rng.logistic(size=len(rules)) if rng else 0.0
        noise = rng.standard_normal(len(rules)) if rng else 0.0
        is_tied = tied + self._charge + luck > free
        return np.where(is_tied, tied_lambda, free_lambda * np.exp(spread * noise))


@helper(inline=False, any_order=True)
def _body_sums(
    sums: Any, levels: Any, terms: Any, count: int, malthusian: float
) -> tuple[float, float, float, float]:
    """Return the sum of the survival below the bend, the survival at it, and their derivatives."""
    for i in range(count):
        rate = 1 / (malthusian + terms[_WEIGHT, i])
        terms[_FALL, i], terms[_RATE, i] = vector_log(terms[_WEIGHT, i] * rate), rate
    log_survival = slope = 0.0
    first = 0
    for level in levels:
        if level == 0:
            log_survival += terms[_FALL, first]
            slope -= terms[_RATE, first]
            terms[_LOG_SURVIVAL, first], terms[_SLOPE, first] = log_survival, slope
            first += 1
            continue
        for j in range(NODES + 1):
            fall = rate = 0.0
            for i in range(NODES):
                fall += sums[level, j, i] * terms[_FALL, np.uint64(first + i)]
                rate += sums[level, j, i] * terms[_RATE, np.uint64(first + i)]
            # The last sum is the whole block's. The next block writes over its column.
            column = np.uint64(first + j)
            terms[_LOG_SURVIVAL, column] = log_survival + min(fall, 0.0)
            terms[_SLOPE, column] = slope - rate
        first += NODES
        log_survival, slope = terms[_LOG_SURVIVAL, first], terms[_SLOPE, first]
    total = total_slope = 0.0
    for i in range(count):
        reached = terms[_WIDTH, i] * vector_exp(terms[_LOG_SURVIVAL, i])
        total += reached
        total_slope += reached * terms[_SLOPE, i]
    survival = math.exp(log_survival)
    return total, total_slope, survival, survival * slope


@helper
def _solve(
    sums: Any,
    levels: Any,
    terms: Any,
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
            sums, levels, terms, count, malthusian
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
def _set_term(terms: Any, index: int, row: Any, weight: float, is_fitted: bool) -> None:
    terms[_WEIGHT, index], terms[_STOPPED, index] = weight, is_fitted * row[STOPPED]
    terms[_REACHED, index] = is_fitted * (row[STOPPED] + row[PASSED])


@helper(any_order=True)
def _raise_to_power(terms: Any, count: int, alpha: float, epsilon: float) -> float:
    """Turn each log k into k^alpha + epsilon, and return the total weight of the nodes there."""
    total = 0.0
    for i in range(count):
        log_k = terms[_WEIGHT, i]
        terms[_WEIGHT, i] = epsilon + (vector_exp(alpha * log_k) if log_k >= 0 else 0.0)
        total += terms[_STOPPED, i] * terms[_WEIGHT, i]
    return total


@helper(inline=False, any_order=True)
def _sum_terms(terms: Any, count: int, malthusian: float) -> float:
    value = 0.0
    for i in range(count):
        odds = malthusian / terms[_WEIGHT, i]
        value += terms[_STOPPED, i] * vector_log(odds) - terms[_REACHED, i] * vector_log(1 + odds)
    return value if 0 < malthusian < math.inf else math.nan


@helper(any_order=True)
def _free_lambda(terms: Any, count: int, nodes: float, tied: float) -> tuple[float, float]:
    """Return the posterior mode of log(lambda / `tied`), and the curvature there.

    It is the intercept of a logistic regression, so the posterior is concave and nearly normal.
    """
    shift = curvature = 0.0
    for _ in range(100):
        malthusian, expected, variance = tied * math.exp(shift), 0.0, 0.0
        for i in range(count):
            hazard = malthusian / (malthusian + terms[_WEIGHT, i])
            expected += terms[_REACHED, i] * hazard
            variance += terms[_REACHED, i] * hazard * (1 - hazard)
        curvature = variance + 1 / FREE_LAMBDA_SD**2
        step = (nodes - expected - shift / FREE_LAMBDA_SD**2) / curvature
        shift += min(max(step, -1.0), 1.0)
        # The error that is left is about the square of the step.
        if not (step**4 * curvature > 1e-4 or abs(step) > 0.05):
            break
    return shift, curvature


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
    frees_lambda: bool,
    levels: Any,
    terms: Any,
    results: Any,
) -> None:
    for point in range(len(rules)):
        alpha, epsilon, beta = rules[point, 0], rules[point, 1], rules[point, 3]
        bend = int(min(rules[point, 2], _NO_BEND))
        at_bend = epsilon + (float(bend) ** alpha if bend else 0.0)
        if bend == _NO_BEND:
            beta = alpha * (at_bend - epsilon) / bend
        results[_TIED, point] = results[_FREE, point] = -np.inf
        results[_TIED_LAMBDA, point] = results[_FREE_LAMBDA, point] = np.nan
        results[_FREE_SPREAD, point] = np.nan
        if not (at_bend + beta < _LARGEST_WEIGHT and epsilon > 1 / _LARGEST_WEIGHT):
            continue

        # A block must be narrow beside its distance from the nearest singularity of log b.
        k, blocks, count = first, 0, 0
        while k < bend and blocks < len(levels):
            room = (min(lowest, bend) if k < lowest else bend) - k
            level, row = next_block(
                first_row, k, min(k / max(fineness(k, crowded_below), alpha), room)
            )
            for i in range(NODES if level else 1):
                # log k stands in for the weight until `_raise_to_power`.
                _set_term(terms, count, rows[row + i], rows[row + i, LOG_K], k >= lowest)
                terms[_WIDTH, count] = sums[level, NODES, i] if level else 1.0
                count += 1
            levels[blocks] = level
            blocks += 1
            k += 1 << level
        if k < bend:
            continue
        exposure = _raise_to_power(terms, count, alpha, epsilon)

        # The weight per edge in the data is close to lambda wherever the rule fits well.
        start = max(bend, lowest)
        if start <= highest:
            nodes = rows[start, STOPPED] + rows[start, PASSED]
            exposure += nodes * (at_bend + beta * (start - bend)) + beta * edges_past[start]
        guess = max(exposure / edges_past[lowest], 1.001 * beta, 1e-6 * epsilon)
        line_starts_at = at_bend + beta * max(first - bend, 0)
        malthusian = _solve(sums, levels[:blocks], terms, count, line_starts_at, beta, mean, guess)

        used, k = count, start
        while k <= highest:
            level, row = next_block(
                first_row, k, min(k, k - bend + at_bend / beta) / fineness(k, crowded_below)
            )
            for i in range(row, row + (NODES if level else 1)):
                _set_term(terms, used, rows[i], at_bend + beta * (rows[i, K] - bend), True)
                used += 1
            k += 1 << level
        value = _sum_terms(terms, used, malthusian)
        if not math.isfinite(value):
            continue
        results[_TIED, point], results[_TIED_LAMBDA, point] = value, malthusian
        if frees_lambda:
            nodes = rows[lowest, STOPPED] + rows[lowest, PASSED]
            shift, curvature = _free_lambda(terms, used, nodes, malthusian)
            malthusian *= math.exp(shift)
            value = _sum_terms(terms, used, malthusian) - (shift / FREE_LAMBDA_SD) ** 2 / 2
            value -= math.log(FREE_LAMBDA_SD**2 * curvature) / 2
            if math.isfinite(value):
                results[_FREE, point], results[_FREE_LAMBDA, point] = value, malthusian
                results[_FREE_SPREAD, point] = 1 / math.sqrt(curvature)
