import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nx_gpa.support.jit import kernel
from nx_gpa.support.vector_math import vector_exp, vector_log


@kernel
def log_and_exp(positive, power):
    return vector_log(positive), vector_exp(power)


@given(st.floats(1e-300, 1e300) | st.floats(0.5, 2), st.floats(-700, 700))
def test_they_equal_the_librarys(positive, power):
    expected = math.log(positive), math.exp(power)
    assert log_and_exp(positive, power) == pytest.approx(expected, rel=1e-13, abs=0)


def test_exp_stays_finite_and_positive():
    assert log_and_exp(1.0, -math.inf)[1] == pytest.approx(math.exp(-700), rel=1e-13, abs=0)
    assert log_and_exp(1.0, 1e9)[1] == pytest.approx(math.exp(700))
