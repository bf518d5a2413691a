"""Gaussian priors under a concave log likelihood, by Newton's method and Laplace's approximation.

The prior may depend on hyperparameters. They are summed over a lattice, of which only the points
near the top are visited.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import lapack

from nx_gpa.inference.posterior import shares_of
from nx_gpa.model.discrete import Floats
from nx_gpa.support.threads import stop_if_cancelled

# Newton's method stops when its next step promises less than this in log density.
_LEAST_GAIN = 0.002
_MOST_STEPS = 200
_NUDGE = 1e-3  # The step of a finite difference.
_SHORTEST_STEP = 2.0**-40
# The neighbours of a lattice point are visited if it is within this of the best log evidence.
_CONTENDING = 4.0


class Expansion(NamedTuple):
    """A log likelihood at one point, with its gradient and its curvature (the Hessian, negated).

    A diagonal curvature is given as a vector.
    """

    value: float
    gradient: Floats
    curvature: Floats


class Gaussian(NamedTuple):
    """A multivariate normal prior."""

    mean: Floats
    covariance: Floats


class Hyperparameter(NamedTuple):
    """The values that a hyperparameter may take, in order, and the prior weight of each."""

    values: Floats
    weights: Floats


LogLikelihood = Callable[[Floats], Expansion]
PriorOf = Callable[..., Gaussian]


class Approximation(NamedTuple):
    """The posterior under one prior: its mode, the likelihood there, and the log evidence."""

    mode: Floats
    expansion: Expansion
    log_evidence: float

    def draw(
        self, likelihood: LogLikelihood, prior: Gaussian, rng: np.random.Generator, size: int
    ) -> Floats:
        """Return independent draws, one to a row.

        Sparse counts skew the posterior. Where the curvature is diagonal, the draws are moved from
        the mode to the mean that the likelihood's third derivative implies.
        """
        curvature, factor = self.expansion.curvature, np.linalg.cholesky(prior.covariance)
        precision = np.eye(len(factor)) + factor.T @ _times(curvature, factor)
        # Not SciPy's triangular solver: its threads and NumPy's stall each other.
        root = np.linalg.solve(np.linalg.cholesky(precision), factor.T)
        centre = self.mode
        if curvature.ndim == 1:
            third = (curvature - likelihood(self.mode + _NUDGE).curvature) / _NUDGE
            centre = centre + root.T @ (root @ (third * (root**2).sum(0))) / 2
        return centre + rng.standard_normal((size, len(root))) @ root


def approximate(
    likelihood: LogLikelihood, prior: Gaussian, start: Floats, at_start: Expansion
) -> Approximation:
    """Climb to the posterior's mode, from a point that the likelihood favours.

    The unknown is `pull`, the prior's precision times the distance from its mean. So the
    covariance, which for a smooth curve is nearly singular, is never inverted.
    """
    mean, covariance = prior

    def solve(curvature: Floats, right: Floats) -> tuple[Floats, float]:
        system = np.eye(len(mean)) + _times(curvature, covariance)
        factors, _, solution, _ = lapack.dgesv(system, right)
        return solution, np.log(np.abs(factors.diagonal())).sum()

    def height(pull: Floats) -> tuple[float, Expansion]:
        shift = covariance @ pull
        expansion = likelihood(mean + shift)
        return expansion.value - float(pull @ shift) / 2, expansion

    pull, _ = solve(
        at_start.curvature, _times(at_start.curvature, start - mean) + at_start.gradient
    )
    reached, here = height(pull)
    for _ in range(_MOST_STEPS):
        step, log_determinant = solve(here.curvature, here.gradient - pull)
        promised = (here.gradient - pull) @ covariance @ step / 2
        length = 1.0
        while promised > _LEAST_GAIN and length >= _SHORTEST_STEP:
            if (tried := height(pull + length * step))[0] > reached:
                break
            length /= 2
        else:  # At the top, or as near as rounding allows.
            break
        pull, (reached, here) = pull + length * step, tried
    return Approximation(mean + covariance @ pull, here, reached - log_determinant / 2)


@dataclass(frozen=True, eq=False)
class LaplacePosterior:
    """A mixture of Gaussians, one for each row of `hyperparameters`."""

    likelihood: LogLikelihood
    prior_of: PriorOf
    hyperparameters: Floats
    parts: list[Approximation]
    shares: Floats
    log_evidence: float

    @property
    def centre(self) -> Floats:
        """The mean of the mixture."""
        return self.shares @ np.array([part.mode for part in self.parts])

    def draw(self, rng: np.random.Generator, size: int) -> Floats:
        """Return independent draws, one to a row."""
        chosen = rng.choice(len(self.parts), size, p=self.shares)
        points = np.empty((size, len(self.parts[0].mode)))
        for index in np.unique(chosen):
            rows, prior = chosen == index, self.prior_of(*self.hyperparameters[index])
            points[rows] = self.parts[index].draw(self.likelihood, prior, rng, int(rows.sum()))
        return points


def integrate(
    likelihood: LogLikelihood,
    prior_of: PriorOf,
    hyperparameters: Sequence[Hyperparameter],
    start: Floats,
    seeds: Sequence[tuple[int, ...]],
) -> LaplacePosterior:
    """Sum over the hyperparameters, spreading out from the lattice points in `seeds`.

    `prior_of` takes one value of each hyperparameter.
    """
    parts: dict[tuple[int, ...], Approximation] = {}
    scores: dict[tuple[int, ...], float] = {}
    log_priors = [np.log(weights / weights.sum()) for _, weights in hyperparameters]

    def values(place: tuple[int, ...]) -> list[float]:
        return [each.values[index] for each, index in zip(hyperparameters, place, strict=True)]

    def visit(place: tuple[int, ...], near: Floats, there: Expansion) -> None:
        stop_if_cancelled()
        parts[place] = part = approximate(likelihood, prior_of(*values(place)), near, there)
        log_prior = sum(each[index] for each, index in zip(log_priors, place, strict=True))
        scores[place] = frontier[place] = part.log_evidence + log_prior

    frontier: dict[tuple[int, ...], float] = {}
    for place in seeds:
        visit(place, start, likelihood(start))
    while frontier:
        place = max(frontier, key=frontier.__getitem__)
        if frontier.pop(place) < max(scores.values()) - _CONTENDING:
            break
        for axis, index in enumerate(place):
            for other in (index - 1, index + 1):
                neighbour = (*place[:axis], other, *place[axis + 1 :])
                if 0 <= other < len(log_priors[axis]) and neighbour not in parts:
                    visit(neighbour, parts[place].mode, parts[place].expansion)
    return LaplacePosterior(
        likelihood,
        prior_of,
        np.array([values(place) for place in parts]),
        list(parts.values()),
        shares_of(list(scores.values())),
        float(np.logaddexp.reduce(list(scores.values()))),
    )


def _times(curvature: Floats, other: Any) -> Floats:
    return curvature @ other if curvature.ndim == 2 else (other.T * curvature).T
