"""Degrees grouped into bins that widen with k, on which every rule that is weighed is tabulated.

A rule is known here by its *falls*: how far the log survival drops across each bin. With
r(k) = b(k) / lambda, the drop at one k is log(1 + 1 / r).
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.model.binned import bin_centres
from nx_gpa.model.discrete import Floats
from nx_gpa.model.preference import power_linear
from nx_gpa.snapshot.families import RULE

# Across a bin of this ratio, a power law's pmf is a straight line to about 1 part in 1,000.
_RATIO = 1.12
# Degrees that crowd round a typical value, or pile up at a cap, need finer bins. One is cut up
# where the log odds of reaching a degree fall by more than twice this across it.
_ODDS_STEP = 0.4
# These many nodes are added to both sides of those odds, so that the last few cut nothing.
_ODDS_PADDING = 5
# A degree that holds this share of the nodes gets a bin to itself, as rounded degrees need.
_COMMON_SHARE = 0.015
# Beyond the data, each bin is this much wider than the last, out to 5,000 times the largest k.
_FAR_GROWTH = 1.2
_FAR_BINS = 14


@dataclass(frozen=True, eq=False)
class Bins:
    """Bin i holds each k from ``edges[i]`` to just below the next edge."""

    received: DegreeCounts
    edges: Floats

    @classmethod
    def covering(cls, received: DegreeCounts, starts: Iterable[int]) -> Self:
        """Return bins for these counts of k, with edges at `starts` and just past the data."""
        k, step = received.degrees, math.log(_RATIO)
        even = np.round(np.exp(step * np.arange(math.log(k[-1] + 2) / step + 1))) - 1
        far = even[-1] * np.exp(np.cumsum(step * _FAR_GROWTH ** np.arange(1, _FAR_BINS + 1)))
        fixed = [k[0], *starts, k[-1] + 1]
        edges = np.unique([*fixed, *even[even > min(fixed)], *np.ceil(far)])
        return cls(received, np.union1d(edges, _finer_edges(received, edges)))

    def starting_at(self, lowest: int) -> Self:
        """Return the bins from an edge up."""
        return type(self)(self.received, self.edges[self.edges >= lowest])

    @cached_property
    def widths(self) -> Floats:
        return np.diff(self.edges)

    @cached_property
    def centres(self) -> Floats:
        return bin_centres(self.edges)

    @cached_property
    def passed(self) -> Floats:
        """The number of nodes above each bin."""
        return self._reached[1:]

    @cached_property
    def stopped(self) -> Floats:
        """The number of nodes in each bin."""
        return -np.diff(self._reached)

    @property
    def top(self) -> int:
        """The bin of the largest k."""
        return int(np.argmax(self.passed == 0))

    @property
    def _reached(self) -> Floats:
        return np.rint(self.received.survival(self.edges - 1) * self.received.n_nodes)

    def falls(self, log_odds: Floats) -> Floats:
        """Return the falls of rules, given log r at the centres."""
        return self.widths * np.logaddexp(0, -log_odds)

    def parametric_falls(self, draws: dict[str, Floats]) -> Floats:
        """Return a row of falls for each draw of a power-linear rule and its lambda."""
        weights = power_linear(self.centres, *(draws[name][:, None] for name in RULE))
        return self.widths * np.log1p(draws["malthusian"][:, None] / weights)

    def with_observed_below(self, falls: Floats, rng: np.random.Generator) -> Floats:
        """Complete rows of falls for the upper bins, with draws from the counts in the others."""
        shape = len(falls), len(self.widths) - falls.shape[1]
        passing = rng.beta(self.passed[: shape[1]] + 1, self.stopped[: shape[1]] + 1, shape)
        return np.hstack([-np.log(passing), falls])


def odds_of(falls: Floats, edges: Floats) -> Floats:
    """Return r at the centres of bins, given their falls."""
    return 1 / np.expm1(np.clip(falls / np.diff(edges), 1e-100, 200))


def _finer_edges(received: DegreeCounts, edges: Floats) -> Floats:
    k, n = received.degrees, received.n_nodes

    def steps_down(at: ArrayLike) -> Floats:
        reached = n * received.survival(np.subtract(at, 1))
        return np.log((n - reached + _ODDS_PADDING) / (reached + _ODDS_PADDING)) / _ODDS_STEP

    in_coarse_bin = (np.diff(steps_down(edges)) > 2)[np.searchsorted(edges, k, side="right") - 1]
    before, after = steps_down(k), steps_down(k + 1)
    ends_step, is_spike = np.floor(after) > np.floor(before), after - before > 1
    is_common = received.counts > _COMMON_SHARE * n + _ODDS_PADDING
    ends, starts = in_coarse_bin & ends_step | is_common, in_coarse_bin & is_spike | is_common
    return np.append(k[ends] + 1.0, k[starts])
