"""Time and peak memory of reading edge lists, beside networkx and igraph.

    python benchmarks/reading.py            # up to ten million edges
    python benchmarks/reading.py --large    # and a hundred million, in 1.6 GB of scratch space

Each large file is read in a process of its own, whose imports are not timed. Linux only.
"""

import argparse
import gc
import tempfile
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
import pandas as pd
from timing import in_fresh_process, seconds, show

import nx_gpa

READERS = {
    "read_degrees": ("from nx_gpa import read_degrees", "read_degrees(path)"),
    "read_edges": ("from nx_gpa import read_edges", "read_edges(path)"),
    "igraph": ("import igraph", "igraph.Graph.Read_Edgelist(path, directed=False).degree()"),
    "igraph, names": ("import igraph", "igraph.Graph.Read_Ncol(path, directed=False).degree()"),
    "networkx": ("import networkx", "dict(networkx.read_edgelist(path, nodetype=int).degree)"),
}
PEERS = {"integer": ["igraph", "networkx"], "19-digit": [], "text": ["igraph, names"]}
BATCH = 10**6


def write_edges(path: Path, n_edges: int, kind: str) -> None:
    """Write edges in random order, ten to a node, with heavy-tailed targets."""
    rng, n_nodes = np.random.default_rng(1), max(n_edges // 10, 2)
    ids = rng.permutation(n_nodes)
    if kind == "19-digit":
        ids = rng.integers(10**18, 2 * 10**18, n_nodes)
    elif kind == "text":
        ids = np.array([f"user_{number}" for number in ids], object)
    with path.open("w") as stream:
        for start in range(0, n_edges, BATCH):
            ends = rng.random((min(BATCH, n_edges - start), 2)) ** [1, 2] * n_nodes
            edges = pd.DataFrame(ids[ends.astype(int)], dtype=ids.dtype)
            edges.to_csv(stream, sep=" ", header=False, index=False)


def large_files(path: Path, n_edges: int, kinds: dict[str, list[str]]) -> None:
    rows = []
    for kind, peers in kinds.items():
        write_edges(path, n_edges, kind)
        for reader in ["read_degrees", "read_edges", *peers]:
            setup, call = READERS[reader]
            repeats = 1 if reader in peers or n_edges > 10**7 else 3
            times, _, peak = in_fresh_process(f"{setup}\npath = {str(path)!r}", call, repeats)
            sizes = {"file MB": round(path.stat().st_size / 1e6), "peak MB": round(peak)}
            rows.append({"ids": kind, "reader": reader, "seconds": min(times)} | sizes)
            rows[-1]["over first row"] = min(times) / rows[0]["seconds"]
    show(f"{n_edges:,} edges", rows)


def small_inputs(path: Path) -> None:
    write_edges(path, 100_000, "integer")
    cases = {
        "100,000 edges; igraph": (
            lambda: nx_gpa.read_degrees(path),
            lambda: igraph.Graph.Read_Edgelist(str(path), directed=False).degree(),
        )
    }
    for n in 3000, 30_000, 300_000:
        for kind in nx.Graph, nx.DiGraph, nx.MultiGraph:
            graph = nx_gpa.gpa_graph(n, nx_gpa.Linear(epsilon=1), 3, seed=1, create_using=kind)
            cases[f"{kind.__name__} of {n:,}; degree_histogram"] = (
                lambda graph=graph: nx_gpa.degree_counts(graph),
                lambda graph=graph: nx.degree_histogram(graph),
            )
    gc.freeze()  # Or each timing would start with a walk over every graph.
    rows = []
    for name, calls in cases.items():
        ours, peer = (seconds(call, 7) for call in calls)
        rows.append({"input; peer": name, "ms": 1000 * ours, "speed over peer": peer / ours})
    show("Warm", rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--large", action="store_true", help="also read a hundred million edges")
    parser.add_argument("--no-peers", action="store_true", help="skip the peers on large files")
    arguments = parser.parse_args()
    kinds = {kind: [] if arguments.no_peers else peers for kind, peers in PEERS.items()}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "graph.txt")
        small_inputs(path)
        for n_edges in 10**6, 10**7:
            large_files(path, n_edges, kinds)
        if arguments.large:
            large_files(path, 10**8, {"integer": []})


if __name__ == "__main__":
    main()
