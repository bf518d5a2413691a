"""The networkx backend "gpa": networkx's own models, arguments and errors, on our kernels."""

import math
import numbers
import operator
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import networkx as nx
import numpy as np
from networkx.utils.misc import check_create_using

from nx_gpa.generate import linear_models
from nx_gpa.generate.graphs import GraphMaker, add_numbered_edges, collector_paused
from nx_gpa.generate.growth import grow_edges
from nx_gpa.generate.plan import Start, make_plan
from nx_gpa.generate.rewiring import extended_edges
from nx_gpa.model.preference import Linear
from nx_gpa.model.weights import Rule
from nx_gpa.support.seeds import make_rng

# How far networkx lets the three chances of `scale_free_graph` miss a sum of 1.
_SUM_TOLERANCE = 1e-9


def barabasi_albert_graph(
    n: int, m: int, seed: Any = None, initial_graph: Any = None, *, create_using: Any = None
) -> Any:
    """Stand in for `networkx.barabasi_albert_graph`."""
    create_using = check_create_using(create_using, directed=False, multigraph=False)
    _check_m("m", m, n)
    maker, degrees = _from_star_or_given(n, m := operator.index(m), initial_graph, create_using)
    return _grow(maker, math.ceil(n), lambda k: k, m, seed, Start(degrees, birth=m))


def dual_barabasi_albert_graph(
    n: int,
    m1: int,
    m2: int,
    p: float,
    seed: Any = None,
    initial_graph: Any = None,
    *,
    create_using: Any = None,
) -> Any:
    """Stand in for `networkx.dual_barabasi_albert_graph`."""
    create_using = check_create_using(create_using, directed=False, multigraph=False)
    _check_m("m1", m1, n)
    _check_m("m2", m2, n)
    _check_chance(p)
    if p in (0, 1):  # networkx then leaves the initial graph aside.
        return barabasi_albert_graph(n, m1 if p else m2, seed, create_using=create_using)
    m1, m2, n, rng = operator.index(m1), operator.index(m2), math.ceil(n), make_rng(seed)
    maker, degrees = _from_star_or_given(n, max(m1, m2), initial_graph, create_using)
    _check_fits(maker, n, n * (p * m1 + (1 - p) * m2))
    sizes = np.where(rng.random(n - len(degrees)) < p, m1, m2)
    if (sizes > np.count_nonzero(degrees) + np.arange(len(sizes))).any():
        raise nx.NetworkXError("a new node found too few targets; give more initial nodes an edge")
    return maker.build(n, linear_models.attachment_edges(degrees, sizes, rng))


def extended_barabasi_albert_graph(
    n: int, m: int, p: float, q: float, seed: Any = None, *, create_using: Any = None
) -> Any:
    """Stand in for `networkx.extended_barabasi_albert_graph`."""
    maker = GraphMaker(
        check_create_using(create_using, directed=False, multigraph=False), directed=False
    )
    _check_m("m", m, n)
    if not p + q < 1:
        raise nx.NetworkXError(f"p + q must be less than 1; got p = {p} and q = {q}")
    m, n = operator.index(m), math.ceil(n)
    _check_fits(maker, n, min(m * n * (1 + max(p, 0) / (1 - max(p + q, 0))), n * n / 2))
    return maker.build(n, extended_edges(n, m, p, q, linear_models.stream_from(make_rng(seed))))


def powerlaw_cluster_graph(
    n: int, m: int, p: float, seed: Any = None, *, create_using: Any = None
) -> Any:
    """Stand in for `networkx.powerlaw_cluster_graph`."""
    maker = GraphMaker(
        check_create_using(create_using, directed=False, multigraph=False), directed=False
    )
    if m < 1 or m > n:
        raise nx.NetworkXError(f"m must be from 1 to n; got m = {m} and n = {n}")
    _check_chance(p)
    m, n = operator.index(m), math.ceil(n)
    _check_fits(maker, n, m * n)
    start, sizes = np.ones(m, np.int64), np.full(n - m, m)
    return maker.build(n, linear_models.attachment_edges(start, sizes, make_rng(seed), p))


def scale_free_graph(
    n: int,
    alpha: float = 0.41,
    beta: float = 0.54,
    gamma: float = 0.05,
    delta_in: float = 0.2,
    delta_out: float = 0,
    seed: Any = None,
    initial_graph: Any = None,
) -> Any:
    """Stand in for `networkx.scale_free_graph`, which adds to `initial_graph` itself."""
    graph = (
        initial_graph if isinstance(initial_graph, nx.Graph) else nx.cycle_graph(3, nx.MultiDiGraph)
    )
    if not isinstance(graph, nx.MultiDiGraph):
        raise nx.NetworkXError("initial_graph must be a MultiDiGraph; convert it")
    chances, extras = [alpha, beta, gamma], [delta_out, delta_in]
    if not (min(chances) > 0 and abs(sum(chances) - 1) < _SUM_TOLERANCE):
        raise ValueError(f"alpha, beta and gamma must be above 0 and sum to 1; got {chances}")
    for name, extra in ("delta_in", delta_in), ("delta_out", delta_out):
        if not 0 <= extra < math.inf:
            raise ValueError(f"{name} must be >= 0, and finite; got {extra}")
    if (n := math.ceil(n)) <= len(graph):
        return graph
    if not graph.number_of_edges() and not (len(graph) and all(extras)):
        raise nx.NetworkXError("the first edge has no nodes to draw; give initial_graph an edge")
    _check_fits(GraphMaker(nx.MultiDiGraph), n, n / (alpha + gamma))
    degrees = np.array([[k for _, k in view] for view in (graph.out_degree, graph.in_degree)])
    edges = linear_models.scale_free_edges(degrees, n, chances, extras, make_rng(seed))
    numbered: Any = (node for node in graph if isinstance(node, numbers.Number))
    unused = 1 + max((int(node.real) for node in numbered), default=-1)
    labels = np.fromiter([*graph, *range(unused, unused + n - len(graph))], object, n)
    with collector_paused():
        add_numbered_edges(graph, labels, edges)
    return graph


