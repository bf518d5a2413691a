"""The estimates of Clauset, Shalizi and Newman: a power law's exponent, and where it begins.

powerlaw's own search passes over every node for every candidate. This one works on the counts, and
is fast enough to repeat on each replicate of a bootstrap.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from nx_gpa.model.discrete import Floats
from nx_gpa.snapshot.data import LEAST_DISTINCT, LEAST_NODES
from nx_gpa.support.jit import helper, kernel

MOST_GAMMA = 20.0
_TOLERANCE = 1e-9
_MOST_STEPS = 100
_LEAST_STRIDE = 30


class Tail(NamedTuple):
    """A power law from `xmin` up, and its Kolmogorov-Smirnov distance from the data."""

    xmin: float
    gamma: float
    distance: float


def best_tail(degrees: Any, counts: Any, *, search: bool = True) -> Tail:
    """Fit rising positive degrees from the xmin with the least distance, or else from the first."""
    k = np.asarray(degrees, float)
    from_top = np.cumsum([counts[::-1], (counts * np.log(k))[::-1]], axis=1, dtype=float)
    nodes, logs = from_top[:, ::-1]
    nodes, mean_logs = np.ascontiguousarray(nodes), logs / nodes - np.log(k)
    candidates = min(len(k) - LEAST_DISTINCT + 1, int((nodes >= LEAST_NODES).sum())) * search
    first, gamma, distance = _search(k, nodes, mean_logs, candidates)
    return Tail(float(k[first]), gamma, distance)


def tail_from(xmin: float, degrees: Any, counts: Any) -> Tail:
    """Fit the degrees from `xmin` up, whether or not a node has that one."""
    kept = degrees > xmin
    counts = np.append(counts[degrees == xmin].sum(), counts[kept])
    return best_tail(np.append(xmin, degrees[kept]), counts, search=False)


@kernel
def _search(
    k: Floats, nodes: Floats, mean_logs: Floats, candidates: int
) -> tuple[int, float, float]:
    """Return the best of the first `candidates` degrees; the very first if none of them will do."""
    best, best_gamma, least, worst = 0, np.inf, np.inf, 0
    bits = int(math.log2(candidates + 1)) + 1
    # In this order, coarse passes find a near bound, after which one gap rules out most candidates.
    for turn in range(1 << bits):
        first = _reversed_bits(turn, bits)
        if first < candidates:
            gamma = _likeliest_gamma(k[first], mean_logs[first])
            if gamma < MOST_GAMMA:
                distance, worst = _distance(k, nodes, first, gamma, least, worst)
                if distance < least:
                    best, best_gamma, least = first, gamma, distance
    if least < np.inf:
        return best, best_gamma, least
    gamma = _likeliest_gamma(k[0], mean_logs[0])
    return 0, gamma, _distance(k, nodes, 0, gamma, np.inf, 0)[0]


@helper(inline=False)
def _distance(
    k: Floats, nodes: Floats, first: int, gamma: float, bound: float, suspect: int
) -> tuple[float, int]:
    """Return the largest gap in survival and its place, or the first to pass `bound`."""
    total, distance, worst = _sums(gamma, k[first])[0], 0.0, suspect
    # First the suspect, then a long tail at a stride, and then every degree.
    stride = int(math.sqrt(len(k) - first)) + _LEAST_STRIDE
    for turn in range(-((len(k) - first - 1) // stride) - 1, len(k) - first):
        at = first + (turn if turn >= 0 else (-turn - 1) * stride)
        at = max(suspect, first) if distance == 0 and turn < 0 else at
        expected = (k[at] / k[first]) ** -gamma * _sums(gamma, k[at])[0] / total
        gap = abs(expected - nodes[at] / nodes[first])
        if gap > distance:
            distance, worst = gap, at
        if distance >= bound:
            break
    return distance, worst


@helper
def _reversed_bits(number: int, width: int) -> int:
    result = 0
    for bit in range(width):
        result = 2 * result + (number >> bit) % 2
    return result


@helper(inline=False)
def _likeliest_gamma(xmin: float, mean_log: float) -> float:
    """Match the mean of log(k / xmin), by secants on a scale where that is nearly a line."""
    if mean_log <= 0:
        return np.inf
    x, slope = -math.log(mean_log + math.log1p(0.5 / (xmin - 0.5))), -1.0
    step, last_excess = 0.0, 0.0
    for _ in range(_MOST_STEPS):
        total, weighted = _sums(1 + math.exp(x), xmin)
        excess = math.log(max(weighted / total / mean_log, 1e-300))
        if step:
            slope = min((excess - last_excess) / step, -0.1)
        step, last_excess = min(max(-excess / slope, -1.0), 1.0), excess
        x += step
        if abs(step) < _TOLERANCE:
            break
    return 1 + math.exp(x)


@helper(inline=False)
def _sums(gamma: float, xmin: float) -> tuple[float, float]:
    """Return the sums from xmin up of w = (k / xmin)^-gamma, and of w log(k / xmin)."""
    k, total, weighted, log_ratio, weight = xmin, 0.0, 0.0, 0.0, 1.0
    # Terms are added until Euler-Maclaurin is good to 1 part in 10^7, or the rest is negligible.
    while k < 3 * gamma + 4:
        total, weighted, k = total + weight, weighted + weight * log_ratio, k + 1
        log_ratio = math.log(k / xmin)
        weight = math.exp(-gamma * log_ratio)
        if weight < 1e-17 * weighted:
            return total, weighted
    cubic = 720 * k**3
    rest = k / (gamma - 1) + 0.5 + gamma / (12 * k) - gamma * (gamma + 1) * (gamma + 2) / cubic
    by_gamma = -k / (gamma - 1) ** 2 + 1 / (12 * k) - (3 * gamma * (gamma + 2) + 2) / cubic
    return total + weight * rest, weighted + weight * (rest * log_ratio - by_gamma)
