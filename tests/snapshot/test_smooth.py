"""The smooth rule alone, and Zipf's law, against what they should equal or hold."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.special import logsumexp, zeta

import nx_gpa
from nx_gpa.snapshot.bins import Bins
from nx_gpa.snapshot.smooth import SmoothRule
from nx_gpa.snapshot.zipf import ZipfRule
from tests.outside import shared_table
from tests.snapshot.known_tails import GROWN_RULES, band_coverage


def test_the_band_holds_rules_that_rise_fall_and_wave():
    shares = [band_coverage(b, m, 20_000, seed) for b, m in GROWN_RULES.values() for seed in (1, 2)]
    assert np.mean(shares) >= 0.9


def test_the_band_is_narrow_where_the_nodes_are_and_finds_a_poisson_law():
    degrees, law = np.random.default_rng(1).poisson(12, 100_000), stats.poisson(12)
    fit = nx_gpa.fit_preference(degrees, family="smooth", offset=0, seed=1)
    k = np.arange(7, 20)
    band = fit.smooth_band(k)
    # At least 1,500 nodes stop at each of these, so a raw estimate is good to 3%.
    assert band["median"].to_numpy() == pytest.approx(law.sf(k) / law.pmf(k), rel=0.1)
    assert (band["upper"] / band["lower"]).max() < 1.2
    assert fit.check().fits
    assert "tail is light" in repr(fit)


def test_the_evidence_is_that_of_the_degrees_and_not_of_their_bins():
    law = nx_gpa.degree_law(nx_gpa.Linear(epsilon=20), 40)
    counts = nx_gpa.degree_counts(law.rvs(20_000, 1))
    true = law.logpmf(counts.degrees) @ counts.counts
    # The truth beats an average over rules by the cost of a few parameters.
    assert true - 15 < SmoothRule(Bins.covering(counts, [0]), 0).log_evidence < true + 3


def test_degrees_that_are_all_even_count_for_the_smooth_rule():
    degrees = 2 * np.random.default_rng(1).lognormal(4, 1, 5000).astype(int)
    assert nx_gpa.fit_preference(degrees, seed=1).families["smooth"] > 0.99


def test_degrees_that_stop_short_or_pile_up_have_a_cap():
    degrees = np.random.default_rng(1).zipf(1.7, 100_000)
    for limited in (degrees[degrees <= 200], np.minimum(degrees, 200)):
        fit = nx_gpa.fit_preference(limited, family="smooth", seed=1)
        assert fit.largest_degree(10**7)[:2] == (200, 200)
        assert fit.check().fits
    uncapped = nx_gpa.fit_preference(degrees, family="smooth", seed=1)
    assert degrees.max() < uncapped.largest_degree(10**8)[0] < np.inf


def test_coarsely_rounded_degrees_pass_the_check():
    degrees = 10 * np.random.default_rng(1).geometric(0.2, 8000)
    assert nx_gpa.fit_preference(degrees, family="smooth", seed=1).check().fits


def test_real_tables_pass_the_check():
    tables = list(shared_table("data/corpus_degrees.csv.gz").groupby("network"))[::3]
    counts = [nx_gpa.DegreeCounts(rows["degree"], rows["count"]) for _, rows in tables]
    fits = [nx_gpa.fit_preference(each, family="smooth", seed=1).check().fits for each in counts]
    assert sum(fits) >= stats.binom(len(fits), 0.95).ppf(0.01)


@pytest.mark.parametrize("shift", [1, None])
def test_zipfs_law_equals_a_plain_average_over_its_prior(shift):
    counts = nx_gpa.degree_counts(np.random.default_rng(1).zipf(2.3, 300) - 1)
    rule, rng = ZipfRule(Bins.covering(counts, [0]), shift), np.random.default_rng(0)
    xi = rng.lognormal(np.log(0.6), 0.8, 200_000)
    first = np.full(len(xi), shift) if shift else rng.lognormal(1, 1.5, len(xi))
    xi, first = xi[xi > 0.05], first[xi > 0.05]
    logs = -(1 + 1 / xi) * (np.log(counts.degrees + first[:, None]) @ counts.counts)
    logs -= counts.n_nodes * np.log(zeta(1 + 1 / xi, first))
    weights = np.exp(logs - logsumexp(logs))
    error = 4 * np.sqrt(weights @ weights)
    assert rule.log_evidence == pytest.approx(logsumexp(logs, b=1 / 200_000), abs=error)
    drawn, _ = rule.draw(20_000, rng)
    assert drawn.mean() == pytest.approx(weights @ xi, abs=(error + 0.03) * drawn.std())


@settings(max_examples=25)
@given(
    st.dictionaries(
        st.integers(0, 30) | st.integers(0, 10**9), st.integers(4, 10**8), min_size=3, max_size=12
    )
)
def test_any_table_gives_an_ordered_band_and_ordered_quantiles(table):
    counts = nx_gpa.DegreeCounts(list(table), list(table.values()), degree="in")
    fit = nx_gpa.fit_preference(counts, family="smooth", min_degree=0, draws=400, seed=1)
    band = fit.smooth_band()
    assert ((band["lower"] > 0) & (band["lower"] <= band["upper"])).all()
    assert fit.quantile(0.5)[0] <= fit.quantile(0.99)[0] <= fit.largest_degree(10**4)[0]
    assert not fit.summary().isna().any(axis=None)