def random_k_out_graph(
    n: int, k: int, alpha: float, self_loops: bool = True, seed: Any = None
) -> Any:
    """Stand in for `networkx.random_k_out_graph`."""
    if alpha < 0:
        raise ValueError(f"alpha must be positive; got {alpha}")
    rng, maker = make_rng(nx.utils.create_random_state(seed)), GraphMaker(nx.MultiDiGraph)
    if (n := operator.index(n)) < 0:
        raise nx.NetworkXError(f"n must be at least 0; got {n}")
    if (k := operator.index(k)) <= 0 or not n:
        return nx.empty_graph(n, nx.MultiDiGraph)
    if not 0 < alpha * n < math.inf or (n == 1 and not self_loops):
        raise ValueError("no node can be a target; make alpha finite and above 0, and n at least 2")
    _check_fits(maker, n, n * k)
    return maker.build(n, linear_models.k_out_edges(n, k, alpha, self_loops, rng))


def preferential_attachment_graph(
    aseq: Any, p: float, create_using: Any = None, seed: Any = None
) -> Any:
    """Stand in for `networkx.bipartite.preferential_attachment_graph`."""
    maker = GraphMaker(nx.empty_graph(0, create_using, default=nx.MultiGraph))
    if maker.directed:
        raise nx.NetworkXError("the graph is undirected, so create_using must be too")
    if not p <= 1:
        raise nx.NetworkXError(f"p is a chance, so must be at most 1; got {p}")
    degrees = np.array([max(operator.index(aseq[v]), 0) for v in range(len(aseq))], np.int64)
    _check_fits(maker, len(degrees) + max(p, 0) * degrees.sum(), degrees.sum())
    edges = linear_models.bipartite_edges(degrees, p, maker.multigraph, make_rng(seed))
    n = max(len(degrees), int(edges.max(initial=-1)) + 1)
    graph = maker.build(n, edges, bipartite=(np.arange(n) >= len(degrees)).astype(int))
    graph.name = "bipartite_preferential_attachment_model"
    return graph


def gn_graph(n: int, kernel: Rule | None = None, create_using: Any = None, seed: Any = None) -> Any:
    """Stand in for `networkx.gn_graph`."""
    graph = nx.empty_graph(1, create_using, default=nx.DiGraph)
    if not graph.is_directed():
        raise nx.NetworkXError("gn_graph is directed, so create_using must be too, such as DiGraph")
    if n == 1:
        return graph
    first_edge = nx.empty_graph(2, nx.DiGraph)
    first_edge.add_edge(1, 0)
    # The kernel sees total degree. Both starting nodes have degree 1, as every new node has.
    b = Linear(epsilon=1) if kernel is None else lambda k: kernel(k + 1)
    n = max(operator.index(n), 2)
    return _grow(GraphMaker(graph, first_edge), n, b, 1, seed, Start(np.zeros(2, np.int64)))


def _check_m(name: str, m: int, n: int) -> None:
    if m < 1 or m >= n:
        raise nx.NetworkXError(
            f"{name} must be at least 1 and less than n; got {name} = {m} and n = {n}"
        )


def _check_chance(p: float) -> None:
    if not 0 <= p <= 1:
        raise nx.NetworkXError(f"p is a chance, so must be from 0 to 1; got {p}")


def _from_star_or_given(
    n: int, m: int, initial_graph: Any, create_using: Any
) -> tuple[GraphMaker, np.ndarray]:
    """Return the maker of a Barabási-Albert graph, and the degrees that it starts with."""
    if initial_graph is None:
        maker = GraphMaker(create_using, nx.star_graph(m))
    elif m <= len(initial_graph) <= n:
        maker = GraphMaker(None, initial_graph)
    else:
        raise nx.NetworkXError(
            f"initial_graph must have m = {m} to n = {n} nodes; got {len(initial_graph)}"
        )
    return maker, np.array([degree for _, degree in maker.initial.degree()], np.int64)


def _check_fits(maker: GraphMaker, n: float, n_edges: float) -> None:
    with _as_networkx_errors():
        maker.check_fits(math.ceil(n), math.ceil(n_edges))


def _grow(maker: GraphMaker, n: int, b: Rule, m: int, seed: Any, start: Start) -> Any:
    with _as_networkx_errors():
        plan = make_plan(n, m, seed, start=start)
        maker.check_fits(plan.n, plan.n_edges)
        return maker.build(plan.n, grow_edges(plan, b))


@contextmanager
def _as_networkx_errors() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        # As in networkx, a kernel's own exception reaches the caller as it is.
        raise error.__cause__ or nx.NetworkXError(str(error)) from None
