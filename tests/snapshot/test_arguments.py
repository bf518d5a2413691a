"""What fit_preference takes and refuses, and how it behaves while it runs."""

import _thread
import random
import threading

import igraph
import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import nx_gpa
from nx_gpa.inference import chains, diagnostics
from nx_gpa.snapshot.data import arrival_degree
from nx_gpa.support.threads import one_thread

COUNTS = nx_gpa.gpa_degrees(500, nx_gpa.Linear(epsilon=2), 2, seed=1)
QUICK = {"family": "linear", "min_degree": 0, "draws": 400}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "at least 10 nodes|no nodes|empty"),
        ([4] * 500, "regular"),
        (nx.random_regular_graph(3, 100, seed=1), "regular"),
        (nx.path_graph(3), "at least 10 nodes"),
        (nx.star_graph(500), "3 different degrees"),
        ([1, 2, 3, -1] * 5, "at least 0"),
        ([1, 2, 3, 2.5] * 5, "whole"),
        ([1, 2, 3, np.nan] * 5, "whole|missing"),
        ([1, 2, 3] * 50 + [1e12], "at most"),
        (nx.degree_histogram(nx.barabasi_albert_graph(3000, 2, seed=1)), "DegreeCounts"),
    ],
)
def test_data_that_cannot_be_fitted(data, message):
    with pytest.raises(ValueError, match=message):
        nx_gpa.fit_preference(data)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"family": "Linear"}, ValueError, "'power-linear'"),
        ({"min_degree": "best"}, ValueError, "auto"),
        ({"min_degree": 10_000}, ValueError, "lower min_degree"),
        ({"offset": 10_000}, ValueError, "lower"),
        ({"offset": -1}, ValueError, "at least 0"),
        ({"draws": 5}, ValueError, "at least 100"),
        ({"tree": "no"}, ValueError, "tree"),
        ({"seed": "x"}, TypeError, "seed"),
        ({"priors": {"alpha": stats.expon()}}, TypeError, "Priors"),
        ({"xmin": 3}, TypeError, "xmin"),
        ({"family": "power", "finite_size": True}, ValueError, "heavy tails"),
        ({"family": "smooth", "tree": True}, ValueError, "tree=True is for rules with a formula"),
        ({"family": "smooth", "priors": nx_gpa.Priors.paper()}, ValueError, "priors is for"),
        ({"min_degree": 2, "finite_size": True}, ValueError, "k = 0"),
        (
            {"family": "power", "priors": nx_gpa.Priors(alpha=stats.uniform(2, 1))},
            ValueError,
            "<= 1",
        ),
    ],
)
def test_bad_options(options, error, message):
    with pytest.raises(error, match=message):
        nx_gpa.fit_preference(COUNTS, **options)


@pytest.mark.parametrize(
    "prior",
    [{"alpha": 1.0}, {"alpha": stats.expon}, {"k0": stats.expon()}, {"beta": stats.poisson(1)}],
)
def test_priors_must_be_frozen_and_of_the_right_kind(prior):
    with pytest.raises(TypeError, match="frozen"):
        nx_gpa.Priors(**prior)


def test_draws_stay_within_the_users_priors():
    priors = nx_gpa.Priors(alpha=stats.uniform(0.2, 0.1), k0=stats.randint(7, 8))
    fit = nx_gpa.fit_preference(COUNTS, priors=priors, min_degree=0, seed=1)
    assert list(fit.formulas) == ["power-linear"]
    assert "linear" not in fit.families
    assert 0.2 <= fit.draws["alpha"].min() < fit.draws["alpha"].max() <= 0.3
    assert set(fit.draws["k0"].ravel()) == {7}


def test_empty_priors_are_the_default_ones():
    counts = nx_gpa.gpa_degrees(1000, nx_gpa.Linear(epsilon=0.1), 2, seed=1)
    options = QUICK | {"seed": 1}
    fit, same = (
        nx_gpa.fit_preference(counts, priors=p, **options) for p in (None, nx_gpa.Priors())
    )
    assert fit.finite_size == same.finite_size == 1000
    assert (fit.settings, fit.interval("xi")) == (same.settings, same.interval("xi"))


