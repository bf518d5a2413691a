"""The correction for finite graphs with very heavy tails."""

import networkx as nx
import numpy as np
import pytest

import nx_gpa
from nx_gpa.snapshot import correction, finite_size

RULE = nx_gpa.PowerLinear(alpha=0.5, epsilon=0.5, k0=20, beta=1.5)
COUNTS = nx_gpa.gpa_degrees(10_000, RULE, 3, seed=1)


@pytest.fixture(scope="module")
def corrected():
    return nx_gpa.fit_preference(COUNTS, finite_size=True, seed=1)


def test_the_limit_law_misses_beta_and_the_correction_holds_it(corrected):
    plain = nx_gpa.fit_preference(
        COUNTS, family="power-linear", finite_size=False, min_degree=0, seed=1
    )
    assert plain.finite_size is None
    assert np.quantile(plain.draws["beta"], 0.995) < RULE.beta
    for name in ("alpha", "epsilon", "beta"):
        assert 0.001 < np.mean(corrected.draws[name] < getattr(RULE, name)) < 0.999
    _, lower, upper = corrected.interval("beta")
    assert upper / lower < 2


def test_the_result_says_so_and_passes_its_check(corrected):
    assert corrected.finite_size == 10_000
    assert "corrected for finite size, with graphs of 10,000 nodes" in repr(corrected)
    assert corrected.check().fits
    assert corrected.converged
    assert "xi is at its bound" in repr(corrected)


def test_by_default_the_correction_sets_the_median_and_the_limit_laws_stay_in(corrected):
    fit = nx_gpa.fit_preference(COUNTS, seed=1)
    assert "in 70% of the draws" in fit.size_note
    assert fit.interval("xi")[0] == pytest.approx(nx_gpa.degree_law(RULE, 3).xi, abs=0.01)
    assert fit.draws["xi"].max() > 1 >= corrected.draws["xi"].max()
    assert sum(fit.families.values()) == pytest.approx(1)


def test_bare_degrees_with_no_sign_of_growth_are_not_corrected():
    fit = nx_gpa.fit_preference(np.random.default_rng(1).zipf(1.8, 20_000) - 1, seed=1)
    assert fit.finite_size == 0
    assert fit.interval("gamma")[0] == pytest.approx(1.8, abs=0.05)


def test_look_alikes_have_hubs_like_the_original(corrected):
    recipe = corrected.look_alike()
    largest = [np.bincount(recipe.edges(seed)[:, 1]).max() for seed in range(100)]
    assert min(largest) <= COUNTS.degrees[-1] <= max(largest)


def test_a_corrected_fit_is_saved_whole(corrected, tmp_path):
    corrected.save(tmp_path / "fit.npz")
    assert repr(nx_gpa.load_fit(tmp_path / "fit.npz")) == repr(corrected)


@pytest.mark.parametrize(
    "options", [{"tree": True}, {"family": "power-linear", "priors": nx_gpa.Priors.paper()}]
)
def test_the_papers_settings_are_left_alone(options, monkeypatch):
    monkeypatch.delattr(correction, "Correction")
    assert nx_gpa.fit_preference(COUNTS, min_degree=0, seed=1, **options).finite_size is None


def test_a_graph_that_no_rule_grew_is_not_corrected_and_says_so():
    counts = COUNTS.counts.copy()
    counts[2] *= 6
    fit = nx_gpa.fit_preference(nx_gpa.DegreeCounts(COUNTS.degrees, counts, degree="in"), seed=1)
    assert fit.finite_size == 0
    assert "not corrected" in repr(fit)


def test_a_multigraph_is_corrected_with_multigraphs():
    b = nx_gpa.Linear(epsilon=0.45)
    fit = nx_gpa.fit_preference(
        nx_gpa.gpa_graph(3000, b, 3, 1, create_using=nx.MultiDiGraph), seed=1
    )
    assert fit.finite_size == 3000
    assert fit.interval("xi")[0] == pytest.approx(nx_gpa.degree_law(b, 3).xi, abs=0.05)


def test_edges_between_old_nodes_rule_the_correction_out():
    b = nx_gpa.Linear(epsilon=0.1)
    graph = nx_gpa.gpa_graph(3000, b, 1, 1, internal=1, create_using=nx.MultiGraph)
    assert "not just those that nodes arrive with" in nx_gpa.fit_preference(graph, seed=1).size_note


def test_a_large_graph_is_corrected_with_smaller_ones(monkeypatch):
    monkeypatch.setattr(finite_size, "_MOST_EDGES_EACH", 5000)
    counts = nx_gpa.gpa_degrees(50_000, nx_gpa.Linear(epsilon=0.1), seed=1)
    fit = nx_gpa.fit_preference(counts, family="linear", seed=1)
    assert fit.finite_size == 5000
    assert "may overcorrect" in fit.size_note
    assert fit.draws["epsilon"].min() < 0.1 < fit.draws["epsilon"].max()
