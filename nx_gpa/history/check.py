"""Observed against expected gains: by degree, by age, and by period."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from nx_gpa.history.newton import Solution
from nx_gpa.history.pieces import Columns
from nx_gpa.model.discrete import Floats

if TYPE_CHECKING:
    import pandas as pd

_K_RATIO = 1.5
_AGE_GROUPS, _PERIOD_GROUPS = 8, 8
# Among some 40 rows, chance puts one this many standard errors out about 1 time in 50.
_MOST_ERRORS = 3.5
# On many events every model is rejected, so it counts as close if no row is surely this far out.
_CLOSE_RATIO = 1.1
_WHERE = {
    "degree": "the group of nodes with k from {}",
    "age": "the group of nodes from age {}",
    "period": "the larger nodes in the period that starts at {}",
}


def tally(solution: Solution) -> dict[str, Floats]:
    """Return rows of where each group starts, and its observed and expected gains.

    Every period has just as many gains as expected, so those of its larger nodes are counted: a
    rule that steepened or flattened shows in them.
    """
    likelihood, at = solution.likelihood, solution.evaluation
    grids, clock = likelihood.grids, likelihood.events.lives.clock
    count = int(np.log(grids.k[-1] + 1) / np.log(_K_RATIO)) + 1
    k_starts = np.unique(np.floor(_K_RATIO ** np.arange(count))) - 1
    k_groups = np.searchsorted(k_starts, np.arange(grids.k[-1] + 1), "right").astype(np.int32) - 1
    knots, every = grids.ages, -(-len(grids.ages) // _AGE_GROUPS)
    if "age" not in likelihood.effects:
        knots, every = knots[every - 1 :: every], 1
        at = at._replace(
            factors=at.factors._replace(
                age_knots=np.append(knots, np.inf), by_age=np.ones(len(knots))
            )
        )
    age, idle, period = np.cumsum([len(k_starts) + 1, len(knots), len(at.factors.by_idle)]).tolist()
    gains = likelihood.gains(
        at, Columns(k_groups, np.zeros(len(k_groups)), age, idle, period, grids.period_ends)
    )

    by_k, firsts = gains[..., : len(k_starts)], np.arange(0, len(knots) + 1, every)
    by_age = np.add.reduceat(gains[..., period:].sum(1), firsts, axis=1)
    groups = np.arange(0, len(grids.period_ends), -(-len(grids.period_ends) // _PERIOD_GROUPS))
    by_period = np.add.reduceat(by_k, groups, axis=1)
    # The larger nodes of a period are those that are expected to get the last half of its gains.
    done = by_period[1].cumsum(1)
    is_larger = done - by_period[1] / 2 > done[:, -1:] / 2
    tables = {
        "degree": [k_starts, *by_k.sum(1)],
        "age": [np.append(0, knots)[firsts], *by_age],
        "period": [clock[np.append(0, grids.period_ends)[groups]], *(by_period * is_larger).sum(2)],
    }
    return {name: np.array(rows)[:, rows[2] > 0] for name, rows in tables.items()}


@dataclass(frozen=True, eq=False, repr=False)
class HistoryCheck:
    """Whether nodes gained edges as a fit of dated edges expects.

    Attributes
    ----------
    by_degree, by_age, by_period : pandas.DataFrame
        The ``observed`` and ``expected`` gains and their ``ratio``, indexed by where each group
        starts. A period counts the gains of its larger nodes, so a ratio that drifts from 1 shows a
        rule that changed.
    """

    by_degree: "pd.DataFrame"
    by_age: "pd.DataFrame"
    by_period: "pd.DataFrame"

    @property
    def verdict(self) -> str:
        """One of "fits" (all rows are within chance), "close" (10% more) and "does not fit"."""
        worst = max(_sure_log_ratios(table).max(initial=0) for table in self._tables().values())
        return (
            "fits" if worst <= 0 else "close" if worst <= np.log(_CLOSE_RATIO) else "does not fit"
        )

    @property
    def fits(self) -> bool:
        """True if the verdict is "fits" or "close"."""
        return self.verdict != "does not fit"

    @property
    def sentence(self) -> str:
        """The verdict in words, with the row that is furthest out."""
        if self.verdict == "fits":
            return "the model fits: gains are as expected by degree, by age and by period"
        misses = {name: _sure_log_ratios(table) for name, table in self._tables().items()}
        name = max(misses, key=lambda name: misses[name].max(initial=0))
        row = self._tables()[name].iloc[misses[name].argmax()]
        start = {"close": "is close, though not exact", "does not fit": "does not fit"}[
            self.verdict
        ]
        place = f"{row.name:.10g}" if isinstance(row.name, float) else row.name
        worst = f"{_WHERE[name].format(place)} gained {row['ratio']:.2f} times what it expects"
        return f"the model {start}: {worst}" + ", so the rule changed" * (
            name == "period" and not self.fits
        )

    def _tables(self) -> dict[str, "pd.DataFrame"]:
        return {"degree": self.by_degree, "age": self.by_age, "period": self.by_period}

    def __repr__(self) -> str:
        formats = {
            "observed": "{:,.0f}".format,
            "expected": "{:,.1f}".format,
            "ratio": "{:.2f}".format,
        }
        tables = (table.to_string(formatters=formats) for table in self._tables().values())
        return "\n\n".join([self.sentence, *tables])


def _sure_log_ratios(table: "pd.DataFrame") -> Floats:
    """Return how far each row is out, beyond chance. A count's root has an error of 1/2."""
    larger, smaller = np.sqrt(np.sort(table[["observed", "expected"]].to_numpy() + 3 / 8))[
        :, ::-1
    ].T
    return 2 * np.log(np.maximum(larger - _MOST_ERRORS / 2, 1e-9) / smaller)
