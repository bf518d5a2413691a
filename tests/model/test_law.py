"""The limit law, against 80-digit values, closed forms and its own definition."""

import math
import pickle
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from nx_gpa import Linear, Power, PowerLinear, Uniform, degree_law
from nx_gpa.model.discrete import Conditional
from tests.outside import shared_table

# alpha, epsilon, k0, beta, m, malthusian, k, logpmf, logsf
# fmt: off
REFERENCE = [
    (1, 1, 20, 1, 1, 2.0, 19, -7.745002803515839, -5.442417710521793),
    (1, 3, 20, 1, 3, 2.0, 1000000000, -58.99174369249129, -38.96162503310482),
    (0.5, 0.01, 20, 1.5, 1, 1.5000065883308824, 20, -14.826057571775578, -13.73142736361965),
    (0.5, 1, 20, 0.5, 1, 1.578509468471515, 1000000000000, -113.45589921597427, -86.97450630801082),
    (1.3, 0.5, 10, 0.4, 10, 0.7278315855196674, 11, -5.474905132399143, -2.119739785410949),
    (0.01, 0.001, 7, 0.1, 1, 0.10555775010994671, 6, -7.5313813938481164, -5.263984957844245),
    (2, 0.1, 5000, 3, 1, 16.366548245967117, 1000000000, -59.64938581936291, -40.61445336021619),
    (0.2, 50, 300, 0.6, 0.4, 125.74918206398848, 300, -366.6661365919804, -367.5277004436587),
]
# fmt: on
BENT = PowerLinear(alpha=0.5, epsilon=1, k0=20, beta=0.5)


def close(expected, rel=1e-9):
    return pytest.approx(expected, rel=rel, abs=0)


def check_row(alpha, epsilon, k0, beta, m, malthusian, k, logpmf, logsf):
    law = degree_law(PowerLinear(alpha=alpha, epsilon=epsilon, k0=k0, beta=beta), m)
    assert law.malthusian == close(malthusian, 1e-10)
    assert (law.logpmf(k), law.logsf(k)) == close((logpmf, logsf))


@pytest.mark.parametrize("row", REFERENCE)
def test_reference_values(row):
    check_row(*row)


def test_the_whole_reference_table():
    for row in shared_table("reference/law.csv").itertuples(index=False):
        check_row(*row)


@given(*[st.floats(0.1, 2)] * 3, st.integers(1, 200), st.floats(0.1, 20))
def test_the_pmf_sums_to_one_and_the_mean_is_m(alpha, epsilon, beta, k0, m):
    b = PowerLinear(alpha=alpha, epsilon=epsilon, k0=k0, beta=beta)
    law, k = degree_law(b, m), np.arange(1000)
    assert law.pmf(k).sum() + law.sf(999) == close(1)
    assert law.mean() == m
    if law.xi < 1 - 1e-6:  # Nearer to 1, rounding leaves too little of lambda - beta.
        beyond = law.sf(999) * b(1000) / (law.malthusian - beta)
        assert law.sf(k).sum() + beyond == close(m, 1e-8)


@pytest.mark.parametrize("m", [1e-12, 0.3, 3, 1e6, 1e12])
def test_closed_forms_for_tiny_and_huge_m(m):
    assert degree_law(Linear(epsilon=2), m).malthusian == close(1 + 2 / m, 1e-12)
    assert degree_law(lambda k: k + 2, m).malthusian == close(1 + 2 / m, 1e-12)
    assert degree_law(Uniform(), m).malthusian == close(1 / m, 1e-12)


@pytest.mark.parametrize(
    ("b", "twin"),
    [(Linear(epsilon=1), stats.yulesimon(2, loc=-1)), (Uniform(), stats.geom(0.5, loc=-1))],
)
def test_methods_mean_what_they_do_in_scipy(b, twin):
    law, k = degree_law(b), np.array([[-2, -1, 0, 1], [7, 30, np.inf, np.nan]])
    for method in ("pmf", "logpmf", "cdf", "sf", "logsf"):
        at = np.where(np.isinf(k), 3, k) if "pmf" in method else k
        np.testing.assert_allclose(getattr(law, method)(at), getattr(twin, method)(at), rtol=1e-9)
    q = [0, 0.001, 0.3, 0.77, 0.999, 1]
    assert law.ppf(q).tolist() == twin.ppf(q).tolist()
    assert law.isf(q).tolist() == twin.isf(q).tolist()
    assert (law.pmf(1.5), law.sf(1.5)) == (0, law.sf(1))
    assert np.ndim(law.ppf(0.4)) == np.ndim(law.sf(1)) == np.ndim(law.rvs()) == 0


@given(st.floats(1e-15, 0.99))
def test_quantiles_are_the_first_k_to_reach_their_level(q):
    law = degree_law(BENT)
    assert law.sf(law.isf(q)) <= q < law.sf(law.isf(q) - 1)
    assert law.cdf(law.ppf(q)) >= q > law.cdf(law.ppf(q) - 1)


def test_draws_follow_the_law():
    law, size = degree_law(BENT, 3), 100_000
    draws = law.rvs(size, random_state=1)
    k = np.array([0, 1, 5, 20, 100, 1000])
    counts = (draws[:, None] > k).sum(axis=0)
    low, high = stats.binom.interval(1 - 1e-6, size, law.sf(k))
    assert ((low <= counts) & (counts <= high)).all()
    assert draws.dtype == np.int64
    assert np.array_equal(law.rvs((2, 9), random.Random(1)), law.rvs((2, 9), seed=random.Random(1)))


TABLE = np.array([1, 5, 0.2, 3, 0])


