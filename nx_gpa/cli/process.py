"""The command as a process: it must never seem to have written what it has not."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress


@contextmanager
def checked_stdout() -> Iterator[None]:
    """Make stdout raise one error if it is closed, or takes only a part of what is written.

    Python's own stream drops the rest in silence under PYTHONUNBUFFERED, and else fails at exit.
    """
    before = sys.stdout
    if before is not sys.__stdout__:  # A caller in this process has taken it over.
        yield
        return
    if before is None:
        stream = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    else:
        stream = os.fdopen(os.dup(before.fileno()), "w", -1, before.encoding, before.errors)
    sys.stdout = stream
    try:
        yield
        stream.flush()
    finally:
        sys.stdout = before
        with suppress(OSError):  # It would repeat the error that is on its way.
            stream.close()


@contextmanager
def unwinding_on_sigterm() -> Iterator[None]:
    """End by an exception, as Ctrl-C does, so that no half-written file is left."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
