"""The edges of networkx's models with linear weights, for arguments that have been checked."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nx_gpa.generate.neighbours import NOBODY, Neighbours
from nx_gpa.generate.urns import attach, fill_ends, set_room

Numbers = NDArray[np.int64]
# With this much weight on every node, degrees count for nothing, and the total is still finite.
_OVERWHELMING = 1e100
_NONE = np.empty(0, np.int64)


def stream_from(rng: np.random.Generator) -> Any:
    """Return the start of a kernel's own random stream."""
    return rng.integers(2**64, dtype=np.uint64)


def attachment_edges(
    weights: Numbers, sizes: Numbers, rng: np.random.Generator, closure: float = 0.0
) -> Numbers:
    """Grow from nodes with these weights, by new nodes that each send so many edges."""
    n, most = len(weights) + len(sizes), int(sizes.sum())
    urn, edges = _urn(weights, 2 * most), np.empty((most, 2), np.int64)
    neighbours = Neighbours.empty(n, most) if closure else None
    marks = np.full((2, n), NOBODY, np.int32)
    scratch = np.empty((3, set_room(int(sizes.max(initial=0)))), np.int64)
    start = urn, int(weights.sum()), len(weights)
    rest = float(closure), neighbours, marks, scratch, edges, stream_from(rng)
    return edges[: attach(*start, sizes, *rest)]


def scale_free_edges(
    degrees: Numbers, n: int, chances: list[float], extras: list[float], rng: np.random.Generator
) -> Numbers:
    """Grow Bollobás et al.'s graph to `n` nodes, from rows of out- and in-degrees.

    The `chances` are those of a new source, of no new node, and of a new target.
    """
    first, (new_source, neither, new_target) = degrees.shape[1], chances
    steps = rng.geometric(min(new_source + new_target, 1 - neither), n - first).cumsum() - 1
    side = (rng.random(n - first) * (new_source + new_target) >= new_source).astype(int)
    ends = np.full((2, steps[-1] + 1), NOBODY)
    ends[side, steps] = np.arange(first, n)
    # A new source can be its own target, but a new target comes after its source is drawn.
    n_nodes = first + (ends != NOBODY).any(0).cumsum()
    for own, among, known, extra in zip(
        ends, (n_nodes - (ends[1] != NOBODY), n_nodes), degrees, extras, strict=True
    ):
        _fill(own, among, extra, known, rng)
    return ends.T


def k_out_edges(n: int, k: int, alpha: float, loops: bool, rng: np.random.Generator) -> Numbers:
    """Give each node `k` edges, to nodes drawn by in-degree plus `alpha`."""
    # Under a Poisson clock for each node, the next to send is an even draw of those not done.
    sources = np.argsort(rng.standard_exponential((n, k)).cumsum(1), axis=None) // k
    targets = np.full(n * k, NOBODY)
    _fill(targets, np.full(n * k, n), alpha, _NONE, rng, sources, no_loops=not loops)
    return np.column_stack([sources, targets])


def bipartite_edges(
    degrees: Numbers, p: float, multigraph: bool, rng: np.random.Generator
) -> Numbers:
    """Send each node's edges to a new node with chance `p`, and else to one drawn by degree."""
    sources = np.arange(len(degrees)).repeat(degrees)
    is_new = rng.random(len(sources)) < p
    is_new[:1] = True
    n_nodes = len(degrees) + is_new.cumsum()
    targets = np.where(is_new, n_nodes - 1, NOBODY)
    last_source = _NONE if multigraph else np.full(n_nodes.max(initial=0), NOBODY)
    _fill(targets, n_nodes, 0, _NONE, rng, sources, last_other=last_source)
    return np.column_stack([sources, targets])


def _urn(counts: Numbers, room: int) -> NDArray[np.int32]:
    return np.append(
        np.arange(len(counts), dtype=np.int32).repeat(counts), np.empty(room, np.int32)
    )


def _fill(
    ends: Numbers,
    n_nodes: Numbers,
    extra: float,
    degrees: Numbers,
    rng: np.random.Generator,
    others: Numbers | None = None,
    *,
    no_loops: bool = False,
    last_other: Numbers = _NONE,
) -> None:
    urn, others = _urn(degrees, len(ends)), ends if others is None else others
    rules = others, no_loops, last_other
    extra = min(extra, _OVERWHELMING)
    fill_ends(ends, n_nodes, float(extra), urn, int(degrees.sum()), *rules, stream_from(rng))
