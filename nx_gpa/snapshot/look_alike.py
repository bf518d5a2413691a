"""Growing a graph whose degrees follow a fit."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nx_gpa.degrees.counts import DegreeCounts
from nx_gpa.generate.graphs import GraphMaker
from nx_gpa.generate.growth import grow_edges
from nx_gpa.generate.plan import Plan, make_plan, node_count
from nx_gpa.model.discrete import Floats
from nx_gpa.model.preference import Preference
from nx_gpa.model.weights import Rule
from nx_gpa.snapshot.data import received_edges
from nx_gpa.snapshot.low_degrees import free_weights
from nx_gpa.support.seeds import Seed, make_rng

_CLOSE_ENOUGH = 0.02
_MOST_TRIES = 64
_MOST_EDGES_TRIED = 4_000_000


@dataclass(frozen=True)
class LookAlike:
    """A recipe for `gpa_edges`. With `reversed`, edges point from old to new.

    Chance alone can leave a small graph far from the `original`, so such a graph is redrawn.
    """

    n: int
    b: Rule
    m: float
    internal: float
    directed: bool
    reversed: bool
    original: DegreeCounts

    def edges(self, seed: Seed = None, *, multigraph: bool = False) -> NDArray[np.int64]:
        """Return the edges as an (E, 2) array."""
        return self._grow(make_rng(seed), multigraph)

    def graph(self, seed: Seed = None, create_using: Any = None) -> Any:
        """Return the graph."""
        maker = GraphMaker(create_using, directed=self.directed)
        if maker.directed != self.directed:
            kind, example = ("directed", "DiGraph") if self.directed else ("undirected", "Graph")
            raise ValueError(
                f"the fitted degrees are those of a graph that is {kind}, so create_using must be "
                f"too, such as networkx.{example}"
            )
        maker.check_fits(self._plan(0, maker.multigraph))
        return maker.build(self.n, self.edges(seed, multigraph=maker.multigraph))

    def _plan(self, seed: Seed, multigraph: bool) -> Plan:
        return make_plan(self.n, self.m, seed, internal=self.internal, multigraph=multigraph)

    def _grow(self, rng: np.random.Generator, multigraph: bool) -> NDArray[np.int64]:
        edges = grow_edges(self._plan(rng, multigraph), self.b)
        tries = min(_MOST_TRIES, _MOST_EDGES_TRIED // max(len(edges), 1))
        if self.n == self.original.n_nodes and tries > 1:
            distance = self._distance(edges)
            for _ in range(tries - 1):
                if distance <= _CLOSE_ENOUGH:
                    break
                other = grow_edges(self._plan(rng, multigraph), self.b)
                if (other_distance := self._distance(other)) < distance:
                    edges, distance = other, other_distance
        return edges[:, ::-1] if self.reversed else edges

    def _distance(self, edges: NDArray[np.int64]) -> float:
        one_way = self.directed and self.original.degree != "total"
        ends = edges[:, 1] if one_way else edges.ravel()
        grown = DegreeCounts.from_degrees(np.bincount(ends, minlength=self.n))
        degrees = np.append(grown.degrees, self.original.degrees)
        return float(np.abs(grown.survival(degrees) - self.original.survival(degrees)).max())


def plan_look_alike(
    counts: DegreeCounts,
    offset: int,
    min_degree: int,
    rule: Preference,
    malthusian: float,
    n: int | None,
) -> LookAlike:
    """Work out how nodes must arrive for `rule` to give these degrees."""
    n = node_count(counts.n_nodes if n is None else n)
    directed = counts.directed
    if directed is None:
        too_few_edges = counts.mean < 1.98 * offset * (1 - offset / counts.n_nodes)
        directed = offset == 0 or too_few_edges or not _is_graphical(counts)
    one_way = directed and counts.degree != "total"
    per_node = counts.mean if one_way else counts.mean / 2
    if n <= 2 * per_node + 1:
        raise ValueError(
            f"{n} nodes are too few for a mean degree of {counts.mean:.1f}; pass a larger n"
        )
    if one_way:
        # The starting nodes send nothing, so the others send a little more.
        arrive_with, m, internal = 0, per_node * n / (n - np.ceil(per_node)), 0.0
        m = round(m) if abs(m - round(m)) < 1e-3 else m
    else:
        # Where there are too few edges for all to arrive with the offset, free weights make it up.
        arrive_with = min(offset, int(per_node / (1 - min(offset / counts.n_nodes, 0.5)) + 0.01))
        m, internal = arrive_with, max(per_node * n / (n - max(arrive_with, 1)) - arrive_with, 0.0)
        internal = internal if internal > 1e-3 * m else 0.0
    lowest, shift = min_degree - arrive_with, offset - arrive_with
    head = np.array(free_weights(received_edges(counts, arrive_with), lowest, malthusian))

    def b(k: Floats) -> Floats:
        weights = rule(np.maximum(k - shift, 0))
        weights[k < lowest] = head[k[k < lowest].astype(int)]
        return weights

    return LookAlike(n, b, float(m), internal, directed, counts.degree == "out", counts)


def _is_graphical(counts: DegreeCounts) -> bool:
    """Test the Erdős-Gallai inequalities, which need holding only where the degree changes."""
    degrees, nodes = counts.degrees[::-1].astype(float), counts.counts[::-1]
    top, ends = nodes.cumsum(), (degrees * nodes).cumsum()
    # The other nodes can each take one edge from every top node, up to their own degree.
    large = np.maximum(np.searchsorted(-degrees, -top, side="right") - 1, np.arange(len(top)))
    room = top * (top - 1.0) + top * (top[large] - top.astype(float)) + ends[-1] - ends[large]
    return bool((ends <= room).all())
