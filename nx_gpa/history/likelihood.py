"""Cox's partial likelihood of the events, with its gradient and curvature.

A point holds log b at the knots of k, then the logs of the factors of age and of idle time, then
the log of the shape s of the fitnesses. Those are Gamma(s, rate s), and are integrated out.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from nx_gpa.history.choices import Choices, score_choices
from nx_gpa.history.events import Events
from nx_gpa.history.fitness import Couplings, GainTally
from nx_gpa.history.grids import Grids
from nx_gpa.history.pieces import PIECE_FIELDS, Columns, Factors, add_exposures, add_weights
from nx_gpa.inference.laplace import Expansion
from nx_gpa.model.discrete import Floats
from nx_gpa.support.progress import Progress
from nx_gpa.support.threads import run_jobs, stop_if_cancelled

EFFECTS = ("age", "idle", "fitness")
# A block of work has about this many gains and marks, with a node counted as several. That keeps
# it short for Ctrl-C, and its table of nodes by columns small.
_BLOCK, _NODE_COST = 60_000, 8
# The total weight is summed in this many parts, whatever the threads, so that results repeat.
_PARTS = 2
# A table of nodes by columns with more cells, of 4 bytes each, is made again when it is needed.
_MOST_KEPT = 1e8
_NEVER = np.array([np.inf])

# Gives the best log fitnesses after a step. It may hold the largest table of a fit.
FitnessAfter = Callable[[Floats], Floats]


class Evaluation(NamedTuple):
    """The log likelihood at a point and some fitnesses, with what its derivatives need."""

    point: Floats
    log_fitness: Floats
    value: float
    factors: Factors
    running: Floats
    spared: Floats


class Sums(NamedTuple):
    """As `add_exposures` fills them in. `by_node` takes a block of nodes."""

    gains: Floats
    curvature: Floats
    by_node: Floats


@dataclass(frozen=True, eq=False)
class Quadratic:
    """The log likelihood near a point, with the fitnesses and the pace of growth at their best.

    `slack` is what those would gain at the point itself. `expected_gains` are by node, and `gains`
    are observed and expected, by knot.
    """

    point: Floats
    value: float
    gradient: Floats
    curvature: Floats
    slack: float
    expected_gains: Floats
    gains: Floats

    def __call__(self, point: Floats) -> Expansion:
        step = point - self.point
        slope = self.gradient - self.curvature @ step
        return Expansion(
            self.value + float((self.gradient + slope) @ step) / 2, slope, self.curvature
        )


class HistoryLikelihood:
    """The likelihood with some effects. `parts` says where each is within a point."""

    def __init__(self, events: Events, grids: Grids, effects: tuple[str, ...]) -> None:
        self.events, self.grids, self.effects = events, grids, effects
        sizes = {"degree": len(grids.k), "age": len(grids.ages), "idle": len(grids.idle_edges) + 1}
        sizes = {name: sizes.get(name, 1) for name in ("degree", *effects)}
        ends = np.cumsum([0, *sizes.values()]).tolist()
        self.parts = dict(zip(sizes, map(slice, ends, ends[1:]), strict=True))
        self.size = ends[-1]
        # The kernels always have a column for age and one for idle time.
        widths = [sizes.get(name, 1) for name in ("degree", "age", "idle")]
        age, idle, period = np.cumsum(widths).tolist()
        self.columns = Columns(*grids.k_columns(), age, idle, period, grids.period_ends)
        spans = {"degree": slice(age), "age": slice(age, idle), "idle": slice(idle, period)}
        self._curve_spans = [spans[name] for name in spans if name in sizes]
        self._curves = np.r_[*self._curve_spans]
        self._periods = period + np.arange(len(grids.period_ends))
        lives, marks = events.lives, events.marks
        work = lives.gains_from + marks.start + _NODE_COST * np.arange(len(marks.start))
        cuts = np.searchsorted(work, np.arange(0, work[-1], _BLOCK))
        self._blocks = list(pairwise(np.unique([*cuts, len(lives.birth)]).tolist()))
        self._event_marks = np.flatnonzero(marks.is_event)
        self.gained = np.diff(np.searchsorted(self._event_marks, marks.start))
        self.tally = GainTally(*np.unique(self.gained, return_counts=True))
        self._spans = _spans_of_whole_steps(events.choices)

    def evaluate(self, point: Floats, log_fitness: Floats) -> Evaluation:
        """Return the log likelihood, with the fitnesses' own if they are among the effects."""
        events, factors = self.events, self._factors(point, log_fitness)
        clock, is_event = events.lives.clock, events.marks.is_event
        weight, spared = np.empty(len(is_event)), np.zeros((len(is_event), 2))
        parts = [self._blocks[part::_PARTS] for part in range(min(_PARTS, len(self._blocks)))]
        changes = _run([partial(self._weight_changes, factors, weight, p) for p in parts])
        level, slope = np.cumsum(sum(changes[1:], changes[0])[:-1], axis=0).T
        rates = np.zeros(len(clock))
        arrays = is_event, weight, level + slope * clock, rates, spared
        jobs = [partial(score_choices, events.choices, *span, *arrays) for span in self._spans]
        value = sum(_run(jobs)) + float(np.log(weight.take(self._event_marks)).sum())
        if "fitness" in self.effects:
            value += self.tally.fitness_terms(np.exp(point[-1]), log_fitness)[0]
        running = np.zeros((len(clock) + 1, 2))
        np.cumsum(rates, out=running[1:, 0]), np.cumsum(rates * clock, out=running[1:, 1])
        return Evaluation(point, log_fitness, value, factors, running, spared)

    def sums(
        self, at: Evaluation, columns: Columns, block: tuple[int, int], expected: Floats
    ) -> Sums:
        """Return the sums over a block of nodes, and add their expected gains to `expected`."""
        width, events = columns.period + len(columns.period_ends), self.events
        found = Sums(
            np.zeros((2, len(columns.period_ends), columns.period + len(at.factors.age_knots))),
            np.zeros((width, width)),
            np.zeros((block[1] - block[0], width)),
        )
        data = events.lives, events.marks, at.factors, columns, *block, self._pieces()
        add_exposures(*data, at.running, at.spared, found.by_node, expected, *found[:2])
        return found

    def gains(self, at: Evaluation, columns: Columns) -> Floats:
        """Return the observed and the expected gains, by period and by these columns."""
        expected = np.zeros(len(self.gained))
        jobs = [
            lambda block=block: self.sums(at, columns, block, expected).gains
            for block in self._blocks
        ]
        return np.sum(_run(jobs), axis=0)

    def expected_by_period(self, at: Evaluation) -> Floats:
        """Return each node's expected gains, shared among the periods as its curvature is."""
        expected, periods = np.zeros(len(self.gained)), slice(self.columns.period, None)

        def by_period(block: tuple[int, int]) -> Floats:
            return self.sums(at, self.columns, block, expected).by_node[:, periods].copy()

        bends = np.vstack(_run([partial(by_period, block) for block in self._blocks]))
        return bends * (np.maximum(expected, 0) / np.maximum(bends.sum(1), 1e-300))[:, None]

    def expand(self, at: Evaluation) -> tuple[Quadratic, FitnessAfter]:
        """Return the quadratic that matches the log likelihood here, and how the fitnesses follow.

        The coordinates are first the point's and then the pace of each period. The fitnesses, and
        after them the paces, are eliminated.
        """
        has_fitness, n_curves = "fitness" in self.effects, len(self._curves)
        expected, size = np.zeros(len(self.gained)), self.size + len(self._periods)
        blocks = _run([partial(self._reduce, at, block, expected) for block in self._blocks])
        *totals, kept = zip(*blocks, strict=True)
        gains, upper, explained, pulled, slack = (sum(each[1:], each[0]) for each in totals)

        gains, used = gains.sum(1)[:, self._curves], np.append(self._curves, self._periods)
        places = np.delete(np.arange(size), range(n_curves, self.size))
        gradient, curvature = np.zeros(size), np.zeros((size, size))
        gradient[:n_curves] = gains[0] - gains[1]
        curvature[np.ix_(places, places)] = (upper + np.triu(upper, 1).T)[np.ix_(used, used)]
        if has_fitness:
            terms = self.tally.fitness_terms(np.exp(at.point[-1]), at.log_fitness)
            _, gradient[n_curves], curvature[n_curves, n_curves] = terms
        gradient, curvature = gradient - pulled, curvature - explained

        ours, pace = slice(self.size), slice(self.size, None)
        ridge = 1e-9 * (1 + curvature[pace, pace].diagonal().max()) * np.eye(len(self._periods))
        right = np.column_stack([gradient[pace], curvature[pace, ours]])
        solved = np.linalg.solve(curvature[pace, pace] + ridge, right)
        pace_now, pace_by_step = solved[:, 0], solved[:, 1:]
        slack += gradient[pace] @ pace_now / 2

        def fitness_after(step: Floats) -> Floats:
            if not has_fitness:
                return at.log_fitness
            others = np.concatenate([step[:-1], [0], pace_now - pace_by_step @ step])
            shape = np.exp(at.point[-1] + step[-1])

            def change(block: tuple[int, int], coupled: Couplings | None) -> Floats:
                coupled = coupled or self._sum_again(at, block)
                return coupled.change(others, shape)

            jobs = [partial(change, *each) for each in zip(self._blocks, kept, strict=True)]
            return at.log_fitness + np.concatenate(_run(jobs))

        quadratic = Quadratic(
            at.point,
            at.value + slack,
            gradient[ours] - curvature[ours, pace] @ pace_now,
            _concave(curvature[ours, ours] - curvature[ours, pace] @ pace_by_step),
            slack,
            expected,
            gains,
        )
        return quadratic, fitness_after

    def _reduce(self, at: Evaluation, block: tuple[int, int], expected: Floats) -> tuple[Any, ...]:
        """Return a block's sums, what its fitnesses take from each, and perhaps its couplings."""
        found = self.sums(at, self.columns, block, expected)
        if "fitness" not in self.effects:
            return found.gains, found.curvature, 0, 0, 0, None
        coupled = self._couplings(at, block, found.by_node, expected)
        own, slope = coupled.under(np.exp(at.point[-1]))
        scaled = coupled.cross / np.sqrt(own)[:, None]
        taken = scaled.T @ scaled, (slope / own) @ coupled.cross, slope @ (slope / own) / 2
        is_kept = len(expected) * coupled.cross.shape[1] <= _MOST_KEPT
        kept = coupled._replace(cross=coupled.cross.astype(np.float32)) if is_kept else None
        return found.gains, found.curvature, *taken, kept

    def _sum_again(self, at: Evaluation, block: tuple[int, int]) -> Couplings:
        expected = np.zeros(len(self.gained))
        by_node = self.sums(at, self.columns, block, expected).by_node
        return self._couplings(at, block, by_node, expected)

    def _couplings(
        self, at: Evaluation, block: tuple[int, int], by_node: Floats, expected: Floats
    ) -> Couplings:
        nodes = slice(*block)
        fitness, by_period = at.factors.fitness[nodes], by_node[:, self.columns.period :]
        by_shape = np.exp(at.point[-1]) * (fitness - 1)
        by_curve = [by_node[:, span] for span in self._curve_spans]
        cross = np.column_stack([*by_curve, by_shape, by_period])
        return Couplings(cross, by_period.sum(1), self.gained[nodes] - expected[nodes], fitness)

    def _factors(self, point: Floats, log_fitness: Floats) -> Factors:
        column, share = self.columns.k_column, self.columns.k_share
        by_k = np.exp(point[column] * (1 - share) + point[column + 1] * share)
        places = {"age": self.grids.ages, "idle": self.grids.idle_edges}
        tables = [
            (np.append(places[name], np.inf), np.exp(point[self.parts[name]]))
            if name in self.effects
            else (_NEVER, np.ones(1))
            for name in places
        ]
        (age_knots, by_age), (idle_edges, by_idle) = tables
        return Factors(by_k, age_knots, by_age, idle_edges, by_idle, np.exp(log_fitness))

    def _pieces(self) -> np.ndarray:
        """Return room for one node's pieces, of which each holds at least one step."""
        return np.empty((len(self.events.lives.clock), len(PIECE_FIELDS)), np.int32)

    def _weight_changes(
        self, factors: Factors, weight: Floats, blocks: list[tuple[int, int]]
    ) -> Floats:
        lives, pieces = self.events.lives, self._pieces()
        changes, whole = np.zeros((len(lives.clock) + 1, 2)), np.array([len(lives.clock)], np.int32)
        for block in blocks:
            stop_if_cancelled()
            add_weights(lives, self.events.marks, factors, whole, *block, pieces, changes, weight)
        return changes


def _spans_of_whole_steps(choices: Choices) -> list[tuple[int, int]]:
    """Split the choices into jobs between steps, so that no two threads add to one rate."""
    cuts = np.searchsorted(choices.start, np.arange(0, len(choices.marks), 2 * _BLOCK), "right") - 1
    firsts = np.searchsorted(choices.step, choices.step[cuts])
    return list(pairwise(np.unique([*firsts, len(choices.step)]).tolist()))


def _concave(curvature: Floats) -> Floats:
    """Far from its best shape the likelihood can curve upwards, which would turn Newton round."""
    values, vectors = np.linalg.eigh(curvature)
    return (vectors * np.abs(values)) @ vectors.T


def _run(jobs: list[Any]) -> list[Any]:
    return [jobs[0]()] if len(jobs) == 1 else run_jobs(jobs, Progress(False, ""))
