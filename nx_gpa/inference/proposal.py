"""Warm-up: learning a proposal that is close to the posterior everywhere."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nx_gpa.inference.mixture import Mixture
from nx_gpa.inference.target import Floats, Proposer, Target, log_mean_exp, soften
from nx_gpa.inference.tempering import Islands, temper

# Tempering gets the mass of an island right to a few log units, so none within this is written off.
_CONTENDING = 20.0
_SCOUTING_ROUNDS = 3
_BATCH = 2000
# Adapting a mixture seldom does better than this.
_GOOD_EFFICIENCY = 0.55
# The first round aims at a flattened posterior, which stays on as the proposal's heavy tail.
_FLATTENING = 0.25


class Sample(NamedTuple):
    """Points drawn from a proposal, with their log densities and log importance weights."""

    points: Floats
    log_start: Floats
    log_posterior: Floats
    log_weights: Floats

    @property
    def log_evidence(self) -> float:
        return float(log_mean_exp(self.log_weights))

    @property
    def efficiency(self) -> float:
        """The effective share of the points."""
        return float(np.exp(2 * self.log_evidence - log_mean_exp(2 * self.log_weights)))

    def pick(self, count: int, rng: np.random.Generator) -> NDArray[np.int64]:
        """Return rows drawn by weight, with the weights evened out if a few would take all."""
        chances = _evened(self.log_weights)
        return rng.choice(len(chances), count, p=chances / chances.sum())


class Proposal(NamedTuple):
    """A mixture to draw from, and a sample that shows how well it does."""

    mixture: Proposer
    trial: Sample


def propose(target: Target, mixture: Proposer, rng: np.random.Generator, size: int) -> Sample:
    """Draw and weigh points, in batches small enough for the cache and for Ctrl-C."""
    points = mixture.draw(rng, size)
    batches = np.array_split(points, -(-size // _BATCH))
    log_start, log_posterior = np.hstack([target.log_densities(batch) for batch in batches])
    log_proposal = np.concatenate([mixture.log_density(batch) for batch in batches])
    return Sample(points, log_start, log_posterior, log_posterior - log_proposal)


def warm_up(target: Target, rng: np.random.Generator, effort: int) -> Proposal:
    """Find the modes, then adapt a mixture to them. A first effort trusts the target's guess."""
    if effort == 1 and (approximation := target.approximation()):
        trial = propose(target, approximation, rng, 2 * _BATCH)
        if trial.efficiency >= _GOOD_EFFICIENCY:
            return Proposal(approximation, trial)
        return adapt(target, _refit([trial], 1.0, target.dimension, rng), rng, effort, scouts=False)
    islands = temper(target, rng, size=48 * effort, moves=2 * target.dimension)
    if not np.isfinite(islands.log_evidence):
        raise ValueError(
            "no parameters that the priors allow can explain the data; widen the priors"
        )
    return proposal_from(islands, target, rng, effort)


def proposal_from(
    islands: Islands, target: Target, rng: np.random.Generator, effort: int
) -> Proposal:
    """Adapt a mixture to the modes that tempering found."""
    mixture = _cover(islands)
    if target.dimension == 0:
        return Proposal(mixture, propose(target, mixture, rng, 1))
    return adapt(target, mixture.widened(1.3), rng, effort)


def adapt(
    target: Target, first: Mixture, rng: np.random.Generator, effort: int, *, scouts: bool = True
) -> Proposal:
    """Refit a mixture to its own importance samples until it is good, or stops improving."""
    size = 500 * target.dimension * effort
    components = min(target.dimension**2 * effort, 48)
    samples = [propose(target, first.blended(first.widened(2), 0.5), rng, size)]
    wide = _refit(samples, _FLATTENING, components, rng).blended(first, 0.3)
    samples.append(propose(target, wide, rng, size))
    scouting = _SCOUTING_ROUNDS if scouts and target.islands > 1 else 0
    for round_ in range(scouting + 4 + 2 * effort):
        mixture = _refit(samples, 1.0, components, rng)
        if 0 < round_ <= scouting:
            found = _scout(target, samples[-1], rng)
            mixture = mixture.blended(
                Mixture.fit(found, np.ones(size), components, rng).evened(), 0.5
            )
        mixture = mixture.blended(wide, 0.12)
        samples.append(propose(target, mixture, rng, size))
        if round_ > scouting and samples[-1].efficiency > 0.45 - 0.05 * (round_ - scouting):
            break
    return Proposal(mixture, samples[-1])


def _scout(target: Target, sample: Sample, rng: np.random.Generator) -> Floats:
    """Move posterior points by long Metropolis jumps along one coordinate at a time.

    Where a parameter stops mattering, the posterior grows a thin branch along its axis, at right
    angles to the main ridge. No mixture fitted to that ridge would propose there.
    """
    size = len(sample.points)
    rows = sample.pick(size, rng)
    points, log_posterior = sample.points[rows], sample.log_posterior[rows]
    for axis in range(target.dimension):
        proposed = points.copy()
        proposed[:, axis] += rng.standard_normal(size)
        log_proposed = target.log_densities(proposed)[1]
        accepted = log_proposed + rng.standard_exponential(size) > log_posterior
        points[accepted], log_posterior[accepted] = proposed[accepted], log_proposed[accepted]
    return points


def _refit(
    samples: list[Sample], power: float, components: int, rng: np.random.Generator
) -> Mixture:
    """Fit a mixture to the posterior, tempered to this power."""
    # Earlier, poorer proposals still count: their heaviest points mark what is being missed.
    points, log_start, log_posterior, log_weights = map(
        np.concatenate, zip(*samples[-3:], strict=True)
    )
    possible = np.isfinite(log_posterior)
    points = points[possible]
    log_weights = log_weights[possible] + (1 - power) * (
        log_start[possible] - log_posterior[possible]
    )
    weights = _evened(log_weights)
    chance = np.minimum(weights / weights.mean() / 2, 1)
    kept = rng.random(len(weights)) < chance
    return Mixture.fit(points[kept], weights[kept] / chance[kept], components, rng)


def _evened(log_weights: Floats) -> Floats:
    return np.exp(soften(log_weights, 0.1) * (log_weights - log_weights.max()))


def _cover(islands: Islands) -> Mixture:
    """Give each contending island a component, with more than its share if that is small."""
    behind = islands.log_masses.max() - islands.log_masses
    contending = behind < _CONTENDING
    points = islands.points[contending]
    count, size, dimension = points.shape
    membership = np.diag(np.exp(-behind[contending] / 6)).repeat(size, axis=1)
    return Mixture.of_groups(points.reshape(count * size, dimension), membership)
