"""Between the user's times or dates, and the time that has passed since a forecast's start."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from nx_gpa.data.times import parse_times
from nx_gpa.history.timeline import Timeline
from nx_gpa.model.discrete import Floats
from nx_gpa.support.messages import Option, refusal

# A sum of times may pass a whole number by this much through rounding alone.
_ROUNDING = 1e-6


class Calendar:
    """`timeline` has the times as they were given, and a forecast starts at `now`.

    If rounded times were spread out, `now` is near the end of the last one, and each later time
    stands for the whole step that starts with it.
    """

    def __init__(self, timeline: Timeline, now: float) -> None:
        self.timeline, self._now, self._last = timeline, now, float(timeline.time[-1])
        self._step = 0.0
        if now > self._last:
            self._step = self._last - timeline.time[np.searchsorted(timeline.time, self._last) - 1]
        is_whole = timeline.is_dated or float(timeline.origin).is_integer()
        self._is_whole = is_whole and not (timeline.time % 1).any()

    def duration(self, until: Any, dayfirst: bool | None = None) -> float:
        """Return how long it is until a time, or refuse one that is not in the future."""
        if not pd.api.types.is_scalar(until) or isinstance(until, bool):
            raise TypeError(f"until must be one time or date; got {until!r}")
        (time,) = parse_times(
            pd.Series([until]), lambda _, why: refusal(Option("until"), " ", why), dayfirst
        )
        origin = self.timeline.origin
        if (time.dtype.kind == "M") != isinstance(origin, str):
            kind = "a date" if isinstance(origin, str) else "a number"
            problem = (
                f" must be {kind} like the times, which end at {self.spelled_now}; got {until!r}"
            )
            raise refusal(Option("until"), problem)
        if isinstance(origin, str):
            since = time.astype("datetime64[us]") - np.datetime64(origin, "us")
            elapsed = float(since / np.timedelta64(1, "D"))
        else:
            elapsed = float(time) - origin
        if elapsed <= self._last:
            problem = f" must be after the last edge, which is at {self.spelled_now}; got {until!r}"
            raise refusal(Option("until"), problem)
        return elapsed + self._step - self._now

    def after(self, durations: Floats) -> np.ndarray:
        """Return the times that follow now by so much, as coarse as the given ones."""
        elapsed = self._now + durations
        if self._step:
            steps = np.ceil((elapsed - self._last) / self._step - _ROUNDING) - 1
            elapsed = self._last + self._step * np.maximum(steps, 1)
        return self.times(np.ceil(elapsed - _ROUNDING) if self._is_whole else elapsed)

    def times(self, elapsed: Floats) -> np.ndarray:
        """Return the user's times, as integers if theirs are."""
        times = self.timeline.times_at(elapsed)
        fits_integers = times.dtype.kind == "f" and np.abs(times).max(initial=0) < 2**63
        return times.astype(np.int64) if self._is_whole and fits_integers else times

    def spelled(self, times: Iterable[Any]) -> list[str]:
        """Write times, with dates to the second at most."""
        if self.timeline.is_dated:
            return pd.Series(list(times)).dt.round("s").astype(str).tolist()
        return [f"{time:.0f}" if self._is_whole else f"{time:.10g}" for time in times]

    @property
    def spelled_now(self) -> str:
        """The time of the last edge."""
        return self.spelled(self.times(np.array([self._last])))[0]
