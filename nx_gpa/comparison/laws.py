"""The power law and its classical rivals, fitted to counts by maximum likelihood."""

import itertools
import math
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from scipy import optimize, special

from nx_gpa.comparison.power_law import tail_from
from nx_gpa.data.counts import DegreeCounts
from nx_gpa.model.discrete import DiscreteLaw, Floats

_TERMS = np.arange(64.0)
_STEP = 0.25
_ABSCISSAE = np.exp(np.arange(-32, 40, _STEP))
# A search groups degrees within this share of each other, but into no fewer groups than this.
_CLOSE, _FEWEST_GROUPS = 0.002, 2000
_HALF_CHI_SQUARED_95 = 1.920729410347062


def log_likelihood(law: DiscreteLaw, nodes: DegreeCounts) -> float:
    """Return the log likelihood of these nodes' degrees."""
    return float(law.logpmf(nodes.degrees) @ nodes.counts)


def _thinned(nodes: DegreeCounts) -> DegreeCounts:
    """Move close degrees to their mean, which changes a smooth law's fit only in second order."""
    k, counts = nodes.degrees, nodes.counts.astype(float)
    by_ratio, by_rank = np.log(k) // _CLOSE, np.arange(len(k)) * _FEWEST_GROUPS // len(k)
    starts = np.flatnonzero(np.diff(by_ratio + by_rank, prepend=-1))
    totals = np.add.reduceat(counts, starts)
    return DegreeCounts(np.rint(np.add.reduceat(k * counts, starts) / totals), totals)


class ClassicalLaw(DiscreteLaw):
    """A law with one or two parameters, which are sought within `box` on coordinates of its own."""

    box: ClassVar[list[tuple[float, float]]]

    @classmethod
    def at(cls, point: Floats, lowest: int) -> Self:
        """Return the law at these coordinates."""
        raise NotImplementedError

    @classmethod
    def fitted_to(cls, nodes: DegreeCounts, lowest: int) -> Self:
        """Return the likeliest law from `lowest` up, at a cost that ignores the number of nodes."""
        nodes = _thinned(nodes)

        def cost(point: Floats) -> float:
            return min(1e300, -log_likelihood(cls.at(point, lowest), nodes))

        # Each rival flattens into the power law at one side of its box, so a grid picks the start.
        grid = np.array(list(itertools.product(*(np.linspace(*ends, 9)[1:-1] for ends in cls.box))))
        with np.errstate(all="ignore"):
            point = min(grid, key=cost)
            for width in (1.0, 0.3, 0.1):  # A fresh simplex frees one that has stuck to a wall.
                inward = np.where(point < np.mean(cls.box, axis=1), width, -width)
                options = {
                    "initial_simplex": np.vstack([point, point + np.diag(inward)]),
                    "fatol": 1e-4,
                    "xatol": 1e-3,
                }
                point = optimize.minimize(
                    cost, point, method="Nelder-Mead", bounds=cls.box, options=options
                ).x
        return cls.at(point, lowest)


