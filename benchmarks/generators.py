"""Time the generators beside igraph, NetworKit and networkx: python benchmarks/generators.py."""

import argparse
from functools import partial

import igraph
import networkit
import networkx as nx
import numpy as np
from scipy import stats
from timing import in_fresh_process, seconds, show

import nx_gpa
from nx_gpa import Linear, Power, PowerLinear, gpa_edges, gpa_graph
from nx_gpa.generate.graphs import GraphMaker

SIZES = [(10**6, 1), (10**7, 1), (2 * 10**6, 5)]
# igraph has no bent rule, so those are set against its power of the same alpha, capped at 1.
RULES = {
    "k^0.5 + 1": (Power(alpha=0.5, epsilon=1), 0.5),
    "k + 1": (Linear(epsilon=1), 1),
    "light tail": (PowerLinear(alpha=1.5, epsilon=1, k0=20, beta=0.1), 1),
    "very heavy tail": (PowerLinear(alpha=0.5, epsilon=0.1, k0=20, beta=1.5), 0.5),
}


def large():
    networkit.setNumberOfThreads(1)
    rows = []
    for n, m in SIZES:
        repeats = 3 if n * m < 5e6 else 1
        kit = seconds(networkit.generators.BarabasiAlbertGenerator(m, n).generate, repeats + 1)
        barabasi = partial(igraph.Graph.Barabasi, n, m, directed=True)
        theirs = {power: seconds(partial(barabasi, power=power), repeats) for power in (0.5, 1)}
        edges = gpa_edges(n, Linear(epsilon=1), m, seed=1)
        floor = seconds(partial(_build, igraph.Graph, n, edges), repeats)
        for name, (b, power) in RULES.items():
            ours = seconds(partial(gpa_edges, n, b, m, seed=1), 5)
            graph = seconds(partial(gpa_graph, n, b, m, 1, create_using=igraph.Graph), repeats)
            rows.append(
                {"n": n, "m": m, "b": name, "ns/edge": 1e9 * ours / (n * m)}
                | {"x igraph": theirs[power] / ours, "x NetworKit": kit / ours}
                | {"graph x igraph": theirs[power] / graph, "floor": theirs[power] / floor}
            )
    show("gpa_edges builds no graph object; the peers and gpa_graph into igraph do", rows)


def _build(kind, n, edges):
    return GraphMaker(kind).build(n, edges)


def beside_networkx():
    n, m, b = 300_000, 3, Linear(epsilon=3)
    ba, gn = nx.barabasi_albert_graph, nx.gn_graph
    cases = {
        "gpa_graph (3e5, 3)": (
            partial(gpa_graph, n, b, m, create_using=nx.Graph),
            partial(ba, n, m),
            2,
        ),
        "  its constructor alone": (
            partial(_build, nx.Graph, n, gpa_edges(n, b, m)),
            partial(ba, n, m),
            2,
        ),
        "backend BA (3e5, 3)": (partial(ba, n, m, backend="gpa"), partial(ba, n, m), 3),
        "backend gn_graph(2e4)": (partial(gn, 20_000, backend="gpa"), partial(gn, 20_000), 1),
        "gpa_graph (100, 1)": (partial(gpa_graph, 100, b), partial(ba, 100, 1), 10),
        "gpa_graph (100, 3)": (partial(gpa_graph, 100, b, 3), partial(ba, 100, 3), 10),
        "backend BA (100, 1)": (partial(ba, 100, 1, backend="gpa"), partial(ba, 100, 1), 10),
        "backend gn_graph(100)": (partial(gn, 100, backend="gpa"), partial(gn, 100), 10),
    }
    rows = []
    for name, (ours, theirs, repeats) in cases.items():
        time = seconds(ours, max(repeats, 3))
        rows.append({"case": name, "ms": 1e3 * time, "x networkx": seconds(theirs, repeats) / time})
    show("Into networkx", rows)


AGEING = {
    "age^-0.5": lambda age: age**-0.5,
    "exp(-age / 1000)": lambda age: np.exp(-age / 1000),
    "age^0.5": lambda age: age**0.5,
}


