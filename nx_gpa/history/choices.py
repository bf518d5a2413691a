"""Who could not be chosen: in a simple graph, the chooser and those that it has chosen already.

A *choice* is the events that one node brings about at one step. It draws its targets one by one,
without replacement and in an order that the data do not show. In a multigraph nothing is ruled
out, and all the events of a step are one choice.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nx_gpa.history.timeline import Indices
from nx_gpa.model.discrete import Floats
from nx_gpa.support.jit import helper, kernel

# Links from earlier steps are ruled out only for nodes with this share of all gains, hubs first,
# as the others hold too little of the weight to matter. Past the first two million, which cover a
# small dense graph whole, there are at most so many for each event.
_LEAST_HUB_SHARE, _ALWAYS_AFFORDED, _MOST_PER_EVENT = 3e-4, 2_000_000, 10
# Where no target has more than this of the rest's weight over the number of targets, the first
# term of a series is good to 1 part in 2,000.
_SLIGHT = 0.1
# Points of the trapezoid rule over the log time of a race, in standard deviations from its mode.
_ABSCISSAE = np.arange(-6.0, 3.1, 0.75)


class Marks(NamedTuple):
    """The steps at which a node's own weight is needed: it was chosen, or was ruled out.

    Node v's marks are those from ``start[v]`` to the next node's, in order of step.
    """

    start: NDArray[np.int64]
    step: Indices
    is_event: NDArray[np.bool_]


class Choices(NamedTuple):
    """Choice c is at ``step[c]``, and its marks are ``marks[start[c] : start[c + 1]]``."""

    step: Indices
    start: NDArray[np.int64]
    marks: Indices
    are_distinct: bool


def find_choices(
    number: Indices,
    gainer: Indices,
    chooser: Indices,
    seen: Indices,
    is_event: NDArray[np.bool_],
    by_node: NDArray[np.intp],
    birth_seen: Indices,
    multigraph: bool,
) -> tuple[Marks, Choices]:
    """Group the gains, which are in order of time. `number` is -1 for a node that cannot gain."""
    keys = (seen[is_event] - 1).astype(np.int64) << 32 | (0 if multigraph else chooser[is_event])
    if (keys[1:] < keys[:-1]).any():
        distinct, event_choice = np.unique(keys, return_inverse=True)
    else:
        is_new = np.append(True, keys[1:] > keys[:-1])
        distinct, event_choice = keys[is_new], is_new.cumsum() - 1
    step, owner = (distinct >> 32).astype(np.int32), (distinct & 2**32 - 1).astype(np.int32)
    choice = np.zeros(len(gainer), np.int32)
    choice[is_event] = event_choice
    rows = by_node[is_event[by_node]]
    node, choice, chosen = number[gainer[rows]], choice[rows], np.ones(len(rows), bool)
    if not multigraph:
        other_node, other_choice = _ruled_out(gainer, chooser, seen, step, owner, len(number))
        other_node = number[other_node]
        at_risk = (other_node >= 0) & (birth_seen[other_node] <= step[other_choice])
        if at_risk.any():
            node, choice = (
                np.append(node, other_node[at_risk]),
                np.append(choice, other_choice[at_risk]),
            )
            order = np.argsort(node.astype(np.int64) << 32 | choice)
            node, choice, chosen = node[order], choice[order], order < len(chosen)
    marks = Marks(_starts(node, len(birth_seen)), step[choice], chosen)
    by_choice = (
        np.sort(choice.astype(np.int64) << 32 | np.arange(len(choice))) & 2**32 - 1
    ).astype(np.int32)
    return marks, Choices(step, _starts(choice, len(step)), by_choice, not multigraph)


def _starts(owners: Indices, count: int) -> NDArray[np.int64]:
    return np.append(0, np.bincount(owners, minlength=count).cumsum())


def _ruled_out(
    gainer: Indices, chooser: Indices, seen: Indices, step: Indices, owner: Indices, n_nodes: int
) -> tuple[Indices, Indices]:
    """Return each node and choice such that the chooser is that node, or linked to it earlier."""
    gains = np.bincount(gainer, minlength=n_nodes)
    links = np.flatnonzero((gains >= _LEAST_HUB_SHARE * len(gainer))[gainer])
    by_owner = np.argsort(owner, kind="stable").astype(np.int32)
    keys, wanted = (
        owner[by_owner].astype(np.int64) << 32 | step[by_owner],
        chooser[links].astype(np.int64) << 32,
    )
    first = np.searchsorted(keys, wanted | seen[links])
    sizes = np.searchsorted(keys, wanted + 2**32) - first
    hubs_first = np.argsort(-gains, kind="stable")
    is_affordable = np.empty(n_nodes, bool)
    costs = np.bincount(gainer[links], sizes, n_nodes)[hubs_first].cumsum()
    is_affordable[hubs_first] = costs <= max(_MOST_PER_EVENT * len(gainer), _ALWAYS_AFFORDED)
    sizes *= is_affordable[gainer[links]]
    later = by_owner[np.arange(sizes.sum()) + (first - sizes.cumsum() + sizes).repeat(sizes)]
    choices = np.append(np.arange(len(owner), dtype=np.int32), later)
    return np.append(owner, gainer[links].repeat(sizes)), choices


@kernel
def score_choices(
    choices: Choices,
    first: int,
    last: int,
    is_event: NDArray[np.bool_],
    weight: Floats,
    totals: Floats,
    rates: Floats,
    spared: Floats,
) -> float:
    """Return the log chance of some choices, without the logs of the weights of their targets.

    Each adds to the `rates` of its step, so that a node's expected gains there are its weight times
    the rate. A marked node is `spared` some of those, in column 0, and of their curvature, in 1.
    """
    value = 0.0
    for choice in range(first, last):
        step, marks = (
            choices.step[choice],
            choices.marks[choices.start[choice] : choices.start[choice + 1]],
        )
        size, chosen, ruled_out, largest = 0, 0.0, 0.0, 0.0
        for mark in marks:
            if is_event[mark]:
                size, chosen, largest = size + 1, chosen + weight[mark], max(largest, weight[mark])
            else:
                ruled_out += weight[mark]
        if not choices.are_distinct:
            total = max(totals[step], largest)
            value, rates[step] = value - size * math.log(total), size / total
            continue
        # Rounding can leave nothing where all the nodes at risk were chosen.
        rest = max(totals[step] - ruled_out - chosen, 1e-9 * (chosen + ruled_out))
        if size == 1 or size * largest < _SLIGHT * rest:
            # On average a target is at risk for this share of the draws, as Efron has it.
            share = (size + 1) / (2 * size)
            rate = size / (rest + share * chosen)
            value += size * math.log(rate / size)
            for mark in marks:
                spared[mark, 0] = spared[mark, 1] = (
                    rate * weight[mark] * (1 - share * is_event[mark])
                )
        else:
            log_chance, rate = _race(marks, size, rest, is_event, weight, spared)
            value += log_chance
        rates[step] += rate
    return value


@helper(inline=False)
def _race(
    marks: Indices,
    size: int,
    rest: float,
    is_event: NDArray[np.bool_],
    weight: Floats,
    spared: Floats,
) -> tuple[float, float]:
    """Score a choice as a race of exponential clocks, which all its targets win against the rest.

    Its chance is the integral over y of exp(-y) times each target's 1 - exp(-y weight / rest).
    """
    mode = size + 1.0
    for _ in range(4):
        pull = 1.0
        for mark in marks:
            if is_event[mark]:
                pull += _unsaturated(mode * weight[mark] / rest)
        mode = math.sqrt(mode * pull)
    for mark in marks:
        spared[mark, 0] = 0.0
    width, total, reference = 1 / math.sqrt(mode), 0.0, 0.0
    for index in range(len(_ABSCISSAE)):
        y = mode * math.exp(width * _ABSCISSAE[-1 - index])
        log_height = (size + 1) * math.log(y) - y
        for mark in marks:
            if is_event[mark]:
                odds = y * weight[mark] / rest
                reached = -math.expm1(-odds)
                log_height += math.log(reached / odds)
                spared[mark, 1] = odds * (1 - reached) / reached
        if index == 0 or log_height > reference:
            shrink = math.exp(reference - log_height) if index else 0.0
            total, reference = total * shrink, log_height
            for mark in marks:
                spared[mark, 0] *= shrink
        height = math.exp(log_height - reference)
        total += height
        for mark in marks:
            if is_event[mark]:
                spared[mark, 0] += height * spared[mark, 1]
    rate = 0.0
    for mark in marks:
        rate += spared[mark, 0] / (total * rest)
    for mark in marks:
        full = rate * weight[mark]
        expected = 1 - spared[mark, 0] / total if is_event[mark] else 0.0
        # A hub that is sure to be chosen says little about its own weight.
        slope = _unsaturated(full)
        curvature = min(expected, slope * (full + slope - 1))
        spared[mark, 0], spared[mark, 1] = full - expected, full - curvature
    spacing = width * (_ABSCISSAE[1] - _ABSCISSAE[0])
    return reference + math.log(total * spacing) - size * math.log(rest) - math.lgamma(
        size + 1
    ), rate


@helper
def _unsaturated(odds: float) -> float:
    """Return the slope of log(1 - exp(-odds)) against log odds, which falls from 1 to 0."""
    return odds / math.expm1(min(odds, 700.0)) if odds > 0 else 1.0
