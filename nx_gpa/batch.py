"""One fit for each of many networks, on several cores or a cluster."""

import os
import signal
import threading
import warnings
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, cast

import joblib
import pandas as pd

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.data.files.archives import STDIN, files_in
from nx_gpa.data.inputs import degree_counts
from nx_gpa.data.kinds import is_readable
from nx_gpa.data.options import Reading, take_reading
from nx_gpa.data.readers import read_degrees
from nx_gpa.snapshot.families import RULE
from nx_gpa.snapshot.preference import fit_preference, options_of
from nx_gpa.snapshot.preference_result import PreferenceFit
from nx_gpa.snapshot.text import MOST_EXPONENT
from nx_gpa.support.checks import GPAWarning, whole_number
from nx_gpa.support.messages import Message, Option, Spelling, refusal, spelled, text_of
from nx_gpa.support.progress import Progress
from nx_gpa.support.report import format_interval
from nx_gpa.support.seeds import Seed, seed_integer
from nx_gpa.support.threads import one_thread

_ENDS = ("", "_lower", "_upper")
_ESTIMATES = [name + end for name in (*RULE, "xi", "tail_index", "gamma") for end in _ENDS]
_COLUMNS = {
    **{"nodes": "Int64", "max_degree": "Int64", "directed": "boolean", "degree": "string"},
    **{"offset": "Int64", "min_degree": "Int64", "family": "string", "probability": "float64"},
    **{"formula": "string", "finite_size": "boolean"},
    **dict.fromkeys([*_ESTIMATES, "ks", "p_value"], "float64"),
    **{"fits": "boolean", "check": "string", "converged": "boolean", "seed": "object"},
    **{"notes": "string", "error": "string"},
}
# Less work than this ends sooner than worker processes start.
_MANY_NETWORKS = 4
_MANY_BYTES = 10**8


class Outcome(NamedTuple):
    """How far one network got: its counts, then its fit, or else the reason."""

    counts: DegreeCounts | None = None
    fit: PreferenceFit | None = None
    error: str | None = None

    def row(self, seed: int, spell: Spelling) -> dict[str, Any]:
        """Return a value for each column of the table, None where there is none."""
        error = self.error and spelled(self.error, spell)
        row = dict.fromkeys(_COLUMNS) | {"seed": seed, "error": error}
        if counts := self.counts:
            row.update(nodes=counts.n_nodes, max_degree=int(counts.degrees.max(initial=0)))
            row.update(directed=counts.directed, degree=counts.degree)
            row.update(notes=". ".join(spelled(note, spell) for note in counts.notes) or None)
        if fit := self.fit:
            family, check = max(fit.families, key=fit.families.__getitem__), fit.check()
            row.update(offset=fit.offset, min_degree=fit.min_degree, family=family)
            row.update(probability=fit.families[family], finite_size=bool(fit.finite_size))
            row.update(formula=fit.formula, check=check.verdict)
            # With no bend, the draws of k0 only repeat its prior.
            known = {*fit.draws, "gamma"} - ({"k0"} if fit.threshold is None else set())
            for name in known.intersection(_ESTIMATES):
                row.update(zip((name + end for end in _ENDS), fit.interval(name), strict=True))
            row.update(ks=check.ks, p_value=check.p_value, fits=check.fits, converged=fit.converged)
        return row


@dataclass(frozen=True, eq=False, repr=False)
class ManyFits:
    """The result of `fit_many`.

    Attributes
    ----------
    table : pandas.DataFrame
        A row for each network, in the order given. Estimates are medians, each with the ends of its
        95% interval as ``_lower`` and ``_upper``. ``error`` says why a network has no fit.
    fits : dict
        A `PreferenceFit` by name, for each network that has one.
    seed : int
        The seed of every fit. With it, `fit_preference` repeats any one row.
    """

    table: pd.DataFrame
    fits: dict[Hashable, PreferenceFit]
    seed: int

    @classmethod
    def of(cls, outcomes: Mapping[Any, Outcome], seed: int, spell: Spelling = str) -> "ManyFits":
        """Tabulate outcomes, given by name."""
        rows = [outcome.row(seed, spell) for outcome in outcomes.values()]
        # As objects, since Arrow's strings refuse a file name that is not UTF-8.
        index = pd.Index(list(outcomes), object, name="name", tupleize_cols=False)
        table = pd.DataFrame(rows, index, list(_COLUMNS)).astype(_COLUMNS)
        fits = {name: outcome.fit for name, outcome in outcomes.items() if outcome.fit}
        return cls(table.assign(seed=seed), fits, seed)

    def __repr__(self) -> str:
        lines = [
            f"{len(self.fits):,} of {len(self.table):,} networks fitted, with seed {self.seed}"
        ]
        fitted = self.table[self.table["error"].isna()]
        if len(fitted):
            brief = fitted[["nodes", "degree", "min_degree", "family"]].fillna({"degree": ""})
            read_as = fitted["directed"].map({True: "directed", False: "undirected"})
            brief.insert(1, "graph", read_as.fillna(""))
            brief["gamma [95%]"] = [
                format_interval(fit.interval("gamma"), MOST_EXPONENT) for fit in self.fits.values()
            ]
            brief["check"] = fitted["formula"].fillna("smooth") + ": " + fitted["check"]
            brief["converged"] = fitted["converged"]
            lines.append(brief.to_string(index_names=False))
        for column in "notes", "error":
            lines += [f"{name}: {text}" for name, text in self.table[column].dropna().items()]
        return "\n".join(lines)


