"""From edge arrays to networkx and igraph graphs, through their public interfaces."""

import gc
import itertools
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nx_gpa.data.kinds import is_readable
from nx_gpa.generate.plan import Start
from nx_gpa.support.checks import check_memory

_SMALLER = "use create_using=igraph.Graph, gpa_edges or gpa_degrees, which need less in turn"


class GraphMaker:
    """The kind of graph that a call asked for, and the graph that it starts from."""

    def __init__(
        self, create_using: Any, initial_graph: Any = None, *, directed: bool = True
    ) -> None:
        if is_readable(initial_graph):
            initial_graph = _from_edges(initial_graph, create_using, directed)
        if initial_graph is not None:
            if isinstance(initial_graph, type) or not _is_graph(type(initial_graph)):
                raise TypeError(
                    f"initial_graph must be a graph or its edges; got {initial_graph!r}"
                )
            if create_using is initial_graph:
                raise ValueError("create_using would clear initial_graph; pass its class instead")
        self.initial = initial_graph
        self.graph = _empty_or_given(create_using, initial_graph, directed)
        self.is_igraph = _is_igraph(type(self.graph))
        self.directed = self.graph.is_directed()
        self.multigraph = not self.is_igraph and self.graph.is_multigraph()
        if initial_graph is not None:
            self._adopt_initial()
            if self.graph is create_using:  # It will be cleared, and this may be a view of it.
                self.initial = self.initial.copy()

    def _adopt_initial(self) -> None:
        if self.initial.is_directed() != self.directed:
            raise ValueError(
                "initial_graph and create_using must be both directed or both undirected; "
                "convert one, or leave create_using out"
            )
        if self.is_igraph and not _is_igraph(type(self.initial)):
            self.initial = type(self.graph).from_networkx(self.initial)
        elif not self.is_igraph and _is_igraph(type(self.initial)):
            self.initial = self.initial.to_networkx()
        if not self.is_igraph and self.initial.is_multigraph() and not self.multigraph:
            raise ValueError("initial_graph is a multigraph, so create_using must be one too")

    def start(self, arrived_with: Any) -> Start | None:
        """Describe the initial graph. An undirected node's k is its degree less `arrived_with`."""
        if self.initial is None:
            return None
        if self.is_igraph:
            size, pairs = self.initial.vcount(), self.initial.get_edgelist()
        else:
            number = {node: index for index, node in enumerate(self.initial)}
            size, pairs = len(number), [(number[u], number[v]) for u, v in self.initial.edges()]
        edges = np.array(pairs, np.int64).reshape(-1, 2)
        edges = edges[edges[:, 0] != edges[:, 1]]
        if self.directed:
            return Start(np.bincount(edges[:, 1], minlength=size), edges)
        sent = np.resize(arrived_with, size).astype(np.int64)
        return Start(np.maximum(np.bincount(edges.ravel(), minlength=size) - sent, 0), edges)

    def require_direction(self, directed: bool, whose: str) -> None:
        """Refuse a kind of graph whose direction is not that of the data."""
        if self.directed != directed:
            kind, example = ("directed", "DiGraph") if directed else ("undirected", "Graph")
            raise ValueError(
                f"{whose} is {kind}, so create_using must be too, such as networkx.{example}"
            )

    def initial_fitness(self) -> list[Any]:
        """Return the attribute "fitness" of the initial nodes, if they all have it."""
        if self.initial is None:
            return []
        if self.is_igraph:
            found = [node.attributes().get("fitness") for node in self.initial.vs]
        else:
            found = [fitness for _, fitness in self.initial.nodes(data="fitness")]
        return [] if any(fitness is None for fitness in found) else found

    def check_fits(self, n: int, n_edges: int, cure: str = _SMALLER) -> None:
        """Refuse a graph that would not fit in memory, by peak bytes measured at 1e5 nodes."""
        per_node, per_edge = (70, 75) if self.is_igraph else (600, 400 if self.multigraph else 180)
        check_memory(
            per_node * n + per_edge * n_edges,
            f"a graph of {n:,} nodes and {n_edges:,} edges",
            cure,
        )

    def build(self, n: int, edges: NDArray[Any], **attributes: NDArray[Any] | None) -> Any:
        """Return the graph with the initial nodes, more up to `n`, and these new edges.

        Each attribute that is not None has a value for each node.
        """
        with collector_paused():
            (self._fill_igraph if self.is_igraph else self._fill_networkx)(n, edges)
            for name, values in attributes.items():
                if values is not None and self.is_igraph:
                    self.graph.vs[name] = values.tolist()
                elif values is not None:
                    for (_, own), value in zip(
                        self.graph.nodes(data=True), values.tolist(), strict=True
                    ):
                        own[name] = value
        return self.graph

    def _fill_igraph(self, n: int, edges: NDArray[np.int64]) -> None:
        graph, initial = self.graph, self.initial
        graph.clear()
        for items in (graph.vs, graph.es):  # These outlive clear(), and would be filled with None.
            for name in items.attributes():
                del items[name]
        if initial is not None:
            for name in initial.attributes():
                graph[name] = initial[name]
            graph.add_vertices(
                initial.vcount(), {a: initial.vs[a] for a in initial.vs.attributes()}
            )
            graph.add_edges(
                initial.get_edgelist(), {a: initial.es[a] for a in initial.es.attributes()}
            )
        graph.add_vertices(n - graph.vcount())
        # igraph reads a lazy zip several times as fast as an array.
        ends = iter(edges.ravel().data)
        graph.add_edges(zip(ends, ends, strict=True))

    def _fill_networkx(self, n: int, edges: NDArray[np.int64]) -> None:
        graph, initial = self.graph, self.initial
        graph.clear()
        labels: Any = range(n)
        if initial is not None:
            graph.graph.update(initial.graph)
            graph.add_nodes_from(initial.nodes(data=True))
            keys = {"keys": True} if initial.is_multigraph() else {}
            graph.add_edges_from(initial.edges(data=True, **keys))
            unused = (label for label in itertools.count(len(initial)) if label not in initial)
            labels = itertools.chain(initial, unused)
        add_numbered_edges(graph, np.fromiter(labels, object, n), edges)


