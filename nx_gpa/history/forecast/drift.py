"""How fitnesses change, learnt by predicting each period's gains from the periods before it.

Each period a fitness moves towards 1 and is multiplied by gamma noise, which lasts. A second noise,
the *burst*, lasts for that period alone. Both may be smaller for larger nodes.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import optimize
from scipy.special import expit, gammaln

from nx_gpa.history.forecast.record import Record, relevance
from nx_gpa.model.discrete import Floats

# The search uses about this many nodes, taken in proportion to their gains and weighted back.
_SAMPLE = 2000
# A node then counts as this power of its gains, so that small ones do not outvote the hubs.
_HUB_EMPHASIS = 0.25
# Logs of the three variances, the log odds of `kept`, and `calming`: a start, and bounds so wide
# that at one end nothing changes.
_START, _BOUNDS = (-1, -3, -3, 2, 0), [(-9, 3), (-12, 2), (-12, 2), (-4, 12), (0, 1)]


class Belief(NamedTuple):
    """The mean and the variance of each node's fitness, which is taken to be gamma."""

    mean: Floats
    variance: Floats


@dataclass(frozen=True)
class Drift:
    """The variances of a new node's fitness, and of the two noises where k is 0.

    A fitness keeps the share `kept` of its distance from 1. The noises' variances fall as
    (k + 1) to the power `calming`.
    """

    spread: float
    noise: float
    burst: float
    kept: float
    calming: float

    @classmethod
    def learn(cls, record: Record) -> Self:
        """Return the drift that predicts the record best."""
        size = record.gains.sum(0) + record.exposure.sum(0)
        chance = np.minimum(_SAMPLE * size / size.sum(), 1)
        taken = np.diff(np.floor(chance.cumsum() + 0.5), prepend=0) > 0
        sample = Record(*(each[:, taken] for each in record))
        counts = (size[taken] / size.mean()) ** _HUB_EMPHASIS / chance[taken]

        def at(point: Floats) -> Any:
            spread, noise, burst = np.exp(point[:3])
            return cls(spread, noise, burst, expit(point[3]), point[4])

        def cost(point: Floats) -> float:
            return -float(relevance(len(sample.gains)) @ at(point).filtered(sample)[1] @ counts)

        # The cost is measured from its start, since the search stops by its relative change.
        base, options = cost(np.array(_START, float)), {"eps": 1e-4, "ftol": 1e-4}
        found = optimize.minimize(
            lambda point: cost(point) - base, _START, bounds=_BOUNDS, options=options
        )
        return at(found.x)

    def filtered(self, record: Record) -> tuple[Belief, Floats]:
        """Return the belief after the last period, and the log chance of each count of gains."""
        n_nodes = record.gains.shape[1]
        mean, variance = np.ones(n_nodes), np.full(n_nodes, self.spread)
        is_born, scores = np.zeros(n_nodes, bool), []
        for gains, exposure, k in zip(record.gains, record.exposure, record.k, strict=True):
            calm = (k + 1) ** -self.calming
            kept, noise = np.where(is_born, self.kept, 1), self.noise * calm * is_born
            mean = 1 + kept * (mean - 1)
            variance = _times_noise(mean, kept**2 * variance, noise)
            rate = mean / _times_noise(mean, variance, self.burst * calm)
            scores.append(_negative_binomial(gains, exposure, mean * rate, rate))
            # A burst makes a period's count worth less as evidence of the fitness that lasts.
            trust = 1 / (1 + self.burst * calm * mean * exposure)
            rate = mean / variance + trust * exposure
            mean = (mean**2 / variance + trust * gains) / rate
            variance, is_born = mean / rate, is_born | (exposure > 0)
        return Belief(mean, variance), np.array(scores)

    def newborn(self, size: int, rng: np.random.Generator) -> Floats:
        """Draw the fitnesses of new nodes."""
        return rng.gamma(1 / self.spread, self.spread, size)

    def moved(self, fitness: Floats, k: Floats, periods: float, rng: np.random.Generator) -> Floats:
        """Draw the fitnesses some periods later. Noise from long before has faded by then."""
        lasting = -np.expm1(2 * periods * np.log(self.kept)) / (1 - self.kept**2)
        variance = np.expm1(lasting * np.log1p(self.noise * (k + 1.0) ** -self.calming))
        variance = np.minimum(variance, np.exp(_BOUNDS[0][1]))
        return (1 + self.kept**periods * (fitness - 1)) * rng.gamma(1 / variance, variance)

    def bursts(self, k: Floats, periods: float, rng: np.random.Generator) -> Floats:
        """Draw the mean burst of each node over some periods."""
        variance = self.burst * (k + 1.0) ** -self.calming / max(periods, 1)
        return rng.gamma(1 / variance, variance)


def _times_noise(mean: Floats, variance: Floats, noise: Floats) -> Floats:
    """Return the variance of a product with independent noise of mean 1."""
    return variance + noise * (variance + mean**2)


def _negative_binomial(gains: Floats, exposure: Floats, shape: Floats, rate: Floats) -> Floats:
    """Return the log chance of the gains, but for terms that no belief changes."""
    rising = gammaln(shape + gains) - gammaln(shape)
    return rising - gains * np.log(rate + exposure) - shape * np.log1p(exposure / rate)
