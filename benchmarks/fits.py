"""The fit on real networks: python benchmarks/fits.py [--only PART]."""

import argparse
import warnings
from functools import partial

import igraph
import numpy as np
import pandas as pd
from timing import SHARED, networks, seconds, show, timed

import nx_gpa
from tests.snapshot.reference import fit_case, largest_error


def reference():
    """Our draws against the quantiles of an independent sampler, on three seeds."""
    cases, rows = pd.read_csv(SHARED / "reference/posteriors.csv"), []
    tables = {table: networks(SHARED / f"data/{table}.csv") for table in set(cases["table"])}
    for (case, table, name), quantiles in cases.groupby(["case", "table", "network"]):
        fits = [fit_case(quantiles, tables[table][name], seed) for seed in (1, 2, 3)]
        rows.append(
            {"case": case, "network": name, "converged": all(fit.converged for fit in fits)}
            | {"error": max(largest_error(quantiles, fit) for fit in fits)}
        )
    print("largest:", show("Error in the share of draws below a quantile", rows)["error"].max())


def speed():
    """Effective draws a second on the paper's networks, and the cost of more nodes."""
    rows, tables = [], networks(SHARED / "data/paper_counts.csv")
    settings = {
        "defaults": {},
        "paper": {"family": "power-linear", "tree": True, "offset": 0, "min_degree": 4},
    }
    for label, options in settings.items():
        for name, counts in tables.items():
            fit, time = timed(partial(nx_gpa.fit_preference, counts, seed=1, **options))
            ess, r_hat = min(fit.diagnostics.ess.values()), max(fit.diagnostics.r_hat.values())
            rows.append(
                {"settings": label, "network": name, "s": time, "r_hat": f"{r_hat:.3f}"}
                | {"ESS": int(ess), "ESS/s": int(ess / time)}
            )
    print(show("The worst parameter", rows).groupby("settings")[["s", "ESS/s"]].median())
    rows, b = [], nx_gpa.PowerLinear(alpha=0.8, epsilon=1, k0=20, beta=0.3)
    for n in (10**4, 10**6, 10**8):
        fit = partial(nx_gpa.fit_preference, nx_gpa.gpa_degrees(n, b, seed=1), min_degree=0, seed=1)
        rows.append({"nodes": n, "s": seconds(fit, 2)})
    show("One rule at three sizes", rows)


def corrected():
    """The time of a fit that is corrected for finite size."""
    rows, b = [], nx_gpa.PowerLinear(alpha=0.5, epsilon=0.5, k0=20, beta=1.5)
    for n, m in ((10**4, 3), (10**5, 1), (10**5, 3)):
        fit, time = timed(partial(nx_gpa.fit_preference, nx_gpa.gpa_degrees(n, b, m, 1), seed=1))
        rows.append({"n": n, "m": m, "s": time, "grown": fit.finite_size})
    show("Corrected fits", rows)


def _look_alike(fit):
    data, recipe = fit.degrees, fit.look_alike()
    seeds = range(1, 6 if data.n_nodes * data.mean < 2e6 else 2)
    ends = (recipe.edges(seed)[:, 1] if recipe.directed else recipe.edges(seed) for seed in seeds)
    per_node = (np.bincount(each.ravel(), minlength=recipe.n) for each in ends)
    grown = [nx_gpa.DegreeCounts.from_degrees(degrees) for degrees in per_node]
    k = np.arange(data.degrees[-1])
    return {
        "mean ratio": f"{grown[0].mean / data.mean:.3f}",
        "look-alike ks": np.median([np.abs(g.survival(k) - data.survival(k)).max() for g in grown]),
        "largest": int(np.median([each.degrees[-1] for each in grown])),
        "real largest": data.degrees[-1],
    }


def real():
    """Every network under the defaults, and look-alikes of the smaller ones."""
    rows, alike = [], []
    tables = networks(SHARED / "data/total_degrees.csv", SHARED / "data/other_degrees.csv")
    for name, counts in tables.items():
        fit, time = timed(partial(nx_gpa.fit_preference, counts, seed=1))
        rows.append(
            {"network": name, "s": time, "converged": fit.converged, "fits": fit.check().fits}
            | {"from": fit.min_degree, "share": fit.fitted.n_nodes / counts.n_nodes}
            | {"ks": fit.check().ks, "xi": fit.interval("xi")[0], "grown": fit.finite_size}
        )
        if counts.n_nodes < 500_000 and counts.n_nodes > 2 * counts.mean + 1:
            alike.append({"network": name, "fits": fit.check().fits} | _look_alike(fit))
        if name == "as-caida20071105":
            larger = fit.generate(10 * counts.n_nodes, 1, create_using=igraph.Graph)
            print(f"{name} at ten times its size is connected: {larger.is_connected()}")
    table = show("Default fits", rows)
    print(f"seconds: median {table['s'].median():.2f}, most {table['s'].max():.1f}")
    print(f"{table['converged'].sum()} converge and {table['fits'].sum()} fit, of {len(table)}")
    print("median KS:", show("Look-alikes", alike).groupby("fits")["look-alike ks"].median())


if __name__ == "__main__":
    parts = {part.__name__: part for part in (reference, speed, corrected, real)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    warnings.simplefilter("ignore", nx_gpa.GPAWarning)
    nx_gpa.fit_preference(nx_gpa.gpa_degrees(1000, nx_gpa.Uniform(), seed=1), seed=1)
    for name, part in parts.items():
        if only in (None, name):
            part()
