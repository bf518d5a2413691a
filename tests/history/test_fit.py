"""fit_history: known truths, every kind of input, bad input, and the result."""

import io
import pickle

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

import nx_gpa
from nx_gpa import fit_history
from nx_gpa.history import likelihood
from nx_gpa.support.threads import one_thread
from tests.data.reference import needs_data
from tests.history.plain import dated, grow
from tests.history.public import network_options
from tests.outside import shared_table

N = 2500
EDGES = nx_gpa.gpa_edges(1000, nx_gpa.Linear(epsilon=2), 3, seed=1)
FRAME = pd.DataFrame({"source": EDGES[:, 0], "target": EDGES[:, 1], "time": EDGES[:, 0]})
ALONE = {"effects": (), "seed": 1}


def holds(fit, name, truth):
    """Allow 3.3 standard errors, which a right interval passes 999 times in 1,000."""
    median, lower, upper = fit.interval(name)
    return abs(median - truth) < 3.3 * (upper - lower) / 3.92


def fitted(alpha, m, steps=None, **effects):
    edges, fitness = grow(N, m, lambda k: k**alpha + 1, np.random.default_rng(0), **effects)
    edges, births = dated(edges, N, steps)
    return fit_history(edges, births=births, seed=1), fitness


@pytest.fixture(scope="module")
def aged():
    return fitted(0.7, 6, age=lambda age: 1 / (1 + age / 50), fitness_shape=2)


def test_age_and_fitness_are_recovered(aged):
    fit, fitness = aged
    assert fit.effects == ("age", "fitness") and fit.check().fits
    assert holds(fit, "alpha", 0.7) and holds(fit, "fitness_shape", 2)
    curve = fit.curve("age")
    ratio = curve["median"] * (1 + curve.index / 50)
    assert np.ptp(np.log(ratio[curve.index < 1000])) < 0.25
    band = fit.fitness.sort_index()
    assert np.mean((band["lower"] < fitness) & (fitness < band["upper"])) == pytest.approx(
        0.95, abs=0.02
    )
    assert fit.ladder.index[fit.ladder["chosen"]].tolist() == ["degree + age + fitness"]


@pytest.mark.parametrize(
    ("alpha", "m", "options", "effects"),
    [
        (1.0, 4, {"age": lambda age: np.exp(-age / 300)}, ("age",)),
        (1.0, 4, {"age": lambda age: np.exp(-age / 300), "steps": 30}, ("age",)),
        (1.2, 10, {}, ()),
        (0.4, 5, {"idle": lambda idle: idle**-0.5}, ("idle",)),
    ],
    ids=["ageing is no fitness", "nor are rounded times", "hubs that all link to", "idle time"],
)
def test_the_right_effects_and_exponent(alpha, m, options, effects):
    fit, _ = fitted(alpha, m, **options)
    assert fit.effects == effects and holds(fit, "alpha", alpha)


@pytest.mark.parametrize("kind", [nx.DiGraph, nx.Graph, nx.MultiDiGraph, igraph.Graph])
def test_our_own_graphs_just_work(kind):
    graph = nx_gpa.gpa_graph(3000, nx_gpa.Power(alpha=0.6, epsilon=2), 3, 1, create_using=kind)
    fit = fit_history(graph, births="order", multigraph=kind is nx.MultiDiGraph, seed=1)
    assert fit.effects == () and holds(fit, "alpha", 0.6) and fit.offset == 3 * (kind is nx.Graph)
    assert len(nx_gpa.gpa_graph(50, fit.preference, seed=1)) == 50


def test_a_smooth_rule_follows_a_shape_that_no_formula_has():
    def wavy(k):
        return (k + 2) * (1 + 0.4 * np.sin(2 * np.log1p(k)))

    fit = fit_history(nx_gpa.gpa_edges(20_000, wavy, 3, 1), births="order", directed=True, **ALONE)
    band = fit.curve("degree")
    truth = wavy(band.index.to_numpy())
    truth *= (band["median"] / truth).iloc[:10].median()
    assert np.mean((0.98 * band["lower"] < truth) & (truth < 1.02 * band["upper"])) > 0.85
    assert fit.preference(band.index[:9]) == pytest.approx(band["median"].iloc[:9], rel=0.02)
    power = fit_history(
        nx_gpa.gpa_edges(20_000, wavy, 3, 1), births="order", directed=True, family="power", **ALONE
    )
    assert fit.check().fits and "nodes with k" in power.check().sentence and not power.check().fits


def test_families_with_a_formula():
    b = nx_gpa.PowerLinear(alpha=0.5, epsilon=1, k0=15, beta=0.6)
    options = {"births": "order", "directed": True, **ALONE}
    bent = fit_history(nx_gpa.gpa_edges(20_000, b, 3, 1), family="power-linear", **options)
    assert all(holds(bent, name, getattr(b, name)) for name in ("alpha", "epsilon", "k0", "beta"))
    linear = fit_history(EDGES, family="linear", **options)
    assert holds(linear, "epsilon", 2) and isinstance(linear.preference, nx_gpa.Linear)
    assert "beta" in repr(bent) and "held at 1" in repr(linear)


