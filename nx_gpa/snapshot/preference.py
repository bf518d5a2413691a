"""Learning the preference function from one snapshot of a graph."""

from dataclasses import fields, replace
from typing import Any, Literal

import numpy as np

from nx_gpa.data.inputs import degree_counts
from nx_gpa.inference.chains import CHAINS, chain_length, sample
from nx_gpa.inference.diagnostics import diagnose
from nx_gpa.inference.posterior import warn_unless_converged
from nx_gpa.model.exponents import tail_draws
from nx_gpa.snapshot.average import draw_alone, weigh
from nx_gpa.snapshot.correction import Corrected, blend, correct
from nx_gpa.snapshot.low_degrees import free_log_evidence, search_starts
from nx_gpa.snapshot.options import FitOptions
from nx_gpa.snapshot.preference_result import PreferenceFit, SmoothFit
from nx_gpa.snapshot.priors import Priors
from nx_gpa.snapshot.problem import PreferenceProblem
from nx_gpa.snapshot.text import size_note
from nx_gpa.support.progress import Progress
from nx_gpa.support.seeds import Seed, seed_integer
from nx_gpa.support.threads import single_threaded_blas

# Enough for a band on a plot, and for the median rule that a look-alike grows by.
_SMOOTH_BAND_DRAWS = 500


def fit_preference(
    data: Any,
    *,
    family: str = "auto",
    degree: str | None = None,
    offset: int | None = None,
    min_degree: int | Literal["auto"] = "auto",
    tree: bool = False,
    priors: Priors | None = None,
    finite_size: bool | Literal["auto"] = "auto",
    draws: int = 4000,
    seed: Seed = None,
    progress: bool | None = None,
) -> PreferenceFit:
    """Learn a preference function b(k) that could have grown a graph, from its degrees alone.

    Parameters
    ----------
    data : graph, degrees or path
        Anything that `degree_counts` takes.
    family : {"auto", "power-linear", "linear", "power", "uniform", "smooth"}
        The rules to consider. "auto" reads the tail from an average, by evidence, over the
        power-linear and linear rules, the smooth rule and a pure power law. "power" has alpha at
        most 1. "smooth" is a curve of any shape, with no parameters to report but the tail's.
    degree : {"in", "out", "total"}, optional
        Which degree to count. The default for a directed graph is "in".
    offset : int, optional
        The degree that nodes arrive with; b and k0 are in k = degree - offset. The default is 0
        for in-degrees, and otherwise the smallest degree that more than a few nodes have.
    min_degree : int or "auto"
        The lowest observed degree that the rule must explain. Lower degrees are taken as they are.
        "auto" chooses by evidence, but keeps at least a tenth of the nodes; the default fit's tail
        averages over the choices. The smooth rule needs none, and starts at the lowest degree.
    tree : bool, default False
        Take lambda from the equation for trees, as Boughen, Lee and Palacios Ramirez do, and weigh
        no rules but theirs. Otherwise a named family takes lambda from the observed mean, and
        "auto" weighs that against leaving lambda free, which allows a gamma below 2.
    priors : Priors, optional
        Priors for the rules with a formula, to use in place of the defaults.
    finite_size : {"auto", True, False}
        Whether to correct for the graph's finite size, by growing graphs like it. This takes
        seconds, and matters where xi is above about 0.8. "auto" does it there, unless `tree` is
        set or both `family` and `priors` are, and in the default fit mixes it with the rest.
    draws : int, default 4000
        The number of posterior draws, over four chains.
    seed : None, int, Generator, RandomState or random.Random
        The source of randomness.
    progress : bool, optional
        Whether to show a progress bar. By default, long work in a terminal or notebook shows one.

    Returns
    -------
    PreferenceFit

    Raises
    ------
    ValueError
        If there are fewer than 10 nodes or 3 different degrees to fit.

    Warns
    -----
    GPAWarning
        If the chains have not converged even after the run was extended.

    Examples
    --------
    >>> fit = nx_gpa.fit_preference(nx.barabasi_albert_graph(20_000, 3, seed=1), seed=1)
    >>> fit.offset, round(fit.interval("tail_index")[0], 1), fit.check().fits
    (3, 2.0, True)
    >>> zipf = np.random.default_rng(1).zipf(1.8, 20_000)
    >>> round(nx_gpa.fit_preference(zipf, seed=1).interval("gamma")[0], 1)
    1.8
    """
    options = FitOptions.checked(
        family=family,
        offset=offset,
        min_degree=min_degree,
        tree=tree,
        priors=priors,
        finite_size=finite_size,
        draws=draws,
    )
    seed, bar = seed_integer(seed), Progress(progress, "Fitting")
    problem = PreferenceProblem(degree_counts(data, degree=degree), options)
    with bar, single_threaded_blas():
        fit = _fit_smooth(problem, seed) if family == "smooth" else _fit(problem, seed, bar)
    warn_unless_converged(fit)
    return fit


