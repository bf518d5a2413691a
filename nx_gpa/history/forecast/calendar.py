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
_RECENT_STEPS, _MONTH = 12, 365.25 / 12


class Calendar:
    """`timeline` has the times as they were given, and a forecast starts at `now`.

    If rounded times were spread out, `now` is near the end of the last one, and each later time
    stands for the whole step that starts with it.
    """

    def __init__(self, timeline: Timeline, now: float, until: Any, dayfirst: bool | None) -> None:
        self.timeline, self._now, self._last = timeline, now, float(timeline.time[-1])
        is_whole = timeline.is_dated or float(timeline.origin).is_integer()
        self._is_whole = is_whole and not (timeline.time % 1).any()
        self._step, self._is_monthly = 0.0, False
        if now > self._last:
            recent = np.unique(timeline.time)[-_RECENT_STEPS - 1 :]
            gaps, dates = np.diff(recent), timeline.times_at(recent)
            self._is_monthly = timeline.is_dated and (dates == dates.astype("M8[M]")).all()
            self._step = np.median(gaps)
            if self._is_monthly:
                self._step = round(self._step / _MONTH) * _MONTH
        self._end = np.inf if until is None else self._checked_end(until, dayfirst)

    @property
    def duration(self) -> float | None:
        """How long it is until the end, if one was given."""
        return None if np.isinf(self._end) else self._end + self._step - self._now

    def _checked_end(self, until: Any, dayfirst: bool | None) -> float:
        """Return the last time that an edge can have, or refuse one that is not in the future."""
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
            time = time.astype("M8[M]") if self._is_monthly else time
            since = time.astype("datetime64[us]") - np.datetime64(origin, "us")
            elapsed = float(since / np.timedelta64(1, "D"))
        else:
            elapsed = float(time) - origin
        if self._step and not self._is_monthly:
            elapsed -= (elapsed - self._last + _ROUNDING) % self._step - _ROUNDING
        elapsed = np.floor(elapsed + _ROUNDING) if self._is_whole else elapsed
        if elapsed <= self._last + _ROUNDING * self._step:
            problem = f" must be after the last edge, which is at {self.spelled_now}; got {until!r}"
            raise refusal(Option("until"), problem)
        return float(elapsed)

    def after(self, durations: Floats) -> np.ndarray:
        """Return the times that follow now by so much, as coarse as the given ones."""
        elapsed = self._now + durations
        if self._step:
            steps = np.ceil((elapsed - self._last) / self._step - _ROUNDING) - 1
            elapsed = self._last + self._step * np.maximum(steps, 1)
        elapsed = np.minimum(np.ceil(elapsed - _ROUNDING) if self._is_whole else elapsed, self._end)
        if not self._is_monthly:
            return self.times(elapsed)
        # Months differ in length, so each time goes to the nearest first of a month.
        dates = self.times(np.minimum(elapsed + _MONTH / 2, self._end))
        return dates.astype("M8[M]").astype(dates.dtype)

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