def test_a_rule_that_changed_shows_by_period():
    start = nx_gpa.gpa_graph(4000, nx_gpa.Linear(epsilon=1), 3, seed=1)
    graph = nx_gpa.gpa_graph(8000, nx_gpa.Power(alpha=0.5, epsilon=1), 3, 1, initial_graph=start)
    check = fit_history(graph, births="order", **ALONE).check()
    assert (
        not check.fits
        and check.by_period["ratio"].iloc[1] > 1.1 > check.by_period["ratio"].iloc[-1]
    )
    assert check.by_degree["observed"].sum() == pytest.approx(check.by_age["expected"].sum(), abs=1)


def test_every_form_of_input_gives_one_answer(tmp_path):
    days = FRAME.assign(time=pd.Timestamp("2020-01-13") + pd.to_timedelta(FRAME["time"], "D"))
    days.sample(frac=1, random_state=1).to_csv(
        tmp_path / "e.csv", index=False, date_format="%d/%m/%Y"
    )
    births = pd.Series(np.maximum(np.arange(1000), 3))
    births.rename_axis("node").rename("day").to_csv(tmp_path / "b.csv")
    graph = nx.from_pandas_edgelist(FRAME, edge_attr="time", create_using=nx.DiGraph)
    born = nx.DiGraph(graph.edges)
    nx.set_node_attributes(born, births.to_dict(), "born")
    named = "n" + FRAME[["source", "target"]].astype(str)
    expected = fit_history(FRAME, directed=True, **ALONE)
    for data, options in [
        (tmp_path / "e.csv", {"directed": True}),
        (
            FRAME.set_axis(list("xyz"), axis=1),
            {"time": "z", "source": "x", "target": "y", "degree": "in"},
        ),
        (graph, {}),
        (igraph.Graph.from_networkx(graph), {"time": "time"}),
        (born, {"births": "born"}),
        (born.edges, {"births": births}),
        (EDGES, {"births": tmp_path / "b.csv", "directed": True}),
        (named, {"births": {f"n{node}": time for node, time in births.items()}, "directed": True}),
        (
            EDGES[:, ::-1],
            {
                "births": None,
                "time": None,
                "degree": "out",
                "data": FRAME.rename(columns={"source": "target", "target": "source"}),
            },
        ),
    ]:
        fit = fit_history(**{"data": data} | options, **ALONE)
        assert fit.n_events == expected.n_events
        assert fit.interval("alpha") == pytest.approx(expected.interval("alpha"), abs=0.002)
    assert holds(fit_history(named, time="order", directed=True, **ALONE), "alpha", 1)
    assert holds(fit_history(named, births="order", directed=True, **ALONE), "alpha", 1)


def test_only_one_side_of_a_bipartite_network_is_at_risk():
    rng = np.random.default_rng(0)
    items = nx_gpa.gpa_edges(3000, nx_gpa.Linear(epsilon=1), 1, seed=1)[:, 1]
    edges = nx_gpa.Edges(
        rng.integers(200, size=len(items)), items, np.arange(len(items)), bipartite=True
    )
    second, first = (
        fit_history(edges, degree=degree, multigraph=True, **ALONE) for degree in (None, "out")
    )
    assert (second.degrees.n_nodes, first.degrees.n_nodes) == (len(set(items)), 200)
    assert second.ladder["slope"].iloc[0] > 0.8 and abs(first.ladder["slope"].iloc[0]) < 0.1


def test_births_add_nodes_with_no_edges_to_the_side_that_gains():
    users = [f"u{source}" for source in EDGES[:, 0]]
    edges = nx_gpa.Edges(users, EDGES[:, 1], EDGES[:, 0], bipartite=True)
    fit = fit_history(edges, births=dict(enumerate(range(1000))), **ALONE)
    assert fit.degrees.n_nodes == 1000 and holds(fit, "alpha", 1)
    with pytest.raises(ValueError, match="side is unknown"):
        fit_history(edges, births=dict.fromkeys([*users, *range(1000)], 0))


def test_a_newcomers_own_edges_are_no_gains():
    fit = fit_history(EDGES, time="order", seed=1)
    assert fit.effects == () and holds(fit, "alpha", 1) and "run of edges" in fit.notes[-2]


def test_a_stray_time_does_not_coarsen_the_curves():
    edges = grow(N, 5, lambda k: k + 1, np.random.default_rng(0), lambda age: 1 / age)[0]
    edges, times = np.vstack([[-1, -2], edges]), np.append(0, edges[:, 0] + 1.6e9)
    fit = fit_history(nx_gpa.Edges(*edges.T, times, directed=True), seed=1)
    assert fit.effects == ("age",) and holds(fit, "alpha", 1)


def test_where_the_data_say_nothing_the_interval_is_the_priors():
    _, lower, upper = fit_history(FRAME, directed=True, offset=1000, **ALONE).interval("alpha")
    assert upper - lower == pytest.approx(3.92, rel=0.15)


