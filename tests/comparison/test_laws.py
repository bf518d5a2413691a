"""The classical laws, against scipy's special functions and plain sums."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special, stats

import nx_gpa
from nx_gpa.comparison.laws import (
    Lognormal,
    PowerLaw,
    StretchedExponential,
    TruncatedPowerLaw,
    log_likelihood,
)

RIVALS = [TruncatedPowerLaw, Lognormal, StretchedExponential]
lowests = st.sampled_from([1, 2, 7, 200, 5000])


def rounded_pareto(k, gamma):
    return (2 * k - 1.0) ** (1 - gamma) - (2 * k + 1.0) ** (1 - gamma)


def expected_counts(law, n=1e9):
    k = law.lowest + np.arange(20_000)
    return nx_gpa.DegreeCounts(k, np.rint(n * law.pmf(k)))


@given(st.sampled_from(RIVALS), lowests, st.data())
def test_every_law_in_the_box_sums_to_one(kind, lowest, data):
    law = kind.at([data.draw(st.floats(*ends)) for ends in kind.box], lowest)
    k = lowest + np.arange(300)
    assert law.pmf(k).cumsum() + law.sf(k) == pytest.approx(1, abs=1e-8)


@given(st.floats(1.01, 20), lowests)
def test_power_law_is_a_ratio_of_hurwitz_zetas(gamma, lowest):
    k = lowest + np.array([0, 1, 50, 1e4, 1e10])
    law, total = PowerLaw(gamma, lowest), special.zeta(gamma, lowest)
    assert law.pmf(k) == pytest.approx(k**-gamma / total, rel=1e-9, abs=0)
    assert law.sf(k) == pytest.approx(special.zeta(gamma, k + 1) / total, rel=1e-9, abs=0)


@given(st.floats(0, 8), st.floats(1e-3, 2), lowests)
def test_truncated_power_law_is_a_plain_sum(exponent, rate, lowest):
    k = lowest + np.arange(50_000)
    log_weights = -exponent * np.log(k) - rate * k
    log_pmf = log_weights - special.logsumexp(log_weights)
    law = TruncatedPowerLaw(exponent, rate, lowest)
    assert law.logpmf(k[:2000]) == pytest.approx(log_pmf[:2000], abs=1e-8)
    assert law.logsf(k[1999]) == pytest.approx(special.logsumexp(log_pmf[2000:]), abs=1e-8)


@pytest.mark.parametrize(
    ("law", "continuous"),
    [
        (Lognormal(1.0, 1.5, 3), stats.lognorm(1.5, scale=np.e)),
        (Lognormal(-40.0, 5.0, 3), stats.lognorm(5, scale=np.exp(-40))),
        (StretchedExponential(0.3, 0.3, 3), stats.weibull_min(0.3, scale=2.5)),
    ],
)
def test_rounded_laws_follow_scipy_into_the_far_tail(law, continuous):
    near, far, share = np.arange(3, 200), np.array([1e6, 1e10]), continuous.logsf(2.5)
    steps = continuous.sf(near - 0.5) - continuous.sf(near + 0.5)
    assert law.logpmf(near) == pytest.approx(np.log(steps) - share, abs=1e-9)
    assert law.logpmf(far) == pytest.approx(continuous.logpdf(far) - share, abs=1e-8)


@pytest.mark.parametrize(
    "truth",
    [
        PowerLaw(8.0, 200),
        TruncatedPowerLaw(1.5, 0.01, 2),
        Lognormal(1.5, 1.0, 1),
        Lognormal(5.7, 0.06, 230),
        StretchedExponential(0.4, 0.5, 3),
        StretchedExponential(0.01, 6.0, 5),
    ],
    ids=repr,
)
def test_expected_counts_give_the_law_back(truth):
    nodes = expected_counts(truth)
    fitted = type(truth).fitted_to(nodes, truth.lowest)
    assert vars(fitted) == pytest.approx(vars(truth), rel=1e-3)
    assert log_likelihood(fitted, nodes) > log_likelihood(truth, nodes) - 0.01


@pytest.mark.parametrize("kind", RIVALS)
def test_rivals_reach_the_power_law_that_is_their_limit(kind):
    k = np.arange(1, 20_000)
    pmf = stats.zipf.pmf(k, 4.5) if kind is TruncatedPowerLaw else rounded_pareto(k, 4.5)
    nodes = nx_gpa.DegreeCounts(k, np.random.default_rng(0).multinomial(10**6, pmf / pmf.sum()))
    floor = np.log(pmf[nodes.degrees - 1]) @ nodes.counts
    assert log_likelihood(kind.fitted_to(nodes, 1), nodes) > floor - 0.01


def test_power_law_estimate_and_interval_agree_with_other_routes():
    degrees = np.random.default_rng(0).zipf(2.5, 20_000)
    nodes = nx_gpa.DegreeCounts.from_degrees(degrees)
    law = PowerLaw.fitted_to(nodes, 1)
    assert law.gamma == pytest.approx(nx_gpa.fit_powerlaw(nodes, min_degree=1).gamma, abs=1e-3)
    best = stats.zipf.logpmf(degrees, law.gamma).sum()
    ends = [
        optimize.brentq(lambda g: best - stats.zipf.logpmf(degrees, g).sum() - 1.9207, *bracket)
        for bracket in ((2, law.gamma), (law.gamma, 3))
    ]
    assert law.interval(nodes) == pytest.approx(ends, abs=1e-5)
