"""One set of rules for a table: whatever holds it, and wherever its columns stand."""

import io
import json
import tempfile
from contextlib import suppress
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import polars
import pyarrow
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nx_gpa import Linear, Power, degree_counts, gpa_edges, read_degrees, read_edges
from nx_gpa.data import ids
from tests.data.reference import DATA, needs_data, quick, table

GRAPH = nx.barabasi_albert_graph(200, 2, seed=1)
FRAME = nx.to_pandas_edgelist(GRAPH).sample(frac=1, random_state=1)
EXPECTED = degree_counts(GRAPH)
DEGREES = pd.Series(dict(GRAPH.degree))
NODES = {
    "numbers": lambda ends: ends,
    "sparse": lambda ends: 7919 * ends + 10**12,
    "words": lambda ends: np.char.add("n", ends.astype(str)),
}
EXTRAS = {
    "index": [lambda rng, m: np.arange(m), lambda rng, m: rng.permutation(m)],
    "weight": [
        lambda rng, m: rng.integers(1, 6, m),
        lambda rng, m: rng.geometric(0.2, m),
        lambda rng, m: rng.random(m).round(3),
    ],
    "time": [
        lambda rng, m: 20 * np.arange(m),
        lambda rng, m: np.sort(rng.integers(0, 30, m)),
        lambda rng, m: np.sort(rng.integers(15 * 10**8, 16 * 10**8, m)),
        lambda rng, m: np.datetime64("2020-01-01") + rng.integers(0, 900, m),
    ],
}
HEADERS = [None, {}, {"source": "who", "target": "whom", "time": "seen", "weight": "size"}]


def shuffled_table(seed):
    """Return a graph's degrees, and its edges among other columns in a random order."""
    rng = np.random.default_rng(seed)
    n, m = int(rng.integers(100, 400)), int(rng.integers(2, 6))
    grow = [nx.barabasi_albert_graph, lambda n, m, seed: nx.gnm_random_graph(n, n * m, seed)]
    ends = np.array(grow[rng.integers(2)](n, m, seed).edges)
    ends = rng.permutation(ends) if rng.integers(2) else ends
    spelled = list(NODES.values())[rng.integers(3)](ends)
    columns = {"source": spelled[:, 0], "target": spelled[:, 1]}
    for name, kinds in EXTRAS.items():
        if rng.integers(3):
            columns[name] = kinds[rng.integers(len(kinds))](rng, len(ends))
    frame = pd.DataFrame(columns)[rng.permutation(list(columns))]
    return degree_counts(nx.Graph(ends.tolist())), frame


@settings(quick, max_examples=300)
@given(st.integers(0, 2**31), st.sampled_from(HEADERS), st.sampled_from(" ,\t;"), st.booleans())
def test_shuffled_columns_are_read_right_or_refused(seed, header, separator, in_memory):
    expected, frame = shuffled_table(seed)
    roles = [role for role in ("source", "target", "time") if role in frame]
    named = (
        frame.set_axis(range(frame.shape[1]), axis=1)
        if header is None
        else frame.rename(columns=header)
    )
    options = {role: named.columns.tolist()[frame.columns.get_loc(role)] for role in roles}
    with tempfile.TemporaryDirectory() as folder:
        named.to_csv(
            path := Path(folder, "t"), sep=separator, header=header is not None, index=False
        )
        data = named if in_memory else path
        try:
            assert read_degrees(data) == expected
        except ValueError as error:
            assert header != {} and "source=" in str(error)
        with suppress(ValueError):
            assert degree_counts(read_edges(data)) == expected
        assert read_degrees(data, **options) == expected
        edges = read_edges(data, **options).to_pandas()
    assert (edges[roles] == frame[roles]).all(axis=None)


def test_most_tables_that_open_with_their_ends_need_no_option():
    outcomes = []
    for seed in range(100):
        expected, frame = shuffled_table(seed)
        frame = frame[["source", "target", *frame.columns.drop(["source", "target"])]]
        try:
            outcomes.append(
                degree_counts(frame.set_axis(range(frame.shape[1]), axis=1)) == expected
            )
        except ValueError:
            outcomes.append(None)
    assert False not in outcomes and outcomes.count(None) <= 10


