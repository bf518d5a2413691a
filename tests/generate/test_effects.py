"""Growth with ageing, fitness and closure."""

import math

import igraph
import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import nx_gpa
from nx_gpa import gpa_edges, gpa_graph
from nx_gpa.generate.effects import make_effects
from nx_gpa.generate.generators import grow
from nx_gpa.generate.plan import Start, make_plan
from tests.generate.reference import (
    FALSE_ALARM,
    as_tuples,
    assert_frequencies,
    assert_same_degrees,
    weighted_outcomes,
)

B = nx_gpa.Power(alpha=1.5, epsilon=1)
SEEDS = range(2000)
FITNESS = [1, 4, 0.5, 2, 0, 1]
AGES = {
    "falling": lambda age: 2.0**-age,
    "rising": lambda age: age**3.0,
    "waving": lambda age: 1 + 5 * (age % 2),
    "slow": lambda age: age**-1.0,
    "ending": lambda age: (age < 40) * 1.0,
    "late": lambda age: np.where(age < 70, 1e-30, 1),
    "spike": lambda age: np.where(age == 20, 1e30, 1),
    "spikes": lambda age: 1e-9 + (age % 5 == 0),
    "soaring": lambda age: np.exp(age / 10),
}


@pytest.mark.parametrize(
    "options",
    [
        *({"age": AGES[name]} for name in ("falling", "rising", "waving")),
        {"fitness": FITNESS},
        {"closure": 0.6},
        {"closure": 1, "age": AGES["rising"], "fitness": FITNESS},
        {"closure": 0.5, "age": AGES["falling"], "fitness": FITNESS},
        {"closure": 0.5, "age": AGES["waving"], "fitness": FITNESS, "multigraph": True},
    ],
)
@pytest.mark.parametrize("m", [2, 3])
def test_every_small_graph_has_its_probability(options, m):
    sizes = [m] * (5 - m)
    options = options | ({"fitness": FITNESS[:5]} if "fitness" in options else {})
    samples = [as_tuples(gpa_edges(5, B, m, seed, **options)) for seed in SEEDS]
    assert_frequencies(samples, weighted_outcomes(B, m, sizes, **options))


def test_an_initial_graph_gives_degrees_and_neighbours():
    edges = (1, 0), (0, 1), (2, 1), (3, 2)
    options = {"age": AGES["rising"], "fitness": FITNESS, "closure": 0.7}
    start = Start(np.array([1, 2, 1, 0]), np.array(edges))
    plans = (make_plan(6, [0, 0, 0, 0, 3, 1], seed, start=start) for seed in SEEDS)
    samples = [as_tuples(grow(plan, B, make_effects(plan, **options))) for plan in plans]
    assert_frequencies(samples, weighted_outcomes(B, 4, [3, 1], edges, **options))


def draw_ranks(edges, first, b, age, fitness):
    """Return where each target lies in the law that it was drawn from: uniform, if all is well."""
    received, ranks, rng = np.zeros(len(fitness)), [], np.random.default_rng(0)
    for node in range(first, len(fitness)):
        weights = b(received[:node]) * fitness[:node]
        weights *= age(node - np.maximum(np.arange(node), first - 1.0))
        for target in edges[edges[:, 0] == node, 1]:
            assert weights[target] > 1e-12 * weights.max()
            ranks.append((weights[:target].sum() + rng.random() * weights[target]) / weights.sum())
            weights[target] = 0
            received[target] += 1
    return ranks


@pytest.mark.parametrize("age", AGES)
@pytest.mark.parametrize("spread", ["mild", "30 orders", "one giant"])
def test_each_draw_of_a_larger_graph_follows_its_weights(age, spread):
    n, m, rng, b = 1500, 4, np.random.default_rng(1), nx_gpa.Power(alpha=0.5, epsilon=1)
    fitness = 10 ** rng.uniform(-15, 15, n) if spread == "30 orders" else rng.gamma(2, size=n)
    fitness[3] *= 1e25 if spread == "one giant" else 1
    edges = gpa_edges(n, b, m, seed=1, age=AGES[age], fitness=fitness)
    ranks = draw_ranks(edges, m, b, AGES[age], fitness)
    assert stats.kstest(ranks, "uniform").pvalue > FALSE_ALARM


def test_many_starting_nodes_age_together():
    b, fitness, start = nx_gpa.Uniform(), np.ones(300), nx.empty_graph(100, nx.DiGraph)
    graph = gpa_graph(300, b, 10, 1, start, age=AGES["late"])
    edges = np.array(graph.edges)
    assert (
        stats.kstest(draw_ranks(edges, 100, b, AGES["late"], fitness), "uniform").pvalue
        > FALSE_ALARM
    )


@pytest.mark.parametrize(
    "options", [{"m": 2.5}, {"m": 2, "internal": 1.5}, {"m": 1, "internal": 4}]
)
def test_equal_fitnesses_give_the_law_of_degree_alone(options):
    def degrees(fitness):
        graphs = (gpa_edges(400, b, seed=seed, fitness=fitness, **options) for seed in range(200))
        return [np.bincount(edges.ravel()) for edges in graphs]

    b = nx_gpa.Linear(epsilon=1)
    assert_same_degrees(degrees(np.full(400, 3)), degrees(None))


