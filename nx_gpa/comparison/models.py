"""Every model, fitted to the same nodes and reduced to what the tables need."""

import math
import warnings
from dataclasses import dataclass, replace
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
from nx_gpa.inference.maximum import maximise
from nx_gpa.inference.posterior import Interval
from nx_gpa.model.discrete import DiscreteLaw, Floats
from nx_gpa.snapshot.data import require_fittable
from nx_gpa.snapshot.preference import fit_preference, options_of
from nx_gpa.snapshot.preference_result import PreferenceFit, fitted_law
from nx_gpa.snapshot.problem import PreferenceProblem
from nx_gpa.snapshot.result import Fit
from nx_gpa.snapshot.zipf_igp import fit_zipf_igp, zipf_law, zipf_targets
from nx_gpa.support.checks import GPAWarning

# What data that do not suit a model can raise. Anything else is a bug, and is not caught.
FAILURES = (ValueError, ArithmeticError)
_NO_INTERVAL = (math.nan, math.nan, math.nan)


@dataclass(frozen=True, eq=False)
class Entry:
    """A model's likeliest law, with its posterior if it has one, and xi with its 95% interval."""

    law: DiscreteLaw
    parameters: int
    posterior: Fit | None = None
    xi: Interval = _NO_INTERVAL
    note: str = ""

    def band(self, degrees: Floats) -> Floats | None:
        """Return the ends of a 95% band for the survival, if the model has one."""
        if self.posterior:
            return np.quantile(self.posterior.survival_draws(degrees, 100), [0.025, 0.975], axis=0)
        if isinstance(self.law, PowerLaw):
            return np.array(
                [PowerLaw(1 + 1 / xi, self.law.lowest).sf(degrees) for xi in self.xi[1:]]
            )
        return None


@dataclass(frozen=True, eq=False)
class Contest:
    """The nodes of degree `lowest` or more, and what each model may know besides."""

    degrees: DegreeCounts
    lowest: int
    offset: int
    seed: int
    gpa_fit: PreferenceFit | None = None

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


def quietly(fitter: Any, *arguments: Any, **options: Any) -> Any:
    """Fit with no bar and no warning, as the comparison has its own bar and a column of notes."""
    with warnings.catch_warnings(action="ignore", category=GPAWarning):
        return fitter(*arguments, **options, progress=False)


def _gpa(family: str, contest: Contest, rng: np.random.Generator) -> Entry:
    # A preference fit would count stray nodes below the offset as k = 0, and no rival sees them.
    counts, offset, lowest = (
        contest.degrees.at_least(contest.offset),
        contest.offset,
        contest.lowest,
    )
    problem = PreferenceProblem(counts, options_of(family=family, offset=offset, min_degree=lowest))
    target = problem.targets(problem.starts[0])[family]
    fit = contest.gpa_fit
    if family != "power-linear" or fit is None or fit.min_degree != lowest:
        fit = quietly(
            fit_preference,
            counts,
            family="auto" if family == "power-linear" else family,
            offset=offset,
            min_degree=lowest,
            finite_size=False,
            seed=contest.seed,
        )
    law = fitted_law(maximise(target, rng), offset, lowest)
    # The matched mean is one more parameter.
    entry = Entry(law, target.dimension + 1, fit, fit.interval("xi"))
    whole = contest.gpa_fit
    if whole is None or whole.finite_size is None or not fit.draws["xi"].any():
        return entry
    if family == "power-linear" and whole.finite_size:
        return replace(entry, xi=whole.interval("xi"), note="xi is corrected for finite size")
    return replace(entry, note="xi is not corrected for finite size, which may matter here")


def _zipf_igp(contest: Contest, rng: np.random.Generator) -> Entry:
    counts, lowest = contest.degrees, contest.lowest
    # phi is one more parameter.
    bodies = [
        (zipf_law(maximise(target, rng), counts, lowest), target.dimension + 1)
        for target in zipf_targets(counts, lowest).values()
    ]
    fit = quietly(fit_zipf_igp, counts, min_degree=lowest, seed=contest.seed)
    return Entry(*min(bodies, key=lambda body: contest.bic(*body)), fit, fit.interval("xi"))


def _power_law(contest: Contest, rng: np.random.Generator) -> Entry:
    law = PowerLaw.fitted_to(contest.nodes, contest.lowest)
    lower, upper = law.interval(contest.nodes)
    return Entry(law, 1, xi=(1 / (law.gamma - 1), 1 / (upper - 1), 1 / (lower - 1)))


def _classical(kind: type[ClassicalLaw], contest: Contest, rng: np.random.Generator) -> Entry:
    return Entry(kind.fitted_to(contest.nodes, contest.lowest), len(kind.box))


MODELS: dict[str, Any] = {
    "gpa": partial(_gpa, "power-linear"),
    "gpa-linear": partial(_gpa, "linear"),
    "gpa-power": partial(_gpa, "power"),
    "gpa-uniform": partial(_gpa, "uniform"),
    "zipf-igp": _zipf_igp,
    "power-law": _power_law,
    "truncated-power-law": partial(_classical, TruncatedPowerLaw),
    "lognormal": partial(_classical, Lognormal),
    "stretched-exponential": partial(_classical, StretchedExponential),
}
