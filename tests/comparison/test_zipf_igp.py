"""The Zipf-IGP law, its likelihood and its posterior, against crandep and plain formulas."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

import nx_gpa
from nx_gpa.inference.proposal import propose, warm_up
from nx_gpa.model.zipf_igp import ZipfLikelihood
from nx_gpa.snapshot.zipf_igp import zipf_law, zipf_targets
from tests.outside import network, shared_table

TRUTH = nx_gpa.ZipfIGP(alpha=1.5, theta=0.98, xi=0.4, sigma=10, u=30, phi=0.05)
COUNTS = nx_gpa.DegreeCounts.from_degrees(TRUTH.rvs(20_000, seed=0))


def test_law_matches_crandep():
    for _, rows in shared_table("reference/zipf_igp_values.csv").groupby("set"):
        first = rows.iloc[0]
        parameters = first[["alpha", "theta", "xi", "sigma", "u"]]
        law = nx_gpa.ZipfIGP(**parameters, phi=first.phi_u, lowest=first.xmin)
        np.testing.assert_allclose(law.pmf(rows.k), rows.pmf, rtol=1e-10)
        np.testing.assert_allclose(law.sf(rows.k), rows.survival, rtol=1e-10)


@given(
    alpha=st.floats(-30, 30),
    log_theta=st.just(0.0) | st.floats(-8, -1e-6),
    xi=st.just(0.0) | st.floats(-3, 5).filter(lambda xi: abs(xi) > 1e-12),
    margin=st.floats(1e-3, 1e3),
    lowest=st.integers(1, 10),
    u=st.integers(12, 300),
)
def test_likelihood_is_the_sum_of_the_log_pmf(alpha, log_theta, xi, margin, lowest, u):
    kept = COUNTS.at_least(lowest)
    sigma = margin - min(xi, 0) * (kept.degrees[-1] - 1)
    assume(u < kept.degrees[-1])
    draw = {"alpha": alpha, "theta": np.exp(log_theta), "xi": xi, "sigma": sigma, "u": u}
    likelihood = ZipfLikelihood(kept.degrees, kept.counts, lowest, 300)
    plain = zipf_law(draw, COUNTS, lowest).logpmf(kept.degrees) @ kept.counts
    assert likelihood(np.array([[alpha, log_theta, xi, sigma, u]])) == pytest.approx(
        plain,
        rel=1e-6,  # The error of the block quadrature.
    )


@pytest.mark.parametrize("xi", [-1.5, -0.6, -0.05])
@pytest.mark.parametrize("margin", [1, 1e4])
def test_very_many_degrees_are_grouped_with_little_error(xi, margin):
    counts = nx_gpa.degree_counts(np.random.default_rng(0).triangular(1, 1, 5e4, 10**5).round())
    sigma = margin - xi * (counts.degrees[-1] - 1)
    draw = {"alpha": 0.5, "theta": 1.0, "xi": xi, "sigma": sigma, "u": 777}
    plain = zipf_law(draw, counts, 1).logpmf(counts.degrees) @ counts.counts
    likelihood = ZipfLikelihood(counts.degrees, counts.counts, 1, 2000)
    assert likelihood(np.array([[0.5, 0, xi, sigma, 777]])) == pytest.approx(plain, abs=0.1)


@pytest.mark.parametrize("body", ["power-law", "polylog"])
def test_the_evidence_by_slices_is_that_by_tempering(body):
    target, rng = zipf_targets(COUNTS, 1)[body], np.random.default_rng(0)
    trials = propose(target, target.approximation(), rng, 5000), warm_up(target, rng, 2).trial
    variance = sum((1 / each.efficiency - 1) / len(each.points) for each in trials)
    assert trials[0].log_evidence == pytest.approx(trials[1].log_evidence, abs=4 * variance**0.5)
    assert trials[0].efficiency > 0.2


def test_sheared_coordinates_keep_crandeps_prior():
    target, rng = zipf_targets(COUNTS, 1)["polylog"], np.random.default_rng(0)
    points = target.start(rng, 50)
    points[:, 1] = rng.uniform(-4, 0, 50)

    def values(at):
        return np.column_stack(list(target.parameters(at, rng).values()))

    alpha, _, xi, sigma, u = values(points).T
    steps = 1e-6 * np.eye(5)[:4]
    jacobians = np.stack([values(points + h) - values(points - h) for h in steps], 1)[..., :4]
    plain = stats.norm.logpdf([alpha, xi], 0, 10).sum(0) + stats.expon.logpdf(sigma, scale=100)
    plain += np.linalg.slogdet(jacobians / 2e-6)[1] - np.log(np.log1p(1 / u))
    # What is left is the flat prior on u.
    assert np.ptp(target.log_priors(points)[1] - plain) < 1e-3


@pytest.mark.parametrize("name", ["maayan-faa", "pajek-erdos"])
def test_posterior_agrees_with_crandep(name):
    theirs = shared_table("reference/zipf_igp_posteriors.csv").set_index("network").loc[name]
    fit = nx_gpa.fit_zipf_igp(network("paper_counts", name), min_degree=4, seed=0)
    # Four standard errors of a share, from both samplers' effective draws.
    error = 4 * 0.5 * np.sqrt(1 / theirs.min_ess + 1 / min(fit.diagnostics.ess.values()))
    for parameter in ("alpha", "xi", "sigma"):
        below = (fit.draws[parameter] < theirs[f"{parameter}_median"]).mean()
        assert below == pytest.approx(0.5, abs=error)
    assert fit.p_power_law == pytest.approx(theirs.p_power_law, abs=error)


def test_too_few_degrees_for_a_body_and_a_tail():
    with pytest.raises(ValueError, match="both a body and a tail"):
        nx_gpa.fit_zipf_igp(nx_gpa.DegreeCounts([1, 2, 3, 4], [90, 30, 10, 3]))
