"""Posterior draws of the curves of a weight, kept with a fit so that growth can be continued."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from nx_gpa.history.newton import Solution
from nx_gpa.model.discrete import Floats

_DRAWS = 64
# A curve that is continued stays above e to this power, so that ratios of its values are finite.
_LEAST_LOG = -100.0
# At ages that fewer nodes than this have reached, a curve tells of those nodes and not of age.
_OLDEST_SHARE = 0.01
# From there it goes on as the power that it has over its last stretch of the first ratio or, if it
# bends downwards over that of the second, as a power times an exponential.
_LAST_STRETCH, _BENDING_STRETCH = 3.0, 10.0


@dataclass(frozen=True, eq=False)
class WeightDraws:
    """By curve: the knots of k and of age or the inner edges of idle time, and the logs there.

    Row 0 of the logs is the mode, where the fitnesses are `log_fitness`; the other rows are draws.
    Past its last place, each row goes on by its row of `beyond`: a power, and a rate of
    exponential growth, which is at most 0.
    """

    places: dict[str, Floats]
    logs: dict[str, Floats]
    beyond: dict[str, Floats]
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
        slopes = (closest[:, -1] - closest[:, -2]) / np.diff(np.log1p(grids.k))[-1]
        beyond = {"degree": np.column_stack([slopes, np.zeros(len(slopes))])}
        logs, oldest = {}, lives.clock[-1] - np.quantile(lives.birth, _OLDEST_SHARE)
        for name in places:
            part = likelihood.parts[name]
            level = np.average(points[:, part], axis=1, weights=solution.gains[0, part])
            logs[name] = points[:, part] - level[:, None]
            if name != "degree":
                middles = grids.ages if name == "age" else grids.idle_times
                beyond[name] = _end_plainly(logs[name], middles, oldest)
        return cls(places, logs, beyond, solution.evaluation.log_fitness)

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
        further = _plain_terms(np.maximum(at, places[-1]), places[-1])
        return values * np.exp(np.maximum(self.beyond[name][row] @ further, _LEAST_LOG))


def _plain_terms(times: Floats, start: float) -> Floats:
    """Return the logs of a power and of an exponential, which are both 1 at `start`."""
    return np.array([np.log(times / start), times - start])


def _end_plainly(logs: Floats, times: Floats, oldest: float) -> Floats:
    """Give each row a plain form beyond the time `oldest`, and return its power and its rate.

    A row rises there only as far as it has risen on the whole.
    """
    last = max(int(np.searchsorted(times, oldest, "right")) - 1, 1)
    terms, changes = _plain_terms(times, times[last]), logs - logs[:, last, None]
    near, far = np.minimum(
        np.searchsorted(times, times[last] / np.array([_LAST_STRETCH, _BENDING_STRETCH])), last - 1
    )
    most = np.maximum(changes[:, 0] / terms[0, 0], 0)
    forms = np.column_stack([np.minimum(changes[:, near] / terms[0, near], most), 0 * most])
    if last - far > 2:
        bent = np.linalg.lstsq(terms[:, far:last].T, changes[:, far:last].T)[0].T
        falls_faster = (bent[:, 1] < 0) & (bent @ [1, times[last]] < forms[:, 0])
        forms[falls_faster] = bent[falls_faster]
    logs[:, last:] = logs[:, last, None] + np.maximum(forms @ terms[:, last:], _LEAST_LOG)
    return forms
