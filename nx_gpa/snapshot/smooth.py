"""The smooth rule: a Gaussian process for log r(k), where r = b / lambda.

A node that reaches k passes it with odds r(k), so every law of degrees has such a rule. Its prior
is a straight line, k + epsilon, times three factors: a curve that fades out above the body of the
degrees, a curve that goes on bending in the tail, and noise at each k.
"""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaln, gammaln, logsumexp

from nx_gpa.inference.laplace import Expansion, Gaussian, Hyperparameter, integrate
from nx_gpa.inference.processes import reverting_slope_covariance
from nx_gpa.model.binned import bin_slopes
from nx_gpa.model.discrete import Floats
from nx_gpa.snapshot.bins import Bins
from nx_gpa.snapshot.caps import capped

# The prior's constants are near those with the most evidence on real degree tables of under
# 500,000 nodes, as `benchmarks/smooth_prior.py` shows.
# The line's log slope is normal, around xi = 0.75.
LEVEL_MEAN, LEVEL_SD = -0.3, 1.0
# How far each curve keeps its slope: the body's in (1 + epsilon) / (k + 1 + epsilon), and the
# tail's in log k.
BODY_MEMORY, TAIL_MEMORY = 0.5, 1.5
# The mean slope of the tail's curve, in units of its spread: real tails more often steepen.
DRIFT = -0.3
# The lowest k is the least regular, as isolated nodes and leaves are often dropped or added.
LOWEST_NOISE_FACTOR = 2.0

# epsilon, the spread of each curve's slope, and that of the noise in log r at one k.
HYPERPARAMETERS = {
    "epsilon": Hyperparameter(2.0 ** np.arange(-2, 9, 1.5), np.array([6, 22, 23, 24, 13, 6, 3, 3])),
    "body": Hyperparameter(np.array([0.5, 2, 8]), np.array([60, 25, 15])),
    # No bending gets twice the weight that real tables give it, for the sake of exact power laws.
    "tail": Hyperparameter(
        np.append(0, 0.04 * 2.0 ** np.arange(8)), np.array([10, 3, 7, 17, 28, 18, 10, 3, 4])
    ),
    "noise": Hyperparameter(
        np.append(0, 0.01 * 2.0 ** np.arange(10)), np.array([38, 14, 8, 7, 6, 4, 4, 4, 4, 6, 5])
    ),
}
# The search over those starts from a line, a hump, a typical network and a rough one.
_SEEDS = ((2, 0, 0, 0), (2, 2, 2, 0), (3, 0, 4, 2), (3, 0, 6, 7))
_JITTER = 1e-8  # Keeps the covariance positive definite with no noise.

# Beyond the data, gamma stays above 1.25. A curve that bent up for ever would leave some nodes
# with no finite degree.
_MOST_XI_BEYOND = 4

# A curve has no limit, so its xi is read off across the degrees of this many of the largest nodes.
# Across more, the interval is narrower, and misses a limit that the data have yet to reach.
# On a small graph they are cut to a tenth of the nodes, but no fewer than the least.
TAIL_NODES, _TAIL_SHARE, _LEAST_TAIL_NODES = 30, 0.1, 5


