"""Is the tail scale-free? Yes, no or undecided, in one sentence with its reason."""

from typing import NamedTuple

import numpy as np

from nx_gpa.comparison.exponent import LEAST_SPAN, LocalExponent, Stretch
from nx_gpa.model.exponents import LIGHT_GAMMA
from nx_gpa.snapshot.preference_result import PreferenceFit

# The rise that parts level from rising: that of attachment by k^0.9. It comes to a quarter more
# in exponent - 1 for each factor of 10 in degree.
LEVEL_RISE = 0.1
# The posterior chances that each answer needs. Set on simulated degrees, so that either is wrong
# well under 1 time in 20; `benchmarks/comparison.py --only verdicts` tests them on others.
CHANCE_FOR_NO, CHANCE_OF_LEVEL, CHANCE_OF_POWER_LAW = 0.9, 0.85, 0.8
LEAST_TAIL_NODES = 50
# The rules whose tail is one power law, though a shift may bend its start.
_POWER_LAWS = ("linear", "zipf")


class Verdict(NamedTuple):
    """The answer, its sentence, and the stretch of degrees that it rests on."""

    scale_free: bool | None
    sentence: str
    stretch: Stretch


def judge(exponent: LocalExponent, fit: PreferenceFit) -> Verdict:
    """Judge the tail over the degrees that the data reach. Its gamma is that of `fit`."""
    top, widest = exponent.stretches[0], exponent.stretches[-1]
    if widest.n_nodes < LEAST_TAIL_NODES:
        return _undecided(f"a tail of {widest.n_nodes} nodes is too small to tell", widest)
    # A linear rule's exponent rises too, but only towards its limit.
    is_heavy = fit.interval("gamma")[0] <= LIGHT_GAMMA
    power_law = is_heavy * sum(fit.families.get(name, 0) for name in _POWER_LAWS)
    if np.mean(top.upper_half > LIGHT_GAMMA) >= CHANCE_FOR_NO:
        steep = f"{np.median(top.upper_half):.1f}, and a tail steeper than {LIGHT_GAMMA} is light"
        return _no(f"{_across(top)}, the local exponent reaches {steep}", top)
    if np.mean(top.rise > LEVEL_RISE) >= CHANCE_FOR_NO and power_law < 1 / 2:
        return _no(f"{_across(top)}, the local exponent is still rising, {_change(top)}", top)
    if widest.highest < LEAST_SPAN * widest.lowest:
        narrow = f"the upper degrees, {widest.lowest:,} to {widest.highest:,}, span too little"
        return _undecided(f"{narrow} to tell", widest)
    if np.mean(top.rise < -LEVEL_RISE) >= CHANCE_FOR_NO:
        heavy = f"the local exponent is still falling, {_change(top)}"
        return _undecided(f"{_across(top)}, {heavy}, so the tail may be heavier yet", top)
    if is_heavy and np.median(top.upper_half) <= LIGHT_GAMMA:
        answer = f"Yes, the tail is scale-free, with {fit.spell('gamma')}"
        for stretch in exponent.stretches:
            is_wide = stretch.highest >= LEAST_SPAN * stretch.lowest
            is_level = np.mean(stretch.rise < LEVEL_RISE) >= CHANCE_OF_LEVEL
            if is_wide and is_level and np.median(stretch.rise) > -LEVEL_RISE:
                reason = f"{_across(stretch)}, the local exponent is level"
                return Verdict(True, f"{answer}: {reason}.", stretch)
        if power_law >= CHANCE_OF_POWER_LAW:
            reason = f"{_across(top)}, the local exponent levels off as a power law's does"
            return Verdict(True, f"{answer}: {reason}.", top)
    doubt = f"the local exponent goes {_change(top)}, but too few nodes lie there"
    return _undecided(f"{_across(top)}, {doubt} to tell level from rising", top)


def _no(reason: str, stretch: Stretch) -> Verdict:
    return Verdict(False, f"No, the tail is not scale-free: {reason}.", stretch)


def _undecided(reason: str, stretch: Stretch) -> Verdict:
    return Verdict(None, f"Undecided whether the tail is scale-free: {reason}.", stretch)


def _across(stretch: Stretch) -> str:
    return f"from degree {stretch.lowest:,} to {stretch.highest:,}"


def _change(stretch: Stretch) -> str:
    return f"from {np.median(stretch.lower_half):.1f} to {np.median(stretch.upper_half):.1f}"
