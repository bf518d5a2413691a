"""Replicas beside their originals and NetworKit's: python benchmarks/replicas.py [--only PART]."""

import argparse
from functools import partial

import igraph
import networkit
import numpy as np
from scipy.sparse import csgraph
from timing import SHARED, in_fresh_process, run, seconds, show

import nx_gpa
from nx_gpa.replica.ranks import adjacency
from nx_gpa.replica.replica import make_replica
from nx_gpa.replica.resemblance import side_by_side
from nx_gpa.replica.skeleton import Skeleton
from tests.history.public import NETWORKS

FILES = {name: (SHARED / "data/dated" / file, way) for name, (file, way) in NETWORKS.items()}
FILES |= {
    file: (SHARED / "data/formats" / file, None)
    for file in ("ca-GrQc.txt", "polblogs.gml", "out.opsahl-openflights")
}
# The wiring's constants were set without these.
UNSEEN = {
    file: (SHARED / "data/formats" / file, None)
    for file in ("p2p-Gnutella08.txt.gz", "Java.gexf", "out.maayan-faa", "ca-netscience.mtx")
}
PLAIN = ["clustering", "transitivity", "assortativity", "modularity"]
LOGGED = ["top_core", "spectral_radius", "path_length"]
SEEDS = range(1, 4)


def original(name):
    path, directed = (FILES | UNSEEN)[name]
    return Skeleton.of(path, directed=directed)


def replica(graph, seed, scale=1):
    n, edges, sides = make_replica(graph, scale * graph.n, np.random.default_rng(seed))
    return Skeleton.of_ends(n, edges, graph.directed, sides)


def as_networkit(graph):
    theirs = networkit.Graph(graph.n)
    theirs.addEdges(tuple(np.ascontiguousarray(graph.ends.T, np.uint64)))
    return theirs


def networkit_replica(graph):
    return networkit.generators.LFRGenerator.fit(graph).generate()


def outbreak(graph, rng):
    """Return the mean share of nodes that one infects, where each edge transmits 1 time in 5."""
    arcs, sizes = graph.arcs(), []
    for _ in range(10):
        open_edges = adjacency(graph.n, arcs[rng.random(len(arcs)) < 0.2]).astype(float)
        reach = partial(csgraph.breadth_first_order, open_edges, return_predecessors=False)
        sizes += [len(reach(start)) for start in rng.integers(graph.n, size=100)]
    return np.mean(sizes) / graph.n


def _errors(name):
    graph, rng = original(name), np.random.default_rng(0)
    networkit.setSeed(1, False)
    theirs = networkit_replica(as_networkit(graph))
    theirs = Skeleton.of_ends(graph.n, np.array(list(theirs.iterEdges()), np.int32), False, None)
    ours = {seed: replica(graph, seed) for seed in SEEDS}
    table = side_by_side({"real": graph, "NetworKit": theirs} | ours, 1)
    table.loc[LOGGED] = np.log(table.loc[LOGGED])
    if graph.directed:
        table.loc["outbreak"] = {
            key: outbreak(each, rng) for key, each in (ours | {"real": graph}).items()
        }
    gaps = table.sub(table["real"], axis=0).abs()
    own = gaps[list(SEEDS)].mean(axis=1)
    row = {"network": name, **own[PLAIN + LOGGED], "mean": own[PLAIN + LOGGED].mean()}
    row["NetworKit"] = gaps["NetworKit"][PLAIN + LOGGED].mean()
    return row | dict(
        own.reindex(["giant_component", "reciprocity", "strong_component", "outbreak"])
    )


def errors(_):
    for title, names in ("Mean absolute error of three replicas", FILES), ("Unseen", UNSEEN):
        table = show(title, run(_errors, zip(names, strict=True)).round(3))
        print(table.drop(columns="network").mean().round(3).to_string())


def _hubs(name):
    graph = original(name)
    largest = [replica(graph, seed).degrees.max() for seed in range(100)]
    lower, upper = np.quantile(largest, [0.025, 0.975])
    real = graph.degrees.max()
    return {
        "network": name,
        "real": real,
        "lower": lower,
        "upper": upper,
        "held": lower <= real <= upper,
    }


def hubs(_):
    show(
        "The largest degree, and the central 95% of 100 replicas",
        run(_hubs, zip(FILES, strict=True)),
    )


def _scaled(name):
    def figures(graph):
        whole = igraph.Graph(graph.n)
        whole.add_edges(zip(*graph.ends.T.tolist(), strict=True))
        return (
            whole.transitivity_avglocal_undirected("zero"),
            graph.degrees.mean(),
            graph.degrees.max(),
        )

    graph = original(name)
    real, ours = figures(graph), figures(replica(graph, 1, 10))
    row = {"network": name, "clustering, error": ours[0] - real[0]}
    return row | {
        "mean degree, ratio": ours[1] / real[1],
        "largest degree, ratio": ours[2] / real[2],
    }


def scaled(_):
    show("Ten times as large", run(_scaled, zip(FILES, strict=True)))


def speed(_):
    rows = []
    for name in FILES:
        graph = original(name)
        ours = igraph.Graph(graph.n, graph.arcs().tolist(), graph.directed)
        if graph.second_side is not None:
            ours.vs["type"] = graph.second_side.tolist()
        time = seconds(partial(nx_gpa.replica_graph, ours, seed=1))
        theirs = seconds(partial(networkit_replica, as_networkit(graph)), 2)
        rows.append(
            {
                "network": name,
                "edges": len(graph.ends),
                "seconds": time,
                "x NetworKit": theirs / time,
            }
        )
    show("From igraph into igraph", rows)
    path = str(FILES["hep-th"][0])
    setup = f"import igraph, nx_gpa; edges = nx_gpa.read_edges({path!r}, directed=True)"
    (time,), _, peak = in_fresh_process(
        setup, "nx_gpa.replica_graph(edges, 790_000, 1, create_using=igraph.Graph)"
    )
    print(f"hep-th at ten million edges: {time:.1f} s, {peak:.0f} MB")


PARTS = {part.__name__: part for part in (errors, hubs, scaled, speed)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, metavar="PART", help=", ".join(PARTS))
    arguments = parser.parse_args()
    for part in [arguments.only] if arguments.only else PARTS:
        PARTS[part](arguments)
