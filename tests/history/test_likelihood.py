"""The likelihood against a plain loop, and its derivatives against differences."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nx_gpa
from nx_gpa.history import choices
from nx_gpa.history.events import find_events
from nx_gpa.history.grids import Grids
from nx_gpa.history.likelihood import EFFECTS, HistoryLikelihood
from nx_gpa.history.timeline import make_timeline
from tests.data.reference import quick
from tests.history.plain import log_likelihood


def case(seed, multigraph, effects):
    """Return random rows with ties, loops and late births, their likelihood, and a point of it."""
    rng = np.random.default_rng(seed)
    births = rng.integers(0, 12, 40)
    ends = (rng.random((260, 2)) ** [1, 2] * 40).astype(int)
    time = rng.integers(3, 40, 260) + 0.5 * rng.integers(2)
    edges = nx_gpa.Edges(*ends.T, time, directed=True).numbered
    events = find_events(make_timeline(edges, births[edges.nodes], None, multigraph)[0], None)
    likelihood = HistoryLikelihood(events, Grids.of(events), effects)
    rows, pairs = [], set()
    for (source, target), when in sorted(
        zip(map(tuple, edges.ends), time, strict=True), key=lambda row: row[1]
    ):
        if source != target and (multigraph or (source, target) not in pairs):
            rows.append((source, target, when))
            pairs.add((source, target))
    log_fitness = rng.normal(0, 0.5, len(edges.nodes)) * ("fitness" in effects)
    point = rng.normal(0, 0.7, likelihood.size)
    return rows, dict(enumerate(births[edges.nodes])), likelihood, point, log_fitness


@settings(quick, max_examples=25)
@given(st.integers(0, 2**32), st.booleans(), st.sampled_from([(), ("age",), ("age", "idle")]))
def test_the_sum_over_pieces_is_the_sum_over_nodes(seed, multigraph, effects):
    rows, births, likelihood, point, _ = case(seed, multigraph, effects)
    grids, log_fitness = likelihood.grids, np.random.default_rng(seed).normal(size=len(births))
    logs = {name: point[part] for name, part in likelihood.parts.items()}

    def weight(node, k, age, idle):
        value = np.exp(
            log_fitness[node] + np.interp(np.log1p(k), np.log1p(grids.k), logs["degree"])
        )
        value *= np.interp(age, grids.ages, np.exp(logs["age"])) if "age" in logs else 1
        return value * (
            np.exp(logs["idle"][np.searchsorted(grids.idle_edges, idle, "right")])
            if "idle" in logs
            else 1
        )

    expected = log_likelihood(rows, births, weight, simple=not multigraph)
    # Draws without replacement are summed to 1 part in 1,000 each.
    tolerance = 1e-8 if multigraph else 0.02
    assert likelihood.evaluate(point, log_fitness).value == pytest.approx(expected, abs=tolerance)


@pytest.mark.parametrize("multigraph", [True, False])
@pytest.mark.parametrize("effects", [(), ("age", "idle")])
def test_the_gradient_is_the_slope_of_the_value(multigraph, effects):
    *_, likelihood, point, log_fitness = case(1, multigraph, effects)
    gradient = likelihood.expand(likelihood.evaluate(point, log_fitness))[0].gradient
    steps = 1e-5 * np.eye(len(point))
    values = [
        [likelihood.evaluate(point + side * h, log_fitness).value for h in steps]
        for side in (1, -1)
    ]
    assert gradient == pytest.approx(np.subtract(*values) / 2e-5, abs=1e-5 if multigraph else 0.02)


def test_the_fitnesses_are_integrated_out():
    """With them at their best, the slope in any direction is that of the reduced quadratic."""
    *_, likelihood, point, log_fitness = case(2, True, EFFECTS)

    def profile(point, log_fitness=log_fitness):
        for _ in range(40):
            quadratic, fitness_after = likelihood.expand(
                here := likelihood.evaluate(point, log_fitness)
            )
            log_fitness = fitness_after(0 * point)
        return here.value, quadratic

    step = 1e-4 * np.random.default_rng(0).normal(size=len(point))
    slope = (profile(point + step)[0] - profile(point - step)[0]) / 2
    assert profile(point)[1].gradient @ step == pytest.approx(slope, rel=1e-4)


@pytest.mark.parametrize("weights", [[0.01, 0.02], [1, 2, 3], [500, 0.1, 0.1], [1e6, 1e6]])
def test_a_race_is_the_sum_over_its_orders(weights):
    size = len(weights)
    rows = [(0, target + 2, 1) for target in range(size)]
    births = dict.fromkeys(range(1, size + 2), 0)
    expected = log_likelihood(rows, births, lambda node, *_: [0, 1, *weights][node], simple=True)
    one = choices.Choices(
        np.zeros(1, np.int32), np.array([0, size]), np.arange(size, dtype=np.int32), True
    )
    arrays = (
        np.array(weights, float),
        np.array([1.0 + sum(weights)]),
        np.zeros(1),
        np.zeros((size, 2)),
    )
    found = choices.score_choices(one, 0, 1, np.ones(size, bool), *arrays) + np.log(weights).sum()
    assert found == pytest.approx(expected, abs=0.005)
