"""What describes a network's degrees, and are they scale-free?"""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Literal

from nx_gpa.comparison.models import FAILURES, MODELS, Contest, quietly
from nx_gpa.comparison.powerlaw_fit import fit_powerlaw
from nx_gpa.comparison.result import Comparison
from nx_gpa.comparison.scores import score
from nx_gpa.data.counts import DegreeCounts
from nx_gpa.data.inputs import degree_counts
from nx_gpa.snapshot.data import arrival_degree, can_fit, checked_min_degree, require_fittable
from nx_gpa.snapshot.preference import fit_preference
from nx_gpa.support.checks import one_of
from nx_gpa.support.progress import Progress
from nx_gpa.support.seeds import Seed, seed_integer


def compare(
    data: Any,
    *,
    models: Iterable[str] | None = None,
    degree: str | None = None,
    min_degree: int | Literal["auto"] = "auto",
    seed: Seed = None,
    progress: bool | None = None,
) -> Comparison:
    """Score models of the degrees on the same nodes, and say whether the tail is scale-free.

    Each model is fitted by maximum likelihood and ranked by BIC, twice: from `min_degree` up, and
    from powerlaw's xmin up, where a pure power law has its best chance.

    Parameters
    ----------
    data : graph, degrees or path
        Anything that `degree_counts` takes.
    models : list of str, optional
        Some of "gpa", "gpa-linear", "gpa-power", "gpa-uniform", "zipf-igp", "power-law",
        "truncated-power-law", "lognormal" and "stretched-exponential". The default is all.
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
    names, seed = _checked_models(models), seed_integer(seed)
    bar = Progress(progress, "Comparing", 2 * len(names) + 2)
    least = checked_min_degree(min_degree, least=1)
    counts = degree_counts(data, degree=degree)
    require_fittable(counts, least)
    offset = arrival_degree(counts)
    least = _start(counts, offset, least)
    offset = min(offset, least)
    with bar:
        bar.advance(0)
        gpa, lowest = None, least
        if min_degree == "auto" or "gpa" in names:
            with suppress(*FAILURES):  # The model's own row will say why.
                gpa = quietly(
                    fit_preference,
                    counts,
                    min_degree="auto" if min_degree == "auto" else least,
                    finite_size="auto" if "gpa" in names else False,
                    seed=seed,
                )
                lowest = _start(counts, gpa.min_degree, least)
        bar.advance()
        power_law = fit_powerlaw(counts.at_least(least))
        bar.advance()
        xmin = power_law.xmin
        whole = tail = score(Contest(counts, lowest, offset, seed, gpa), names, bar)
        if xmin != lowest:
            tail = score(Contest(counts, xmin, offset, seed, gpa), names, bar)
    own = {"gpa": gpa, "power-law": power_law}
    fits = {
        model: own.get(model) or entry.posterior or entry.law
        for model, entry in whole.entries.items()
    }
    return Comparison(counts, whole, tail, fits, seed)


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
