"""Measuring the rule that grew a network, from its dated edges."""

import warnings
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy.special import digamma

from nx_gpa.data.dated import dated_edges
from nx_gpa.data.options import Reading
from nx_gpa.history.check import tally
from nx_gpa.history.events import Events, find_events
from nx_gpa.history.ladder import Effects, Rung, climb
from nx_gpa.history.likelihood import EFFECTS
from nx_gpa.history.newton import Solution
from nx_gpa.history.result import HistoryFit
from nx_gpa.history.rules import FAMILIES, FormulaTarget
from nx_gpa.history.timeline import Timeline, make_timeline
from nx_gpa.history.weights import WeightDraws
from nx_gpa.inference.chains import CHAINS, chain_length, sample
from nx_gpa.inference.diagnostics import diagnose
from nx_gpa.inference.posterior import LEVELS, evenly_spaced, warn_unless_converged
from nx_gpa.model.discrete import Floats
from nx_gpa.snapshot.data import checked_draws
from nx_gpa.snapshot.survival import KEPT_DRAWS
from nx_gpa.support.checks import GPAWarning, one_of, whole_number
from nx_gpa.support.messages import Option, refusal
from nx_gpa.support.progress import Progress
from nx_gpa.support.seeds import Seed, seed_integer
from nx_gpa.support.threads import run_jobs, single_threaded_blas

_READING = {"source", "target", "sep", "header", "encoding", "bipartite", "dayfirst"}


def fit_history(
    data: Any,
    *,
    time: Any = None,
    births: Any = None,
    directed: bool | None = None,
    degree: str | None = None,
    offset: int | None = None,
    multigraph: bool = False,
    family: str = "smooth",
    effects: str | Iterable[str] = "auto",
    draws: int = 4000,
    seed: Seed = None,
    progress: bool | None = None,
    **reading: Any,
) -> HistoryFit:
    """Measure the preference function b(k) that grew a network, from the times of its edges.

    Each edge goes to a node with a chance in proportion to b(k), times factors for the node's age,
    for the time since it last gained an edge, and for a fitness of its own.

    Parameters
    ----------
    data : Edges, path, table or graph
        Anything that `read_edges` takes, or a networkx or igraph graph.
    time : str or int, optional
        The column or the edge attribute of times; by default, as for `read_edges`. "order" says
        that the rows are in order of arrival.
    births : mapping, Series, str or path, optional
        When each node arrived: by node, as a node attribute, or as a file of nodes and times.
        "order" says that the nodes are in order of arrival, as `gpa_graph` makes them. By default a
        node is born with its first edge. An edge with no time takes its source's birth, or if it is
        undirected, that of its later end.
    directed : bool, optional
        By default, what the data say, and otherwise undirected.
    degree : {"in", "out", "total"}, optional
        Which end gains: by default the target of a directed edge, and both ends of an undirected
        one. In a bipartite network, "in" is the second side and "out" the first.
    offset : int, optional
        The degree that nodes arrive with, as for `fit_preference`; k is the degree less this.
    multigraph : bool
        Count every repeat of an edge. Otherwise a pair counts only at its first time.
    family : {"smooth", "power", "linear", "power-linear"}
        The form of b. "smooth" may take any shape, and "power" is k^alpha + epsilon.
    effects : "auto" or tuple of {"age", "idle", "fitness"}
        The factors besides b. "auto" keeps those that the evidence supports; ``()`` fits b alone.
    draws, seed, progress
        As for `fit_preference`.
    **reading
        `source`, `target`, `sep`, `header`, `encoding`, `bipartite` and `dayfirst`, as for
        `read_edges`.

    Returns
    -------
    HistoryFit

    Raises
    ------
    ValueError
        If times or births are missing or unreadable, or there are fewer than 100 events.

    Warns
    -----
    GPAWarning
        If the search for the posterior's mode has not converged.

    Examples
    --------
    >>> G = nx_gpa.gpa_graph(5000, nx_gpa.Power(alpha=0.7, epsilon=2), m=3, seed=1)
    >>> fit = nx_gpa.fit_history(G, births="order", seed=1)
    >>> round(fit.interval("alpha")[0], 1), fit.effects
    (0.7, ())
    """
    if unknown := reading.keys() - _READING:
        raise TypeError(f"fit_history has no option {min(unknown)!r}")
    one_of("family", family, FAMILIES)
    Reading(directed=directed, degree=degree, multigraph=multigraph)
    wanted, draws, seed = _checked_effects(effects), checked_draws(draws), seed_integer(seed)
    offset = None if offset is None else whole_number("offset", offset)
    reading = {
        name: value
        for name, value in (reading | {"directed": directed}).items()
        if value is not None
    }
    with Progress(progress, "Fitting") as bar, single_threaded_blas():
        edges, birth_times = dated_edges(data, time, births, reading, degree)
        # On a thread, as Ctrl-C cannot reach a long sort.
        job = partial(make_timeline, edges, birth_times, degree, multigraph)
        ((timeline, notes),) = run_jobs([job], bar)
        solution, rungs, events = _solve(timeline, offset, family, wanted, seed, bar)
        events = replace(events, notes=(*notes, *events.notes))
        settings = {"effects": "auto" if wanted is None else list(wanted), "draws": draws}
        fit = _result(solution, rungs, timeline, events, seed, settings, bar)
    warn_unless_converged(fit)
    if not solution.converged:
        message = "the search for the mode has not converged; try fewer effects"
        warnings.warn(message, GPAWarning, stacklevel=2)
    return fit


