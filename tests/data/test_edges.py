"""`Edges` and `read_edges`: labels, order and times."""

import datetime
import pickle

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nx_gpa import Edges, Linear, degree_counts, gpa_graph, read_degrees, read_edges
from tests.data.reference import DATA, edge_lists, needs_data, quick, table

DAYS = np.array(["2020-01-05", "2020-02-13", "1999-12-01"], "datetime64[s]")
RATINGS = "userId,movieId,rating\n1,1,4.5\n1,2,3.0\n1,3,5.0\n"


def with_times(saved, times, **options):
    rows = "".join(f'a;{end};"{time}"\n' for end, time in zip("bcd", times, strict=True))
    return read_edges(saved(f"from;to;date\n\n{rows}"), **options).time


@quick
@given(edge_lists, st.booleans(), st.sampled_from([int, "n{}".format, lambda node: (node, "x")]))
def test_edges_keep_labels_order_and_times(pairs, directed, spell):
    rows = [(spell(u), spell(v), 10 * at) for at, (u, v) in enumerate(pairs)]
    edges = pickle.loads(pickle.dumps(Edges(*zip(*rows, strict=True), directed=directed)))
    assert list(edges.to_pandas().itertuples(index=False, name=None)) == rows
    expected = (nx.MultiDiGraph if directed else nx.MultiGraph)()
    expected.add_weighted_edges_from(rows, "time")
    graph, twin = edges.to_networkx(), edges.to_igraph()
    assert nx.utils.graphs_equal(type(expected)(graph), expected)
    assert graph.is_multigraph() == twin.has_multiple()
    assert twin.es["time"] == [row[2] for row in rows]
    assert dict(zip(twin.vs["name"], twin.degree(), strict=True)) == dict(expected.degree)
    simple = (nx.DiGraph if directed else nx.Graph)(expected)
    assert degree_counts(edges) == degree_counts(simple)
    assert len(edges) == len(edges.source) == len(rows)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 2], [3]), "one length; got 2, 1"),
        (([1, None], [3, 4]), "row 1 .* lacks a source"),
        (([1, 2], [3, 4], [5, np.nan]), "row 1 .* lacks a time"),
        (([1, 2], [3, 4], [5, np.inf]), "row 1 .* 'inf'"),
    ],
)
def test_broken_edges_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        Edges(*arguments)


def test_labels_are_integers_unless_that_would_change_them(saved):
    assert read_edges(saved("10 2.0\n10 3\n")).target.tolist() == [2, 3]
    assert read_edges(saved("10 02134\n10 3\n")).target.tolist() == ["02134", "3"]
    assert read_edges(pd.DataFrame({"from": ["1"], "to": ["2"]})).target.tolist() == ["2"]
    latin = saved("Zoë a\nZoë b\n".encode("cp1252"))
    with pytest.raises(ValueError, match=r"not UTF-8 .* encoding"):
        read_edges(latin)
    assert read_edges(latin, encoding="cp1252").source[0] == "Zoë"


@pytest.mark.parametrize(
    "times",
    [
        ["2020-01-05", "2020-02-13 00:00", "1999-12-01T00:00:00"],
        ["2020-01-05T01:00+01:00", "2020-02-13T00:00Z", "1999-11-30T19:00-05:00"],
        ["05/01/2020", "13/02/2020", "01/12/1999"],
        ["1/5/20", "2/13/20", "12/1/99"],
        ["5.1.2020 00:00", "13.2.2020 00:00", "1.12.1999 00:00"],
        ["1/5/2020 12:00 AM", "2/13/2020 12:00 AM", "12/1/1999 12:00 AM"],
        ["2020/1/5", "2020/2/13", "1999/12/1"],
        ["5 Jan 2020", "February 13, 2020", "01-Dec-1999"],
        [20200105, 20200213, 19991201],
    ],
)
def test_dates_in_any_spelling(saved, times):
    assert (with_times(saved, times) == DAYS).all()