def test_the_papers_priors_let_the_bend_lie_beyond_the_data():
    fit = nx_gpa.fit_preference(COUNTS, family="power-linear", priors=nx_gpa.Priors.paper(), seed=1)
    assert COUNTS.degrees[-1] < fit.draws["k0"].max() <= 10_000


@pytest.mark.parametrize(
    ("data", "offset"),
    [
        (nx.barabasi_albert_graph(2000, 10, seed=1), 10),
        (igraph.Graph(list(nx.barabasi_albert_graph(2000, 3, seed=1).edges)), 3),
        (nx_gpa.gpa_graph(2000, nx_gpa.Uniform(), 3, seed=1), 0),
        (nx_gpa.DegreeCounts([0, 3, 4, 9], [60, 9000, 4000, 3000]), 3),
        (nx_gpa.DegreeCounts([1, 4, 5, 9], [2, 500, 200, 30]), 4),
        (nx_gpa.DegreeCounts([4, 5, 6], [500, 100, 10], degree="total", directed=False), 2),
    ],
)
def test_offset(data, offset):
    assert arrival_degree(nx_gpa.degree_counts(data)) == offset


def test_a_seed_gives_the_same_fit_on_any_number_of_threads():
    python_state, numpy_state = random.getstate(), np.random.get_state()[1].copy()  # noqa: NPY002
    first = nx_gpa.fit_preference(COUNTS)
    with one_thread():
        second = nx_gpa.fit_preference(COUNTS, seed=first.seed)
    for name, draws in first.draws.items():
        assert np.array_equal(draws, second.draws[name])
    assert random.getstate() == python_state
    assert np.array_equal(np.random.get_state()[1], numpy_state)  # noqa: NPY002


def test_a_run_that_does_not_converge_is_extended_and_says_so(monkeypatch):
    efforts, warm_up = [], chains.warm_up
    monkeypatch.setattr(chains, "warm_up", lambda *a: efforts.append(a[-1]) or warm_up(*a))
    monkeypatch.setattr(diagnostics, "LEAST_ESS_SHARE", 50)
    with pytest.warns(nx_gpa.GPAWarning, match="not converged"):
        fit = nx_gpa.fit_preference(COUNTS, seed=1, **QUICK)
    assert max(efforts) > 1
    assert not fit.converged
    assert repr(fit).startswith("NOT CONVERGED")


def test_ctrl_c_stops_the_workers(monkeypatch):
    propose, workers, finished = chains.propose, [], []

    def interrupted(target, mixture, rng, size):
        workers.append(threading.current_thread())
        if len(workers) == 1:
            _thread.interrupt_main()
        for _ in range(20_000):
            propose(target, mixture, rng, size)
        finished.append(True)

    monkeypatch.setattr(chains, "propose", interrupted)
    with pytest.raises(KeyboardInterrupt):
        nx_gpa.fit_preference(COUNTS, seed=1, **QUICK)
    for worker in workers:
        worker.join()
    assert not finished


def test_progress_goes_to_stderr_only_when_wanted(capsys):
    nx_gpa.fit_preference(COUNTS, seed=1, **QUICK)
    assert capsys.readouterr() == ("", "")
    nx_gpa.fit_preference(COUNTS, seed=1, progress=True, **QUICK)
    out, err = capsys.readouterr()
    assert not out
    assert "Fitting" in err


@pytest.mark.filterwarnings("ignore::nx_gpa.GPAWarning")
@settings(max_examples=5)
@given(st.dictionaries(st.integers(0, 300), st.integers(4, 300), min_size=3, max_size=8))
def test_any_table_gives_numbers_and_a_law_with_its_mean(table):
    counts = nx_gpa.DegreeCounts(list(table), list(table.values()), degree="in")
    fit = nx_gpa.fit_preference(counts, family="power", seed=1)
    assert not fit.summary().isna().any(axis=None)
    assert 0 <= fit.check().ks <= 1
    assert fit.law.sf(np.arange(10**5)).sum() == pytest.approx(counts.mean, rel=0.05)
