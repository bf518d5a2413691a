"""Growing a graph whose degrees follow a fit."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.generate.graphs import GraphMaker
from nx_gpa.generate.growth import grow_edges
from nx_gpa.generate.plan import Plan, make_plan, node_count
from nx_gpa.model.weights import Rule
from nx_gpa.snapshot.data import received_edges
from nx_gpa.snapshot.low_degrees import free_weights
from nx_gpa.support.seeds import Seed


@dataclass(frozen=True)
class LookAlike:
    """A recipe for `gpa_edges`. With `reversed`, edges point from old to new."""

    n: int
    b: Rule
    m: float
    internal: float
    directed: bool
    reversed: bool

    def edges(self, seed: Seed = None, *, multigraph: bool = False) -> NDArray[np.int64]:
        """Return the edges as an (E, 2) array."""
        edges = grow_edges(self._plan(seed, multigraph), self.b)
        return edges[:, ::-1] if self.reversed else edges

    def graph(self, seed: Seed = None, create_using: Any = None) -> Any:
        """Return the graph."""
        maker = GraphMaker(create_using, directed=self.directed)
        maker.require_direction(self.directed, "a graph with the fitted degrees")
        plan = self._plan(0, maker.multigraph)
        maker.check_fits(plan.n, plan.n_edges)
        return maker.build(self.n, self.edges(seed, multigraph=maker.multigraph))

    def _plan(self, seed: Seed, multigraph: bool) -> Plan:
        return make_plan(self.n, self.m, seed, internal=self.internal, multigraph=multigraph)


@dataclass(frozen=True)
class _WithHead:
    """The weights in `head` for the lowest k, and above them `rule` of k - `shift`."""

    head: tuple[float, ...]
    rule: Rule
    shift: int

    def __call__(self, k: ArrayLike) -> Any:
        received = np.asarray(k, dtype=float)
        listed = np.append(self.head, np.nan)[np.minimum(received, len(self.head)).astype(int)]
        ruled = self.rule(np.maximum(received - self.shift, 0))
        return np.where(received < len(self.head), listed, ruled)[()]


def plan_look_alike(
    counts: DegreeCounts,
    offset: int,
    min_degree: int,
    rule: Rule,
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
        cure = "pass a larger n"
        if counts.degrees[-1] >= counts.n_nodes and not counts.multigraph:
            cure = "no graph that grew steadily has hubs this large, so a look-alike would mislead"
        raise ValueError(f"{n} nodes are too few for a mean degree of {counts.mean:.1f}; {cure}")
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
    b = _WithHead(
        free_weights(received_edges(counts, arrive_with), lowest, malthusian), rule, shift
    )
    return LookAlike(n, b, float(m), internal, directed, counts.degree == "out")


def _is_graphical(counts: DegreeCounts) -> bool:
    """Test the Erdős-Gallai inequalities, which need holding only where the degree changes."""
    degrees, nodes = counts.degrees[::-1].astype(float), counts.counts[::-1]
    top, ends = nodes.cumsum(), (degrees * nodes).cumsum()
    # The other nodes can each take one edge from every top node, up to their own degree.
    large = np.maximum(np.searchsorted(-degrees, -top, side="right") - 1, np.arange(len(top)))
    room = top * (top - 1.0) + top * (top[large] - top.astype(float)) + ends[-1] - ends[large]
    return bool((ends <= room).all())
