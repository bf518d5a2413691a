"""The built-in rules."""

import dataclasses
import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nx_gpa
from nx_gpa import Linear, Power, PowerLinear, Uniform

BENT = {"alpha": 0.5, "epsilon": 1, "k0": 4, "beta": 2}
VALUES = [
    (PowerLinear(**BENT), [1, 2, 3, 13]),
    (Power(alpha=2, epsilon=0.5), [0.5, 1.5, 16.5, 81.5]),
    (Linear(epsilon=3), [3, 4, 7, 12]),
    (Linear(epsilon=3, head=[9, 0]), [9, 0, 7, 12]),
    (Uniform(), [1, 1, 1, 1]),
]


@pytest.mark.parametrize(("b", "expected"), VALUES)
def test_numbers_and_arrays_of_any_shape(b, expected):
    assert [b(k) for k in (0, 1, 4, 9)] == expected
    assert isinstance(b(4), float)
    assert b([[0, 1], [4, 9]]).tolist() == [expected[:2], expected[2:]]
    assert b([]).shape == (0,)


@pytest.mark.parametrize("b", [b for b, _ in VALUES])
def test_rules_are_frozen_values_that_survive_pickle_and_repr(b):
    assert {b, pickle.loads(pickle.dumps(b)), eval(repr(b))} == {b}
    with pytest.raises(dataclasses.FrozenInstanceError):
        b.head = ()


@given(*[st.floats(0.01, 3)] * 3, st.integers(1, 1000), st.integers(0, 10**6))
def test_power_linear_is_its_formula(alpha, epsilon, beta, k0, k):
    expected = k**alpha + epsilon if k <= k0 else k0**alpha + epsilon + beta * (k - k0)
    assert math.isclose(PowerLinear(alpha=alpha, epsilon=epsilon, k0=k0, beta=beta)(k), expected)


def test_integer_arrays_do_not_wrap_around():
    assert Power(alpha=3, epsilon=1)(np.array([10**7], np.int32)) == pytest.approx([1e21])


@pytest.mark.parametrize("name", BENT)
@pytest.mark.parametrize("value", [0, -1, math.nan, math.inf, "1", None, True])
def test_a_bad_parameter_is_named(name, value):
    with pytest.raises((ValueError, TypeError), match=f"{name} must be"):
        PowerLinear(**BENT | {name: value})


def test_parameters_are_keywords_and_k_is_not_negative():
    with pytest.raises(TypeError, match="positional"):
        Linear(1)
    with pytest.raises(ValueError, match="at least 0; got -1"):
        Uniform()([0, -1])


def test_a_head_holds_in_the_generator_and_in_the_law():
    b = Linear(epsilon=1, head=(1, 1, 1, 0))
    assert nx_gpa.gpa_degrees(1000, b, seed=1).degrees[-1] == nx_gpa.degree_law(b).ppf(1) == 3
