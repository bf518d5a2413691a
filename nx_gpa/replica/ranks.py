"""The components of a graph, and an order of its strong ones in which no edge points upwards."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from nx_gpa.replica.skeleton import Indices
from nx_gpa.support.jit import kernel


def components(n: int, arcs: Indices, connection: str) -> Indices:
    """Return each node's "weak" or "strong" component, numbered from the largest down."""
    component = connected_components(adjacency(n, arcs), connection=connection)[1]
    return np.argsort(np.argsort(-np.bincount(component))).astype(np.int32)[component]


def flow_ranks(n: int, arcs: Indices, rng: np.random.Generator) -> NDArray[np.int64]:
    """Rank each strong component midway between the longest paths to it and from it."""
    component = components(n, arcs, "strong")
    count, between = component.max() + 1, component[arcs]
    between = between[between[:, 0] != between[:, 1]]
    height = _depths(count, between[:, ::-1]) - _depths(count, between)
    return np.argsort(np.argsort(height + rng.random(count)))[component]


def adjacency(n: int, arcs: Indices) -> Any:
    """Return the sparse matrix in which rows point to columns."""
    return csr_array((np.ones(len(arcs), bool), tuple(arcs.T)), (n, n))


def _depths(n: int, arcs: Indices) -> NDArray[np.int64]:
    """Return the length of the longest path to each node of an acyclic graph."""
    matrix, depths = adjacency(n, arcs), np.zeros(n, np.int64)
    waiting = np.bincount(matrix.indices, minlength=n)
    lists = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32)
    _walk(*lists, waiting, np.argsort(waiting > 0), int((waiting == 0).sum()), depths)
    return depths


@kernel
def _walk(starts: Any, targets: Any, waiting: Any, queue: Any, ready: int, depths: Any) -> None:
    """Visit the nodes in Kahn's order."""
    for place in range(len(queue)):
        node = queue[place]
        for target in targets[starts[node] : starts[node + 1]]:
            depths[target] = max(depths[target], depths[node] + 1)
            waiting[target] -= 1
            if waiting[target] == 0:
                queue[ready], ready = target, ready + 1
