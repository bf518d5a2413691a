"""Telling a close model from a wrong one."""

import networkx as nx
import numpy as np
import pytest
from scipy import stats

import nx_gpa
from nx_gpa.snapshot.check import REPLICATES, check_grid, check_law, check_survival, resample
from tests.outside import network

LAW = nx_gpa.degree_law(nx_gpa.Linear(epsilon=3), 3)


def check(degrees, law=LAW):
    counts = nx_gpa.DegreeCounts.from_degrees(degrees)
    grid = check_grid(counts, law.lowest)
    expected = np.tile(law.sf(grid), (REPLICATES, 1))
    replicated = resample(expected, counts.n_nodes, np.random.default_rng(0))
    whole = check_survival(counts, grid, expected, replicated)
    # The short cut, which often draws no replicates, must give the same answer.
    assert check_law(counts, law, np.random.default_rng(0)) == (whole.ks, whole.fits)
    return whole


def test_the_true_law_is_rarely_rejected():
    p_values = np.array([check(LAW.rvs(500, seed)).p_value for seed in range(60)])
    assert (p_values < 0.1).sum() <= stats.binom(60, 0.1).isf(0.001)


def test_ks_is_the_largest_gap():
    degrees = LAW.rvs(2000, 1) + (np.arange(2000) % 5 == 0)
    k = np.arange(degrees.max())
    assert check(degrees).ks == pytest.approx(
        np.abs((degrees[:, None] > k).mean(0) - LAW.sf(k)).max()
    )


def test_a_wrong_tail_is_seen_where_ks_is_blind():
    result = check(np.minimum(LAW.rvs(200_000, 1), 60))
    assert result.ks < 0.01
    assert not result.fits


def test_a_close_model_of_many_nodes_is_rejected_but_fits():
    near = nx_gpa.degree_law(nx_gpa.Linear(epsilon=3.2), 3)
    result = check(near.rvs(2_000_000, 1))
    assert result.p_value < 0.01
    assert result.fits


@pytest.mark.parametrize(("n", "mean"), [(500, 20), (20_000, 20), (1000, 1), (1000, 2)])
def test_erdos_renyi_does_not_fit(n, mean):
    fit = nx_gpa.fit_preference(nx.fast_gnp_random_graph(n, mean / n, seed=1), seed=1)
    assert not fit.check().fits
    assert "rule DOES NOT FIT" in repr(fit)
    assert fit.fitted.n_nodes >= n / 10


def test_a_named_family_that_does_not_fit_says_so_first():
    graph = nx.fast_gnp_random_graph(500, 0.04, seed=1)
    assert repr(nx_gpa.fit_preference(graph, family="linear", seed=1)).startswith("THE MODEL DOES")


def test_too_few_nodes_do_not_pass():
    fit = nx_gpa.fit_preference(nx.barabasi_albert_graph(60, 2, seed=1), seed=1)
    assert (fit.check().verdict, fit.check().fits) == ("too few nodes", False)
    assert "too few nodes to tell" in repr(fit)


@pytest.mark.parametrize(
    ("table", "name", "fits"),
    [
        ("total_degrees", "tntp-ChicagoRegional", False),
        ("other_degrees", "AmazonTWEB_out", False),
        ("total_degrees", "com-dblp", True),
    ],
)
def test_real_networks(table, name, fits):
    fit = nx_gpa.fit_preference(network(table, name), seed=1)
    assert fit.converged
    assert fit.check().fits == fits
