"""The compiled likelihood against a plain product over every degree."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq

import nx_gpa
from nx_gpa.model.likelihood import Likelihood
from nx_gpa.model.quadrature import make_quadrature

COUNTS = nx_gpa.DegreeCounts.from_degrees(np.random.default_rng(0).zipf(2.2, 30_000) - 1)
QUADRATURE = make_quadrature(COUNTS.degrees, COUNTS.counts, 3000)


def plain(rule, lowest, tree):
    alpha, epsilon, k0, beta = rule
    k = np.arange(max(COUNTS.degrees[-1], k0, lowest) + 1)
    b = np.minimum(k, k0) ** alpha + epsilon + beta * np.maximum(k - k0, 0)
    kept = COUNTS.at_least(lowest)
    first, mean = (0, 1) if tree else (lowest, kept.mean - lowest)

    def excess(log_gap):
        survival = np.append(1, np.cumprod(b[first:-1] / (beta + np.exp(log_gap) + b[first:-1])))
        return survival[1:].sum() + survival[-1] * b[-1] / np.exp(log_gap) - mean

    malthusian = beta if excess(-60) < 0 else beta + np.exp(brentq(excess, -60, 60, xtol=1e-13))
    log_reach = np.append(0, np.cumsum(-np.log1p(malthusian / b)))
    log_pmf = log_reach[:-1] - np.log1p(b / malthusian) - log_reach[lowest]
    return log_pmf[kept.degrees] @ kept.counts, malthusian


@given(
    rule=st.tuples(
        st.floats(0.01, 4), st.floats(1e-3, 1e3), st.integers(1, 3000), st.floats(1e-3, 1e3)
    ),
    lowest=st.sampled_from([0, 1, 5, 37]),
    tree=st.booleans(),
)
def test_equals_the_plain_product(rule, lowest, tree):
    (value,), (malthusian,) = Likelihood(QUADRATURE, lowest, tree)(np.array([rule], float))
    expected, root = plain(rule, lowest, tree)
    assert malthusian == pytest.approx(root, rel=1e-5)
    assert value == pytest.approx(expected, rel=1e-6, abs=0.01)


@pytest.mark.parametrize(
    "b",
    [
        nx_gpa.Power(alpha=0.5, epsilon=1),
        nx_gpa.Power(alpha=0.97, epsilon=0.3),
        nx_gpa.Linear(epsilon=2),
        nx_gpa.Uniform(),
    ],
)
def test_rules_with_no_bend_equal_the_law(b):
    (value,), (malthusian,) = Likelihood(QUADRATURE, 0, False)(np.array([b.parameters], float))
    law = nx_gpa.degree_law(b, COUNTS.mean)
    assert malthusian == pytest.approx(law.malthusian, rel=1e-6)
    assert value == pytest.approx(law.logpmf(COUNTS.degrees) @ COUNTS.counts, abs=0.02)


def test_a_billion_nodes_keep_their_precision():
    b = nx_gpa.PowerLinear(alpha=1.2, epsilon=3, k0=333, beta=2)
    k = np.arange(200_000)
    counts = nx_gpa.DegreeCounts(k, np.round(1e9 * nx_gpa.degree_law(b, 8).pmf(k)))
    likelihood = Likelihood(make_quadrature(counts.degrees, counts.counts, 400), 0, False)
    exact = nx_gpa.degree_law(b, counts.mean).logpmf(counts.degrees) @ counts.counts
    assert likelihood(np.array([b.parameters], float))[0][0] == pytest.approx(exact, abs=0.1)


def test_weights_that_overflow_are_impossible_and_not_nan():
    values, _ = Likelihood(QUADRATURE, 0, False)(np.array([[500.0, 1, 2000, 1], [1, 0, 5, 1]]))
    assert values.tolist() == [-np.inf, -np.inf]
