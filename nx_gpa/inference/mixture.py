"""A mixture of Student-t distributions, fitted to weighted points, to propose from."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from nx_gpa.inference.target import Floats

_FREEDOM = 6.0


@dataclass(frozen=True)
class Mixture:
    """Components with these shares, centres and Cholesky factors of their scale matrices."""

    shares: Floats
    centres: Floats
    factors: Floats

    @classmethod
    def of_groups(cls, points: Floats, membership: Floats, *, padded: bool = False) -> Self:
        """Give each row of weights a component with its moments.

        With `padded`, one that rests on few points is widened, and kept from collapsing.
        """
        sizes = membership.sum(1)
        membership, sizes = membership[sizes > 0], sizes[sizes > 0]
        weights = membership / sizes[:, None]
        # Moments about one origin take a single product of matrices.
        origin = np.average(weights, axis=0, weights=sizes) @ points
        offsets = np.ascontiguousarray((points - origin).T)
        means, dimension = weights @ offsets.T, len(origin)
        products = (offsets[:, None] * offsets).reshape(dimension**2, len(points))
        moments = (weights @ products.T).reshape(len(sizes), dimension, dimension)
        scales = moments - means[:, :, None] * means[:, None]
        if padded:
            few = (weights * weights).sum(1)[:, None, None]
            scales += few * (4 * scales + 0.02 * np.average(scales, axis=0, weights=sizes))
        # This outweighs the rounding in the difference of moments.
        scales += np.eye(dimension) * (1e-7 * scales + 1e-12 * moments + 1e-14)
        return cls(sizes / sizes.sum(), origin + means, np.linalg.cholesky(scales))

    @classmethod
    def fit(cls, points: Floats, weights: Floats, size: int, rng: np.random.Generator) -> Self:
        """Fit by a few rounds of EM, from clusters around randomly chosen points."""
        weights = weights / weights.sum()
        whole = cls.of_groups(points, weights[None])
        white = np.linalg.solve(whole.factors[0], points.T)
        # As in k-means++, seeds favour the outskirts, where a thin branch may need its own part.
        distances, nearest = np.empty((size, len(points))), np.ones(len(points))
        for seed in range(size):
            chances = (np.sqrt(weights) * nearest + 1e-300).cumsum()
            centre = white[:, np.searchsorted(chances, rng.random() * chances[-1]), None]
            distances[seed] = ((white - centre) ** 2).sum(0)
            nearest = np.minimum(nearest, distances[seed]) if seed else distances[0]
        membership = (distances == nearest).astype(float)
        for _ in range(6):
            mixture = cls.of_groups(points, membership * weights, padded=True)
            log_parts = mixture._log_scales()[:, None] - mixture._distances(points) / 2
            membership = np.exp(np.maximum(log_parts - log_parts.max(0), -100))
            membership /= membership.sum(0)
        return cls.of_groups(points, membership * weights, padded=True)

    def widened(self, factor: float) -> Self:
        """Return the mixture with every component this many times as wide."""
        return type(self)(self.shares, self.centres, self.factors * factor)

    def evened(self) -> Self:
        """Return the mixture with the same share for every component."""
        return type(self)(
            np.full(len(self.shares), 1 / len(self.shares)), self.centres, self.factors
        )

    def blended(self, other: Self, share: float) -> Self:
        """Return a mixture that draws from `other` this share of the time."""
        return type(self)(
            np.append(self.shares * (1 - share), other.shares * share),
            np.concatenate([self.centres, other.centres]),
            np.concatenate([self.factors, other.factors]),
        )

    def draw(self, rng: np.random.Generator, size: int) -> Floats:
        """Draw independent points."""
        which = rng.choice(len(self.shares), size, p=self.shares)
        noise = rng.standard_normal((size, self.centres.shape[1]))
        noise /= np.sqrt(rng.chisquare(_FREEDOM, (size, 1)) / _FREEDOM)
        return self.centres[which] + np.einsum("nij,nj->ni", self.factors[which], noise)

    def log_density(self, points: Floats) -> Floats:
        """Return the normalised log density."""
        dimension = points.shape[1]
        power = (_FREEDOM + dimension) / 2
        constant = math.lgamma(power) - math.lgamma(_FREEDOM / 2)
        constant -= dimension / 2 * math.log(_FREEDOM * math.pi)
        parts = self._log_scales()[:, None] - power * np.log(1 + self._distances(points) / _FREEDOM)
        top = parts.max(0)
        return constant + top + np.log(np.exp(parts - top).sum(0))

    def _log_scales(self) -> Floats:
        return np.log(self.shares) - np.log(np.diagonal(self.factors, axis1=1, axis2=2)).sum(1)

    def _distances(self, points: Floats) -> Floats:
        """Return the squared Mahalanobis distance of each point from each component."""
        white = np.linalg.inv(self.factors) @ (
            np.ascontiguousarray(points.T) - self.centres[..., None]
        )
        return np.einsum("cin,cin->cn", white, white)
