"""The compiled likelihood against a plain product over every degree."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.optimize import brentq
from scipy.special import logsumexp

import nx_gpa
from nx_gpa.model.likelihood import FREE_LAMBDA_SD, Likelihood, TiedOrFreeLikelihood
from nx_gpa.model.quadrature import make_quadrature

COUNTS = nx_gpa.DegreeCounts.from_degrees(np.random.default_rng(0).zipf(2.2, 30_000) - 1)
QUADRATURE = make_quadrature(COUNTS.degrees, COUNTS.counts, 3000)


def evaluate(likelihood, rule):
    rules = np.array([rule], float)
    return likelihood(rules)[0], likelihood.malthusian(rules)[0]


def plain(rule, lowest, tree, malthusian=None):
    alpha, epsilon, k0, beta = rule
    k = np.arange(max(COUNTS.degrees[-1], k0, lowest) + 1)
    b = np.minimum(k, k0) ** alpha + epsilon + beta * np.maximum(k - k0, 0)
    kept = COUNTS.at_least(lowest)
    first, mean = (0, 1) if tree else (lowest, kept.mean - lowest)

    def excess(log_gap):
        survival = np.append(1, np.cumprod(b[first:-1] / (beta + np.exp(log_gap) + b[first:-1])))
        return survival[1:].sum() + survival[-1] * b[-1] / np.exp(log_gap) - mean

    if malthusian is None:
        malthusian = beta + (excess(-60) >= 0 and np.exp(brentq(excess, -60, 60, xtol=1e-13)))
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
    value, malthusian = evaluate(Likelihood(QUADRATURE, lowest, tree), rule)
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
    value, malthusian = evaluate(Likelihood(QUADRATURE, 0, False), b.parameters)
    law = nx_gpa.degree_law(b, COUNTS.mean)
    assert malthusian == pytest.approx(law.malthusian, rel=1e-6)
    assert value == pytest.approx(law.logpmf(COUNTS.degrees) @ COUNTS.counts, abs=0.02)


@pytest.mark.parametrize("rule", [(1, 0.4, 5, 1), (0.7, 0.5, 40, 0.5), (1.3, 2, 300, 9)])
@pytest.mark.parametrize("lowest", [0, 5])
def test_a_free_lambda_is_integrated_out(rule, lowest):
    likelihood = TiedOrFreeLikelihood(QUADRATURE, lowest, mean_error=0.05)
    tied, tied_lambda = plain(rule, lowest, False)
    shifts, step = np.linspace(-1.5, 1.5, 601, retstep=True)
    heights = [plain(rule, lowest, False, tied_lambda * np.exp(shift))[0] for shift in shifts]
    masses = heights + stats.norm(0, FREE_LAMBDA_SD).logpdf(shifts) + np.log(step)
    masses[300] = np.logaddexp(masses[300], tied + np.log(0.05))
    assert evaluate(likelihood, rule)[0] == pytest.approx(logsumexp(masses, b=0.5), abs=0.03)

    drawn = likelihood.malthusian(np.tile(rule, (4000, 1)).astype(float), np.random.default_rng(0))
    drawn, shares = np.log(drawn / tied_lambda), np.exp(masses - logsumexp(masses))
    spread = np.sqrt(shares @ (shifts - shares @ shifts) ** 2)
    # Four standard errors, and a little for the skew that a normal leaves out.
    assert drawn.mean() == pytest.approx(shares @ shifts, abs=0.1 * spread)
    assert drawn.std() == pytest.approx(spread, rel=0.1)


def test_a_billion_nodes_keep_their_precision():
    b = nx_gpa.PowerLinear(alpha=1.2, epsilon=3, k0=333, beta=2)
    k = np.arange(200_000)
    counts = nx_gpa.DegreeCounts(k, np.round(1e9 * nx_gpa.degree_law(b, 8).pmf(k)))
    likelihood = Likelihood(make_quadrature(counts.degrees, counts.counts, 400), 0, False)
    exact = nx_gpa.degree_law(b, counts.mean).logpmf(counts.degrees) @ counts.counts
    assert evaluate(likelihood, b.parameters)[0] == pytest.approx(exact, abs=0.1)


def test_weights_that_overflow_are_impossible_and_not_nan():
    values = Likelihood(QUADRATURE, 0, False)(np.array([[500.0, 1, 2000, 1], [1, 0, 5, 1]]))
    assert values.tolist() == [-np.inf, -np.inf]
