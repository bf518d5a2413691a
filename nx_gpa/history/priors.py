"""Gaussian priors on the curves of degree, age and idle time, and on the fitnesses' spread."""

import numpy as np
from scipy.linalg import block_diag

from nx_gpa.history.likelihood import HistoryLikelihood
from nx_gpa.history.rules import Formula
from nx_gpa.inference.laplace import Gaussian, Hyperparameter
from nx_gpa.inference.processes import reverting_slope_covariance
from nx_gpa.model.discrete import Floats

# The spread of a curve's slope on logarithmic axes, about its plain form. That of b may be 0.
_DEGREE_BENDS = Hyperparameter(np.array([0, 0.05, 0.15, 0.45]), np.array([2, 1, 1, 1]))
_TIME_BENDS = Hyperparameter(np.array([0.1, 0.3, 1, 3]), np.ones(4))
_NO_BENDS = Hyperparameter(np.zeros(1), np.ones(1))
# A curve keeps its slope across about this distance in the log of its argument.
_MEMORY = 2.0
# The noise at each knot, as a share of the spread of the slope. For b it fades as 1 / (k + 1).
_DEGREE_NOISE, _TIME_NOISE = 0.5, 0.02
# The plain form of a curve in time is a power times an exponential. These are the spreads of the
# power, and of the exponential's fall by the time that 9 in 10 events have happened.
_POWER_SPREAD, _DECAY_SPREAD = 1.0, 1.5
# 95% of the prior on the fitnesses' shape lies between 0.1 and 40.
LOG_SHAPE_MEAN, _LOG_SHAPE_SPREAD = np.log(2), 1.5
_JITTER = 1e-8


class HistoryPrior:
    """The prior of a likelihood's points. b's formula is taken as straight near `rule`."""

    def __init__(self, likelihood: HistoryLikelihood, formula: Formula) -> None:
        events, grids = likelihood.events, likelihood.grids
        self._formula, self._has_fitness = formula, "fitness" in likelihood.effects
        self._bends = reverting_slope_covariance(np.log1p(grids.k), _MEMORY)
        self._bends += np.diag((_DEGREE_NOISE / (grids.k + 1)) ** 2)
        curves = {"age": (grids.ages, events.ages), "idle": (grids.idle_times, events.idle_times)}
        self._times = [
            _time_covariances(*curves[name]) for name in curves if name in likelihood.effects
        ]
        degree = _DEGREE_BENDS if formula.family == "smooth" else _NO_BENDS
        self.hyperparameters = [degree, *[_TIME_BENDS] * len(self._times)]
        self.move_to(formula.mean)

    def move_to(self, rule: Floats) -> None:
        """Take the formula's tangent at these coordinates."""
        log_b, slopes = self._formula.tangent(rule)
        self._mean = log_b + slopes @ (self._formula.mean - rule)
        self._plain = (slopes * self._formula.spread**2) @ slopes.T

    def __call__(self, degree_bend: float, *time_bends: float) -> Gaussian:
        blocks = [self._plain + degree_bend**2 * self._bends]
        blocks += [
            plain + bend**2 * bends
            for (plain, bends), bend in zip(self._times, time_bends, strict=True)
        ]
        covariance = block_diag(*blocks, *[_LOG_SHAPE_SPREAD**2] * self._has_fitness)
        mean = np.append(self._mean, np.zeros(len(covariance) - len(self._mean)))
        mean[-1] += LOG_SHAPE_MEAN * self._has_fitness
        return Gaussian(mean, covariance + _JITTER * np.eye(len(mean)))


def _time_covariances(places: Floats, at_events: Floats) -> tuple[Floats, Floats]:
    """Return the covariance of the plain form, and that of bends with a spread of 1."""
    logs, typical = (
        np.log(places / places[0]),
        np.quantile(at_events[:: len(at_events) // 10_000 + 1], [0.5, 0.9]),
    )
    # Past three times its scale the exponential goes on as a power, as few events lie there.
    scaled = places / typical[1]
    decay = np.where(scaled < 3, scaled, 3 + 3 * np.log(scaled / 3))
    forms = np.array([_POWER_SPREAD * logs, _DECAY_SPREAD * decay])
    bends = reverting_slope_covariance(logs, _MEMORY) + _TIME_NOISE**2 * np.eye(len(logs))
    # Only ratios matter. With the level held at a typical event, weights stay near 1.
    centring = np.eye(len(logs))
    centring[:, np.abs(np.log(places / typical[0])).argmin()] -= 1
    return centring @ forms.T @ forms @ centring.T, centring @ bends @ centring.T
