"""Preference functions: the weight b(k) of a node that has received k edges."""

import math
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nx_gpa.support.checks import real_number, whole_number


def power_linear(
    k: NDArray[np.float64], alpha: Any, epsilon: Any, k0: Any, beta: Any
) -> NDArray[np.float64]:
    """Evaluate the family that holds every built-in rule. Arguments broadcast."""
    body = np.minimum(k, k0)
    with np.errstate(over="ignore"):
        return np.where(body > 0, body**alpha, 0.0) + epsilon + beta * (k - body)


@dataclass(frozen=True, kw_only=True, repr=False)
class Preference:
    """What the built-in rules share: each is a case of `PowerLinear`."""

    head: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if field.name == "head":
                value = tuple(real_number(f"head[{k}]", b) for k, b in enumerate(value))
            elif field.name == "k0":
                value = whole_number("k0", value, least=1, most=10**15)
            elif field.name == "alpha" and isinstance(self, Power):
                value = real_number("alpha", value)
            else:
                value = real_number(field.name, value, above=0)
            object.__setattr__(self, field.name, value)

    @property
    def parameters(self) -> tuple[float, float, float, float]:
        """alpha, epsilon, k0 and beta of the same rule as a power-linear one."""
        raise NotImplementedError

    @property
    def linear_tail(self) -> tuple[int, float] | None:
        """The k from which the rule is a straight line, and the line's slope; None if never."""
        _, _, k0, beta = self.parameters
        return None if math.isinf(k0) else (max(int(k0), len(self.head)), beta)

    def __call__(self, k: ArrayLike) -> Any:
        """Return b(k), for a number or an array of received edges."""
        received = np.asarray(k, dtype=float)
        if received.size and not received.min() >= 0:
            raise ValueError(
                f"k counts received edges, so must be at least 0; got {received.min()}"
            )
        weights = power_linear(received, *self.parameters)
        if self.head:
            listed = np.take(self.head, np.minimum(received, len(self.head) - 1).astype(int))
            weights = np.where(received < len(self.head), listed, weights)
        return weights[()]

    def __repr__(self) -> str:
        shown = [f.name for f in fields(self) if f.name != "head"] + ["head"] * bool(self.head)
        return f"{type(self).__name__}({', '.join(f'{n}={getattr(self, n)!r}' for n in shown)})"


@dataclass(frozen=True, kw_only=True, repr=False)
class PowerLinear(Preference):
    """A power of k that bends into a straight line.

    ``b(k) = k**alpha + epsilon`` up to `k0`, and ``b(k0) + beta * (k - k0)`` beyond, where k is
    the number of edges that a node has received.

    Parameters
    ----------
    alpha : float
        The power below the bend, greater than 0. It is not the tail exponent.
    epsilon : float
        b(0), greater than 0.
    k0 : int
        Where the rule bends, at least 1.
    beta : float
        The slope above the bend, greater than 0.
    head : tuple of float, optional
        Weights that replace b(0), b(1) and so on. Every built-in rule takes it; a fit uses it for
        the degrees below its `min_degree`.

    Examples
    --------
    >>> b = nx_gpa.PowerLinear(alpha=0.5, epsilon=1, k0=16, beta=0.25)
    >>> b([0, 4, 16, 20])
    array([1., 3., 5., 6.])
    """

    alpha: float
    epsilon: float
    k0: int
    beta: float

    @property
    def parameters(self) -> tuple[float, float, float, float]:
        return self.alpha, self.epsilon, self.k0, self.beta


@dataclass(frozen=True, kw_only=True, repr=False)
class Power(Preference):
    """``b(k) = k**alpha + epsilon``: a light tail for alpha < 1, winner takes all for alpha > 1.

    Parameters
    ----------
    alpha : float
        At least 0. With 0, every node has the same weight, as in igraph.
    epsilon : float
        Greater than 0.

    Examples
    --------
    >>> nx_gpa.Power(alpha=0.5, epsilon=1)([0, 9])
    array([1., 4.])
    """

    alpha: float
    epsilon: float

    @property
    def parameters(self) -> tuple[float, float, float, float]:
        if self.alpha == 0:
            return 0.0, 1 + self.epsilon, 0, 0.0
        if self.alpha == 1:
            return 1.0, self.epsilon, 0, 1.0
        return self.alpha, self.epsilon, math.inf, 0.0


@dataclass(frozen=True, kw_only=True, repr=False)
class Linear(Preference):
    """``b(k) = k + epsilon``. With epsilon = m this is the Barabási-Albert model.

    Parameters
    ----------
    epsilon : float
        b(0), greater than 0.

    Examples
    --------
    >>> nx_gpa.Linear(epsilon=3)([0, 9])
    array([ 3., 12.])
    """

    epsilon: float

    @property
    def parameters(self) -> tuple[float, float, float, float]:
        return 1.0, self.epsilon, 0, 1.0


@dataclass(frozen=True, kw_only=True, repr=False)
class Uniform(Preference):
    """``b(k) = 1``: every node is as likely as any other, and degrees are geometric.

    Examples
    --------
    >>> nx_gpa.Uniform()([0, 9])
    array([1., 1.])
    """

    @property
    def parameters(self) -> tuple[float, float, float, float]:
        return 0.0, 1.0, 0, 0.0
