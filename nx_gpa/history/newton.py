"""The posterior under one set of effects.

A pass over the events is dear, so each gives a quadratic. The smoothness of the curves and the
formula for b are fitted to that, and the next pass is made at the result.
"""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from nx_gpa.history.likelihood import Evaluation, FitnessAfter, HistoryLikelihood, Quadratic
from nx_gpa.history.priors import LOG_SHAPE_MEAN, HistoryPrior
from nx_gpa.history.rules import DegreeQuadratic, Formula
from nx_gpa.inference.laplace import Gaussian, LaplacePosterior, integrate
from nx_gpa.model.discrete import Floats
from nx_gpa.support.progress import Progress

_MOST_PASSES = 60
# The search ends when a step would gain less than this, which is a third of a standard error. The
# posterior is read from the quadratic, so it includes that step.
_LEAST_GAIN = 0.05
# Beyond this many events the quadratic holds for longer steps, so that gain grows as their root.
_MANY_EVENTS = 20_000
# No logarithm of a weight moves further in one step, and that of the fitnesses' shape half as far.
_LONGEST_STEP = 2.5
_MOST_HALVINGS = 8
# Where the data leave epsilon free, its logarithm is kept within this.
_MOST_LOG = 50
# Without fitness, b absorbs all but about 1 part in this many of the fitnesses' variance.
_ABSORBED, _CLEAR_GAIN = 8, 2.0


@dataclass(frozen=True, eq=False)
class Solution:
    """The last pass, the posterior that its quadratic gives, and the closest formula."""

    likelihood: HistoryLikelihood
    formula: Formula
    evaluation: Evaluation
    expected_gains: Floats
    gains: Floats
    posterior: LaplacePosterior
    of_degree: DegreeQuadratic
    rule: Floats
    converged: bool

    @classmethod
    def find(
        cls, likelihood: HistoryLikelihood, family: str, near: Self | None, progress: Progress
    ) -> Self:
        """Climb from b(k) = k + 1, or from the solution under other effects."""
        formula = Formula(family, likelihood.grids.k)
        prior, rule = HistoryPrior(likelihood, formula), near.rule if near else formula.mean
        here = likelihood.evaluate(*_start(likelihood, near))
        place = tuple(len(each.values) // 2 for each in prior.hyperparameters)
        degree, converged = likelihood.parts["degree"], False
        least_gain = _LEAST_GAIN * max(likelihood.events.n_events / _MANY_EVENTS, 1) ** 0.5
        for _ in range(_MOST_PASSES):
            quadratic, fitness_after = likelihood.expand(here)
            values = [
                each.values[at] for each, at in zip(prior.hyperparameters, place, strict=True)
            ]
            of_degree = _of_degree(quadratic, prior(*values), degree.stop)
            rule = formula.best(of_degree, rule)
            prior.move_to(rule)
            posterior = integrate(quadratic, prior, prior.hyperparameters, here.point, [place])
            likeliest = posterior.hyperparameters[posterior.shares.argmax()]
            place = tuple(
                int(np.searchsorted(each.values, value))
                for each, value in zip(prior.hyperparameters, likeliest, strict=True)
            )
            step = posterior.centre - here.point
            progress.advance(0)
            converged = step @ quadratic.curvature @ step / 2 + quadratic.slack < least_gain
            there = (
                None if converged else _advance(likelihood, here, quadratic, fitness_after, step)
            )
            del fitness_after  # So that two of its tables are never in memory.
            if there is None:
                break
            here = there
        return cls(
            likelihood,
            formula,
            here,
            quadratic.expected_gains,
            quadratic.gains,
            posterior,
            of_degree,
            rule,
            converged,
        )

    def closest_rules(self, points: Floats) -> Floats:
        """Return the coordinates of the formula that is closest to the b of each point."""
        changes = (points - self.posterior.centre)[:, self.likelihood.parts["degree"]]
        rules = self.rule + changes @ self.formula.projection(self.of_degree, self.rule).T
        return np.clip(rules, -_MOST_LOG, _MOST_LOG)


def _start(likelihood: HistoryLikelihood, near: Solution | None) -> tuple[Floats, Floats]:
    point, log_fitness = np.zeros(likelihood.size), np.zeros(len(likelihood.gained))
    point[likelihood.parts["degree"]] = np.log1p(likelihood.grids.k)
    known = near.likelihood.parts if near else {}
    for name in known.keys() & likelihood.parts.keys():
        assert near
        point[likelihood.parts[name]] = near.evaluation.point[known[name]]
    if "fitness" in likelihood.effects and near and "fitness" in known:
        log_fitness = near.evaluation.log_fitness
    elif "fitness" in likelihood.effects:
        point[-1] = LOG_SHAPE_MEAN
        if near:
            exposure = np.maximum(near.expected_gains, 0)
            shape = _starting_shape(likelihood, exposure)
            point[-1] = np.log(shape)
            log_fitness = np.log((shape + likelihood.gained) / (shape + exposure))
    return point, log_fitness


def _starting_shape(likelihood: HistoryLikelihood, exposure: Floats) -> float:
    """Start below the shape that a fit without fitness leaves room for, but not far below.

    Newton's method raises the log shape by only 1/2 a pass, which is slow where nodes are alike.
    """
    shape = np.exp(LOG_SHAPE_MEAN)
    marginal = partial(likelihood.tally.marginal, gained=likelihood.gained, exposure=exposure)
    while marginal(2 * _ABSORBED * shape) > marginal(_ABSORBED * shape) + _CLEAR_GAIN:
        shape *= 2
    return float(shape)


def _of_degree(quadratic: Quadratic, prior: Gaussian, size: int) -> DegreeQuadratic:
    """Integrate out all but log b."""
    ours, rest = slice(size), slice(size, None)
    curvature, covariance = quadratic.curvature, prior.covariance[rest, rest]
    to_mean = prior.mean[rest] - quadratic.point[rest]
    gradient = quadratic.gradient - curvature[:, rest] @ to_mean
    system = np.eye(len(covariance)) + covariance @ curvature[rest, rest]
    pull = curvature[ours, rest] @ np.linalg.solve(system, covariance)
    return DegreeQuadratic(
        quadratic.point[ours],
        gradient[ours] - pull @ gradient[rest],
        curvature[ours, ours] - pull @ curvature[rest, ours],
    )


def _advance(
    likelihood: HistoryLikelihood,
    here: Evaluation,
    quadratic: Quadratic,
    fitness_after: FitnessAfter,
    step: Floats,
) -> Evaluation | None:
    """Take as much of a step as the quadratic can be trusted for."""
    reaches = [np.ptp(step[part]) / 2 for part in likelihood.parts.values()]
    reaches.append(2 * abs(step[-1]) * ("fitness" in likelihood.effects))
    step = step * min(1, _LONGEST_STEP / max(*reaches, 1e-9))
    bend = step @ quadratic.curvature @ step
    for length in 0.5 ** np.arange(_MOST_HALVINGS):
        change = fitness_after(length * step) - here.log_fitness
        if length < 1:  # What the fitnesses would do by themselves is shortened too.
            change -= (1 - length) * (fitness_after(0 * step) - here.log_fitness)
        change = np.clip(change, -length * _LONGEST_STEP, length * _LONGEST_STEP)
        there = likelihood.evaluate(here.point + length * step, here.log_fitness + change)
        # The posterior rises if the likelihood falls short of its tangent by less than it promised.
        tangent = length * (quadratic.gradient @ step + 2 * quadratic.slack)
        if here.value + tangent - there.value < length * (bend + 2 * quadratic.slack) + _LEAST_GAIN:
            return there
    return None
