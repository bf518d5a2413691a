"""Posterior draws of a whole law of degrees, and the questions that they answer."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.inference.posterior import LEVELS, Interval, interval_of
from nx_gpa.model.discrete import Floats

# Enough for the ends of a 95% interval to be right to half a point of probability.
KEPT_DRAWS = 1000
# Stands for the log of 0, past the end of a bounded law, so that differences stay finite.
_LOG_ZERO = -1e30
_LARGEST_DEGREE = 2.0**53
# The local exponent is the slope across the degrees within this factor of the one asked for.
_EXPONENT_WINDOW = 1.1


@dataclass(frozen=True, eq=False)
class SurvivalDraws:
    """``log_reach[draw, i]`` is the log of the share of nodes with degree ``degrees[i]`` or more.

    Between the degrees, and past the last, each curve is straight on logarithmic axes. Where it
    ends, the last nodes are spread evenly in log degree.
    """

    degrees: Floats
    log_reach: NDArray[np.float32]

    @classmethod
    def of_falls(cls, degrees: Floats, falls: Floats) -> Self:
        """Return the curves that drop by these amounts from each degree to the next."""
        return cls.of_logs(degrees, -np.pad(falls, ((0, 0), (1, 0))).cumsum(1))

    @classmethod
    def of_logs(cls, degrees: Floats, log_reach: Floats) -> Self:
        """Return these curves, in single precision to halve a saved fit."""
        return cls(degrees, np.maximum(log_reach, _LOG_ZERO).astype(np.float32))

    def with_observed_below(self, counts: DegreeCounts) -> Self:
        """Add the nodes below the first degree, which the curves had counted as at that degree."""
        below = counts.degrees[counts.degrees < self.degrees[0]]
        if not below.size:
            return self
        low = np.unique([*below, *(below + 1), self.degrees[0]])
        with np.errstate(divide="ignore"):
            observed = np.tile(np.log(counts.survival(low - 1)), (len(self.log_reach), 1))
        log_reach = np.minimum.accumulate(np.hstack([observed, self.log_reach[:, 1:]]), axis=1)
        return self.of_logs(np.append(low, self.degrees[1:]), log_reach)

    def log_at_least(self, degrees: ArrayLike) -> Floats:
        """Return the log of the share of nodes with each degree or more, a row for each draw."""
        known = np.log(self.degrees + 0.5)
        asked = np.log(np.maximum(degrees, self.degrees[0]) + 0.5)
        left = np.minimum(np.searchsorted(known, asked, side="right"), len(known) - 1) - 1
        start, end = (self.log_reach[:, column].astype(float) for column in (left, left + 1))
        along = (asked - known[left]) / (known[left + 1] - known[left])
        with np.errstate(divide="ignore"):
            to_zero = np.maximum(start + np.log1p(-np.minimum(along, 1)), _LOG_ZERO)
        return np.where(_is_zero(end), to_zero, start + (end - start) * along)

    def quantile(self, q: float) -> Interval:
        """Return the interval of the least degree that at most a share 1 - q of nodes exceed."""
        # The margin is for a share that is met exactly but for single precision.
        level = math.log1p(-q) * (1 - 1e-6)
        return self._invert(lambda log_above: log_above <= level)

    def largest_degree(self, n: int) -> Interval:
        """Return the predictive interval of the largest of n independent degrees."""
        with np.errstate(divide="ignore"):
            return self._invert(lambda log_above: np.exp(n * np.log1p(-np.exp(log_above))))

    def exponent(self, degree: float) -> Interval:
        """Return the interval of 1 plus the survival's fall on logarithmic axes near a degree."""
        ends = np.round([degree / _EXPONENT_WINDOW, degree * _EXPONENT_WINDOW + 1])
        start, end = self.log_at_least(ends).T
        # A power law's share from d up is close to a power of d - 1/2.
        slopes = (start - end) / np.diff(np.log(ends - 0.5))
        return interval_of(np.where(_is_zero(end), np.inf, 1 + slopes))

    def _invert(self, chance_at_most: Callable[[Floats], Any]) -> Interval:
        """Bisect for the degrees at which a chance, averaged over the draws, reaches `LEVELS`.

        The chance is a function of the log share of nodes above the degree.
        """

        def reached(degrees: Floats) -> NDArray[np.bool_]:
            return chance_at_most(self.log_at_least(degrees + 1)).mean(0) >= LEVELS

        low, high = np.full(3, self.degrees[0] - 1), np.full(3, _LARGEST_DEGREE)
        while (high - low > 1).any():
            middle = np.ceil((low + high) / 2)
            enough = reached(middle)
            low, high = np.where(enough, low, middle), np.where(enough, middle, high)
        median, lower, upper = np.where(high < _LARGEST_DEGREE, high, np.inf).tolist()
        return median, lower, upper


def _is_zero(log_share: Floats) -> NDArray[np.bool_]:
    return log_share < _LOG_ZERO / 2
