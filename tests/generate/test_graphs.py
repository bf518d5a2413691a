"""Graph types and initial graphs."""

import gc

import igraph as ig
import networkx as nx
import pytest

import nx_gpa
from nx_gpa import gpa_edges, gpa_graph

LINEAR = nx_gpa.Linear(epsilon=1)


class Citations(nx.DiGraph):
    pass


def sorted_edges(graph):
    pairs = graph.get_edgelist() if isinstance(graph, ig.Graph) else graph.edges()
    return sorted(list(pair) if graph.is_directed() else sorted(pair)[::-1] for pair in pairs)


@pytest.mark.parametrize(
    "kind", [None, nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph, Citations, ig.Graph]
)
def test_every_kind_of_graph_holds_the_edges_of_the_array(kind):
    graph = gpa_graph(200, LINEAR, 3, seed=1, create_using=kind)
    multigraph = kind in (nx.MultiGraph, nx.MultiDiGraph)
    assert type(graph) is (kind or nx.DiGraph)
    assert graph.is_directed() == (kind not in (nx.Graph, nx.MultiGraph))
    edges = gpa_edges(200, LINEAR, 3, seed=1, multigraph=multigraph).tolist()
    assert sorted_edges(graph) == sorted(edges)
    assert (len(set(map(tuple, edges))) < len(edges)) == multigraph


def test_nodes_are_plain_ints_and_edges_share_no_attributes():
    graph = gpa_graph(50, LINEAR, 2, seed=1)
    assert list(graph) == list(range(50))
    assert {type(node) for edge in graph.edges for node in edge} == {int}
    assert len({id(data) for *_, data in graph.edges(data=True)}) == 96


@pytest.mark.parametrize("make", [lambda: nx.cycle_graph("abc"), lambda: ig.Graph.Ring(40)])
def test_an_instance_is_cleared_and_filled_unless_the_request_fails(make):
    graph = make()
    with pytest.raises(ValueError, match="too few targets"):
        gpa_graph(20, lambda k: k, create_using=graph)
    assert sorted_edges(graph) == sorted_edges(make())
    assert gpa_graph(20, LINEAR, seed=1, internal=1, create_using=graph) is graph
    assert sorted_edges(graph) == sorted(gpa_edges(20, LINEAR, seed=1, internal=1).tolist())


def test_an_igraph_instance_keeps_none_of_its_old_attributes():
    graph = ig.Graph([(0, 1)], vertex_attrs={"name": "ab"}, edge_attrs={"weight": [2]})
    gpa_graph(5, LINEAR, create_using=graph)
    assert graph.vs.attributes() == graph.es.attributes() == []


def test_the_initial_graph_may_be_a_view_of_the_instance_to_fill():
    graph = nx.path_graph(5)
    gpa_graph(10, LINEAR, 1, 1, graph.subgraph([0, 1, 2]), create_using=graph)
    assert len(graph) == 10 and nx.is_tree(graph)


def test_an_initial_graph_is_unchanged_and_keeps_its_labels_and_attributes():
    initial = nx.MultiGraph(name="seed")
    initial.add_node("a", colour="red")
    initial.add_edges_from([("a", (1, 2), "key", {"weight": 2}), (4, 4), (4, "a")])
    before = initial.copy()
    graph = gpa_graph(6, LINEAR, 2, 1, initial)
    assert list(graph) == ["a", (1, 2), 4, 3, 5, 6]
    assert graph.number_of_edges() == 9
    assert nx.utils.graphs_equal(graph.subgraph(initial).copy(), before)
    graph.nodes["a"]["colour"] = graph.edges["a", (1, 2), "key"]["weight"] = None
    assert nx.utils.graphs_equal(initial, before)


def test_an_initial_igraph_keeps_its_attributes_and_may_become_networkx():
    initial = ig.Graph([(0, 1), (1, 2)], vertex_attrs={"x": [7, 8, 9]}, edge_attrs={"w": [1, 2]})
    initial["title"] = "seed"
    graph = gpa_graph(5, LINEAR, 1, 1, initial)
    assert graph.vs["x"] == [7, 8, 9, None, None]
    assert (graph.es["w"], graph["title"], initial.vcount()) == ([1, 2, None, None], "seed", 3)
    converted = gpa_graph(5, LINEAR, 1, 1, initial, create_using=nx.Graph)
    assert sorted_edges(converted) == sorted_edges(graph)
    assert converted.nodes[2]["x"] == 9


@pytest.mark.parametrize("create_using", [None, ig.Graph])
@pytest.mark.parametrize(("kind", "k"), [(nx.DiGraph, 50), (nx.Graph, 49)])
def test_b_sees_received_edges_and_no_loops(kind, k, create_using):
    initial = kind([(0, 0), *((leaf, 0) for leaf in range(1, 51))])
    graph = gpa_graph(52, lambda at: at == k, 1, 1, initial, create_using=create_using)
    assert sorted_edges(graph)[-1] == [51, 0]


def test_internal_edges_do_not_repeat_those_of_the_initial_graph():
    graph = gpa_graph(12, LINEAR, 1, 1, nx.cycle_graph(10), internal=27)
    assert graph.number_of_edges() == 12 * 11 // 2


@pytest.mark.parametrize(
    ("arguments", "error", "text"),
    [
        ({"internal": 1}, ValueError, "must be undirected"),
        ({"create_using": dict}, TypeError, "create_using must be"),
        ({"initial_graph": [0, 1]}, TypeError, "initial_graph must be"),
        ({"initial_graph": nx.Graph()}, ValueError, "1 to n = 10 nodes; got 0"),
        ({"initial_graph": nx.path_graph(11)}, ValueError, "1 to n = 10 nodes; got 11"),
        ({"initial_graph": nx.path_graph(2), "m": 3}, ValueError, "at least m = 3 nodes"),
        ({"initial_graph": nx.path_graph(2), "create_using": nx.DiGraph}, ValueError, "both"),
        ({"initial_graph": nx.MultiGraph([(0, 1)]), "create_using": nx.Graph}, ValueError, "multi"),
        (dict.fromkeys(["initial_graph", "create_using"], nx.path_graph(2)), ValueError, "clear"),
    ],
)
def test_bad_graphs_name_their_cause(arguments, error, text):
    with pytest.raises(error, match=text):
        gpa_graph(10, LINEAR, **arguments)


@pytest.mark.parametrize("enabled", [False, True])
def test_the_garbage_collector_is_left_as_it_was(enabled, request):
    request.addfinalizer(gc.enable)
    gc.enable() if enabled else gc.disable()
    gpa_graph(10, LINEAR)
    assert gc.isenabled() == enabled
