"""Fitting the Zipf-IGP mixture, with the priors of the R package crandep."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from nx_gpa.degrees.counts import DegreeCounts
from nx_gpa.degrees.inputs import degree_counts
from nx_gpa.fit.data import checked_draws, require_fittable
from nx_gpa.fit.priors import Density, log_exponential, log_whole, normal
from nx_gpa.fit.result import Fit
from nx_gpa.model.discrete import Floats
from nx_gpa.model.zipf_igp import ZipfIGP, ZipfLikelihood
from nx_gpa.sampling.chains import sample
from nx_gpa.sampling.target import Target
from nx_gpa.support.checks import whole_number
from nx_gpa.support.progress import Progress
from nx_gpa.support.seeds import Seed, seed_integer

_LONGEST_BODY = 2000
_WIDE = normal(0, 10)
# The coordinate is asinh(xi), as a tail of two or three nodes leaves xi almost free.
_ASINH_XI = Density(
    lambda rng, size: np.arcsinh(_WIDE.draw(rng, size)),
    lambda x: _WIDE.log(np.sinh(x)) + np.log(np.cosh(x)),
)


def fit_zipf_igp(
    data: Any,
    *,
    degree: str | None = None,
    min_degree: int | None = None,
    draws: int = 4000,
    seed: Seed = None,
    progress: bool | None = None,
) -> "ZipfIGPFit":
    """Fit the Zipf-IGP mixture, which describes degrees but says nothing of growth.

    The result averages a power-law body (theta = 1) and a polylog body by their evidence.

    Parameters
    ----------
    data : graph, degrees or path
        Anything that `degree_counts` takes.
    degree : {"in", "out", "total"}, optional
        Which degree to count. The default for a directed graph is "in".
    min_degree : int, optional
        The lowest degree to fit, at least 1. The default is the lowest positive degree.
    draws, seed, progress
        As for `fit_preference`.

    Returns
    -------
    ZipfIGPFit

    Raises
    ------
    ValueError
        If there are too few different degrees for both a body and a tail.

    See Also
    --------
    ZipfIGP

    References
    ----------
    Lee, Eastoe and Farrell (2024), as implemented in the R package crandep 0.3.13.

    Examples
    --------
    >>> fit = nx_gpa.fit_zipf_igp(nx.barabasi_albert_graph(5000, 2, seed=1), seed=1)
    >>> list(fit.draws)
    ['alpha', 'theta', 'xi', 'sigma', 'u']
    """
    draws, seed, bar = checked_draws(draws), seed_integer(seed), Progress(progress, "Fitting")
    counts = degree_counts(data, degree=degree)
    lowest = 1 if min_degree is None else whole_number("min_degree", min_degree, least=1)
    require_fittable(counts, lowest)
    if min_degree is None:
        lowest = int(counts.at_least(1).degrees[0])
    with bar:
        posterior = sample(zipf_targets(counts, lowest), draws, np.random.default_rng(seed), bar)
    return ZipfIGPFit(
        degrees=counts,
        min_degree=lowest,
        draws=posterior.draws,
        estimate=posterior.estimate,
        families=posterior.probabilities,
        log_evidence=posterior.log_evidence,
        diagnostics=posterior.diagnostics,
        seed=seed,
        settings={"draws": draws},
    ).warned()


def zipf_targets(counts: DegreeCounts, lowest: int) -> dict[str, Target]:
    """Return the posterior under each kind of body, for the nodes from degree `lowest` up."""
    kept = counts.at_least(lowest)
    distinct = kept.degrees
    # The tail holds at most 90% of the different degrees, and at least two and 0.1% of them.
    first = max(lowest + 2, int(distinct[-1 - int(0.9 * len(distinct))]))
    last = int(distinct[-max(2, int(np.ceil(0.001 * len(distinct))))]) - 1
    last = min(last, _LONGEST_BODY if 2 * first < _LONGEST_BODY else first + _LONGEST_BODY)
    if last < first or last - lowest > 50 * _LONGEST_BODY:
        raise ValueError(
            f"degrees from {lowest:,} to {distinct[-1]:,} leave no threshold with both a body and a "
            "tail; the Zipf-IGP mixture needs more different degrees, so lower min_degree if you can"
        )
    likelihood = ZipfLikelihood(distinct, kept.counts, lowest, last)
    return {
        "power-law": _Body(likelihood, first, last, polylog=False),
        "polylog": _Body(likelihood, first, last, polylog=True),
    }


def zipf_law(draw: dict[str, float], counts: DegreeCounts, lowest: int) -> ZipfIGP:
    """Return a draw's law, with the observed share of nodes in its tail."""
    phi = counts.survival(draw["u"]) / counts.survival(lowest - 1)
    parameters: dict[str, Any] = draw | {"phi": min(float(phi), 1 - 1e-12)}
    return ZipfIGP(**parameters, lowest=lowest)


