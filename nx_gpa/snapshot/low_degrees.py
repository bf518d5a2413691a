"""Low degrees, which often follow no growth rule, and where to start the fit.

Each k below the start gets a free hazard, the chance that a node which reaches k stops there. So
every choice of start explains all the nodes, and the choices can be compared by their evidence.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import betaln, xlogy

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.inference.target import Target
from nx_gpa.inference.tempering import Islands, temper
from nx_gpa.model.discrete import Floats
from nx_gpa.snapshot.data import can_fit
from nx_gpa.support.progress import Progress
from nx_gpa.support.threads import run_jobs

# However well the top few nodes alone would fit, the rule must explain this much of the graph.
_LEAST_NODE_SHARE = 0.1
_LEAST_EDGE_SHARE = 0.25
_LEAST_NODES = 50
# A later start must beat an earlier one by more than the noise in a quick run's log evidence.
_CLEAR_GAIN = 4.0
# A quick run can miss a mode, so the search ends only at a start that is this far behind.
_MARGIN = 50.0


def _stopped_and_passed(received: DegreeCounts, lowest: int) -> tuple[Floats, Floats]:
    at_least = received.survival(np.arange(-1, lowest)) * received.n_nodes
    return np.rint(-np.diff(at_least)), np.rint(at_least[1:])


def free_log_evidence(received: DegreeCounts, lowest: int) -> float:
    """Return the log evidence of the hazards below `lowest`, each with a uniform prior."""
    stopped, passed = _stopped_and_passed(received, lowest)
    return float(betaln(stopped + 1, passed + 1).sum())


def free_weights(received: DegreeCounts, lowest: int, malthusian: float) -> tuple[float, ...]:
    """Return b(k) = lambda n_{>k} / n_k below `lowest`, which gives the observed hazards."""
    stopped, passed = _stopped_and_passed(received, lowest)
    # A degree that no node has is one that nodes pass through at once.
    return tuple((malthusian * passed / np.maximum(stopped, 0.01)).tolist())


def candidates(received: DegreeCounts) -> list[int]:
    """Return the values of k at which the fit may start: the lowest, then in doubling steps."""
    k, counts = received.degrees, received.counts.astype(float)
    first = int(k[0])

    def explains_enough(lowest: int) -> bool:
        kept = k >= lowest
        return bool(
            counts[kept].sum() >= max(_LEAST_NODE_SHARE * counts.sum(), _LEAST_NODES)
            and (k - lowest)[kept] @ counts[kept] >= _LEAST_EDGE_SHARE * ((k - first) @ counts)
            and can_fit(received, lowest)
        )

    steps = [1, 2, 3, 4, 6, *(2**power for power in range(3, 11))]
    return [first, *(first + step for step in steps if explains_enough(first + step))]


class Starts(NamedTuple):
    """The start to report, and the quick run of each start and family that was tried."""

    chosen: int
    quick_runs: dict[int, dict[str, Islands]]


def search_starts(
    received: DegreeCounts,
    starts: list[int],
    targets_from: Callable[[int], Mapping[str, Target]],
    rng: np.random.Generator,
    progress: Progress,
) -> Starts:
    """Choose the lowest start whose evidence no later one clearly beats."""
    if len(starts) == 1:
        return Starts(starts[0], {})

    def quick_runs(lowest: int, stream: np.random.Generator) -> dict[str, Islands]:
        return {
            name: temper(target, stream, 48, target.dimension + 1)
            for name, target in targets_from(lowest).items()
        }

    found: dict[int, dict[str, Islands]] = {}
    scores: dict[int, float] = {}
    streams = dict(zip(starts, rng.spawn(len(starts)), strict=True))
    while starts:
        starts, pair = starts[:-2], starts[-2:]
        jobs = [partial(quick_runs, lowest, streams[lowest]) for lowest in pair]
        for lowest, by_family in zip(pair, run_jobs(jobs, progress), strict=True):
            found[lowest] = by_family
            best = max(run.log_evidence for run in by_family.values())
            scores[lowest] = best + free_log_evidence(received, lowest)
        good_enough = max(scores.values()) - _CLEAR_GAIN
        # An earlier start fits no better, and can gain only what the free hazards cost.
        if scores[pair[0]] + _free_cost(received, pair[0]) + _MARGIN < good_enough:
            break
    return Starts(min(lowest for lowest, score in scores.items() if score >= good_enough), found)


def _free_cost(received: DegreeCounts, lowest: int) -> float:
    """Return how far the evidence of the hazards is below their best log likelihood."""
    counts = np.array(_stopped_and_passed(received, lowest))
    best = xlogy(counts, counts / counts.sum(0)).sum()
    return float(best) - free_log_evidence(received, lowest)
