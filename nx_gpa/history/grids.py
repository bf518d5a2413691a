"""Where the curves of degree, age and idle time have their knots."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from nx_gpa.history.events import Events
from nx_gpa.history.timeline import Indices
from nx_gpa.inference.posterior import evenly_spaced
from nx_gpa.model.discrete import Floats

# Between knots this far apart, log(k^alpha + epsilon) is straight in log(k + 1) to 1 part in 500.
_K_RATIO = 1.25
# Age is a continuous curve, since steps in it pass for fitness. These knots follow an exponential
# decay to within a few percent, wherever many events lie.
_AGE_RATIO, _MOST_AGE_KNOTS = 1.35, 45
# Idle time starts anew at every gain, so each bin costs a piece for each gain.
_IDLE_RATIO, _MOST_IDLE_BINS = 2.0, 20
# The curves are level below these shares of the events.
_YOUNGEST, _LEAST_IDLE = 0.002, 0.01
# No knot is nearer to 0 than this share of the whole span, where sums of slopes would lose digits.
_FINEST = 1e-10
# Periods with equal numbers of events stand in for the steps in the curvature, which is all that
# they touch. The likelihood and its gradient are exact.
_PERIODS = 24
_QUANTILE_SAMPLE = 100_000


@dataclass(frozen=True, eq=False)
class Grids:
    """The knots of k and of age, the inner edges of idle time, and the steps that end periods."""

    k: Floats
    ages: Floats
    idle_edges: Floats
    period_ends: Indices

    @classmethod
    def of(cls, events: Events) -> Self:
        lives = events.lives
        largest = max(int(events.degrees.degrees[-1]) - lives.offset, 2)
        count = math.ceil(math.log(largest + 1) / math.log(_K_RATIO)) + 1
        k = np.unique(np.geomspace(1, largest + 1, count).round()) - 1
        span = lives.clock[-1] - lives.birth.min()
        ages = _geometric(events.ages, _YOUNGEST, span, _AGE_RATIO, _MOST_AGE_KNOTS)
        idle = _geometric(events.idle_times, _LEAST_IDLE, span, _IDLE_RATIO, _MOST_IDLE_BINS)
        return cls(k, ages, np.sqrt(idle[1:] * idle[:-1]), period_ends(events, _PERIODS))

    @property
    def idle_times(self) -> Floats:
        """The middle of each bin of idle time."""
        edges = np.concatenate(
            [self.idle_edges[:1] / _IDLE_RATIO, self.idle_edges, self.idle_edges[-1:] * _IDLE_RATIO]
        )
        return np.sqrt(edges[1:] * edges[:-1])

    def k_columns(self) -> tuple[Indices, Floats]:
        """Return, for each k, the knot at or below it and its share in the next."""
        place = np.interp(
            np.log1p(np.arange(self.k[-1] + 1)), np.log1p(self.k), np.arange(len(self.k))
        )
        column = np.minimum(place.astype(np.int32), len(self.k) - 2)
        return column, place - column


def period_ends(events: Events, count: int) -> Indices:
    """Return the steps that end so many periods with equal numbers of events, or else fewer."""
    done = np.bincount(events.marks.step[events.marks.is_event]).cumsum()
    ends = np.searchsorted(done, np.linspace(0, done[-1], count + 1)[1:]) + 1
    return np.unique(ends).astype(np.int32)


def _geometric(values: Floats, share: float, span: float, ratio: float, most: int) -> Floats:
    """Return places from a low quantile up to `span`, as whole multiples if all the values are."""
    some = values[:: len(values) // _QUANTILE_SAMPLE + 1]
    least = max(float(np.quantile(some, share, method="lower")), _FINEST * span)
    span = max(span, 2 * least)
    places, unit = (
        np.geomspace(least, span, math.ceil(math.log(span / least, ratio)) + 1),
        some.min(),
    )
    # A stray time can open a long gap, which must not use up the places.
    nearby = np.convolve(
        np.bincount(np.searchsorted(places, some), minlength=len(places) + 1), np.ones(4)
    )
    is_needed = nearby[2 : len(places) + 2] > 0
    is_needed[[0, -1]] = True
    places = evenly_spaced(places[is_needed], min(most, int(is_needed.sum())))
    if np.allclose(some / unit, np.round(some / unit), 0, 1e-6):  # Such as whole years.
        return np.unique(np.round(places / unit)) * unit
    return places