class _Polylog(ClassicalLaw):
    """The pmf is proportional to ``k**-exponent * exp(-rate * k)``."""

    _shape: Any

    def _log_weight(self, k: Any, past: Any) -> Floats:
        """Return the log of the weight of k + `past` over that of k."""
        exponent, rate = self._shape
        return -exponent * np.log1p(past / k) - rate * past

    def _log_sum(self, k: Floats) -> Floats:
        """Return the log of the weights' sum from k on, over the weight of k.

        Terms are added until Euler-Maclaurin is exact to rounding or the rest is negligible.
        """
        exponent, rate = self._shape
        far = k + len(_TERMS)
        integral = far / (exponent - 1) if not rate else np.zeros(len(k))
        if rate:  # The trapezoid rule in log t, on an integral that is scaled to have no pole.
            t = _ABSCISSAE / ((1 + exponent) / far + rate)[:, None]
            integral = _STEP * (t * np.exp(self._log_weight(far[:, None], t))).sum(1)
        slope = exponent / far + rate
        third = slope**3 + (3 * slope + 2 / far) * exponent / far / far
        rest = (integral + 1 / 2 + slope / 12 - third / 720) * np.exp(
            self._log_weight(k, len(_TERMS))
        )
        return np.log(np.exp(self._log_weight(k[:, None], _TERMS)).sum(1) + rest)

    def _logpmf(self, k: Floats) -> Floats:
        total = self._log_sum(np.array([float(self.lowest)]))
        return self._log_weight(self.lowest, k - self.lowest) - total

    def _logsf(self, k: Floats) -> Floats:
        blocks = np.array_split(k + 1, len(k) // 4096 + 1)
        return self._logpmf(k + 1) + np.concatenate([self._log_sum(block) for block in blocks])


@dataclass(frozen=True)
class PowerLaw(_Polylog):
    """The pmf is proportional to ``k**-gamma``, from `lowest` up."""

    gamma: float
    lowest: int = 1

    @property
    def _shape(self) -> tuple[float, float]:
        return self.gamma, 0.0

    @classmethod
    def fitted_to(cls, nodes: DegreeCounts, lowest: int) -> Self:
        return cls(tail_from(lowest, nodes.degrees, nodes.counts).gamma, lowest)

    def interval(self, nodes: DegreeCounts) -> tuple[float, float]:
        """Return the 95% likelihood-ratio interval of gamma, if this is the likeliest law."""
        level = log_likelihood(self, nodes) - _HALF_CHI_SQUARED_95
        centre = math.log(self.gamma - 1)

        def excess(x: float) -> float:
            return log_likelihood(PowerLaw(1 + math.exp(x), self.lowest), nodes) - level

        lower, upper = (optimize.brentq(excess, centre, centre + side) for side in (-5, 5))
        return 1 + math.exp(lower), 1 + math.exp(upper)


@dataclass(frozen=True)
class TruncatedPowerLaw(_Polylog):
    """The pmf is proportional to ``k**-exponent * exp(-rate * k)``, where exponent >= 0."""

    exponent: float
    rate: float
    lowest: int = 1
    box: ClassVar = [(0.0, 4.0), (-30.0, 3.0)]

    @property
    def _shape(self) -> tuple[float, float]:
        return self.exponent, self.rate

    @classmethod
    def at(cls, point: Floats, lowest: int) -> Self:
        return cls(math.expm1(point[0]), math.exp(point[1]), lowest)


class _Rounded(ClassicalLaw):
    """A continuous law above `lowest` - 1/2, rounded to the nearest whole number."""

    def _fall(self, start: Any, width: Floats) -> Floats:
        """Return the fall of the log survival from x = `start` to `start` times exp(`width`)."""
        raise NotImplementedError

    def _logsf(self, k: Floats) -> Floats:
        edge = self.lowest - 0.5
        return -self._fall(edge, np.log1p((k + 1 - self.lowest) / edge))

    def _logpmf(self, k: Floats) -> Floats:
        return self._logsf(k - 1) + np.log(-np.expm1(-self._fall(k - 0.5, np.log1p(1 / (k - 0.5)))))


@dataclass(frozen=True)
class Lognormal(_Rounded):
    """A rounded variable whose logarithm is Normal(`mu`, `sigma`), from `lowest` up."""

    mu: float
    sigma: float
    lowest: int = 1
    # The first coordinate tends to asinh(gamma - 1) as sigma grows and the law becomes a power law.
    box: ClassVar = [(-12.0, 12.0), (-10.0, 6.0)]

    @classmethod
    def at(cls, point: Floats, lowest: int) -> Self:
        sigma = math.exp(point[1])
        return cls(
            math.log(lowest - 0.5) - math.sinh(point[0]) * sigma * (1 + sigma), sigma, lowest
        )

    def _fall(self, start: Any, width: Floats) -> Floats:
        z, step = (np.log(start) - self.mu) / self.sigma, width / self.sigma
        # Over a short step the difference cancels, and the hazard at its middle is as good.
        hazard = math.sqrt(2 / math.pi) / special.erfcx((z + step / 2) / math.sqrt(2))
        short = step < 1e-5 * np.maximum(z, 1)
        return np.where(short, hazard * step, special.log_ndtr(-z) - special.log_ndtr(-z - step))


@dataclass(frozen=True)
class StretchedExponential(_Rounded):
    """A rounded Weibull variable with shape `beta`, from `lowest` up.

    With ``r = x / (lowest - 1/2)``, its survival is ``exp(-slope * (r**beta - 1) / beta)``.
    """

    slope: float
    beta: float
    lowest: int = 1
    box: ClassVar = [(-5.0, 3.0), (-14.0, 10.0)]

    @classmethod
    def at(cls, point: Floats, lowest: int) -> Self:
        return cls(math.exp(math.sinh(point[0])), math.exp(point[1]), lowest)

    def _fall(self, start: Any, width: Floats) -> Floats:
        hazard = self.slope * np.power(start / (self.lowest - 0.5), self.beta)
        return hazard * np.expm1(self.beta * width) / self.beta
