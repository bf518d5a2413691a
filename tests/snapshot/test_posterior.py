"""Is the posterior the right one? Against quadrature, an independent sampler and the truth."""

import networkx as nx
import numpy as np
import pytest
from scipy import stats
from scipy.special import betaln

import nx_gpa
from tests.outside import network, shared_table
from tests.snapshot.reference import fit_case, largest_error

SMALL = nx_gpa.gpa_degrees(400, nx_gpa.Power(alpha=0.6, epsilon=1), 2, seed=3)


def log_likelihood(b, counts=SMALL):
    return nx_gpa.degree_law(b, counts.mean).logpmf(counts.degrees) @ counts.counts


@pytest.mark.parametrize(
    ("case", "table", "name"),
    [
        ("as_written", "paper_counts", "ego-twitter"),
        ("as_published", "paper_counts", "dimacs10-astro-ph"),
        ("as_published", "paper_counts", "topology"),
        ("own_mean", "total_degrees", "com-dblp"),
    ],
)
def test_reference_posteriors(case, table, name):
    rows = shared_table("reference/posteriors.csv").query("case == @case and network == @name")
    fit = fit_case(rows, network(table, name), seed=1)
    assert fit.converged
    assert largest_error(rows, fit) <= 0.08


@pytest.mark.parametrize("prior", [None, stats.uniform(2, 1), stats.norm(0, 3)])
def test_linear_family_equals_quadrature(prior):
    fit = nx_gpa.fit_preference(
        SMALL, family="linear", min_degree=0, priors=nx_gpa.Priors(epsilon=prior), seed=1
    )
    # Equal slices of the prior, so that the evidence is a plain mean.
    prior = prior or stats.lognorm(2)
    grid = prior.isf(prior.sf(0) * (np.arange(300)[::-1] + 0.5) / 300)
    values = np.array([log_likelihood(nx_gpa.Linear(epsilon=epsilon)) for epsilon in grid])
    weights = np.exp(values - values.max())
    assert fit.log_evidence == pytest.approx(values.max() + np.log(weights.mean()), abs=0.06)
    cdf = (weights.cumsum() - weights / 2) / weights.sum()
    below = (fit.draws["epsilon"].reshape(-1, 1) < grid).mean(0)
    assert np.abs(below - cdf).max() < 1.95 / np.sqrt(1000)  # KS at the 0.001 level.


def test_bent_evidence_equals_a_plain_average_over_the_prior():
    counts = nx_gpa.DegreeCounts([0, 1, 2, 4, 9], [7, 4, 2, 1, 1], degree="in")
    fit = nx_gpa.fit_preference(counts, family="power-linear", min_degree=0, seed=1)
    rng, likelihoods = np.random.default_rng(0), []
    bends = np.arange(2, 10)
    for k0 in rng.choice(bends, 1000, p=(1 / bends) / (1 / bends).sum()):
        alpha, epsilon = rng.exponential(), rng.lognormal(0, 2)
        beta = (k0**alpha + epsilon) / k0 * np.exp(rng.standard_t(3))
        b = nx_gpa.PowerLinear(alpha=alpha, epsilon=epsilon, k0=k0, beta=beta)
        likelihoods.append(np.exp(log_likelihood(b, counts) - fit.log_evidence))
    assert np.mean(likelihoods) == pytest.approx(1, abs=4 * stats.sem(likelihoods) + 0.03)


def test_uniform_evidence_is_geometric_and_free_hazards_are_beta_functions():
    fit = nx_gpa.fit_preference(SMALL, family="uniform", min_degree=1, seed=1)
    kept = SMALL.at_least(1)
    geometric = stats.geom(1 / kept.mean).logpmf(kept.degrees) @ kept.counts
    assert fit.log_evidence == pytest.approx(
        geometric + betaln(SMALL.counts[0] + 1, kept.n_nodes + 1)
    )
    assert fit.interval("xi") == (0, 0, 0)
    assert fit.converged


def covers(fit, name, truth, level=0.999):
    lower, upper = np.quantile(fit.draws[name], [(1 - level) / 2, (1 + level) / 2])
    return lower <= truth <= upper


def test_barabasi_albert_is_linear_with_epsilon_m(barabasi_fit):
    assert (barabasi_fit.offset, barabasi_fit.min_degree) == (3, 3)
    assert barabasi_fit.families["linear"] > 0.9
    assert covers(barabasi_fit, "epsilon", 3)
    assert covers(barabasi_fit, "tail_index", 2)
    assert barabasi_fit.finite_size is None
    assert barabasi_fit.check().fits


def test_a_bent_rule_is_recovered(bent, bent_fit):
    assert bent_fit.families["linear"] < 1e-6
    for name in ("alpha", "epsilon", "k0", "beta"):
        assert covers(bent_fit, name, getattr(bent, name))
    assert covers(bent_fit, "xi", nx_gpa.degree_law(bent, 3).xi)
    assert min(bent_fit.diagnostics.ess.values()) >= 1000
    assert bent_fit.check().fits


def test_a_power_is_recovered_and_has_a_light_tail():
    counts = nx_gpa.gpa_degrees(3000, nx_gpa.Power(alpha=0.5, epsilon=1), seed=1)
    fit = nx_gpa.fit_preference(counts, family="power", seed=1)
    assert covers(fit, "alpha", 0.5)
    assert fit.draws["alpha"].max() <= 1
    assert isinstance(fit.preference, nx_gpa.Power)
    assert not fit.summary().isna().any(axis=None)
    assert "lighter than any power law" in repr(fit)


def test_the_tree_equation_is_wrong_for_three_edges_a_node(barabasi):
    fit = nx_gpa.fit_preference(barabasi, family="linear", tree=True, min_degree=3, seed=1)
    assert fit.draws["malthusian"] == pytest.approx(1 + fit.draws["epsilon"])
    assert not fit.check().fits


def test_low_degrees_that_follow_no_rule_are_taken_as_they_are(bent_counts):
    counts = bent_counts.counts.copy()
    counts[1] *= 3
    data = nx_gpa.DegreeCounts(bent_counts.degrees, counts, degree="in")
    fit = nx_gpa.fit_preference(data, seed=1)
    assert fit.min_degree == 2
    assert f"{counts[:2].sum():,} below that are taken as they are" in " ".join(repr(fit).split())
    assert fit.law.pmf([0, 1]) == pytest.approx(counts[:2] / counts.sum(), rel=1e-6)
    assert fit.law.xi == pytest.approx(fit.estimate["xi"], rel=1e-5)


def test_few_nodes_give_a_wide_answer():
    fit = nx_gpa.fit_preference(nx.barabasi_albert_graph(50, 1, seed=2), seed=1)
    _, lower, upper = fit.interval("xi")
    assert upper - lower > 0.3
