"""Posterior draws of the curves of a weight, kept with a fit so that growth can be continued."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from nx_gpa.history.newton import Solution
from nx_gpa.model.discrete import Floats

_DRAWS = 64
# At ages that fewer nodes than this have reached, a curve tells of those nodes and not of age.
_OLDEST_SHARE = 0.01
# From there it goes on as the power that it has over its last stretch of this ratio.
_LAST_STRETCH = 3.0


@dataclass(frozen=True, eq=False)
class WeightDraws:
    """By curve: the knots of k and of age or the inner edges of idle time, and the logs there.

    Row 0 of the logs is the mode, where the fitnesses are `log_fitness`; the other rows are draws.
    Past its last place, each row goes on as a power: one of the `last_slopes`.
    """

    places: dict[str, Floats]
    logs: dict[str, Floats]
    last_slopes: dict[str, Floats]
    log_fitness: Floats

    @classmethod
    def of(cls, solution: Solution, rng: np.random.Generator) -> Self:
        """Draw from a solution. Only ratios matter, so a curve's mean over the events is 0."""
        likelihood = solution.likelihood
        grids, lives = likelihood.grids, likelihood.events.lives
        points = np.vstack([solution.evaluation.point, solution.posterior.draw(rng, _DRAWS)])
        known = {"degree": grids.k, "age": grids.ages, "idle": grids.idle_edges}
        places = {name: known[name] for name in known if name in likelihood.parts}
        closest = solution.formula.log_b(solution.closest_rules(points))
        slopes = {"degree": (closest[:, -1] - closest[:, -2]) / np.diff(np.log1p(grids.k))[-1]}
        logs, oldest = {}, lives.clock[-1] - np.quantile(lives.birth, _OLDEST_SHARE)
        for name in places:
            part = likelihood.parts[name]
            level = np.average(points[:, part], axis=1, weights=solution.gains[0, part])
            logs[name] = points[:, part] - level[:, None]
            if name != "degree":
                middles = grids.ages if name == "age" else grids.idle_times
                slopes[name] = _end_as_power(logs[name], middles, oldest)
        return cls(places, logs, slopes, solution.evaluation.log_fitness)

    @property
    def n_draws(self) -> int:
        """How many rows follow the mode."""
        return len(self.logs["degree"]) - 1

    def factor(self, name: str, row: int, at: Floats) -> Floats:
        """Return one row of a curve at any places; 1 if the fit has no such curve."""
        if name not in self.places:
            return np.ones(len(at))
        places, logs = self.places[name], self.logs[name][row]
        if name == "degree":
            at, places = at + 1, places + 1
            values = np.exp(np.interp(np.log(at), np.log(places), logs))
        elif name == "age":
            values = np.interp(at, places, np.exp(logs))
        else:
            values = np.exp(logs)[np.searchsorted(places, at, "right")]
        return values * np.maximum(at / places[-1], 1) ** self.last_slopes[name][row]


def _end_as_power(logs: Floats, times: Floats, oldest: float) -> Floats:
    """Make each row a power beyond the time `oldest`, and return those powers.

    A row rises there only as far as it has risen on the whole.
    """
    last = max(int(np.searchsorted(times, oldest, "right")) - 1, 1)
    earlier = min(int(np.searchsorted(times, times[last] / _LAST_STRETCH)), last - 1)
    recent, overall = (
        (logs[:, last] - logs[:, start]) / np.log(times[last] / times[start])
        for start in (earlier, 0)
    )
    slopes = np.minimum(recent, np.maximum(overall, 0))
    logs[:, last:] = logs[:, last, None] + np.outer(slopes, np.log(times[last:] / times[last]))
    return slopes
