"""Learning the preference function from one snapshot of a graph."""

from functools import partial
from typing import Any, Literal

import numpy as np

from nx_gpa.degrees.counts import DegreeCounts
from nx_gpa.degrees.inputs import degree_counts
from nx_gpa.fit.data import (
    MOST_MIN_DEGREE,
    arrival_degree,
    can_fit,
    checked_draws,
    raised_to,
    received_edges,
    require_fittable,
)
from nx_gpa.fit.families import FAMILIES, family_names
from nx_gpa.fit.low_degrees import best_start, candidates, free_log_evidence
from nx_gpa.fit.preference_result import PreferenceFit
from nx_gpa.fit.priors import Priors, k0_weights
from nx_gpa.model.likelihood import Likelihood
from nx_gpa.model.quadrature import make_quadrature
from nx_gpa.sampling.chains import sample
from nx_gpa.sampling.target import Target
from nx_gpa.support.checks import one_of, whole_number
from nx_gpa.support.progress import Progress
from nx_gpa.support.seeds import Seed, seed_integer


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
    one_of("family", family, ("auto", *FAMILIES))
    one_of("tree", tree, (False, True))
    if not isinstance(priors, Priors | None):
        raise TypeError(f"priors must be an nx_gpa.Priors; got {priors!r}")
    draws, seed, bar = checked_draws(draws), seed_integer(seed), Progress(progress, "Fitting")
    counts = degree_counts(data, degree=degree)
    problem = PreferenceProblem(counts, offset, min_degree, tree, priors or Priors())
    rng = np.random.default_rng(seed)
    with bar:
        lowest = problem.lowest
        if min_degree == "auto":
            lowest = best_start(problem.received, partial(problem.targets, family), rng, bar)
        posterior = sample(problem.targets(family, lowest), draws, rng, bar)
    return PreferenceFit(
        degrees=counts,
        offset=problem.offset,
        min_degree=problem.offset + lowest,
        draws=posterior.draws,
        estimate=posterior.estimate,
        families=posterior.probabilities,
        log_evidence=posterior.log_evidence + free_log_evidence(problem.received, lowest),
        diagnostics=posterior.diagnostics,
        seed=seed,
        settings={
            "family": family,
            "min_degree": "auto" if min_degree == "auto" else int(min_degree),
            "tree": tree,
            "priors": repr(problem.priors),
            "draws": draws,
        },
    ).warned()


class PreferenceProblem:
    """Degrees, checked and tabulated once for every family and start that will be tried."""

    def __init__(
        self, counts: DegreeCounts, offset: int | None, min_degree: Any, tree: bool, priors: Priors
    ) -> None:
        require_fittable(counts, 0)
        self.offset = arrival_degree(counts) if offset is None else whole_number("offset", offset)
        self.received = received = received_edges(counts, self.offset)
        if not can_fit(received, 0):
            raise ValueError(
                f"an offset of {self.offset:,} leaves fewer than 3 different degrees; pass a lower one"
            )
        if isinstance(min_degree, str):
            if min_degree != "auto":
                raise ValueError(f'min_degree must be a whole number or "auto"; got {min_degree!r}')
            starts = candidates(received)
        else:
            min_degree = whole_number("min_degree", min_degree)
            require_fittable(raised_to(counts, self.offset), min_degree)
            starts = [max(min_degree - self.offset, 0)]
        whole_number("min_degree - offset", starts[0], most=MOST_MIN_DEGREE)
        self.lowest, self.tree, self.priors = starts[0], tree, priors
        self.highest = int(received.degrees[-1])
        first_k0, weights = k0_weights(priors.k0, starts[-1], self.highest)
        reach = max(first_k0 + len(weights), starts[-1])
        self._quadrature = make_quadrature(received.degrees, received.counts, reach)

    def targets(self, family: str, lowest: int) -> dict[str, Target]:
        """Return the posterior of each family that `family` stands for, from k = `lowest` up."""
        likelihood = Likelihood(self._quadrature, lowest, self.tree)
        return {
            name: FAMILIES[name](likelihood, self.priors, lowest, self.highest)
            for name in family_names(family, self.priors)
        }
