"""A list of edges, with their labels, their order and their times."""

from functools import cached_property
from itertools import count, islice
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from nx_gpa.data.direction import EdgeCensus, plural
from nx_gpa.data.ids import object_array
from nx_gpa.data.numbered import NumberedEdges
from nx_gpa.data.options import Reading
from nx_gpa.data.pairs import count_edges, pair_keys
from nx_gpa.data.times import parse_times
from nx_gpa.support.checks import check_memory, one_of

# The peak of networkx, which needs more than igraph.
_BYTES_PER_NODE = 600


class Edges:
    """Edges in order, perhaps with times. Anything that takes a graph takes these too.

    Parameters
    ----------
    source, target : array_like
        The labels of the two ends of each edge. Loops and repeats are kept.
    time : array_like, optional
        Numbers, datetimes or dates as text. Times with a zone are converted to UTC.
    directed : bool, optional
        Left out, the edges are undirected unless an in- or out-degree is asked for.
    bipartite : bool
        Whether sources and targets are two kinds of node, even where their labels are the same.

    Attributes
    ----------
    source, target, time, directed, bipartite
        As above. `time` is an array of numbers or of ``datetime64``, or None.
    nodes : numpy.ndarray
        The label of each node, with those that a graph file lists but gives no edge.
    notes : tuple of str
        What `read_edges` read, and what it left out.

    Examples
    --------
    >>> edges = nx_gpa.Edges(["b", "c"], ["a", "a"], time=[1999, 2004], directed=True)
    >>> edges
    Edges: 2 directed edges among 3 nodes, from 1999 to 2004
    >>> edges.to_networkx().edges["c", "a"]
    {'time': 2004}
    """

    def __init__(
        self,
        source: ArrayLike,
        target: ArrayLike,
        time: ArrayLike | None = None,
        *,
        directed: bool | None = None,
        bipartite: bool = False,
    ) -> None:
        one_of("directed", directed, (True, False, None))
        one_of("bipartite", bipartite, (True, False))
        given = {"source": source, "target": target} | ({} if time is None else {"time": time})
        columns = {name: _series(name, values) for name, values in given.items()}
        if len(set(map(len, columns.values()))) > 1:
            lengths = ", ".join(f"{len(column):,}" for column in columns.values())
            raise ValueError(f"{', '.join(columns)} must have one length; got {lengths}")
        nodes, ends, second_side = _numbered(columns["source"], columns["target"], bipartite)
        times = None if time is None else parse_times(columns["time"], _row_fault)
        self.numbered = NumberedEdges(nodes, ends, times, directed, directed, second_side)

    @classmethod
    def of(cls, numbered: NumberedEdges) -> Self:
        """Wrap what a reader has found.

        :meta private:
        """
        edges = cls.__new__(cls)
        edges.numbered = numbered
        return edges

    @property
    def source(self) -> np.ndarray:
        return self.nodes[self.numbered.ends[:, 0]]

    @property
    def target(self) -> np.ndarray:
        return self.nodes[self.numbered.ends[:, 1]]

    @property
    def time(self) -> np.ndarray | None:
        return self.numbered.time

    @property
    def nodes(self) -> np.ndarray:
        return self.numbered.nodes

    @property
    def directed(self) -> bool | None:
        asked, stated = self.numbered.asked, self.numbered.stated
        return (stated and self._census.directed) if asked is None else asked

    @property
    def bipartite(self) -> bool:
        return self.numbered.second_side is not None

    @property
    def notes(self) -> tuple[str, ...]:
        return self.numbered.notes

    def __len__(self) -> int:
        return len(self.numbered.ends)

    def __repr__(self) -> str:
        kind = {True: "directed edge", False: "undirected edge", None: "edge"}[self.directed]
        n_nodes = len(self.nodes) + self.numbered.unlisted
        text = f"Edges: {plural(len(self), kind)} among {plural(n_nodes, 'node')}"
        text += " of two kinds" * self.bipartite
        if self.time is not None and len(self):
            first, last = pd.Series([self.time.min(), self.time.max()]).astype(str)
            text += f", from {first} to {last}"
        return "\n  ".join([text, *self.notes])

    def to_pandas(self) -> pd.DataFrame:
        """Return a row for each edge, with the columns source, target and, if known, time."""
        columns = {"source": self.source, "target": self.target, "time": self.time}
        return pd.DataFrame({name: each for name, each in columns.items() if each is not None})

    def to_networkx(self) -> Any:
        """Return a graph with the edge attribute "time"; a multigraph if any edge repeats.

        The nodes of a bipartite network get the attribute "bipartite". If its sides share labels,
        each node is named by a pair: 0 or 1 for the side, and then its label.
        """
        import networkx as nx

        edges, directed = self._for_graph(), bool(self.directed)
        repeats = pd.Index(pair_keys(edges.ends, directed)).has_duplicates
        graph = [[nx.Graph, nx.MultiGraph], [nx.DiGraph, nx.MultiDiGraph]][directed][repeats]()
        names = self.node_names()
        graph.add_nodes_from(names)
        if edges.second_side is not None:
            sides = edges.second_side.astype(int).tolist()
            nx.set_node_attributes(graph, dict(zip(names, sides, strict=False)), "bipartite")
        columns = object_array(names)[edges.ends.T].tolist()
        if edges.time is not None:
            columns.append({"time": time} for time in pd.Series(edges.time).tolist())
        graph.add_edges_from(zip(*columns, strict=True))
        return graph

    def to_igraph(self) -> Any:
        """Return a graph with the attributes "name", "time" and, if it is bipartite, "type"."""
        import igraph

        edges, names = self._for_graph(), self.node_names()
        graph = igraph.Graph(len(names), directed=bool(self.directed))
        graph.add_edges(zip(*edges.ends.T.tolist(), strict=True))
        graph.vs["name"] = names
        if edges.second_side is not None:
            graph.vs["type"] = edges.second_side.tolist() + [False] * edges.unlisted
        if edges.time is not None:
            graph.es["time"] = pd.Series(edges.time).tolist()
        return graph

    def node_names(self) -> list[Any]:
        """Return a different name for each node: its label, or a free number if it has none.

        :meta private:
        """
        names, unlisted = self.nodes.tolist(), self.numbered.unlisted
        check_memory(
            _BYTES_PER_NODE * (len(names) + unlisted),
            f"a graph of {len(names) + unlisted:,} nodes",
            "use the edges themselves",
        )
        taken = set(names)
        if self.numbered.second_side is not None and len(taken) < len(names):
            names = list(zip(self.numbered.second_side.astype(int).tolist(), names, strict=True))
        return names + list(islice((n for n in count(1) if n not in taken), unlisted))

    @cached_property
    def _census(self) -> EdgeCensus:
        return count_edges(self.numbered, Reading(multigraph=False))[1]

    def _for_graph(self) -> NumberedEdges:
        """Return each undirected edge once, if all are given both ways and have no times."""
        edges = self.numbered
        if edges.time is None and count_edges(edges, Reading(multigraph=True))[1].listed_twice:
            return edges.take(edges.ends[:, 0] <= edges.ends[:, 1])
        return edges


