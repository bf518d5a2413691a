"""Every model, fitted once to the same nodes and reduced to what the tables need."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from nx_gpa.comparison.laws import (
    ClassicalLaw,
    Lognormal,
    PowerLaw,
    StretchedExponential,
    TruncatedPowerLaw,
    log_likelihood,
)
from nx_gpa.data.counts import DegreeCounts
from nx_gpa.inference.maximum import ISLAND_SIZE, maximise
from nx_gpa.inference.posterior import Interval, evenly_spaced, interval_of, shares_of
from nx_gpa.inference.proposal import warm_up
from nx_gpa.model.discrete import DiscreteLaw, Floats
from nx_gpa.snapshot.data import require_fittable
from nx_gpa.snapshot.families import Family
from nx_gpa.snapshot.preference import fit_preference, options_of
from nx_gpa.snapshot.preference_result import PreferenceFit, fitted_law
from nx_gpa.snapshot.problem import PreferenceProblem
from nx_gpa.snapshot.result import Fit
from nx_gpa.snapshot.zipf_igp import Body, sampled_fit, zipf_law, zipf_targets
from nx_gpa.support.progress import Progress

# What data that do not suit a model can raise. Anything else is a bug, and is not caught.
FAILURES = (ValueError, ArithmeticError)
_NO_INTERVAL = (math.nan, math.nan, math.nan)
_DRAWS = 4000
# The maximum of Zipf-IGP is sought from this many thresholds.
_THRESHOLDS = 3


@dataclass(frozen=True, eq=False)
class Entry:
    """A model's likeliest law, with its posterior if it has one, and xi with its 95% interval."""

    law: DiscreteLaw
    parameters: int
    posterior: Fit | None = None
    xi: Interval = _NO_INTERVAL
    note: str = ""


@dataclass(frozen=True, eq=False)
class Contest:
    """The nodes of degree `lowest` or more, and what each model may know besides.

    Without `keeps_fits`, a posterior is drawn only as far as the interval of xi needs.
    """

    degrees: DegreeCounts
    lowest: int
    offset: int
    seed: int
    default_fit: PreferenceFit
    keeps_fits: bool

    @property
    def nodes(self) -> DegreeCounts:
        return self.degrees.at_least(self.lowest)

    def bic(self, law: DiscreteLaw, parameters: int) -> float:
        """Return the Bayesian information criterion, for which lower is better."""
        return parameters * math.log(self.nodes.n_nodes) - 2 * log_likelihood(law, self.nodes)

    def enter(self, model: str) -> Entry | str:
        """Return a model's entry, or why it has none."""
        try:
            require_fittable(self.degrees, self.lowest)
            entry = MODELS[model](self, np.random.default_rng(self.seed))
        except FAILURES as failure:
            return str(failure)
        possible = math.isfinite(log_likelihood(entry.law, self.nodes))
        return entry if possible else "the model gives some of these degrees no chance"


def _target(family: str, contest: Contest) -> tuple[Family, DegreeCounts, dict[str, Any]]:
    # A preference fit would count stray nodes below the offset as k = 0, and no rival sees them.
    counts = contest.degrees.at_least(contest.offset)
    options: dict[str, Any] = {
        "family": family,
        "offset": contest.offset,
        "min_degree": contest.lowest,
    }
    problem = PreferenceProblem(counts, options_of(**options))
    return problem.targets(problem.starts[0])[family], counts, options


def _attachment_entry(
    target: Family, contest: Contest, rng: np.random.Generator, near: Floats | None, *rest: Any
) -> Entry:
    law = fitted_law(maximise(target, rng, near), contest.offset, contest.lowest)
    # The matched mean is one more parameter.
    return Entry(law, target.dimension + 1, *rest)


def _power_linear(contest: Contest, rng: np.random.Generator) -> Entry:
    """The xi of this row is the default fit's, so that the library gives one answer."""
    fit, target = contest.default_fit, _target("power-linear", contest)[0]
    note = "xi is corrected for finite size" * bool(fit.finite_size)
    return _attachment_entry(target, contest, rng, None, fit, fit.interval("xi"), note)


def _plain_rule(family: str, names: list[str], contest: Contest, rng: np.random.Generator) -> Entry:
    """Fit a family whose coordinates are the logarithms of these parameters."""
    target, counts, options = _target(family, contest)
    if not contest.keeps_fits and family != "linear":  # Its tail is light, whatever the data.
        return _attachment_entry(target, contest, rng, None, None, (0.0, 0.0, 0.0))
    fit = fit_preference(counts, **options, finite_size=False, seed=contest.seed, progress=False)
    draws = [evenly_spaced(fit.draws[name].ravel(), ISLAND_SIZE) for name in names]
    near = np.log(draws).T.reshape(1, ISLAND_SIZE, len(names))
    is_biased = contest.default_fit.finite_size is not None and fit.draws["xi"].any()
    note = "xi is not corrected for finite size, which may matter here" * bool(is_biased)
    return _attachment_entry(target, contest, rng, near, fit, fit.interval("xi"), note)


def _zipf_igp(contest: Contest, rng: np.random.Generator) -> Entry:
    counts, lowest = contest.degrees, contest.lowest
    targets, fit = zipf_targets(counts, lowest), None
    if contest.keeps_fits:
        fit = sampled_fit(counts, lowest, targets, _DRAWS, contest.seed, Progress(False, ""))
    xi = fit.interval("xi") if fit else _sampled_xi(list(targets.values()), rng)
    bodies = []
    for target in targets.values():
        best = maximise(target, rng, target.likeliest_slices(_THRESHOLDS, ISLAND_SIZE, rng))
        # phi is one more parameter.
        bodies.append((zipf_law(best, counts, lowest), target.dimension + 1))
    return Entry(*min(bodies, key=lambda body: contest.bic(*body)), fit, xi)


def _sampled_xi(targets: list[Body], rng: np.random.Generator) -> Interval:
    """Return the interval of xi by importance sampling, which needs no chains."""
    trials = [warm_up(target, rng, 1).trial for target in targets]
    sizes = rng.multinomial(_DRAWS, shares_of([trial.log_evidence for trial in trials]))
    draws = [
        target.parameters(trial.points[trial.pick(size, rng)], rng)["xi"]
        for target, trial, size in zip(targets, trials, sizes, strict=True)
    ]
    return interval_of(np.concatenate(draws))


def _power_law(contest: Contest, rng: np.random.Generator) -> Entry:
    law = PowerLaw.fitted_to(contest.nodes, contest.lowest)
    lower, upper = law.interval(contest.nodes)
    return Entry(law, 1, xi=(1 / (law.gamma - 1), 1 / (upper - 1), 1 / (lower - 1)))


def _classical(kind: type[ClassicalLaw], contest: Contest, rng: np.random.Generator) -> Entry:
    return Entry(kind.fitted_to(contest.nodes, contest.lowest), len(kind.box))


MODELS: dict[str, Any] = {
    "gpa": _power_linear,
    "gpa-linear": partial(_plain_rule, "linear", ["epsilon"]),
    "gpa-power": partial(_plain_rule, "power", ["alpha", "epsilon"]),
    "gpa-uniform": partial(_plain_rule, "uniform", []),
    "zipf-igp": _zipf_igp,
    "power-law": _power_law,
    "truncated-power-law": partial(_classical, TruncatedPowerLaw),
    "lognormal": partial(_classical, Lognormal),
    "stretched-exponential": partial(_classical, StretchedExponential),
}