def test_a_fit_of_the_dates_recovers_the_rule_the_ageing_and_the_fitness():
    b = nx_gpa.Power(alpha=0.7, epsilon=2)
    graph = gpa_graph(8000, b, 5, 1, age=lambda age: age**-0.5, fitness=stats.gamma(3))
    fit = nx_gpa.fit_history(graph, births="order", seed=1)
    assert fit.effects == ("age", "fitness")
    for name, truth in {"alpha": 0.7, "epsilon": 2, "fitness_shape": 3}.items():
        assert abs(np.mean(np.log(fit.draws[name] / truth))) < 4 * np.log(fit.draws[name]).std()
    curve = np.log(fit.curve("age").loc[2:5000])
    error = curve["median"] + 0.5 * np.log(curve.index)
    assert (abs(error - error.median()) < curve["upper"] - curve["lower"]).all()
    truth = np.array([fitness / 3 for _, fitness in graph.nodes(data="fitness")])
    inside = (fit.fitness["lower"] < truth) & (truth < fit.fitness["upper"])
    assert inside.mean() == pytest.approx(0.95, abs=0.02)


@given(
    n=st.integers(6, 60),
    m=st.sampled_from([1, 2.5, 5]),
    internal=st.sampled_from([0, 0.1]),
    closure=st.sampled_from([0, 0.5, 1]),
    age=st.sampled_from(list(AGES.values())),
    seed=st.integers(0, 1000),
)
def test_graphs_are_simple_and_have_their_edges(n, m, internal, closure, age, seed):
    options = {"age": age, "fitness": stats.expon(), "closure": closure, "internal": internal}
    graph = gpa_graph(n, B, m, seed, create_using=nx.Graph, **options)
    edges = gpa_edges(n, B, m, seed, **options)
    assert nx.utils.edges_equal(graph.edges, as_tuples(edges))
    assert (edges[:, 0] > edges[:, 1]).all()
    assert abs(graph.size() - (m + internal) * (n - math.ceil(m))) < 2


@pytest.mark.parametrize(("n", "alpha", "internal"), [(30, 1, 14), (20_000, 3, 5)])
def test_internal_edges_reach_the_complete_graph_and_get_past_full_hubs(n, alpha, internal):
    b = nx_gpa.Power(alpha=alpha, epsilon=1)
    edges = gpa_edges(n, b, 1, 1, internal=internal, fitness=np.ones(n))
    assert len(np.unique(edges, axis=0)) == (1 + internal) * (n - 1)


def test_internal_edges_skip_nodes_of_no_weight():
    fitness = (np.arange(40) < 5) * 1.0
    assert set(gpa_edges(40, B, 0, 1, internal=0.25, fitness=fitness).ravel()) == set(range(5))
    with pytest.raises(ValueError, match="internal edges are left"):
        gpa_edges(40, B, 0, 1, internal=1, fitness=fitness)


@pytest.mark.parametrize("kind", [nx.DiGraph, nx.MultiGraph, igraph.Graph])
def test_fitness_becomes_an_attribute_and_is_kept_when_growth_goes_on(kind):
    def fitness(graph):
        return (
            graph.vs["fitness"] if kind is igraph.Graph else [f for _, f in graph.nodes("fitness")]
        )

    first = gpa_graph(6, B, 2, fitness=FITNESS, create_using=kind)
    assert fitness(first) == FITNESS
    second = fitness(gpa_graph(9, B, 2, 1, first, fitness=stats.uniform(10, 1)))
    assert second[:6] == FITNESS
    assert min(second[6:]) >= 10


def test_a_function_of_age_need_not_take_arrays():
    ours = gpa_edges(200, B, 2, 1, age=lambda age: math.exp(-age / 8))
    assert np.array_equal(ours, gpa_edges(200, B, 2, 1, age=lambda age: np.exp(-age / 8)))


def test_weights_are_needed_only_for_the_ages_and_the_k_that_are_reached():
    ages, table = dict.fromkeys(range(1, 99), 1), [1, 5, 2, 0]
    edges = gpa_edges(100, lambda k: table[k], 2, 1, age=ages.__getitem__)
    assert np.bincount(edges[:, 1]).max() == 3


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"age": lambda age: 5 - age}, ValueError, "is -1.0 at age 6"),
        ({"age": lambda age: 1 / (age - 1)}, ValueError, "is inf at age 1"),
        ({"age": 2}, TypeError, "age must be a function"),
        ({"age": lambda age: age > 3}, ValueError, "node 2 found too few targets.*ages"),
        ({"fitness": [1, np.nan, *[1] * 8]}, ValueError, "fitness of node 1 is nan"),
        ({"fitness": stats.norm(-5)}, ValueError, "fitness of node 0 is -"),
        ({"fitness": [1, 2]}, ValueError, "one number a node, 10; got 2"),
        ({"fitness": dict.fromkeys(range(10), 1)}, TypeError, "in order"),
        ({"fitness": stats.gamma}, TypeError, "frozen"),
        ({"fitness": ["a"] * 10}, TypeError, "only numbers"),
        ({"fitness": [1e200] * 10, "age": lambda age: 1e200}, ValueError, "overflows"),
        ({"closure": 1.5}, ValueError, "at most 1"),
        ({"closure": -1}, ValueError, "at least 0"),
    ],
)
def test_bad_effects_are_named(options, error, message):
    with pytest.raises(error, match=message):
        gpa_edges(10, B, 2, 1, **options)


def test_a_power_of_0_weighs_all_nodes_alike():
    b = nx_gpa.Power(alpha=0, epsilon=2)
    assert b([0, 1, 9]).tolist() == [3, 3, 3]
    assert np.array_equal(gpa_edges(500, b, 2, 1), gpa_edges(500, nx_gpa.Uniform(), 2, 1))
    assert nx_gpa.degree_law(b).sf(1) == pytest.approx(0.25)