class _Body(Target):
    """Coordinates: alpha, log(-log theta) if it is free, asinh xi, log sigma and log u."""

    def __init__(self, likelihood: ZipfLikelihood, first: int, last: int, *, polylog: bool) -> None:
        self._likelihood, self._polylog = likelihood, polylog
        u = np.arange(first, last + 1)
        # Pairs of a start and a prior. A uniform theta makes -log(theta) exponential.
        self._axes = [
            (normal(1.5, 2), _WIDE),
            *[(normal(-4, 3), log_exponential(1))] * polylog,
            (normal(0.3, 1), _ASINH_XI),
            (normal(3, 2.5), log_exponential(100)),
            (log_whole(first, 1 / u), log_whole(first, np.ones(len(u)))),
        ]
        self.dimension, self.islands = len(self._axes), min(len(u), 10)

    def start(self, rng: np.random.Generator, size: int) -> Floats:
        return np.column_stack([start.draw(rng, size) for start, _ in self._axes])

    def log_priors(self, points: Floats) -> tuple[Floats, Floats]:
        logs = [
            [density.log(x) for density in pair]
            for pair, x in zip(self._axes, points.T, strict=True)
        ]
        log_start, log_prior = np.sum(logs, axis=0)
        return log_start, log_prior

    def _laws(self, points: Floats) -> Floats:
        log_theta = -np.exp(points[:, 1]) if self._polylog else np.zeros(len(points))
        xi, sigma, u = (
            np.sinh(points[:, -3]),
            np.exp(points[:, -2]),
            np.floor(np.exp(points[:, -1])),
        )
        return np.column_stack([points[:, 0], log_theta, xi, sigma, u])

    def log_likelihood(self, points: Floats) -> Floats:
        return self._likelihood(self._laws(points))

    def parameters(self, points: Floats, rng: np.random.Generator) -> dict[str, Floats]:
        alpha, log_theta, xi, sigma, u = self._laws(points).T
        return {"alpha": alpha, "theta": np.exp(log_theta), "xi": xi, "sigma": sigma, "u": u}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ZipfIGPFit(Fit):
    """A posterior over Zipf-IGP laws, from `fit_zipf_igp`. See `Fit` for the rest."""

    model = "zipf-igp"
    title = "Zipf-IGP fit"

    @property
    def p_power_law(self) -> float:
        """The probability that theta = 1, so that the body is a pure power law."""
        return self.families["power-law"]

    @cached_property
    def law(self) -> ZipfIGP:
        """The law of `estimate`, for degrees from `min_degree` up."""
        return self.law_of(self.estimate)

    @property
    def threshold(self) -> float:
        """The median of u."""
        return self.interval("u")[0]

    def law_of(self, draw: dict[str, float], up_to: float = np.inf) -> ZipfIGP:
        return zipf_law(draw, self.degrees, self.min_degree)

    def _findings(self) -> dict[str, str]:
        fitted, label = self.fitted.n_nodes, self.degrees.label
        body = f"k^-alpha theta^k up to u; theta = 1 with probability {self.p_power_law:.2f}"
        return {
            "fitted": f"{fitted:,} nodes with {label} {self.min_degree:,} or more; "
            f"{self.degrees.n_nodes - fitted:,} below that are left out",
            "body": "\n".join([body, *map(self._spell, ("alpha", "theta", "u"))]),
            "tail": "\n".join(map(self._spell, ("xi", "sigma"))),
        }
