"""Priors on the parameters of the preference function."""

import math
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, NamedTuple, Self

import numpy as np

from nx_gpa.model.discrete import Floats

DEFAULT_MOST_K0 = 10_000
MOST_K0 = 1_000_000


@dataclass(frozen=True, kw_only=True, repr=False)
class Priors:
    """Priors for `fit_preference`, as frozen scipy distributions.

    Each is cut to its parameter's range. One that is left out keeps its default.

    Parameters
    ----------
    alpha : continuous distribution, optional
        The default is Exponential(1).
    epsilon : continuous distribution, optional
        By default, log epsilon is Normal(0, 2).
    beta : continuous distribution, optional
        By default, log beta is ``log(b(k0) / k0)`` plus Student's t with 3 degrees of freedom.
    k0 : discrete distribution, optional
        Between 1 and 1,000,000. The default is proportional to 1 / k0, from 2 above the lowest
        fitted k to the largest k or 10,000.

    Examples
    --------
    >>> from scipy import stats
    >>> nx_gpa.Priors(alpha=stats.uniform(0, 2), k0=stats.randint(5, 51))
    Priors(alpha=uniform(0, 2), k0=randint(5, 51))
    """

    alpha: Any = None
    epsilon: Any = None
    beta: Any = None
    k0: Any = None

    def __post_init__(self) -> None:
        for name, prior in self.given().items():
            kind, method, example = "continuous", "logpdf", "expon(scale=2)"
            if name == "k0":
                kind, method, example = "discrete", "pmf", "randint(5, 51)"
            if not hasattr(getattr(prior, "dist", None), method):
                raise TypeError(
                    f"the prior on {name} must be a frozen {kind} scipy distribution, such as "
                    f"scipy.stats.{example}; got {prior!r}"
                )
            if not prior.cdf(MOST_K0 if name == "k0" else np.inf) > prior.cdf(0):
                limits = f"from 1 to {MOST_K0:,}" if name == "k0" else "above 0"
                raise ValueError(
                    f"the prior on {name}, {_spell(prior)}, must allow values {limits}"
                )

    @classmethod
    def paper(cls) -> Self:
        """Return the priors of Boughen, Lee and Palacios Ramirez.

        They are Gamma(1, rate 0.01) on alpha, epsilon and beta, and uniform on k0 from 1 to 10,000.
        """
        from scipy import stats

        wide = stats.expon(scale=100)
        return cls(alpha=wide, epsilon=wide, beta=wide, k0=stats.randint(1, DEFAULT_MOST_K0 + 1))

    def given(self) -> dict[str, Any]:
        """Return the priors that are not left to their defaults, by name."""
        priors = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: prior for name, prior in priors.items() if prior is not None}

    def __repr__(self) -> str:
        return f"Priors({', '.join(f'{name}={_spell(p)}' for name, p in self.given().items())})"


def _spell(prior: Any) -> str:
    arguments = [*map(str, prior.args), *(f"{name}={value}" for name, value in prior.kwds.items())]
    return f"{prior.dist.name}({', '.join(arguments)})"


class Density(NamedTuple):
    """A distribution of one coordinate."""

    draw: Callable[[np.random.Generator, int], Floats]
    log: Callable[[Floats], Floats]


def normal(mean: float, sd: float) -> Density:
    constant = math.log(sd * math.sqrt(2 * math.pi))
    return Density(
        lambda rng, size: rng.normal(mean, sd, size),
        lambda x: -(((x - mean) / sd) ** 2) / 2 - constant,
    )


def log_exponential(mean: float) -> Density:
    """Return the distribution of the logarithm of an exponential variable."""
    return Density(
        lambda rng, size: np.log(rng.exponential(mean, size)),
        lambda x: x - np.exp(x) / mean - math.log(mean),
    )


STUDENT_3 = Density(
    lambda rng, size: rng.standard_t(3, size),
    lambda x: math.log(2 / (math.pi * math.sqrt(3))) - 2 * np.log1p(x * x / 3),
)


def log_of(prior: Any) -> Density:
    """Return the distribution of the logarithm of a scipy variable, given that it is positive."""
    mass = prior.sf(0)
    return Density(
        lambda rng, size: np.log(prior.isf(mass * rng.uniform(1e-12, 1 - 1e-12, size))),
        lambda x: prior.logpdf(np.exp(x)) + x - math.log(mass),
    )


def softened(log_density: Density) -> Density:
    """Turn the distribution of log(y) into that of x, where y = log(1 + exp(x))."""

    def draw(rng: np.random.Generator, size: int) -> Floats:
        y = np.exp(log_density.draw(rng, size))
        return y + np.log(-np.expm1(-y))

    def log(x: Floats) -> Floats:
        y = np.logaddexp(0, x)
        return log_density.log(np.log(y)) - np.log(y) + x - y

    return Density(draw, log)


def log_whole(first: int, weights: Floats) -> Density:
    """Return the distribution of log(y), where floor(y) has these weights from `first` on."""
    whole = first + np.arange(len(weights))
    widths, shares = np.log1p(1 / whole), weights / weights.sum()
    with np.errstate(divide="ignore"):
        table = np.concatenate([[-np.inf], np.log(shares / widths), [-np.inf]])

    def draw(rng: np.random.Generator, size: int) -> Floats:
        index = rng.choice(len(whole), size, p=shares)
        return np.log(whole[index]) + widths[index] * rng.uniform(1e-6, 1 - 1e-6, size)

    def log(x: Floats) -> Floats:
        return table[np.clip(np.floor(np.exp(x)) - first + 1, 0, len(table) - 1).astype(int)]

    return Density(draw, log)


def k0_weights(prior: Any, lowest: int, highest: int) -> tuple[int, Floats]:
    """Return the first k0 that the prior allows, and the weights from there on."""
    if prior is None:
        last = max(min(highest, DEFAULT_MOST_K0), lowest + 2)
        return lowest + 2, 1 / np.arange(lowest + 2, last + 1)
    first, last = np.clip(prior.support(), 1, MOST_K0).astype(int)
    weights = prior.pmf(np.arange(first, last + 1))
    return int(first), weights[: np.flatnonzero(weights > 1e-30 * weights.max())[-1] + 1]
