"""Finding every mode: populations tempered from a wide start to the posterior."""

from typing import NamedTuple

import numpy as np

from nx_gpa.inference.target import Floats, Target, log_mean_exp, soften

_KEPT_ESS = 0.5
_SETTLED = 0.4
_MOST_STAGES = 300
_MOST_CLIMBS = 30
_CLEAR_RISE = 0.5


class Islands(NamedTuple):
    """Posterior samples from slices of the last coordinate, and the rough log mass of each.

    Two islands can end on one mode, so the evidence is good only to a log unit or two.
    """

    points: Floats
    log_masses: Floats

    @property
    def log_evidence(self) -> float:
        return float(np.logaddexp.reduce(self.log_masses))


def temper(target: Target, rng: np.random.Generator, size: int, moves: int) -> Islands:
    """Run sequential Monte Carlo with differential-evolution moves on each island.

    Islands never exchange points, so a mode that is poor at first cannot be crowded out by one
    that is poor in the end.
    """
    if target.dimension == 0:
        return Islands(np.empty((1, size, 0)), target.log_densities(np.empty((1, 0)))[1])
    count = target.islands
    points = target.start(rng, count * size)
    points = points[np.argsort(points[:, -1])]
    cuts = np.concatenate([[-np.inf], points[size::size, -1], [np.inf]])
    shores = np.column_stack([cuts[:-1], cuts[1:]])
    # Two more columns carry each point's log densities along with it.
    crowd = np.column_stack([points, *target.log_densities(points)]).reshape(count, size, -1)
    first_spread = crowd[..., -3].std(1)
    log_masses, left = np.full(count, -np.log(count)), np.ones(count)
    for stage in range(_MOST_STAGES):
        active = np.flatnonzero(left > 0)
        if not active.size:
            break
        with np.errstate(invalid="ignore"):
            gains = np.nan_to_num(
                crowd[active, :, -1] - crowd[active, :, -2], nan=-np.inf, neginf=-np.inf
            )
        step = left[active] if stage == _MOST_STAGES - 1 else soften(gains, _KEPT_ESS, left[active])
        log_weights = step[:, None] * gains
        log_masses[active] += log_mean_exp(log_weights, axis=1)
        left[active] -= step
        alive = np.isfinite(log_masses[active])
        left[active[~alive]] = 0
        active = active[alive]
        crowd[active] = crowd[active[:, None], _resample(log_weights[alive], rng)]
        # One that has settled against a shore must be free to follow its ridge across.
        shores[crowd[..., -3].std(1) < _SETTLED * first_spread] = -np.inf, np.inf
        # A mode can recede along a ridge as it cools. A population that lags is still climbing.
        for _ in range(_MOST_CLIMBS):
            moving, heat = crowd[active], left[active, None]
            before = _height(moving, heat).mean(1)
            for _ in range(moves):
                _move(target, moving, heat, shores[active, :1], shores[active, 1:], rng)
            crowd[active] = moving
            active = active[_height(moving, heat).mean(1) > before + _CLEAR_RISE]
            if not active.size:
                break
    return Islands(crowd[..., :-2], log_masses)


def _height(crowd: Floats, left: Floats) -> Floats:
    """Return the tempered log density of points that carry their two log densities."""
    return left * crowd[..., -2] + (1 - left) * crowd[..., -1]


def _resample(log_weights: Floats, rng: np.random.Generator) -> np.ndarray:
    """Resample each row systematically."""
    rows, size = log_weights.shape
    totals = np.exp(log_weights - log_weights.max(1, keepdims=True)).cumsum(1)
    reached = np.floor(totals / totals[:, -1:] * size + rng.random((rows, 1))).astype(int)
    copies = np.diff(np.minimum(reached, size), axis=1, prepend=0)
    return np.repeat(np.tile(np.arange(size), rows), copies.ravel()).reshape(rows, size)


def _move(
    target: Target, crowd: Floats, left: Floats, low: Floats, high: Floats, rng: np.random.Generator
) -> None:
    """Step each point, in place, along the difference of two others on its island."""
    rows, size, width = crowd.shape
    partners = rng.integers(size, size=(2, rows, size)) + size * np.arange(rows)[:, None]
    first, second = crowd.reshape(-1, width)[:, :-2].take(partners, axis=0)
    # Short steps follow curved ridges; a step of 1 jumps between modes.
    length = np.exp2(np.minimum(rng.uniform(-3, 0.5, (rows, size, 1)), 0))
    noise = rng.standard_normal(first.shape)
    moved = crowd[..., :-2] + length * (first - second) * (1 + 0.05 * noise) + 1e-7 * noise
    inside = np.flatnonzero((low <= moved[..., -1]) & (moved[..., -1] < high))
    proposed = np.full(crowd.shape, -np.inf)
    proposed[..., :-2] = moved
    flat = proposed.reshape(-1, width)
    flat[inside, -2], flat[inside, -1] = target.log_densities(flat.take(inside, axis=0)[:, :-2])
    with np.errstate(invalid="ignore"):
        log_ratio = _height(proposed, left) - _height(crowd, left)
    np.copyto(
        crowd, proposed, where=(-rng.standard_exponential((rows, size)) < log_ratio)[..., None]
    )