def _solve(
    timeline: Timeline,
    offset: int | None,
    family: str,
    wanted: Effects | None,
    seed: int,
    bar: Progress,
) -> tuple[Solution, list[Rung], Events]:
    """Climb the ladder. Where times are rounded, b alone still takes them as they are."""
    (events,) = run_jobs([partial(find_events, timeline, offset)], bar)
    if wanted == () or not timeline.is_rounded:
        return *climb(events, family, wanted, bar), events
    (spread,) = run_jobs([lambda: find_events(timeline.spread_out(seed), offset)], bar)
    solution, (first, *rungs) = climb(spread, family, wanted, bar)
    plain, (alone,) = climb(events, family, (), bar)
    note = "the times seem rounded, so the effects were fitted to a random order within each time"
    return (
        solution if solution.likelihood.effects else plain,
        [alone._replace(log_evidence=first.log_evidence), *rungs],
        replace(events, notes=(*events.notes, note)),
    )


def _checked_effects(effects: str | Iterable[str]) -> Effects | None:
    """Return the effects in their usual order, or None to choose them."""
    if isinstance(effects, str) and effects == "auto":
        return None
    if not isinstance(effects, Iterable):
        raise TypeError(
            f"effects must be 'auto' or a tuple, such as ('age',) or (); got {effects!r}"
        )
    names = [effects] if isinstance(effects, str) else list(effects)
    if unknown := [name for name in names if name not in EFFECTS]:
        raise refusal(
            Option("effects"), f" must be auto, or some of {', '.join(EFFECTS)}; got {unknown[0]!r}"
        )
    return tuple(name for name in EFFECTS if name in names)


def _result(
    solution: Solution,
    rungs: list[Rung],
    timeline: Timeline,
    events: Events,
    seed: int,
    settings: dict[str, Any],
    bar: Progress,
) -> HistoryFit:
    likelihood, formula, rng = solution.likelihood, solution.formula, np.random.default_rng(seed)
    shape = CHAINS, chain_length(settings["draws"])
    points = solution.posterior.draw(rng, shape[0] * shape[1])
    logs = {name: points[:, part] for name, part in likelihood.parts.items()}
    closest = formula.log_b(solution.rule[None])[0]
    if formula.family == "power-linear":
        chains = sample(
            {"": FormulaTarget(formula, solution.of_degree)}, settings["draws"], rng, bar
        )
        named, estimate = chains.draws, chains.estimate
        logs["degree"] = formula.log_b_of({name: each.ravel() for name, each in named.items()})
    else:
        named = formula.parameters(solution.closest_rules(points))
        estimate = {name: float(np.median(each)) for name, each in named.items()}
    if "fitness" in logs:
        named["fitness_shape"] = np.exp(logs.pop("fitness"))
        estimate["fitness_shape"] = float(np.median(named["fitness_shape"]))
    named = {name: each.reshape(shape) for name, each in named.items()}

    grids, curves, lifts = likelihood.grids, {}, {}
    for name, places in ("degree", grids.k), ("age", grids.ages), ("idle", grids.idle_times):
        if name in logs:
            gains = solution.gains[:, likelihood.parts[name]]
            level = closest @ gains[0] / gains[0].sum() if name == "degree" else 0
            curves[name] = np.vstack([places, _band(logs[name], gains[0], level), gains[0]])
            lifts[name] = _lift(curves[name][1], *gains)
    fitness = None
    if "fitness_shape" in named:
        # Each fitness is gamma, with this shape and this mean.
        at_mode = np.exp(solution.evaluation.point[-1])
        fitness = np.array([at_mode + likelihood.gained, solution.evaluation.factors.fitness])
        lifts["fitness"] = float(digamma(at_mode + 1) - np.log(at_mode))
    return HistoryFit(
        draws=named,
        estimate=estimate,
        families={formula.family: 1.0},
        log_evidence=solution.posterior.log_evidence,
        diagnostics=diagnose(named),
        effects=likelihood.effects,
        n_events=events.n_events,
        degrees=events.degrees,
        offset=events.lives.offset,
        notes=events.notes,
        timeline=timeline,
        weights=WeightDraws.of(solution, rng),
        rungs=tuple(map(tuple, rungs)),
        curves=curves,
        lifts=lifts,
        tallies=tally(solution),
        fitness_posteriors=fitness,
        seed=seed,
        settings=settings,
    )


def _band(logs: Floats, observed: Floats, level: float) -> Floats:
    """Return a curve's median and limits. Only ratios matter, so its mean over events is fixed."""
    logs = evenly_spaced(logs, KEPT_DRAWS)
    centred = logs - (logs @ observed / observed.sum())[:, None] + level
    return np.exp(np.quantile(centred, LEVELS, axis=0))


def _lift(factor: Floats, observed: Floats, expected: Floats) -> float:
    """Return the log likelihood that an event would lose if this factor alone were made level."""
    return float(
        np.average(np.log(factor), weights=observed)
        + np.log((expected / factor).sum() / expected.sum())
    )
