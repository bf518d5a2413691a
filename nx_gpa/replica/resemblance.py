"""The statistics of two graphs, side by side."""

import math
import random
from itertools import chain
from typing import Any

import igraph
import numpy as np
import pandas as pd
from scipy.sparse import linalg

from nx_gpa.replica.ranks import adjacency, components
from nx_gpa.replica.skeleton import MUTUAL, Skeleton
from nx_gpa.support.seeds import Seed, seed_integer

# Paths start from as many nodes as make this many visits to edges, within a least number.
_PATH_WORK, _LEAST_SOURCES = 5e7, 20
_HUBS = 10


def resemblance(G: Any, H: Any, *, seed: Seed = None) -> pd.DataFrame:
    """Set the statistics of two graphs side by side.

    Loops and repeats are left out. Direction counts only in ``edges`` and in the last four rows,
    which are there if either graph is directed.

    Parameters
    ----------
    G, H : graph, Edges, table, path or sparse matrix
    seed : None, int, Generator, RandomState or random.Random
        For the communities, and for the sample of paths in a large graph.

    Returns
    -------
    pandas.DataFrame
        The columns ``G`` and ``H``. ``hub_degree`` is the mean of the ten largest degrees;
        ``clustering`` is the mean over all nodes; ``top_core`` is the largest core number;
        ``path_length`` is the mean within the largest component; and ``modularity`` is that of the
        Leiden method's communities. ``giant_component`` and ``strong_component`` are shares of the
        nodes.

    Examples
    --------
    >>> nx_gpa.resemblance(nx.complete_graph(5), nx.star_graph(4)).loc[["clustering", "top_core"]]
                  G    H
    clustering  1.0  0.0
    top_core    4.0  1.0
    """
    return side_by_side({"G": Skeleton.of(G), "H": Skeleton.of(H)}, seed_integer(seed))


def side_by_side(graphs: dict[str, Skeleton], seed: int) -> pd.DataFrame:
    """Return a column for each graph."""
    columns = {
        name: _statistics(each, np.random.default_rng(seed)) for name, each in graphs.items()
    }
    return pd.DataFrame(columns, list(dict.fromkeys(chain(*columns.values()))))


def _statistics(skeleton: Skeleton, rng: np.random.Generator) -> dict[str, float]:
    n, ends, degrees, arcs = skeleton.n, skeleton.ends, skeleton.degrees, skeleton.arcs()
    if not len(ends):
        raise ValueError("a graph has no edges between two nodes, so there is nothing to compare")
    graph, flat = igraph.Graph(n), iter(ends.ravel().data)
    graph.add_edges(zip(flat, flat, strict=True))
    matrix = adjacency(n, np.vstack([ends, ends[:, ::-1]])).astype(float)
    giant = np.flatnonzero(components(n, ends, "weak") == 0)
    found = {
        "nodes": n,
        "edges": len(arcs),
        "mean_degree": degrees.mean(),
        "median_degree": np.median(degrees),
        "hub_degree": np.sort(degrees)[-_HUBS:].mean(),
        "largest_degree": degrees.max(),
        "clustering": graph.transitivity_avglocal_undirected("zero"),
        "transitivity": graph.transitivity_undirected("zero"),
        "assortativity": graph.assortativity_degree(),
        "top_core": max(graph.coreness()),
        "spectral_radius": linalg.eigsh(matrix, 1, which="LA", v0=degrees + 1.0, tol=1e-6)[0][0],
        "path_length": _path_length(graph, giant, rng),
        "modularity": _modularity(graph, rng),
        "giant_component": len(giant) / n,
    }
    if skeleton.directed:
        found["largest_out_degree"], found["largest_in_degree"] = (
            np.bincount(e).max() for e in arcs.T
        )
        found["reciprocity"] = 2 * np.count_nonzero(skeleton.kinds == MUTUAL) / len(arcs)
        found["strong_component"] = np.mean(components(n, arcs, "strong") == 0)
    return {name: float(value) for name, value in found.items()}


def _modularity(graph: igraph.Graph, rng: np.random.Generator) -> float:
    """igraph draws from Python's global stream, which is seeded here and then put back."""
    before = random.getstate()
    random.seed(int(rng.integers(2**63)))
    try:
        return graph.community_leiden("modularity").modularity
    finally:
        random.setstate(before)


def _path_length(graph: igraph.Graph, giant: np.ndarray, rng: np.random.Generator) -> float:
    count = min(
        max(int(_PATH_WORK / (graph.ecount() + graph.vcount())), _LEAST_SOURCES), len(giant)
    )
    total = 0.0
    for source in rng.choice(giant, count, replace=False).tolist():
        layers = np.diff(graph.bfs(source)[1])
        total += layers @ np.arange(len(layers))
    return total / count / (len(giant) - 1) if len(giant) > 1 else math.nan
