"""Arguments, invariants and awkward rules."""

import math
import random
from collections import Counter
from types import SimpleNamespace

import networkx as nx
import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nx_gpa
from nx_gpa import gpa_degrees, gpa_edges, gpa_graph
from nx_gpa.generate import growth
from nx_gpa.generate.plan import Start, make_plan

LINEAR = nx_gpa.Linear(epsilon=1)


def ragged(k):
    return (k + 1) ** 3 * (1 + 50 * (k % 2))


def assert_simple(edges, n):
    assert (edges[:, 0] < n).all() and (edges[:, 0] > edges[:, 1]).all() and (edges >= 0).all()
    assert np.diff(np.sort(edges[:, 0] * n + edges[:, 1])).all()


def in_degrees(edges, n):
    return nx_gpa.DegreeCounts.from_degrees(np.bincount(edges[:, 1], minlength=n))


@st.composite
def rules(draw):
    table = 10.0 ** np.array(draw(st.lists(st.integers(-290, 290), min_size=1, max_size=9)))
    power = draw(st.sampled_from([-2, 0, 0.5, 1, 3]))
    return lambda k: table[k % len(table)] * (k + 1) ** power


@given(rules(), st.integers(9, 400), st.floats(0, 8), st.integers(0, 2**70))
def test_any_rule_gives_a_simple_graph_and_the_same_degrees(b, n, m, seed):
    edges, first = gpa_edges(n, b, m, seed), max(math.ceil(m), 1)
    assert_simple(edges, n)
    assert (np.diff(edges[:, 0]) >= 0).all()
    assert set(np.bincount(edges[:, 0], minlength=n)[first:]) <= {math.floor(m), math.ceil(m)}
    assert abs(len(edges) - m * (n - first)) < 1
    assert gpa_degrees(n, b, m, seed) == in_degrees(edges, n)


@given(rules(), st.lists(st.integers(0, 20), min_size=1, max_size=100), st.booleans())
def test_each_node_sends_its_own_count(b, counts, multigraph):
    m = np.minimum(counts, np.arange(len(counts)))
    edges = gpa_edges(len(m), b, m, seed=1, multigraph=multigraph)
    assert np.bincount(edges[:, 0], minlength=len(m)).tolist() == m.tolist()
    assert (edges[:, 0] > edges[:, 1]).all()


@given(rules(), st.integers(4, 40), st.integers(0, 2), st.floats(0, 1))
def test_internal_edges_fill_any_share_of_the_free_pairs(b, n, m, share):
    steps = n - max(m, 1)
    internal = share * (n * (n - 1) // 2 - m * steps - 1) / steps
    edges = gpa_edges(n, b, m, seed=1, internal=internal)
    assert_simple(edges, n)
    assert abs(len(edges) - (m + internal) * steps) < 1


def test_a_multigraph_passes_a_cap_only_within_one_step():
    edges = gpa_edges(5000, lambda k: k < 8, 5, seed=1, multigraph=True)
    received = Counter()
    for targets in edges[:, 1].reshape(-1, 5).tolist():
        assert all(received[target] < 8 for target in targets)
        received.update(targets)
    assert max(received.values()) > 8


@pytest.mark.parametrize(
    ("n", "b", "m", "internal"),
    [
        pytest.param(10**5, lambda k: k**3 + 1, 5, 0, id="winner takes all"),
        pytest.param(3000, lambda k: k**3 + 1, 100, 0, id="a hundred winners"),
        pytest.param(10**5, nx_gpa.Linear(epsilon=1e-6), 2, 0, id="tiny epsilon"),
        pytest.param(10**5, lambda k: 10.0 ** (-20 * k), 3, 0, id="falling"),
        pytest.param(10**5, lambda k: (k + 1) * (k < 3), 3, 0, id="tightest cap"),
        pytest.param(10**4, LINEAR, 100, 0, id="m = 100"),
        pytest.param(2 * 10**5, ragged, 1, 0, id="ragged winner"),
        pytest.param(301, LINEAR, 0, 150.5, id="complete"),
        pytest.param(201, lambda k: k**3 + 1, 1, 99.5, id="complete, with winners"),
        pytest.param(10**4, lambda k: k**3 + 1, 2, 3, id="internal, with winners"),
    ],
)
def test_slow_corners_finish(n, b, m, internal):
    edges = gpa_edges(n, b, m, seed=1, internal=internal)
    assert len(edges) == (m + internal) * (n - max(m, 1))
    assert_simple(edges, n)


def test_a_ragged_rule_does_not_get_a_bucket_for_each_degree():
    # Each rebuild walks the buckets, so one per degree of a winner would make growth quadratic.
    grown = growth._Growth(make_plan(30_000, 1, seed=1), ragged, keep_edges=False).run()
    assert grown.received[0] > 10_000
    assert grown.state["buckets"] < 1000


def test_few_nodes_with_any_weight_is_refused_and_does_not_hang():
    with pytest.raises(ValueError, match="joined already"):
        gpa_graph(20_000, lambda k: k, 1, 1, nx.complete_graph(4), internal=0.01)


@pytest.mark.parametrize(
    ("arguments", "error", "text"),
    [
        ({"n": 0}, ValueError, "n must be at least 1"),
        ({"n": 1}, ValueError, "m must be at most n - 1"),
        ({"n": 10.5}, ValueError, "n must be a whole number"),
        ({"n": 10**10}, ValueError, "n must be at most"),
        ({"m": 10}, ValueError, "m must be at most n - 1"),
        ({"m": -1}, ValueError, "at least 0"),
        ({"m": math.nan}, ValueError, "finite"),
        ({"m": "2"}, TypeError, "m must be a number"),
        ({"m": [1, 1]}, ValueError, "one count per node"),
        ({"m": [0.5] * 10}, ValueError, "whole numbers"),
        ({"m": [0, 1, 5, *[1] * 7]}, ValueError, r"m\[2\] is 5"),
        ({"m": [10] * 10, "multigraph": True}, ValueError, "m must be at most n - 1"),
        ({"b": 0.5}, TypeError, "b must be a function"),
        ({"b": nx_gpa.Uniform}, TypeError, "b must be a function"),
        ({"b": lambda k: k}, ValueError, r"make b\(0\) positive"),
        ({"b": lambda k: k < 1, "m": 2}, ValueError, "node 3 found too few targets"),
        ({"b": lambda k: k < 3, "internal": 2}, ValueError, "degree cap"),
        ({"internal": 5}, ValueError, "have room for 45"),
        ({"internal": -1}, ValueError, "internal must be"),
        ({"internal": 1e308}, ValueError, "internal must be at most"),
        ({"seed": -1}, ValueError, "seed"),
        ({"multigraf": True}, TypeError, "multigraf"),
    ],
)
def test_bad_requests_name_their_cause(arguments, error, text):
    with pytest.raises(error, match=text):
        gpa_edges(**{"n": 10, "b": LINEAR, "seed": 1} | arguments)


@pytest.mark.parametrize("bad", [-1, math.nan, math.inf, None])
def test_a_bad_weight_names_its_k(bad):
    with pytest.raises(ValueError, match=f"is {bad} at k = 3;"):
        gpa_edges(1000, lambda k: 1 if k < 3 else bad, seed=1)


def test_an_overflowing_weight_names_its_k():
    with pytest.raises(ValueError, match="is inf at k = 1024;"):
        gpa_edges(2000, lambda k: 2**k, seed=1)


def test_the_smallest_graphs():
    assert list(gpa_graph(1, LINEAR, 0)) == [0]
    assert gpa_edges(5, LINEAR, 0).shape == (0, 2)
    assert gpa_edges(2, lambda k: [1][k]).tolist() == [[1, 0]]
    assert sorted(gpa_edges(3, LINEAR, 2).tolist()) == [[2, 0], [2, 1]]


@pytest.mark.parametrize("generator", [gpa_edges, gpa_graph])
def test_too_little_memory_is_refused_before_growing(generator, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=10**9))
    with pytest.raises(ValueError, match=r"1\.0 GB is free.*gpa_degrees"):
        generator(10**8, LINEAR)


