"""Learning the preference function from one snapshot of a graph."""

from dataclasses import replace
from functools import partial
from typing import Any, Literal

import numpy as np

from nx_gpa.degrees.counts import DegreeCounts
from nx_gpa.degrees.inputs import degree_counts
from nx_gpa.inference.chains import sample
from nx_gpa.model.likelihood import Likelihood
from nx_gpa.model.quadrature import make_quadrature
from nx_gpa.snapshot.check import check_grid
from nx_gpa.snapshot.data import (
    MOST_MIN_DEGREE,
    arrival_degree,
    can_fit,
    checked_draws,
    checked_min_degree,
    raised_to,
    received_edges,
    require_fittable,
)
from nx_gpa.snapshot.families import FAMILIES, RULE, Family, family_names
from nx_gpa.snapshot.finite_size import Correction, matters
from nx_gpa.snapshot.low_degrees import best_start, candidates, free_log_evidence
from nx_gpa.snapshot.preference_result import PreferenceFit
from nx_gpa.snapshot.priors import Priors, k0_weights
from nx_gpa.snapshot.result import sampled_fields
from nx_gpa.support.checks import one_of, whole_number
from nx_gpa.support.progress import Progress
from nx_gpa.support.seeds import Seed, seed_integer

_HEAVY_TAILED = ("auto", "power-linear", "linear")
_REPLICATES = 220  # Enough grown graphs for a p-value below 0.01.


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
    family : {"auto", "power-linear", "linear", "power", "uniform"}
        The rules to consider. "auto" averages "power-linear" and "linear" by their evidence.
        "power" has alpha at most 1.
    degree : {"in", "out", "total"}, optional
        Which degree to count. The default for a directed graph is "in".
    offset : int, optional
        The degree that nodes arrive with; b and k0 are in k = degree - offset. The default is 0
        for in-degrees, and otherwise the smallest degree that more than a few nodes have.
    min_degree : int or "auto"
        The lowest observed degree that the rule must explain. Lower degrees each get a free
        hazard. "auto" chooses by evidence, but keeps at least a tenth of the nodes.
    tree : bool, default False
        Take lambda from the equation for trees, as Boughen, Lee and Palacios Ramirez do. By
        default it comes from the observed mean, which is right for any number of edges per node.
    priors : Priors, optional
        Priors to use in place of the defaults.
    finite_size : {"auto", True, False}
        Whether to correct for the graph's finite size, by growing graphs like it. This takes
        seconds, and matters where xi is above about 0.8. "auto" does it there, unless `tree` is
        set or both `family` and `priors` are.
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
    """
    check_options(
        family=family,
        offset=offset,
        min_degree=min_degree,
        tree=tree,
        priors=priors,
        finite_size=finite_size,
    )
    draws, seed, bar = checked_draws(draws), seed_integer(seed), Progress(progress, "Fitting")
    counts = degree_counts(data, degree=degree)
    problem = PreferenceProblem(counts, offset, min_degree, tree, priors or Priors())
    rng = np.random.default_rng(seed)
    with bar:
        lowest = problem.lowest
        if min_degree == "auto":
            lowest = best_start(problem.received, partial(problem.targets, family), rng, bar)
        posterior = sample(problem.targets(family, lowest), draws, rng, bar)
        fit = PreferenceFit(
            degrees=counts,
            offset=problem.offset,
            min_degree=problem.offset + lowest,
            log_evidence=posterior.log_evidence + free_log_evidence(problem.received, lowest),
            seed=seed,
            settings={
                "family": family,
                "min_degree": "auto" if min_degree == "auto" else int(min_degree),
                "tree": bool(tree),
                "priors": repr(problem.priors),
                "finite_size": finite_size,
                "draws": draws,
            },
            **sampled_fields(posterior),
        )
        as_given = tree or family not in _HEAVY_TAILED or (family != "auto" and priors is not None)
        by_default = finite_size == "auto" and not as_given
        if finite_size is True or (by_default and matters(problem.received, fit.draws["xi"])):
            fit = _corrected(fit, problem, rng, bar)
    return fit.warned()


def check_options(
    *,
    family: Any = "auto",
    offset: Any = None,
    min_degree: Any = "auto",
    tree: Any = False,
    priors: Any = None,
    finite_size: Any = "auto",
    draws: Any = 4000,
    seed: Any = None,
    progress: Any = None,
    **unknown: Any,
) -> None:
    """Refuse options of `fit_preference` that no data could make right.

    `seed` and `progress` are checked where they are first used, which is also before any work.
    """
    if unknown:
        raise TypeError(f"fit_preference has no option {next(iter(unknown))!r}")
    one_of("family", family, ("auto", *FAMILIES))
    one_of("tree", bool(tree) if isinstance(tree, np.bool_) else tree, (False, True))
    one_of("finite_size", finite_size, ("auto", False, True))
    if finite_size is True and family not in _HEAVY_TAILED:
        raise ValueError(
            f"finite_size=True is for heavy tails, which family={family!r} cannot have"
        )
    if not isinstance(priors, Priors | None):
        raise TypeError(f"priors must be an nx_gpa.Priors; got {priors!r}")
    if offset is not None:
        whole_number("offset", offset)
    checked_min_degree(min_degree, least=0)
    checked_draws(draws)


def _corrected(
    fit: PreferenceFit, problem: "PreferenceProblem", rng: np.random.Generator, bar: Progress
) -> PreferenceFit:
    """Return the fit corrected for finite size or, with a note, as it is if that cannot be done."""
    settings, insist = fit.settings, fit.settings["finite_size"] is True

    def declined(reason: str) -> PreferenceFit:
        if insist:
            raise ValueError(f"finite_size=True cannot be met, as {reason}; pass finite_size=False")
        note = (
            "hubs this large may be far from the limit law, so the intervals may miss;\n"
            f"not corrected, as {reason}"
        )
        return replace(fit, finite_size=0, size_note=note)

    if problem.lowest:
        return declined("the rule is not fitted from k = 0 up")
    undirected = fit.offset > 0 or fit.degrees.directed is False
    if undirected and not insist and abs(problem.received.mean - fit.offset) > 0.1 * fit.offset:
        return declined("the edges are not just those that nodes arrive with")
    correction = Correction(problem.received, rng, bar)
    if not correction.is_possible:
        return declined("the graph is too dense")
    bar.expect(0, "Correcting for finite size")
    families = correction.learn(problem.targets(settings["family"], 0), screen=not insist)
    if not families:
        return declined("no one rule gives these degrees from k = 0 up")
    posterior = sample(families, settings["draws"], rng, bar)
    corrected = replace(fit, min_degree=fit.offset, **sampled_fields(posterior))
    rules = np.array([[draw[name] for name in RULE] for draw in corrected.thinned(_REPLICATES)])
    grid = check_grid(corrected.fitted, fit.offset) - fit.offset
    grid = grid[grid <= correction.reach]
    grown = correction.grow(rules, lambda received: received.survival(grid))
    note = (
        f"corrected for finite size, with graphs of {correction.n:,} nodes that each send "
        f"{correction.m:.3g} edges;\nthe limit law alone gives {fit.spell('xi')}"
    )
    if correction.n < fit.degrees.n_nodes:
        note += ";\nlarger graphs take too long to grow, so this may overcorrect"
    corrected = replace(
        corrected,
        finite_size=correction.n,
        size_note=note,
        grown_survival=np.vstack([grid + fit.offset, grown]),
    )
    if not insist and not corrected.check().fits:
        return declined("graphs grown by the corrected rule are unlike this one")
    return corrected


class PreferenceProblem:
    """Degrees, checked and tabulated once for every family and start that will be tried."""

    def __init__(
        self, counts: DegreeCounts, offset: int | None, min_degree: Any, tree: bool, priors: Priors
    ) -> None:
        require_fittable(counts, 0)
        self.offset = arrival_degree(counts) if offset is None else int(offset)
        self.received = received = received_edges(counts, self.offset)
        if not can_fit(received, 0):
            raise ValueError(
                f"an offset of {self.offset:,} leaves too few different degrees; lower it"
            )
        if min_degree == "auto":
            starts = candidates(received)
        else:
            require_fittable(raised_to(counts, self.offset), min_degree)
            starts = [max(int(min_degree) - self.offset, 0)]
        whole_number("min_degree - offset", starts[0], most=MOST_MIN_DEGREE)
        self.lowest, self.tree, self.priors = starts[0], tree, priors
        self.highest = int(received.degrees[-1])
        first_k0, weights = k0_weights(priors.k0, starts[-1], self.highest)
        reach = max(first_k0 + len(weights), starts[-1])
        self._quadrature = make_quadrature(received.degrees, received.counts, reach)

    def targets(self, family: str, lowest: int) -> dict[str, Family]:
        """Return the posterior of each family that `family` stands for, from k = `lowest` up."""
        likelihood = Likelihood(self._quadrature, lowest, self.tree)
        return {
            name: FAMILIES[name](likelihood, self.priors, lowest, self.highest)
            for name in family_names(family, self.priors)
        }
