"""A graph that can stand in for a real one."""

from typing import Any, NamedTuple

import numpy as np

from nx_gpa.data.kinds import is_instance
from nx_gpa.generate.graphs import GraphMaker
from nx_gpa.generate.plan import node_count
from nx_gpa.replica.profiles import Profiles
from nx_gpa.replica.scaling import scaled
from nx_gpa.replica.skeleton import Indices, Skeleton
from nx_gpa.replica.wiring import wire
from nx_gpa.support.checks import check_memory
from nx_gpa.support.messages import Message, Option, refusal
from nx_gpa.support.progress import Progress
from nx_gpa.support.seeds import Seed, make_rng
from nx_gpa.support.threads import run_jobs, single_threaded_blas

_BYTES_PER_NODE, _BYTES_PER_EDGE = 400, 60


class Replica(NamedTuple):
    """The edges of `n` numbered nodes, and the second side if there are two."""

    n: int
    edges: Indices
    second_side: np.ndarray | None


def replica_graph(
    data: Any, n: int | None = None, seed: Seed = None, *, create_using: Any = None, **reading: Any
) -> Any:
    """Return a new graph that is like a real one, at any size.

    Degrees come from the smooth law of the original's, so hubs grow with `n`. The wiring keeps
    communities, clustering, the mixing of degrees and, in a directed graph, reciprocity and the
    order of its strong components. It uses counts for each node, and never the original's edges,
    but it promises no privacy.

    Parameters
    ----------
    data : graph, Edges, table, path or sparse matrix
        The original. Its loops and repeated edges are left out.
    n : int, optional
        The number of nodes. The default is that of the original.
    seed : None, int, Generator, RandomState or random.Random
        The source of randomness.
    create_using : graph class or instance, optional
        As for `gpa_graph`, but directed only if the original is. The default is igraph for an
        igraph graph, and else networkx.
    **reading
        The options of `read_edges`, such as ``directed=True``.

    Returns
    -------
    graph
        A simple graph, with nodes numbered from 0, the larger mostly first. Two sides are marked by
        the attribute "bipartite", or in igraph "type".

    Raises
    ------
    TypeError
        For bare degrees, which say nothing of the wiring. `PreferenceFit.generate` serves those.
    ValueError
        If the original has no edges, or `n` is too small for its degrees or too large for memory.

    See Also
    --------
    resemblance

    Examples
    --------
    >>> G = nx.powerlaw_cluster_graph(2000, 3, 0.8, seed=1)
    >>> H = nx_gpa.replica_graph(G, 6000, seed=1)
    >>> len(H), abs(nx.average_clustering(H) - nx.average_clustering(G)) < 0.05
    (6000, True)
    """
    n, rng = None if n is None else node_count(n), make_rng(seed)
    if create_using is None and is_instance(data, "igraph", "Graph"):
        create_using = type(data)
    if create_using is data:
        raise ValueError("create_using would clear the original; pass its class instead")
    original = Skeleton.of(data, **reading)
    maker = GraphMaker(create_using, directed=original.directed)
    maker.require_direction(original.directed, "the original")
    size, cure = n or original.n, "lower n, or use create_using=igraph.Graph"
    maker.check_fits(size, len(original.arcs()) * size // max(original.n, 1), cure)
    n, edges, sides = make_replica(original, n, rng)
    marks = (
        {"type": sides} if maker.is_igraph or sides is None else {"bipartite": sides.astype(int)}
    )
    return maker.build(n, edges, **marks)


def make_replica(original: Skeleton, n: int | None, rng: np.random.Generator) -> Replica:
    """Check the size, and draw a replica."""
    if not len(original.ends):
        raise ValueError("the original has no edges between two nodes, so there is nothing to copy")
    size, mean = n or original.n, 2 * len(original.ends) / original.n
    if size < original.n and size <= 2 * mean + 1:
        raise refusal(
            f"{size} nodes are too few for a mean degree of {mean:.1f}; raise ", Option("n")
        )
    needed = size * (_BYTES_PER_NODE + _BYTES_PER_EDGE * mean / 2)
    check_memory(needed, f"a replica of {size:,} nodes", Message("lower ", Option("n")))

    def draw() -> Replica:
        profiles = scaled(Profiles.of(original, rng), size, rng)
        sides = None if original.second_side is None else profiles.side
        graph = Skeleton(size, *wire(profiles, rng), original.directed, sides)
        return Replica(size, graph.arcs(), sides)

    with single_threaded_blas():  # On a thread, as Ctrl-C cannot reach a long kernel.
        return run_jobs([draw], Progress(False, ""))[0]
