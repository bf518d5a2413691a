"""The families of preference functions, as targets for the sampler."""

import copy
import math
from collections.abc import Callable
from typing import Any, Self

import numpy as np

from nx_gpa.inference.target import Target
from nx_gpa.model.discrete import Floats
from nx_gpa.model.exponents import tail_draws
from nx_gpa.model.likelihood import Likelihood
from nx_gpa.model.preference import Linear, Power, PowerLinear, Preference, Uniform
from nx_gpa.snapshot.priors import (
    STUDENT_3,
    Density,
    Priors,
    k0_weights,
    log_exponential,
    log_of,
    log_whole,
    normal,
    softened,
)

RULE = ("alpha", "epsilon", "k0", "beta")

_LEAST_LOG = -200  # A slope that underflowed to 0 would be no power-linear rule.
_LOG_ALPHA = log_exponential(1.0)
_LOG_EPSILON = normal(0.0, 2.0)


def make_rule(alpha: float, epsilon: float, k0: float, beta: float, head: Any = ()) -> Preference:
    """Return the simplest built-in rule with these parameters."""
    if math.isinf(k0):
        return Power(alpha=alpha, epsilon=epsilon, head=head)
    if k0 == 0 and beta == 0:
        return Uniform(head=head)
    if alpha == beta == 1:
        return Linear(epsilon=epsilon, head=head)
    return PowerLinear(alpha=alpha, epsilon=epsilon, k0=int(k0), beta=beta, head=head)


def rule_of(draw: dict[str, float]) -> Preference:
    """Return the preference function that a draw stands for."""
    return make_rule(*(draw[name] for name in RULE))


class Family(Target):
    """A set of rules with a prior. Its coordinates are mostly logarithms of the parameters.

    The sampler starts half from the default prior and half from the user's, so that a very wide
    prior does not hide the plausible rules, nor a narrow one go unvisited.
    """

    def __init__(self, likelihood: Likelihood, priors: Priors, lowest: int, highest: int) -> None:
        self.likelihood, self.priors = likelihood, priors
        self._score: Callable[[Floats], Floats] = likelihood
        self.first_k0, self.k0_weights = k0_weights(priors.k0, lowest, highest)
        self.axes = self._axes()
        self.dimension = len(self.axes)

    def _axes(self) -> list[tuple[Density, Density | None]]:
        """Return the default and the user's density of each log parameter."""
        raise NotImplementedError

    def rules(self, points: Floats) -> Floats:
        """Return alpha, epsilon, k0 and beta for each point."""
        raise NotImplementedError

    def _user(self, name: str) -> Density | None:
        prior = getattr(self.priors, name)
        return None if prior is None else log_of(prior)

    def _shift(self, points: Floats, axis: int) -> Floats | float:
        """Return what to add to a coordinate to get the log of its parameter."""
        return 0.0

    def start(self, rng: np.random.Generator, size: int) -> Floats:
        points = np.zeros((size, self.dimension))
        for axis in sorted(range(self.dimension), key=lambda axis: self.axes[axis][0] is STUDENT_3):
            default, user = self.axes[axis]
            points[:, axis] = default.draw(rng, size)
            if user:
                theirs = user.draw(rng, size) - self._shift(points, axis)
                points[:, axis] = np.where(rng.random(size) < 0.5, theirs, points[:, axis])
        return points

    def log_priors(self, points: Floats) -> tuple[Floats, Floats]:
        log_start, log_prior = np.zeros((2, len(points)))
        for axis, (default, user) in enumerate(self.axes):
            start = prior = default.log(points[:, axis])
            if user:
                prior = user.log(points[:, axis] + self._shift(points, axis))
                start = np.logaddexp(start, prior) - math.log(2)
            log_start += start
            log_prior += prior
        return log_start, log_prior

    def log_likelihood(self, points: Floats) -> Floats:
        return self._score(self.rules(points))

    def scored_by(self, log_likelihood: Callable[[Floats], Floats]) -> Self:
        """Return the same family and prior under another log likelihood of the rules."""
        family = copy.copy(self)
        family._score = lambda rules: np.nan_to_num(
            log_likelihood(rules), nan=-np.inf, neginf=-np.inf
        )
        return family

    def parameters(self, points: Floats, rng: np.random.Generator) -> dict[str, Floats]:
        rules = self.rules(points)
        return self._named(rules, self.likelihood.malthusian(rules, rng), rng)

    def estimate(self, points: Floats, rng: np.random.Generator) -> dict[str, Floats]:
        rules = self.rules(points)
        return self._named(rules, self.likelihood.malthusian(rules), rng)

    def _named(
        self, rules: Floats, malthusian: Floats, rng: np.random.Generator
    ) -> dict[str, Floats]:
        named = dict(zip(RULE, rules.T, strict=True))
        return named | {"malthusian": malthusian} | tail_draws(named["beta"] / malthusian)


