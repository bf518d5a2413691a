"""Checking a request for a graph, and working out how many edges each step brings."""

import math
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nx_gpa.data.counts import whole_array
from nx_gpa.support.checks import real_number, whole_number
from nx_gpa.support.messages import Option, refusal
from nx_gpa.support.seeds import Seed, seed_integer

# Node numbers and degrees are kept in 32 bits.
MAX_NODES = 2 * 10**9
MAX_EDGES = 10**11

_NO_COUNTS = np.empty(0, np.int64)
_NO_EDGES = np.empty((0, 2), np.int64)


@dataclass(frozen=True)
class Start:
    """The graph to grow from: each node's k, its edges by node number, and a new node's k."""

    received: NDArray[np.int64]
    edges: NDArray[np.int64] = field(default_factory=lambda: _NO_EDGES)
    birth: int = 0


@dataclass(frozen=True)
class Plan:
    """A request that has been checked. Rates are a whole part and a number of steps with more."""

    n: int
    start: Start
    m: tuple[int, int]
    per_node: NDArray[np.int64]
    internal: tuple[int, int]
    multigraph: bool
    n_edges: int
    largest_step: int
    random: int


def edges_per_node(n: int, m: Any) -> float | NDArray[np.int64]:
    """Check `m`, which is one number or one count per node."""
    if isinstance(m, Real | str) or m is None:
        return _rate("m", m)
    counts = whole_array("m", m, MAX_NODES)
    if len(counts) != n:
        raise ValueError(f"m must be a number or one count per node, {n:,}; got {len(counts):,}")
    return np.array(counts)


def node_count(n: Any) -> int:
    """Check `n`."""
    return whole_number("n", n, least=1, most=MAX_NODES)


def make_plan(
    n: Any,
    m: Any,
    seed: Seed,
    *,
    internal: float = 0.0,
    multigraph: bool = False,
    start: Start | None = None,
) -> Plan:
    """Check everything that can be known before growing."""
    n = node_count(n)
    m = edges_per_node(n, m)
    internal = _rate("internal", internal)
    first = _starting_nodes(n, m, multigraph, start)
    steps = n - first
    random, m_bits, internal_bits = (
        np.random.SeedSequence(seed_integer(seed)).generate_state(3, np.uint64).tolist()
    )
    if isinstance(m, float):
        per_node, sent, largest_step = _NO_COUNTS, _spread(m, steps, m_bits), math.ceil(m)
        n_edges = sent[0] * steps + sent[1]
    else:
        per_node, sent, largest_step = m, (0, 0), int(m.max())
        n_edges = int(m[first:].sum())
    joined = _spread(internal, steps, internal_bits)
    n_edges += joined[0] * steps + joined[1]
    whole_number("the number of edges", n_edges, most=MAX_NODES if multigraph else MAX_EDGES)
    room = n * (n - 1) // 2 - (len(start.edges) if start else 0)
    if internal and not multigraph and n_edges > room:
        raise refusal(
            Option("internal", internal),
            f" asks for {n_edges:,} edges, but {n:,} nodes have room for {room:,}; "
            "lower it, or grow a multigraph",
        )
    start = start or Start(np.zeros(first, np.int64))
    return Plan(n, start, sent, per_node, joined, multigraph, n_edges, largest_step, random)


def _rate(name: str, value: Any) -> float:
    if (rate := real_number(name, value)) > MAX_NODES:
        raise refusal(Option(name), f" must be at most {MAX_NODES:,} edges a step; got {value!r}")
    return rate


def _spread(rate: float, steps: int, random_bits: int) -> tuple[int, int]:
    """Split a rate so that the total is right to one edge, and exactly right on average."""
    return int(rate), int(rate % 1 * steps + (random_bits >> 44) / 2**20)


def _starting_nodes(
    n: int, m: float | NDArray[np.int64], multigraph: bool, start: Start | None
) -> int:
    """Return how many nodes are there before the first step."""
    if start and not 0 < len(start.received) <= n:
        raise ValueError(
            f"initial_graph must have 1 to n = {n:,} nodes; got {len(start.received):,}"
        )
    if isinstance(m, float):
        if start is None:
            if math.ceil(m) >= n:
                raise refusal(Option("m"), f" must be at most n - 1; got m = {m:g} and n = {n}")
            return max(math.ceil(m), 1)
        if m > len(start.received) and not multigraph:
            raise ValueError(
                f"initial_graph must have at least m = {m:g} nodes, for the first new node to "
                f"link to; got {len(start.received)}"
            )
        return len(start.received)
    too_early = m > np.arange(n)
    # As with one m for all, the graph starts with the nodes that have too few others to link to.
    first = len(start.received) if start else 1 + int(np.append(too_early[1:], False).argmin())
    if start is None and m.max() >= n and (first == n or not multigraph):
        raise ValueError(f"m must be at most n - 1; got a count of {m.max()} and n = {n}")
    if too_early[first:].any() and not multigraph:
        node = first + int(too_early[first:].argmax())
        raise ValueError(
            f"m[{node}] is {m[node]}, but only {node} nodes come before that one; "
            "cap the counts with numpy.minimum(m, numpy.arange(n))"
        )
    return first
