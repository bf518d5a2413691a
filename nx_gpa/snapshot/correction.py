"""When a fit is corrected for finite size, and what the correction then gives."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from nx_gpa.inference.chains import sample
from nx_gpa.inference.diagnostics import diagnose
from nx_gpa.inference.posterior import Posterior
from nx_gpa.model.discrete import Floats
from nx_gpa.snapshot.check import check_grid, check_grown
from nx_gpa.snapshot.data import has_whole_edges_per_node, raised_to
from nx_gpa.snapshot.families import RULE
from nx_gpa.snapshot.finite_size import Correction, matters
from nx_gpa.snapshot.problem import PreferenceProblem
from nx_gpa.support.messages import Option, refusal
from nx_gpa.support.progress import Progress

_REPLICATES = 220  # Enough grown graphs for a p-value below 0.01.
# In an undirected graph, the mean k may differ from the arrival degree by this share of it.
_MOST_OTHER_EDGES = 0.1
# The correction holds only if the graph grew as it assumes, so the default fit mixes its draws with
# those of the limit laws. It sets the median only where the edges per node are a whole number,
# which is the one sign of such growth in the degrees.
SHARE_IF_WHOLE, SHARE_OTHERWISE = 0.7, 0.3


class Corrected(NamedTuple):
    """A posterior learnt from graphs of `n` nodes that each send `m` edges.

    `share` is the part of the fit's draws that should come from it.
    """

    posterior: Posterior
    n: int
    m: float
    grown_survival: Floats
    share: float


def correct(
    problem: PreferenceProblem, xi: Floats, rng: np.random.Generator, progress: Progress
) -> Corrected | str | None:
    """Return the corrected posterior, or why there is none, or None if none is called for.

    `xi` holds the draws of the paper's family under the limit law.
    """
    insist = problem.options.finite_size is True
    if not (insist or (problem.options.corrects_if_needed and matters(problem.received, xi))):
        return None
    outcome = _attempt(problem, insist, rng, progress)
    if insist and isinstance(outcome, str):
        on, off = Option("finite_size", True), Option("finite_size", False)
        raise refusal(on, f" cannot be met, as {outcome}; pass ", off)
    return outcome


def blend(corrected: Corrected, limit: Posterior, rng: np.random.Generator) -> Posterior:
    """Mix a corrected posterior with the one under the limit laws, whose evidence is kept."""
    posterior, share = corrected.posterior, corrected.share
    is_corrected = rng.random(limit.draws["xi"].shape) < share
    draws = {
        name: np.where(is_corrected, values, limit.draws[name])
        for name, values in posterior.draws.items()
    }
    families = {
        name: share * posterior.families.get(name, 0.0) + (1 - share) * chance
        for name, chance in limit.families.items()
    }
    diagnostics = diagnose(draws)
    return replace(
        limit, draws=draws, estimate=posterior.estimate, families=families, diagnostics=diagnostics
    )


def _attempt(
    problem: PreferenceProblem, insist: bool, rng: np.random.Generator, progress: Progress
) -> Corrected | str:
    offset, received = problem.offset, problem.received
    if problem.starts[0]:
        return "the rule is not fitted from k = 0 up"
    undirected = offset > 0 or problem.counts.directed is False
    if undirected and not insist and abs(received.mean - offset) > _MOST_OTHER_EDGES * offset:
        return "the edges are not just those that nodes arrive with"
    correction = Correction(received, rng, progress)
    if not correction.is_possible:
        return "the graph is too dense"
    share = 1.0
    if problem.options.averages and not insist:
        is_whole = has_whole_edges_per_node(received)
        share = SHARE_IF_WHOLE if is_whole else SHARE_OTHERWISE
        if problem.counts.directed is None and not is_whole:
            return "nothing shows that these degrees are those of a whole graph"
    progress.expect(0, "Correcting for finite size")
    families = correction.learn(problem.tied_targets(0), screen=not insist)
    if not families:
        return "no one rule gives these degrees from k = 0 up"
    posterior = sample(families, problem.options.draws, rng, progress)
    rules = np.array([[draw[name] for name in RULE] for draw in posterior.thinned(_REPLICATES)])
    fitted = raised_to(problem.counts, offset)
    grid = check_grid(fitted, offset) - offset
    grid = grid[grid <= correction.reach]
    grown = np.vstack([grid + offset, correction.grow(rules, lambda k: k.survival(grid))])
    if not insist and not check_grown(fitted, grown).fits:
        return "graphs grown by the corrected rule are unlike this one"
    return Corrected(posterior, correction.n, correction.m, grown, share)
