"""Zipf's law, the pure power law, and its shifted form, as rules that the default fit weighs.

Their rule differs from a straight line by a term in 1 / k. That is too small for a check to see,
but large enough to bias the xi of a linear rule.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import zeta

from nx_gpa.inference.posterior import shares_of
from nx_gpa.model.discrete import Floats
from nx_gpa.model.exponents import gamma_of
from nx_gpa.snapshot.bins import Bins
from nx_gpa.snapshot.priors import normal

# 95% of this prior lies between gamma = 1.35 and 9.
_LOG_XI = normal(np.log(0.6), 0.8)
# A shifted law counts its lowest degree as `first`, which is much like a linear rule's epsilon.
_LOG_FIRST = normal(1.0, 1.5)
# Past these, the zeta function of the largest degrees underflows or overflows.
_XI_RANGE, _FIRST_RANGE = (0.05, 20.0), (0.01, 1000.0)
# A grid closes in on the points within this of the top of the log posterior.
_NEGLIGIBLE = 12.0
_POINTS = 32
_MOST_ROUNDS = 12


class _Grid(NamedTuple):
    """Rows of evenly spaced points, and the log posterior mass at each."""

    points: Floats
    log_masses: Floats


class ZipfRule:
    """The posterior of a pmf proportional to (k + shift)^-gamma, given the nodes in some bins.

    With no `shift`, that is fitted too, which gives the Zipf-Mandelbrot law.
    """

    def __init__(self, bins: Bins, shift: int | None = None) -> None:
        self.bins, self._nodes = bins, bins.received.at_least(int(bins.edges[0]))
        if shift is None:
            log_firsts, log_marginals = _close_in(self._log_marginal, _FIRST_RANGE, rows=1)
            self._firsts = np.exp(log_firsts[0])
        else:
            self._firsts = bins.edges[:1] + shift
        self._log_xi, given_first = self._given(self._firsts)
        log_shares = np.logaddexp.reduce(given_first, axis=1)
        log_marginals = log_marginals[0] if shift is None else log_shares
        self._shares = shares_of(given_first + (log_marginals - log_shares)[:, None])
        self.log_evidence = float(np.logaddexp.reduce(log_marginals))

    def draw(self, count: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """Return draws of xi, and a row of falls for each."""
        cells = rng.choice(self._shares.size, count, p=self._shares.ravel())
        used, rows = np.unique(cells, return_inverse=True)
        degrees = self._firsts[used // _POINTS, None] + (self.bins.edges - self.bins.edges[0])
        falls = -np.diff(np.log(zeta(gamma_of(np.exp(self._log_xi.flat[used]))[:, None], degrees)))
        steps = np.diff(self._log_xi[:, :2])[cells // _POINTS, 0]
        log_xi = self._log_xi.flat[cells] + steps * rng.uniform(-0.5, 0.5, count)
        return np.exp(log_xi), falls[rows]

    def _given(self, firsts: Floats) -> _Grid:
        """Return a row of log xi for each value that the lowest degree may count as."""
        nodes, firsts = self._nodes, firsts[:, None]
        log_degrees = np.log(nodes.degrees - self.bins.edges[0] + firsts) @ nodes.counts

        def log_density(log_xi: Floats) -> Floats:
            gamma = gamma_of(np.exp(log_xi))
            total = nodes.n_nodes * np.log(zeta(gamma, firsts))
            return _LOG_XI.log(log_xi) - gamma * log_degrees[:, None] - total

        return _close_in(log_density, _XI_RANGE, len(firsts))

    def _log_marginal(self, log_firsts: Floats) -> Floats:
        log_masses = self._given(np.exp(log_firsts[0])).log_masses
        return np.logaddexp.reduce(log_masses, axis=1) + _LOG_FIRST.log(log_firsts)


def _close_in(
    log_density: Callable[[Floats], Floats], bounds: tuple[float, float], rows: int
) -> _Grid:
    """Narrow each row of a grid of logarithms until half of its points matter."""
    low, high = np.full((2, rows), np.log(bounds)[:, None])
    for _ in range(_MOST_ROUNDS):
        points, step = np.linspace(low, high, _POINTS, axis=1, retstep=True)
        heights = log_density(points)
        matters = heights >= heights.max(1, keepdims=True) - _NEGLIGIBLE
        if matters.sum(1).min() > _POINTS / 2:
            break
        low = np.maximum(np.where(matters, points, np.inf).min(1) - step, low)
        high = np.minimum(np.where(matters, points, -np.inf).max(1) + step, high)
    return _Grid(points, heights + np.log(step)[:, None])
