"""Measure the Zipf-IGP fit, fit_powerlaw and compare against references and known truths."""

import argparse
import time
from importlib.resources import files

import numpy as np
import pandas as pd
from timing import SHARED, networks, show, timed

import nx_gpa

NODES = 100_000
RULES = {
    "gpa-linear": nx_gpa.Linear(epsilon=3),
    "gpa-power": nx_gpa.Power(alpha=0.5, epsilon=1),
    "gpa-uniform": nx_gpa.Uniform(),
    "gpa": nx_gpa.PowerLinear(alpha=0.5, epsilon=1, k0=20, beta=0.5),
}
ZIPF_IGP = nx_gpa.ZipfIGP(alpha=1.5, theta=0.98, xi=0.4, sigma=10, u=30, phi=0.05)


def values(_):
    errors = []
    for _, rows in pd.read_csv(SHARED / "reference/zipf_igp_values.csv").groupby("set"):
        first = rows.iloc[0]
        parameters = first[["alpha", "theta", "xi", "sigma", "u"]]
        law = nx_gpa.ZipfIGP(**parameters, phi=first.phi_u, lowest=first.xmin)
        ours, theirs = np.array([law.pmf(rows.k), law.sf(rows.k)]), rows[["pmf", "survival"]].T
        errors.append(np.max(np.abs(ours - theirs.values) / np.maximum(theirs.values, 1e-300)))
    print(f"\nLargest relative error against crandep's law: {max(errors):.1e} (target: 1e-10)")


def crandep(_):
    counts, rows = networks(SHARED / "data/paper_counts.csv"), []
    nx_gpa.fit_zipf_igp(counts["topology"], seed=0)
    for theirs in pd.read_csv(SHARED / "reference/zipf_igp_posteriors.csv").to_dict("records"):
        start = time.process_time()
        fit = nx_gpa.fit_zipf_igp(counts[theirs["network"]], min_degree=4, seed=1)
        rate = min(fit.diagnostics.ess.values()) / (time.process_time() - start)
        row = {"network": theirs["network"]}
        for name in ("alpha", "xi"):
            row[name] = median = fit.interval(name)[0]
            row[f"{name} inside"] = theirs[f"{name}_q025"] <= median <= theirs[f"{name}_q975"]
        row["r_hat"] = f"{max(fit.diagnostics.r_hat.values()):.4f}"
        rows.append(row | {"ESS/CPU s": rate, "ratio": rate / theirs["min_ess_per_cpu_s"]})
    table = show("Zipf-IGP medians beside crandep's 95% intervals", rows)
    print(f"median ratio of effective draws per second: {table.ratio.median():.0f} (target: 10)")


def power_laws(_):
    folder, rng = files("powerlaw") / "reference_data", np.random.default_rng(1)
    cases = [
        ("words", np.loadtxt(folder / "words.txt"), 7, 1.95),
        ("terrorism", np.loadtxt(folder / "terrorism.txt"), 12, 2.4),
        *((f"Zipf {gamma}", rng.zipf(gamma, NODES), 1, gamma) for gamma in (3.5, 5)),
    ]
    rows = []
    for name, data, xmin, gamma in cases:
        fit = nx_gpa.fit_powerlaw(data)
        found = {"xmin": fit.xmin, "gamma": fit.gamma, "n_tail": fit.n_tail}
        rows.append({"data": name, **found, "expected xmin": xmin, "expected gamma": gamma})
    show("fit_powerlaw beside published and true values", rows)


def made_by(model, seed):
    if model in RULES:
        received = nx_gpa.gpa_degrees(NODES, RULES[model], m=3, seed=seed)
        return nx_gpa.DegreeCounts(received.degrees + 3, received.counts)
    if model == "zipf-igp":
        return ZIPF_IGP.rvs(NODES, seed=seed)
    return np.rint(np.random.default_rng(seed).lognormal(1.5, 1, NODES))


def truths(arguments):
    rows = []
    for model in (*RULES, "zipf-igp", "lognormal"):
        results = [nx_gpa.compare(made_by(model, s), seed=s) for s in range(arguments.seeds)]
        gaps = np.array([result.table.delta_bic[model] for result in results])
        rows.append(
            {
                "truth": model,
                "within 2": f"{(gaps <= 2).sum()} of {len(gaps)}",
                "largest gap": gaps.max(),
                "called scale-free": sum(result.scale_free is True for result in results),
            }
        )
    show("How often the true model is within 2 BIC units of first (target: 80%)", rows)


def poisson(_):
    rng = np.random.default_rng(1)
    rows = [
        {"nodes": n, "mean": mean, "scale_free": nx_gpa.compare(degrees, seed=1).scale_free}
        for n in (100, 10_000, 1_000_000)
        for mean in (1, 4, 20, 300)
        for degrees in [rng.poisson(mean, n)]
    ]
    show("Poisson degrees (target: never True)", rows)


def winners(_):
    counts, rows = networks(SHARED / "data/total_degrees.csv"), []
    nx_gpa.compare(counts["as20000102"], seed=0)
    for name, degrees in counts.items():
        result, wall = timed(lambda degrees=degrees: nx_gpa.compare(degrees, seed=1))
        row = {"network": name, "nodes": degrees.n_nodes, "from": result.min_degree}
        row |= {"first": result.table.index[0], "fits": result.table.fits.iloc[0]}
        row |= {"xmin": result.xmin, "tail first": result.tail_table.index[0]}
        notes = pd.concat([result.table.note, result.tail_table.note.add_suffix(" (tail)")])
        noted = ", ".join(notes.index[notes != ""])
        rows.append(row | {"scale_free": result.scale_free, "seconds": wall, "notes on": noted})
    seconds = show("The model that comes first", rows).seconds
    print(f"median {seconds.median():.1f} s (target: 10), slowest {seconds.max():.1f} s (60)")


PARTS = {part.__name__: part for part in (values, crandep, power_laws, truths, poisson, winners)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--seeds", type=int, default=20, help="for truths; default: 20")
    arguments = parser.parse_args()
    for part in [arguments.only] if arguments.only else PARTS:
        PARTS[part](arguments)
