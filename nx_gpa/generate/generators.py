"""The public generators."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.generate.effects import Effects, make_effects
from nx_gpa.generate.graphs import GraphMaker
from nx_gpa.generate.growth import grow_degrees, grow_edges
from nx_gpa.generate.plan import Plan, edges_per_node, make_plan, node_count
from nx_gpa.model.weights import Rule
from nx_gpa.support.seeds import Seed


def gpa_graph(
    n: int,
    b: Rule,
    m: ArrayLike = 1,
    seed: Seed = None,
    initial_graph: Any = None,
    *,
    age: Rule | None = None,
    fitness: Any = None,
    closure: float = 0.0,
    internal: float = 0.0,
    create_using: Any = None,
) -> Any:
    """Return a graph grown by preferential attachment with any preference function.

    The graph starts with `m` isolated nodes. Each new node sends `m` edges to distinct existing
    nodes, drawn in turn with weight ``b(k)``, where k is the number of edges that a node has
    *received*. Weights change once the new node has all its edges.

    Parameters
    ----------
    n : int
        The number of nodes at the end.
    b : callable
        The preference function: `PowerLinear`, `Power`, `Linear`, `Uniform`, or any function of
        k, vectorised or not, whose values are finite and at least 0.
    m : int, float or array_like, default 1
        Edges per new node. With 2.5, a random half of the nodes send 3 and the rest send 2. An
        array gives one count for each of the `n` nodes; the starting nodes send none.
    seed : None, int, Generator, RandomState or random.Random
        The source of randomness.
    initial_graph : networkx or igraph graph, Edges or table of edges, optional
        A graph to grow from, which is copied with its labels and attributes. A node's k is its
        in-degree or, if undirected, its degree less `m` (and at least 0).
    age : callable, optional
        A factor of the weight: any function of a node's age in steps, which is 1 at its first
        chance of an edge.
    fitness : array_like or frozen scipy distribution, optional
        A factor of the weight: one number for each of the `n` nodes, or a law to draw them from.
        It becomes the node attribute "fitness".
    closure : float, default 0
        The chance that an edge after a node's first closes a triangle, as in Holme and Kim's
        model. It then goes to a random neighbour of the last target that was drawn by weight.
    internal : float, default 0
        The mean number of edges per step that join two existing nodes, both drawn by `b`. For
        undirected graphs.
    create_using : graph class or instance, optional
        A networkx class, or an instance to clear and fill; a multigraph allows repeated edges. Or
        ``igraph.Graph``, or an instance of it. The default is the class of `initial_graph`, or
        else ``networkx.DiGraph``.

    Returns
    -------
    graph
        Nodes are numbered by arrival, and edges point from new to old.

    Raises
    ------
    ValueError
        If the request cannot be met, would not fit in memory, or reaches a k, an age or a node
        whose weight is negative or not finite.

    See Also
    --------
    gpa_edges, gpa_degrees, degree_law

    Examples
    --------
    >>> G = nx_gpa.gpa_graph(1000, lambda k: k**0.5 + 1, m=3, seed=1)
    >>> G.number_of_nodes(), G.number_of_edges()
    (1000, 2991)
    """
    maker = GraphMaker(create_using, initial_graph)
    m = edges_per_node(node_count(n), m)
    plan = make_plan(
        n, m, seed, internal=internal, multigraph=maker.multigraph, start=maker.start(m)
    )
    if internal and maker.directed:
        raise ValueError(
            "internal edges have no direction, so the graph must be undirected; pass "
            "create_using=networkx.Graph or igraph.Graph(), and no directed initial_graph"
        )
    maker.check_fits(plan.n, plan.n_edges)
    inherited = [] if fitness is None else maker.initial_fitness()
    effects = make_effects(plan, age, fitness, closure, inherited)
    return maker.build(plan.n, grow(plan, b, effects), fitness=effects.fitness if effects else None)


def gpa_edges(
    n: int,
    b: Rule,
    m: ArrayLike = 1,
    seed: Seed = None,
    *,
    age: Rule | None = None,
    fitness: Any = None,
    closure: float = 0.0,
    internal: float = 0.0,
    multigraph: bool = False,
) -> NDArray[np.int64]:
    """Return the edges of `gpa_graph` as an array, without building a graph.

    Parameters
    ----------
    n, b, m, seed, age, fitness, closure, internal
        As for `gpa_graph`. The same seed gives the same edges.
    multigraph : bool, default False
        Whether two nodes may be joined more than once.

    Returns
    -------
    ndarray of shape (E, 2)
        One row per edge in order of arrival: the newer node, then the older.

    Examples
    --------
    >>> nx_gpa.gpa_edges(1_000_000, nx_gpa.Linear(epsilon=2), m=2, seed=1).shape
    (1999996, 2)
    """
    plan = make_plan(n, m, seed, internal=internal, multigraph=multigraph)
    return grow(plan, b, make_effects(plan, age, fitness, closure))


def gpa_degrees(n: int, b: Rule, m: ArrayLike = 1, seed: Seed = None) -> DegreeCounts:
    """Return the in-degree counts of `gpa_graph`, keeping neither edges nor nodes.

    Parameters
    ----------
    n, b, m, seed
        As for `gpa_graph`. The same seed gives the same degrees.

    Returns
    -------
    DegreeCounts

    Examples
    --------
    >>> counts = nx_gpa.gpa_degrees(1_000_000, nx_gpa.Uniform(), seed=1)
    >>> counts.survival([0, 1]).round(2)
    array([0.5 , 0.25])
    """
    return grow_degrees(make_plan(n, m, seed), b)


def grow(plan: Plan, b: Rule, effects: Effects | None) -> NDArray[np.int64]:
    """Return the new edges. Where degree alone matters, the faster kernel grows them."""
    if effects is None:
        return grow_edges(plan, b)
    from nx_gpa.generate.weighted_growth import grow_weighted

    return grow_weighted(plan, b, effects)
