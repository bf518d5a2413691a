"""Agreement with networkx and igraph."""

import random

import igraph as ig
import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import nx_gpa
from nx_gpa.generate.urns import _in_set_order, set_room
from nx_gpa.support.jit import kernel
from tests.generate.reference import FALSE_ALARM, assert_same_degrees, assert_same_frequencies

BA, GN = nx.barabasi_albert_graph, nx.gn_graph
DUAL, EXTENDED = nx.dual_barabasi_albert_graph, nx.extended_barabasi_albert_graph
CLUSTER, SCALE_FREE, K_OUT = nx.powerlaw_cluster_graph, nx.scale_free_graph, nx.random_k_out_graph
BIPARTITE = nx.bipartite.preferential_attachment_graph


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
        (DUAL, (150, 1, 4, 0.6)),
        (EXTENDED, (60, 2, 0.2, 0.3)),
        (CLUSTER, (150, 3, 0.9)),
        (CLUSTER, (100, 6, 0.5)),
        (SCALE_FREE, (100,)),
        (SCALE_FREE, (100, 0.2, 0.4, 0.4, 1, 2)),
        (K_OUT, (30, 2, 0.5)),
        (BIPARTITE, ([1, 2, 3, 6] * 6, 0.4)),
    ],
)
def test_degrees_agree_with_networkx(generator, arguments):
    def degrees(backend):
        graphs = (generator(*arguments, seed=seed, backend=backend) for seed in range(150))
        # The first side of a bipartite graph has the degrees that it was given.
        return [[k for v, k in G.degree() if G.nodes[v].get("bipartite", 1)] for G in graphs]

    assert_same_degrees(degrees("gpa"), degrees("networkx"))


@pytest.mark.parametrize(
    ("generator", "arguments"),
    [
        (DUAL, (5, 1, 2, 0.3)),
        (EXTENDED, (4, 1, 0.3, 0.4)),
        (EXTENDED, (5, 2, 0.3, 0.5)),
        (CLUSTER, (6, 3, 0.6)),
        (SCALE_FREE, (4, 0.4, 0.2, 0.4, 0.5, 1)),
        (K_OUT, (3, 1, 0.5)),
        (K_OUT, (3, 2, 1e-4, False)),
        (BIPARTITE, ([2, 0, 3], 0.4)),
        (BIPARTITE, ([4, 1, 1], 0.4, nx.Graph)),
    ],
)
def test_small_graphs_are_as_frequent_as_in_networkx(generator, arguments):
    def outcomes(backend):
        for seed in range(2000):
            graph = generator(*arguments, seed=seed, backend=backend)
            yield tuple(sorted(graph.edges() if graph.is_directed() else map(_pair, graph.edges())))

    assert_same_frequencies(outcomes("gpa"), outcomes("networkx"))


def _pair(edge):
    return min(edge), max(edge)


@pytest.mark.parametrize(("m", "p"), [(3, 0.3), (4, 0.9)])
def test_clustering_agrees_with_networkx(m, p):
    def figures(backend):
        graphs = (CLUSTER(200, m, p, seed, backend=backend) for seed in range(100))
        return [(nx.average_clustering(each), each.size(), each.degree(8)) for each in graphs]

    assert stats.ttest_ind(figures("gpa"), figures("networkx")).pvalue.min() > FALSE_ALARM


@kernel
def _sort_as_set(items, tables):
    _in_set_order(items, len(items), tables[0], tables[1])


@given(st.lists(st.integers(0, 5000), min_size=1, max_size=100, unique=True))
def test_targets_are_served_in_the_order_of_a_python_set(items):
    ordered, added = np.array(items), set()
    for item in items:
        added.add(item)
    _sort_as_set(ordered, np.empty((2, set_room(len(items))), np.int64))
    assert ordered.tolist() == [added.pop() for _ in items]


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


