"""The Zipf-IGP mixture of Lee, Eastoe and Farrell (2024): its law, and its compiled likelihood."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nx_gpa.model.discrete import DiscreteLaw, Floats
from nx_gpa.model.law import IntegerPareto
from nx_gpa.support.checks import real_number, whole_number
from nx_gpa.support.jit import kernel

MOST_BODY = 10_000_000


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
        self._fixed = (k, n, n.sum(), lowest, np.log(u), in_body, body)

    def __call__(self, laws: Floats) -> Floats:
        """Return the log likelihood of each row of (alpha, log theta, xi, sigma, u)."""
        results = np.empty(len(laws))
        _evaluate(np.ascontiguousarray(laws), *self._fixed, results)
        return results


@kernel
def _evaluate(
    laws: Any,
    k: Any,
    n: Any,
    nodes: float,
    lowest: int,
    logs: Any,
    in_body: Any,
    body: Any,
    results: Any,
) -> None:
    for point in range(len(laws)):
        alpha, log_theta, xi, sigma, u = (
            laws[point, 0],
            laws[point, 1],
            laws[point, 2],
            laws[point, 3],
            laws[point, 4],
        )
        results[point] = -np.inf
        xi = xi if xi else 1e-100  # The formulas reach their limit at 0 without a case for it.
        if sigma + xi * (k[-1] - 1) <= 0:
            continue
        last = np.int64(u) - lowest
        # With its largest term taken out, the body's sum cannot overflow.
        peak = (
            min(max(alpha / log_theta - lowest, 0.0), last) if alpha < 0 and log_theta < 0 else 0.0
        )
        top = max(
            np.int64(peak) * log_theta - alpha * logs[np.int64(peak)],
            last * log_theta - alpha * logs[last],
        )
        total = 0.0
        for j in range(last + 1):
            term = math.exp(j * log_theta - alpha * logs[j] - top)
            total += term
            if term < 1e-17 * total:
                break
        below = body[last, 0]
        value = log_theta * body[last, 2] - alpha * body[last, 1]
        value += below * (math.log(below / nodes / total) - top) if below else 0.0
        value += (nodes - below) * math.log(1 - below / nodes)

        scale, previous, log_reach = sigma + xi * u, u, 0.0
        for i in range(in_body[last], len(k)):
            if k[i] - 1 > previous:
                log_reach = -math.log1p(xi * (k[i] - 1 - u) / scale) / xi
            z = xi / (sigma + xi * (k[i] - 1))
            if abs(z) < 0.01 and abs(z) < 0.05 * abs(xi):  # Series spare three calls per degree.
                fall = z * (1 - z * (1 / 2 - z * (1 / 3 - z * (1 / 4 - z / 5)))) / xi
                log_stop = math.log(fall) - fall * (1 / 2 - fall * (1 / 24 - fall * fall / 2880))
            else:
                fall = math.log1p(max(z, -1.0)) / xi
                log_stop = math.log(-math.expm1(-fall))
            value += n[i] * (log_reach + log_stop)
            previous, log_reach = k[i], log_reach - fall
        if math.isfinite(value):
            results[point] = value
