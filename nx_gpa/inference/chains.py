"""Metropolis-Hastings chains on frozen proposals, averaged over targets by their evidence."""

import math
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from nx_gpa.inference.diagnostics import diagnose
from nx_gpa.inference.mixture import Mixture
from nx_gpa.inference.posterior import Posterior, shares_of
from nx_gpa.inference.proposal import Proposal, Sample, adapt, propose, warm_up
from nx_gpa.inference.target import Floats, Target, log_mean_exp
from nx_gpa.support.progress import Progress
from nx_gpa.support.threads import run_jobs

# Chains can show a missed mode only if they could disagree, so they come from separate warm-ups.
_WARM_UPS = 2
_CHAINS_EACH = 2
CHAINS = _WARM_UPS * _CHAINS_EACH
_EFFORTS = (1, 2, 3, 4)
_MOST_THINNING = 12


class _Run(NamedTuple):
    """The chains from one warm-up on one target."""

    proposal: Proposal
    points: Floats
    log_posterior: Floats
    log_evidence: float


def chain_length(draws: int) -> int:
    """Return how long each chain must be to give this many draws in all."""
    return -(-draws // CHAINS)


def sample(
    targets: Mapping[str, Target], draws: int, rng: np.random.Generator, progress: Progress
) -> Posterior:
    """Draw from the average of `targets` at even prior odds, working until the chains agree."""
    length = chain_length(draws)
    earlier: dict[str, list[_Run]] = {name: [] for name in targets}
    for effort in _EFFORTS:
        jobs = [
            partial(_run, target, earlier[name], length, effort, stream)
            for name, target in targets.items()
            for stream in rng.spawn(_WARM_UPS)
        ]
        results = iter(run_jobs(jobs, progress))
        earlier = {name: [next(results) for _ in range(_WARM_UPS)] for name in targets}
        posterior = _combine(targets, earlier, rng)
        if posterior.diagnostics.converged:
            break
    return posterior


def _run(
    target: Target, earlier: list[_Run], length: int, effort: int, rng: np.random.Generator
) -> _Run:
    proposal = _proposal(target, earlier, effort, rng)
    # Short chains are cheap, and need nearly independent draws to pass the same test of R-hat.
    thinning = math.ceil(effort * min(1.2 / proposal.trial.efficiency, _MOST_THINNING))
    thinning *= math.ceil(1000 / length)
    burn_in = 50 * thinning
    steps = burn_in + length * thinning
    offered = propose(target, proposal.mixture, rng, _CHAINS_EACH * steps)
    visited = np.array(
        [
            _chain(offered, chain * steps, steps, rng)[burn_in::thinning]
            for chain in range(_CHAINS_EACH)
        ]
    )
    return _Run(
        proposal, offered.points[visited], offered.log_posterior[visited], offered.log_evidence
    )


def _proposal(
    target: Target, earlier: list[_Run], effort: int, rng: np.random.Generator
) -> Proposal:
    if effort == 2 and target.approximation():
        # Its modes are known, so the chains stuck in some thin tail. Their points show where.
        points = np.concatenate([run.points for run in earlier], axis=None).reshape(
            -1, target.dimension
        )
        return adapt(
            target, Mixture.fit(points, np.ones(len(points)), target.dimension, rng), rng, 1
        )
    proposal = warm_up(target, rng, effort)
    proposers = [each.proposal.mixture for each in earlier] + [proposal.mixture]
    mixtures = [each for each in proposers if isinstance(each, Mixture)]
    if earlier and len(mixtures) > 1 and target.dimension:
        # A mode that any earlier warm-up found must not be lost again.
        known = mixtures[0].blended(mixtures[-2], 0.5)
        proposal = adapt(target, mixtures[-1].blended(known, 0.5), rng, effort)
    return proposal


def _chain(offered: Sample, first: int, steps: int, rng: np.random.Generator) -> list[int]:
    """Return the states of an independence sampler that is offered these points in turn."""
    log_weights = offered.log_weights[first : first + steps]
    bars = (log_weights + rng.standard_exponential(steps)).tolist()
    state, current, states = first, -math.inf, []
    for index, (log_weight, bar) in enumerate(zip(log_weights.tolist(), bars, strict=True), first):
        if bar > current:
            state, current = index, log_weight
        states.append(state)
    return states


def _combine(
    targets: Mapping[str, Target], runs: dict[str, list[_Run]], rng: np.random.Generator
) -> Posterior:
    """Take each draw from one target, at the odds that its own warm-up found."""
    points = {name: np.concatenate([run.points for run in runs[name]]) for name in targets}
    shape = next(iter(points.values())).shape[:2]
    chosen = np.concatenate(
        [
            rng.choice(
                len(targets),
                shape[0] * shape[1] // _WARM_UPS,
                p=shares_of([run.log_evidence for run in side]),
            )
            for side in zip(*runs.values(), strict=True)
        ]
    )
    draws: dict[str, Floats] = {}
    log_evidences = {}
    for index, (name, target) in enumerate(targets.items()):
        points[name] = flat = points[name].reshape(len(chosen), target.dimension)
        for quantity, values in target.parameters(flat[chosen == index], rng).items():
            draws.setdefault(quantity, np.empty(shape)).reshape(-1)[chosen == index] = values
        evidences = [run.log_evidence for run in runs[name]]
        log_evidences[name] = float(np.logaddexp.reduce(evidences) - math.log(_WARM_UPS))
    likeliest = max(log_evidences, key=log_evidences.__getitem__)
    best = np.concatenate([run.log_posterior for run in runs[likeliest]]).argmax()
    estimate = targets[likeliest].estimate(points[likeliest][[best]], rng)
    evidences = list(log_evidences.values())
    return Posterior(
        draws=draws,
        estimate={name: float(values[0]) for name, values in estimate.items()},
        families=dict(zip(targets, shares_of(evidences).tolist(), strict=True)),
        log_evidence=float(log_mean_exp(np.array(evidences))),
        diagnostics=diagnose(draws),
    )
