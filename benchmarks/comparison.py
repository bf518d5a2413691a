"""Measure the Zipf-IGP fit, fit_powerlaw and compare against references and known truths."""

import argparse
import itertools
import time
import warnings
import zlib
from functools import partial
from importlib.resources import files

import igraph
import numpy as np
import pandas as pd
from scipy import stats
from timing import SHARED, networks, run, show, timed

import nx_gpa
from nx_gpa.data.counts import MAX_DEGREE
from tests.comparison.known_verdicts import LIGHT_TAILS, POWER_LAWS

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
    print(f"\nLargest relative error against crandep's law: {max(errors):.1e}")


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
    print(f"median ratio of effective draws per second: {table.ratio.median():.0f}")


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
    show("How often the true model is within 2 BIC units of first", rows)


def usual_recipe(counts):
    """Return powerlaw's answer: no if a rival wins clearly, else yes if the exponential loses."""
    import powerlaw

    positive = counts.at_least(1)
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        fit = powerlaw.Fit(np.repeat(positive.degrees, positive.counts), discrete=True, verbose=0)
        rivals = "exponential", "lognormal", "truncated_power_law"
        tests = [fit.distribution_compare("power_law", rival) for rival in rivals]
    if any(ratio < 0 and p < 0.1 for ratio, p in tests):
        return False
    return (tests[0][0] > 0 and tests[0][1] < 0.1) or None


def _verdict(name, n, seed):
    rng = np.random.default_rng([seed, n, zlib.crc32(name.encode())])
    counts = nx_gpa.degree_counts((POWER_LAWS | LIGHT_TAILS)[name](n, rng))
    # The verdict does not depend on the models.
    answers = {"nx_gpa": nx_gpa.compare(counts, models=["power-law"], seed=seed).scale_free}
    answers["powerlaw"] = usual_recipe(counts)
    row = {"data": name, "tail": "power law" if name in POWER_LAWS else "light", "n": n}
    for method, answer in answers.items():
        row |= {f"{method} yes": bool(answer), f"{method} no": answer is False}
        row[f"{method} undecided"] = answer is None
    return row


def verdicts(_):
    sizes = 5000, 12_000, 50_000, 200_000
    rows = run(_verdict, itertools.product(POWER_LAWS | LIGHT_TAILS, sizes, range(3)))
    large_ba = rows[rows["data"].str.startswith("BA") & (rows["n"] >= 10_000)]
    kinds = pd.concat([rows, large_ba.assign(tail="BA of 10,000 nodes or more")])
    for table, key in (rows, "data"), (kinds, "tail"):
        groups = table.drop(columns="n").groupby(key, sort=False)
        shares = groups.mean(numeric_only=True).assign(cases=groups.size())
        show("Share of each answer", shares.reset_index())


def _p_value(gamma, n, seed):
    degrees = np.minimum(np.random.default_rng([seed, n]).zipf(gamma, n), MAX_DEGREE)
    return {"gamma": gamma, "n": n, "p": nx_gpa.fit_powerlaw(degrees).p_value(200, seed)}


def p_values(_):
    rows = run(_p_value, itertools.product((2.0, 2.5, 3.0), (1000, 20_000), range(200)))
    groups = rows.groupby(["gamma", "n"])["p"]
    shares = {
        f"below {level}": groups.agg(lambda p, level=level: (p < level).mean())
        for level in (0.05, 0.1, 0.5)
    }
    shares["KS test of uniformity"] = groups.agg(lambda p: stats.kstest(p, "uniform").pvalue)
    show("p-values of 200 true power laws each", pd.DataFrame(shares).reset_index())
    words = np.loadtxt(files("powerlaw") / "reference_data/words.txt")
    nx_gpa.fit_powerlaw(words).p_value(10)
    ours, our_time = timed(lambda: nx_gpa.fit_powerlaw(words).p_value(1000, seed=1))
    # igraph draws 0.25 / precision^2 replicates.
    theirs, their_time = timed(
        lambda: igraph.power_law_fit(words, p_precision=(0.25 / 1000) ** 0.5)
    )
    print(f"words: {ours!r} in {our_time:.2f} s; igraph: {theirs.p:.3f} in {their_time:.1f} s")


def winners(_):
    counts, rows = networks(SHARED / "data/total_degrees.csv"), []
    nx_gpa.compare(counts["as20000102"], seed=0), usual_recipe(counts["as20000102"])
    for name, degrees in counts.items():
        result, wall = timed(lambda degrees=degrees: nx_gpa.compare(degrees, seed=1))
        answer = {True: "yes", False: "no", None: "undecided"}[result.scale_free]
        row = {"network": name, "nodes": degrees.n_nodes, "scale-free": answer}
        row |= {"gamma": result.gamma[0], "first": result.table.index[0]}
        row |= {"fits": result.table.fits.iloc[0], "tail first": result.tail_table.index[0]}
        rows.append(row | {"seconds": wall, "powerlaw": timed(partial(usual_recipe, degrees))[1]})
    table = show("Real networks", rows)
    ours, theirs = table["seconds"], table["powerlaw"]
    print(table[["seconds", "powerlaw"]].agg(["median", "max", "sum"]).round(2))
    print(f"median speed over powerlaw: {(theirs / ours).median():.1f}x")


def many_degrees(_):
    k, rng, rows = np.arange(1, 100_001), np.random.default_rng(1), []
    tables = {
        "power law": nx_gpa.DegreeCounts(k, np.ceil(1e9 * k**-1.8)),
        "flat": nx_gpa.DegreeCounts(k, 1 + rng.poisson(5, len(k))),
        "lognormal": nx_gpa.degree_counts(np.ceil(rng.lognormal(10, 1.5, 200_000))),
    }
    nx_gpa.compare(rng.zipf(2.5, 1000), seed=0)
    for name, counts in tables.items():
        row = {"table": name, "degrees": len(counts.degrees)}
        for call in nx_gpa.compare, nx_gpa.fit_zipf_igp:
            row[call.__name__] = timed(partial(call, counts, seed=1))[1]
        rows.append(row)
    show("Seconds on very many different degrees", rows)


PARTS = {
    part.__name__: part
    for part in (values, crandep, power_laws, truths, verdicts, p_values, winners, many_degrees)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--seeds", type=int, default=20, help="for truths; default: 20")
    arguments = parser.parse_args()
    for part in [arguments.only] if arguments.only else PARTS:
        PARTS[part](arguments)
