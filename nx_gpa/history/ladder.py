"""Which effects the evidence supports: from all of them, drop one at a time while that helps."""

from typing import NamedTuple

import numpy as np

from nx_gpa.history.events import Events
from nx_gpa.history.grids import Grids
from nx_gpa.history.likelihood import EFFECTS, HistoryLikelihood
from nx_gpa.history.newton import Solution
from nx_gpa.support.progress import Progress

Effects = tuple[str, ...]

# An effect must make the events this much likelier, in log evidence: odds of 20 to 1.
LEAST_EVIDENCE = 3.0


class Rung(NamedTuple):
    """The fit under one set of effects. `slope` is that of log b against log(k + 1)."""

    effects: str
    alpha: float
    epsilon: float
    slope: float
    log_evidence: float


def label(effects: Effects) -> str:
    """Name a set of effects."""
    return " + ".join(("degree", *effects))


def climb(
    events: Events, family: str, wanted: Effects | None, progress: Progress
) -> tuple[Solution, list[Rung]]:
    """Return the solution with the wanted effects, or else the best, and all those tried."""
    grids, rungs = Grids.of(events), dict[Effects, Rung]()

    def solve(effects: Effects, near: Solution | None) -> Solution:
        solution = Solution.find(HistoryLikelihood(events, grids, effects), family, near, progress)
        rungs[effects] = _rung(solution)
        progress.advance()
        return solution

    def score(solution: Solution) -> float:
        return solution.posterior.log_evidence - LEAST_EVIDENCE * len(solution.likelihood.effects)

    most = EFFECTS if wanted is None else wanted
    # Newton's method is surer of the fitnesses once the curves are in place.
    path = list(dict.fromkeys([(), tuple(each for each in most if each != "fitness"), most]))
    progress.expect(len(path) + 2 * (wanted is None))
    best = top = solve((), None)
    for effects in path[1:]:
        top = solve(effects, top)
        best = max(best, top, key=score)
    if wanted is not None:
        return top, list(rungs.values())
    effects = most
    while len(effects) > 1:
        fewer = [tuple(each for each in effects if each != dropped) for dropped in effects]
        for each in fewer:
            if each not in rungs:
                # Solutions are large, so only the best is kept, and the one that all start from.
                best = max(best, solve(each, top), key=score)
        likeliest = max(fewer, key=lambda each: rungs[each].log_evidence)
        if rungs[effects].log_evidence - rungs[likeliest].log_evidence > LEAST_EVIDENCE:
            break
        effects = likeliest
    return best, [rungs[each] for each in sorted(rungs, key=len)]


def _rung(solution: Solution) -> Rung:
    likelihood, named = solution.likelihood, solution.formula.parameters(solution.rule[None])
    log_b = solution.posterior.centre[likelihood.parts["degree"]]
    weights = np.sqrt(solution.gains[0, likelihood.parts["degree"]])
    slope = np.polyfit(np.log1p(likelihood.grids.k), log_b, 1, w=weights + 1e-9)[0]
    figures = named["alpha"][0], named["epsilon"][0], slope, solution.posterior.log_evidence
    return Rung(label(likelihood.effects), *map(float, figures))
