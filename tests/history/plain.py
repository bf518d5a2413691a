"""A slow, plain generator of dated graphs and likelihood. The benchmarks use these too."""

import itertools

import numpy as np

import nx_gpa


def grow(n, m, b, rng, age=None, fitness_shape=None, idle=None):
    """Return the edges and fitnesses of a simple directed graph whose node v arrives at time v."""
    fitness = (
        np.ones(n) if fitness_shape is None else rng.gamma(fitness_shape, 1 / fitness_shape, n)
    )
    received, last_gain, edges = np.zeros(n), np.arange(n), []
    for new in range(m, n):
        weights = b(received[:new]) * fitness[:new]
        if age:
            weights = weights * age(new - np.arange(new))
        if idle:
            weights = weights * idle(new - last_gain[:new])
        # The first m of a race of exponential clocks are m draws without replacement.
        targets = np.argsort(rng.standard_exponential(new) / weights)[:m]
        received[targets] += 1
        last_gain[targets] = new
        edges += [(new, target) for target in np.sort(targets)]
    return np.array(edges), fitness


def dated(edges, n, steps=None):
    """Return the edges with times, and the births, both perhaps rounded down to so many steps."""
    births = np.arange(n) if steps is None else np.arange(n) * steps // n
    return nx_gpa.Edges(*edges.T, births[edges[:, 0]], directed=True), dict(enumerate(births))


def log_likelihood(rows, births, weight, simple):
    """Sum over directed (source, target, time) rows. `weight` takes node, k, age and idle time.

    In a simple graph, the targets of one source at one time are drawn in any order, from the nodes
    other than itself that it has not linked to. The number of those orders is taken out.
    """
    total = 0.0
    for now in sorted({time for _, _, time in rows}):
        before = [row for row in rows if row[2] < now]
        weights = {}
        for node, birth in births.items():
            if birth < now:
                gains = [time for _, target, time in before if target == node]
                weights[node] = weight(node, len(gains), now - birth, now - max([birth, *gains]))
        events = [
            (source, target) for source, target, time in rows if time == now and target in weights
        ]
        if not simple:
            total += sum(np.log(weights[target] / sum(weights.values())) for _, target in events)
            continue
        for source in {source for source, _ in events}:
            out = {source, *(target for other, target, _ in before if other == source)}
            whole = sum(each for node, each in weights.items() if node not in out)
            chosen = [weights[target] for other, target in events if other == source]
            orders = np.array(list(itertools.permutations(chosen)))
            total += np.log((orders / (whole - orders.cumsum(1) + orders)).prod(1).mean())
    return total
