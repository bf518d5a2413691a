"""The formulas for b, and the one that best explains a quadratic log likelihood of log b."""

from typing import NamedTuple

import numpy as np

from nx_gpa.inference.target import Target
from nx_gpa.model.discrete import Floats

FAMILIES = ("smooth", "power", "linear", "power-linear")
# The coordinates of a rule, each with the mean and standard deviation of its normal prior: alpha,
# log epsilon, log k0, and the log of beta over b(k0) / k0. The prior on k0 is set by the data.
_ALPHA, _LOG_EPSILON, _LOG_SLOPE = (0.8, 1.0), (0.0, 2.0), (0.0, 1.5)
_K0_STARTS = 8
# Each knot counts for this much of an event, so that the prior shows where the data say nothing.
_LEAST_WEIGHT = 1e-4
_NUDGE, _MOST_STEPS, _LEAST_GAIN = 1e-4, 40, 1e-4


class DegreeQuadratic(NamedTuple):
    """A log likelihood of log b at the knots, near `point`. It ignores the level of log b."""

    point: Floats
    gradient: Floats
    curvature: Floats

    def __call__(self, log_b: Floats) -> Floats:
        steps = log_b - self.point
        steps = steps - steps.mean(-1, keepdims=True)
        return steps @ self.gradient - ((steps @ self.curvature) * steps).sum(-1) / 2


class Formula:
    """A family of rules at the knots `k`. The smooth rule bends away from a power."""

    def __init__(self, family: str, k: Floats) -> None:
        self.family, self.k = family, k
        priors = [_LOG_EPSILON] if family == "linear" else [_ALPHA, _LOG_EPSILON]
        if family == "power-linear":
            priors += [(np.log(k[-1]) / 2, np.log(k[-1]) / 3), _LOG_SLOPE]
        self.mean, self.spread = np.transpose(priors)

    def parameters(self, points: Floats) -> dict[str, Floats]:
        """Return the named parameters of rows of coordinates."""
        if self.family == "linear":
            return {"alpha": np.ones(len(points)), "epsilon": np.exp(points[:, 0])}
        named = {"alpha": points[:, 0], "epsilon": np.exp(points[:, 1])}
        if self.family == "power-linear":
            k0 = np.exp(np.abs(points[:, 2]))
            named |= {
                "k0": k0,
                "beta": np.exp(points[:, 3]) * (k0 ** named["alpha"] + named["epsilon"]) / k0,
            }
        return named

    def log_b(self, points: Floats) -> Floats:
        """Return log b at the knots, a row for each row of coordinates."""
        return self.log_b_of(self.parameters(points))

    def log_b_of(self, parameters: dict[str, Floats]) -> Floats:
        """Return the same for named parameters. b(0) is epsilon, even where alpha is below 0."""
        named = {name: values[:, None] for name, values in parameters.items()}
        below = np.minimum(self.k, named.get("k0", np.inf))
        power = np.where(self.k > 0, np.maximum(below, 1) ** named["alpha"], 0)
        return np.log(power + named["epsilon"] + named.get("beta", 0) * (self.k - below))

    def tangent(self, point: Floats) -> tuple[Floats, Floats]:
        """Return log b, and a column of its slopes for each coordinate."""
        values = self.log_b(point + _NUDGE * np.vstack([0 * point, np.eye(len(point))]))
        return values[0], (values[1:] - values[0]).T / _NUDGE

    def log_prior(self, points: Floats) -> Floats:
        scaled = (points - self.mean) / self.spread
        return -(scaled**2 / 2 + np.log(self.spread * np.sqrt(2 * np.pi))).sum(-1)

    def best(self, likelihood: DegreeQuadratic, start: Floats) -> Floats:
        """Return the coordinates of the posterior's mode. A bend is tried at several places."""
        starts = [start]
        if self.family == "power-linear":
            bends = np.linspace(0, np.log(self.k[-1]), _K0_STARTS + 2)[1:-1]
            starts += [np.array([*start[:2], bend, 0]) for bend in bends]
        return max((self._climb(likelihood, each) for each in starts), key=lambda end: end[0])[1]

    def projection(self, likelihood: DegreeQuadratic, point: Floats) -> Floats:
        """Return the matrix from a small change in log b to the closest change in the rule."""
        slopes = self.tangent(point)[1]
        pull = slopes.T @ (likelihood.curvature + _LEAST_WEIGHT * np.eye(len(slopes)))
        return np.linalg.solve(pull @ slopes + 1e-9 * np.eye(len(point)), pull).astype(float)

    def _climb(self, likelihood: DegreeQuadratic, point: Floats) -> tuple[float, Floats]:
        lengths, height = np.append(0, 0.5 ** np.arange(8))[:, None], -np.inf
        for _ in range(_MOST_STEPS):
            log_b, slopes = self.tangent(point)
            gradient = slopes.T @ (
                likelihood.gradient - likelihood.curvature @ (log_b - likelihood.point)
            )
            gradient -= (point - self.mean) / self.spread**2
            step = np.linalg.solve(
                slopes.T @ likelihood.curvature @ slopes + np.diag(self.spread**-2), gradient
            )
            tried = point + lengths * step / max(np.abs(step).max(), 1)
            heights = likelihood(self.log_b(tried)) + self.log_prior(tried)
            point, height = tried[heights.argmax()], heights.max()
            if height - heights[0] < _LEAST_GAIN:
                break
        return height, point


class FormulaTarget(Target):
    """The posterior of a formula whose shape is too far from normal for Laplace's method."""

    def __init__(self, formula: Formula, likelihood: DegreeQuadratic) -> None:
        self._formula, self._likelihood, self.dimension = formula, likelihood, len(formula.mean)
        self.islands = 4
        # The sampler seeks modes along the last coordinate, so k0 goes there.
        self._order = [0, 1, 3, 2]

    def start(self, rng: np.random.Generator, size: int) -> Floats:
        return rng.normal(self._formula.mean, self._formula.spread, (size, self.dimension))[
            :, self._order
        ]

    def log_priors(self, points: Floats) -> tuple[Floats, Floats]:
        log_prior = self._formula.log_prior(points[:, self._order])
        return log_prior, np.where(np.abs(points).max(1) < 20, log_prior, -np.inf)

    def log_likelihood(self, points: Floats) -> Floats:
        return self._likelihood(self._formula.log_b(points[:, self._order]))

    def parameters(self, points: Floats, rng: np.random.Generator) -> dict[str, Floats]:
        return self._formula.parameters(points[:, self._order])
