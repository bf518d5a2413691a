"""Slow, plain versions of the growth law, and the statistics that compare ours with them."""

import itertools
import math
from collections import Counter, defaultdict

import numpy as np
from scipy import stats

# The chance that a correct generator fails one statistical check.
FALSE_ALARM = 1e-5


def step_outcomes(weights, size, *, multigraph=False):
    """Yield every sequence of targets that one new node can draw, with its probability."""
    for targets in itertools.product(range(len(weights)), repeat=size):
        chance, left = 1.0, list(weights)
        for target in targets:
            chance *= left[target] and left[target] / math.fsum(left)
            if not multigraph:
                left[target] = 0
        if chance:
            yield targets, chance


def graph_outcomes(b, received, sizes, *, multigraph=False, birth=0):
    """Map every sequence of edges to its probability, when the new nodes send `sizes` edges."""
    if not sizes:
        return {(): 1.0}
    outcomes, node = {}, len(received)
    weights = [float(b(k)) for k in received]
    for targets, chance in step_outcomes(weights, sizes[0], multigraph=multigraph):
        after = [k + targets.count(old) for old, k in enumerate(received)] + [birth]
        later = graph_outcomes(b, after, sizes[1:], multigraph=multigraph, birth=birth)
        for edges, rest in later.items():
            outcomes[(*((node, target) for target in targets), *edges)] = chance * rest
    return outcomes


def weighted_outcomes(
    b, first, sizes, edges=(), age=None, fitness=None, closure=0, multigraph=False
):
    """The same with ageing, fitness and closure, from `first` nodes with these directed edges."""

    def targets_of(node, size, edges, chosen=(), last_drawn=None):
        if len(chosen) == size:
            yield chosen, 1.0
            return
        weights = [
            b(sum(target == old for _, target in edges))
            * (age(node - max(old, first - 1)) if age else 1)
            * (1 if fitness is None else fitness[old])
            * (multigraph or old not in chosen)
            for old in range(node)
        ]
        around = [u + v - last_drawn for u, v in edges if last_drawn in (u, v)]
        around = around if multigraph else set(around) - set(chosen)
        closes = closure * bool(around)
        ways = [(old, last_drawn, closes / len(around)) for old in around]
        ways += [(old, old, (1 - closes) * w / sum(weights)) for old, w in enumerate(weights) if w]
        for target, drawn, chance in ways:
            if chance:
                for whole, rest in targets_of(node, size, edges, (*chosen, target), drawn):
                    yield whole, chance * rest

    outcomes = {(): 1.0}
    for node, size in enumerate(sizes, first):
        before, outcomes = outcomes, defaultdict(float)
        for new, chance in before.items():
            for targets, rest in targets_of(node, size, (*edges, *new)):
                outcomes[*new, *((node, target) for target in targets)] += chance * rest
    return outcomes


def internal_outcomes(b, received, joined):
    """Map each pair to its chance of being the next internal edge, as the manual gives it."""
    nodes = [node for node, k in enumerate(received) if b(k) > 0]
    weights = [float(b(k)) for k in received]
    free = {(u, v) for u in nodes for v in nodes if u > v} - joined
    outcomes = defaultdict(float)
    for (first, second), chance in step_outcomes(weights, 2):
        if (pair := (max(first, second), min(first, second))) in free:
            outcomes[pair] += chance
            continue
        stays = second if received[second] > received[first] else first
        for shares in [weights] * 15 + [[1.0] * len(weights)] * 16:
            each = chance / sum(shares[node] for node in nodes if node != stays)
            for node in nodes:
                if (pair := (max(stays, node), min(stays, node))) in free:
                    outcomes[pair] += each * shares[node]
                    chance -= each * shares[node]
        for pair in free:
            outcomes[pair] += chance / len(free)
    return outcomes


def assert_frequencies(samples, chances):
    """Check that no outcome is impossible, then apply a chi-square test with rare ones pooled."""
    seen = Counter(samples)
    assert math.isclose(sum(chances.values()), 1)
    assert set(seen) <= set(chances)
    outcomes = sorted(chances, key=chances.get)
    expected = seen.total() * np.array([chances[outcome] for outcome in outcomes])
    observed = np.array([seen[outcome] for outcome in outcomes])
    cuts, pooled = [0], 0.0
    for index, count in enumerate(expected[:-1]):
        pooled += count
        if pooled >= 20:
            cuts.append(index + 1)
            pooled = 0.0
    assert len(cuts) > 1
    test = stats.chisquare(np.add.reduceat(observed, cuts), np.add.reduceat(expected, cuts))
    assert test.pvalue > FALSE_ALARM


def assert_same_frequencies(ours, theirs):
    """Apply a two-sample chi-square test, with the outcomes that are rare in both pooled."""
    sides = Counter(ours), Counter(theirs)
    common = [outcome for outcome, count in (sides[0] + sides[1]).items() if count >= 20]
    table = np.array([[side[outcome] for outcome in common] for side in sides])
    table = np.column_stack([table, [side.total() for side in sides] - table.sum(1)])
    assert len(common) > 2
    assert stats.chi2_contingency(table[:, table.any(0)]).pvalue > FALSE_ALARM


def assert_same_degrees(ours, theirs):
    """Compare two lists of degree sequences. Whole graphs are independent; their nodes are not."""

    def features(degrees):
        degrees = np.asarray(degrees)
        above = [np.mean(degrees > degrees.mean() * times) for times in (0.6, 1, 2)]
        return [*above, np.log(degrees.max()), np.log1p(degrees[0]), np.log1p(degrees[5])]

    ours, theirs = (np.array([features(d) for d in side]) for side in (ours, theirs))
    assert stats.ttest_ind(ours, theirs, equal_var=False).pvalue.min() > FALSE_ALARM


def as_tuples(edges):
    return tuple(map(tuple, edges.tolist()))
