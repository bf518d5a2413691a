"""A progress bar that appears only when work turns out to be long."""

import sys
import time
from typing import Any, Self

_PATIENCE_SECONDS = 2.0


class Progress:
    """Count units of work on stderr: always (True), never (False), or for a waiting user (None)."""

    def __init__(self, show: bool | None, label: str, total: int = 0) -> None:
        if show is not None and not isinstance(show, bool):
            raise TypeError(f"progress must be True, False or None; got {show!r}")
        watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._show = watched if show is None else show
        self._due = time.monotonic() + (_PATIENCE_SECONDS if show is None else 0)
        self._label, self._total, self._done = label, total, 0
        self._bar: Any = None

    def expect(self, units: int, label: str | None = None) -> None:
        """Add work that has turned out to be needed."""
        self._total += units
        self._label = label or self._label

    def advance(self, units: int = 1) -> None:
        """Record finished work; with 0, only redraw."""
        self._done += units
        if self._show and self._bar is None and time.monotonic() >= self._due:
            from tqdm import tqdm

            layout = "{l_bar}{bar}| {elapsed}"
            self._bar = tqdm(desc=self._label, total=self._total, leave=False, bar_format=layout)
        if self._bar is not None:
            self._bar.total, self._bar.desc, self._bar.miniters = self._total, self._label, 0
            self._bar.update(self._done - self._bar.n)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._bar is not None:
            self._bar.close()
