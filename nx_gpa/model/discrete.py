"""What every law on the whole numbers shares."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nx_gpa.support.seeds import Seed, make_rng

Floats = NDArray[np.float64]

_LARGEST_DRAW = 2.0**62


class DiscreteLaw:
    """scipy's methods, built on a log survival and a log pmf that hold in the far tail."""

    lowest: int = 0

    def _logsf(self, k: Floats) -> Floats:
        """Return log P(K > k) for finite whole k >= `lowest`, given as a flat array."""
        raise NotImplementedError

    def _logpmf(self, k: Floats) -> Floats:
        """Return log P(K = k), for the same k."""
        raise NotImplementedError

    def logsf(self, k: ArrayLike) -> Any:
        """Return log P(K > k)."""
        whole = np.floor(np.asarray(k, dtype=float))
        result = np.where(whole < self.lowest, 0.0, np.where(np.isnan(whole), np.nan, -np.inf))
        inside = (whole >= self.lowest) & (whole < np.inf)
        with np.errstate(divide="ignore", over="ignore"):
            result[inside] = self._logsf(whole[inside])
        return result[()]

    def logpmf(self, k: ArrayLike) -> Any:
        """Return log P(K = k)."""
        values = np.asarray(k, dtype=float)
        result = np.where(np.isnan(values), np.nan, -np.inf)
        inside = (values >= self.lowest) & (values < np.inf) & (values == np.floor(values))
        with np.errstate(divide="ignore", over="ignore"):
            result[inside] = self._logpmf(values[inside])
        return result[()]

    def sf(self, k: ArrayLike) -> Any:
        """Return P(K > k)."""
        return np.exp(self.logsf(k))

    def pmf(self, k: ArrayLike) -> Any:
        """Return P(K = k)."""
        return np.exp(self.logpmf(k))

    def cdf(self, k: ArrayLike) -> Any:
        """Return P(K <= k)."""
        return 0.0 - np.expm1(self.logsf(k))

    def isf(self, q: ArrayLike) -> Any:
        """Return the smallest k with P(K > k) <= q; as in scipy, one below the support at 1."""
        level = _probabilities(q)
        return np.where(level == 1, self.lowest - 1, self._first_k(self.sf, level, level == 0))[()]

    def ppf(self, q: ArrayLike) -> Any:
        """Return the smallest k with P(K <= k) >= q; as in scipy, one below the support at 0."""
        level = _probabilities(q)
        first = self._first_k(lambda k: -self.cdf(k), -level, level == 1)
        return np.where(level == 0, self.lowest - 1, first)[()]

    def rvs(
        self,
        size: int | tuple[int, ...] | None = None,
        random_state: Seed = None,
        *,
        seed: Seed = None,
    ) -> Any:
        """Draw independent values. `random_state` is scipy's name for `seed`."""
        uniform = make_rng(random_state if seed is None else seed).random(size)
        return np.clip(self.isf(1 - uniform), self.lowest, _LARGEST_DRAW).astype(np.int64)[()]

    def _first_k(self, falling: Any, level: Floats, at_end: NDArray[np.bool_]) -> Any:
        """Bracket in a table, which settles most levels outright, and bisect the rest."""
        grid = self.lowest + np.append(np.arange(1024.0), 2.0 ** np.arange(10, 1000))
        index = np.searchsorted(-falling(grid), -level.ravel())
        ends = at_end.ravel()
        index[ends] = np.searchsorted(-self.logsf(grid), np.inf)
        low, high = np.append(self.lowest - 1, grid)[index], np.append(grid, np.inf)[index]
        open_ = np.arange(len(index))
        while open_.size:
            middle = np.floor((low[open_] + high[open_]) / 2)
            between = (low[open_] < middle) & (middle < high[open_])
            open_, middle = open_[between], middle[between]
            reached = np.where(
                ends[open_], self.logsf(middle) == -np.inf, falling(middle) <= level.ravel()[open_]
            )
            high[open_[reached]], low[open_[~reached]] = middle[reached], middle[~reached]
        return high.reshape(level.shape)[()]


class Conditional(DiscreteLaw):
    """The law of K + `shift`, given that this is at least `lowest`."""

    def __init__(self, law: DiscreteLaw, lowest: int, shift: int = 0) -> None:
        self.lowest, self._law, self._shift = lowest, law, shift
        self._log_share = law.logsf(lowest - shift - 1)

    def _logsf(self, k: Floats) -> Floats:
        return self._law.logsf(k - self._shift) - self._log_share

    def _logpmf(self, k: Floats) -> Floats:
        return self._law.logpmf(k - self._shift) - self._log_share


def _probabilities(q: ArrayLike) -> Floats:
    level = np.asarray(q, dtype=float)
    if not ((level >= 0) & (level <= 1)).all():
        raise ValueError(f"q must lie between 0 and 1; got {q!r}")
    return level
