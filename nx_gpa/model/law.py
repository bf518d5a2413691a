"""The limit law of the edges that a node receives."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nx_gpa.model.discrete import DiscreteLaw, Floats
from nx_gpa.model.preference import Preference
from nx_gpa.model.steps import Steps, tabulate
from nx_gpa.model.weights import Rule, Weights
from nx_gpa.support.checks import real_number

_LOG_LARGEST = 708.0


def degree_law(b: Rule, m: float = 1) -> "DegreeLaw":
    """Return the law of k, the edges received, in a very large graph grown by `b`.

    Its survival is ``P(K > k) = prod(b(i) / (malthusian + b(i)) for i in 0..k)``, where the
    Malthusian parameter makes the mean equal `m`. The law is that of the in-degree; in an
    undirected graph, the degree is k + m.

    Parameters
    ----------
    b : callable
        The preference function: a built-in rule or any function of k.
    m : float, default 1
        Edges per new node.

    Returns
    -------
    DegreeLaw

    Raises
    ------
    ValueError
        If `b` is super-linear, has a weight that is negative or not finite, or caps the degrees
        too low for a mean of `m`.

    Examples
    --------
    >>> law = nx_gpa.degree_law(nx_gpa.Linear(epsilon=3), m=3)
    >>> round(law.tail_index, 6), law.pmf([0, 1]).round(6)
    (2.0, array([0.4, 0.2]))
    """
    m = real_number("m", m, above=0)
    steps = tabulate(b)
    return DegreeLaw(b, steps, _solve_malthusian(steps, m), m)


class DegreeLaw(DiscreteLaw):
    """The law of received edges, with scipy's method names. `degree_law` makes one.

    Attributes
    ----------
    preference : callable
        The rule b.
    malthusian : float
        lambda: the total weight in the graph, per edge.
    xi : float
        The final slope of b over lambda; 0 for a tail that is lighter than any power law.
    tail_index : float
        1 / xi, the exponent of the survival function.
    gamma : float
        1 + 1 / xi, the exponent of the pmf.
    """

    def __init__(self, b: Rule, steps: Steps, malthusian: float, m: float | None = None) -> None:
        self.preference, self.malthusian, self._steps, self._m = b, malthusian, steps, m
        self.xi = steps.slope / malthusian
        self.tail_index = 1 / self.xi if self.xi else math.inf
        self.gamma = 1 + self.tail_index
        self._falls, self._log_reach = _descent(steps, malthusian)

    def mean(self) -> float:
        """Return the mean, which is m. It is infinite for a fitted law with xi of 1 or more."""
        if self._m is not None:
            return self._m
        gap = self.malthusian - self._steps.slope
        return math.exp(_log_mean(self._steps, math.log(gap))) if gap > 0 else math.inf

    def omega(self, k: ArrayLike) -> Any:
        """Return Shimura's Omega(F, k), which tends to xi as k grows."""
        k = np.asarray(k, dtype=float)
        if not (valid := (k >= 0) & (k < np.inf)).all():
            raise ValueError(f"k must be finite and at least 0; got {k[~valid][0]}")
        k = np.floor(k)
        # Far out, b(k + 2) - b(k + 1) is lost to rounding, so the chord widens with k.
        reach = np.floor(k * 2.0**-20)
        at = np.array([k + 1 - reach, k + 1, k + 2, k + 2 + reach])
        left, lower, upper, right = Weights(self.preference).every(at) / self.malthusian
        rise = (right - left) / (2 * reach + 1)
        return (rise + _log_remainder(upper) - _log_remainder(lower))[()]

    def igp(self) -> "IntegerPareto":
        """Return the integer generalised Pareto law that approximates K given K > k0.

        Raises
        ------
        ValueError
            If the rule is not a built-in one that ends in a rising straight line.
        """
        b = self.preference
        if not isinstance(b, Preference) or not b.linear_tail or not self.xi:
            raise ValueError(
                f"igp() needs a rule with a linear tail, such as PowerLinear; got {b!r}"
            )
        bend, slope = b.linear_tail
        return IntegerPareto(self.xi, float(b(bend) + slope) / self.malthusian, bend)

    def _logsf(self, k: Floats) -> Floats:
        return self._log_at_least(k + 1)

    def _logpmf(self, k: Floats) -> Floats:
        starts, weights, slope = self._steps
        step = np.searchsorted(starts, k, side="right") - 1
        weight = weights[step] + slope * np.maximum(k - starts[-1], 0)
        return self._log_at_least(k) - np.log1p(weight / self.malthusian)

    def _log_at_least(self, k: Floats) -> Floats:
        starts, weights, slope = self._steps
        step = np.searchsorted(starts, k, side="right") - 1
        past = k - starts[step]
        fall = np.multiply(past, self._falls[step], out=np.zeros_like(past), where=past > 0)
        if slope:
            on_line = k > starts[-1]
            fall[on_line] = _line_fall(weights[-1] / slope, self.tail_index, past[on_line])
        return self._log_reach[step] - fall

    def __repr__(self) -> str:
        return (
            f"DegreeLaw({self.preference!r}, m={self.mean():g}): "
            f"malthusian={self.malthusian:.6g}, xi={self.xi:.4g}, tail_index={self.tail_index:.4g}"
        )


