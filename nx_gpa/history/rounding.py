"""Times that were rounded, as to whole years, and an order within each of them.

Within a long step, one gain leads to the next and some nodes are older than others. Taken as
simultaneous, that passes for fitness. So the effects are fitted to one random order of the edges,
in which no edge comes before the birth of its target.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nx_gpa.model.discrete import Floats

# Times count as rounded if a typical edge shares its time with this much of the graph, and if so
# many edges join two nodes that are born then. Nodes that truly arrive at once have no such edges.
_LONG_STEP, _BETWEEN_NEWBORN = 0.005, 0.005
# Each sweep moves this share of the births, to anywhere between their neighbours.
_SWEEPS, _MOVED = 120, 0.3


def are_rounded(ends: NDArray[np.int32], time: Floats, birth: Floats) -> bool:
    """Return whether edges, in order of time, seem to have been spread within their steps."""
    later = slice(np.searchsorted(time, time[0], "right"), None)
    ends, time = ends[later], time[later]
    sizes = np.diff(np.flatnonzero(np.diff(time, prepend=-np.inf, append=np.inf)))
    if (sizes.astype(float) ** 2).sum() < _LONG_STEP * len(time) ** 2:
        return False
    return bool((birth[ends] == time[:, None]).all(1).mean() >= _BETWEEN_NEWBORN)


def spread_out(
    ends: NDArray[np.int32], time: Floats, birth: Floats, directed: bool, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Return times and births within their steps. One node's edges of one step stay together."""
    is_newborn = birth[ends] == time[:, None]
    if not directed:  # The younger end made the edge; of two newborn, the one with fewer edges.
        rank = np.bincount(ends[is_newborn], minlength=len(birth)) + rng.random(len(birth))
        born = birth[ends]
        is_reversed = np.where(
            born[:, 0] == born[:, 1], rank[ends[:, 0]] > rank[ends[:, 1]], born[:, 0] < born[:, 1]
        )
        ends = np.where(is_reversed[:, None], ends[:, ::-1], ends)
        is_newborn = birth[ends] == time[:, None]
    steps = np.unique(np.append(time, birth[np.isfinite(birth)]))
    widths = np.diff(steps, append=2 * steps[-1] - steps[-2])
    step = np.searchsorted(steps, time)
    batch, distinct = pd.factorize(step << 32 | ends[:, 0])
    moment = rng.random(len(distinct))[batch]
    arrival = _ordered_births(ends[is_newborn.all(1)], len(birth), rng)
    moment = np.where(is_newborn[:, 0], arrival[ends[:, 0]], moment)
    # A node is born no later than its first gain.
    np.minimum.at(arrival, ends[is_newborn[:, 1], 1], moment[is_newborn[:, 1]])
    birth_step = np.minimum(np.searchsorted(steps, birth), len(steps) - 1)
    return time + moment * widths[step], birth + arrival * widths[birth_step]


def _ordered_births(pairs: NDArray[np.int32], n_nodes: int, rng: np.random.Generator) -> Floats:
    """Draw a moment from 0 to 1 for each node, with each pair's first after its second."""
    moments = rng.random(n_nodes)
    nodes, places = np.unique(pairs, return_inverse=True)
    (later, earlier), ours = places.reshape(-1, 2).T, moments[nodes]
    for _ in range(_SWEEPS):
        low, high = np.zeros(len(nodes)), np.ones(len(nodes))
        np.maximum.at(low, later, ours[earlier])
        np.minimum.at(high, earlier, ours[later])
        moved = low + (high - low) * rng.random(len(nodes))
        ours = np.where(rng.random(len(nodes)) < _MOVED, moved, ours)
    moments[nodes] = ours
    return moments
