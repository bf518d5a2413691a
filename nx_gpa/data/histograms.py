"""Telling a histogram of degrees from a sequence of them."""

import numpy as np
from numpy.typing import NDArray

_FEWEST_NODES = 25
_FEW_NODES = 200
_SHORT = 30


def looks_like_histogram(values: NDArray[np.int64]) -> bool:
    """Return whether ``values[k]`` seems to be the number of nodes with degree k.

    A histogram is one hump, and ends at the largest degree, which a few nodes have. Degrees in
    order of arrival are ragged, and end in a zero if they hold many. Sorted degrees are monotone,
    which chance lets only a short histogram be.
    """
    length = len(values)
    if length < 3 or values.sum() < _FEWEST_NODES:
        return False
    if values[-1] == 0:
        return bool(values.sum() >= _FEW_NODES) and _is_padded(values)
    if length <= _SHORT and _is_lattice_like(values):
        return True
    steps = np.diff(values)
    falls_gently = steps.max() <= 0 and length >= 12 and values[2] < 3 * length
    if falls_gently or (length > _SHORT and (steps.min() >= 0 or steps.max() <= 0)):
        return False
    if values.sum() < _FEW_NODES and _is_small_hump(values):
        return True
    support = np.trim_zeros(values)
    peak, last_tenth = support.max(), support[-max(len(support) // 10, 1) :]
    if values[-1] > max(10, peak / 100) or last_tenth.mean() > peak / 5:
        return False
    return _is_heavy_tailed(values) or _is_light_tailed(values)


def _is_padded(values: NDArray[np.int64]) -> bool:
    """Zeros may follow a histogram, but also the degrees of a graph with a few huge hubs.

    Those hubs have fewer edges than there are nodes, and no slope leads down from them.
    """
    held, peak = values[: np.flatnonzero(values)[-1] + 1], values.max()
    has_slope = ((values > peak / 50) & (values < peak / 2)).sum() >= 3
    is_unlike_degrees = peak > len(values) or (has_slope and 2 * len(held) < len(values))
    return bool(is_unlike_degrees and looks_like_histogram(held))


def _is_lattice_like(values: NDArray[np.int64]) -> bool:
    """Roads and regular graphs have no isolated nodes, and many nodes at each of a few degrees."""
    tall = int((values > max(100, 10 * len(values))).sum())
    return bool(values[0] == 0 and tall >= min(2, int((values > 0).sum())))


def _is_small_hump(values: NDArray[np.int64]) -> bool:
    """Few nodes give no smooth shape, but they huddle together, and leave many degrees empty."""
    is_sparse = len(values) >= 15 and np.mean(values == 0) >= 0.3 and values[-1] <= 3
    return bool(is_sparse and values[0] < values.max() and _coherence(values) > 0.5)


def _coherence(values: NDArray[np.int64]) -> float:
    """Return the correlation of neighbours: near 0 for degrees in no order, near 1 for a hump."""
    logs = np.log1p(values)
    return 1 - float(np.mean(np.diff(logs) ** 2) / max(2 * logs.var(), 1e-9))


def _is_heavy_tailed(values: NDArray[np.int64]) -> bool:
    """Most nodes are at the start, and most large degrees are held by none."""
    length, share = len(values), values.cumsum() / values.sum()
    if np.mean(values[length // 2 :] == 0) <= 0.5 or share[length // 4] <= 0.75:
        return False
    # Cliques put spikes in a tail. No growth rule gives so much to so many early nodes.
    if length > 1000 and share[length // 20] > 0.95 and values.max() < values.sum() / 10:
        return True
    return _hollowness(values) < (1.5 if values.max() > 2 * length else 0.15)


def _is_light_tailed(values: NDArray[np.int64]) -> bool:
    """A broad, smooth hump, that is too tall for a simple graph's degrees or follows zeros."""
    length, top = len(values), int(values.argmax())
    peak = values[top]
    is_broad = values[max(top - 1, 0) : top + 2].sum() > 1.1 * peak
    # A few degrees of a multigraph may form a hump by chance, or by being sorted.
    by_chance = length < 8 or bool((np.diff(values) <= 0).all())
    too_tall = peak > (max(100, 5 * length) if by_chance else length)
    starts_late = not values[: max(length // 4, 3)].any() and peak >= 10
    is_smooth = _hollowness(values) < (0.1 if starts_late else 0.02)
    # Low counts are so noisy that any order passes for smooth.
    is_smooth &= peak > 3 * length or _coherence(values) > 0.5
    return bool(is_broad and is_smooth and (too_tall or starts_late))


def _hollowness(values: NDArray[np.int64]) -> float:
    """Return what it would take to fill the dips that counting noise does not explain."""
    hump = np.minimum(np.maximum.accumulate(values), np.maximum.accumulate(values[::-1])[::-1])
    return float(np.maximum(hump - values - 2 * np.sqrt(hump), 0).sum() / values.sum())