class IntegerPareto(DiscreteLaw):
    """The law on k > u with ``P(K > k) = (1 + xi * (k - u) / sigma) ** (-1 / xi)``."""

    def __init__(self, xi: float, sigma: float, u: int) -> None:
        self.xi, self.sigma, self.u, self.lowest = xi, sigma, u, u + 1

    def _logsf(self, k: Floats) -> Floats:
        return -self._fall((k - self.u) / self.sigma)

    def _logpmf(self, k: Floats) -> Floats:
        # The law is the same above any k but for its scale, so the last step needs no difference.
        scale = np.maximum(self.sigma + self.xi * (k - self.lowest), 0)
        return self._logsf(k - 1) + np.log(-np.expm1(-self._fall(1 / scale)))

    def _fall(self, z: Floats) -> Floats:
        return np.log1p(np.maximum(self.xi * z, -1)) / self.xi if self.xi else z

    def __repr__(self) -> str:
        return f"IntegerPareto(xi={self.xi:.6g}, sigma={self.sigma:.6g}, u={self.u})"


def _descent(steps: Steps, malthusian: float) -> tuple[Floats, Floats]:
    """Return the fall of the log survival per k on each step, and log P(K >= the step's start)."""
    with np.errstate(divide="ignore", over="ignore"):
        falls = np.log1p(malthusian / steps.weights)
        return falls, np.append(0.0, -np.cumsum(falls[:-1] * np.diff(steps.starts)))


def _line_fall(start: float, shift: float, terms: Floats) -> Floats:
    """Return ``sum(log1p(shift / (start + j)) for j in range(terms))``, for start >= 32.

    This is Stirling's series for four log-gammas, regrouped so that nothing cancels.
    """

    def series(z: Any) -> Any:
        return (1 / 12 - (1 / 360 - 1 / (1260 * z * z)) / (z * z)) / z

    end = start + terms
    return (
        terms * np.log1p(shift / end)
        + shift * np.log1p(terms / (start + shift))
        - (start - 0.5) * np.log1p(terms / (end + shift) * (shift / start))
        + (series(end + shift) - series(end) - series(start + shift) + series(start))
    )


def _log_remainder(x: Floats) -> Floats:
    """Return 1 / log1p(1 / x) - x, without cancellation for large x."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(x > 1e3, 0.5 - (1 / 12 - 1 / (24 * x)) / x, 1 / np.log1p(1 / x) - x)


def _log_mean(steps: Steps, log_gap: float) -> float:
    """Return the log of the law's mean, given log(lambda - slope)."""
    starts, weights, slope = steps
    falls, log_reach = _descent(steps, slope + math.exp(log_gap))
    falls = np.clip(falls[:-1], 1e-300, 700)
    on_steps = np.exp(log_reach[:-1]) * -np.expm1(-falls * np.diff(starts)) / np.expm1(falls)
    on_line = log_reach[-1] + math.log(weights[-1]) - log_gap if weights[-1] else -math.inf
    return float(np.logaddexp(math.log(on_steps.sum() + 1e-300), on_line))


def _solve_malthusian(steps: Steps, m: float) -> float:
    """Find the lambda at which the survival sums to m, through log(lambda - slope)."""
    from scipy.optimize import brentq

    starts, weights, slope = steps
    if weights[-1] == 0 and starts[-1] <= m:
        raise ValueError(
            f"b({starts[-1]:.0f}) is 0, so no node receives more than {starts[-1]:.0f} edges and "
            f"the mean cannot be m = {m:g}; raise the cap or lower m"
        )

    def log_excess(log_gap: float) -> float:
        return _log_mean(steps, log_gap) - math.log(m)

    # Below this, the gap no longer changes lambda.
    floor = math.log(slope) - 40 if slope else -_LOG_LARGEST
    low = high = min(max(math.log(weights[0]) - math.log(m), floor), _LOG_LARGEST)
    out_of_range = ValueError(
        f"with m = {m:g}, the Malthusian parameter is beyond the range of a float; rescale b"
    )
    stride = 1.0
    while log_excess(high) > 0:
        if high >= _LOG_LARGEST:
            raise out_of_range
        low, high, stride = high, min(high + stride, _LOG_LARGEST), 2 * stride
    while log_excess(low) < 0:
        if low <= floor:
            if not slope:
                raise out_of_range
            return slope + math.exp(floor)
        low, high, stride = max(low - stride, floor), low, 2 * stride
    return slope + math.exp(brentq(log_excess, low, high, xtol=1e-15) if low < high else low)
