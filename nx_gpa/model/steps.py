"""Any preference function as a finite table: steps of constant weight, then a straight line."""

import functools
from typing import NamedTuple

import numpy as np

from nx_gpa.model.discrete import Floats
from nx_gpa.model.preference import Preference
from nx_gpa.model.weights import Rule, Weights

# Steps are one k wide up to here. Beyond, each is this share of its k wide and takes b at its
# middle, which for a smooth rule keeps the log survival right to about 1e-7.
_EXACT_BELOW = 2**14
_WIDTH = 2.0**-11
_END = 2.0**60
# The line starts this far past the bend, where Stirling's series is exact to rounding.
_RUN_UP = 32


class Steps(NamedTuple):
    """b is ``weights[i]`` from ``starts[i]`` on; the last entry starts a line of this slope."""

    starts: Floats
    weights: Floats
    slope: float


def tabulate(b: Rule, up_to: float = np.inf) -> Steps:
    """Return the table of `b`, or refuse a rule that has no limit law.

    With `up_to`, a built-in rule's table holds only that far.
    """
    source = Weights(b)
    if isinstance(b, Preference) and b.linear_tail:
        bend = b.linear_tail[0]
        starts = np.append(_grid_below(bend), bend + np.arange(_RUN_UP + 1.0))
    else:
        starts = _grid_below(1.01 * up_to + 2) if isinstance(b, Preference) else _grid()
    widths = np.diff(starts, append=starts[-1] + 1)
    middles = starts + (widths - 1) / 2
    weights = _up_to_cap(source, middles)
    if (zeros := np.flatnonzero(weights == 0)).size:  # No node ever passes a zero weight.
        return Steps(starts[: zeros[0] + 1], weights[: zeros[0] + 1], 0.0)
    if len(weights) < len(starts):
        bends = isinstance(b, Preference) and b.linear_tail
        if not bends and len(weights) and weights[-1] / 1e100 > weights[0]:
            raise _super_linear(b)
        raise source.complaint(int(middles[len(weights)]))
    if isinstance(b, Preference):
        if not b.linear_tail and b.parameters[0] > 1:
            raise _super_linear(b)
        return Steps(starts, weights, b.parameters[3])
    return _cut_at_line(Steps(starts, weights, _final_slope(b, source)), middles)


def _up_to_cap(source: Weights, k: Floats) -> Floats:
    """Ask in growing batches: past a zero, a rule such as 1 / k! may take for ever to answer."""
    batches = []
    for batch in np.split(k, [size for size in (2**8, 2**11, 2**14) if size < len(k)]):
        batches.append(source.usable(batch))
        if np.count_nonzero(batches[-1]) < len(batch):
            break
    return np.concatenate(batches)


@functools.cache
def _grid() -> Floats:
    count = int(np.log(_END / _EXACT_BELOW) / np.log1p(_WIDTH))
    wide = np.floor(_EXACT_BELOW * (1 + _WIDTH) ** np.arange(count))
    # Odd widths put the middle of each step on a whole k.
    odd = 2 * np.floor(np.diff(wide) / 2) + 1
    return np.concatenate([np.arange(_EXACT_BELOW + 1.0), _EXACT_BELOW + odd.cumsum()])


def _grid_below(end: float) -> Floats:
    return _grid()[: np.searchsorted(_grid(), end)]


def _final_slope(b: Rule, source: Weights) -> float:
    """Estimate the limit of b(k + 1) - b(k) from two far-apart chords."""
    for power in (500, 120):  # As far out as b can be computed, where slower terms have died away.
        k = 2.0 ** np.array([power // 2, power // 2 + 1, power, power + 1])
        if len(weights := source.usable(k)) == len(k):
            break
    else:
        weights = source.every(k := 2.0 ** np.array([30, 31, 58, 59]))
    near, far = np.diff(weights)[::2] / k[::2]
    if far > 1.01 * near > 0:
        raise _super_linear(b)
    return float(far) if far > 0.99 * near > 0 else 0.0


def _cut_at_line(steps: Steps, middles: Floats) -> Steps:
    """Drop the wide steps if b is already straight before them: the line's law is exact."""
    last = _EXACT_BELOW - 1
    line = steps.weights[last] + steps.slope * (middles[last:] - last)
    if np.allclose(steps.weights[last:], line, rtol=1e-13, atol=0):
        return Steps(steps.starts[: last + 1], steps.weights[: last + 1], steps.slope)
    return steps


def _super_linear(b: Rule) -> ValueError:
    return ValueError(
        f"{b!r} is super-linear, so a few nodes take nearly every edge and the degrees have no "
        "limit law. Bend it into a line with PowerLinear, or grow a finite graph with gpa_degrees"
    )
