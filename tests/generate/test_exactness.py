"""The generators draw from the law that the manual states."""

import itertools

import networkx as nx
import numpy as np
import pytest

import nx_gpa
from nx_gpa.generate.growth import grow_edges
from nx_gpa.generate.plan import Start, make_plan
from tests.generate.reference import (
    as_tuples,
    assert_frequencies,
    graph_outcomes,
    internal_outcomes,
)

SEEDS = range(1500)
RULES = {
    "rising": lambda k: k**2 + 0.5,
    "falling": lambda k: 3.0**-k,
    "capped": lambda k: (k + 1) * (k < 2),
}


def sample(n, b, m, **options):
    return [as_tuples(grow_edges(make_plan(n, m, seed, **options), b)) for seed in SEEDS]


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(("n", "m"), [(6, 1), (5, 2)])
def test_every_small_graph_has_its_probability(rule, n, m):
    b = RULES[rule]
    assert_frequencies(sample(n, b, m), graph_outcomes(b, [0] * m, [m] * (n - m)))


@pytest.mark.parametrize("rule", ["rising", "capped"])
def test_multigraphs(rule):
    b = RULES[rule]
    chances = graph_outcomes(b, [0, 0], [2, 2, 2], multigraph=True)
    assert_frequencies(sample(5, b, 2, multigraph=True), chances)


def test_a_repeated_target_keeps_its_own_edges_when_it_passes_another():
    b, start = (lambda k: [3, 1, 0, 5, 1, 1, 1][k]), Start(np.array([0, 1]))
    chances = graph_outcomes(b, [0, 1], [4, 1], multigraph=True)
    assert_frequencies(sample(4, b, [0, 0, 4, 1], multigraph=True, start=start), chances)


def test_fractional_m_spreads_its_extra_edges_evenly():
    # Three steps at 1.5 owe 1.5 extra edges: one or two, with even odds, on any of the steps.
    b, chances = RULES["rising"], {}
    for sizes in itertools.product([1, 2], repeat=3):
        if sum(sizes) in (4, 5):
            chances |= {edges: p / 6 for edges, p in graph_outcomes(b, [0, 0], sizes).items()}
    assert_frequencies(sample(5, b, 1.5), chances)


def test_one_m_for_each_node():
    b, m = RULES["rising"], [0, 1, 0, 2, 0, 3]
    assert_frequencies(sample(6, b, m), graph_outcomes(b, [0], m[1:]))


@pytest.mark.parametrize("multigraph", [False, True])
@pytest.mark.parametrize(
    ("b", "received"),
    [
        pytest.param(lambda k: 1 + 3 * (k % 3), [641, 640, 642, 0], id="ragged, one bucket"),
        pytest.param(lambda k: 1 + 29 * (k % 4 == 0), [47, 46, 44, 8], id="crossing buckets"),
    ],
)
def test_hubs_in_wide_buckets(b, received, multigraph):
    chances = graph_outcomes(b, received, [2, 2], multigraph=multigraph)
    start = Start(np.array(received))
    assert_frequencies(sample(6, b, 2, start=start, multigraph=multigraph), chances)


def test_the_backend_weighs_by_total_degree_from_a_star():
    def new_edges(seed):
        graph = nx.barabasi_albert_graph(5, 2, seed, backend="gpa")
        return tuple((new, old) for new in (3, 4) for old in graph[new] if old < new)

    chances = graph_outcomes(lambda k: k, [2, 1, 1], [2, 2], birth=2)
    assert_frequencies(map(new_edges, SEEDS), chances)


@pytest.mark.parametrize(
    ("b", "received"),
    [
        pytest.param(lambda k: k + 1, [6, 3, 1, 0, 0], id="redrawn by weight"),
        pytest.param(lambda k: 1e3**k * (k != 3), [6, 5, 4, 3, 2], id="redrawn evenly"),
        pytest.param(lambda k: k + 1, [640, 642, 641, 630, 0], id="hubs in one bucket"),
    ],
)
def test_an_internal_edge(b, received):
    joined = {(1, 0), (2, 0), (2, 1), (3, 0)}
    start = Start(np.array(received), np.array(sorted(joined)))
    drawn = [edges[0] for edges in sample(6, b, 0, internal=1, start=start)]
    assert_frequencies(drawn, internal_outcomes(b, [*received, 0], joined))


def largest_gap(degrees, law):
    k = np.arange(degrees.degrees[-1] + 1)
    return np.abs(degrees.survival(k) - law.sf(k)).max()


@pytest.mark.parametrize("m", [1, 3, 10])
@pytest.mark.parametrize(
    "b",
    [
        nx_gpa.Power(alpha=0.5, epsilon=1),
        nx_gpa.Linear(epsilon=4),
        nx_gpa.PowerLinear(alpha=0.5, epsilon=1, k0=20, beta=0.2),
    ],
    ids=repr,
)
def test_a_million_nodes_follow_the_limit_law(b, m):
    # For a million independent draws, the gap passes 0.002 with a chance of 2 exp(-8).
    law = nx_gpa.degree_law(b, m)
    assert law.xi < 0.8
    assert largest_gap(nx_gpa.gpa_degrees(10**6, b, m, seed=1), law) < 0.002


@pytest.mark.parametrize("multigraph", [False, True])
def test_internal_edges_count_twice_towards_the_mean_of_the_law(multigraph):
    n, b = 10**5, nx_gpa.Power(alpha=0.7, epsilon=1)
    edges = nx_gpa.gpa_edges(n, b, 2, seed=1, internal=1.5, multigraph=multigraph)
    received = np.bincount(edges.ravel()) - 2 * (np.arange(n) >= 2)
    gap = largest_gap(nx_gpa.DegreeCounts.from_degrees(received), nx_gpa.degree_law(b, 5))
    assert gap < 2 / n**0.5
