"""Random numbers for kernels. NumPy's generator costs as much per number as a whole edge does."""

from typing import Any

import numpy as np

from nx_gpa.support.jit import helper


@helper
def mix(bits: Any) -> Any:
    """Scramble 64 bits, as SplitMix64 does (Steele, Lea and Flood, 2014)."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@helper
def uniform(random: Any) -> tuple[Any, float]:
    """Advance the stream, and return it with a number from 0 up to 1."""
    random += np.uint64(0x9E3779B97F4A7C15)
    return random, np.int64(mix(random) >> np.uint64(11)) * 2.0**-53


@helper
def index(x: float) -> Any:
    """Round down to an unsigned index, which numba does not check for wrap-around."""
    return np.uint64(np.int64(x))
