"""Any graph, written in any supported way, reads back to the same counts."""

import bz2
import gzip
import lzma
import tempfile
from collections import Counter
from pathlib import Path
from unittest import mock

import igraph
import networkx as nx
import pytest
import scipy.io
from hypothesis import given, settings
from hypothesis import strategies as st

from nx_gpa import read_degrees
from nx_gpa.data import pairs
from nx_gpa.data.files import text
from tests.data.reference import edge_lists, file_counts, quick, table

PACKERS = {"": bytes, ".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}
SPELLINGS = [
    str,
    "{}.0".format,
    "{:.18e}".format,
    lambda node: str(10**18 + node),
    lambda node: str((node - 5) * 10**18 + 1),
    lambda node: str(2**64 + node),
    "Zoë{}".format,
    '"Lee, Ann; {}"'.format,
]
separators = st.sampled_from([" ", "\t", ",", ";", ", ", "  "])
savings = st.tuples(
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "cp1252"]),
    st.sampled_from(["", "", "", *PACKERS]),
    st.sampled_from([1, 2**22]),
)


def read_back(lines, saving, **options):
    """Save and read lines; with a small block size, all but the first few get a block each."""
    line_end, encoding, suffix, block = saving
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.object(text, "BLOCK", block),
        mock.patch.object(text, "FIRST_BLOCK", 150),
        mock.patch.object(pairs, "_SLICE", 7),
    ):
        path = Path(folder, f"data.txt{suffix}")
        path.write_bytes(PACKERS[suffix](line_end.join(lines).encode(encoding)))
        return read_degrees(path, **options)


@settings(quick, max_examples=300)
@given(edge_lists, st.sampled_from(SPELLINGS), separators, savings, st.data())
def test_edge_lists(edges, spell, separator, saving, data):
    mirror, multigraph, header, weighted, gaps = (data.draw(st.booleans()) for _ in range(5))
    declared = data.draw(st.sampled_from([True, False, None]))
    edges = edges + [(v, u) for u, v in edges] * mirror
    lines = {True: ["% asym unweighted"], False: ["# Undirected graph"], None: []}[declared]
    order = -1 if header and data.draw(st.booleans()) else 1
    lines += [separator.join(["Source", "TARGET", *["w"] * weighted][::order])] * header
    for u, v in edges:
        lines.append(separator.join([spell(u), spell(v), *["0.5"] * weighted][::order]))
        lines += ["", "# a note, with a comma"] * (gaps and u == 1)
    kind = None if header or declared is not None else "edges"
    counts = read_back(lines, saving, kind=kind, multigraph=multigraph)
    assert (table(counts), counts.directed) == file_counts(edges, declared, multigraph)


@quick
@given(
    st.lists(st.integers(0, 99), min_size=1), st.sampled_from(SPELLINGS[:3]), separators, savings
)
def test_degree_lists_and_count_tables(degrees, spell, separator, saving):
    expected = Counter(degrees)
    rows = [(spell(degree), spell(count)) for degree, count in expected.items()]
    for lines, kind in [
        (map(spell, degrees), None),
        (map(separator.join, rows), "counts"),
        ((separator.join(row[::-1]) for row in [("Degree", "Count"), *rows]), None),
    ]:
        try:
            counts = read_back(lines, saving, kind=kind)
        except ValueError as error:  # A list that could be a histogram must ask for kind.
            assert kind is None and "shaped like a histogram" in str(error)
            counts = read_back(lines, saving, kind="degrees")
        assert table(counts) == expected


@quick
@given(
    st.lists(st.sampled_from(["1 2", "3 1", "", "# note", "  "])), separators, savings, st.data()
)
def test_a_bad_line_is_named_by_its_number(lines, separator, saving, data):
    bad = data.draw(st.sampled_from(["7", "7 x", '"7 8']))
    lines = ["% sym", *["1 2", "2 3", "3 4"] * 2, *lines, bad, "4 1", "4 2"]
    rows = [separator.join(line.split(" ")) for line in lines[1:]]
    with pytest.raises(ValueError, match=f"line {len(lines) - 2} "):
        read_back([lines[0], *rows], saving)


def write_matrix(graph, path):
    with open(path, "wb") as stream:
        symmetry = "general" if graph.is_directed() else "symmetric"
        scipy.io.mmwrite(stream, nx.to_scipy_sparse_array(graph), symmetry=symmetry)


def write_igraph_pajek(graph, path):
    igraph.Graph(len(graph), list(graph.edges()), graph.is_directed()).write_pajek(path)


WRITERS = [nx.write_gml, nx.write_graphml, nx.write_gexf, nx.write_pajek, write_igraph_pajek]


@quick
@given(edge_lists, st.booleans(), st.sampled_from([*WRITERS, write_matrix]), savings)
def test_graph_formats(edges, directed, write, saving):
    graph = nx.empty_graph(12, nx.MultiDiGraph if directed else nx.MultiGraph)
    graph.add_edges_from(edges)
    with tempfile.TemporaryDirectory() as folder:
        write(graph, f"{folder}/graph")
        counts = read_back(Path(folder, "graph").read_text().splitlines(), saving)
    assert (table(counts), counts.directed) == file_counts(edges, directed, nodes=graph)
