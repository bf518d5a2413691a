"""Fitnesses that are Gamma(s, rate s): what they add to the likelihood, and a step towards them."""

from typing import NamedTuple

import numpy as np
from scipy.special import digamma, gammaln, polygamma

from nx_gpa.model.discrete import Floats

# No Newton step takes a fitness below this share of what it was.
_LEAST_SHARE = 0.1


class GainTally(NamedTuple):
    """How many nodes made each number of gains."""

    gained: np.ndarray
    nodes: np.ndarray

    def fitness_terms(self, shape: float, log_fitness: Floats) -> tuple[float, float, float]:
        """Return what the fitnesses add to the log likelihood, with its slope and bend in log s.

        At their best values, this gives the negative binomial likelihood that their integral does.
        """
        after, nodes = shape + self.gained, self.nodes
        closeness = float((1 + log_fitness - np.exp(log_fitness)).sum())
        value = gammaln(after) - gammaln(shape) + self.gained
        value += shape * np.log(shape) - after * np.log(after)
        by_shape = digamma(after) - digamma(shape) + np.log(shape / after)
        slope = shape * (closeness + nodes @ by_shape)
        bend = polygamma(1, after) - polygamma(1, shape) + 1 / shape - 1 / after
        return shape * closeness + nodes @ value, slope, -slope - shape**2 * (nodes @ bend)

    def marginal(self, shape: float, gained: np.ndarray, exposure: Floats) -> float:
        """Return the negative binomial log likelihood of a shape, if nothing else may move."""
        rising = gammaln(shape + self.gained) - gammaln(shape) - self.gained * np.log(shape)
        return float(self.nodes @ rising - (shape + gained) @ np.log1p(exposure / shape))


class Couplings(NamedTuple):
    """For some nodes: the curvature of each log fitness with all else, and its own terms.

    `bend` is its curvature and `surplus` its gradient, both without the prior.
    """

    cross: Floats
    bend: Floats
    surplus: Floats
    fitness: Floats

    def under(self, shape: float) -> tuple[Floats, Floats]:
        """Return the curvature and the gradient of each log fitness, with the prior."""
        return self.bend + shape * self.fitness, self.surplus + shape * (1 - self.fitness)

    def change(self, step: Floats, shape: float) -> Floats:
        """Return the best change of each log fitness at a new shape, after a step in all else."""
        own, slope = self.under(shape)
        # The logarithm is exact where nothing but the shape moves.
        alone = np.log1p(np.maximum(slope / own, _LEAST_SHARE - 1))
        return alone - self.cross @ step.astype(self.cross.dtype) / own
