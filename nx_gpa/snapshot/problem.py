"""The data of one preference fit, checked and tabulated once."""

import math
from functools import cached_property

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.model.likelihood import Likelihood, TiedOrFreeLikelihood
from nx_gpa.model.quadrature import Quadrature, make_quadrature
from nx_gpa.snapshot.bins import Bins
from nx_gpa.snapshot.data import (
    MOST_MIN_DEGREE,
    arrival_degree,
    can_fit,
    raised_to,
    received_edges,
    require_fittable,
)
from nx_gpa.snapshot.families import FAMILIES, Family, family_names
from nx_gpa.snapshot.low_degrees import candidates
from nx_gpa.snapshot.options import FitOptions
from nx_gpa.snapshot.priors import k0_weights
from nx_gpa.snapshot.smooth import SmoothRule
from nx_gpa.support.checks import whole_number


class PreferenceProblem:
    """Degrees and options. `starts` are the values of k from which a rule may be fitted."""

    def __init__(self, counts: DegreeCounts, options: FitOptions) -> None:
        require_fittable(counts, 0)
        self.counts, self.options = counts, options
        self.offset = arrival_degree(counts) if options.offset is None else options.offset
        self.received = received_edges(counts, self.offset)
        if not can_fit(self.received, 0):
            raise ValueError(
                f"an offset of {self.offset:,} leaves too few different degrees; lower it"
            )
        if options.min_degree == "auto":
            self.starts = candidates(self.received)
        else:
            require_fittable(raised_to(counts, self.offset), options.min_degree)
            self.starts = [max(options.min_degree - self.offset, 0)]
        whole_number("min_degree - offset", self.starts[0], most=MOST_MIN_DEGREE)
        self._highest = int(self.received.degrees[-1])

    @cached_property
    def bins(self) -> Bins:
        return Bins.covering(self.received, self.starts)

    def smooth_rule(self) -> SmoothRule:
        """Fit the smooth rule, which needs no start but the lowest."""
        return SmoothRule(self.bins.starting_at(self.starts[0]), self.offset)

    def targets(self, start: int) -> dict[str, Family]:
        """Return the posterior of each of the paper's families that was asked for."""
        if not self.options.averages:
            return self.tied_targets(start)
        kept = self.received.at_least(start)
        spread = math.sqrt((kept.degrees - kept.mean) ** 2 @ kept.counts) / kept.n_nodes
        likelihood = TiedOrFreeLikelihood(self._quadrature, start, spread / (kept.mean - start))
        return self._families(likelihood, start)

    def tied_targets(self, start: int) -> dict[str, Family]:
        """Return the same with lambda always from an equation for the mean."""
        return self._families(Likelihood(self._quadrature, start, self.options.tree), start)

    def _families(self, likelihood: Likelihood, start: int) -> dict[str, Family]:
        priors = self.options.priors
        return {
            name: FAMILIES[name](likelihood, priors, start, self._highest)
            for name in family_names(self.options.family, priors)
        }

    @cached_property
    def _quadrature(self) -> Quadrature:
        first_k0, weights = k0_weights(self.options.priors.k0, self.starts[-1], self._highest)
        reach = max(first_k0 + len(weights), self.starts[-1])
        return make_quadrature(self.received.degrees, self.received.counts, reach)
