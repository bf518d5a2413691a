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
from scipy.special import digamma, gammaln, polygamma

from nx_gpa.history.choices import score_choices
from nx_gpa.history.events import Events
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
# Larger tables of nodes by columns are made again when they are needed.
_MOST_KEPT = 3e7
_NEVER = np.array([np.inf])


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

    `slack` is what those would gain at the point itself, and `fitness_after` gives their logs after
    a step. `expected_gains` are by node, and `gains` are observed and expected, by knot.
    """

    point: Floats
    value: float
    gradient: Floats
    curvature: Floats
    slack: float
    expected_gains: Floats
    gains: Floats
    fitness_after: Callable[[Floats], Floats]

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
        age, idle, period = np.cumsum(
            [sizes.get(name, 1) for name in ("degree", "age", "idle")]
        ).tolist()
        self.columns = Columns(*grids.k_columns(), age, idle, period, grids.period_ends)
        spans = {"degree": (0, age), "age": (age, idle), "idle": (idle, period)}
        self._curves = np.concatenate([np.arange(*spans[name]) for name in spans if name in sizes])
        lives, marks = events.lives, events.marks
        work = lives.gains_from + marks.start + _NODE_COST * np.arange(len(marks.start))
        cuts = np.searchsorted(work, np.arange(0, work[-1], _BLOCK))
        self._blocks = list(pairwise(np.unique([*cuts, len(lives.birth)]).tolist()))
        self._event_marks = np.flatnonzero(marks.is_event)
        self.gained = np.diff(np.searchsorted(self._event_marks, marks.start))
        self._gained_tally = np.unique(self.gained, return_counts=True)

    def evaluate(self, point: Floats, log_fitness: Floats) -> Evaluation:
        """Return the log likelihood, with the fitnesses' own if they are among the effects."""
        events, factors = self.events, self._factors(point, log_fitness)
        clock, choices, is_event = events.lives.clock, events.choices, events.marks.is_event
        weight = np.empty(len(is_event))
        parts = [self._blocks[part::_PARTS] for part in range(min(_PARTS, len(self._blocks)))]
        changes: Any = sum(
            _run([partial(self._weight_changes, factors, weight, part) for part in parts])
        )
        level, slope = np.cumsum(changes[:-1], axis=0).T
        totals, rates, spared = (
            level + slope * clock,
            np.zeros(len(clock)),
            np.zeros((len(weight), 2)),
        )
        # Choices are split between steps, so that no two threads add to one rate.
        cuts = np.searchsorted(choices.start, np.arange(0, len(weight), 2 * _BLOCK), "right") - 1
        cuts = np.unique(
            [*np.searchsorted(choices.step, choices.step[cuts]), len(choices.step)]
        ).tolist()
        arrays = is_event, weight, totals, rates, spared
        value = sum(
            _run([partial(score_choices, choices, *span, *arrays) for span in pairwise(cuts)])
        )
        value += float(np.log(weight.take(self._event_marks)).sum())
        if "fitness" in self.effects:
            value += self._fitness_terms(np.exp(point[-1]), log_fitness)[0]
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

    def expand(self, at: Evaluation) -> Quadratic:
        """Return the quadratic that matches the log likelihood here."""
        first_period, has_fitness = self.columns.period, "fitness" in self.effects
        n_periods, n_curves = len(self.columns.period_ends), len(self._curves)
        periods = first_period + np.arange(n_periods)
        expected, shape = np.zeros(len(self.gained)), np.exp(at.point[-1])
        keeps = len(expected) * (self.size + n_periods) <= _MOST_KEPT

        def couplings(block: tuple[int, int], by_node: Floats) -> tuple[Floats, Floats, Floats]:
            """Return each log fitness's curvature with all else, its own, and its gradient."""
            nodes, fitness = slice(*block), at.factors.fitness[slice(*block)]
            cross = np.column_stack(
                [by_node[:, self._curves], shape * (fitness - 1), by_node[:, periods]]
            )
            own = by_node[:, periods].sum(1) + shape * fitness
            return cross, own, self.gained[nodes] - expected[nodes] + shape * (1 - fitness)

        def reduce(block: tuple[int, int]) -> tuple[Any, ...]:
            found = self.sums(at, self.columns, block, expected)
            if not has_fitness:
                return found.gains, found.curvature, 0, 0, 0, None
            cross, own, slope = coupled = couplings(block, found.by_node)
            scaled = cross / np.sqrt(own)[:, None]
            shares = scaled.T @ scaled, (slope / own) @ cross, slope @ (slope / own) / 2
            return found.gains, found.curvature, *shares, coupled if keeps else None

        *totals, kept = zip(*_run([partial(reduce, block) for block in self._blocks]), strict=True)
        gains, upper, explained, pulled, slack = (sum(each[1:], each[0]) for each in totals)
        # The order is the curves, any shape, and the periods.
        places = np.append(np.arange(n_curves), self.size + np.arange(n_periods))
        used = np.append(self._curves, periods)
        gradient, curvature = np.zeros(places[-1] + 1), np.zeros((places[-1] + 1,) * 2)
        gains = gains.sum(1)[:, self._curves]
        gradient[:n_curves] = gains[0] - gains[1]
        curvature[np.ix_(places, places)] = (upper + np.triu(upper, 1).T)[np.ix_(used, used)]
        if has_fitness:
            _, gradient[n_curves], curvature[n_curves, n_curves] = self._fitness_terms(
                shape, at.log_fitness
            )
        gradient, curvature = gradient - pulled, curvature - explained

        ours, pace = slice(self.size), slice(self.size, None)
        ridge = 1e-9 * (1 + curvature[pace, pace].diagonal().max()) * np.eye(n_periods)
        solved = np.linalg.solve(
            curvature[pace, pace] + ridge, np.column_stack([gradient[pace], curvature[pace, ours]])
        )
        slack += gradient[pace] @ solved[:, 0] / 2

        def fitness_after(step: Floats) -> Floats:
            whole = np.append(step, solved[:, 0] - solved[:, 1:] @ step)

            def change(block: tuple[int, int], coupled: Any) -> Floats:
                spare = np.zeros(len(expected))
                cross, own, slope = coupled or couplings(
                    block, self.sums(at, self.columns, block, spare).by_node
                )
                # The logarithm is exact where nothing else moves.
                return np.log1p(np.maximum(slope / own, -0.9)) - cross @ whole / own

            jobs = [partial(change, *each) for each in zip(self._blocks, kept, strict=True)]
            return at.log_fitness + np.concatenate(_run(jobs)) if has_fitness else at.log_fitness

        return Quadratic(
            at.point,
            at.value + slack,
            gradient[ours] - curvature[ours, pace] @ solved[:, 0],
            _concave(curvature[ours, ours] - curvature[ours, pace] @ solved[:, 1:]),
            slack,
            expected,
            gains,
            fitness_after,
        )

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

    def _fitness_terms(self, shape: float, log_fitness: Floats) -> tuple[float, float, float]:
        """Return what the fitnesses add to the log likelihood, with its slope and bend in log s.

        At their best values, this gives the negative binomial likelihood that their integral does.
        """
        gained, nodes = self._gained_tally
        after = shape + gained
        fit = float((1 + log_fitness - np.exp(log_fitness)).sum())
        value = (
            gammaln(after) - gammaln(shape) + shape * np.log(shape) - after * np.log(after) + gained
        )
        slope = shape * (fit + nodes @ (digamma(after) - digamma(shape) + np.log(shape / after)))
        bend = polygamma(1, after) - polygamma(1, shape) + 1 / shape - 1 / after
        return shape * fit + nodes @ value, slope, -slope - shape**2 * (nodes @ bend)


def _concave(curvature: Floats) -> Floats:
    """Far from its best shape the likelihood can curve upwards, which would turn Newton round."""
    values, vectors = np.linalg.eigh(curvature)
    return (vectors * np.abs(values)) @ vectors.T


def _run(jobs: list[Any]) -> list[Any]:
    return [jobs[0]()] if len(jobs) == 1 else run_jobs(jobs, Progress(False, ""))
