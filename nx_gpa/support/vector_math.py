"""log and exp for the inner loops of kernels, good to 14 figures.

A loop that calls `math.log` or `math.exp` takes one term at a time. These have no call and no
branch, so the compiler takes several at once, which halves the time of a fit.
"""

import math

import numpy as np

from nx_gpa.support.jit import helper

_MANTISSA_BITS, _EXPONENT_BIAS = 52, 1023
_ROOT_HALF = int(np.sqrt(0.5).view(np.int64))
_LOG_2 = math.log(2)
_WIDEST = 700.0


@helper
def vector_log(x: float) -> float:
    """Return the log of a positive, finite number that is not subnormal."""
    bits = np.float64(x).view(np.int64)
    exponent = (bits - _ROOT_HALF) >> _MANTISSA_BITS
    near_one = np.int64(bits - (exponent << _MANTISSA_BITS)).view(np.float64)
    z = (near_one - 1) / (near_one + 1)
    series = 0.0  # That of atanh(z) / z.
    for odd in range(17, 0, -2):
        series = series * (z * z) + 1 / odd
    return 2 * z * series + np.int32(exponent) * _LOG_2


@helper
def vector_exp(x: float) -> float:
    """Return exp(x), with x held between -700 and 700."""
    x = min(max(x, -_WIDEST), _WIDEST)
    exponent = np.floor(x * (1 / _LOG_2) + 0.5)
    rest, series = x - exponent * _LOG_2, 1.0
    for power in range(11, 0, -1):
        series = 1 + series * (rest * (1 / power))
    bits = (np.int64(np.int32(exponent)) + _EXPONENT_BIAS) << _MANTISSA_BITS
    return series * np.int64(bits).view(np.float64)