def test_times_in_memory_and_as_numbers(saved):
    zoned = pd.Series(DAYS).dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")
    dates = [datetime.date.fromisoformat(str(day)[:10]) for day in DAYS]
    for times in DAYS, zoned, dates, pd.Series(DAYS).dt.to_period("D"):
        assert (Edges([1, 2, 3], [0, 0, 0], times).time == DAYS).all()
    assert with_times(saved, ["1,5", "2", "-3,25"]).tolist() == [1.5, 2, -3.25]
    assert with_times(saved, [2**60 + 1, 1, 2]).tolist() == [2**60 + 1, 1, 2]
    assert with_times(saved, ["", "x", "y"], time=False) is None
    split = read_edges(saved("1 2 2020-01-05 10:30:00\n1 3 2020-01-05 11:00:00\n")).time
    assert split[1] - split[0] == np.timedelta64(30, "m")
    assert read_edges(saved("1 2 1999\n1 3 2004\n")).time.tolist() == [1999, 2004]
    assert read_edges(saved("1 2 1\n1 3 5\n")).time is None


@pytest.mark.parametrize(
    ("times", "message"),
    [
        (["01/01/2020", "05/01/2020", "01/12/1999"], "line 4 .* day or the month .* dayfirst=True"),
        (["13/01/2020", "14/01/2020", "01/15/2020"], "line 5 .* the day should come first"),
        (["2020-01-05", "", "2020-01-07"], "line 4 .* lacks a time"),
        (["2020-01-05", "2020-02-30", "2020-01-07"], "line 4 .* cannot be read"),
        (["2020-01-05", "2020", "soon"], "line 4 .* others are dates"),
        (["5", "6", "NA"], "line 5 .* no number or date"),
        (["1,234", "5", "6"], "line 3 .* no number or date"),
    ],
)
def test_unclear_times_name_their_line(saved, times, message):
    with pytest.raises(ValueError, match=message):
        with_times(saved, times)


@pytest.mark.parametrize(
    "text",
    [
        "from,to,day,timestamp\n1,2,15,2020-01-15 15:00\n",
        "from,to,time,date\n1,2,3:00 PM,2020-01-15\n",
        "who,whom,seen\na,b,2020-01-15 15:00\n",
        "1 2 1/15/2020 03:00:00 PM\n",
        "from,to,when\n1,2,2020-01-15 17:00:00 GMT+2\n",
    ],
)
def test_a_time_in_several_cells(saved, text):
    assert read_edges(saved(text)).time[0] == np.datetime64("2020-01-15T15:00")


def test_times_are_found_wherever_they_are(saved):
    parts = read_edges(saved("from,to,day,month,year\n1,2,5,1,2020\n"))
    assert parts.time[0] == DAYS[0]
    graph = nx.barabasi_albert_graph(50, 2, 1)
    nx.set_edge_attributes(graph, 16 * 10**8, "time")
    rows = "".join(f"{16 * 10**8} {u} {v}\n" for u, v in graph.edges)
    for data in graph.edges(data=True), graph.edges(data="time"), saved(rows):
        assert read_edges(data).time.tolist() == [16 * 10**8] * 96


def test_igraphs_names_come_back(tmp_path):
    edges = Edges(["Ann", "Bo"], ["Cy", "Cy"], [1, 2])
    edges.to_igraph().write_graphml(str(tmp_path / "g"))
    assert set(read_edges(tmp_path / "g").nodes) == {"Ann", "Bo", "Cy"}


def test_dayfirst_settles_the_order(saved):
    times = ["05/01/2020"] * 3
    assert with_times(saved, times, dayfirst=True)[0] == DAYS[0]
    assert with_times(saved, times, dayfirst=False)[0] == np.datetime64("2020-05-01")


