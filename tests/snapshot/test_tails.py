"""The default fit's tail on data that the model did not grow, and what is read from it."""

import networkx as nx
import numpy as np
import pytest
from scipy import stats

import nx_gpa
from tests.outside import network
from tests.snapshot.known_tails import KNOWN_TAILS

LAW = stats.yulesimon(1.7)
SAMPLE = LAW.rvs(200_000, random_state=1)


def test_xi_is_held_where_it_is_known():
    data = {name: nx_gpa.degree_counts(make(0)) for name, (_, make) in KNOWN_TAILS.items()}
    table = nx_gpa.fit_many(data, seed=1, n_jobs=1).table
    truth = np.array([xi for xi, _ in KNOWN_TAILS.values()])
    held = (table["xi_lower"] <= truth) & (truth <= table["xi_upper"])
    assert held.sum() >= stats.binom(len(truth), 0.95).ppf(0.01)
    assert (table["xi"] - truth).filter(like="Zipf").abs().max() < 0.1


def test_a_gamma_below_2_is_found_and_explained():
    fit = nx_gpa.fit_preference(np.random.default_rng(1).zipf(1.8, 20_000), seed=1)
    assert fit.interval("gamma")[0] == pytest.approx(1.8, abs=0.025)  # Four standard errors.
    assert "No steady growth" in repr(fit)


def test_zipfs_law_does_not_take_over_a_dense_barabasi_albert_graph():
    fit = nx_gpa.fit_preference(nx.barabasi_albert_graph(10_000, 10, seed=0), seed=1)
    # Zipf's law fits these degrees as well, with 1.87. The standard error is 0.015.
    assert fit.interval("tail_index")[0] == pytest.approx(2, abs=0.06)


def test_a_sample_predicts_the_hubs_of_a_real_network():
    rng, held = np.random.default_rng(0), []
    for name in ("com-youtube", "as-skitter", "com-dblp", "com-amazon"):
        counts = network("total_degrees", name)
        truth = counts.degrees[np.argmax(counts.survival(counts.degrees) <= 1 / 25_000)]
        for _ in range(2):
            sampled = rng.multivariate_hypergeometric(counts.counts, 5000)
            fit = nx_gpa.fit_preference(nx_gpa.DegreeCounts(counts.degrees, sampled), seed=1)
            _, lower, upper = fit.quantile(1 - 1 / 25_000)
            held.append(lower <= truth <= upper)
    assert sum(held) >= stats.binom(len(held), 0.88).ppf(0.01)


@pytest.fixture(scope="module", params=["auto", "linear", "smooth", "zipf-igp"])
def fit(request):
    if request.param == "zipf-igp":
        return nx_gpa.fit_zipf_igp(SAMPLE, min_degree=8, seed=1)
    return nx_gpa.fit_preference(SAMPLE, family=request.param, min_degree=2, seed=1)


# The tolerances below are four standard errors, from the number of nodes beyond each degree.
def test_quantiles_are_those_of_the_law(fit):
    assert fit.quantile(0.3) == (1, 1, 1)
    assert fit.quantile(0.9)[0] == LAW.ppf(0.9)
    median, lower, upper = fit.quantile(0.999)
    assert median == pytest.approx(LAW.ppf(0.999), rel=4 / np.sqrt(200) / 1.7)
    assert lower < median < upper


def test_the_largest_degree_is_that_of_independent_draws(fit):
    expected = LAW.ppf(np.array([0.5, 0.025, 0.975]) ** (1 / 30))
    assert fit.largest_degree(30) == pytest.approx(expected, rel=4 / np.sqrt(170) / 1.7)


def test_the_local_exponent_is_the_slope_of_the_survival(fit):
    expected = 1 + (LAW.logsf(26) - LAW.logsf(33)) / np.log(33.5 / 26.5)
    assert fit.exponent(30)[0] == pytest.approx(expected, abs=4 * 1.7 / np.sqrt(350))


def test_the_local_exponent_rises_along_a_light_tail():
    fit = nx_gpa.fit_preference(np.random.default_rng(1).geometric(0.05, 100_000), seed=1)
    for degree in (20, 80):
        assert fit.exponent(degree)[0] == pytest.approx(1 - degree * np.log(0.95), rel=0.1)


@pytest.mark.parametrize(
    ("method", "value", "message"),
    [
        ("quantile", 99, "below 1"),
        ("quantile", 0, "q must"),
        ("largest_degree", 0, "at least 1"),
        ("exponent", 2, "from 3 to"),
    ],
)
def test_bad_questions(method, value, message, barabasi_fit):
    with pytest.raises(ValueError, match=message):
        getattr(barabasi_fit, method)(value)