def options_of(**given: Any) -> FitOptions:
    """Return `fit_preference`'s options from some of its keywords, or refuse them as it would."""
    defaults = fit_preference.__kwdefaults__ or {}
    if unknown := given.keys() - defaults.keys():
        raise TypeError(f"fit_preference has no option {min(unknown)!r}")
    return FitOptions.checked(**{f.name: (defaults | given)[f.name] for f in fields(FitOptions)})


def _fit(problem: PreferenceProblem, seed: int, bar: Progress) -> PreferenceFit:
    """Fit the families with a formula, then weigh the other rules, then allow for finite size."""
    options, rng = problem.options, np.random.default_rng(seed)
    starts = search_starts(problem.received, problem.starts, problem.targets, rng, bar)
    paper = sample(problem.targets(starts.chosen), options.draws, rng, bar)
    below = free_log_evidence(problem.received, starts.chosen)
    posterior = paper = replace(paper, log_evidence=paper.log_evidence + below)
    average_survival = smooth_survival = None
    if options.averages:
        smooth = problem.smooth_rule()
        _, smooth_survival = draw_alone(smooth, problem, (_SMOOTH_BAND_DRAWS,), rng)
        posterior, average_survival = weigh(problem, paper, starts, smooth, rng, bar)

    outcome = correct(problem, paper.draws["xi"], rng, bar)
    note = size_note(outcome, posterior, problem.counts.n_nodes)
    start, finite_size, grown_survival = starts.chosen, None if outcome is None else 0, None
    if isinstance(outcome, Corrected):
        paper, start = outcome.posterior, 0
        finite_size, grown_survival = outcome.n, outcome.grown_survival
        posterior = blend(outcome, posterior, rng)
    return PreferenceFit(
        **vars(posterior),
        degrees=problem.counts,
        offset=problem.offset,
        min_degree=problem.offset + start,
        tree=options.tree,
        formulas=paper.families,
        average_survival=average_survival,
        smooth_survival=smooth_survival,
        finite_size=finite_size,
        size_note=note,
        grown_survival=grown_survival,
        seed=seed,
        settings=options.settings,
    )


def _fit_smooth(problem: PreferenceProblem, seed: int) -> SmoothFit:
    start, rng = problem.starts[0], np.random.default_rng(seed)
    smooth = problem.smooth_rule()
    xi, survival = draw_alone(smooth, problem, (CHAINS, chain_length(problem.options.draws)), rng)
    draws = tail_draws(xi)
    return SmoothFit(
        draws=draws,
        estimate={"malthusian": 1.0} | {name: float(np.median(v)) for name, v in draws.items()},
        families={"smooth": 1.0},
        log_evidence=smooth.log_evidence + free_log_evidence(problem.received, start),
        diagnostics=diagnose(draws),
        degrees=problem.counts,
        offset=problem.offset,
        min_degree=problem.offset + start,
        formulas={},
        average_survival=survival,
        smooth_survival=survival,
        seed=seed,
        settings=problem.options.settings,
    )
