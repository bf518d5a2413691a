"""Forecasts, against closed forms, graphs that went on growing, and their own promises."""

import io
import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import pyplot
from scipy import stats

import nx_gpa
from nx_gpa import Edges, fit_history
from nx_gpa.history.forecast.backtest import poisson_deviance
from nx_gpa.history.forecast.drift import Drift
from nx_gpa.history.forecast.record import Record
from nx_gpa.history.forecast.tilt import TiltWalk, traits
from nx_gpa.support.threads import one_thread
from tests.data.reference import needs_data
from tests.history.plain import dated, grow
from tests.history.public import network_options

FEW = {"draws": 80, "seed": 1}
EDGES = nx_gpa.gpa_edges(600, nx_gpa.Linear(epsilon=3), 3, seed=1)


def fit_first(edges, n, **options):
    data, births = dated(edges[edges[:, 0] < n], n)
    return fit_history(data, births=births, seed=1, **options)


@pytest.fixture(scope="module")
def linear():
    return fit_first(nx_gpa.gpa_edges(4000, nx_gpa.Linear(epsilon=1), 1, seed=1), 4000)


def test_linear_growth_has_the_moments_of_polyas_urn(linear):
    # Weights of k + 1 sum to 2n, so as n grows fourfold a node's weight doubles, as a Yule process.
    forecast = linear.forecast(edges=12_000, seed=1)
    table = forecast.table[forecast.table["degree"].between(5, 30)]
    weights = table["degree"] + 1
    # The fit's doubt about alpha, about 0.01, moves the mean by some 2%.
    assert (table["mean"] + 1).sum() == pytest.approx(2 * weights.sum(), rel=0.05)
    widths = np.diff(stats.nbinom(weights.to_numpy()[:, None], 0.5).ppf([0.025, 0.975])).sum()
    assert 0.95 * widths < (table["upper"] - table["lower"]).sum() < 1.2 * widths
    # The old nodes' weights rise from 2n to 4n, so they get 2n of the 3n new edges.
    assert forecast.new_share[1] < 1 / 3 < forecast.new_share[2] < 0.4
    assert forecast.new_nodes == forecast.new_edges == (12_000,) * 3
    assert forecast.until == (15_999,) * 3


def held(forecast, edges):
    top = forecast.table.nlargest(100, "degree")
    truth = np.bincount(edges[:, 1])[top.index]
    return np.mean((top["lower"] <= truth) & (truth <= top["upper"]))


def test_ranges_hold_on_graphs_that_went_on_growing_with_ageing_and_fitness():
    shares = []
    for rng in map(np.random.default_rng, range(5)):
        edges = grow(3000, 5, lambda k: k**0.7 + 1, rng, lambda age: age**-0.5, 2)[0]
        shares.append(held(fit_first(edges, 1500).forecast(2999, draws=120, seed=1), edges))
    # 500 nodes give a standard error of 1 point, and errors that a graph's nodes share add to it.
    assert np.mean(shares) == pytest.approx(0.955, abs=0.035)


def test_ranges_hold_where_fitnesses_change_in_a_way_that_the_model_does_not_know():
    rng, n, received, edges = np.random.default_rng(1), 3000, np.zeros(3000), []
    fitness = rng.lognormal(0, 0.8, n)
    for new in range(6, n):
        fitness = np.where(rng.random(n) < 1 / 800, rng.lognormal(0, 0.8, n), fitness)
        weights = (received[:new] + 1) ** 0.6 * fitness[:new]
        targets = np.argsort(rng.standard_exponential(new) / weights)[:6]
        received[targets] += 1
        edges += [(new, target) for target in targets]
    edges = np.array(edges)
    assert held(fit_first(edges, 1800).forecast(2999, seed=1), edges) > 0.95 - 4 * 0.022


@pytest.mark.parametrize(
    "truth", [Drift(0.5, 0.1, 0.05, 0.9, 0), Drift(0.3, 1e-9, 1e-9, 1 - 1e-9, 0)]
)
def test_a_drift_is_learnt_back(truth):
    rng, k, exposure = np.random.default_rng(1), np.zeros((10, 2000)), np.full((10, 2000), 8.0)
    fitness, gains = truth.newborn(2000, rng), []
    for row in exposure:
        gains.append(rng.poisson(row * fitness * truth.bursts(k[0], 1, rng)))
        fitness = truth.moved(fitness, k[0], 1, rng)
    found = Drift.learn(Record(np.array(gains, float), exposure, k, k))
    for name in "spread", "noise", "burst", "kept":
        assert getattr(found, name) == pytest.approx(getattr(truth, name), rel=0.1, abs=0.025)


