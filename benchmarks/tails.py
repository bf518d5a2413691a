"""The default fit on data that the model did not grow: python benchmarks/tails.py [--only PART]."""

import argparse
import itertools
import logging
import warnings
import zlib

import networkx as nx
import numpy as np
from scipy.special import zeta
from timing import (
    LARGE_NETWORK,
    SHARED,
    interval_score,
    networks,
    real_tables,
    root_mean_square,
    run,
    show,
    timed,
)

import nx_gpa
from tests.snapshot.known_tails import GROWN_RULES, KNOWN_TAILS, band_coverage

SAMPLED_NODES, ONE_IN = 5000, 25_000


def _hill(counts, seed):
    """Return tailestim's xi and the usual interval, with the noise that it advises for integers."""
    from tailestim import HillEstimator

    logging.disable(logging.WARNING)  # It logs each retry of its bootstrap.
    positive = counts.at_least(1)
    degrees = np.repeat(positive.degrees, positive.counts)
    estimator = HillEstimator(base_seed=seed)
    with warnings.catch_warnings(action="ignore"):
        estimator.fit(degrees + np.random.default_rng(seed).uniform(-0.5, 0.5, len(degrees)))
    result = estimator.get_result()
    return result.xi_star_ * (1 + np.array([0, -1.96, 1.96]) / np.sqrt(result.k_star_))


def _powerlaw_gammas(fit):
    """Return powerlaw's gamma and the ends of its usual interval, the steeper first."""
    return fit.gamma + np.array([0, 1.96, -1.96]) * (fit.gamma - 1) / np.sqrt(fit.n_tail)


def _known(name, seed):
    truth, make = KNOWN_TAILS[name]
    counts = nx_gpa.degree_counts(make(seed))
    intervals = {
        "nx_gpa": nx_gpa.fit_preference(counts, seed=seed).interval("xi"),
        "powerlaw": 1 / (_powerlaw_gammas(nx_gpa.fit_powerlaw(counts)) - 1),
        "tailestim": _hill(counts, seed),
    }
    row = {"data": name}
    for method, (median, lower, upper) in intervals.items():
        row |= {f"{method} holds": lower <= truth <= upper, f"{method} RMSE": median - truth}
    return row


def known():
    """xi where it is known."""
    rows = run(_known, itertools.product(KNOWN_TAILS, range(30)))
    how = {name: root_mean_square if "RMSE" in name else "mean" for name in rows.columns[1:]}
    show("xi's 95% interval", rows.groupby("data", sort=False).agg(how).reset_index())
    print(rows.filter(like="holds").mean().to_string())


def _powerlaw_hub(sample):
    fit = nx_gpa.fit_powerlaw(sample)
    degrees = np.unique(np.geomspace(fit.xmin, 1e15, 5000).round())
    gammas = np.maximum(_powerlaw_gammas(fit), 1.001)[:, None]
    above = fit.n_tail / sample.n_nodes * zeta(gammas, degrees + 1) / zeta(gammas, fit.xmin)
    return degrees[np.minimum((above > 1 / ONE_IN).sum(1), len(degrees) - 1)]


def _sampled(name, counts, seed):
    rng = np.random.default_rng([seed, zlib.crc32(name.encode())])
    sample = nx_gpa.DegreeCounts(
        counts.degrees, rng.multivariate_hypergeometric(counts.counts, SAMPLED_NODES)
    )
    truth = np.log(counts.degrees[np.argmax(counts.survival(counts.degrees) <= 1 / ONE_IN)])
    q = 1 - 1 / ONE_IN
    intervals = {
        "default": nx_gpa.fit_preference(sample, seed=seed).quantile(q),
        "smooth": nx_gpa.fit_preference(sample, family="smooth", seed=seed).quantile(q),
        "fit_zipf_igp": nx_gpa.fit_zipf_igp(sample, seed=seed).quantile(q),
        "fit_powerlaw": _powerlaw_hub(sample),
    }
    logs = {method: np.log(np.minimum(interval, 1e15)) for method, interval in intervals.items()}
    return {
        method: (lower <= truth <= upper, abs(median - truth), interval_score(lower, upper, truth))
        for method, (median, lower, upper) in logs.items()
    }


def samples():
    """From a sample of a large real network, predict the size of its hubs."""
    large = [
        (name, counts)
        for name, counts in real_tables().items()
        if counts.n_nodes >= LARGE_NETWORK and counts.degrees[-1] >= 100
    ]
    results, rows = run(_sampled, [(*each, seed) for each in large for seed in range(5)]), []
    for method, column in results.items():
        holds, errors, scores = np.transpose(column.tolist())
        rows.append(
            {"method": method, "coverage": holds.mean()}
            | {"median error": np.exp(np.median(errors)), "interval score": scores.mean()}
        )
    show(f"The degree that 1 node in {ONE_IN:,} exceeds, in {len(large)} networks", rows)


def _band(name, n, seed):
    return {"rule": name, "n": n, "holds": band_coverage(*GROWN_RULES[name], n, seed)}


def smooth():
    """The smooth rule alone: its check and time on real tables, and its band on grown graphs."""
    rows = []
    for name, counts in networks(SHARED / "data/corpus_degrees.csv.gz").items():
        fit, time = timed(lambda c=counts: nx_gpa.fit_preference(c, family="smooth", seed=1))
        rows.append({"network": name, "s": time, "fits": fit.check().fits})
    table = show("The slowest", sorted(rows, key=lambda row: -row["s"])[:3])
    print(f"{sum(row['fits'] for row in rows)} of {len(rows)} pass their check")
    print(f"median seconds: {np.median([row['s'] for row in rows]):.3f}")
    table = run(_band, itertools.product(GROWN_RULES, (10**4, 10**5), range(20)))
    show(
        "Degrees where the band holds b / lambda", table.groupby(["rule", "n"]).mean().reset_index()
    )
    print(f"overall: {table['holds'].mean():.3f}")


def _random_graph(n, mean, seed):
    graph = nx.fast_gnp_random_graph(n, mean / n, seed=seed)
    return {"n": n, "mean": mean, "passes": nx_gpa.fit_preference(graph, seed=seed).check().fits}


def random():
    """Erdős-Rényi graphs, which the check should not pass."""
    rows = run(
        _random_graph, itertools.product((1000, 10_000), (1, 1.5, 2, 3, 5, 10, 20), range(20))
    )
    show("Share that pass", rows.pivot_table("passes", "n", "mean").reset_index())


if __name__ == "__main__":
    parts = {part.__name__: part for part in (known, samples, smooth, random)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    for name, part in parts.items():
        if only in (None, name):
            part()
