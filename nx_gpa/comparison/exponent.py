"""Is the local exponent level across the largest degrees, or still rising? By the smooth rule."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.inference.posterior import LEVELS
from nx_gpa.model.discrete import Floats
from nx_gpa.snapshot.bins import Bins
from nx_gpa.snapshot.problem import PreferenceProblem
from nx_gpa.snapshot.smooth import SmoothRule
from nx_gpa.snapshot.survival import KEPT_DRAWS, SurvivalDraws

# The first nodes of a graph whose nodes send m edges all start alike, and end in a cluster that
# looks like a cut-off. So about 2 m hubs count only as "at least this large".
_HUBS_PER_EDGE, _LEAST_HUBS, _MOST_HUB_SHARE = 2, 3, 0.01
_LEAST_BINS = 3
# The stretches that are judged hold at least this many nodes below those hubs and span this factor
# in degree, unless that takes over half of all nodes. Over less, any law looks like a power law.
STRETCH_NODES, LEAST_SPAN = (300, 1000, 3000), 4
# A fall of the log survival per unit of log degree is kept within these, to have a logarithm.
_SLOPES = (1e-3, 1e3)


class Stretch(NamedTuple):
    """Some of the largest degrees, with draws of the local exponent in their two halves.

    `rise` is the growth of log(exponent - 1) per unit of log degree. It is 0 along a power law,
    1 - alpha for attachment by k^alpha, and 1 along an exponential tail.
    """

    lowest: int
    highest: int
    n_nodes: int
    lower_half: Floats
    upper_half: Floats
    rise: Floats


@dataclass(frozen=True, eq=False)
class LocalExponent:
    """The smooth rule's survival below the largest hubs, and its stretches from the top down."""

    survival: SurvivalDraws
    stretches: list[Stretch]

    @classmethod
    def of(cls, problem: PreferenceProblem, rng: np.random.Generator) -> Self:
        """Fit the smooth rule with the largest hubs censored."""
        counts, bins = problem.counts, problem.bins.starting_at(problem.starts[0])
        edges_sent = problem.offset or problem.received.mean
        hubs = max(min(_HUBS_PER_EDGE * edges_sent, _MOST_HUB_SHARE * counts.n_nodes), _LEAST_HUBS)
        degrees = bins.edges + problem.offset
        kept = max(
            int(np.searchsorted(degrees, _reached_by(counts, hubs), "right")), _LEAST_BINS + 1
        )
        bins = Bins(bins.received, bins.edges[:kept])
        log_odds = SmoothRule(bins, problem.offset).posterior.draw(rng, KEPT_DRAWS)
        survival = SurvivalDraws.of_falls(degrees[:kept], bins.falls(log_odds))
        least = max(_reached_by(counts, counts.n_nodes / 2), int(degrees[0]), 1)
        most = int(degrees[:kept][-1] // LEAST_SPAN)
        starts = {max(min(_reached_by(counts, size + hubs), most), least) for size in STRETCH_NODES}
        return cls(survival, [_stretch(counts, survival, low) for low in sorted(starts)[::-1]])

    def band(self) -> tuple[Floats, Floats]:
        """Return degrees, and the median and 95% limits of the local exponent at each."""
        edges = self.survival.degrees[self.survival.degrees >= 1]
        slopes = _slopes(self.survival, edges)
        middles = np.sqrt((edges[:-1] - 0.5) * (edges[1:] - 0.5))
        return np.maximum(middles, 1), 1 + np.quantile(slopes, LEVELS, axis=0)


def _slopes(survival: SurvivalDraws, edges: Floats) -> Floats:
    """Return the falls of the log survival between degrees, per unit of log degree."""
    # A power law's share from d up is close to a power of d - 1/2.
    return np.clip(-np.diff(survival.log_at_least(edges)) / np.diff(np.log(edges - 0.5)), *_SLOPES)


def _reached_by(counts: DegreeCounts, n_nodes: float) -> int:
    """Return the largest degree that this many nodes reach."""
    from_top = int(np.searchsorted(counts.counts[::-1].cumsum(), n_nodes))
    return int(counts.degrees[max(len(counts.degrees) - 1 - from_top, 0)])


def _stretch(counts: DegreeCounts, survival: SurvivalDraws, lowest: int) -> Stretch:
    highest = max(int(survival.degrees[-1]), lowest + 2)
    ends = np.array([lowest, max(round((lowest * highest) ** 0.5), lowest + 1), highest])
    lower, upper = _slopes(survival, ends).T
    rise = np.log(upper / lower) / (np.log((highest - 0.5) / (lowest - 0.5)) / 2)
    return Stretch(lowest, highest, counts.at_least(lowest).n_nodes, 1 + lower, 1 + upper, rise)
