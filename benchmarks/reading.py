"""Time and peak memory of reading an edge list, beside networkx and igraph.

    python benchmarks/reading.py            # ten million edges
    python benchmarks/reading.py --large    # and a hundred million, in 1.6 GB of scratch space

Each reader runs in a process of its own, and its imports are not timed. Linux and macOS only.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

READERS = {
    "nx_gpa": ("from nx_gpa import read_degrees", "read_degrees(path)"),
    "igraph": ("import igraph", "igraph.Graph.Read_Edgelist(path, directed=False).degree()"),
    "networkx": ("import networkx", "dict(networkx.read_edgelist(path, nodetype=int).degree)"),
}
PROGRAM = """
import resource, sys, time
{setup}
path, start = sys.argv[1], time.perf_counter()
{call}
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""
# A child inherits its parent's peak memory, so it is started from a small go-between.
GO_BETWEEN = "import subprocess, sys; sys.exit(subprocess.call([sys.executable, *sys.argv[1:]]))"
BATCH = 10**6


def write_edges(path: Path, n_edges: int, *, huge_ids: bool = False) -> None:
    """Write edges in random order, ten to a node, with heavy-tailed targets."""
    rng, n_nodes = np.random.default_rng(1), max(n_edges // 10, 2)
    ids = rng.integers(10**18, 2 * 10**18, n_nodes) if huge_ids else rng.permutation(n_nodes)
    with path.open("w") as stream:
        for start in range(0, n_edges, BATCH):
            ends = rng.random((min(BATCH, n_edges - start), 2)) ** [1, 2] * n_nodes
            edges = pd.DataFrame(ids[ends.astype(int)])
            edges.to_csv(stream, sep=" ", header=False, index=False)


def measure(reader: str, path: Path, label: str) -> tuple[float, float]:
    """Print and return the seconds and peak megabytes of one reading."""
    setup, call = READERS[reader]
    program = PROGRAM.format(setup=setup, call=call)
    output = subprocess.check_output([sys.executable, "-c", GO_BETWEEN, "-c", program, path])
    seconds, peak = map(float, output.split())
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    size = path.stat().st_size / 1e6
    print(f"{reader:9}{label:32}{size:9,.0f}{seconds:9.2f}{megabytes:9,.0f}", flush=True)
    return seconds, megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--edges", type=float, default=1e7, help="default: 1e7")
    parser.add_argument("--large", action="store_true", help="also read ten times as many")
    arguments = parser.parse_args()
    n_edges = int(arguments.edges)

    print(f"{'reader':9}{'file':32}{'file MB':>9}{'seconds':>9}{'peak MB':>9}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "graph.edges")
        write_edges(path, n_edges)
        results = {reader: measure(reader, path, f"{n_edges:,} edges") for reader in READERS}
        seconds, megabytes = results["nx_gpa"]
        lines = [
            f"speed over networkx: {results['networkx'][0] / seconds:.1f}x (target: 10)",
            f"speed over igraph: {results['igraph'][0] / seconds:.1f}x (target: 1)",
            f"peak memory: {megabytes:,.0f} MB (target: under 1,000)",
        ]
        write_edges(path, n_edges, huge_ids=True)
        huge, _ = measure("nx_gpa", path, f"{n_edges:,} edges, 19-digit ids")
        lines.append(f"time with 19-digit ids: {huge / seconds:.1f}x")
        if arguments.large:
            write_edges(path, 10 * n_edges)
            large, _ = measure("nx_gpa", path, f"{10 * n_edges:,} edges")
            lines.append(f"time for ten times the edges: {large / seconds:.1f}x (target: about 10)")
    print("", *lines, sep="\n")


if __name__ == "__main__":
    main()
