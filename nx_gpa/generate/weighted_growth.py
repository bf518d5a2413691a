"""Driving the kernel that grows with ageing, fitness or closure."""

import itertools

import numpy as np
from numpy.typing import NDArray

from nx_gpa.generate import schedule, weighted
from nx_gpa.generate.driver import Driver
from nx_gpa.generate.effects import Effects
from nx_gpa.generate.neighbours import NOBODY, Neighbours, link_all
from nx_gpa.generate.plan import Plan
from nx_gpa.generate.sum_tree import BLOCK, Curve, Floats, SumTree
from nx_gpa.model.weights import Rule
from nx_gpa.support.threads import stop_if_cancelled

# Bounds are renewed at each age by which the factor has risen this much more, which holds down the
# rejections. A factor that keeps rising and falling gets no more than so many of those ages.
_RISE, _MOST_RISES = 1.5, 256
# A rejection for each edge costs about as much as this many more of those ages.
_REJECTION_COST = 100
_BYTES_PER_NODE = 48


def grow_weighted(plan: Plan, b: Rule, effects: Effects) -> NDArray[np.int64]:
    """Return the new edges, in the order in which they arrived."""
    driver, n, first = Driver(plan, b, weighted.STATE), plan.n, len(plan.start.received)
    all_edges = plan.n_edges + len(plan.start.edges)
    for_closure = 16 * n + 4 * Neighbours.size(n, all_edges) if effects.closure else 0
    driver.check_fits(_BYTES_PER_NODE * n + 16 * plan.n_edges + for_closure)
    by_age, rises = _age_tables(effects.by_age, n - first + 1)
    nodes = np.zeros(n, weighted.NODE)
    nodes["fitness"] = 1 if effects.fitness is None else effects.fitness
    nodes["received"][:first], nodes["chosen_by"] = plan.start.received, NOBODY
    changed = np.empty(n + plan.largest_step + 1, np.int32)
    changed[:first] = np.arange(first)
    state, edges = driver.state, np.empty((plan.n_edges, 2), np.int64)
    state["changed"], state["highest"] = first, plan.start.received.max()
    tree, pairs = SumTree.empty(n, by_age, first - 1), driver.pair_table()
    neighbours = _starting_neighbours(plan, all_edges) if effects.closure else None
    closing = effects.closure, nodes["chosen_by"], neighbours
    most_factor = n * float(by_age[0].max()) * float(nodes["fitness"].max())

    status = schedule.NEEDS_WEIGHTS
    while status != schedule.DONE:
        if status == schedule.NEEDS_WEIGHTS:
            state["known"] = known = driver.list_weights(int(state["highest"]))
            heaviest = float(driver.weights.max()) + float(state["slope"]) * known
            if not np.isfinite(heaviest * most_factor):
                raise ValueError("b times age times fitness overflows; rescale one of them")
        elif status != schedule.PAUSED:
            raise driver.dead_end(status, "let more ages and fitnesses be above 0, ")
        stop_if_cancelled()
        arrays = tree, nodes, driver.weights, rises, changed, plan.per_node, edges
        status = weighted.grow(driver.states, *arrays, not plan.multigraph, *closing, pairs)
    return edges


def _starting_neighbours(plan: Plan, all_edges: int) -> Neighbours:
    neighbours, edges = Neighbours.empty(plan.n, all_edges), plan.start.edges
    if len(edges):  # Two edges that point both ways make one neighbour.
        link_all(neighbours, edges if plan.multigraph else np.unique(np.sort(edges), axis=0))
    return neighbours


def _age_tables(factors: Floats | None, oldest: int) -> tuple[Curve, NDArray[np.int64]]:
    """Return the factors and their ceilings by age from 0, and the ages where ceilings start anew.

    A ceiling holds until the oldest node of a block reaches the next of those ages.
    """
    table = np.zeros(oldest + 1)
    listed = np.ones(oldest) if factors is None else factors
    table[1 : len(listed) + 1] = listed
    rising = np.flatnonzero(listed[1:] > listed[:-1])
    if not len(rising):
        return (table, table), rising
    with np.errstate(divide="ignore", over="ignore"):
        steps = np.minimum(np.log(listed[rising + 1] / listed[rising]) / np.log(_RISE), 1).cumsum()
    ceilings, rises = _ceilings(table, rising, steps * min(1, _MOST_RISES / steps[-1]))
    # Between rare spikes, fewer renewals would cost far more in rejections than they save.
    if (
        _MOST_RISES
        < steps[-1]
        < _REJECTION_COST * (ceilings / table.max()).sum() / (table / table.max()).sum()
    ):
        ceilings, rises = _ceilings(table, rising, steps)
    return (table, ceilings), rises


def _ceilings(
    table: Floats, rising: NDArray[np.intp], steps: Floats
) -> tuple[Floats, NDArray[np.int64]]:
    """Start the ceilings anew at each rise that takes the running count of `steps` past a whole."""
    rises, ceilings = rising[np.diff(np.floor(steps + 1e-6), prepend=0) > 0] + 2, table.copy()
    for start, end in itertools.pairwise([1, *rises.tolist(), len(table)]):
        ceilings[start:end] = np.maximum.accumulate(ceilings[start:end][::-1])[::-1]
    for shift in 2 ** np.arange(BLOCK.bit_length() - 1):
        ceilings[:-shift] = np.maximum(ceilings[:-shift], ceilings[shift:])
    return ceilings, rises
