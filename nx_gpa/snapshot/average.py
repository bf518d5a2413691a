"""The average over every rule and every start, weighed by evidence, from which the tail is read."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nx_gpa.inference.diagnostics import diagnose
from nx_gpa.inference.posterior import Posterior, evenly_spaced, shares_of
from nx_gpa.inference.proposal import proposal_from
from nx_gpa.inference.tempering import Islands
from nx_gpa.model.discrete import Floats
from nx_gpa.model.exponents import tail_draws
from nx_gpa.snapshot.data import has_whole_edges_per_node
from nx_gpa.snapshot.low_degrees import Starts, free_log_evidence
from nx_gpa.snapshot.problem import PreferenceProblem
from nx_gpa.snapshot.smooth import SmoothRule
from nx_gpa.snapshot.survival import KEPT_DRAWS, SurvivalDraws
from nx_gpa.snapshot.zipf import ZipfRule
from nx_gpa.support.progress import Progress
from nx_gpa.support.threads import run_jobs

# Prior chances. The smooth rule, which real networks mostly need, has half. The paper's family
# shares its own evenly with its linear case.
SMOOTH_CHANCE, PAPER_CHANCE = 0.5, 0.44
# These only have to widen the interval where a line fits as well as they do. With more, they blur
# the xi of linear rules. Zipf's law shifted is a line but for a small term, and is counted as one.
ZIPF_CHANCE, SHIFTED_ZIPF_CHANCE = 0.02, 0.04
# Each later start is this much less likely beforehand, as it leaves more degrees unexplained.
_START_DISCOUNT = 0.5
# A start that a quick run gives less weight than this cannot move the end of a 95% interval.
_LEAST_SHARE = 0.003
_BLOCK = 5000  # Draws at a time, which bounds the memory.

Positions = NDArray[np.int64]
# Given places among the draws, returns xi and a row of falls for each.
Draw = Callable[[Positions, np.random.Generator], tuple[Floats, Floats]]


class Candidate(NamedTuple):
    """One way to explain all the nodes: its log prior and evidence, and its families' shares."""

    log_weight: float
    families: dict[str, float]
    draw: Draw


def weigh(
    problem: PreferenceProblem,
    paper: Posterior,
    starts: Starts,
    smooth: SmoothRule,
    rng: np.random.Generator,
    progress: Progress,
) -> tuple[Posterior, SurvivalDraws]:
    """Return `paper` with its tail and evidence taken from the whole average, and the survival."""
    log_priors = _log_start_priors(problem.starts, PAPER_CHANCE)
    flat = {name: values.ravel() for name, values in paper.draws.items()}
    shifted_name = "linear" if "linear" in paper.families else "zipf"
    candidates = [
        Candidate(
            log_priors[starts.chosen] + paper.log_evidence,
            paper.families,
            lambda at, _: _parametric(problem, starts.chosen, {n: v[at] for n, v in flat.items()}),
        ),
        _candidate("smooth", smooth, math.log(SMOOTH_CHANCE)),
        _candidate(shifted_name, ZipfRule(smooth.bins), math.log(SHIFTED_ZIPF_CHANCE)),
        *_zipf_candidates(problem),
    ]
    least = np.logaddexp.reduce([each.log_weight for each in candidates]) + math.log(_LEAST_SHARE)
    jobs = []
    for start, runs in starts.quick_runs.items():
        rest = log_priors[start] - math.log(len(runs)) + free_log_evidence(problem.received, start)
        jobs += [
            partial(_other_start, problem, start, family, run, rest, *rng.spawn(1))
            for family, run in runs.items()
            if start != starts.chosen and rest + run.log_evidence > least
        ]
    candidates += run_jobs(jobs, progress)

    log_weights = [each.log_weight for each in candidates]
    families: dict[str, float] = {}
    for candidate, share in zip(candidates, shares_of(log_weights).tolist(), strict=True):
        for name, part in candidate.families.items():
            families[name] = families.get(name, 0.0) + share * part
    xi, survival = draw_from(candidates, problem, paper.draws["xi"].shape, rng)
    log_evidence = float(np.logaddexp.reduce(log_weights))
    return replace(_with_xi(paper, xi), families=families, log_evidence=log_evidence), survival


