"""Small and large communities, by the Louvain method.

igraph's takes longer than all the rest of a replica, and needs the graph in its own form.
"""

from typing import Any

import numpy as np

from nx_gpa.replica.skeleton import Indices
from nx_gpa.support.jit import kernel
from nx_gpa.support.threads import stop_if_cancelled

# Sweeps end when they move fewer nodes than this share, since later ones add little modularity.
_LEAST_MOVED, _MOST_SWEEPS = 0.03, 6


def communities(n: int, ends: Indices, rng: np.random.Generator) -> tuple[Indices, Indices]:
    """Return each node's community after the first round of merging, and after the last."""
    weights, strengths = (
        np.ones(len(ends), np.float32),
        np.bincount(ends.ravel(), minlength=n).astype(float),
    )
    rounds = [np.arange(n, dtype=np.int32)]
    while len(ends):
        used, found = np.unique(_move_nodes(ends, weights, strengths, rng), return_inverse=True)
        if len(used) == len(strengths):
            break
        rounds.append(found.astype(np.int32)[rounds[-1]])
        strengths = np.bincount(found, strengths).astype(float)
        ends, weights = _merged(found.astype(np.int32)[ends], weights, len(used))
    return rounds[:2][-1], rounds[-1]


def _move_nodes(ends: Indices, weights: Any, strengths: Any, rng: np.random.Generator) -> Indices:
    n = len(strengths)
    starts = np.append(0, np.bincount(ends.ravel(), minlength=n).cumsum())
    neighbours, links = np.empty(ends.size, np.int32), np.empty(ends.size, np.float32)
    _list_neighbours(ends, weights, starts[:-1].copy(), neighbours, links)
    community, totals, order = np.arange(n, dtype=np.int32), strengths.copy(), rng.permutation(n)
    scratch = np.zeros(n), np.empty(n, np.int32)
    for _ in range(_MOST_SWEEPS):
        stop_if_cancelled()
        graph = starts, neighbours, links, strengths, strengths.sum()
        if _sweep(*graph, order, community, totals, *scratch) <= _LEAST_MOVED * n:
            break
    return community


def _merged(ends: Indices, weights: Any, n: int) -> tuple[Indices, Any]:
    """Sum the edges between each two communities."""
    from scipy.sparse import coo_array

    low, high = np.minimum(*ends.T), np.maximum(*ends.T)
    between = low != high
    summed = coo_array((weights[between], (low[between], high[between])), (n, n)).tocsr().tocoo()
    return np.column_stack(summed.coords).astype(np.int32), summed.data


@kernel
def _list_neighbours(ends: Any, weights: Any, places: Any, neighbours: Any, links: Any) -> None:
    for edge in range(len(ends)):
        for column in range(2):
            node = ends[edge, column]
            neighbours[places[node]], links[places[node]] = ends[edge, 1 - column], weights[edge]
            places[node] += 1


@kernel
def _sweep(
    starts: Any,
    neighbours: Any,
    links: Any,
    strengths: Any,
    whole: float,
    order: Any,
    community: Any,
    totals: Any,
    linked: Any,
    nearby: Any,
) -> int:
    """Move each node to the community that adds most to the modularity, and count the moves."""
    moved = 0
    for node in order:
        count, own, pull = 0, community[node], strengths[node] / whole
        for at in range(starts[node], starts[node + 1]):
            other = community[neighbours[at]]
            nearby[count] = other
            count += linked[other] == 0
            linked[other] += links[at]
        totals[own] -= strengths[node]
        best, most = own, linked[own] - pull * totals[own]
        for other in nearby[:count]:
            gain, linked[other] = linked[other] - pull * totals[other], 0
            if gain > most:
                best, most = other, gain
        community[node] = best
        totals[best] += strengths[node]
        moved += best != own
    return moved
