"""Graphs grown from a fit."""

import pickle

import igraph
import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nx_gpa
from nx_gpa.snapshot.look_alike import _is_graphical
from tests.outside import network


def assert_alike(grown, original):
    k = np.arange(original.degrees[-1])
    assert grown.mean == pytest.approx(original.mean, rel=0.02)
    assert np.abs(grown.survival(k) - original.survival(k)).max() <= 0.03


def test_undirected_data_give_an_undirected_graph(barabasi_fit):
    graph = barabasi_fit.generate(seed=1)
    assert type(graph) is nx.Graph
    assert graph.number_of_edges() == 3 * (20_000 - 3)
    assert_alike(nx_gpa.degree_counts(graph), barabasi_fit.degrees)
    assert list(graph.edges) == list(barabasi_fit.generate(seed=1).edges)
    assert not barabasi_fit.generate(500, 1, create_using=igraph.Graph).is_directed()


def test_directed_data_give_a_directed_graph_of_any_size(bent_fit):
    graph = bent_fit.generate(20_000, seed=1)
    assert type(graph) is nx.DiGraph
    assert len(graph) == 20_000
    assert_alike(nx_gpa.degree_counts(graph), bent_fit.degrees)


def test_requests_that_cannot_be_met(bent_fit):
    with pytest.raises(ValueError, match="DiGraph"):
        bent_fit.generate(1000, create_using=nx.Graph)
    with pytest.raises(ValueError, match="larger n"):
        bent_fit.generate(3)


@pytest.mark.parametrize("degree", ["out", "total"])
def test_the_degree_that_was_fitted_is_the_one_copied(degree):
    original = nx_gpa.gpa_graph(5000, nx_gpa.Linear(epsilon=4), 2, seed=1).reverse()
    fit = nx_gpa.fit_preference(original, degree=degree, seed=1)
    assert_alike(nx_gpa.degree_counts(fit.generate(seed=1), degree=degree), fit.degrees)


@pytest.mark.parametrize(("m", "internal"), [(1, 2.5), (0, 2)])
def test_edges_beyond_those_that_nodes_arrive_with(m, internal):
    b = nx_gpa.Power(alpha=0.7, epsilon=1)
    original = nx_gpa.gpa_graph(5000, b, m, seed=1, internal=internal, create_using=nx.Graph)
    fit = nx_gpa.fit_preference(original, seed=1)
    assert (fit.look_alike().m, fit.look_alike().internal) == pytest.approx((m, internal), abs=0.01)
    assert_alike(nx_gpa.degree_counts(fit.generate(seed=2)), fit.degrees)


def test_in_degrees_with_their_zeros_dropped():
    counts = nx_gpa.gpa_degrees(30_000, nx_gpa.Linear(epsilon=2), 0.3, seed=1).at_least(1)
    fit = nx_gpa.fit_preference(nx_gpa.DegreeCounts(counts.degrees, counts.counts), seed=1)
    assert_alike(nx_gpa.degree_counts(fit.generate(seed=1)), counts)


def test_degrees_that_no_formula_fits_are_grown_by_the_smooth_rule():
    original = nx.fast_gnp_random_graph(20_000, 8 / 20_000, seed=1, directed=True)
    fit = nx_gpa.fit_preference(original, seed=1)
    assert not fit.check().fits
    assert_alike(nx_gpa.degree_counts(fit.generate(seed=1)), fit.degrees)


def test_a_look_alike_is_one_unselected_draw_and_can_be_pickled():
    fit = nx_gpa.fit_preference(nx.barabasi_albert_graph(150, 2, seed=1), seed=1)
    recipe = pickle.loads(pickle.dumps(fit.look_alike()))
    for seed in range(5):
        plain = nx_gpa.gpa_edges(150, recipe.b, recipe.m, seed, internal=recipe.internal)
        assert np.array_equal(recipe.edges(seed), plain)


def test_a_larger_internet_is_connected():
    fit = nx_gpa.fit_preference(network("total_degrees", "as-caida20071105"), seed=1)
    graph = fit.generate(10 * fit.degrees.n_nodes, seed=1, create_using=igraph.Graph)
    assert graph.is_connected()
    assert graph.is_simple()
    assert_alike(nx_gpa.degree_counts(graph), fit.degrees)


@given(st.lists(st.integers(0, 9), min_size=1, max_size=12).filter(lambda d: sum(d) % 2 == 0))
def test_graphical_agrees_with_networkx(degrees):
    assert _is_graphical(nx_gpa.DegreeCounts.from_degrees(degrees)) == nx.is_graphical(degrees)
