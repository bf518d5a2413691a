"""What the sampler needs to know about a posterior."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from nx_gpa.model.discrete import Floats
from nx_gpa.support.threads import stop_if_cancelled


class Proposer(Protocol):
    """A distribution to propose points from."""

    def draw(self, rng: np.random.Generator, size: int) -> Floats: ...
    def log_density(self, points: Floats) -> Floats: ...


class Target:
    """A posterior on unbounded coordinates, evaluated on batches of points, one to a row.

    Attributes
    ----------
    dimension : int
        The number of coordinates, which may be 0.
    islands : int
        Into how many slices to cut the last coordinate, so that modes along it are found apart.
    """

    dimension: int
    islands: int = 1

    def start(self, rng: np.random.Generator, size: int) -> Floats:
        """Draw points from a wide distribution that covers the posterior."""
        raise NotImplementedError

    def approximation(self) -> Proposer | None:
        """Return a distribution that reaches every mode, if one can be had without a search."""
        return None

    def log_priors(self, points: Floats) -> tuple[Floats, Floats]:
        """Return the normalised log densities of `start` and of the prior."""
        raise NotImplementedError

    def log_likelihood(self, points: Floats) -> Floats:
        """Return the log likelihood at points where the prior is positive."""
        raise NotImplementedError

    def parameters(self, points: Floats, rng: np.random.Generator) -> dict[str, Floats]:
        """Return the named quantities that points stand for."""
        raise NotImplementedError

    def estimate(self, points: Floats, rng: np.random.Generator) -> dict[str, Floats]:
        """Return `parameters`, with any that were integrated out at their likeliest."""
        return self.parameters(points, rng)

    def log_densities(self, points: Floats) -> tuple[Floats, Floats]:
        """Return the log densities of `start` and of the unnormalised posterior."""
        stop_if_cancelled()
        with np.errstate(all="ignore"):
            log_start, log_prior = self.log_priors(points)
            possible = np.isfinite(log_prior)
            log_posterior = np.full(len(points), -np.inf)
            log_posterior[possible] = log_prior[possible] + self.log_likelihood(
                points.compress(possible, axis=0)
            )
        if np.isnan(log_posterior).any():
            raise FloatingPointError(
                f"the log posterior is NaN at {points[np.isnan(log_posterior)][0]}"
            )
        return log_start, log_posterior


def log_mean_exp(values: Floats, axis: int | None = None) -> Floats:
    """Return log(mean(exp(values))), which is -inf if every value is."""
    top = np.maximum(values.max(axis, keepdims=True), -1e300)
    with np.errstate(divide="ignore"):
        return np.log(np.exp(values - top).mean(axis)) + top.squeeze(axis)


def soften(log_weights: Floats, keep: float, most: Floats | float = 1.0) -> Floats:
    """Return, per row, the largest power up to `most` that leaves `keep` of the weights' ESS."""
    centred = np.maximum(
        log_weights - np.maximum(log_weights.max(-1, keepdims=True), -1e300), -1e300
    )
    wanted = keep * np.isfinite(log_weights).sum(-1)

    def is_even(power: Floats) -> NDArray[np.bool_]:
        weights = np.exp(np.maximum(power[..., None] * centred, -300))
        return weights.sum(-1) ** 2 >= wanted * (weights * weights).sum(-1)

    power = np.broadcast_to(most, wanted.shape)
    for halvings in (32, 16, 8, 4, 2, 1, 0.5, 0.25, 0.125):
        lower = power * 2.0**-halvings
        power = np.where(is_even(lower), power, lower)
    return power
