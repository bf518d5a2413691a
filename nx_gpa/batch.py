"""One fit for each of many networks, and their table."""

import os
import warnings
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.data.options import take_reading
from nx_gpa.snapshot.families import RULE
from nx_gpa.snapshot.preference import fit_preference, options_of
from nx_gpa.snapshot.preference_result import PreferenceFit
from nx_gpa.snapshot.text import MOST_EXPONENT
from nx_gpa.support.checks import GPAWarning
from nx_gpa.support.messages import Message, Option, Spelling
from nx_gpa.support.report import format_interval
from nx_gpa.support.seeds import Seed, seed_integer
from nx_gpa.workers import Outcome, run_each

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


def _row(outcome: Outcome, spell: Spelling) -> dict[str, Any]:
    """Return a value for each column of the table, None where there is none."""
    row = dict.fromkeys(_COLUMNS) | outcome.described(spell)
    if fit := outcome.result:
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
        rows = [_row(outcome, spell) for outcome in outcomes.values()]
        # As objects, since Arrow's strings refuse a file name that is not UTF-8.
        index = pd.Index(list(outcomes), object, name="name", tupleize_cols=False)
        table = pd.DataFrame(rows, index, list(_COLUMNS)).astype(_COLUMNS)
        fits = {name: outcome.result for name, outcome in outcomes.items() if outcome.result}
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
    options_of(**options)
    seed = seed_integer(seed)
    outcomes = run_each(
        named_data, reading, partial(_checked_fit, seed=seed, **options), n_jobs, progress
    )
    fits = [outcome.result for outcome in outcomes.values() if outcome.result]
    if doubtful := sum(not fit.converged for fit in fits):
        count = f"{doubtful} of {len(fits)} fits did not converge"
        message = Message(count, "; try more ", Option("draws"), " on those")
        warnings.warn(message, GPAWarning, stacklevel=3)
    return outcomes, seed


def _checked_fit(counts: DegreeCounts, **options: Any) -> PreferenceFit:
    fit = fit_preference(counts, progress=False, **options)
    fit.check()  # It is kept with the fit, so the worker pays for it.
    return fit
