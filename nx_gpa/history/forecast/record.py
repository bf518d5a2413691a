"""Each node's past, period by period: what it gained, and what the fitted curves expected."""

from typing import NamedTuple, Self

import numpy as np

from nx_gpa.history.events import Events
from nx_gpa.history.grids import Grids, period_ends
from nx_gpa.history.likelihood import HistoryLikelihood
from nx_gpa.history.weights import WeightDraws
from nx_gpa.model.discrete import Floats

# The periods have equal numbers of events. Fewer would show too few changes to learn from, and more
# would show only changes that are over too soon to matter.
PERIODS = 10
# In what is learnt from the record, each period counts this much of the one after it.
_DISCOUNT = 0.8


class Record(NamedTuple):
    """By period and node: the gains, those expected at a fitness of 1, k at the start, and age.

    The age is that at the period's end, and is 0 for a node not yet born.
    """

    gains: Floats
    exposure: Floats
    k: Floats
    age: Floats

    @classmethod
    def of(cls, events: Events, weights: WeightDraws) -> Self:
        """Sum the events under the likeliest curves."""
        places, ends, unused = weights.places, period_ends(events, PERIODS), np.ones(1)
        grids = Grids(places["degree"], places.get("age", unused), places.get("idle", unused), ends)
        likelihood = HistoryLikelihood(events, grids, tuple(places)[1:])
        point = np.concatenate([weights.logs[name][0] for name in places])
        expected = likelihood.expected_by_period(likelihood.evaluate(point, weights.log_fitness))

        lives, marks, n_nodes = events.lives, events.marks, len(weights.log_fitness)
        node = np.arange(n_nodes).repeat(np.diff(marks.start))[marks.is_event]
        period = np.searchsorted(ends, marks.step[marks.is_event], "right")
        counts = np.bincount(period * n_nodes + node, minlength=len(ends) * n_nodes)
        gains = counts.reshape(-1, n_nodes).astype(float)
        k = np.diff(lives.gains_from) - lives.offset - gains[::-1].cumsum(0)[::-1]
        age = lives.clock[ends - 1, None] - lives.birth
        exposure = expected.T / np.exp(weights.log_fitness)
        return cls(gains, exposure, np.maximum(k, 0), np.maximum(age, 0))


def relevance(n_periods: int) -> Floats:
    """Return how much each of the last periods counts."""
    return _DISCOUNT ** np.arange(n_periods, dtype=np.float64)[::-1]