LABELLED = nx.MultiDiGraph([("a", 7.5), (7.5, (1, 2))], name="kept")
OTHER_CALLS = [
    *((DUAL, (9, *rest)) for rest in [(0, 1, 0.5), (1, 9, 0.5), (1, 2, -1), (1, 2, 2), (1, 2, 0)]),
    *((DUAL, (9, 1, 2, p, 1, nx.path_graph(size))) for p in (0.5, 1) for size in (1, 3, 9, 10)),
    (DUAL, (9.5, 2, 2, 0.5, 1, Friends([("a", "b")], name="kept"))),
    *((EXTENDED, each) for each in [(9, 0, 0, 0), (9, 9, 0, 0), (9, 2, 0.5, 0.5), (9, 2.5, 0, 0)]),
    *((EXTENDED, each) for each in [(9.5, 2, 0.1, 0.1), (9, 2, -1, 1.5), (9, 1, 0.99, 0)]),
    *((CLUSTER, each) for each in [(9, 0, 0), (9, 9, 0), (9, 10, 0), (9, 2, 1.1), (1e1, 2, 1)]),
    *((SCALE_FREE, (n,)) for n in [-1, 0, 3, 4, 9.5]),
    *((SCALE_FREE, (9, *each)) for each in [(0, 0.5, 0.5), (0.5, 0.5, 0.5), (0.4, 0.3, 0.3, -1)]),
    *((SCALE_FREE, (9, 0.4, 0.3, 0.3, 0, 0, 1, graph)) for graph in [LABELLED, nx.DiGraph(), "x"]),
    *((K_OUT, each) for each in [(0, 1, 1), (-1, 1, 1), (5, 0, 1), (5, 2, -1), (5, 2.5, 1)]),
    *((K_OUT, (n, 2, 1, False, seed)) for n, seed in [(2, 1), (5, "x"), (5, np.random)]),
    *((BIPARTITE, each) for each in [([], 0.5), ([0, -1], 0.5), ([1], 2), ([1.5], 1), ([2, 3], 1)]),
    *((BIPARTITE, ([2, 1], -1, kind)) for kind in [nx.DiGraph, Friends, nx.path_graph("ab")]),
]


@pytest.mark.parametrize(("generator", "arguments"), OTHER_CALLS)
def test_other_models_take_the_arguments_of_networkx(generator, arguments):
    def outcome(backend):
        own = [each.copy() if isinstance(each, nx.Graph) else each for each in arguments]
        try:
            graph = generator(*own, backend=backend)
        except Exception as error:
            return type(error)
        is_given = any(graph is each for each in own)
        return type(graph), list(graph.nodes(data=True)), graph.graph, is_given

    assert outcome("gpa") == outcome("networkx")


@pytest.mark.parametrize(
    ("generator", "arguments"),
    [(DUAL, (9, 1, 2, 0.5)), (EXTENDED, (9, 2, 0, 0)), (CLUSTER, (9, 2, 0))],
)
def test_create_using_is_filled_or_refused(generator, arguments):
    given = Friends([("a", "b")])
    assert generator(*arguments, create_using=given, backend="gpa") is given
    assert list(given) == list(range(9))
    with pytest.raises(nx.NetworkXError):
        generator(*arguments, create_using=nx.DiGraph, backend="gpa")


def test_too_few_linked_nodes_is_an_error_and_not_a_hang():
    initial = nx.Graph([(0, 1)])
    initial.add_node(2)
    with pytest.raises(nx.NetworkXError, match="too few targets"):
        BA(9, 3, initial_graph=initial, backend="gpa")
    with pytest.raises(nx.NetworkXError, match="too few targets"):
        DUAL(9, 3, 3, 0.5, initial_graph=initial, backend="gpa")


def test_a_seed_repeats_the_graph():
    first, again, other = (list(BA(50, 2, seed, backend="gpa").edges) for seed in (1, 1, 2))
    assert first == again != other