def add_numbered_edges(graph: Any, nodes: NDArray[np.object_], edges: NDArray[Any]) -> None:
    """Add to a networkx graph the `nodes` after those that it has, and edges by their places."""
    graph.add_nodes_from(nodes[len(graph) :].tolist())
    # One object per label: a fresh int for each end of each edge would cost time and memory.
    ends = iter(nodes[edges.ravel()].tolist())
    if graph.is_multigraph():  # Its add_edges_from calls this, and then looks each edge up again.
        deque(map(graph.add_edge, ends, ends), 0)
    else:  # networkx copies from the shared dict, and is spared making an empty one for each edge.
        graph.add_edges_from(zip(ends, ends, itertools.repeat({})))


def _from_edges(data: Any, create_using: Any, directed: bool) -> Any:
    """Return edges as a graph. If they state no direction, they take that of the new graph."""
    from nx_gpa.data.readers import read_edges

    edges = read_edges(data)
    if edges.directed is None:
        edges = read_edges(
            edges, directed=_empty_or_given(create_using, None, directed).is_directed()
        )
    return edges.to_networkx()


def _is_igraph(kind: type) -> bool:
    return "igraph" in sys.modules and issubclass(kind, sys.modules["igraph"].Graph)


def _is_graph(kind: type) -> bool:
    networkx = sys.modules.get("networkx")
    return _is_igraph(kind) or (networkx is not None and issubclass(kind, networkx.Graph))


def _empty_or_given(create_using: Any, initial_graph: Any, directed: bool) -> Any:
    if initial_graph is not None:
        directed = initial_graph.is_directed()
        create_using = type(initial_graph) if create_using is None else create_using
    if create_using is None:
        import networkx as nx

        return nx.DiGraph() if directed else nx.Graph()
    if not _is_graph(create_using if isinstance(create_using, type) else type(create_using)):
        raise TypeError(
            f"create_using must be a networkx or igraph graph, or its class; got {create_using!r}"
        )
    if not isinstance(create_using, type):
        return create_using
    return create_using(directed=directed) if _is_igraph(create_using) else create_using()


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pause the garbage collector, which would walk the growing graph again and again."""
    was_enabled = gc.isenabled()
    if was_enabled:  # If not, another thread may be about to switch it back on.
        gc.disable()
    try:
        yield
    finally:
        if gc.get_count()[0] > 100_000 and not gc.get_freeze_count():
            # This moves the graph to the oldest generation without walking it three times.
            gc.freeze()
            gc.unfreeze()
        if was_enabled:
            gc.enable()
