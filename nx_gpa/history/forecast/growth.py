"""A network as it stands, with all that its futures share; and the drawing of one future."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from nx_gpa.generate.pair_table import remember_pairs, slots_for
from nx_gpa.generate.schedule import WORK_PER_CALL
from nx_gpa.generate.sum_tree import Curve, SumTree, listed_times
from nx_gpa.history.events import find_events
from nx_gpa.history.forecast import kernel
from nx_gpa.history.forecast.arrivals import Arrivals, Horizon, Pace
from nx_gpa.history.forecast.drift import Belief, Drift
from nx_gpa.history.forecast.record import Record
from nx_gpa.history.forecast.tilt import TiltWalk, traits
from nx_gpa.history.timeline import Timeline
from nx_gpa.history.weights import WeightDraws
from nx_gpa.model.discrete import Floats
from nx_gpa.support.threads import stop_if_cancelled

# Fitnesses and the tilt move once a period, but no more often than costs as much as the edges do.
_LEAST_MOVES, _MOST_MOVES = 3, 12


class Growth:
    """`past` is the timeline with its nodes in order of birth, and `order` their places before."""

    def __init__(self, timeline: Timeline, weights: WeightDraws, offset: int) -> None:
        self._weights, self._offset = weights, offset
        fitness = np.exp(weights.log_fitness)
        record = Record.of(find_events(timeline, offset), weights)
        self._walk = TiltWalk.learn(record, fitness)
        record = self._walk.applied(record, fitness)
        self._drift = Drift.learn(record)
        belief = np.ones((2, len(timeline.nodes)))
        belief[:, timeline.can_gain] = self._drift.filtered(record)[0]

        self.past, self.order = _in_order_of_birth(timeline)
        past, self._belief = self.past, Belief(*belief[:, self.order])
        self.now, self.degrees, self.pace = float(past.time[-1]), past.degrees(), Pace(past)
        self._last_gain = past.birth.copy()
        for column in past.ends[:, past.gaining_ends].T:
            np.maximum.at(self._last_gain, column, past.time)
        self._old_pairs = self._pair_table(len(past.ends))
        self._shift = past.directed * 2**31
        remember_pairs(self._old_pairs, past.ends + np.array([0, self._shift]))

    def future(self, horizon: Horizon, rng: np.random.Generator) -> Arrivals:
        """Draw the arrivals, the rule and the fitnesses, and then the ends of the new edges."""
        future, row = self.pace.draw(horizon, rng), 1 + int(rng.integers(self._weights.n_draws))
        past, time, n_old = self.past, self.now + future.time, len(self.degrees)
        copied = np.append(np.arange(n_old), future.copied)
        tree = self._tree(future, row)
        assert tree.times is not None
        nodes = kernel.Nodes(
            np.append(self.degrees, np.zeros(len(future.birth), np.int64)) - self._offset,
            np.empty(len(copied)),
            np.zeros(len(copied), bool) if past.second_side is None else past.second_side[copied],
            self._weights.factor("degree", row, np.floor(np.minimum(listed_times(), 2**32))),
        )
        gaining, pairs = past.gaining_ends, (self._old_pairs, self._pair_table(len(time)))
        is_bipartite = past.second_side is not None
        rules = kernel.Rules(gaining.start, gaining.stop, n_old, *pairs, self._shift, is_bipartite)
        states = np.zeros(1, kernel.STATE)
        states["random"] = rng.integers(2**64, dtype=np.uint64)

        lasting = np.append(
            self._fitness_now(row, rng), self._drift.newborn(len(future.birth), rng)
        )
        can_gain, birth = past.can_gain[copied], tree.times[: len(copied), 0]
        cuts, periods = self._moves(len(time), len(copied))
        # Each step leads from the middle of one stretch to that of the next.
        steps = np.append((1 + periods) / 2, np.full(len(cuts), periods))
        for (start, stop), step, tilt in zip(
            pairwise(cuts), steps, self._walk.draw(steps, rng), strict=False
        ):
            k, born = np.maximum(nodes.k, 0), slice(max(n_old, states["born"][0]))
            lasting[born] = self._drift.moved(lasting[born], k[born], step, rng)
            tilted = np.exp(tilt @ traits(k, np.maximum(time[stop - 1] - birth, 0)))
            nodes.fitness[:] = can_gain * lasting * tilted * self._drift.bursts(k, periods, rng)
            for first in range(start, stop, WORK_PER_CALL):
                stop_if_cancelled()
                ends = future.ends[: min(first + WORK_PER_CALL, stop)]
                if not kernel.draw_ends(
                    states, tree, tree.times, nodes, rules, ends, time, first == start
                ):
                    raise ValueError(
                        "nearly every pair of nodes would be joined before the horizon; "
                        "choose a nearer one"
                    )
        return future

    def _pair_table(self, n_edges: int) -> np.ndarray:
        return np.zeros(0 if self.past.multigraph else slots_for(n_edges), np.uint64)

    def _tree(self, future: Arrivals, row: int) -> SumTree:
        oldest = self.now + future.time.max(initial=0)

        def curve(name: str) -> Curve:
            factors = self._weights.factor(name, row, np.minimum(listed_times(), oldest))
            return factors, np.maximum.accumulate(factors[::-1])[::-1].copy()

        n_nodes = len(self.degrees) + len(future.birth)
        tree = SumTree.empty(n_nodes, curve("age"), 0, curve("idle"))
        assert tree.times is not None
        for column, known in enumerate((self.past.birth, self._last_gain)):
            tree.times[:n_nodes, column] = np.append(known, self.now + future.birth)
        return tree

    def _moves(self, n_edges: int, n_nodes: int) -> tuple[list[int], float]:
        """Return the edges at which the fitnesses move, and the periods between those."""
        periods = n_edges / self.pace.period
        count = min(math.ceil(periods), max(n_edges // n_nodes, _LEAST_MOVES), _MOST_MOVES)
        return np.linspace(0, n_edges, count + 1).astype(int).tolist(), periods / max(count, 1)

    def _fitness_now(self, row: int, rng: np.random.Generator) -> Floats:
        """Draw fitnesses that suit a row of the curves.

        A large node's gains fix its whole weight, so where the row is higher its fitness is lower.
        """
        (mean, variance), factor = self._belief, self._weights.factor
        k, age = np.maximum(self.degrees - self._offset, 0), self.now - self.past.birth
        higher = factor("degree", row, k) * factor("age", row, age)
        higher /= factor("degree", 0, k) * factor("age", 0, age)
        certainty = np.clip(1 - variance / mean / self._drift.spread, 0, 1)
        return rng.gamma(mean**2 / variance, variance / mean) / (1 + certainty * (higher - 1))


def _in_order_of_birth(timeline: Timeline) -> tuple[Timeline, np.ndarray]:
    """Return the timeline of the nodes that exist at its end, and the place that each had."""
    birth, sides = timeline.before(len(timeline.ends)).birth, timeline.second_side
    order = np.argsort(birth, kind="stable")[: np.isfinite(birth).sum()]
    place = np.empty(len(birth), np.int32)
    place[order] = np.arange(len(order))
    ordered = replace(
        timeline,
        nodes=timeline.nodes[order],
        ends=place[timeline.ends],
        birth=np.minimum(birth[order], timeline.time[-1]),
        second_side=None if sides is None else sides[order],
    )
    return ordered, order
