"""Every kind of seed, reduced to one integer that can be kept with a result."""

import random
import secrets
from numbers import Integral

import numpy as np

from nx_gpa.support.messages import Option, refusal

Seed = int | np.random.Generator | np.random.RandomState | random.Random | None


def seed_integer(seed: Seed) -> int:
    """Return an int as it is, or draw one from a generator or from the system."""
    if seed is None:
        return secrets.randbits(53)
    if isinstance(seed, Integral) and not isinstance(seed, bool):
        if int(seed) < 0:
            raise refusal(Option("seed"), f" must be at least 0; got {seed}")
        return int(seed)
    # networkx wraps its seeds in classes that share only this method.
    if callable(draw := getattr(seed, "random", None)):
        return int(draw() * 2**53)
    raise TypeError(
        "seed must be None, an int, a NumPy Generator or RandomState, or a random.Random; "
        f"got {seed!r}"
    )


def make_rng(seed: Seed) -> np.random.Generator:
    """Return a generator of our own, so that global random state is never touched."""
    return np.random.default_rng(seed_integer(seed))
