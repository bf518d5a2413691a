"""The networkx backend "gpa": networkx's own models, arguments and errors, on our kernels."""

import math
import operator
from typing import Any

import networkx as nx
import numpy as np
from networkx.utils.misc import check_create_using

from nx_gpa.generate.graphs import GraphMaker
from nx_gpa.generate.growth import grow_edges
from nx_gpa.generate.plan import Start, make_plan
from nx_gpa.model.preference import Linear
from nx_gpa.model.weights import Rule


def barabasi_albert_graph(
    n: int, m: int, seed: Any = None, initial_graph: Any = None, *, create_using: Any = None
) -> Any:
    """Stand in for `networkx.barabasi_albert_graph`."""
    create_using = check_create_using(create_using, directed=False, multigraph=False)
    if m < 1 or m >= n:
        raise nx.NetworkXError(f"m must be at least 1 and less than n; got m = {m} and n = {n}")
    m = operator.index(m)
    if initial_graph is None:
        maker = GraphMaker(create_using, nx.star_graph(m))
    elif m <= len(initial_graph) <= n:
        maker = GraphMaker(None, initial_graph)
    else:
        raise nx.NetworkXError(
            f"initial_graph must have m = {m} to n = {n} nodes; got {len(initial_graph)}"
        )
    degrees = np.array([degree for _, degree in maker.initial.degree()])
    return _grow(maker, math.ceil(n), lambda k: k, m, seed, Start(degrees, birth=m))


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


def _grow(maker: GraphMaker, n: int, b: Rule, m: int, seed: Any, start: Start) -> Any:
    try:
        plan = make_plan(n, m, seed, start=start)
        maker.check_fits(plan)
        return maker.build(plan.n, grow_edges(plan, b))
    except ValueError as error:
        # As in networkx, a kernel's own exception reaches the caller as it is.
        raise error.__cause__ or nx.NetworkXError(str(error)) from None
