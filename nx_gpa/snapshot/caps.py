"""Some networks cap their degrees, as a limit on friends does. No smooth curve foresees that."""

import numpy as np

from nx_gpa.model.discrete import Floats
from nx_gpa.snapshot.bins import Bins

# The prior chance of a cap per unit of log degree: 1 real table in 20 ends in one, and the stretch
# of degrees where one would show is a unit or so.
CAP_RATE = 0.04
# Fewer nodes at the largest degree may be twins, and are no sign of a cap.
_LEAST_PILE = 5


def capped(falls: Floats, bins: Bins, offset: int, rng: np.random.Generator) -> Floats:
    """End some rows of falls at a cap, at the largest degree or beyond.

    A cap is the likelier, the more nodes the rule would otherwise have put above it.
    """
    top = bins.top
    log_edges = np.log1p(bins.edges[top + 1 :] + offset)
    uncapped = np.exp(-CAP_RATE * (log_edges - log_edges[0]))
    log_above = -falls.cumsum(1)
    # A column for a cap at the end of each bin from the top one on; the last is for no cap.
    log_chances = np.log(-np.diff(uncapped, append=0))
    log_chances = log_chances + bins.stopped.sum() * np.exp(log_above[:, top:])
    if (pile := bins.received.counts[-1]) >= _LEAST_PILE:
        # Nodes that reach a cap all stop there. Otherwise each does so by the chance just below.
        log_stopping = np.log(-np.expm1(-falls[:, top - 1] / bins.widths[top - 1]))
        piled_up = np.log(CAP_RATE) - log_edges[0] - pile * log_stopping
        log_chances[:, 0] = np.logaddexp(log_chances[:, 0], piled_up)
    last = top + np.argmax(log_chances + rng.gumbel(size=log_chances.shape), axis=1)

    rows = np.flatnonzero(last < len(bins.widths) - 1)
    beyond = log_above[rows, last[rows], None]
    log_reach = np.pad(log_above[rows], ((0, 0), (1, 0)))
    with np.errstate(divide="ignore", invalid="ignore"):
        log_reach += np.log(-np.expm1(np.minimum(beyond - log_reach, 0)))
        falls[rows] = np.nan_to_num(np.maximum(-np.diff(log_reach), 0), nan=np.inf, posinf=np.inf)
    return falls