def effects():
    rows, m = [], 3
    grow = partial(gpa_edges, b=Linear(epsilon=1), m=m, seed=1, fitness=stats.gamma(2))
    grow(100), grow(100, closure=1)
    for n, repeats in (10**4, 10), (10**5, 5), (10**6, 3), (10**7, 1):
        theirs = seconds(partial(igraph.Graph.Barabasi, n, m), repeats)
        for name, age in AGEING.items():
            ours, half, whole = (
                seconds(partial(grow, n, age=age, closure=closure), repeats)
                for closure in (0, 0.5, 1)
            )
            rows.append(
                {"n": n, "age": name, "ns/edge": 1e9 * ours / (n * m), "x igraph": theirs / ours}
                | {"cost of closure 0.5": half / ours, "of closure 1": whole / ours}
            )
    show("With ageing and fitness, beside igraph's Barabasi with neither", rows)


def backend():
    cases = [
        (nx.extended_barabasi_albert_graph, 10**4, 2, 0.2, 0.2),
        # networkx's time grows as the cube, and would be some 45 minutes for 10,000.
        (nx.bipartite.preferential_attachment_graph, [3] * 2000, 0.2),
        (nx.random_k_out_graph, 10**4, 3, 1),
        (nx.dual_barabasi_albert_graph, 10**5, 1, 4, 0.5),
        (nx.powerlaw_cluster_graph, 10**5, 3, 0.5),
        (nx.scale_free_graph, 10**5),
    ]
    rows = []
    for generator, *arguments in cases:
        call = partial(generator, *arguments, seed=1)
        graph, ours = call(backend="gpa"), seconds(partial(call, backend="gpa"), 5)
        kind, edges = type(graph), list(graph.edges())
        row = {"generator": generator.__name__, "nodes": len(graph), "ms": 1e3 * ours}
        del graph
        row["x networkx"] = seconds(call, 1) / ours
        bare = seconds(lambda kind=kind, edges=edges: kind().add_edges_from(edges), 5)
        rows.append(row | {"time over add_edges_from's": ours / bare})
    show("The backend", rows)


def corners():
    cases = {
        "k^3 + 1, m = 5": (Power(alpha=3, epsilon=1), 5, 0),
        "epsilon = 1e-6": (Linear(epsilon=1e-6), 3, 0),
        "falling weights": (lambda k: 1 / (k + 1) ** 2, 3, 0),
        "a cap at 4": (lambda k: max(4 - k, 0), 3, 0),
        "ragged weights": (lambda k: (k + 1) * (1 + 3 * (k % 2)), 3, 0),
        "a scalar callable": (lambda k: int(k) ** 0.5 + 1, 3, 0),
        "m = 100": (Linear(epsilon=1), 100, 0),
        "internal = 100": (Linear(epsilon=1), 1, 100),
        "internal = 5, k^3 + 1": (Power(alpha=3, epsilon=1), 1, 5),
    }
    rows = []
    for name, (b, m, internal) in cases.items():
        row = {"case": name}
        for edges in (10**4, 10**5, 10**6):
            call = partial(gpa_edges, edges // (m + internal), b, m, 1, internal=internal)
            row[f"{edges:.0e} edges"] = 1e9 * seconds(call, 2) / edges
        rows.append(row)
    show("Hard cases, ns per edge", rows)


def huge():
    rows = []
    for name in ("k + 1", "very heavy tail"):
        setup = (
            f"from nx_gpa import gpa_degrees, gpa_edges, Linear, PowerLinear; b = {RULES[name][0]}"
        )
        for call, edges in (("gpa_edges(10**8, b)", 1e8), ("gpa_degrees(10**9, b)", 1e9)):
            (time,), _, peak = in_fresh_process(setup, call)
            rows.append(
                {"call": call, "b": name, "s": time, "peak MB": int(peak)}
                | {"bytes/edge": peak * 2**20 / edges}
            )
    show("The largest runs, whole process", rows)


if __name__ == "__main__":
    parts = {
        part.__name__: part for part in (large, beside_networkx, effects, backend, corners, huge)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    nx_gpa.gpa_edges(100, Linear(epsilon=1))
    for name, part in parts.items():
        if only in (None, name):
            part()
