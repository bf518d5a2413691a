"""Where a power-law tail begins, by the criterion of Clauset, Shalizi and Newman.

powerlaw's own search passes over every node for every candidate, which is slow on a large
network. This one works on the counts.
"""

import numpy as np
from scipy.special import zeta

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.snapshot.data import LEAST_DISTINCT, LEAST_NODES

MOST_GAMMA = 20.0
_GLANCE = 64


def best_xmin(counts: DegreeCounts) -> int:
    """Return the positive degree from which the likeliest power law has the least KS distance."""
    k = counts.degrees.astype(float)
    nodes, logs = (counts.counts * np.array([k**0, np.log(k)]))[:, ::-1].cumsum(1)[:, ::-1]
    low, high = np.ones(len(k)), np.full(len(k), MOST_GAMMA)
    for _ in range(30):  # The likelihood is concave in gamma, so its slope can be bisected.
        gamma = (low + high) / 2
        rising = np.log(zeta(gamma, k) / zeta(gamma + 1e-6, k)) > 1e-6 * logs / nodes
        low, high = np.where(rising, gamma, low), np.where(rising, high, gamma)

    def distance(first: int, span: int) -> float:
        part = slice(first, first + span)
        expected = zeta(gamma[first], k[part])
        return np.abs(expected / expected[0] - nodes[part] / nodes[first]).max()

    usable = ((nodes >= LEAST_NODES) & (high < MOST_GAMMA))[: 1 - LEAST_DISTINCT]
    # The gap over the first few degrees is a lower bound, which rules out most candidates.
    best = (np.inf, 0)
    for bound, first in sorted((distance(i, _GLANCE), i) for i in np.flatnonzero(usable).tolist()):
        if bound < best[0]:
            best = min(best, (distance(first, len(k)), first))
    return int(k[best[1]])
