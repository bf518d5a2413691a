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
    cancelled, threads = threading.Event(), thread_count()
    pool = ThreadPoolExecutor(
        threads, initializer=lambda: vars(_local).update(cancelled=cancelled, threads=threads)
    )
    progress.expect(len(jobs))
    try:
        futures = [pool.submit(job) for job in jobs]
        pending = set(futures)
        while pending:
            done, pending = wait(pending, 0.1, FIRST_EXCEPTION)
            stop_if_cancelled()  # This may itself be a job.
            for future in done:
                future.result()
            progress.advance(len(done))
        return [future.result() for future in futures]
    finally:
        cancelled.set()
        pool.shutdown(wait=False, cancel_futures=True)


def thread_count() -> int:
    """Return how many threads to use. NUMBA_NUM_THREADS and numba.set_num_threads lower it."""
    if getattr(_local, "alone", False):
        return 1
    if hasattr(_local, "threads"):  # numba's setting holds only for the thread that made it.
        return _local.threads
    import numba

    try:
        numba.threading_layer()
    except ValueError:  # Nothing has been set, and asking would start numba's own threads.
        return min(numba.config.NUMBA_NUM_THREADS, _MOST_THREADS)  # type: ignore[attr-defined]
    return min(numba.get_num_threads(), _MOST_THREADS)
