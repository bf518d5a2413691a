"""Running independent jobs on threads, in a way that Ctrl-C can stop."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

from nx_gpa.support.progress import Progress

Result = TypeVar("Result")

# Between kernels a job holds the GIL, so more threads than this only queue for it.
_MOST_THREADS = 4
_local = threading.local()
_blas_lock = threading.Lock()
_blas_limits: list[Any] = []


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep to one core, for callers that spread whole fits over the cores themselves."""
    before, _local.alone = getattr(_local, "alone", False), True
    try:
        yield
    finally:
        _local.alone = before


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """Keep NumPy's own threads off small matrices, where they only take cores from ours.

    The setting is the whole process's, so the last of any overlapping callers restores it.
    """
    with _blas_lock:
        _blas_limits.append(_blas().limit(limits=1))
    try:
        yield
    finally:
        with _blas_lock:
            _blas_limits.pop().restore_original_limits()


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def stop_if_cancelled() -> None:
    """End the calling job if its caller has been interrupted. Long jobs call this often."""
    if (cancelled := getattr(_local, "cancelled", None)) and cancelled.is_set():
        raise CancelledError


def run_jobs(jobs: Sequence[Callable[[], Result]], progress: Progress) -> list[Result]:
    """Return the results in order. Each job owns its randomness, so threads change nothing."""
    if getattr(_local, "alone", False) and hasattr(_local, "cancelled"):
        return [job() for job in jobs]  # Within a job, which Ctrl-C must go on reaching.
    cancelled = threading.Event()
    pool = ThreadPoolExecutor(
        thread_count(), initializer=lambda: setattr(_local, "cancelled", cancelled)
    )
    progress.expect(len(jobs))
    try:
        futures = [pool.submit(job) for job in jobs]
        pending = set(futures)
        while pending:
            done, pending = wait(pending, 0.1, FIRST_EXCEPTION)
            for future in done:
                future.result()
            progress.advance(len(done))
        return [future.result() for future in futures]
    finally:
        cancelled.set()
        pool.shutdown(wait=False, cancel_futures=True)


def thread_count() -> int:
    """Return how many threads to use. NUMBA_NUM_THREADS lowers it."""
    from numba import config

    return 1 if getattr(_local, "alone", False) else min(config.NUMBA_NUM_THREADS, _MOST_THREADS)  # type: ignore[attr-defined]
