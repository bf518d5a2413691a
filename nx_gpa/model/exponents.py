"""The three names of a tail: xi, the tail index 1 / xi, and gamma = 1 + 1 / xi."""

import numpy as np
from numpy.typing import ArrayLike

from nx_gpa.model.discrete import Floats

# No real network spans enough degrees to tell a steeper power law from a light tail.
LIGHT_GAMMA = 6


def tail_index_of(xi: ArrayLike) -> Floats:
    """Return the exponent of the survival, which is infinite where xi <= 0."""
    with np.errstate(divide="ignore", over="ignore"):
        return 1 / np.abs(np.maximum(xi, 0.0))


def gamma_of(xi: ArrayLike) -> Floats:
    """Return the exponent of the pmf, which is infinite where xi <= 0."""
    return 1 + tail_index_of(xi)


def tail_draws(xi: Floats) -> dict[str, Floats]:
    """Return the two quantities that a preference fit keeps of its tail."""
    return {"xi": xi, "tail_index": tail_index_of(xi)}
