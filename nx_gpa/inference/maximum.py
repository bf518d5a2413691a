"""The largest likelihood that a target allows, for criteria such as BIC."""

import numpy as np

from nx_gpa.inference.target import Floats, Target
from nx_gpa.inference.tempering import temper
from nx_gpa.support.threads import stop_if_cancelled

ISLAND_SIZE = 48
_GENERATIONS = 20
_MOST_ROUNDS = 40
_LEAST_GAIN = 0.002


def maximise(
    target: Target, rng: np.random.Generator, points: Floats | None = None
) -> dict[str, float]:
    """Return the parameters of the largest likelihood within the prior's support.

    Differential evolution climbs on each row of `ISLAND_SIZE` points, such as a fit has drawn.
    Without those, tempering finds the modes.
    """
    if points is None:
        islands = temper(target, rng, ISLAND_SIZE, target.dimension + 1)
        if not np.isfinite(islands.log_evidence):
            raise ValueError("no parameters that the model allows can explain the data")
        points = islands.points[np.isfinite(islands.log_masses)]
    values = _log_likelihood(target, points)
    climbing = np.arange(len(points) if target.dimension else 0)
    for rounds_left in range(_MOST_ROUNDS, 0, -1):
        if not climbing.size:
            break
        crowd, heights = points[climbing], values[climbing]
        for _ in range(_GENERATIONS):
            _evolve(target, crowd, heights, rng)
        # The best point can stand still for a while, so progress is judged by the better half too.
        gains = (np.sort(heights) - np.sort(values[climbing]))[:, ISLAND_SIZE // 2 :].max(1)
        points[climbing], values[climbing] = crowd, heights
        hopeful = heights.max(1) + rounds_left * gains >= values.max()
        climbing = climbing[hopeful & (gains > _LEAST_GAIN)]
    best = points[np.unravel_index(values.argmax(), values.shape)]
    return {name: float(value[0]) for name, value in target.parameters(best[None], rng).items()}


def _log_likelihood(target: Target, points: Floats) -> Floats:
    """Evaluate rows of islands, with -inf outside the prior's support."""
    stop_if_cancelled()
    flat = points.reshape(points.shape[0] * points.shape[1], -1 if target.dimension else 0)
    values = np.full(len(flat), -np.inf)
    with np.errstate(all="ignore"):
        possible = np.isfinite(target.log_priors(flat)[1])
        values[possible] = target.log_likelihood(flat[possible])
    return values.reshape(points.shape[:2])


def _evolve(target: Target, crowd: Floats, heights: Floats, rng: np.random.Generator) -> None:
    """Offer each point a step towards a leader of its island, and take it if it climbs."""
    rows, shape = np.arange(len(crowd))[:, None], heights.shape
    leaders = np.argsort(-heights)[rows, rng.integers(ISLAND_SIZE // 6, size=shape)]
    first, second = crowd[rows, rng.integers(ISLAND_SIZE, size=(2, *shape))]
    length = rng.uniform(0.3, 1.1, (*shape, 1))
    offered = crowd + length * (crowd[rows, leaders] - crowd + first - second)
    values = _log_likelihood(target, offered)
    better = values > heights
    crowd[better], heights[better] = offered[better], values[better]
