"""A preference function that is given in bins of k, as the smooth fit finds it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nx_gpa.model.discrete import Floats


def bin_centres(edges: Floats) -> Floats:
    """Return the k at which 1 / (k + 1) takes its mean, in each bin from one edge to the next."""
    widths = np.diff(edges)
    return np.where(widths == 1, edges[:-1], widths / np.log1p(widths / (edges[:-1] + 0.5)) - 1)


def bin_slopes(edges: Floats, log_weights: Floats) -> Floats:
    """Return the slope of log b against log(k + 1) within each bin.

    It is the gentler of the slopes to the two neighbours, or 0 at a peak, so that a spike in one
    bin does not spread to the next.
    """
    chords = np.diff(log_weights) / np.diff(np.log1p(bin_centres(edges)))
    left, right = np.append(chords[0], chords), np.append(chords, chords[-1])
    return np.median([left, right, np.zeros_like(left)], axis=0)


@dataclass(frozen=True, repr=False)
class BinnedPreference:
    """b is ``weights[i]`` at the centre of the bin from ``edges[i]`` to just below the next edge.

    Within a bin it is a power of k + 1. It is level below the first bin, and proportional to k + 1
    above the last.
    """

    edges: tuple[float, ...]
    weights: tuple[float, ...]

    def __call__(self, k: ArrayLike) -> Any:
        """Return b(k), for a number or an array of received edges."""
        edges, weights = np.array(self.edges), np.array(self.weights)
        received = np.maximum(np.asarray(k, dtype=float), edges[0])
        inside = np.minimum(received, edges[-1] - 1)
        row = np.searchsorted(edges, inside, side="right") - 1
        slope = bin_slopes(edges, np.log(weights))[row]
        within = ((inside + 1) / (bin_centres(edges)[row] + 1)) ** slope
        return (weights[row] * within * (received + 1) / (inside + 1))[()]

    def __repr__(self) -> str:
        return f"<smooth rule, fitted from k = {self.edges[0]:,.0f} to {self.edges[-1] - 1:,.0f}>"
