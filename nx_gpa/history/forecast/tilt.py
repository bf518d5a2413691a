"""How the rule itself changes: towards larger or smaller nodes, and older or younger ones.

A *tilt* is a pair of powers, of k + 1 and of age, that multiply the fitted weights for a period. It
moves as a random walk, whose steps are learnt from the tilts of the past periods.
"""

from typing import NamedTuple, Self

import numpy as np

from nx_gpa.history.forecast.record import Record, relevance
from nx_gpa.model.discrete import Floats

_NEWTON_STEPS, _LONGEST_STEP = 4, 0.5
# A weak prior, with a spread of 1 on each power, serves periods in which all nodes are alike.
_PRIOR_PRECISION = np.eye(2)
# Ages below this share of the oldest count alike.
_YOUNGEST = 0.01
# No past period can show a steeper tilt, so no walk goes further, however long it is.
_STEEPEST = _NEWTON_STEPS * _LONGEST_STEP


def traits(k: Floats, age: Floats) -> Floats:
    """Return the two rows that a tilt multiplies."""
    return np.array([np.log1p(k), np.log(age + _YOUNGEST * age.max())])


class TiltWalk(NamedTuple):
    """The tilt of each past period, and the covariances of the last one and of a step."""

    past: Floats
    doubt: Floats
    step: Floats

    @classmethod
    def learn(cls, record: Record, fitness: Floats) -> Self:
        """Estimate each period's tilt, and keep of their changes what chance does not explain."""
        periods = zip(record.gains, record.exposure * fitness, record.k, record.age, strict=True)
        fitted = [_fit(gains, expected, traits(k, age)) for gains, expected, k, age in periods]
        tilts, errors = (np.array(each) for each in zip(*fitted, strict=True))
        changes, step = np.diff(tilts, axis=0), np.zeros((2, 2))
        if len(changes):
            beyond_chance = changes[:, :, None] * changes[:, None] - errors[1:] - errors[:-1]
            values, vectors = np.linalg.eigh(np.average(beyond_chance, 0, relevance(len(changes))))
            step = (vectors * np.maximum(values, 0)) @ vectors.T
        # Kalman's filter. It starts at 0, as the fitted curves are the average over all periods.
        now, doubt, past = np.zeros(2), np.zeros((2, 2)), []
        for tilt, error in zip(tilts, errors, strict=True):
            doubt = doubt + step
            gain = doubt @ np.linalg.inv(doubt + error)
            now, doubt = now + gain @ (tilt - now), doubt - gain @ doubt
            past.append(now)
        return cls(np.array(past), doubt, step)

    def applied(self, record: Record, fitness: Floats) -> Record:
        """Return the record with each period's tilt in its exposures, and the same totals."""
        factors = [
            np.exp(t @ traits(k, age))
            for t, k, age in zip(self.past, record.k, record.age, strict=True)
        ]
        exposure = record.exposure * factors
        exposure *= (record.exposure @ fitness / (exposure @ fitness))[:, None]
        return record._replace(exposure=exposure)

    def draw(self, lengths: Floats, rng: np.random.Generator) -> Floats:
        """Return the tilt after each of some further steps, whose lengths are in periods."""
        start = rng.multivariate_normal(self.past[-1], self.doubt, check_valid="ignore")
        steps = rng.multivariate_normal([0, 0], self.step, len(lengths), check_valid="ignore")
        walk = start + (steps * np.sqrt(lengths)[:, None]).cumsum(0)
        return np.clip(walk, -_STEEPEST, _STEEPEST)


def _fit(gains: Floats, expected: Floats, traits: Floats) -> tuple[Floats, Floats]:
    """Return the Poisson regression's tilt, and its covariance by the sandwich estimate."""
    tilt = np.zeros(2)
    for _ in range(_NEWTON_STEPS):
        tilted = expected * np.exp(tilt @ traits)
        tilted *= gains.sum() / tilted.sum()
        centred = traits - (traits @ tilted / tilted.sum())[:, None]
        inverse = np.linalg.inv((centred * tilted) @ centred.T + _PRIOR_PRECISION)
        step = inverse @ (centred @ gains - _PRIOR_PRECISION @ tilt)
        tilt = tilt + np.clip(step, -_LONGEST_STEP, _LONGEST_STEP)
    scatter = (centred * (gains - tilted) ** 2) @ centred.T + _PRIOR_PRECISION
    return tilt, inverse @ scatter @ inverse
