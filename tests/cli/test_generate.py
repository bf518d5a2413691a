import io
import os
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy import stats

import nx_gpa
from nx_gpa.cli import edge_list, main
from tests.cli.running import QUICK, run

pytestmark = pytest.mark.usefixtures("empty_folder")


@pytest.mark.parametrize(
    ("flags", "b"),
    [
        ("", nx_gpa.Linear(epsilon=1)),
        ("--uniform", nx_gpa.Uniform()),
        ("--alpha 0.5 --epsilon 2", nx_gpa.Power(alpha=0.5, epsilon=2)),
        ("--k0 3 --beta 0.1", nx_gpa.PowerLinear(alpha=1, epsilon=1, k0=3, beta=0.1)),
    ],
)
def test_the_edges_are_those_of_the_library(flags, b, monkeypatch):
    monkeypatch.setattr(edge_list, "_BLOCK", 64)
    text = run(f"generate -n 1.2e3 -m 2 --seed 5 {flags}").stdout
    assert text.startswith("% asym unweighted\n% 2396 1200 1200\n")
    edges = np.loadtxt(io.StringIO(text), int, comments="%")
    assert np.array_equal(edges - 1, nx_gpa.gpa_edges(1200, b, 2, seed=5))


@pytest.mark.parametrize(
    ("name", "flags", "directed", "total"),
    [
        ("g.txt", "-m 0.5", True, 50),
        ("g.gz", "-m 0", True, 0),
        ("g.bz2", "--undirected", False, 200),
        ("g.graphml", "-m 0.5", True, 50),
        ("g.gml.gz", "--undirected", False, 200),
        ("g.net", "-m 0.5", True, 50),
        ("g.csv", "", True, 100),
        ("g.tsv", "--undirected", False, 200),
        ("g.XZ", "-m 2 --internal 1 --multigraph", False, 594),
    ],
)
def test_a_list_reads_back_with_its_direction_and_isolated_nodes(name, flags, directed, total):
    run(f"generate -n 101 {flags} --seed 1 -o {name}")
    counts = nx_gpa.read_degrees(name, multigraph=True)
    assert (counts.n_nodes, counts.directed) == (101, directed)
    assert counts.degrees @ counts.counts == total


def test_other_programs_read_the_format_that_the_name_says():
    expected = set(map(tuple, nx_gpa.gpa_edges(50, nx_gpa.Linear(epsilon=1), seed=1).tolist()))
    for name in ("g.graphml", "g.csv"):
        run(f"generate -n 50 --seed 1 -o {name}")
    assert {(int(u[1:]), int(v[1:])) for u, v in nx.read_graphml("g.graphml").edges} == expected
    assert set(map(tuple, pd.read_csv("g.csv")[["Source", "Target"]].to_numpy() - 1)) == expected


@pytest.mark.parametrize(
    ("flags", "message"), [("-o g.gexf.gz", "not written"), ("-m 0.3 -o g.csv", "lose the nodes")]
)
def test_a_format_that_cannot_hold_the_graph_is_refused(flags, message):
    assert message in run(f"generate -n 50 --seed 1 {flags}", 1).stderr
    assert not os.listdir()


def test_the_header_marks_a_multigraph_and_keeps_the_seed():
    text = run("generate -n 50 -m 3 --multigraph").stdout
    kind, _, origin = text.splitlines()[:3]
    assert kind == "% asym positive"
    assert run(f"generate -n 50 -m 3 --multigraph --seed {origin.split()[-1]}").stdout == text


@pytest.mark.parametrize("direction", ["--directed", "--undirected"])
def test_a_look_alike_of_a_saved_fit(folder, direction):
    run(f"fit g.txt {QUICK} {direction} --save fit.npz")
    run("generate --fit fit.npz -n 700 --seed 2 -o twin.txt")
    twin = nx_gpa.read_degrees("twin.txt")
    expected = nx_gpa.degree_counts(nx_gpa.load_fit("fit.npz").generate(700, seed=2))
    assert twin == expected and twin.directed == (direction == "--directed")


def test_an_interrupted_write_leaves_the_old_file(folder, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    before = (folder / "g.txt").read_bytes()
    monkeypatch.setattr(edge_list, "_spell_backwards", interrupt)
    assert run("generate -n 50 -o g.txt", 130).output == ""
    assert [path.read_bytes() for path in folder.iterdir()] == [before]


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("--age power:-1 --closure 0.5", {"age": lambda age: 1 / age, "closure": 0.5}),
        ("--age Window:9 --fitness gamma:2", {"age": lambda a: a < 10, "fitness": stats.gamma(2)}),
        ("--age exponential:5", {"age": lambda age: np.exp(-age / 5)}),
        ("--fitness f.txt", {"fitness": np.arange(1, 201) / 4}),
    ],
)
def test_effects_are_those_of_the_library(flags, options):
    np.savetxt("f.txt", np.arange(1, 201) / 4)
    run(f"generate -n 200 -m 2 --seed 5 {flags} -o g.graphml")
    ours = nx.convert_node_labels_to_integers(nx.read_graphml("g.graphml"))
    theirs = nx_gpa.gpa_graph(200, nx_gpa.Linear(epsilon=1), 2, 5, **options)
    assert ours.edges == theirs.edges
    fitnesses = (nx.get_node_attributes(graph, "fitness") for graph in (ours, theirs))
    assert next(fitnesses) == pytest.approx(next(fitnesses))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--age 0.5", "must be like power:-0.5"),
        ("--age power:x", "not a number"),
        ("--age exponential:0", "is nan at age 1"),
        ("--fitness nothing", "must be a file, or a distribution"),
        ("--fitness beta:1", "as in beta:a,b"),
        ("--fitness gamma:-1", "as in gamma:a"),
        ("--fitness f.txt", "one number alone on each line"),
        ("--fitness f.txt -o f.txt", "it is the input"),
        ("--closure 2", "--closure is a chance"),
    ],
)
def test_bad_effects_are_named(flags, message):
    Path("f.txt").write_text("fitness\n1\n")
    result = CliRunner().invoke(main, f"generate -n 20 {flags}", catch_exceptions=False)
    assert result.exit_code
    assert message in result.stderr
