"""Replicas, judged by networkx's and igraph's own statistics."""

import random

import igraph
import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nx_gpa
from nx_gpa import replica_graph, resemblance
from nx_gpa.replica.communities import communities
from nx_gpa.replica.profiles import UP, Profiles
from nx_gpa.replica.skeleton import Skeleton
from tests.cli.running import run


def cliques(seed):
    """Return the co-authors of papers, whose authors mostly lie near each other."""
    rng, graph = np.random.default_rng(seed), nx.Graph()
    for start in rng.integers(3000, size=1500):
        authors = start + rng.choice(40, min(1 + rng.geometric(0.4), 12), replace=False)
        graph.add_edges_from(nx.complete_graph(authors.tolist()).edges)
    return graph


def partly_mutual(seed):
    rng = np.random.default_rng(seed)
    edges = nx_gpa.gpa_edges(3000, nx_gpa.Power(alpha=0.7, epsilon=1), 3, seed, closure=0.4)
    return nx.DiGraph(np.vstack([edges, edges[rng.random(len(edges)) < 0.25, ::-1]]).tolist())


ORIGINALS = {
    "cliques": cliques,
    "Holme-Kim": lambda seed: nx_gpa.gpa_graph(
        3000, lambda k: k**0.7 + 1, 3, seed, closure=0.8, create_using=nx.Graph
    ),
    "blocks": lambda seed: nx.planted_partition_graph(20, 100, 0.06, 0.0005, seed),
    "sparse": lambda seed: nx.gnm_random_graph(3000, 2700, seed),
}


@pytest.mark.parametrize("scale", [1, 3])
@pytest.mark.parametrize("name", ORIGINALS)
def test_a_replica_keeps_the_shape_of_graphs_of_other_models(name, scale):
    graph = ORIGINALS[name](1)
    twin = replica_graph(graph, scale * len(graph), seed=1)

    def figures(each):
        whole = igraph.Graph.from_networkx(each)
        giant = max(whole.connected_components().sizes()) / len(each)
        return nx.average_clustering(each), whole.assortativity_degree(), giant

    assert figures(twin) == pytest.approx(figures(graph), abs=0.07)
    assert twin.size() == pytest.approx(scale * graph.size(), rel=0.03)


def test_communities_are_kept_but_edges_are_not():
    graph = ORIGINALS["blocks"](1)
    first, second = replica_graph(graph, seed=1), replica_graph(graph, seed=2)
    table = resemblance(graph, first, seed=1)
    assert table["H"]["modularity"] == pytest.approx(table["G"]["modularity"], abs=0.03)
    assert table["G"]["modularity"] > 0.75
    assert sorted(nx.triangles(first).values()) != sorted(nx.triangles(graph).values())
    assert nx.intersection(first, second).size() < 0.1 * first.size()
    assert nx.utils.graphs_equal(first, replica_graph(graph, seed=1))


def test_direction_is_kept():
    graph = partly_mutual(1)

    def figures(each):
        strong = max(map(len, nx.strongly_connected_components(each))) / len(each)
        degrees = np.array([(each.in_degree(v), each.out_degree(v)) for v in each])
        return nx.reciprocity(each), strong, *(degrees == 0).mean(0), np.corrcoef(degrees.T)[0, 1]

    assert figures(replica_graph(graph, seed=1)) == pytest.approx(figures(graph), abs=0.05)


def test_hubs_grow_with_the_size_as_the_law_says():
    graph = nx.barabasi_albert_graph(2000, 2, seed=1)

    def largest(n):
        twins = (replica_graph(graph, n, seed, create_using=igraph.Graph) for seed in range(15))
        return np.array([twin.maxdegree() for twin in twins])

    same, larger = largest(2000), largest(18_000)
    assert same.min() < max(degree for _, degree in graph.degree) < same.max()
    # The largest degree grows as the root of n. The log of a median of 15 has an error of 0.2.
    assert np.log(np.median(larger) / np.median(same)) == pytest.approx(np.log(3), abs=0.6)