@pytest.mark.parametrize("swing", [0, 0.2])
def test_changes_of_the_rule_are_told_from_chance(swing):
    rng = np.random.default_rng(1)
    k, age = np.tile(rng.geometric(0.1, 5000), (10, 1)), np.tile(rng.random(5000), (10, 1))
    tilts = np.outer(swing * (-1) ** np.arange(10), [0.5, 0])
    gains = rng.poisson(2 * np.exp(tilts @ traits(k[0], age[0])))
    walk = TiltWalk.learn(Record(gains, np.ones(k.shape), k, age), np.ones(5000))
    # Each period's tilt has a standard error of 0.015.
    assert np.sqrt(walk.step.diagonal()) == pytest.approx([swing, 0], abs=0.03)
    assert walk.past[-1] == pytest.approx(tilts[-1], abs=0.05)


def as_kind(kind):
    source, target = EDGES.T
    mixed = nx_gpa.gpa_edges(600, nx_gpa.Linear(epsilon=3), 2, seed=1, internal=1)
    days = np.datetime64("2020-01-01") + source
    names = np.array([f"new {node}" for node in range(600)], object)
    return {
        "directed": lambda: (Edges(source, target, source, directed=True), {}),
        "out": lambda: (Edges(target, source, source / 7, directed=True), {"degree": "out"}),
        "undirected": lambda: (Edges(*mixed.T, np.arange(len(mixed)) // 3, directed=False), {}),
        "dates": lambda: (Edges(names[source], names[target], days, directed=True), {}),
        "years": lambda: (
            Edges(source, target, 1990 + source // 40, directed=True),
            {"effects": ["age"]},
        ),
        "bipartite": lambda: (Edges(source // 2, target, source, bipartite=True), {}),
        "multigraph": lambda: (
            Edges(source // 9, target // 9, source, directed=True),
            {"multigraph": True},
        ),
    }[kind]()


KINDS = ["directed", "out", "undirected", "dates", "years", "bipartite", "multigraph"]


@pytest.fixture(scope="module", params=KINDS)
def any_fit(request):
    data, options = as_kind(request.param)
    return fit_history(data, seed=1, **{"effects": ()} | options)


@settings(max_examples=4, deadline=None)
@given(n_edges=st.integers(1, 2500), seed=st.integers(0, 99))
def test_a_continued_graph_is_the_old_one_and_more(any_fit, n_edges, seed):
    forecast, past = any_fit.forecast(edges=n_edges, **FEW), any_fit.timeline
    edges, n_old = forecast.edges(seed), len(past.time)
    assert len(edges) == n_old + n_edges
    assert (edges.source[:n_old] == past.nodes[past.ends[:, 0]]).all()
    assert (np.diff(edges.time.astype(float)) >= 0).all() and edges.time[n_old] > edges.time[
        n_old - 1
    ]
    graph = forecast.graph(seed)
    assert graph.size() == len(edges) and len(graph) == len(edges.nodes)
    assert not nx.number_of_selfloops(graph)
    assert past.multigraph or not graph.is_multigraph()
    assert past.second_side is None or nx.bipartite.is_bipartite_node_set(
        graph, {v for v in graph if graph.nodes[v]["bipartite"]}
    )

    table = forecast.table
    assert nx_gpa.DegreeCounts.from_degrees(table["degree"]) == any_fit.degrees
    assert (table[["degree", "lower", "median", "upper"]].diff(axis=1).iloc[:, 1:] >= 0).all(
        axis=None
    )
    assert (table["mean"] > table["degree"]).all()
    assert (table["mean"] - table["degree"]).sum() <= n_edges * (
        1 + (past.degree == "total")
    ) + 1e-6


def test_growth_stops_at_the_time_that_is_asked_for(any_fit):
    until = any_fit.forecast(edges=500, **FEW).until[0]
    for forecast in any_fit.forecast(until, **FEW), any_fit.forecast(until, 300, **FEW):
        assert forecast.until == (until,) * 3
        assert pd.Series(forecast.edges(1).time).max() <= until
        figure = forecast.plot(r"$\not math$")
        figure.savefig(io.BytesIO(), dpi=20)
        pyplot.close(figure)
    assert forecast.new_edges == (300,) * 3
    assert any_fit.forecast(until, **FEW).new_edges[0] == pytest.approx(500, rel=0.3)


def test_the_fan_joins_each_hubs_past_to_its_range(linear):
    forecast = linear.forecast(edges=1000, **FEW)
    (ax,) = forecast.plot().axes
    node, hub = next(forecast.table.nlargest(1, "degree").iterrows())
    past, future = (line.get_ydata() for line in ax.lines[:2])
    assert (past[-1], future[0], round(future[-1])) == (hub["degree"], hub["degree"], hub["median"])
    assert ax.get_legend().get_texts()[0].get_text() == str(node)


def test_a_seed_repeats_a_forecast_on_any_threads_and_after_saving(tmp_path):
    fit = fit_history(as_kind("dates")[0], effects=("age", "idle", "fitness"), seed=1)
    fit.save(tmp_path / "fit.npz")
    forecast = fit.forecast("2022-06-01", **FEW)
    with one_thread():
        again = nx_gpa.load_fit(tmp_path / "fit.npz").forecast("June 1, 2022", **FEW)
    for other in again, pickle.loads(pickle.dumps(forecast)):
        assert other.table.equals(forecast.table) and repr(other) == repr(forecast)
    assert not fit.forecast("2022-06-01", draws=80, seed=2).table.equals(forecast.table)


def test_a_backtest_sees_nothing_of_the_edges_that_it_leaves_out():
    other = EDGES.copy()
    other[1300:, 1] = (
        np.random.default_rng(1).integers(100, size=len(other) - 1300) * 3
        + np.arange(len(other) - 1300) % 3
    )
    first, second = (
        fit_first(each, 600, effects=("fitness",)).backtest() for each in (EDGES, other)
    )
    assert first.table.drop(columns="observed").equals(second.table.drop(columns="observed"))
    assert (
        first.table["observed"].tolist()
        == np.bincount(EDGES[:, 1], minlength=600)[first.table.index].tolist()
    )
    assert first.n_edges == pytest.approx(0.3 * len(EDGES), abs=3)
    assert first.deviance["forecast"] < second.deviance["forecast"]


def test_the_print_says_plainly_when_a_naive_rule_did_better():
    # Growth is uniform, until near the end it turns linear.
    graph = nx_gpa.gpa_graph(1400, nx_gpa.Uniform(), 4, seed=1)
    graph = nx_gpa.gpa_graph(2000, nx_gpa.Power(alpha=1.5, epsilon=0.1), 4, 1, graph)
    fit = fit_history(graph, births="order", effects=(), seed=1)
    text = " ".join(repr(fit.forecast(edges=100, **FEW)).split())
    assert "A naive rule did better than the forecast (gains in proportion to degree + 1" in text
    assert "too narrow here" in text


def test_the_deviance_is_poissons():
    gains, predicted = np.array([0, 3, 1, 8]), np.array([1, 2, 1, 2.0])
    scores = stats.poisson.logpmf(gains, [gains, 2 * predicted]).sum(1)
    assert poisson_deviance(gains, predicted) == pytest.approx(2 * (scores[0] - scores[1]) / 12)


def test_two_snapshots_give_a_forecast_but_no_backtest():
    fit = fit_history(Edges(*EDGES.T, (EDGES[:, 0] > 300) * 1, directed=True), effects=(), seed=1)
    assert "too few times, for a backtest" in repr(fit.forecast(2, **FEW))
    with pytest.raises(ValueError, match="lower share"):
        fit.backtest()


def test_a_graph_with_no_room_left_is_refused():
    pairs = np.random.default_rng(1).permutation(np.argwhere(np.tri(30, k=-1)))[:300]
    fit = fit_history(Edges(*pairs.T, range(300), directed=False), effects=(), seed=1)
    with pytest.raises(ValueError, match="nearly every pair"):
        fit.forecast(edges=200, **FEW)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "say how far"),
        ({"until": 3999}, "must be after the last edge, which is at 3999"),
        ({"until": "2030-01-01"}, "must be a number"),
        ({"until": np.inf}, "until has the time 'inf'"),
        ({"until": "soon"}, "no number or date"),
        ({"until": 1e300}, "at most 2,000,000,000 edges"),
        ({"edges": 0}, "at least 1"),
        ({"edges": 1.5e9}, "GB of memory"),
        ({"edges": 9, "draws": 10}, "at least 80"),
    ],
)
def test_a_bad_horizon_is_refused(linear, options, message):
    with pytest.raises(ValueError, match=message):
        linear.forecast(**options)


@needs_data
def test_the_naive_rules_score_as_in_an_independent_prototype_and_the_forecast_beats_them():
    backtest = fit_history(**network_options("college"), seed=1).backtest()
    assert backtest.deviance[1:].tolist() == pytest.approx([1.74, 1.83], abs=0.01)
    assert backtest.deviance["forecast"] < 1.48 and backtest.coverage >= 0.85


@pytest.mark.parametrize(
    ("times", "until"),
    [
        (2000 + EDGES[:, 0] // 50, 2012),
        (np.datetime64("2020-03") + EDGES[:, 0] // 50, pd.Timestamp("2021-03-01")),
    ],
)
def test_the_next_year_or_month_brings_a_whole_step(times, until):
    fit = fit_history(Edges(*EDGES.T, times, directed=True), effects=(), seed=1)
    forecast = fit.forecast(until, **FEW)
    assert forecast.new_edges[0] == pytest.approx(150, rel=0.2)
    assert set(pd.Series(forecast.edges(1).time[len(EDGES) :])) == {until} == set(forecast.until)


def test_a_last_burst_does_not_set_the_pace():
    times = np.sort(np.random.default_rng(1).uniform(0, 1000, len(EDGES)))
    times[-350:] = 1000 + np.arange(350) / 350
    fit = fit_history(Edges(*EDGES.T, times, directed=True), effects=(), seed=1)
    assert fit.forecast(1100, **FEW).new_edges[0] < 5 * 180