def draw_alone(
    smooth: SmoothRule, problem: PreferenceProblem, shape: tuple[int, ...], rng: np.random.Generator
) -> tuple[Floats, SurvivalDraws]:
    """Return draws of xi and of the survival under the smooth rule alone."""
    return draw_from([_candidate("smooth", smooth, 0.0)], problem, shape, rng)


def draw_from(
    candidates: list[Candidate],
    problem: PreferenceProblem,
    shape: tuple[int, ...],
    rng: np.random.Generator,
) -> tuple[Floats, SurvivalDraws]:
    """Return draws of xi in this shape, and the survival of some of them."""
    size, bins = math.prod(shape), problem.bins
    chosen = rng.choice(len(candidates), size, p=shares_of([c.log_weight for c in candidates]))
    kept = np.zeros(size, bool)
    kept[evenly_spaced(np.arange(size), KEPT_DRAWS)] = True
    xi, falls, row = np.empty(size), np.empty((kept.sum(), len(bins.widths))), kept.cumsum() - 1
    for index in np.unique(chosen):
        positions = np.flatnonzero(chosen == index)
        for at in np.array_split(positions, -(-len(positions) // _BLOCK)):
            xi[at], upper_falls = candidates[index].draw(at, rng)
            falls[row[at[kept[at]]]] = bins.with_observed_below(upper_falls[kept[at]], rng)
    return xi.reshape(shape), SurvivalDraws.of_falls(bins.edges + problem.offset, falls)


def _with_xi(posterior: Posterior, xi: Floats) -> Posterior:
    """Return the posterior with other draws of the tail."""
    tail = tail_draws(xi)
    old, new = posterior.diagnostics, diagnose(tail)
    diagnostics = replace(old, r_hat=old.r_hat | new.r_hat, ess=old.ess | new.ess)
    return replace(posterior, draws=posterior.draws | tail, diagnostics=diagnostics)


def _log_start_priors(starts: list[int], chance: float) -> dict[int, float]:
    logs = math.log(_START_DISCOUNT) * np.arange(len(starts))
    logs += math.log(chance) - np.logaddexp.reduce(logs)
    return dict(zip(starts, logs.tolist(), strict=True))


def _candidate(name: str, rule: SmoothRule | ZipfRule, log_prior: float) -> Candidate:
    below = free_log_evidence(rule.bins.received, int(rule.bins.edges[0]))
    log_weight = log_prior + rule.log_evidence + below
    return Candidate(log_weight, {name: 1.0}, lambda at, rng: rule.draw(len(at), rng))


def _zipf_candidates(problem: PreferenceProblem) -> Iterator[Candidate]:
    """Yield Zipf's law from each start, but for degree 0, where it has no value.

    It has no reason to give a whole number of edges per node. Where the data do, it is left out, as
    its single parameter would beat the linear rule that grew a small, dense graph.
    """
    if problem.counts.directed is not None and has_whole_edges_per_node(problem.received):
        return
    starts = [start for start in problem.starts if start + problem.offset > 0]
    for start, log_prior in _log_start_priors(starts, ZIPF_CHANCE).items():
        rule = ZipfRule(problem.bins.starting_at(start), problem.offset)
        yield _candidate("zipf", rule, log_prior)


def _parametric(
    problem: PreferenceProblem, start: int, draws: dict[str, Floats]
) -> tuple[Floats, Floats]:
    bins = problem.bins.starting_at(start)
    return draws["xi"], bins.parametric_falls(draws)


def _other_start(
    problem: PreferenceProblem,
    start: int,
    family: str,
    quick_run: Islands,
    log_rest: float,
    rng: np.random.Generator,
) -> Candidate:
    """Fit one of the paper's families from a start that was not chosen, by importance sampling.

    `log_rest` is the rest of its log weight: its prior, and the evidence of the lower degrees.
    """
    target = problem.targets(start)[family]
    trial = proposal_from(quick_run, target, rng, 1).trial

    def draw(at: Positions, rng: np.random.Generator) -> tuple[Floats, Floats]:
        points = trial.points[trial.pick(len(at), rng)]
        return _parametric(problem, start, target.parameters(points, rng))

    return Candidate(log_rest + trial.log_evidence, {family: 1.0}, draw)
