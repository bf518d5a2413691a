"""From the entries of one contest to its table."""

import math
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from nx_gpa.comparison.laws import log_likelihood
from nx_gpa.comparison.models import Contest, Entry
from nx_gpa.data.counts import DegreeCounts
from nx_gpa.model.discrete import DiscreteLaw
from nx_gpa.model.exponents import gamma_of
from nx_gpa.snapshot.check import check_law
from nx_gpa.support.progress import Progress
from nx_gpa.support.threads import one_thread, run_jobs

_SLOWEST = ("zipf-igp", "gpa")
_XI = ("xi", "xi_lower", "xi_upper")
_GAMMA = ("gamma", "gamma_upper", "gamma_lower")
_COLUMNS = [
    *("log_likelihood", "parameters", "delta_bic", "ks", "fits", "vuong", "vuong_p"),
    *(*_XI, *sorted(_GAMMA), "note"),
]


@dataclass(frozen=True, eq=False)
class Scores:
    """The nodes from degree `lowest` up, the models that could be fitted to them, and the table."""

    nodes: DegreeCounts
    lowest: int
    entries: dict[str, Entry]
    table: pd.DataFrame

    @property
    def ranked(self) -> pd.DataFrame:
        """The table without the models that failed."""
        return self.table.dropna(subset="delta_bic")

    def describe(self) -> str:
        return f"the {self.nodes.n_nodes:,} nodes of {self.nodes.label} {self.lowest:,} or more"


def score(contests: list[Contest], models: list[str], progress: Progress) -> list[Scores]:
    """Fit each model in each contest, spread over the cores."""
    # The slowest start first, so that no core is left with one at the end.
    order = sorted(product(contests, models), key=lambda job: job[1] not in _SLOWEST)
    results = run_jobs([partial(_entered, *job) for job in order], progress)
    found = dict(zip(order, results, strict=True))
    return [_ranked(each, {model: found[each, model] for model in models}) for each in contests]


def _entered(contest: Contest, model: str) -> tuple[Entry | None, dict[str, Any]]:
    with one_thread():
        entry = contest.enter(model)
    if isinstance(entry, str):
        return None, {"fits": False, "note": f"failed: {entry}"}
    return entry, _row(entry, contest)


def _ranked(contest: Contest, found: dict[str, tuple[Entry | None, dict[str, Any]]]) -> Scores:
    """Rank the models by BIC, with any that failed last."""
    entries = {model: entry for model, (entry, _) in found.items() if entry}
    rows = {model: row for model, (_, row) in found.items()}
    bic = {model: contest.bic(entry.law, entry.parameters) for model, entry in entries.items()}
    entries = {model: entries[model] for model in sorted(bic, key=bic.__getitem__)}
    for model, entry in entries.items():
        best = next(iter(entries))
        rows[model]["delta_bic"] = bic[model] - bic[best]
        if model != best:
            test = vuong(entry.law, entries[best].law, contest.nodes)
            rows[model]["vuong"], rows[model]["vuong_p"] = test
    table = pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="model"), _COLUMNS)
    table = table.astype({"parameters": "Int64"}).sort_values("delta_bic", kind="stable")
    return Scores(contest.nodes, contest.lowest, entries, table)


def vuong(law: DiscreteLaw, other: DiscreteLaw, nodes: DegreeCounts) -> tuple[float, float]:
    """Return Vuong's normalised log likelihood ratio, below 0 if `law` is worse, and its p."""
    gaps = law.logpmf(nodes.degrees) - other.logpmf(nodes.degrees)
    total = float(gaps @ nodes.counts)
    spread = math.sqrt((gaps - total / nodes.n_nodes) ** 2 @ nodes.counts)
    # Two models can reach one law, and what is left between them is the optimisers' error.
    ratio = total / max(spread, 0.1)
    return ratio, math.erfc(abs(ratio) / math.sqrt(2))


def _row(entry: Entry, contest: Contest) -> dict[str, Any]:
    ks, fits = check_law(contest.nodes, entry.law, np.random.default_rng(contest.seed))
    complaint = entry.posterior and entry.posterior.diagnostics.complaint
    gammas = gamma_of(entry.xi).tolist()
    return {
        "log_likelihood": log_likelihood(entry.law, contest.nodes),
        "parameters": entry.parameters,
        "ks": ks,
        "fits": fits,
        **dict(zip(_XI + _GAMMA, [*entry.xi, *gammas], strict=True)),
        "note": f"xi has not converged: {complaint}" if complaint else entry.note,
    }