def _columns(points: Floats, *values: Any) -> Floats:
    rules = np.empty((len(points), 4))
    for column, value in enumerate(values):
        rules[:, column] = value
    return rules


class PowerLinearFamily(Family):
    """Coordinates: softened alpha, log epsilon, log(beta over b(k0) / k0) and log k0.

    The first is log alpha near 0 and alpha further out, which straightens the ridge along which
    k^alpha and epsilon grow together.
    """

    def _axes(self) -> list[tuple[Density, Density | None]]:
        count = len(self.k0_weights)
        span = math.log((self.first_k0 + count) / self.first_k0)
        self.islands = min(2 + int(span), count)
        default = log_whole(self.first_k0, 1 / (self.first_k0 + np.arange(count)))
        user = None if self.priors.k0 is None else log_whole(self.first_k0, self.k0_weights)
        log_alpha = self._user("alpha")
        return [
            (softened(_LOG_ALPHA), softened(log_alpha) if log_alpha else None),
            (_LOG_EPSILON, self._user("epsilon")),
            (STUDENT_3, self._user("beta")),
            (default, user),
        ]

    def _shift(self, points: Floats, axis: int) -> Floats | float:
        if axis != 2:
            return 0.0
        log_k0 = np.log(np.floor(np.exp(points[:, 3])))
        return np.logaddexp(np.logaddexp(0, points[:, 0]) * log_k0, points[:, 1]) - log_k0

    def rules(self, points: Floats) -> Floats:
        alpha, epsilon, k0 = np.logaddexp(0, points[:, 0]), *np.exp(points[:, [1, 3]]).T
        beta = np.exp(np.maximum(points[:, 2] + self._shift(points, 2), _LEAST_LOG))
        return _columns(points, alpha, epsilon, np.floor(k0), beta)


class LinearFamily(Family):
    """The case alpha = beta = 1, in which k0 does nothing and so follows its prior."""

    def _axes(self) -> list[tuple[Density, Density | None]]:
        return [(_LOG_EPSILON, self._user("epsilon"))]

    def rules(self, points: Floats) -> Floats:
        return _columns(points, 1, np.exp(points[:, 0]), 0, 1)

    def _named(
        self, rules: Floats, malthusian: Floats, rng: np.random.Generator
    ) -> dict[str, Floats]:
        shares = self.k0_weights / self.k0_weights.sum()
        k0 = self.first_k0 + rng.choice(len(shares), len(rules), p=shares)
        return super()._named(rules, malthusian, rng) | {"k0": k0.astype(float)}


class PowerFamily(Family):
    """A power with no bend, and so with alpha at most 1. Coordinates: log alpha, log epsilon."""

    def _axes(self) -> list[tuple[Density, Density | None]]:
        prior = self.priors.alpha
        self._share_allowed = -math.expm1(-1) if prior is None else 1 - prior.sf(1) / prior.sf(0)
        if self._share_allowed <= 0:
            raise ValueError('family="power" needs alpha <= 1, which the prior on alpha rules out')
        return [(_LOG_ALPHA, self._user("alpha")), (_LOG_EPSILON, self._user("epsilon"))]

    def log_priors(self, points: Floats) -> tuple[Floats, Floats]:
        log_start, log_prior = super().log_priors(points)
        return log_start, np.where(
            points[:, 0] < 0, log_prior - math.log(self._share_allowed), -np.inf
        )

    def rules(self, points: Floats) -> Floats:
        return _columns(points, *np.exp(points).T, np.inf, 0)


class UniformFamily(Family):
    """One rule, with nothing to estimate but lambda."""

    def _axes(self) -> list[tuple[Density, Density | None]]:
        return []

    def rules(self, points: Floats) -> Floats:
        return _columns(points, *Uniform().parameters)


FAMILIES: dict[str, type[Family]] = {
    "power-linear": PowerLinearFamily,
    "linear": LinearFamily,
    "power": PowerFamily,
    "uniform": UniformFamily,
}


def family_names(family: str, priors: Priors) -> list[str]:
    """Return the families that a choice stands for."""
    if family != "auto":
        return [family]
    allows_linear = all(prior is None or prior.pdf(1) > 0 for prior in (priors.alpha, priors.beta))
    return ["power-linear", "linear"] if allows_linear else ["power-linear"]
