"""Sums over every node at every step, at a cost that grows only with the gains.

A node's life is cut into *pieces*: runs of steps over which its k and its bin of idle time are
fixed, and its factor of age is a straight line. A piece adds to the total weight by two entries in
an array of differences, and finds its expected gains from two entries in an array of running sums.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nx_gpa.history.choices import Marks
from nx_gpa.history.events import Lives
from nx_gpa.history.timeline import Indices
from nx_gpa.model.discrete import Floats
from nx_gpa.support.jit import helper, kernel

PIECE_FIELDS = _STOP, _K, _AGE, _IDLE, _PERIOD = range(5)


class Factors(NamedTuple):
    """The parts of a node's weight, each as a table.

    Age runs straight between the values at its knots, and is level beyond them. Idle time has a
    value for each bin. Both arrays of places end in infinity.
    """

    by_k: Floats
    age_knots: Floats
    by_age: Floats
    idle_edges: Floats
    by_idle: Floats
    fitness: Floats


class Columns(NamedTuple):
    """Where the sums go: k is in `k_column`, but for a share `k_share` in the next.

    The columns of age, of idle time and of the periods start at these places. Period p ends before
    the step ``period_ends[p]``.
    """

    k_column: Indices
    k_share: Floats
    age: int
    idle: int
    period: int
    period_ends: Indices


@helper
def _first_step(lives: Lives, time: float, low: int, high: int) -> int:
    """Return the first step from `low` on whose time is at least this, or else `high`."""
    if lives.clock[high - 1] < time:
        return high
    bucket = int(time * lives.per_bucket)
    low, high = max(low, lives.buckets[bucket]), min(high, lives.buckets[bucket + 1])
    while low < high:
        middle = (low + high) >> 1
        if lives.clock[middle] < time:
            low = middle + 1
        else:
            high = middle
    return low


@helper(inline=False)
def _cut(lives: Lives, factors: Factors, period_ends: Indices, node: int, pieces: Indices) -> int:
    """Fill in a row for each piece of a node's life, and return how many there are."""
    step, n_steps, birth = lives.birth_seen[node], len(lives.clock), lives.birth[node]
    gain, last_gain = lives.gains_from[node], lives.gains_from[node + 1]
    count, degree, age, idle, period, since = 0, 0, 0, 0, 0, birth
    age_stop = -1
    while step < n_steps:
        while gain < last_gain and lives.gain_seen[gain] <= step:
            degree, since, idle, gain = degree + 1, max(since, lives.gain_time[gain]), 0, gain + 1
        now = lives.clock[step]
        if age_stop <= step:
            while birth + factors.age_knots[age] <= now:
                age += 1
            age_stop = _first_step(lives, birth + factors.age_knots[age], step + 1, n_steps)
        while period_ends[period] <= step:
            period += 1
        stop = min(age_stop, period_ends[period])
        if gain < last_gain:
            stop = min(stop, lives.gain_seen[gain])
        while since + factors.idle_edges[idle] <= now:
            idle += 1
        if len(factors.by_idle) > 1:
            stop = _first_step(lives, since + factors.idle_edges[idle], step + 1, stop)
        pieces[count, _STOP], pieces[count, _K] = stop, max(degree - lives.offset, 0)
        pieces[count, _AGE], pieces[count, _IDLE], pieces[count, _PERIOD] = age, idle, period
        count, step = count + 1, stop
    return count


@helper
def _age_line(factors: Factors, age: int, birth: float) -> tuple[int, int, float, float]:
    """Return the knots on either side, the time of the first, and 1 over the time between them."""
    left, right = max(age - 1, 0), min(age, len(factors.by_age) - 1)
    if left == right:
        return left, right, 0.0, 0.0
    return (
        left,
        right,
        birth + factors.age_knots[left],
        1 / (factors.age_knots[right] - factors.age_knots[left]),
    )


