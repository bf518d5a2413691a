"""The same work on each of many networks, on several cores or a cluster."""

import os
import signal
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, cast

import joblib

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.data.files.archives import STDIN, files_in
from nx_gpa.data.inputs import degree_counts
from nx_gpa.data.kinds import is_readable
from nx_gpa.data.options import Reading
from nx_gpa.data.readers import read_degrees
from nx_gpa.support.checks import GPAWarning, whole_number
from nx_gpa.support.messages import Message, Option, Spelling, refusal, spelled, text_of
from nx_gpa.support.progress import Progress
from nx_gpa.support.threads import one_thread

# Less work than this ends sooner than worker processes start.
_MANY_NETWORKS = 4
_MANY_BYTES = 10**8


class Outcome(NamedTuple):
    """How far one network got: its counts, then its result, or else the reason."""

    counts: DegreeCounts | None = None
    result: Any = None
    error: str | None = None

    def described(self, spell: Spelling) -> dict[str, Any]:
        """Return what was counted, the notes and the error, for a row of a table."""
        row: dict[str, Any] = {"error": self.error and spelled(self.error, spell)}
        if counts := self.counts:
            row.update(nodes=counts.n_nodes, max_degree=int(counts.degrees.max(initial=0)))
            row.update(directed=counts.directed, degree=counts.degree)
            row.update(notes=". ".join(spelled(note, spell) for note in counts.notes) or None)
        return row


def run_each(
    named_data: Any,
    reading: dict[str, Any],
    work: Callable[[DegreeCounts], Any],
    n_jobs: int | None,
    progress: bool | None,
) -> dict[Any, Outcome]:
    """Read each network with these options and work on it, as `fit_many` describes."""
    Reading(**reading)
    if n_jobs is not None and not whole_number("n_jobs", n_jobs, least=-joblib.cpu_count()):
        raise refusal(Option("n_jobs"), " must be a number of cores, or -1 for all; got 0")
    named, read = _named(named_data), partial(read_degrees, **reading)
    # The outer guard restores the filters, over which workers that are threads would race.
    with Progress(progress, "Fitting", len(named)) as bar, warnings.catch_warnings():
        bar.advance(0)
        sources = [_portable(data, reading) for data in named.values()]
        # The "multiprocessing" backend can only give all the results at once.
        streams = joblib.parallel.get_active_backend()[0].supports_return_generator
        return_as = "generator_unordered" if streams else "list"
        parallel = joblib.Parallel(_job_count(n_jobs, sources), return_as=return_as)
        jobs = (joblib.delayed(_one)(*job, read, work) for job in enumerate(sources))
        with _deaf_to_ctrl_c():
            results = parallel(jobs)
        finished = {}
        for place, outcome in results:
            finished[place] = outcome
            bar.advance()
    return {name: finished[place] for place, name in enumerate(named)}


def _named(named_data: Any) -> dict[Any, Any]:
    if isinstance(named_data, Mapping):
        return dict(named_data)
    if isinstance(named_data, str | os.PathLike):
        named_data = [named_data] if os.path.isdir(os.path.expanduser(named_data)) else named_data
    # A graph whose nodes have names would pass for a list of paths, and so would a table's columns.
    if isinstance(named_data, Iterable) and not isinstance(named_data, str):
        is_one = hasattr(named_data, "degree") or hasattr(named_data, "columns")
        paths: list[Any] = [None] if is_one else list(named_data)
        if all(isinstance(path, str | os.PathLike) for path in paths):
            return {path: path for path in with_folders_opened(map(os.fspath, paths))}
    raise TypeError(
        "named_data must be a mapping of names to networks, or a sequence of paths; got a "
        f"{type(named_data).__name__}. Name a list of graphs with dict(enumerate(graphs)), "
        "and use fit_preference for one network"
    )


def with_folders_opened(paths: Iterable[str]) -> list[str]:
    """Return the paths, with the files of each folder in its place."""
    files = []
    for path in paths:
        inside = files_in(path) if os.path.isdir(os.path.expanduser(path)) else [path]
        if not inside:
            raise ValueError(f"the folder {path} holds no files of networks")
        files += inside
    return files


def _portable(data: Any, reading: dict[str, Any]) -> Path | Outcome:
    """Return what is cheap to send to a worker, whose working folder may not be ours."""
    try:
        if isinstance(data, str | os.PathLike) and data != STDIN:
            return Path(data).expanduser().absolute()
        options = reading if is_readable(data) else {"degree": reading.get("degree")}
        return Outcome(degree_counts(data, **options))
    except Exception as error:
        return Outcome(error=_reason(error))


def _job_count(n_jobs: int | None, sources: list[Path | Outcome]) -> int:
    _, configured = joblib.parallel.get_active_backend()
    if n_jobs or configured:
        return int(n_jobs or configured)
    if not _on_local_processes():
        return -1
    files = [source for source in sources if isinstance(source, Path) and os.path.isfile(source)]
    if len(sources) >= _MANY_NETWORKS or sum(map(os.path.getsize, files)) >= _MANY_BYTES:
        return min(joblib.cpu_count(), len(sources))
    return 1


def _on_local_processes() -> bool:
    return isinstance(joblib.parallel.get_active_backend()[0], joblib.parallel.LokyBackend)


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Workers started here inherit this, so joblib stops them before each prints a traceback."""
    if not _on_local_processes() or threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _one(place: int, source: Path | Outcome, read: Any, work: Any) -> tuple[int, Outcome]:
    if isinstance(source, Outcome) and source.error:
        return place, source
    counts = None
    try:
        with one_thread(), warnings.catch_warnings(action="ignore", category=GPAWarning):
            counts = read(source) if isinstance(source, Path) else source.counts
            return place, Outcome(counts, work(counts))
    except Exception as error:  # One network must not cost a study the rest.
        reason = _reason(error)
        if isinstance(reason, Message) and reason.parts[0] == f"{source}: ":
            reason = Message(*reason.parts[1:])  # The row gives the file's name already.
        return place, Outcome(counts, None, reason)


def _reason(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return cast(str, text_of(error)) if isinstance(error, ValueError | TypeError) else repr(error)
