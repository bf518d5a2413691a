"""Forecasts beside what really happened: python benchmarks/forecasts.py [--only PART]."""

import argparse
import itertools
from dataclasses import replace
from unittest import mock

import numpy as np
import pandas as pd
from scipy import stats
from timing import run, show, timed

import nx_gpa
from nx_gpa.history.forecast import growth, result
from nx_gpa.history.forecast.backtest import TOP_NODES, poisson_deviance
from tests.history.plain import dated, grow
from tests.history.public import NETWORKS, network_options


def cut_network(name, share):
    """Return the default fit of a network's first edges, and the timeline of them all."""
    whole = nx_gpa.fit_history(**network_options(name), effects=(), seed=1).timeline
    cut = np.searchsorted(whole.time, whole.time[int(share * len(whole.time))])
    known, sides = whole.before(cut), whole.second_side
    edges = nx_gpa.Edges(
        *known.ends.T, known.time, directed=whole.directed, bipartite=sides is not None
    )
    births = (
        pd.Series(known.birth)[np.isfinite(known.birth)]
        if network_options(name)["births"]
        else None
    )
    return nx_gpa.fit_history(edges, births=births, seed=1), whole, cut


def interval_score(lower, upper, truth):
    return np.mean(upper - lower + 40 * np.maximum(np.maximum(lower - truth, truth - upper), 0))


def with_fixed_fitness(fit, n_edges, total):
    """Return the limits of each node's gain if nothing drifts, scaled to the true total."""
    spread, found = 1 / fit.estimate.get("fitness_shape", 1e6), []
    learn, simulate, still = growth.TiltWalk.learn, result.simulate, np.zeros((2, 2))

    def no_tilt(*given):
        walk = learn(*given)
        return walk._replace(past=0 * walk.past, doubt=still, step=still)

    def scaled(*given):
        futures = simulate(*given)
        found.append(futures.gains * (total / futures.gains.sum(1, keepdims=True)))
        return futures._replace(gains=found[0])

    with (
        mock.patch.object(
            growth.Drift, "learn", lambda _: growth.Drift(spread, 1e-9, 1e-9, 1 - 1e-9, 0)
        ),
        mock.patch.object(growth.TiltWalk, "learn", no_tilt),
        mock.patch.object(result, "simulate", scaled),
    ):
        return fit.forecast(edges=n_edges, seed=1).table


def _real(name, share):
    fit, whole, cut = cut_network(name, share)
    n_edges = len(whole.time) - cut
    forecast = fit.forecast(edges=n_edges, seed=1)
    table, final = forecast.table, whole.degrees()
    now, gains = table["degree"].to_numpy(), whole.degrees(slice(cut, None))[table.index]
    recent = whole.degrees(slice(max(cut - int(0.15 * len(whole.time)), 0), cut))[table.index]
    naive = min(poisson_deviance(gains, each) for each in (now + 1.0, recent + 0.3))
    row = {"network": name, "cut": share}
    row["deviance over naive"] = poisson_deviance(gains, table["mean"].to_numpy() - now) / naive
    for label, each in ("", table), (", fixed", with_fixed_fitness(fit, n_edges, gains.sum())):
        top = each.nlargest(TOP_NODES, "degree")
        limits, truth = (top["lower"].to_numpy(), top["upper"].to_numpy()), final[top.index]
        row[f"held{label}"] = np.mean((limits[0] <= truth) & (truth <= limits[1]))
        row[f"score{label}"] = interval_score(*limits, truth)
    share_to_new = 1 - gains.sum() / whole.degrees(slice(cut, None)).sum()
    by_time = fit.forecast(until=whole.time[-1], seed=1)
    for label, (_, lower, upper), truth in [
        ("largest", forecast.largest_degree, final.max()),
        ("new share", forecast.new_share, share_to_new),
        ("edges by then", by_time.new_edges, n_edges),
    ]:
        row[label] = lower <= truth <= upper
    return row


def real(_):
    table = show(
        "Cut, and given the number of new edges",
        run(_real, itertools.product(NETWORKS, (0.5, 0.7))),
    )
    table = table[table["network"] != "movielens"]
    ratios, held = table["deviance over naive"], table["held"]
    scores = table["score"] / table["score, fixed"]
    print(f"One-mode networks: a median of {held.median():.0%} held, and at least {held.min():.0%}")
    print(f"deviance over naive: {stats.gmean(ratios):.3f}, at most {ratios.max():.3f}")
    print(f"score over fixed: {stats.gmean(scores):.2f}, at most {scores.max():.2f}")
    print(table[["largest", "new share", "edges by then"]].sum().to_string())


def _grown(seed):
    rng, n = np.random.default_rng(seed), 6000
    alpha, m, shape = rng.uniform(0.5, 1), int(rng.integers(2, 8)), rng.uniform(1, 5)
    ageing = {
        "age^-0.5": lambda age: age**-0.5,
        "1 / (1 + age / 500)": lambda age: 1 / (1 + age / 500),
    }
    ageing["exp(-age / 2000)"] = lambda age: np.exp(-age / 2000)
    name, share = list(ageing)[seed % 3], (0.5, 0.7)[seed % 2]
    edges = grow(n, m, lambda k: k**alpha + 1, rng, ageing[name], shape)[0]
    known = edges[edges[:, 0] < share * n]
    data, births = dated(known, known.max() + 1)
    table = (
        nx_gpa.fit_history(data, births=births, seed=seed)
        .forecast(edges=len(edges) - len(known), seed=seed)
        .table
    )
    top = table.nlargest(TOP_NODES, "degree")
    truth = np.bincount(edges[:, 1])[top.index]
    return {
        "ageing": name,
        "cut": share,
        "below": np.mean(truth < top["lower"]),
        "above": np.mean(truth > top["upper"]),
    }


def grown(arguments):
    rows = run(_grown, zip(range(arguments.first, arguments.first + 60), strict=True))
    rows["held"] = 1 - rows["below"] - rows["above"]
    for keys in ["ageing", "cut"], ["all"]:
        table = rows.assign(all="all").groupby(keys)[["below", "above", "held"]].mean()
        show("The 100 largest nodes of graphs grown with ageing and fitness", table.reset_index())


def speed(_):
    rows = []
    for name in "college", "hep-th":
        fit = nx_gpa.fit_history(**network_options(name), seed=1)
        fit.forecast(edges=10, seed=1)
        for share in 0.3, 1:
            fresh, n_edges = replace(fit), int(share * len(fit.timeline.time))
            forecast, time = timed(
                lambda fresh=fresh, n_edges=n_edges: fresh.forecast(edges=n_edges)
            )
            row = {
                "network": name,
                "new edges": n_edges,
                "futures": forecast.draws,
                "seconds": time,
            }
            rows.append(row | {"backtest, on printing": timed(forecast.__repr__)[1]})
    show("Warm", rows)


PARTS = {part.__name__: part for part in (real, grown, speed)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--first", type=int, default=0, help="for grown: the first seed")
    arguments = parser.parse_args()
    for part in [arguments.only] if arguments.only else PARTS:
        PARTS[part](arguments)
