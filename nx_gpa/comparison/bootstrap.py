"""The goodness-of-fit test of Clauset, Shalizi and Newman, with replicates drawn as counts."""

import math
from functools import partial
from typing import Self

import numpy as np

from nx_gpa.comparison.laws import PowerLaw
from nx_gpa.comparison.power_law import Tail, best_tail, tail_from
from nx_gpa.data.counts import DegreeCounts
from nx_gpa.support.progress import Progress
from nx_gpa.support.threads import run_jobs, stop_if_cancelled

# Past this many degrees, rounding a continuous power law misplaces under 1 node in 10,000.
_LEAST_LISTED = 100
_JOB = 50


class PValue(float):
    """A p-value from so many replicates. It is a float, whose repr gives its Monte Carlo error."""

    replicates: int

    def __new__(cls, value: float, replicates: int = 1) -> Self:
        p_value = super().__new__(cls, value)
        p_value.replicates = replicates
        return p_value

    @property
    def error(self) -> float:
        """The standard error, which allows for one more replicate each way so as never to be 0."""
        share = (self * self.replicates + 1) / (self.replicates + 2)
        return math.sqrt(share * (1 - share) / self.replicates)

    def __repr__(self) -> str:
        return f"{self:.3f} ± {self.error:.3f} (Monte Carlo error, {self.replicates:,} replicates)"

    def __str__(self) -> str:
        return float.__repr__(self)


def bootstrap(
    nodes: DegreeCounts, tail: Tail, search: bool, replicates: int, seed: int, progress: Progress
) -> PValue:
    """Return the share of replicates that lie at least as far from their own fits as the data do.

    Each has as many nodes: from the power law, or by resampling those below xmin, in the shares
    that the data have. With `search`, its xmin is sought anew.
    """
    xmin, is_below = int(tail.xmin), nodes.degrees < tail.xmin
    n_tail = int(nodes.counts[~is_below].sum())
    # Degrees are listed up to where as many nodes lie beyond, and those are drawn one by one.
    balance = math.exp((math.log(n_tail) + (tail.gamma - 1) * math.log(xmin)) / tail.gamma)
    listed = np.arange(xmin, xmin + _LEAST_LISTED + min(int(balance), n_tail), dtype=float)
    law = PowerLaw(tail.gamma, xmin)
    degrees = np.append(nodes.degrees[is_below], listed)
    weights = np.concatenate(
        [nodes.counts[is_below], n_tail * law.pmf(listed), n_tail * law.sf(listed[-1:])]
    )

    def count_further(size: int, rng: np.random.Generator) -> int:
        further = 0
        for _ in range(size):
            stop_if_cancelled()
            drawn = rng.multinomial(nodes.n_nodes, weights / weights.sum())
            logs = np.minimum(rng.standard_exponential(drawn[-1]) / (tail.gamma - 1), 200)
            far = np.floor((listed[-1] + 0.5) * np.exp(logs) + 0.5)
            far, far_counts = np.unique(far, return_counts=True)
            held = np.flatnonzero(drawn[:-1])
            data = np.append(degrees[held], far), np.append(drawn[held], far_counts)
            own = best_tail(*data) if search else tail_from(xmin, *data)
            further += own.distance >= tail.distance
        return further

    sizes = [min(_JOB, replicates - start) for start in range(0, replicates, _JOB)]
    streams = np.random.default_rng(seed).spawn(len(sizes))
    jobs = [partial(count_further, *job) for job in zip(sizes, streams, strict=True)]
    return PValue(sum(run_jobs(jobs, progress)) / replicates, replicates)
