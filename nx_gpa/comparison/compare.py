"""What describes a network's degrees, and are they scale-free?"""

import warnings
from collections.abc import Iterable
from typing import Any, Literal

import numpy as np

from nx_gpa.comparison.exponent import LocalExponent
from nx_gpa.comparison.models import MODELS, Contest
from nx_gpa.comparison.powerlaw_fit import fit_powerlaw
from nx_gpa.comparison.result import Comparison
from nx_gpa.comparison.scores import score
from nx_gpa.data.counts import DegreeCounts
from nx_gpa.data.inputs import degree_counts
from nx_gpa.snapshot.data import arrival_degree, can_fit, checked_min_degree, require_fittable
from nx_gpa.snapshot.preference import fit_preference, options_of
from nx_gpa.snapshot.problem import PreferenceProblem
from nx_gpa.support.checks import GPAWarning, one_of
from nx_gpa.support.progress import Progress
from nx_gpa.support.seeds import Seed, seed_integer
from nx_gpa.support.threads import single_threaded_blas


def compare(
    data: Any,
    *,
    models: Iterable[str] | None = None,
    degree: str | None = None,
    min_degree: int | Literal["auto"] = "auto",
    seed: Seed = None,
    progress: bool | None = None,
) -> Comparison:
    """Say whether the degrees are scale-free, and score models of them on the same nodes.

    The verdict asks whether the local exponent is level across the largest degrees, or still
    rising. Each model is fitted by maximum likelihood and ranked by BIC, twice: from `min_degree`
    up, and from powerlaw's xmin up, where a pure power law has its best chance.

    Parameters
    ----------
    data : graph, degrees or path
        Anything that `degree_counts` takes.
    models : list of str, optional
        Some of "gpa", "gpa-linear", "gpa-power", "gpa-uniform", "zipf-igp", "power-law",
        "truncated-power-law", "lognormal" and "stretched-exponential". The default is all. The
        verdict does not depend on them.
    degree : {"in", "out", "total"}, optional
        Which degree to count. The default for a directed graph is "in".
    min_degree : int or "auto"
        The lowest degree to score, at least 1. "auto" is the choice of `fit_preference`. Either is
        raised past stray nodes below the arrival degree, and then to a degree that some node has.
    seed, progress
        As for `fit_preference`.

    Returns
    -------
    Comparison
        A model that cannot be fitted gets a row whose ``note`` says why.

    Raises
    ------
    ValueError
        If there are fewer than 10 nodes or 3 different positive degrees to score.

    Examples
    --------
    >>> G = nx.barabasi_albert_graph(20_000, 3, seed=1)
    >>> result = nx_gpa.compare(G, models=["gpa-linear", "power-law", "lognormal"], seed=1)
    >>> result.table.index[0], result.scale_free
    ('gpa-linear', True)
    """
    (names, least), seed = checked_options(models, min_degree), seed_integer(seed)
    bar = Progress(progress, "Comparing", 1)
    counts = degree_counts(data, degree=degree)
    require_fittable(counts, least)
    offset = arrival_degree(counts)
    least = _start(counts, offset, least)
    offset = min(offset, least)
    # The comparison has its own bar, and a column of notes in place of warnings.
    with bar, single_threaded_blas(), warnings.catch_warnings(action="ignore", category=GPAWarning):
        bar.advance(0)
        start: Any = "auto" if min_degree == "auto" else least
        fit = fit_preference(counts, min_degree=start, seed=seed, progress=False)
        problem = PreferenceProblem(counts, options_of(min_degree=start))
        exponent = LocalExponent.of(problem, np.random.default_rng(seed))
        power_law = fit_powerlaw(counts.at_least(least))
        bar.advance()
        lowest = _start(counts, fit.min_degree, least)
        contests = [
            Contest(counts, degree_from, offset, seed, fit, keeps_fits=degree_from == lowest)
            for degree_from in dict.fromkeys([lowest, power_law.xmin])
        ]
        scores = score(contests, names, bar)
    return Comparison(counts, scores, fit, power_law, exponent, seed)


def checked_options(models: Iterable[str] | None, min_degree: int | str) -> tuple[list[str], int]:
    """Return the models in their usual order, and the least that `min_degree` can come to."""
    return _checked_models(models), checked_min_degree(min_degree, least=1)


def _checked_models(models: Iterable[str] | None) -> list[str]:
    if models is None:
        return list(MODELS)
    if not isinstance(models, Iterable):
        raise TypeError(f"models must be a list of names; got {models!r}")
    names = [models] if isinstance(models, str) else list(models)
    for name in names:
        one_of("each model", name, MODELS)
    if not names:
        raise ValueError(f"models must name at least one of {', '.join(MODELS)}")
    return [name for name in MODELS if name in names]


def _start(counts: DegreeCounts, wanted: int, least: int) -> int:
    """Return the first degree held from `wanted` up, or from `least` up if that leaves too few.

    A model made to start lower would be charged for degrees that no node has.
    """
    start = max(wanted, least) if can_fit(counts, wanted) else least
    return int(counts.at_least(start).degrees[0])