def fit_many(
    named_data: Mapping[Any, Any] | Iterable[str | os.PathLike[str]] | str | os.PathLike[str],
    *,
    n_jobs: int | None = None,
    seed: Seed = None,
    progress: bool | None = None,
    **options: Any,
) -> ManyFits:
    """Run `fit_preference` on each of many networks, and tabulate the answers.

    Parameters
    ----------
    named_data : mapping, sequence of paths, or folder
        Names to anything that `degree_counts` takes; or paths, which name themselves. A folder
        stands for the files in it. Graphs are reduced to their counts here, and files are read by
        the workers.
    n_jobs : int, optional
        The number of cores to use, or -1 for all; it does not change the results. By default,
        what an active ``joblib.parallel_config`` says, or else all cores if there is enough work.
    seed, progress, **options
        As for `fit_preference`. Every network is fitted with the same seed. The options of
        `read_degrees` are taken too, and apply to files, tables and `Edges`.

    Returns
    -------
    ManyFits
        A network that cannot be read or fitted gets a row whose ``error`` says why.

    Raises
    ------
    TypeError, ValueError
        For an unknown or invalid option, before any network is read.

    Warns
    -----
    GPAWarning
        Once, if any of the fits has not converged.

    Examples
    --------
    >>> graphs = {"grown": nx.barabasi_albert_graph(2000, 2, seed=1), "ring": nx.cycle_graph(50)}
    >>> many = nx_gpa.fit_many(graphs, family="linear", seed=1)
    >>> many.table[["nodes", "offset", "fits"]]
           nodes  offset  fits
    name
    grown   2000       2  True
    ring      50    <NA>  <NA>
    >>> many.table.error["ring"]
    'all 50 nodes have degree 2, as in a regular graph, ...'
    """
    return ManyFits.of(
        *fit_each(named_data, n_jobs=n_jobs, seed=seed, progress=progress, **options)
    )


def fit_each(
    named_data: Any,
    *,
    n_jobs: int | None = None,
    seed: Seed = None,
    progress: bool | None = None,
    **options: Any,
) -> tuple[dict[Any, Outcome], int]:
    """Do the work of `fit_many`, and return the outcomes by name, and the seed."""
    reading = take_reading(options)
    Reading(**reading)
    options_of(**options)
    if n_jobs is not None and not whole_number("n_jobs", n_jobs, least=-joblib.cpu_count()):
        raise refusal(Option("n_jobs"), " must be a number of cores, or -1 for all; got 0")
    named, seed = _named(named_data), seed_integer(seed)
    read = partial(read_degrees, **reading)
    fit = partial(fit_preference, seed=seed, progress=False, **options)
    # The outer guard restores the filters, over which workers that are threads would race.
    with Progress(progress, "Fitting", len(named)) as bar, warnings.catch_warnings():
        bar.advance(0)
        sources = [_portable(data, reading) for data in named.values()]
        # The "multiprocessing" backend can only give all the results at once.
        streams = joblib.parallel.get_active_backend()[0].supports_return_generator
        return_as = "generator_unordered" if streams else "list"
        parallel = joblib.Parallel(_job_count(n_jobs, sources), return_as=return_as)
        jobs = (joblib.delayed(_fit_one)(*job, read, fit) for job in enumerate(sources))
        with _deaf_to_ctrl_c():
            results = parallel(jobs)
        finished = {}
        for place, outcome in results:
            finished[place] = outcome
            bar.advance()
    fits = [outcome.fit for outcome in finished.values() if outcome.fit]
    if doubtful := sum(not fit.converged for fit in fits):
        count = f"{doubtful} of {len(fits)} fits did not converge"
        message = Message(count, "; try more ", Option("draws"), " on those")
        warnings.warn(message, GPAWarning, stacklevel=3)
    return {name: finished[place] for place, name in enumerate(named)}, seed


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


def _fit_one(place: int, source: Path | Outcome, read: Any, fit: Any) -> tuple[int, Outcome]:
    if isinstance(source, Outcome) and source.error:
        return place, source
    counts = None
    try:
        with one_thread(), warnings.catch_warnings(action="ignore", category=GPAWarning):
            counts = read(source) if isinstance(source, Path) else source.counts
            result = fit(counts)
            result.check()  # It is kept with the fit, so the worker pays for it.
        return place, Outcome(counts, result)
    except Exception as error:  # One network must not cost a study the rest.
        reason = _reason(error)
        if isinstance(reason, Message) and reason.parts[0] == f"{source}: ":
            reason = Message(*reason.parts[1:])  # The row gives the file's name already.
        return place, Outcome(counts, None, reason)


def _reason(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return cast(str, text_of(error)) if isinstance(error, ValueError | TypeError) else repr(error)
