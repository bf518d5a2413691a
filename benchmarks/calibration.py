"""Do the intervals hold the truth? python benchmarks/calibration.py [--only PART]."""

import argparse
import itertools

import igraph
import networkx as nx
import numpy as np
from timing import interval_score, root_mean_square, run, show, timed

import nx_gpa

NAMES = ["alpha", "epsilon", "beta", "xi"]
PAPER_GRID = [
    (nx_gpa.PowerLinear(alpha=alpha, epsilon=epsilon, k0=20, beta=beta), m)
    for alpha, beta, epsilon, m in itertools.product(
        (0.5, 1, 1.5), (0.1, 0.5, 1, 1.5), (0.1, 0.5, 1), (1, 3)
    )
]


def holds(fit, name, truth):
    _, lower, upper = fit.interval(name)
    return lower - 1e-9 <= truth <= upper + 1e-9


def _barabasi(n, m, seed):
    graph = nx.barabasi_albert_graph(n, m, seed=seed)
    counts = nx_gpa.degree_counts(graph)
    if seed == 0:
        in_igraph = nx_gpa.degree_counts(igraph.Graph(list(graph.edges)))
        assert (in_igraph, in_igraph.describe()) == (counts, counts.describe())
    fit = nx_gpa.fit_preference(counts, seed=seed)
    bent = nx_gpa.fit_preference(counts, family="power-linear", min_degree=m, seed=seed)
    return {
        "n": n,
        "m": m,
        "RMSE": fit.interval("tail_index")[0] - 2,
        "powerlaw RMSE": nx_gpa.fit_powerlaw(counts).gamma - 3,
        "holds 2": holds(fit, "tail_index", 2),
        "holds alpha": holds(fit, "alpha", 1),
        "holds epsilon": holds(fit, "epsilon", m),
        "bent: alpha": holds(bent, "alpha", 1),
        "bent: epsilon": holds(bent, "epsilon", m),
        "fits": fit.check().fits,
    }


def barabasi():
    rows = run(_barabasi, itertools.product((10**4, 10**5), (1, 3, 10), range(20)))
    how = {name: root_mean_square if "RMSE" in name else "mean" for name in rows.columns[2:]}
    show("Tail index of networkx's BA graphs", rows.groupby(["n", "m"]).agg(how).reset_index())


def _power(alpha, seed):
    counts = nx_gpa.gpa_degrees(3000, nx_gpa.Power(alpha=alpha, epsilon=1), seed=seed)
    fit = nx_gpa.fit_preference(counts, family="power", seed=seed)
    return {"alpha": alpha, "RMSE": fit.interval("alpha")[0] - alpha}


def power():
    rows = run(_power, itertools.product((0.5, 1), range(50)))
    show("k^alpha + 1 at 3,000 nodes", rows.groupby("alpha").agg(root_mean_square).reset_index())


def _recover(b, m, n, directed, seed, look_alikes=0):
    """Fit one grown graph with and without the correction for finite size."""
    edges = nx_gpa.gpa_edges(n, b, m, seed=seed)
    counts = nx_gpa.DegreeCounts.from_degrees(
        np.bincount(edges[:, 1] if directed else edges.ravel(), minlength=n),
        degree="in" if directed else "total",
        directed=directed,
    )
    truth = dict(zip(NAMES, (b.alpha, b.epsilon, b.beta, nx_gpa.degree_law(b, m).xi), strict=True))
    row = {"n": n, "m": m, "directed": directed, "b": repr(b), "true xi": truth["xi"]}
    for label, finite_size in (("before", False), ("after", "auto")):
        fit, row[f"{label} seconds"] = timed(
            lambda asked=finite_size: nx_gpa.fit_preference(counts, finite_size=asked, seed=seed)
        )
        for name, value in truth.items():
            _, lower, upper = fit.interval(name)
            row[f"{label} cover {name}"] = holds(fit, name, value)
            row[f"{label} width {name}"] = upper - lower
            row[f"{label} score {name}"] = interval_score(lower, upper, value)
    row |= {
        "corrected": bool(fit.finite_size),
        "fits": fit.check().fits,
        "converged": fit.converged,
    }
    row["declined"] = fit.finite_size == 0
    if look_alikes:
        recipe = fit.look_alike()
        ends = (recipe.edges(i)[:, 1] if directed else recipe.edges(i) for i in range(look_alikes))
        low, high = np.quantile([np.bincount(e.ravel()).max() for e in ends], [0.025, 0.975])
        row["holds largest"] = low <= counts.degrees[-1] <= high
    return row


def _report(title, rows, by, table):
    if table:
        rows.to_csv(table)
    shares = [name for name in ("corrected", "fits", "converged", "holds largest") if name in rows]
    groups = [("all", rows), ("m = 1", rows[rows["m"] == 1])]
    groups += [(str(key), group) for key, group in rows.groupby(by)]
    show(
        f"{title}: coverage of 95% intervals, by {by}",
        [
            {"group": key, "graphs": len(group)}
            | {name: group[f"after cover {name}"].mean() for name in NAMES}
            | group[shares].mean().to_dict()
            | {"one-core s": group["after seconds"].median()}
            for key, group in groups
        ],
    )
    show(
        f"{title}: without and with the correction",
        [
            {"parameter": name}
            | {
                f"{what} {label}": rows[f"{label} {what} {name}"].mean()
                for what in ("cover", "score", "width")
                for label in ("before", "after")
            }
            for name in NAMES
        ],
    )
    slowdown = rows["after seconds"] / rows["before seconds"]
    print(f"time after over before: median {slowdown.median():.2f}, mean {slowdown.mean():.2f}")


def _is_heavy(setting):
    return nx_gpa.degree_law(*setting).xi > 0.85


def grid(table=None):
    settings = [setting for setting in PAPER_GRID if not _is_heavy(setting)]
    cases = itertools.product(settings, (True, False))
    rows = run(_recover, [(*s, 10**5, directed, seed) for seed, (s, directed) in enumerate(cases)])
    _report("The paper's grid where xi <= 0.85", rows, ["m", "directed"], table)


def _random_settings(rng):
    while True:
        epsilon, k0, beta = np.exp(rng.uniform(np.log([0.1, 5, 0.4]), np.log([2, 50, 2.5])))
        b = nx_gpa.PowerLinear(alpha=rng.uniform(0.3, 1.5), epsilon=epsilon, k0=int(k0), beta=beta)
        yield b, int(rng.choice([1, 3]))


def heavy(table=None):
    rng = np.random.default_rng(2027)
    from_grid = itertools.cycle(rng.permutation(list(filter(_is_heavy, PAPER_GRID))).tolist())
    settings = itertools.chain.from_iterable(
        zip(from_grid, filter(_is_heavy, _random_settings(rng)), strict=True)
    )
    sizes = [10**6] * 6 + [10**5] * 50 + [10**4] * 144
    cases = [
        (*setting, n, seed % 8 < 6, 1000 + seed, 40)
        for seed, (n, setting) in enumerate(zip(sizes, settings, strict=False))
    ]
    _report(
        "xi > 0.85, half from the grid and half at random", run(_recover, cases), ["n", "m"], table
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (barabasi, power, grid, heavy)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument(
        "--table", help="with --only grid or heavy, a CSV file for every graph's row"
    )
    arguments = parser.parse_args()
    for name, part in parts.items():
        if arguments.only in (None, name):
            part(*[arguments.table] * bool(arguments.table))
