"""Agreement with networkx and igraph."""

import random

import igraph as ig
import networkx as nx
import numpy as np
import pytest

import nx_gpa
from tests.generate.reference import assert_same_degrees

BA, GN = nx.barabasi_albert_graph, nx.gn_graph


class Friends(nx.Graph):
    pass


class Citations(nx.DiGraph):
    pass


@pytest.mark.parametrize(
    ("generator", "arguments"),
    [
        (BA, (150, 1)),
        (BA, (150, 3)),
        (GN, (60,)),
        (GN, (60, lambda degree: degree**1.5)),
    ],
)
def test_degrees_agree_with_networkx(generator, arguments):
    def degrees(backend):
        graphs = (generator(*arguments, seed=seed, backend=backend) for seed in range(150))
        return [[degree for _, degree in graph.degree()] for graph in graphs]

    assert_same_degrees(degrees("gpa"), degrees("networkx"))


@pytest.mark.parametrize("m", [1, 3])
def test_degrees_agree_with_igraph(m, request):
    request.addfinalizer(lambda: ig.set_random_number_generator(random))
    ig.set_random_number_generator(random.Random(1))
    b, start = nx_gpa.Power(alpha=0.5, epsilon=1), ig.Graph(m, directed=True)
    ours = [nx_gpa.gpa_graph(500, b, m, seed, create_using=ig.Graph) for seed in range(200)]
    theirs = [ig.Graph.Barabasi(500, m, directed=True, power=0.5, start_from=start) for _ in ours]
    assert_same_degrees(*([graph.indegree() for graph in side] for side in (ours, theirs)))


CALLS = [
    *((BA, {"n": n, "m": m}) for n, m in [(9, 0), (9, 9), (0, 1), (2, 1), (9, 8), (9, 2.5)]),
    *((BA, {"n": n, "m": m}) for n, m in [(1e2, 2), (9.5, 2), ("9", 2), (np.int8(9), np.int8(2))]),
    *(
        (BA, {"n": 9, "m": 2, "create_using": kind})
        for kind in [Friends, nx.path_graph("ab"), nx.DiGraph, nx.MultiGraph()]
    ),
    *(
        (BA, {"n": 9, "m": 2, "initial_graph": graph})
        for graph in [
            *(nx.path_graph(size) for size in (1, 2, 9, 10)),
            Friends([("a", "b"), ("b", "b")], name="kept"),
            nx.MultiGraph([(0, 1), (0, 1)]),
            nx.DiGraph([(0, 1), (1, 2)]),
        ]
    ),
    (BA, {"n": 9, "m": 1.5, "initial_graph": nx.path_graph(3)}),
    *((BA, {"n": 9, "m": 2, "seed": seed}) for seed in [None, "x", np.random.RandomState(1)]),
    *((GN, {"n": n}) for n in [-1, 0, 1, 2, 3, 9.0]),
    *(
        (GN, {"n": 9, "create_using": kind})
        for kind in [Citations, nx.MultiDiGraph, nx.DiGraph([("a", "b")]), nx.Graph, "x"]
    ),
    *((GN, {"n": 9, "kernel": kernel}) for kernel in [lambda d: 1, lambda d: {1: 1}[d], 3]),
    (GN, {"n": 9, "seed": np.random.default_rng(1)}),
]


@pytest.mark.parametrize(("generator", "keywords"), CALLS)
def test_arguments_and_errors_are_those_of_networkx(generator, keywords):
    def outcome(backend):
        try:
            graph = generator(**{"seed": 1} | keywords, backend=backend)
        except Exception as error:
            return type(error)
        same_object = graph is keywords.get("create_using")
        return type(graph), list(graph), graph.number_of_edges(), graph.graph, same_object

    assert outcome("gpa") == outcome("networkx")


def test_too_few_linked_nodes_is_an_error_and_not_a_hang():
    initial = nx.Graph([(0, 1)])
    initial.add_node(2)
    with pytest.raises(nx.NetworkXError, match="too few targets"):
        BA(9, 3, initial_graph=initial, backend="gpa")


def test_a_seed_repeats_the_graph():
    first, again, other = (list(BA(50, 2, seed, backend="gpa").edges) for seed in (1, 1, 2))
    assert first == again != other