@pytest.mark.parametrize(
    "data",
    [
        FRAME,
        FRAME.to_numpy(),
        FRAME.to_numpy(float),
        FRAME.to_records(index=False),
        FRAME.to_dict("list"),
        FRAME.set_index(["source", "target"]).assign(weight=1),
        FRAME.set_index("source"),
        FRAME.set_axis(["a", "b"], axis=1).assign(tags=[[1]] * len(FRAME)).set_index("a"),
        FRAME.to_dict("records"),
        FRAME.astype("Int64"),
        FRAME.astype(str).astype("category"),
        pd.read_csv(io.StringIO(FRAME.set_axis(["a", "b"], axis=1).to_csv())),
        polars.from_pandas(FRAME),
        polars.from_pandas("n" + FRAME.astype(str)).lazy(),
        pyarrow.table(FRAME),
        GRAPH.edges,
        GRAPH.edges(data=True),
        list(GRAPH.edges(data=True)),
        set(GRAPH.edges),
        iter(GRAPH.edges),
        [((u, 0), (v, 0)) for u, v in GRAPH.edges],
    ],
    ids=lambda data: type(data).__name__,
)
def test_edges_in_memory(data):
    assert degree_counts(data) == EXPECTED


@pytest.mark.parametrize("kind", [nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_an_edge_view_counts_as_its_graph_does(kind):
    graph = kind([(1, 2), (1, 2), (2, 1), (3, 3), ("7", 7), (7, "7")])
    assert degree_counts(graph.edges) == degree_counts(graph)
    assert degree_counts(graph.edges).directed == graph.is_directed()


@pytest.mark.parametrize("b", [Linear(epsilon=1), Power(alpha=0.5, epsilon=1), lambda k: 1 + k**3])
@pytest.mark.parametrize("m", [1, 1.5, 3])
def test_the_output_of_gpa_edges(b, m):
    edges = gpa_edges(2000, b, m, seed=1)
    assert degree_counts(edges, degree="in") == degree_counts(nx.DiGraph(edges.tolist()))


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("timestamp,user_a,user_b", "{t},{u},{v}"),
        ("id,who,whom", "{i},{u},{v}"),
        ("src_ip,src_port,dst_ip", "10.0.0.{u},{t},10.0.0.{v}"),
        ("time a b", "2020-01-05 10:00:00 {u} {v}"),
        ("", "{t} {u} {v}"),
        ("", "0.{t} {u} {v}"),
        ("", "{u} {v} {v}"),
        ("", "{u} {v} {i}"),
        ("", "#t{u} #t{v}"),
        (" source target", "{i} {u} {v}"),
        ("s,t,capacity", "{u},{v},{i}"),
        ("artist,label,sold", "{u},{v},7"),
        ("t,i,j", "{i},{u},{v}"),
        ("j,k", "{u},{v}"),
        ("Link type list", "{u} {v} 3"),
        ("follower,friend,posts", "1234567{u:03},1234567{v:03},{u}"),
        ("person1,person2,from,to", "{u},{v},1990,1999"),
    ],
)
def test_the_ends_are_found_among_other_columns(read, header, row):
    rows = [row.format(i=i, u=u, v=v, t=16 * 10**8 + i) for i, (u, v) in enumerate(GRAPH.edges)]
    assert read("\n".join([header, *rows])) == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        DEGREES.reset_index().set_axis([0, 1], axis=1).to_csv(index=False),
        DEGREES.sort_values().to_csv(),
        DEGREES.sample(frac=1, random_state=1).to_csv(sep=" ", header=False),
        "".join(f"{degree} n{node}\n" for node, degree in DEGREES.items()),
        "".join(f"{node} {degree}\n" for node, degree in enumerate(DEGREES.tolist() * 20)),
    ],
    ids=range(5),
)
def test_a_column_with_no_repeats_may_list_nodes(read, text):
    with pytest.raises(ValueError, match="kind='degrees'"):
        read(text)


def test_a_tree_is_edges_though_it_lists_each_node_once():
    rng = np.random.default_rng(1)
    edges = rng.permutation(rng.permutation(500)[gpa_edges(500, Linear(epsilon=1), seed=1)])
    assert degree_counts(edges) == degree_counts(nx.Graph(edges.tolist()))


def test_konect_removals_and_repeats(saved):
    rows = "2 1 +1 5\n1 2 -1 9\n3 1 +1 7\n3 1 -1 6\n4 1 +1 1\n4 1 -1 2\n4 1 +1 3\n"
    edges = read_edges(saved("% sym dynamic\n" + rows))
    assert edges.to_pandas().to_numpy().tolist() == [[3, 1, 7], [4, 1, 3]]
    assert "3 rows with -1, and the 2 edges" in repr(edges)
    assert table(read_degrees(saved("% sym dynamic\n" + rows))) == {0: 1, 1: 2, 2: 1}
    with pytest.raises(ValueError, match=r"line 3 .* \+1 or -1"):
        read_degrees(saved("% asym dynamic\n1 2 1\n1 3 2\n"))
    counted = saved("% asym positive\n2 1 5 10\n3 1 2 20\n")
    assert table(read_degrees(counted, multigraph=True)) == {0: 2, 7: 1}
    assert table(read_degrees(counted)) == {0: 2, 2: 1}
    assert read_edges(counted).time.tolist() == [10] * 5 + [20] * 2
    assert len(read_edges(saved("% asym posweighted\n2 1 5\n3 1 2\n"))) == 2
    with pytest.raises(ValueError, match="memory"):
        read_edges(saved(f"% asym positive\n2 1 {10**13}\n"))


