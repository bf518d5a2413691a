"""A proposal for a posterior with a threshold: a Student-t at the mode, for each of its values.

Newton's method finds those modes at a few knots, all in one batch. That takes a tenth of the work
of tempering, which has to discover that the threshold is what separates the modes.
"""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from nx_gpa.inference.posterior import shares_of
from nx_gpa.inference.target import Floats, Target

_KNOTS = 24
_MOST_STEPS = 60
_LEAST_GAIN = 0.02
_LENGTHS = np.array([1.0, 0.4, 0.1, 0.02])
# No coordinate moves further than this in one step, or has a larger standard deviation.
_REACH = 3.0
# Differences are taken over this many standard deviations, so that they see past a small kink.
_PROBE = 0.7
_FIRST_SPREAD = 0.01
# A knot this far behind the best, for each unit that it gained in its last step, is given up.
_HOPELESS = 50.0
# The tails are heavier than a normal's, and the shares more even, to cover what Laplace misses.
_FREEDOM = 4.0
_EVENING = 0.85


@dataclass(frozen=True)
class Slices:
    """Slice i has its last coordinate between two `edges`, and a Student-t for the others."""

    edges: Floats
    shares: Floats
    centres: Floats
    factors: Floats

    def draw(self, rng: np.random.Generator, size: int) -> Floats:
        """Return independent points, one to a row."""
        return self.draw_in(rng.choice(len(self.shares), size, p=self.shares), rng)

    def draw_in(self, rows: NDArray[np.intp], rng: np.random.Generator) -> Floats:
        """Return a point in each of these slices."""
        steps = rng.standard_normal((len(rows), self.centres.shape[1]))
        steps *= np.sqrt(_FREEDOM / rng.chisquare(_FREEDOM, (len(rows), 1)))
        last = self.edges[rows] + np.diff(self.edges)[rows] * rng.uniform(1e-6, 1 - 1e-6, len(rows))
        others = self.centres[rows] + np.einsum("nij,nj->ni", self.factors[rows], steps)
        return np.column_stack([others, last])

    def log_density(self, points: Floats) -> Floats:
        """Return the log density at points that were drawn from it."""
        rows, size = np.searchsorted(self.edges, points[:, -1]) - 1, self.centres.shape[1]
        used, place = np.unique(rows, return_inverse=True)
        offsets = points[:, :-1] - self.centres[rows]
        steps = np.einsum("nij,nj->ni", np.linalg.inv(self.factors[used])[place], offsets)
        scales = np.log(self.shares[used] / np.diff(self.edges)[used])
        scales -= np.linalg.slogdet(self.factors[used])[1] + size / 2 * math.log(math.pi * _FREEDOM)
        scales += math.lgamma((_FREEDOM + size) / 2) - math.lgamma(_FREEDOM / 2)
        return scales[place] - (_FREEDOM + size) / 2 * np.log1p((steps**2).sum(1) / _FREEDOM)


def fit_slices(target: Target, edges: Floats, guesses: Floats) -> Slices:
    """Approximate a posterior, given a guess at the other coordinates for each slice."""
    middles, size = (edges[:-1] + edges[1:]) / 2, guesses.shape[1]
    centres, factors = guesses.copy(), np.tile(_FIRST_SPREAD * np.eye(size), (len(middles), 1, 1))
    knots = np.empty(0, int)
    # The first knots are evenly spread, and the second lie where the posterior then seems to.
    shares = np.diff(edges) / np.ptp(edges)
    for _ in range(2):
        levels = np.linspace(1e-9 if not len(knots) else 0.002, 0.998, _KNOTS)
        new = np.setdiff1d(np.searchsorted(shares.cumsum(), levels), knots)
        new = new if len(knots) else np.union1d(new, len(middles) - 1)
        centres[new], factors[new] = _climb(target, centres[new], factors[new], middles[new])
        knots = np.union1d(knots, new)
        centres = _between(middles, knots, centres)
        factors = _between(middles, knots, factors)
        heights = target.log_densities(np.column_stack([centres, middles]))[1]
        log_masses = heights + np.linalg.slogdet(factors)[1] + np.log(np.diff(edges))
        shares = shares_of(_EVENING * np.nan_to_num(log_masses, neginf=-1e300))
    return Slices(edges, shares, centres, factors)


def _between(middles: Floats, knots: NDArray[np.intp], values: Floats) -> Floats:
    columns = values[knots].reshape(len(knots), -1).T
    filled = [np.interp(middles, middles[knots], column) for column in columns]
    return np.transpose(filled).reshape(values.shape)


def _climb(target: Target, centres: Floats, factors: Floats, last: Floats) -> tuple[Floats, Floats]:
    """Return each slice's mode, and the Cholesky factor of its covariance there."""
    size = centres.shape[1]
    axes = np.eye(size)
    pairs = np.array(list(combinations(range(size), 2)))
    probes = np.vstack([axes, axes[pairs].sum(1)])
    stencil = _PROBE * np.vstack([np.zeros(size), probes, -probes])
    heights, moving = np.full(len(centres), -np.inf), np.arange(len(centres))

    def evaluate(points: Floats) -> Floats:
        flat = np.column_stack([points.reshape(-1, size), last[moving].repeat(points.shape[1])])
        return np.maximum(target.log_densities(flat)[1], -1e30).reshape(points.shape[:2])

    for _ in range(_MOST_STEPS):
        if not len(moving):
            break
        centre, factor = centres[moving], factors[moving]
        values = evaluate(centre[:, None] + stencil @ factor.transpose(0, 2, 1))
        ahead, behind = np.split(values[:, 1:] - values[:, :1], 2, axis=1)
        gradient, bends = (ahead - behind)[:, :size] / (2 * _PROBE), -(ahead + behind) / _PROBE**2
        curvature = bends[:, :size, None] * axes
        mixed = (bends[:, size:] - bends[:, pairs].sum(2)) / 2
        curvature[:, pairs[:, 0], pairs[:, 1]] = curvature[:, pairs[:, 1], pairs[:, 0]] = mixed
        # The floor lets the spread grow by only so much at a step, and a saddle counts as a peak.
        sharpness, directions = np.linalg.eigh(curvature)
        sharpness = np.clip(np.abs(sharpness), 1 / 25, 1e6)
        root = directions / np.sqrt(sharpness[:, None])
        spread = factor @ root
        step = np.einsum("nij,nkj,nk->ni", spread, root, gradient)
        step /= np.maximum(np.abs(step).max(1, keepdims=True) / _REACH, 1)
        tried = centre[:, None] + np.append(_LENGTHS, 0)[:, None] * step[:, None]
        reached = np.column_stack([evaluate(tried[:, :-1]), values[:, 0]])
        centres[moving] = tried[np.arange(len(moving)), reached.argmax(1)]
        spread /= np.maximum(np.linalg.norm(spread, axis=1, keepdims=True) / _REACH, 1)
        factors[moving] = _triangular(spread)
        heights[moving], gains = reached.max(1), reached.max(1) - values[:, 0]
        is_settled = (gains < _LEAST_GAIN) & (np.abs(np.log(sharpness)).max(1) < 1.5)
        is_hopeless = heights[moving] + _HOPELESS * (1 + gains) < heights.max()
        moving = moving[~is_settled & ~is_hopeless]
    return centres, factors


def _triangular(roots: Floats) -> Floats:
    """Return the Cholesky factor of each root times its transpose, without forming that."""
    lower = np.linalg.qr(roots.transpose(0, 2, 1)).R.transpose(0, 2, 1)
    return lower * np.sign(np.diagonal(lower, axis1=1, axis2=2))[:, None]