def test_the_edges_that_are_no_event_are_counted():
    births = dict(enumerate(np.maximum(np.arange(1000), 3))) | {4: 500, "alone": 7}
    rows = pd.concat([FRAME, FRAME.tail(2), FRAME.tail(1).assign(target=999)])
    fit = fit_history(rows, births=births, directed=True, **ALONE)
    early, tied = (
        ((FRAME["target"] == 4) & compare(FRAME["time"], 500)).sum()
        for compare in (np.less, np.equal)
    )
    assert fit.n_events == len(FRAME) - 3 - early - tied and fit.degrees.n_nodes == 1001
    text = " ".join(repr(fit).split())
    for note in "1 self-loop", "2 repeated", "3 in the starting graph", f"{early} dated before":
        assert note in text


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (EDGES, {}, "no times; pass time"),
        (nx.path_graph(5), {"time": "year"}, "no edge has the attribute time='year'"),
        (FRAME.assign(time=7), {}, "one time"),
        (FRAME.assign(time=FRAME["time"].where(FRAME.index != 9)), {}, "row 9 .* lacks a time"),
        (FRAME.astype({"time": str}).replace({"time": {"5": "soon"}}), {}, "row 6 .* 'soon'"),
        (FRAME.head(60), {}, "at least 100 events"),
        (FRAME, {"births": {0: 1}}, "births lack 999 nodes, such as '1'"),
        (FRAME, {"births": dict.fromkeys(range(1000), "2020-01-01")}, "both be dates"),
        (FRAME, {"births": "order", "time": "time"}, "leave time out"),
        (nx.path_graph(5), {"births": "born"}, "neither an attribute"),
        (EDGES * 7919 % 1000, {"births": "order", "directed": True}, "point to a later one"),
        (FRAME, {"effects": ["aging"]}, "some of age, idle, fitness"),
        (FRAME, {"family": "uniform"}, "family must be one of"),
        (FRAME, {"directed": False, "degree": "in"}, "no in-degree"),
    ],
)
def test_bad_input(data, options, message):
    with pytest.raises(ValueError, match=message):
        fit_history(data, **options)


def test_results_depend_on_neither_threads_nor_blocks(monkeypatch):
    options = {"directed": True, "effects": ("age", "idle", "fitness"), "seed": 1}
    whole = fit_history(FRAME, **options)
    monkeypatch.setattr(likelihood, "_BLOCK", 1000)
    monkeypatch.setattr(likelihood, "_MOST_KEPT", 0)
    parts = fit_history(FRAME, **options)
    with one_thread():
        assert fit_history(FRAME, **options).summary().equals(parts.summary())
    assert parts.interval("alpha") == pytest.approx(whole.interval("alpha"), abs=1e-4)


@pytest.mark.parametrize("spell", [int, "n{}".format, lambda node: ("a", node)])
def test_a_saved_fit_opens_whole(tmp_path, spell):
    times = np.datetime64("2020-01-01") + EDGES[:, 0]
    edges = nx_gpa.Edges(
        *([spell(int(node)) for node in end] for end in EDGES.T), times, directed=True
    )
    fit = fit_history(edges, effects=("age", "fitness"), seed=1)
    fit.save(tmp_path / "fit.npz")
    for copy in nx_gpa.load_fit(tmp_path / "fit.npz"), pickle.loads(pickle.dumps(fit)):
        assert (repr(copy), copy._repr_html_(), repr(copy.check())) == (
            repr(fit),
            fit._repr_html_(),
            repr(fit.check()),
        )
        assert copy.fitness.equals(fit.fitness) and copy.preference == fit.preference
    assert spell(5) in fit.fitness.index and "days" in repr(fit)
    assert set(fit.to_arviz()["posterior"].data_vars) == {"alpha", "epsilon", "fitness_shape"}


def test_the_plot(aged):
    fit = aged[0]
    figure = fit.plot(r"$\not math$")
    figure.savefig(io.BytesIO(), dpi=20)
    assert [ax.get_title("left") for ax in figure.axes] == ["(a)", "(b)", "(c)"]
    lines = {line.get_label(): line.get_data() for line in figure.axes[0].lines}
    k, rates = lines["raw rates"]
    assert (
        rates[:6] == pytest.approx(fit.preference(k[:6]), rel=0.1)
        and "from the final snapshot" in lines
    )
    ax = pyplot.subplot()
    assert fit.plot_panel("age", ax) is ax
    with pytest.raises(ValueError, match="no effect of idle"):
        fit.curve("idle")


@needs_data
@pytest.mark.parametrize("row", range(6))
def test_the_reference_maxima(row):
    theirs = shared_table("reference/history.csv").iloc[row]
    options = {"multigraph": True, "offset": 0, "family": "power", **ALONE}
    fit = fit_history(**network_options(theirs["network"]), **options)
    assert (fit.n_events, fit.degrees.n_nodes) == (theirs["events"], theirs["nodes"])
    assert fit.interval("alpha")[0] == pytest.approx(theirs["alpha"], abs=0.005)
