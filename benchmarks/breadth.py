"""Every public function and command, through every input type: python benchmarks/breadth.py.

Each case runs twice in a fresh process. The first run pays for imports and for loading the cached
kernels. The rule and m are used in no other benchmark, and nothing was tuned to them.
"""

import argparse
import contextlib
import os
import tempfile

import igraph
import numpy as np
from timing import in_fresh_process, show

import nx_gpa

SIZES = (500, 30_000, 300_000)
RULE = nx_gpa.PowerLinear(alpha=0.8, epsilon=1.7, k0=35, beta=0.3)
INPUTS = {
    "b": f"b = nx_gpa.{RULE}",
    "nx": "import networkx as nx",
    "ig": "import igraph as ig",
    "E": "import numpy as np; E = np.load('edges.npy')",
    "d": "import numpy as np; d = np.load('degrees.npy')",
    "G": "import networkx as nx; G = nx.Graph(E.tolist())",
    "g": "import igraph as ig; g = ig.Graph(E.tolist())",
    "A": "from scipy import sparse; A = sparse.coo_array((E[:, 0] + 1, E.T), (n, n)).tocsr()",
    "l": "l = d.tolist()",
    "S": "import pandas as pd; S = pd.Series(d)",
    "C": "from collections import Counter; C = Counter(d.tolist())",
    "F": "import dask.dataframe as dd; F = dd.from_array(E, columns=['source', 'target'])",
    "powerlaw": "import powerlaw, warnings; warnings.simplefilter('ignore')",
}
BARABASI = "ig.Graph.Barabasi(n, 4, directed=True, power=0.8)"
POWERLAW = "powerlaw.Fit(d, discrete=True, verbose=0)"
# Our call, the inputs that it and its peer need, and the peer's call.
CASES = [
    ("gpa_edges(n, b, 4)", "b ig", BARABASI),
    ("gpa_edges(n, lambda k: int(k)**0.8 + 1.7, 4)", "ig", BARABASI),
    ("gpa_edges(n, b, 1, internal=3)", "b", None),
    ("gpa_edges(n, b, 4, multigraph=True)", "b", None),
    ("gpa_degrees(n, b, 4)", "b", None),
    ("gpa_graph(n, b, 4, create_using=nx.Graph)", "b nx", "nx.barabasi_albert_graph(n, 4)"),
    ("gpa_graph(n, b, 4, create_using=ig.Graph)", "b ig", BARABASI),
    (
        "gpa_graph(n + n // 10, b, 4, initial_graph=G)",
        "b E G",
        "nx.barabasi_albert_graph(n + n // 10, 4, initial_graph=G)",
    ),
    ("degree_law(b, 4).logpmf(d)", "b d", None),
    ("degree_law(b, 4).rvs(n)", "b", None),
    ("degree_counts(G)", "E G", "nx.degree_histogram(G)"),
    ("degree_counts(G.degree)", "E G", "nx.degree_histogram(G)"),
    ("degree_counts(g)", "E g", "g.degree_distribution()"),
    ("degree_counts(A)", "E A", None),
    ("degree_counts(d)", "d", None),
    ("degree_counts(l)", "d l", None),
    ("degree_counts(S)", "d S", None),
    ("degree_counts(C)", "d C", None),
    ("degree_counts(F)", "E F", None),
    ("read_degrees('edges.txt')", "ig", "ig.Graph.Read_Edgelist('edges.txt')"),
    ("read_degrees('names.csv')", "nx", "nx.read_edgelist('names.csv', delimiter=',')"),
    ("read_degrees('edges.graphml')", "ig", "ig.Graph.Read_GraphML('edges.graphml')"),
    ("fit_preference(d, seed=1)", "d powerlaw", POWERLAW),
    ("fit_zipf_igp(d, seed=1)", "d", None),
    ("fit_powerlaw(d)", "d powerlaw", POWERLAW),
    ("compare(d, seed=1)", "d", None),
    ("fit_many({1: d, 2: d}, seed=1)", "d", None),
    ("load_fit('fit.npz').check()", "", None),
    ("load_fit('fit.npz').plot().savefig('fit.png')", "", None),
    ("load_fit('fit.npz').to_arviz()", "", None),
    ("load_fit('fit.npz').save('copy.npz')", "", None),
    ("load_fit('fit.npz').generate(seed=1)", "nx", "nx.barabasi_albert_graph(n, 4)"),
    ("nx-gpa generate -n {n} -m 4 -o grown.txt", "", None),
    ("nx-gpa fit edges.txt --seed 1", "", None),
    ("nx-gpa compare edges.txt --seed 1 --models gpa,power-law,lognormal", "", None),
    ("nx-gpa demo -n {n}0", "", None),
]


def write_inputs(n):
    edges = nx_gpa.gpa_edges(n, RULE, 4, seed=11)
    degrees = np.bincount(edges.ravel())
    np.save("edges.npy", edges)
    np.save("degrees.npy", degrees)
    graph = igraph.Graph(edges.tolist())
    graph.write_edgelist("edges.txt")
    graph.write_graphml("edges.graphml")
    np.savetxt("names.csv", edges, "user%d", ",", header="Source,Target", comments="")
    nx_gpa.fit_preference(degrees, seed=1).save("fit.npz")


def measure(n, ours, inputs, peer):
    setup = "\n".join([f"import nx_gpa; n = {n}", *(INPUTS[name] for name in inputs.split())])
    statement = f"nx_gpa.{ours}"
    if ours.startswith("nx-gpa"):
        words = ours.format(n=n).split()[1:]
        statement = f"from nx_gpa.cli import main; main({words}, standalone_mode=False)"
    (first, again), before, peak = in_fresh_process(setup, statement, repeats=2)
    row = {"call": ours[:46], "first s": first, "again s": again, "added MB": int(peak - before)}
    if peer:
        row["x peer"] = min(in_fresh_process(setup, peer, repeats=1 + (n < 10**5))[0]) / again
    return row


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=SIZES)
    parser.add_argument("--only", default="", help="run the calls that contain this text")
    arguments = parser.parse_args()
    os.environ["MPLBACKEND"] = "agg"
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for size in arguments.sizes:
            write_inputs(size)
            rows = [measure(size, *case) for case in CASES if arguments.only in case[0]]
            show(f"{size:,} nodes, 4 edges each", rows)
