"""The Zipf-IGP mixture of Lee, Eastoe and Farrell (2024): its law, and its compiled likelihood."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nx_gpa.model.discrete import DiscreteLaw, Floats
from nx_gpa.model.law import IntegerPareto
from nx_gpa.model.quadrature import LOG_K, NODES, STOPPED, K, fineness, make_quadrature, next_block
from nx_gpa.support.checks import real_number, whole_number
from nx_gpa.support.jit import helper, kernel

MOST_BODY = 10_000_000
# Only the largest real networks have more different degrees than this.
_MOST_SINGLES = 2000


class ZipfIGP(DiscreteLaw):
    """A polylog body up to a threshold, and an integer generalised Pareto tail above it.

    Parameters
    ----------
    alpha, theta : float
        From `lowest` to `u`, the pmf is proportional to ``k**-alpha * theta**k``, with
        ``0 < theta <= 1``.
    xi, sigma : float
        Above `u`, the survival is ``phi * (1 + xi * (k - u) / (sigma + xi * u)) ** (-1 / xi)``.
    u : int
        The last degree of the body.
    phi : float
        P(K > u).
    lowest : int, default 1
        The lowest degree.

    Examples
    --------
    >>> law = nx_gpa.ZipfIGP(alpha=2, theta=1, xi=0.5, sigma=1, u=10, phi=0.05)
    >>> law.sf([1, 10]).round(4)
    array([0.387, 0.05 ])
    """

    def __init__(
        self,
        *,
        alpha: float,
        theta: float,
        xi: float,
        sigma: float,
        u: int,
        phi: float,
        lowest: int = 1,
    ) -> None:
        self.lowest = whole_number("lowest", lowest, least=1)
        self.u = whole_number("u", u, least=self.lowest, most=self.lowest + MOST_BODY)
        self.alpha, self.xi = (
            real_number(*pair, above=-math.inf) for pair in (("alpha", alpha), ("xi", xi))
        )
        self.theta, self.phi = (
            real_number("theta", theta, above=0),
            real_number("phi", phi, above=0),
        )
        self.sigma = real_number("sigma", sigma, above=max(0, -self.xi * self.u))
        if theta > 1 or phi >= 1:
            raise ValueError(f"theta must be at most 1 and phi less than 1; got {theta} and {phi}")
        self._tail = IntegerPareto(self.xi, self.sigma + self.xi * self.u, self.u)
        body = np.arange(self.lowest, self.u + 1)
        log_weights = (body - self.lowest) * math.log(theta) - alpha * np.log(body)
        self._log_body = log_weights - np.logaddexp.reduce(log_weights) + math.log1p(-phi)
        self._log_above = np.logaddexp.accumulate(np.append(math.log(phi), self._log_body[:0:-1]))[
            ::-1
        ]

    def _logsf(self, k: Floats) -> Floats:
        return self._log_above[self._row(k)] + self._tail.logsf(k)

    def _logpmf(self, k: Floats) -> Floats:
        in_tail = math.log(self.phi) + self._tail.logpmf(k)
        return np.where(k <= self.u, self._log_body[self._row(k)], in_tail)

    def _row(self, k: Floats) -> NDArray[np.int64]:
        return (np.minimum(k, self.u) - self.lowest).astype(int)

    def __repr__(self) -> str:
        names = ("alpha", "theta", "xi", "sigma", "u", "phi", "lowest")
        return f"ZipfIGP({', '.join(f'{name}={getattr(self, name):.6g}' for name in names)})"


class ZipfLikelihood:
    """The likelihood of counts from degree `lowest` up, with phi at its observed value."""

    def __init__(
        self, degrees: NDArray[np.int64], counts: NDArray[np.int64], lowest: int, most_u: int
    ) -> None:
        k, n = degrees.astype(float), counts.astype(float)
        u = np.arange(lowest, most_u + 1)
        in_body = np.searchsorted(degrees, u, side="right")
        totals = np.column_stack([n, n * np.log(k), n * (k - lowest)]).cumsum(0)
        body = np.vstack([np.zeros(3), totals])[in_body]
        table = make_quadrature(degrees, counts, most_u + 1)
        self._fixed = (table, _paired_groups(k, n, most_u), n.sum(), lowest, body)

    def __call__(self, laws: Floats) -> Floats:
        """Return the log likelihood of each row of (alpha, log theta, xi, sigma, u)."""
        results = np.empty(len(laws))
        _evaluate(np.ascontiguousarray(laws), *self._fixed, results)
        return results


def _paired_groups(k: Floats, n: Floats, most_u: int) -> Floats:
    """Return rows of a group's first degree, a degree that stands for part of it, and its count.

    Very many degrees are grouped, and two at each group's mean and spread stand for it. Groups are
    aligned, so none straddles a block, and narrow towards the largest degree, where a tail may end.
    """
    if len(k) <= _MOST_SINGLES:
        return np.column_stack([k, k, n])
    room = np.minimum((k - most_u) / 4, np.minimum(k, k[-1] - k) / 16)
    widths = 2 ** np.floor(np.log2(np.maximum(room, 1)))
    starts = np.flatnonzero(np.diff(k // widths * widths, prepend=-1))
    first, sizes = k[starts], np.diff(starts, append=len(k))
    past = k - first.repeat(sizes)
    nodes, total, squares = np.add.reduceat(n * [past**0, past, past**2], starts, axis=1)
    mean, spread = total / nodes, np.sqrt(np.maximum(squares / nodes - (total / nodes) ** 2, 0))
    points = (first + mean)[:, None] + spread[:, None] * [-1, 1]
    return np.column_stack([first.repeat(2), points.ravel(), nodes.repeat(2) / 2])


@helper
def _log_normaliser(table: Any, lowest: int, u: int, alpha: float, log_theta: float) -> float:
    """Return the log of the sum of k^-alpha theta^(k - lowest) over the body."""
    # With its largest term taken out, the sum cannot overflow.
    peak = min(max(alpha / log_theta, lowest), u) if alpha < 0 and log_theta < 0 else lowest
    top = max(
        (peak - lowest) * log_theta - alpha * math.log(peak),
        (u - lowest) * log_theta - alpha * math.log(u),
    )
    k, total, term = lowest, 0.0, 1.0
    while k <= u and term >= 1e-17 * total:
        widest = min(k / max(2.0, abs(alpha)), 2 / abs(log_theta), u + 1 - k)
        level, row = next_block(table.first_row, k, widest)
        for i in range(NODES if level else 1):
            node = table.rows[row + i]
            term = math.exp((node[K] - lowest) * log_theta - alpha * node[LOG_K] - top)
            total += term * (table.sums[level, NODES, i] if level else 1.0)
        k += 1 << level
    return top + math.log(total)


@helper
def _log_tail_pmf(k: float, u: int, xi: float, sigma: float) -> float:
    log_reach = -math.log1p(xi * (k - 1 - u) / (sigma + xi * u)) / xi
    z = xi / (sigma + xi * (k - 1))
    if abs(z) < 0.01 and abs(z) < 0.05 * abs(xi):  # Series spare two calls.
        fall = z * (1 - z * (1 / 2 - z * (1 / 3 - z * (1 / 4 - z / 5)))) / xi
        return log_reach + math.log(fall) - fall * (1 / 2 - fall * (1 / 24 - fall * fall / 2880))
    return log_reach + math.log(-math.expm1(-math.log1p(max(z, -1.0)) / xi))


@kernel
def _evaluate(
    laws: Any,
    table: Any,
    groups: Any,
    nodes: float,
    lowest: int,
    body: Any,
    results: Any,
) -> None:
    for point in range(len(laws)):
        law = laws[point]
        alpha, log_theta, sigma, u = law[0], law[1], law[3], int(law[4])
        xi = law[2] if law[2] else 1e-100  # The formulas reach their limit at 0 without a case.
        results[point] = -np.inf
        if sigma + xi * (table.highest - 1) <= 0:
            continue
        below, log_sum, plain_sum = body[u - lowest, 0], body[u - lowest, 1], body[u - lowest, 2]
        value = (
            log_theta * plain_sum - alpha * log_sum + (nodes - below) * math.log(1 - below / nodes)
        )
        if below:
            value += below * (
                math.log(below / nodes) - _log_normaliser(table, lowest, u, alpha, log_theta)
            )

        # Blocks serve until the tail nears its end point, if it has one. Few degrees lie beyond.
        k, smooth_to = u + 1, min(table.highest, -0.4 * sigma / xi) if xi < 0 else table.highest
        while k <= smooth_to:
            level, row = next_block(table.first_row, k, (k - 1) / fineness(k, table.crowded_below))
            for i in range(row, row + (NODES if level else 1)):
                if table.rows[i, STOPPED]:
                    value += table.rows[i, STOPPED] * _log_tail_pmf(table.rows[i, K], u, xi, sigma)
            k += 1 << level
        last = len(groups) - 1
        while last >= 0 and groups[last, 0] >= k:
            value += groups[last, 2] * _log_tail_pmf(groups[last, 1], u, xi, sigma)
            last -= 1
        if math.isfinite(value):
            results[point] = value
