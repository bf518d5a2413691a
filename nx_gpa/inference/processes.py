"""Gaussian processes to use as priors on curves."""

import numpy as np

from nx_gpa.model.discrete import Floats


def reverting_slope_covariance(x: Floats, memory: float) -> Floats:
    """Return the covariance at `x` >= 0 of a curve that starts from 0 and has a random slope.

    The slope has variance 1, and forgets its value over a distance of `memory`: this is the
    integrated Ornstein-Uhlenbeck process. Past the data, it carries no bend on for ever.
    """
    forgotten = -np.expm1(-x / memory)
    between = -np.expm1(-np.abs(x[:, None] - x) / memory)
    return memory * (
        2 * np.minimum.outer(x, x) - memory * (forgotten[:, None] + forgotten - between)
    )
