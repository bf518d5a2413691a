"""Many futures, and what is kept of each."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nx_gpa.generate.plan import MAX_NODES
from nx_gpa.history.forecast.arrivals import Horizon
from nx_gpa.history.forecast.growth import Growth
from nx_gpa.inference.posterior import LEVELS
from nx_gpa.model.discrete import Floats
from nx_gpa.support.checks import check_memory
from nx_gpa.support.messages import Message, Option, refusal
from nx_gpa.support.progress import Progress
from nx_gpa.support.threads import run_jobs, thread_count

HUBS, CHECKPOINTS = 6, 20
# With fewer futures, the ends of a 95% range would rest on the single most extreme one.
LEAST_DRAWS, MOST_DRAWS = 80, 100_000
# By default there are as many futures as take about a second or two, within these limits. The work
# of one is counted in edges: a node costs as much as 3, and its tables as much as 20,000.
_USUAL_DRAWS, _WORK, _NODE_WORK, _FIXED_WORK = (LEAST_DRAWS, 400), 2e7, 3, 20_000
_BYTES_PER_EDGE, _BYTES_PER_NODE = 80, 160


class Ensemble(NamedTuple):
    """A row for each future. `gains` are those of the existing nodes, in order of birth.

    `hub_gains` are by checkpoint and hub. The checkpoints are evenly spaced in time if the horizon
    has a duration, and else in edges. `totals` has the fields of `TOTALS`.
    """

    gains: NDArray[np.int32]
    hubs: NDArray[np.intp]
    hub_gains: NDArray[np.int32]
    totals: Floats


TOTALS = ("largest_degree", "new_share", "new_nodes", "new_edges", "duration")


def simulate(
    growth: Growth, horizon: Horizon, draws: int | None, seed: int, progress: Progress
) -> Ensemble:
    """Draw futures on all cores, each from a stream of its own."""
    can_gain, gaining = growth.past.can_gain, growth.past.gaining_ends
    n_old, draws = len(can_gain), _checked_size(growth, horizon, draws)
    hubs = np.argsort(-growth.degrees, kind="stable")[: min(HUBS, can_gain.sum())]
    found = Ensemble(
        np.empty((draws, can_gain.sum()), np.int32),
        hubs,
        np.empty((draws, CHECKPOINTS + 1, len(hubs)), np.int32),
        np.empty((draws, len(TOTALS))),
    )
    marks = np.linspace(0, 1, CHECKPOINTS + 1)

    def draw(row: int, rng: np.random.Generator) -> None:
        future = growth.future(horizon, rng)
        gainers, n_edges = future.ends[:, gaining], len(future.ends)
        degrees = np.bincount(gainers.ravel(), minlength=n_old)
        found.gains[row], to_new = degrees[:n_old][can_gain], degrees[n_old:].sum()
        degrees[:n_old] += growth.degrees
        duration = future.time[-1] if horizon.duration is None else horizon.duration
        share = to_new / max(gainers.size, 1)
        found.totals[row] = degrees.max(), share, len(future.birth), n_edges, duration
        reached: np.ndarray = marks * n_edges
        if horizon.duration is not None:
            reached = np.searchsorted(future.time, marks * duration * (1 + 1e-12), "right")
        for column, hub in enumerate(hubs):
            rows = np.flatnonzero(gainers == hub) // gainers.shape[1]
            found.hub_gains[row, :, column] = np.searchsorted(rows, reached)

    streams = np.random.default_rng(seed).spawn(draws)
    run_jobs([partial(draw, *each) for each in enumerate(streams)], progress)
    return found


def node_table(growth: Growth, futures: Ensemble) -> pd.DataFrame:
    """Return each node's degree now and then, in the order that the fit has the nodes in."""
    can_gain, sums = growth.past.can_gain, futures.gains.sum(0, float)
    now, draws = growth.degrees[can_gain], len(futures.gains)
    # One more future, in which gains go by degree, leaves no node with no chance at all.
    by_degree = (now + 1) / (now + 1).sum() * sums.sum() / draws
    median, lower, upper = now + whole_ranges(futures.gains)
    columns = {"degree": now, "mean": now + (sums + by_degree) / (draws + 1)}
    columns |= {"median": median, "lower": lower, "upper": upper}
    return pd.DataFrame(columns, growth.past.index()).iloc[np.argsort(growth.order[can_gain])]


def ranges(draws: np.ndarray) -> Floats:
    """Return the median and the 95% limits of each column.

    One more draw falls between the limits 95% of the time, however few the draws are.
    """
    return np.quantile(draws, LEVELS, axis=0, method="weibull")


def whole_ranges(counts: np.ndarray) -> NDArray[np.int64]:
    """Return the same for counts, as whole numbers."""
    return np.floor(ranges(counts) + 0.5).astype(np.int64)


def _checked_size(growth: Growth, horizon: Horizon, draws: int | None) -> int:
    """Return how many futures to draw, if they would fit in memory."""
    (n_edges, births), n_old = growth.pace.most(horizon), len(growth.degrees)
    work = growth.pace.typical_edges(horizon) + _NODE_WORK * n_old + _FIXED_WORK
    draws = draws or int(np.clip(_WORK / work, *_USUAL_DRAWS))
    one = _BYTES_PER_EDGE * n_edges + _BYTES_PER_NODE * (n_old + births)
    cure = Message("choose an earlier ", Option("until"), " or fewer ", Option("edges"))
    if not max(n_edges, n_old + births) < MAX_NODES:
        raise refusal(f"a forecast can add at most {MAX_NODES:,} edges or nodes; ", cure)
    # The table of gains is copied once to find its ranges.
    needed = thread_count() * one + 8 * draws * n_old
    check_memory(needed, f"a forecast of up to {math.ceil(n_edges):,} new edges", cure)
    return draws
