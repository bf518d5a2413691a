"""Scoring a forecast of the last edges, made without them, beside two naive rules."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import xlogy

from nx_gpa.data.direction import plural
from nx_gpa.history.events import find_events
from nx_gpa.history.forecast.arrivals import Horizon
from nx_gpa.history.forecast.ensemble import node_table, simulate
from nx_gpa.history.forecast.growth import Growth
from nx_gpa.history.ladder import climb
from nx_gpa.history.weights import WeightDraws
from nx_gpa.model.discrete import Floats
from nx_gpa.support.messages import Option, refusal
from nx_gpa.support.progress import Progress
from nx_gpa.support.report import Report, listed
from nx_gpa.support.threads import run_jobs

TOP_NODES = 100
# The second naive rule: the gains in this last share of all edges, plus this much for each node.
_RECENT_SHARE, _RECENT_FLOOR = 0.15, 0.3
_NAIVE = {"degree": "gains in proportion to degree + 1", "recent gains": "recent gains going on"}
# Ranges that hold for fewer of the top nodes than this are called too narrow.
_LEAST_COVERAGE = 0.8
# Deviances within this share of each other differ by no more than another seed would make them.
_TIE = 0.02


@dataclass(frozen=True, eq=False, repr=False)
class Backtest:
    """How a forecast of a network's last edges did, when made without them.

    Attributes
    ----------
    deviance : pandas.Series
        The error of the ``"forecast"``, and of two naive rules: gains in proportion to ``"degree"``
        plus 1, and to ``"recent gains"``. It is Poisson's deviance for each edge that the existing
        nodes gained, with each prediction scaled to the true total. Lower is better.
    coverage : float
        The share of the 100 largest nodes whose degree ended within its 95% range.
    table : pandas.DataFrame
        As `Forecast.table` at the cut, with the ``observed`` degree at the end.
    n_edges : int
        How many edges were left out.
    """

    deviance: pd.Series
    coverage: float
    table: pd.DataFrame
    n_edges: int

    @property
    def sentences(self) -> list[str]:
        """What the backtest shows, in words."""
        left_out = plural(self.n_edges, "edge")
        top, errors = min(TOP_NODES, len(self.table)), self.deviance
        held = f"the 95% ranges held for {round(self.coverage * top)} of the {top} largest nodes"
        held += ", so they are too narrow here" * (self.coverage < _LEAST_COVERAGE)
        naive = listed(f"{errors[name]:.2f} for {rule}" for name, rule in _NAIVE.items())
        ratios = {
            rule: errors[name] / max(errors["forecast"], 1e-9) for name, rule in _NAIVE.items()
        }
        outcome = "The forecast did better than both naive rules"
        if better := [rule for rule in ratios if ratios[rule] < 1 - _TIE]:
            outcome = f"A naive rule did better than the forecast ({'; '.join(better)})"
        elif min(ratios.values()) < 1 + _TIE:
            outcome = "The forecast did no better than a naive rule"
        return [
            f"Refitted without the last {left_out}, and told their number, {held}.",
            f"{outcome}: its error, as deviance, was {errors['forecast']:.2f}, against {naive}.",
        ]

    def __repr__(self) -> str:
        return Report(self.sentences, {}).text()


def run_backtest(fit: Any, share: float, seed: int, progress: Progress) -> Backtest:
    """Refit a `HistoryFit`'s family and effects without the last edges, and forecast those."""
    whole = fit.timeline
    time, n_all = whole.time, len(whole.time)
    cut = int(np.searchsorted(time, time[min(int((1 - share) * n_all), n_all - 1)]))
    known = whole.before(max(cut, 1))
    try:
        if known.time[0] < known.time[-1]:
            known = known.unrounded(seed)
        (events,) = run_jobs([partial(find_events, known, fit.offset)], progress)
    except ValueError:
        problem = "the edges before the cut are too few to fit, or have too few times; lower "
        raise refusal(problem, Option("share")) from None
    solution = climb(events, fit.family, fit.effects, progress)[0]
    weights = WeightDraws.of(solution, np.random.default_rng(seed))
    growth = Growth(known, weights, fit.offset)
    table = node_table(growth, simulate(growth, Horizon(None, n_all - cut), None, seed, progress))

    nodes = np.sort(growth.order[growth.past.can_gain])
    gains, now = whole.degrees(slice(cut, None))[nodes], table["degree"].to_numpy()
    recent = whole.degrees(slice(max(cut - int(_RECENT_SHARE * n_all), 0), cut))[nodes]
    predictions = {
        "forecast": table["mean"].to_numpy() - now,
        "degree": now + 1.0,
        "recent gains": recent + _RECENT_FLOOR,
    }
    errors = {name: poisson_deviance(gains, each) for name, each in predictions.items()}
    table = table.assign(observed=now + gains)
    top = table.nlargest(TOP_NODES, "degree")
    coverage = float(top["observed"].between(top["lower"], top["upper"]).mean())
    return Backtest(pd.Series(errors, name="deviance"), coverage, table, n_all - cut)


def poisson_deviance(gains: np.ndarray, predicted: Floats) -> float:
    """Return the deviance for each gain, with the predictions scaled to the true total."""
    total, predicted = max(int(gains.sum()), 1), np.maximum(predicted, 1e-300)
    return float(2 * xlogy(gains, gains / (total * predicted / predicted.sum())).sum() / total)
