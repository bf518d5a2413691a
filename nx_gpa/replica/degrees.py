"""The degrees of a replica, from the smooth law of the original's."""

import numpy as np
from numpy.typing import NDArray

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.snapshot.bins import Bins
from nx_gpa.snapshot.data import can_fit
from nx_gpa.snapshot.smooth import SmoothRule
from nx_gpa.snapshot.survival import SurvivalDraws

_DRAWS = 100
# About this many hubs vary as independent draws do. Lower down, the degrees tend to evenly spaced
# quantiles, so that chance does not move the number of edges.
_FREE_HUBS = 10
# The law is listed at every degree at first, and then at so many, evenly on a log scale.
_LISTED, _FURTHER = 100, 400


def draw_degrees(
    original: NDArray[np.int64], n: int, most: int, rng: np.random.Generator
) -> NDArray[np.int64]:
    """Return `n` degrees of at most `most`, in falling order."""
    counts, ranks = DegreeCounts.from_degrees(original), np.arange(n) + 0.5
    linked = counts.at_least(1)
    if not can_fit(linked, 0):  # As in a lattice, there is no law to fit, and no tail to extend.
        return np.minimum(np.sort(original)[::-1][np.arange(n) * len(original) // n], most)
    lowest = int(linked.degrees[0])
    bins = Bins.covering(DegreeCounts(linked.degrees - lowest, linked.counts), [0])
    law = SurvivalDraws.of_falls(bins.edges + lowest, SmoothRule(bins, lowest).draw(_DRAWS, rng)[1])
    further = np.geomspace(lowest, max(most, lowest), _FURTHER).round()
    grid = np.union1d(lowest + np.arange(_LISTED), further)
    log_reach = np.median(law.log_at_least(grid), axis=0) + np.log(linked.n_nodes / counts.n_nodes)

    freedom = np.exp(-ranks / _FREE_HUBS)
    log_ranks = freedom * np.log(rng.standard_exponential(n).cumsum()) + (1 - freedom) * np.log(
        ranks
    )
    logs = np.interp(np.log(n) - np.sort(log_ranks), -log_reach, np.log(grid), left=-np.inf)
    return np.minimum(np.floor(np.exp(logs) + 1e-6), most).astype(np.int64)