@pytest.mark.parametrize(
    "b",
    [
        pytest.param(lambda k: TABLE[k], id="table"),
        pytest.param(lambda k: TABLE[k.astype(int)], id="table for arrays only"),
        pytest.param(lambda k: math.log(k + 2), id="math.log"),
        pytest.param(lambda k: min(k, 7) ** 2 + 1, id="saturating"),
        pytest.param(lambda k: max(6 - k, 0), id="capped"),
        pytest.param(lambda k: 1 / math.factorial(k), id="too slow to ask far out"),
        pytest.param(lambda k: 1e-300 * (k + 1) ** 0.5, id="tiny"),
        pytest.param(lambda k: 1e290 * (k + 1) ** 0.5, id="huge"),
        pytest.param(lambda k: 4, id="constant"),
        pytest.param(Power(alpha=0.5, epsilon=0.1), id="Power"),
    ],
)
def test_light_tails_match_the_product_that_defines_them(b):
    law, survival = degree_law(b, 2), [1.0]
    while survival[-1] > 1e-18:
        weight = float(b(np.int64(len(survival) - 1)))
        survival.append(survival[-1] / (1 + law.malthusian / weight) if weight else 0)
    assert sum(survival[1:]) == close(2)
    assert law.sf(np.arange(len(survival)) - 1) == close(survival)
    assert (law.xi, law.tail_index) == (0, math.inf)


def test_a_heavy_tail_that_never_becomes_straight():
    def b(k):
        return k + np.sqrt(k) + 1

    law, k = degree_law(b, 2), np.arange(10**6)
    exact = -np.log1p(law.malthusian / b(k)).cumsum()
    np.testing.assert_allclose(law.logsf(k[::997]), exact[::997], rtol=1e-7)
    np.testing.assert_allclose(law.pmf(k[1::997]), -np.diff(np.exp(exact))[::997], rtol=3e-4)


@pytest.mark.parametrize(
    ("b", "slope"),
    [
        (lambda k: k + np.sqrt(k) + 1, 1),
        (lambda k: 2 * k + k**0.9 + 1, 2),
        (lambda k: k + 5 * k**0.9 + 1, 1),
        (lambda k: np.sqrt(k * k + 1), 1),
        (lambda k: (k + 1) / np.log(k + 2), 0),
        (lambda k: k**0.999 + 1, 0),
    ],
)
def test_xi_is_the_final_slope_over_lambda(b, slope):
    law = degree_law(b)
    assert law.xi * law.malthusian == close(slope)


@pytest.mark.parametrize(
    ("b", "m", "text"),
    [
        (Power(alpha=1.01, epsilon=1), 1, "super-linear"),
        (Power(alpha=60, epsilon=1), 1, "super-linear"),
        (lambda k: k**1.001 + 1, 1, "super-linear"),
        (lambda k: (k + 1) * np.log(k + 2), 1, "super-linear"),
        (lambda k: 2**k, 1, "super-linear"),
        (lambda k: 1e300 * (k + 1), 1, "is inf at k = .*rescale"),
        (lambda k: k, 1, r"b\(0\) is 0"),
        (lambda k: k < 3, 3, "raise the cap"),
        (lambda k: 2.5 - k, 1, "is -0.5 at k = 3"),
        (lambda k: [1, 2][k], 1, "failed at k = 2 with IndexError"),
        (lambda k: math.log(k), 1, "failed at k = 0 with ValueError"),
        (lambda k: 1e300 + 0 * k, 1e-20, "range of a float"),
        (lambda k: 1e-300 + 0 * k, 1e50, "range of a float"),
        (BENT, 0, "m must be finite and greater than 0"),
    ],
)
def test_no_law_is_a_clear_error(b, m, text):
    with pytest.raises(ValueError, match=text):
        degree_law(b, m)


@pytest.mark.parametrize("b", [BENT, lambda k: k + np.sqrt(k.clip(0)) + 1])
def test_omega_is_its_definition_and_tends_to_xi(b):
    law, k = degree_law(b, 2), np.arange(60)
    fall = law.logsf(k) - law.logsf(k + 1)
    assert law.omega(k[:-1]) == pytest.approx(np.diff(1 / fall), abs=1e-9)
    assert law.omega([1e15, 1e17, 1e30]) == close([law.xi] * 3, 1e-7)
    with pytest.raises(ValueError, match="k must be"):
        law.omega(-1)


def test_igp_approximates_the_tail():
    b = PowerLinear(alpha=1, epsilon=1, k0=500, beta=0.8)
    law, k = degree_law(b), np.array([501, 600, 5000, 10**6])
    igp = law.igp()
    assert (igp.xi, igp.u, igp.sigma) == (law.xi, 500, close(501.8 / law.malthusian))
    assert igp.sf(k) == close(Conditional(law, 501).sf(k), 0.01)
    assert igp.pmf(k) == close(igp.sf(k - 1) - igp.sf(k), 1e-8)


@pytest.mark.parametrize("b", [Uniform(), Power(alpha=0.5, epsilon=1), lambda k: k + 1])
def test_igp_needs_a_known_linear_tail(b):
    with pytest.raises(ValueError, match="linear tail"):
        degree_law(b).igp()


def test_a_law_survives_pickle():
    law = degree_law(BENT, 3)
    copy = pickle.loads(pickle.dumps(law))
    assert (repr(copy), copy.logsf(10**9)) == (repr(law), law.logsf(10**9))


def test_a_level_outside_0_to_1_is_refused():
    with pytest.raises(ValueError, match="between 0 and 1"):
        degree_law(BENT).ppf([0.5, 95])
