import multiprocessing
import os
import signal

import joblib
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import nx_gpa
from nx_gpa import batch, fit_many, workers
from nx_gpa.support.threads import thread_count
from tests.cluster import dask_client  # noqa: F401

QUICK = {"family": "linear", "min_degree": 0, "finite_size": False, "draws": 400, "seed": 1}
GRAPH = nx.barabasi_albert_graph(500, 2, seed=1)


@pytest.fixture
def networks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    nx.write_edgelist(GRAPH, "graph.edges")
    (tmp_path / "bad.edges").write_text("1 2\n2 3\n3\n")
    return {
        "graph": GRAPH,
        "ring": nx.cycle_graph(30),
        ("file", 1): "graph.edges",
        "bad": "bad.edges",
        "absent": "absent.edges",
        "no data": None,
    }


def test_each_network_gets_a_row_and_a_failure_says_why(networks):
    many = fit_many(networks, n_jobs=1, **QUICK)
    assert list(many.table.index) == list(networks)
    assert list(many.fits) == ["graph", ("file", 1)]
    alone, row = nx_gpa.fit_preference(GRAPH, **QUICK), many.table.loc["graph"]
    assert tuple(row[["gamma", "gamma_lower", "gamma_upper"]]) == alone.interval("gamma")
    assert list(row[["nodes", "directed", "family", "fits"]]) == [500, False, "linear", True]
    assert many.table.epsilon.iloc[2] == row.epsilon
    errors = many.table.error
    assert "regular" in errors["ring"] and many.table.nodes["ring"] == 30
    assert errors["bad"].startswith("line 3 ")
    assert errors["absent"] == "No such file or directory"
    assert errors["no data"].startswith("data must be")
    assert "2 of 6 networks fitted" in repr(many) and "bad: line 3" in repr(many)


def test_results_are_the_same_on_processes_and_threads(networks):
    handler = signal.getsignal(signal.SIGINT)
    expected = fit_many(networks, n_jobs=1, **QUICK).table
    pd.testing.assert_frame_equal(fit_many(networks, n_jobs=2, **QUICK).table, expected)
    assert signal.getsignal(signal.SIGINT) is handler
    with joblib.parallel_config("threading", n_jobs=2):
        pd.testing.assert_frame_equal(fit_many(networks, **QUICK).table, expected)


def test_the_multiprocessing_backend(networks, monkeypatch):
    # A fork of a process with threads may hang, and newer Pythons warn of it.
    monkeypatch.setattr(joblib.parallel, "DEFAULT_MP_CONTEXT", multiprocessing.get_context("spawn"))
    with joblib.parallel_config("multiprocessing", n_jobs=2):
        assert list(fit_many(networks, **QUICK).fits) == ["graph", ("file", 1)]


def test_reading_options_reach_files_and_tables(tmp_path):
    frame = nx.to_pandas_edgelist(GRAPH, "a", "b").assign(source=1, target=2)
    frame.to_csv(tmp_path / "g.csv")
    data = {"file": tmp_path / "g.csv", "table": frame, "graph": GRAPH}
    many = fit_many(data, source="a", target="b", **QUICK)
    assert many.table.nodes.tolist() == [500] * 3 and many.table.gamma.nunique() == 1
    assert len(fit_many(tmp_path, source="a", target="b", **QUICK).fits) == 1


def test_the_same_call_runs_on_a_dask_cluster(dask_client, networks):  # noqa: F811
    with joblib.parallel_config("dask"):
        many = fit_many(networks, **QUICK)
    pd.testing.assert_frame_equal(many.table, fit_many(networks, n_jobs=1, **QUICK).table)
    assert any(dask_client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_paths_name_themselves_and_the_seed_is_kept(networks):
    many = fit_many(["graph.edges"], directed=True, **QUICK | {"seed": np.random.default_rng(1)})
    assert many.table.degree.to_dict() == {"graph.edges": "in"}
    again = fit_many(["graph.edges"], directed=True, **QUICK | {"seed": many.table.seed.iloc[0]})
    pd.testing.assert_frame_equal(again.table, many.table)
    assert fit_many([]).table.columns.equals(many.table.columns)


@pytest.mark.parametrize(
    "option",
    [
        {"familly": "linear"},
        {"family": "cubic"},
        {"draws": 3},
        {"min_degree": "low"},
        {"offset": -1},
        {"kind": "rows"},
        {"degree": "both"},
        {"seed": -1},
        {"n_jobs": 0},
        {"n_jobs": 1.5},
    ],
    ids=str,
)
def test_bad_options_fail_before_any_work(option):
    degrees = iter([1, 2, 3])
    with pytest.raises((TypeError, ValueError), match=next(iter(option))):
        fit_many({"a": degrees}, **option)
    assert next(degrees) == 1


@pytest.mark.parametrize("data", ["a.txt", [GRAPH], nx.path_graph("abc"), 3])
def test_unnamed_networks_are_refused(data):
    with pytest.raises(TypeError, match="mapping of names"):
        fit_many(data)


def test_a_worker_gets_counts_and_one_thread_and_survives_any_error(monkeypatch):
    def fail(data, **options):

        raise RuntimeError(type(data).__name__, thread_count())

    monkeypatch.setattr(batch, "fit_preference", fail)
    assert fit_many({"a": GRAPH}).table.error["a"] == "RuntimeError('DegreeCounts', 1)"


def test_the_default_number_of_jobs(tmp_path, monkeypatch):
    monkeypatch.setattr(joblib, "cpu_count", lambda: 8)
    path = tmp_path / "large"
    assert workers._job_count(None, [path] * 2) == 1
    assert workers._job_count(None, [path] * 20) == 8
    with joblib.parallel_config(n_jobs=3):
        assert workers._job_count(None, [path] * 20) == 3
    path.touch()
    os.truncate(path, 10**8)
    assert workers._job_count(None, [path] * 2) == 2


def test_one_warning_and_one_bar_for_all_fits(monkeypatch, capsys):
    monkeypatch.setattr(nx_gpa.Fit, "converged", False)
    with pytest.warns(nx_gpa.GPAWarning, match="2 of 2 fits") as caught:
        many = fit_many({"a": GRAPH, "b": GRAPH}, progress=True, **QUICK)
    assert len(caught) == 1 and not many.table.converged.any()
    output = capsys.readouterr()
    assert not output.out and output.err.count("Fitting:   0%") == 1