@kernel
def add_weights(
    lives: Lives,
    marks: Marks,
    factors: Factors,
    whole: Indices,
    first: int,
    last: int,
    pieces: Indices,
    changes: Floats,
    mark_weight: Floats,
) -> None:
    """Add some nodes to the changes in the total weight's level and slope, and weigh their marks.

    `whole` has the number of steps, as the end of the only period.
    """
    for node in range(first, last):
        start, mark, birth = lives.birth_seen[node], marks.start[node], lives.birth[node]
        for at in range(_cut(lives, factors, whole, node, pieces)):
            stop = pieces[at, _STOP]
            scale = (
                factors.fitness[node]
                * factors.by_k[pieces[at, _K]]
                * factors.by_idle[pieces[at, _IDLE]]
            )
            left, right, origin, pace = _age_line(factors, pieces[at, _AGE], birth)
            height = scale * factors.by_age[left]
            slope = (scale * factors.by_age[right] - height) * pace
            changes[start, 0] += height - slope * origin
            changes[start, 1] += slope
            changes[stop, 0] -= height - slope * origin
            changes[stop, 1] -= slope
            while mark < marks.start[node + 1] and marks.step[mark] < stop:
                mark_weight[mark] = (
                    height + slope * (lives.clock[marks.step[mark]] - origin) if slope else height
                )
                mark += 1
            start = stop


@kernel
def add_exposures(
    lives: Lives,
    marks: Marks,
    factors: Factors,
    columns: Columns,
    first: int,
    last: int,
    pieces: Indices,
    running: Floats,
    spared: Floats,
    by_node: Floats,
    node_gains: Floats,
    gains: NDArray[np.float64],
    curvature: Floats,
) -> None:
    """Sum the observed and expected gains of some nodes, and the curvature of the log likelihood.

    `running` has the sums of the rates, and of the rates times the clock, before each step.
    `node_gains` gets each node's expected gains, and `by_node` its curvature by column. `gains`
    gets observed and expected gains by period and column, and by the interval between knots of age
    in its last columns. `curvature` gets its upper triangle.
    """
    intervals = columns.period
    for node in range(first, last):
        start, mark, birth = lives.birth_seen[node], marks.start[node], lives.birth[node]
        row = node - first
        for at in range(_cut(lives, factors, columns.period_ends, node, pieces)):
            stop, k, period = pieces[at, _STOP], pieces[at, _K], pieces[at, _PERIOD]
            scale = factors.fitness[node] * factors.by_k[k] * factors.by_idle[pieces[at, _IDLE]]
            left, right, origin, pace = _age_line(factors, pieces[at, _AGE], birth)
            rate = running[stop, 0] - running[start, 0]
            along = min(
                max((running[stop, 1] - running[start, 1] - origin * rate) * pace, 0.0), rate
            )
            expected_right = scale * factors.by_age[right] * along
            expected = scale * factors.by_age[left] * (rate - along) + expected_right
            bend, observed, observed_right = expected, 0.0, 0.0
            older = expected_right / expected if expected > 0 else 0.0
            while mark < marks.start[node + 1] and marks.step[mark] < stop:
                share = 0.0
                if pace:
                    place = (lives.clock[marks.step[mark]] - origin) * pace
                    share = place * factors.by_age[right]
                    share /= share + (1 - place) * factors.by_age[left]
                observed += marks.is_event[mark]
                observed_right += marks.is_event[mark] * share
                expected -= spared[mark, 0]
                expected_right -= spared[mark, 0] * share
                bend -= spared[mark, 1]
                mark += 1
            start, bend = stop, max(bend, 0.0)
            node_gains[node] += expected

            low, higher = columns.k_column[k], columns.k_share[k]
            young, old, idle = (
                columns.age + left,
                columns.age + right,
                columns.idle + pieces[at, _IDLE],
            )
            for side, total, total_right in (
                (0, observed, observed_right),
                (1, expected, expected_right),
            ):
                if not total:  # Most pieces see no gain.
                    continue
                gains[side, period, low] += total * (1 - higher)
                gains[side, period, low + 1] += total * higher
                gains[side, period, young] += total - total_right
                gains[side, period, old] += total_right
                gains[side, period, idle] += total
                gains[side, period, intervals + pieces[at, _AGE]] += total
            places = (low + 0, low + 1, young, old, idle, columns.period + period)
            shares = (1 - higher, higher, 1 - older, older, 1.0, 1.0)
            for one in range(6):
                part = bend * shares[one]
                if part:
                    by_node[row, places[one]] += part
                    for other in range(one, 6):
                        curvature[places[one], places[other]] += part * shares[other]