def test_a_hub_whose_weights_would_not_fit_in_memory_is_refused(monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=10**9))
    plan = make_plan(2, 1, seed=1, start=Start(np.array([10**8])))
    with pytest.raises(ValueError, match="received 100,000,000 edges would need"):
        growth.grow_degrees(plan, ragged)


@pytest.mark.parametrize(
    "b",
    [
        lambda k: k**0.5 + 1,
        lambda k: math.sqrt(k) + 1,
        lambda k: np.sqrt(k.clip(0)) + 1,
        lambda k: {k: math.sqrt(k) + 1}[k],
    ],
    ids=["either", "numbers only", "arrays only", "hashed"],
)
def test_a_callable_gives_the_graph_of_the_same_built_in_rule(b):
    built_in = nx_gpa.Power(alpha=0.5, epsilon=1)
    assert np.array_equal(gpa_edges(5000, b, 2, seed=1), gpa_edges(5000, built_in, 2, seed=1))


@pytest.mark.parametrize("index", [lambda k: k, lambda k: k.astype(int)], ids=["int", "array"])
def test_a_table_need_only_cover_the_degrees_reached(index):
    capped, open_ended = np.array([1, 2, 3, 0]), np.array([1, 2, 3])
    assert gpa_degrees(1000, lambda k: capped[index(k)], seed=1).degrees[-1] == 3
    with pytest.raises(ValueError, match="failed at k = 3 with IndexError"):
        gpa_degrees(1000, lambda k: open_ended[index(k)], seed=1)


@pytest.mark.parametrize("vectorised", [True, False])
def test_a_callable_is_asked_once_for_each_degree_near_those_reached(vectorised):
    asked, calls = [], []

    def b(k):
        weight = k + 1 if vectorised else range(1, 10**9)[k]
        asked.extend(np.ravel(k))
        calls.append(k)
        return weight

    highest = gpa_degrees(10**5, b, 2, seed=1).degrees[-1]
    assert asked == list(range(len(asked)))
    assert 300 < highest <= len(asked) <= 1.5 * highest + 32
    assert len(calls) < 15 if vectorised else len(calls) == len(asked)


@pytest.mark.parametrize(
    "kind", [int, np.int64, np.random.default_rng, np.random.RandomState, random.Random]
)
def test_every_kind_of_seed_repeats(kind):
    first, again, other = (gpa_edges(100, LINEAR, 2, kind(seed)) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("seed", [None, 1])
def test_global_random_state_is_left_alone(seed):
    def states():
        return random.getstate(), np.random.get_state()[1].tolist(), np.random.get_state()[2]  # noqa: NPY002

    before = states()
    gpa_graph(100, LINEAR, 2.5, seed, internal=0.5, create_using=nx.Graph)
    nx_gpa.degree_law(LINEAR).rvs(5, seed)
    assert states() == before


def test_one_thread_and_two_give_the_same_edges(monkeypatch):
    results = []
    for threads in (1, 2):
        monkeypatch.setattr(growth, "thread_count", lambda threads=threads: threads)
        results.append(gpa_edges(400_000, LINEAR, 3, seed=1))
    assert np.array_equal(*results)
    assert in_degrees(results[1], 400_000) == gpa_degrees(400_000, LINEAR, 3, seed=1)