def test_every_line_is_used_or_noted(read):
    counts = read("# about\nfrom to\n2 1\n#3 1\n007 1\n7 2\n  % more\n5 -1\n")
    assert table(counts) == {0: 1, 2: 3}
    assert counts.notes[:4] == (
        "read 4 edges from columns 'from' and 'to'",
        "skipped 3 lines of comments",
        "took '007' and '7' for one node",
        "took the target -1 for no node, in 1 row",
    )


def test_lines_that_quotes_swallow_and_late_cells_are_noted(read, saved):
    rows = 'from\tto\tnote\na\tb\t"cut\na\tc\tfine\na\td\t"cut\n'
    assert "took 2 lines for parts of quoted cells" in repr(read(rows))
    late = saved("% asym positive\n" + "2 1\n" * 300 + "3 1 5\n")
    assert "did not read the last cells of 1 line" in repr(read_edges(late))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (FRAME.to_csv(index_label=False), "one column too few"),
        ("account,shop,sum\n" + "".join(f"{10**9 + u},{v},9\n" for u, v in GRAPH.edges), "source="),
        ("from,to\n1.23457e+06,1\n", "rounded"),
        (FRAME.value_counts(), "counts by pair"),
        (FRAME.astype(np.float32) + 2**25, "float32"),
    ],
    ids=range(5),
)
def test_doubtful_tables_are_refused(saved, data, message):
    with pytest.raises(ValueError, match=message):
        degree_counts(saved(data) if isinstance(data, str) else data)


def test_options_settle_the_layout(read):
    star = {1: 3, 3: 1}
    assert table(read("a:b\na:c\na:d\n", sep=":")) == star
    assert table(read("1::2::5\n1::3::4\n1::4::4\n", sep="::")) == star
    assert table(read("# a,b\n5,6\n5,7\n5,8\n", header=True)) == star
    assert table(read("x y\tb\nx y\tc\nx y\td\n", sep="tab")) == star
    assert table(read("0,1\n5,6\n5,7\n5,8\n", header=True)) == star
    assert "header=True" in repr(read("0,1\n5,6\n5,7\n5,8\n"))
    assert table(read("1 2\n3 4\n5 6\n5 7\n5 8\n", header=1)) == star
    assert table(read("to from\nto be\nto go\n", header=False)) == star
    assert table(read("Mail\nAt;By;For\nx;a;b\ny;a;c\nz;a;d\n", source="by", target="FOR")) == star
    assert table(read("from,to\n1,0\n2,0\n3,0\n", source="to", degree="out")) == {0: 3, 3: 1}
    assert table(read("ü a\nü b\nü c\n".encode("utf-16"), encoding="utf-16")) == star


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"source": "sender"}, "source='sender' names no columns; pass 'from', 'to'"),
        ({"target": 2}, "from 0 to 1"),
        ({"source": 0, "target": "from"}, "two columns"),
        ({"source": -1}, "at least 0"),
        ({"source": 0, "kind": "counts"}, "is for edges"),
        ({"sep": 1}, "must be a mark"),
        ({"encoding": "klingon"}, "unknown encoding"),
    ],
)
def test_wrong_options_are_named(read, options, message):
    with pytest.raises(ValueError, match=message):
        read("from,to\n1,2\n", **options)


def test_ids_are_told_apart_whatever_their_length_or_hash(read, monkeypatch):
    rows = "hub a\n" * 300 + "".join(f"hub {'x' * size}{n}\n" for size in (20, 200) for n in "12")
    assert table(read(rows)) == {1: 5, 5: 1}
    monkeypatch.setattr(ids, "_BATCH", 1)
    monkeypatch.setattr(ids, "_hashes", lambda words: np.zeros(len(words), np.uint64))
    assert table(read("a b\na c\na d\n")) == {1: 3, 3: 1}
    with pytest.raises(ValueError, match=r"row 1 .* rounded"):
        degree_counts(pd.DataFrame({"source": [1, 1e18], "target": [2, 2]}))


@needs_data
def test_files_that_invite_a_misreading():
    for name, facts in json.loads((DATA / "misreads" / "expected.json").read_text()).items():
        try:
            counts = read_degrees(DATA / "misreads" / name, **facts.get("options", {}))
        except ValueError:
            assert facts["may_refuse"], name
            continue
        found = counts.n_nodes, counts.degrees @ counts.counts, counts.degrees[-1]
        assert found == (facts["nodes"], facts["degree_sum"], facts["largest"]), name
