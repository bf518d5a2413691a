"""Low degrees, which often follow no growth rule, and where to start the fit.

Each k below the start gets a free hazard, the chance that a node which reaches k stops there. So
every choice of start explains all the nodes, and the choices can be compared by their evidence.
"""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from nx_gpa.degrees.counts import DegreeCounts
from nx_gpa.inference.target import Target
from nx_gpa.inference.tempering import temper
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
_MARGIN = 50.0


def _stopped_and_passed(received: DegreeCounts, lowest: int) -> tuple[Floats, Floats]:
    at_least = received.survival(np.arange(-1, lowest)) * received.n_nodes
    return np.rint(-np.diff(at_least)), np.rint(at_least[1:])


def free_log_evidence(received: DegreeCounts, lowest: int) -> float:
    """Return the log evidence of the hazards below `lowest`, each with a uniform prior."""
    if lowest == 0:
        return 0.0
    from scipy.special import betaln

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


def best_start(
    received: DegreeCounts,
    targets_from: Callable[[int], Mapping[str, Target]],
    rng: np.random.Generator,
    progress: Progress,
) -> int:
    """Return the lowest start whose evidence no later one clearly beats."""
    starts = candidates(received)
    if len(starts) == 1:
        return starts[0]

    def log_evidence(lowest: int, stream: np.random.Generator) -> float:
        targets = targets_from(lowest).values()
        rule = max(temper(t, stream, 48, t.dimension + 1).log_evidence for t in targets)
        return rule + free_log_evidence(received, lowest)

    scores: dict[int, float] = {}
    streams = dict(zip(starts, rng.spawn(len(starts)), strict=True))
    while starts:
        starts, pair = starts[:-2], starts[-2:]
        jobs = [partial(log_evidence, lowest, streams[lowest]) for lowest in pair]
        scores.update(zip(pair, run_jobs(jobs, progress), strict=True))
        good_enough = max(scores.values()) - _CLEAR_GAIN
        # An earlier start fits no better, and can gain only what the free hazards cost.
        if scores[pair[0]] + _free_cost(received, pair[0]) + _MARGIN < good_enough:
            break
    return min(lowest for lowest, score in scores.items() if score >= good_enough)


def _free_cost(received: DegreeCounts, lowest: int) -> float:
    """Return a bound on how far the hazards' log evidence is below their best log likelihood."""
    return float(np.log1p(np.add(*_stopped_and_passed(received, lowest))).sum())
