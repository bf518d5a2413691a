"""Telling a histogram of degrees from a sequence of them."""

import numpy as np
from numpy.typing import NDArray

_FEWEST_NODES = 100
_LONGEST_MONOTONE = 30


def looks_like_histogram(values: NDArray[np.int64]) -> bool:
    """Return whether ``values[k]`` seems to be the number of nodes with degree k.

    A histogram is one hump, and ends at the largest degree, which a few nodes have. Degrees in
    order of arrival are ragged, and end in a zero if they hold many. Sorted degrees are monotone,
    which chance lets only a short histogram be.
    """
    length = len(values)
    if length < 3 or values[-1] == 0 or values.sum() < _FEWEST_NODES:
        return False
    steps = np.diff(values)
    rising = steps.min() >= 0
    if length > _LONGEST_MONOTONE and (rising or steps.max() <= 0):
        return False
    top = int(values.argmax())
    peak = values[top]
    # No node of a simple graph has as many neighbours as there are nodes.
    too_tall = peak > length
    if rising:  # A lattice or a regular graph.
        return bool(too_tall and values[0] == values[1] == 0)
    if values[-1] > max(10, peak / 100) or values[-max(length // 10, 1) :].mean() > peak / 5:
        return False

    hump = np.minimum(np.maximum.accumulate(values), np.maximum.accumulate(values[::-1])[::-1])
    # The share of the hump that is hollow, beyond what counting noise explains.
    hollow = np.maximum(hump - values - 2 * np.sqrt(hump), 0).sum() / values.sum()
    if np.mean(values[length // 2 :] == 0) > 0.5:  # A heavy tail, whose large degrees are rare.
        share = values.cumsum() / values.sum()
        if share[length // 4] > 0.75 and hollow < (1.5 if too_tall else 0.15):
            return True
        # Cliques put spikes in a tail. No growth rule gives so much to so many early nodes.
        if share[length // 20] > 0.98 and peak < values.sum() / 10 and length > 1000:
            return True
    is_broad = values[max(top - 1, 0) : top + 2].sum() > 1.02 * peak
    starts_late = not values[: max(length // 4, 3)].any()
    most_hollow = 0.2 if length <= _LONGEST_MONOTONE and values[0] == 0 else 0.05
    return bool(is_broad and hollow < most_hollow and (too_tall or (starts_late and peak >= 10)))
