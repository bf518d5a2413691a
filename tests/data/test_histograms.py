import itertools
import random
from importlib.util import find_spec
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nx_gpa.data.histograms import looks_like_histogram
from tests.data.reference import DATA, needs_data, quick

seeds = st.integers(0, 2**32)
powers = st.sampled_from([0.0, 0.5, 1.0])
LAWS = [
    lambda rng, n: rng.poisson(3, n),
    lambda rng, n: rng.poisson(40, n),
    lambda rng, n: rng.poisson(400, n),
    lambda rng, n: rng.geometric(0.3, n) - 1,
    lambda rng, n: np.minimum(rng.zipf(2.2, n), n),
    lambda rng, n: rng.lognormal(2, 1, n).astype(int),
]


def grown(n, m, power, seed):
    igraph.set_random_number_generator(random.Random(seed))
    try:
        return igraph.Graph.Barabasi(n, m, power=power, directed=True)
    finally:
        igraph.set_random_number_generator(random)


def orders(degrees, seed):
    ascending = np.sort(degrees)
    return [degrees, ascending, ascending[::-1], np.random.default_rng(seed).permutation(degrees)]


@quick
@given(st.integers(1000, 5000), st.integers(1, 5), powers, st.sampled_from(["in", "all"]), seeds)
def test_histograms_of_grown_graphs_are_caught(n, m, power, mode, seed):
    assert looks_like_histogram(np.bincount(grown(n, m, power, seed).degree(mode=mode)))


@quick
@given(st.integers(1000, 20_000), st.integers(1, 5), st.sampled_from([1000, 10**5]), seeds)
def test_histograms_padded_with_zeros_are_caught(n, m, length, seed):
    assert looks_like_histogram(np.bincount(grown(n, m, 1.0, seed).degree(), minlength=length))


@quick
@given(st.sampled_from(LAWS), st.integers(2000, 50_000), seeds)
def test_histograms_of_light_and_heavy_tails_are_caught(law, n, seed):
    assert looks_like_histogram(np.bincount(law(np.random.default_rng(seed), n)))


@pytest.mark.parametrize(
    "histogram", [[0, 0, 0, 500], [0, 0, 4, 392, 9604], [0, 300, *[0] * 298, 1]]
)
def test_histograms_of_regular_graphs_lattices_and_stars_are_caught(histogram):
    assert looks_like_histogram(np.array(histogram))


def test_most_histograms_of_a_hundred_nodes_are_caught():
    samples = [law(np.random.default_rng(seed), 100) for law in LAWS for seed in range(20)]
    assert np.mean([looks_like_histogram(np.bincount(sample)) for sample in samples]) > 0.9
    for graph in nx.karate_club_graph(), nx.les_miserables_graph():
        assert looks_like_histogram(np.array(nx.degree_histogram(graph)))
        assert not any(
            map(looks_like_histogram, orders(np.array(graph.degree)[:, 1].astype(int), 0))
        )


def test_a_few_sorted_degrees_with_a_hub_pass():
    assert not looks_like_histogram(np.array([130, 27, 25, 17, 13, 12, 8, 8, 8, 4, 3, 2, 2, 2, 1]))


@quick
@given(st.integers(500, 3000), st.integers(1, 5), powers | st.just(1.5), seeds)
def test_degrees_of_grown_graphs_pass_in_any_order(n, m, power, seed):
    graph = grown(n, m, power, seed)
    for mode in "in", "out", "all":
        assert not any(map(looks_like_histogram, orders(np.array(graph.degree(mode=mode)), seed)))


def test_degrees_of_small_graphs_are_seldom_refused():
    # A few are shaped just like a histogram, such as 42, 44, 45, 40, 25, 13, 11, 2, 3, 0, 1, 0, 0.
    cases = itertools.product([3, 10, 30, 80, 150, 300], [1, 3, 5], [0, 0.5, 1, 1.5], range(10))
    refused = [
        any(map(looks_like_histogram, orders(np.array(grown(*case).indegree()), case[-1])))
        for case in cases
    ]
    assert np.mean(refused) < 0.015


@quick
@given(st.sampled_from([*LAWS, lambda rng, n: rng.integers(20_000, 70_000, n)]), seeds)
def test_sampled_degrees_pass_in_any_order(law, seed):
    for n in 20, 100, 2000:
        degrees = law(np.random.default_rng(seed), n)
        assert not any(map(looks_like_histogram, orders(degrees, seed)))


@pytest.mark.parametrize("name", ["words", "terrorism"])
def test_the_powerlaw_package_data_pass(name):
    path = Path(find_spec("powerlaw").origin).with_name("reference_data") / f"{name}.txt"
    assert not any(map(looks_like_histogram, orders(np.loadtxt(path).astype(int), 0)))


@needs_data
def test_real_networks():
    caught = []
    for _, rows in pd.read_csv(DATA / "total_degrees.csv").groupby("network"):
        caught.append(looks_like_histogram(np.bincount(rows["degree"], rows["count"]).astype(int)))
        if rows["count"].sum() < 100_000:
            degrees = np.repeat(rows["degree"].to_numpy(), rows["count"])
            assert not any(map(looks_like_histogram, orders(degrees, 0)))
    assert np.mean(caught) > 0.9