def _series(name: str, values: Any) -> pd.Series:
    if (
        isinstance(values, str)
        or not hasattr(values, "__iter__")
        or getattr(values, "ndim", 1) != 1
    ):
        raise TypeError(f"{name} must hold one value for each edge; got {type(values).__name__}")
    if not isinstance(values, pd.Series | pd.Index):
        values = np.asarray(values) if hasattr(values, "__array__") else list(values)
    return pd.Series(values).reset_index(drop=True)


def _numbered(
    source: pd.Series, target: pd.Series, bipartite: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
    """Return the nodes, the ends and the second side. Labels are told apart as networkx does."""
    for name, column in ("source", source), ("target", target):
        if (missing := column.isna()).any():
            raise _row_fault(int(missing.argmax()), f"lacks a {name}; complete or remove it")
    if source.dtype != target.dtype:  # A common type could round large integers.
        source, target = source.astype(object), target.astype(object)
    groups = [source, target] if bipartite else [pd.concat([source, target])]
    codes, labels = zip(*(pd.factorize(g, sort=g.dtype.kind in "iu") for g in groups), strict=True)
    nodes = pd.Series(labels[0].append(list(labels[1:]))).infer_objects().to_numpy()
    ends = np.concatenate(codes).reshape(2, -1).T.astype(np.int32, order="C")
    if not bipartite:
        return nodes, ends, None
    ends[:, 1] += len(labels[0])
    return nodes, ends, np.arange(len(nodes)) >= len(labels[0])


def _row_fault(row: int, problem: str) -> ValueError:
    return ValueError(f"row {row} (counting from 0) {problem}")