@pytest.mark.parametrize("write", [nx.write_gml, nx.write_graphml, nx.write_gexf])
def test_graph_files_give_labels_times_and_sides(tmp_path, write):
    graph = nx.Graph()
    graph.add_nodes_from(["Zoë", "b", "c"], bipartite=1)
    graph.add_nodes_from(["hub", "alone"], bipartite=0)
    graph.add_edges_from(
        (end, "hub", {"year": 1990 + at, "seen": at}) for at, end in enumerate(["Zoë", "b", "c"])
    )
    write(graph, path := tmp_path / "graph")
    edges = read_edges(path)
    assert edges.to_pandas().to_numpy().tolist() == [
        ["hub", "Zoë", 1990],
        ["hub", "b", 1991],
        ["hub", "c", 1992],
    ]
    assert dict(edges.to_networkx().nodes("bipartite")) == dict(graph.nodes("bipartite"))
    assert read_edges(path, time="seen").time.tolist() == [0, 1, 2]
    assert table(read_degrees(path, degree="out")) == {0: 1, 3: 1}
    with pytest.raises(ValueError, match="no edge has the attribute time='born'"):
        read_edges(path, time="born")


def test_a_graph_from_a_file_has_the_files_degrees(saved):
    for text in "% asym\n% 4 5 5\n1 2\n2 1\n2 4\n4 2\n", "% asym\n% 2 5 5\n1 2\n4 2\n", RATINGS:
        edges, expected = read_edges(saved(text)), read_degrees(saved(text))
        assert bool(edges.directed) == expected.directed
        for data in edges, edges.to_networkx(), edges.to_igraph():
            assert degree_counts(data) == expected


def test_two_sides_are_never_pooled_without_a_word(saved):
    star = nx.complete_bipartite_graph(1, 3)
    typed = igraph.Graph.Bipartite([True, False, True, True], [(0, 1), (1, 2), (3, 1)])
    given = Edges([1, 1, 1], [1, 2, 3], bipartite=True)
    for data in star, star.edges, typed, saved(RATINGS), given:
        assert table(degree_counts(data)) == {1: 3, 3: 1}
        assert "both sides are pooled" in repr(degree_counts(data))
        assert table(degree_counts(data, degree="out")) == {3: 1}
        assert table(degree_counts(data, degree="in")) == {1: 3}
    assert read_degrees(saved(RATINGS), bipartite=False).n_nodes == 3
    assert read_degrees(saved("1 1\n1 2\n1 3\n"), bipartite=True).n_nodes == 4
    assert "pooled" in repr(degree_counts(star.to_directed()))
    assert "bipartite=True" in repr(degree_counts([(f"u{n}", f"m{n // 2}") for n in range(40)]))
    typed.add_edge(0, 2)  # An edge within one type shows that the types are no sides.
    assert degree_counts(typed).notes == ()


def test_edges_can_start_a_graph():
    for start in Edges(["b", "c"], ["a", "a"]), [("b", "a"), ("c", "a")]:
        graph = gpa_graph(9, Linear(epsilon=1), seed=1, initial_graph=start)
        assert graph.is_directed() and graph.has_edge("c", "a") and len(graph) == 9


@needs_data
@pytest.mark.parametrize(
    ("name", "nodes", "n_edges", "first_time"),
    [
        ("college.txt.gz", 1899, 59835, 1082040961),
        ("bitcoin-otc.csv.gz", 5881, 35592, 1289241911.72836),
        ("facebook-wall.txt.gz", 45813, 183412, 1098489762),
        ("routeviews.txt.gz", 33804, 94993, 19369440),
        ("movielens.csv.gz", 610 + 9724, 100836, 964982703),
        ("hep-th.csv.gz", 27770, 352807, None),
        ("scotus.csv.gz", 25417, 216738, None),
    ],
)
def test_public_dated_files(name, nodes, n_edges, first_time):
    edges = read_edges(DATA / "dated" / name)
    assert (len(edges.nodes), len(edges)) == (nodes, n_edges)
    has_header = name.startswith(("college", "movielens", "hep", "scotus"))
    plain = pd.read_csv(
        DATA / "dated" / name, sep="," if "csv" in name else " ", header=0 if has_header else None
    )
    assert (edges.source == plain.iloc[:, 0]).all() and (edges.target == plain.iloc[:, 1]).all()
    assert first_time == (None if edges.time is None else edges.time[0])
    assert edges.time is None or (edges.time == plain.iloc[:, -1]).all()
    assert degree_counts(edges) == read_degrees(DATA / "dated" / name)