class SmoothRule:
    """The posterior of the smooth rule, given the nodes in some bins."""

    def __init__(self, bins: Bins, offset: int) -> None:
        self.bins, self._offset = bins, offset
        self._distances = np.log1p(bins.centres) - np.log1p(bins.centres[0])
        self._tail = reverting_slope_covariance(self._distances, TAIL_MEMORY)
        k = bins.centres
        self._body = {
            epsilon: reverting_slope_covariance((1 + epsilon) / (k + 1 + epsilon), BODY_MEMORY)
            for epsilon in HYPERPARAMETERS["epsilon"].values
        }
        self._noise = 1 / bins.widths
        self._noise[0] *= LOWEST_NOISE_FACTOR**2
        raw = np.log(bins.widths * (bins.passed + bins.stopped / 2 + 0.5) / (bins.stopped + 0.5))
        self.posterior = integrate(
            self._log_likelihood, self._prior, list(HYPERPARAMETERS.values()), raw, _SEEDS
        )

    @cached_property
    def log_evidence(self) -> float:
        return self.posterior.log_evidence + self._log_places_in_bins()

    def draw(self, count: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """Return draws of xi, and a row of falls for each."""
        log_odds, tail = self.posterior.draw(rng, count), self._tail_bins()
        most = np.log(_MOST_XI_BEYOND * (self.bins.centres[tail.stop :] + 1))
        log_odds[:, tail.stop :] = np.minimum(log_odds[:, tail.stop :], most)
        falls = self.bins.falls(log_odds)
        # A power law's share from degree d up is close to a power of d - 1/2.
        low, high = np.maximum(self.bins.edges[[tail.start, tail.stop]] + self._offset, 1) - 0.5
        xi = np.log(high / low) / falls[:, tail].sum(1)
        return xi, capped(falls, self.bins, self._offset, rng)

    def _tail_bins(self) -> slice:
        nodes = np.clip(_TAIL_SHARE * self.bins.stopped.sum(), _LEAST_TAIL_NODES, TAIL_NODES)
        return slice(np.argmax(self.bins.passed < nodes), self.bins.top + 1)

    def _prior(self, epsilon: float, body: float, tail: float, noise: float) -> Gaussian:
        covariance = LEVEL_SD**2 + body**2 * self._body[epsilon] + tail**2 * self._tail
        covariance.flat[:: len(covariance) + 1] += noise**2 * self._noise + _JITTER
        mean = np.log(self.bins.centres + epsilon) + LEVEL_MEAN + DRIFT * tail * self._distances
        return Gaussian(mean, covariance)

    def _log_likelihood(self, log_odds: Floats) -> Expansion:
        """Expand the log chance that so many nodes stop in each bin, and so many pass it."""
        stopped, passed = self.bins.stopped, self.bins.passed
        per_k = np.maximum(np.logaddexp(0, -log_odds), 1e-100)
        falls, slopes = self.bins.widths * per_k, self.bins.widths * np.expm1(-per_k)
        stopping = -np.expm1(-falls)
        by_fall = stopped * np.exp(-falls) / stopping - passed
        curvature = ((by_fall + passed) * slopes / stopping + by_fall * np.exp(-per_k)) * slopes
        value = stopped @ np.log(stopping) - passed @ falls
        return Expansion(float(value), by_fall * slopes, np.maximum(curvature, 0))

    def _log_places_in_bins(self) -> float:
        """Return the log chance of each node's k given its bin, which other rules pay for too.

        The noise at each k makes these Dirichlet-multinomial, which matters on ragged data such as
        degrees that are all even.
        """
        nodes = self.bins.received.at_least(int(self.bins.edges[0]))
        row = np.searchsorted(self.bins.edges, nodes.degrees, side="right") - 1
        log_chances, widths = self._log_chances_in_bins(nodes.degrees, row), self.bins.widths

        def given(noise: float) -> float:
            if not noise:
                return float(log_chances @ nodes.counts)
            each = np.maximum(np.exp(log_chances) * widths[row] / noise**2, 1e-300)
            return _log_rising(each, nodes.counts) - _log_rising(
                widths / noise**2, self.bins.stopped
            )

        noises, part = np.unique(self.posterior.hyperparameters[:, -1], return_inverse=True)
        shares = np.bincount(part, self.posterior.shares)
        return float(logsumexp([given(noise) for noise in noises], b=shares))

    def _log_chances_in_bins(self, k: NDArray[np.int64], row: NDArray[np.intp]) -> Floats:
        """Take the pmf within a bin as geometric, at the rate of the central rule."""
        bins, log_odds = self.bins, self.posterior.centre
        per_k = np.logaddexp(0, -log_odds)
        rates = per_k + np.exp(-per_k) * bin_slopes(bins.edges, log_odds) / (bins.centres + 1)
        size = np.maximum(np.abs(rates), 1e-100)
        likeliest = np.where(rates > 0, bins.edges[:-1], bins.edges[1:] - 1)
        log_likeliest = np.log(np.expm1(-size) / np.expm1(-size * bins.widths))
        return log_likeliest[row] - size[row] * np.abs(k - likeliest[row])


def _log_rising(start: Floats, steps: NDArray[Any]) -> float:
    """Return the sum of the logs of these rising factorials."""
    start, steps = start[steps > 0], steps[steps > 0]
    return float((gammaln(steps) - betaln(start, steps)).sum())
