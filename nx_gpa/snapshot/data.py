"""From degrees to the nodes that a fit uses."""

import math

import numpy as np

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.support.checks import whole_number
from nx_gpa.support.messages import Option, refusal

LEAST_NODES = 10
LEAST_DISTINCT = 3
# With more, a mean would too often be near a whole number by chance.
_MOST_SLACK = 0.03
MOST_MIN_DEGREE = 1_000_000


def arrival_degree(counts: DegreeCounts) -> int:
    """Return the degree that nodes arrive with, which is taken off a degree to give k."""
    if counts.degree == "in" or not counts.n_nodes:
        return 0
    # The starting nodes of a grown graph can end below it.
    strays = max(min(5, counts.n_nodes / 20), counts.n_nodes / 10_000)
    smallest = int(counts.degrees[np.searchsorted(counts.counts.cumsum(), strays, side="right")])
    # So can isolated nodes and the like, seen as a few nodes at the foot of a cliff.
    below = counts.counts.cumsum() - counts.counts
    cliff = (below <= counts.n_nodes / 100) & (counts.counts >= 10 * below)
    smallest = max(smallest, int(counts.degrees[cliff][-1]))
    return min(smallest, int(counts.mean / 2 + 0.5)) if counts.degree == "total" else smallest


def raised_to(counts: DegreeCounts, offset: int) -> DegreeCounts:
    """Return the counts with any nodes below the offset moved up to it, as k = 0."""
    return DegreeCounts(
        np.maximum(counts.degrees, offset),
        counts.counts,
        degree=counts.degree,
        directed=counts.directed,
    )


def can_fit(counts: DegreeCounts, min_degree: int) -> bool:
    """Say whether the nodes from `min_degree` up can tell one law from another."""
    kept = counts.at_least(min_degree)
    return kept.n_nodes >= LEAST_NODES and len(kept.degrees) >= LEAST_DISTINCT


def require_fittable(counts: DegreeCounts, min_degree: int) -> None:
    """Refuse data that would give a confident answer to no question."""
    if can_fit(counts, min_degree):
        return
    need = f"a fit needs at least {LEAST_NODES} nodes and {LEAST_DISTINCT} different degrees"
    if can_fit(counts, 0):
        kept = counts.at_least(min_degree)
        raise refusal(
            f"{need}, but from degree {min_degree:,} up there are {kept.n_nodes:,} and "
            f"{len(kept.degrees)}; lower ",
            Option("min_degree"),
        )
    if len(counts.degrees) == 1 and counts.n_nodes > 1:
        raise ValueError(
            f"all {counts.n_nodes:,} nodes have {counts.label} {counts.degrees[0]:,}, as in a "
            f"regular graph, so there is no distribution to fit; {need}"
        )
    raise ValueError(
        f"{need}; got {counts.n_nodes:,} and {len(counts.degrees)}. Use a larger graph"
    )


def checked_draws(draws: int) -> int:
    """Check the number of draws asked for."""
    return whole_number("draws", draws, least=100, most=1_000_000)


def received_edges(counts: DegreeCounts, offset: int) -> DegreeCounts:
    """Return the counts of k = degree - offset."""
    k = np.maximum(counts.degrees - offset, 0)
    return DegreeCounts(k, counts.counts, multigraph=counts.multigraph)


def checked_min_degree(min_degree: int | str, least: int) -> int:
    """Check a `min_degree` that may be "auto", and return the least that it can come to."""
    if not isinstance(min_degree, str):
        return whole_number("min_degree", min_degree, least=least)
    if min_degree != "auto":
        raise refusal(
            Option("min_degree"), f' must be a whole number or "auto"; got {min_degree!r}'
        )
    return least


def edges_per_node(received: DegreeCounts) -> float:
    """Return the m that gives this mean k, when the first m nodes send nothing."""
    nodes, mean = received.n_nodes, received.mean
    return round(mean * nodes / max(nodes - math.ceil(mean), 1), 3)


def has_whole_edges_per_node(received: DegreeCounts) -> bool:
    """Say whether every node could have sent the same number of edges, as a sign of growth."""
    m, nodes = edges_per_node(received), received.n_nodes
    # The starting graph has its own number of edges.
    slack = min(0.001 + 2 * (m + 1) ** 2 / nodes, _MOST_SLACK)
    possible = received.multigraph or received.degrees[-1] < nodes
    return bool(possible and m > 0.5 and abs(m - round(m)) <= slack)