@given(
    n=st.integers(4, 60),
    density=st.sampled_from([0.05, 0.3, 1]),
    kind=st.sampled_from(["undirected", "directed", "acyclic", "bipartite"]),
    scale=st.sampled_from([1, 1.5, 4]),
    seed=st.integers(0, 999),
)
def test_any_graph_has_a_simple_replica_of_its_kind(n, density, kind, scale, seed):
    graph = nx.gnp_random_graph(n, density, seed, directed=kind == "directed")
    if kind == "bipartite":
        graph = nx.bipartite.random_graph(n // 2, n - n // 2, density, seed)
    graph.add_edge(0, n - 1)
    graph = nx.DiGraph(graph.edges) if kind == "acyclic" else graph
    size = int(scale * len(graph))
    twin = replica_graph(
        graph, size, seed, create_using=nx.MultiDiGraph if graph.is_directed() else nx.MultiGraph
    )
    assert list(twin) == list(range(size)) and twin.size() > 0
    assert not nx.number_of_selfloops(twin) and all(key == 0 for *_, key in twin.edges)
    assert kind != "acyclic" or nx.is_directed_acyclic_graph(twin)
    sides = nx.get_node_attributes(twin, "bipartite")
    assert kind != "bipartite" or all(sides[u] != sides[v] for u, v in twin.edges())


def test_each_side_keeps_its_own_degrees():
    graph = nx.bipartite.preferential_attachment_graph([3] * 1500, 0.15, nx.Graph, seed=1)
    twin = replica_graph(graph, 2 * len(graph), seed=1)
    for side in 0, 1:
        real, ours = (
            [k for v, k in G.degree if G.nodes[v]["bipartite"] == side] for G in (graph, twin)
        )
        assert len(ours) == 2 * len(real)
        assert np.quantile(ours, [0.1, 0.5, 0.9]) == pytest.approx(
            np.quantile(real, [0.1, 0.5, 0.9]), abs=1, rel=0.15
        )


def test_profiles_count_each_edge_and_triangle_once():
    graph = cliques(1)
    profiles = Profiles.of(Skeleton.of(graph), np.random.default_rng(1))
    assert profiles.by_level[:, UP].sum() == graph.size()
    assert 3 * profiles.triangles.sum() == sum(nx.triangles(graph).values())


def test_the_communities_are_as_good_as_networkxs():
    graph = nx.convert_node_labels_to_integers(cliques(1))
    labels = communities(len(graph), Skeleton.of(graph).ends, np.random.default_rng(1))[1]
    ours, theirs = (
        nx.utils.groups(dict(enumerate(labels))).values(),
        nx.community.louvain_communities(graph, seed=1),
    )
    assert nx.community.modularity(graph, ours) > nx.community.modularity(graph, theirs) - 0.01


def test_every_form_of_a_graph_gives_one_replica():
    graph = nx.convert_node_labels_to_integers(partly_mutual(1), ordering="sorted")
    graph = nx.DiGraph(nx.to_scipy_sparse_array(graph, range(len(graph))))
    expected = set(replica_graph(graph, seed=1).edges)
    assert set(replica_graph(igraph.Graph.from_networkx(graph), seed=1).get_edgelist()) == expected
    assert set(replica_graph(nx.to_scipy_sparse_array(graph), seed=1).edges) == expected
    assert set(replica_graph(np.array(graph.edges), seed=1, directed=True).edges) == expected


def test_resemblance_agrees_with_networkx():
    graph = nx.gnp_random_graph(80, 0.03, seed=1, directed=True)
    plain, state = graph.to_undirected(), random.getstate()
    giant = plain.subgraph(max(nx.connected_components(plain), key=len))
    expected = {
        "edges": graph.size(),
        "clustering": nx.average_clustering(plain),
        "transitivity": nx.transitivity(plain),
        "assortativity": nx.degree_assortativity_coefficient(plain),
        "top_core": max(nx.core_number(plain).values()),
        "spectral_radius": nx.adjacency_spectrum(plain).real.max(),
        "path_length": nx.average_shortest_path_length(giant),
        "giant_component": len(giant) / 80,
        "largest_in_degree": max(degree for _, degree in graph.in_degree),
        "reciprocity": nx.reciprocity(graph),
        "strong_component": max(map(len, nx.strongly_connected_components(graph))) / 80,
    }
    table = resemblance(graph, nx.path_graph(2), seed=1)
    assert table["G"][list(expected)].to_dict() == pytest.approx(expected)
    assert table["H"]["path_length"] == 1 and np.isnan(table["H"]["reciprocity"])
    assert random.getstate() == state


@pytest.mark.parametrize(
    ("data", "options", "error", "message"),
    [
        ([3, 1, 1, 1], {}, TypeError, "fit_preference"),
        (nx_gpa.DegreeCounts([1, 2], [4, 1]), {}, TypeError, "fit_preference"),
        (nx.empty_graph(5), {}, ValueError, "no edges"),
        (nx.complete_graph(30), {"n": 20}, ValueError, "too few for a mean degree"),
        (nx.path_graph(30), {"n": 2e9}, ValueError, "GB of memory"),
        (nx.path_graph(30), {"create_using": nx.DiGraph}, ValueError, "original is undirected"),
    ],
)
def test_bad_requests_are_refused(data, options, error, message):
    with pytest.raises(error, match=message):
        replica_graph(data, **options)


def test_the_command_writes_the_librarys_replica(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("generate -n 500 -m 2 --closure 0.5 --seed 1 -o real.txt")
    result = run("replica real.txt -n 700 --seed 3 --compare -o twin.txt")
    edges = nx_gpa.read_edges("twin.txt")
    assert set(zip(edges.source - 1, edges.target - 1, strict=True)) == set(
        replica_graph("real.txt", 700, 3).edges
    )
    assert edges.directed and "reciprocity" in result.stderr
    run("replica real.txt --bipartite --seed 1 -o sides.txt")
    assert nx_gpa.read_degrees("sides.txt", degree="out").n_nodes == 498
    (tmp_path / "counts.csv").write_text("degree,count\n1,50\n2,20\n3,4\n")
    assert "Bare degrees" in run("replica counts.csv", 1).stderr
    assert "it is the input" in run("replica real.txt -o real.txt", 1).stderr


def test_a_smaller_replica_keeps_the_share_of_isolated_nodes():
    graph = nx.barabasi_albert_graph(1000, 3, seed=1)
    graph.add_nodes_from(range(2000))
    for seed in range(5):
        twin = replica_graph(graph, 400, seed)
        assert nx.number_of_isolates(twin) == pytest.approx(200, abs=5)
        assert twin.size() == pytest.approx(600, rel=0.1)
    assert max(degree for _, degree in replica_graph(nx.star_graph(100), 50, 1).degree) == 49


def test_a_graphs_own_direction_and_sides_are_kept():
    assert replica_graph(nx.gn_graph(100, seed=1), directed=None).is_directed()
    assert nx.reciprocity(replica_graph(nx.karate_club_graph(), seed=1, directed=True)) > 0.95
    twin = replica_graph(nx.bipartite.random_graph(30, 70, 0.1, 1, directed=True), seed=1)
    sides = nx.get_node_attributes(twin, "bipartite")
    assert sum(sides.values()) == 70 and {sides[u] - sides[v] for u, v in twin.edges} == {-1, 1}
    with pytest.raises(ValueError, match="sep is for tables"):
        replica_graph(nx.to_scipy_sparse_array(nx.path_graph(9)), sep=",")
