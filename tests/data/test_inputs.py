import subprocess
import sys
from collections import Counter

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st

from nx_gpa import DegreeCounts, degree_counts
from tests.data.reference import edge_lists, plain_counts, quick, table

CLASSES = [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]


@quick
@given(edge_lists, st.sampled_from(CLASSES), st.sampled_from(["in", "out", "total"]))
def test_graphs_and_views_count_every_edge_but_loops(edges, graph_class, degree):
    graph = nx.empty_graph(11, graph_class)
    graph.add_edges_from(edges)
    degree = degree if graph.is_directed() else "total"
    expected = plain_counts([(u, v) for u, v in graph.edges() if u != v], degree, graph)
    loops = nx.number_of_selfloops(graph)
    view = getattr(graph, "degree" if degree == "total" else f"{degree}_degree")
    twin = igraph.Graph(11, list(graph.edges()), directed=graph.is_directed())
    for counts in (
        degree_counts(graph, degree=degree),
        degree_counts(twin, degree=degree),
        degree_counts(view),
    ):
        assert table(counts) == expected
        assert (counts.degree, counts.directed) == (degree, graph.is_directed())
        assert (f"left out {loops} self-loop" in repr(counts)) == (loops > 0)


@quick
@given(edge_lists, st.sampled_from(["coo_array", "csc_matrix", "lil_array"]), st.booleans())
def test_a_sparse_matrix_is_directed_unless_its_pattern_is_symmetric(edges, form, mirror):
    edges = edges + [(v, u) for u, v in edges] * mirror
    weights = [*range(1, len(edges) + 1), 0]
    matrix = scipy.sparse.coo_array((weights, np.array([*edges, (0, 10)]).T), shape=(11, 11))
    arcs = {(u, v) for u, v in edges if u != v}
    counts = degree_counts(getattr(scipy.sparse, form)(matrix))
    assert table(counts) == plain_counts(arcs, "in", range(11))
    assert counts.directed == (arcs != {(v, u) for u, v in arcs})


def test_a_view_of_some_nodes_leaves_out_only_their_loops():
    graph = nx.DiGraph([(0, 0), (1, 1), (1, 0), (2, 0)])
    counts = degree_counts(graph.in_degree([0, 2]))
    assert table(counts) == {0: 1, 2: 1}
    assert counts.notes == ("left out 1 self-loop",)


@pytest.mark.parametrize("convert", [nx.DiGraph, igraph.Graph.from_networkx, nx.adjacency_matrix])
def test_total_degrees_of_a_reciprocal_graph_get_a_note(convert):
    graph = nx.DiGraph(nx.cycle_graph(30))
    graph.add_edge(0, 15)
    assert "nearly all even" in repr(degree_counts(convert(graph), degree="total"))
    assert degree_counts(convert(graph)).notes == ()
    assert degree_counts(convert(nx.cycle_graph(30, nx.DiGraph)), degree="total").notes == ()


@pytest.mark.parametrize(
    "data",
    [
        [3, 1, 1, 0],
        (3.0, 1.0, 1.0, 0.0),
        np.array([[3], [1], [1], [0]], np.uint8),
        pd.Series([3, 1, 1, 0], dtype="Int64"),
        pd.Series([3, 1, 1, 0], index=list("abcd"), name="count"),
        pd.DataFrame({"degree": [3, 1, 1, 0]}),
        iter([3, 1, 1, 0]),
        Counter([3, 1, 1, 0]),
        {"a": 3, "b": 1, "c": 1, "d": 0},
        {0: 3, 1: 1, 2: 1, 3: 0}.values(),
    ],
)
def test_bare_degrees(data):
    counts = degree_counts(data)
    assert (table(counts), counts.degree, counts.directed) == ({0: 1, 1: 2, 3: 1}, None, None)


def test_degree_labels_bare_data_and_reaches_files(tmp_path):
    counts = degree_counts([0, 2], degree="in")
    assert (counts.degree, counts.directed) == ("in", True)
    (tmp_path / "star.txt").write_text("0 1\n0 2\n0 3\n")
    assert table(degree_counts(tmp_path / "star.txt", degree="out")) == {0: 3, 3: 1}


@pytest.mark.parametrize(
    ("data", "degree", "message"),
    [
        ({1: 10, 2: 5}, None, "from_degrees.*or DegreeCounts"),
        (pd.Series([1, 1, 2]).value_counts(), None, "value_counts.*from_degrees"),
        (nx.degree_histogram(nx.barabasi_albert_graph(500, 2, 1)), None, "histogram"),
        (list(nx.karate_club_graph().degree), None, "edges or a table of degrees"),
        (pd.DataFrame({"a": [1, 2], "b": [3, 4]}), None, "edges or a table of degrees"),
        (np.ones((3, 3)), None, "csr_array"),
        (scipy.sparse.eye_array(2, 3), None, "must be square"),
        (nx.path_graph(3).degree(weight="weight"), None, "weighted"),
        (nx.path_graph(3), "in", "no in-degree"),
        (nx.path_graph(3), "both", "degree must be one of"),
        (nx.path_graph(3, nx.DiGraph).in_degree, "out", "hold in-degrees"),
        (DegreeCounts([1], [2], degree="out"), "total", "hold out-degrees"),
        (DegreeCounts([1], [2], directed=False), "in", "no in-degree"),
        ([1, -1], None, "whole numbers"),
        ([1, 2.5], None, "whole numbers"),
        ([1, np.nan], None, "whole numbers"),
        ([1, 10**12], None, "at most"),
    ],
)
def test_unclear_or_wrong_input_is_refused(data, degree, message):
    with pytest.raises(ValueError, match=message):
        degree_counts(data, degree=degree)


@pytest.mark.parametrize("data", [None, 3, {1, 2}, b"12", ["a", "b"]])
def test_other_types_are_refused(data):
    with pytest.raises(TypeError):
        degree_counts(data)


def test_testing_a_type_imports_nothing():
    code = (
        "import sys, nx_gpa; nx_gpa.degree_counts([1, 2]); "
        "print({'networkx', 'igraph', 'pandas', 'scipy', 'dask'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("name", [None, "degree"])
def test_counts_by_groupby_are_told_to_use_their_index(name):
    degrees = pd.Series(dict(nx.barabasi_albert_graph(5000, 3, 1).degree), name=name)
    with pytest.raises(ValueError, match=r"DegreeCounts\(s.index, s.to_numpy\(\)\)"):
        degree_counts(degrees.groupby(degrees).size())
