"""fit_history beside references and known truths: python benchmarks/history.py [--only PART]."""

import argparse
import itertools
import signal
from time import perf_counter

import numpy as np
import pandas as pd
from timing import SHARED, in_fresh_process, root_mean_square, run, seconds, show, timed

import nx_gpa
from tests.history.plain import dated, grow
from tests.history.public import NETWORKS, network_options

NODES = 5000
AGEING = [lambda age: age**-0.5, lambda age: 1 / (1 + age / 50), lambda age: np.exp(-age / 700)]


def reference(_):
    rows = []
    for theirs in pd.read_csv(SHARED / "reference/history.csv").itertuples():
        options = {"multigraph": True, "offset": 0, "family": "power", "effects": (), "seed": 1}
        fit = nx_gpa.fit_history(**network_options(theirs.network), **options)
        alpha = fit.interval("alpha")[0]
        row = {"network": theirs.network, "events agree": fit.n_events == theirs.events}
        rows.append(row | {"alpha": alpha, "error": alpha - theirs.alpha})
    show("Beside a plain loop's maximum", rows)


def _known(seed):
    rng = np.random.default_rng(seed)
    alpha, epsilon, m = rng.uniform(0.3, 1.2), rng.uniform(0.5, 3), int(rng.integers(1, 11))
    age = AGEING[rng.integers(len(AGEING))] if seed & 1 else None
    shape = rng.uniform(1, 5) if seed & 2 else None
    steps = 30 if seed % 5 == 0 else None
    edges, births = dated(
        grow(NODES, m, lambda k: k**alpha + epsilon, rng, age, shape)[0], NODES, steps
    )
    fit = nx_gpa.fit_history(edges, births=births, seed=seed)
    median, lower, upper = fit.interval("alpha")
    truth = ("age",) * bool(age) + ("fitness",) * bool(shape)
    row = {"truth": " + ".join(("degree", *truth)), "times": "30 steps" if steps else "exact"}
    row |= {
        "RMSE": median - alpha,
        "holds": lower <= alpha <= upper,
        "right effects": fit.effects == truth,
    }
    return row | {
        "alpha": alpha,
        "m": m,
        "width": upper - lower,
        "found": fit.effects,
        "seed": seed,
    }


def known(arguments):
    rows = run(_known, zip(range(arguments.first, arguments.first + arguments.graphs), strict=True))
    how = {"RMSE": root_mean_square, "holds": "mean", "right effects": "mean", "seed": "size"}
    for keys in ["times", "truth"], ["times"], ["all"]:
        table = rows.assign(all="all").groupby(keys).agg(how).rename(columns={"seed": "graphs"})
        show("alpha, its interval and the effects", table.reset_index())
    show("Misses", rows[~rows["holds"] | ~rows["right effects"]].rename(columns={"RMSE": "error"}))


def real(_):
    college = network_options("college")
    edges = nx_gpa.read_edges(college["data"], directed=True)
    nx_gpa.fit_history(edges, seed=1)
    rows = []
    for effects, data in itertools.product([(), ("fitness",)], [edges, college["data"]]):
        options = {"data": data, "directed": True, "effects": effects, "seed": 1}
        time = seconds(lambda options=options: nx_gpa.fit_history(**options))
        rows.append({"effects": effects, "from": type(data).__name__, "seconds": time})
    show("college", rows)
    rows = []
    for name in NETWORKS:
        fit, time = timed(lambda name=name: nx_gpa.fit_history(**network_options(name), seed=1))
        row = {"network": name, "events": fit.n_events, "seconds": time}
        snapshot = nx_gpa.fit_preference(fit.degrees, offset=fit.offset, seed=1)
        row["snapshot"] = "{:.2f} [{:.2f}, {:.2f}]".format(*snapshot.interval("alpha"))
        row |= {"formula": snapshot.formula, "degree alone": fit.ladder["alpha"].iloc[0]}
        row["chosen"] = "{:.2f} [{:.2f}, {:.2f}]".format(*fit.interval("alpha"))
        row |= {"effects": sorted(fit.lifts, key=fit.lifts.get, reverse=True)}
        rows.append(row | {"check": fit.check().verdict})
    show("The default fit, and alpha from the final snapshot and from the dates", rows)


def _gap(name, seed):
    effects = {
        "none": {},
        "age": {"age": AGEING[1]},
        "fitness": {"fitness_shape": 2},
        "idle": {"idle": lambda idle: idle**-0.5},
    }[name]
    edges = grow(NODES, 5, lambda k: k**0.7 + 1, np.random.default_rng(seed), **effects)[0]
    edges, births = dated(edges, NODES)
    fit = nx_gpa.fit_history(edges, births=births, seed=seed)
    snapshot = nx_gpa.fit_preference(fit.degrees, finite_size=False, seed=seed)
    alphas = {
        "snapshot": snapshot.interval("alpha")[0],
        "degree alone": fit.ladder["alpha"].iloc[0],
    }
    return {"effect": name, **alphas, "chosen": fit.interval("alpha")[0]}


def gap(_):
    rows = run(_gap, itertools.product(["none", "age", "idle", "fitness"], range(8)))
    show("Median alpha, where it is 0.7", rows.groupby("effect", sort=False).median().reset_index())


def scale(arguments):
    rows = []
    for n_edges, effects in itertools.product(
        [10**5, 10**6, 10**7][: 2 + arguments.large], [(), ("age", "idle", "fitness")]
    ):
        setup = f"""
import nx_gpa
def edges(n):
    return nx_gpa.Edges(*nx_gpa.gpa_edges(n, nx_gpa.Linear(epsilon=3), 5, seed=1).T, directed=True)
nx_gpa.fit_history(edges(2000), births="order")
data = edges({n_edges // 5})"""
        (time,), _, peak = in_fresh_process(
            setup, f"nx_gpa.fit_history(data, births='order', effects={effects})"
        )
        rows.append({"edges": n_edges, "effects": effects, "seconds": time, "peak MB": round(peak)})
    show("Linear attachment with m = 5", rows)


def interrupt(arguments):
    """Python runs any signal's handler, Ctrl-C's too, at the same moments; so time their gaps."""
    rows, moments = [], []
    signal.signal(signal.SIGALRM, lambda *_: moments.append(perf_counter()))
    for n_edges in [10**5, 10**6, 10**7][: 2 + arguments.large]:
        edges = nx_gpa.gpa_edges(n_edges // 5, nx_gpa.Linear(epsilon=3), 5, seed=1)
        edges = nx_gpa.Edges(*edges.T, directed=True)
        moments[:] = [perf_counter()]
        signal.setitimer(signal.ITIMER_REAL, 0.02, 0.02)
        nx_gpa.fit_history(edges, births="order", effects=("fitness",))
        signal.setitimer(signal.ITIMER_REAL, 0)
        rows.append({"edges": n_edges, "longest wait, s": np.diff(moments).max()})
    show("How long Ctrl-C could go unheard", rows)


PARTS = {part.__name__: part for part in (reference, known, real, gap, scale, interrupt)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--graphs", type=int, default=100, help="for known; default: 100")
    parser.add_argument("--first", type=int, default=0, help="for known: the first seed")
    parser.add_argument(
        "--large", action="store_true", help="for scale and interrupt: ten million edges too"
    )
    arguments = parser.parse_args()
    for part in [arguments.only] if arguments.only else PARTS:
        PARTS[part](arguments)
