"""Fitting the Zipf-IGP mixture, with the priors of the R package crandep."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.data.inputs import degree_counts
from nx_gpa.inference.chains import sample
from nx_gpa.inference.posterior import warn_unless_converged
from nx_gpa.inference.target import Target
from nx_gpa.model.discrete import Floats
from nx_gpa.model.zipf_igp import ZipfIGP, ZipfLikelihood
from nx_gpa.snapshot.data import MOST_MIN_DEGREE, checked_draws, require_fittable
from nx_gpa.snapshot.priors import Density, log_exponential, log_whole, normal
from nx_gpa.snapshot.result import Fit
from nx_gpa.snapshot.text import zipf_igp_report
from nx_gpa.support.checks import whole_number
from nx_gpa.support.progress import Progress
from nx_gpa.support.report import Report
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
    warn_unless_converged(posterior)
    return ZipfIGPFit(
        **vars(posterior), degrees=counts, min_degree=lowest, seed=seed, settings={"draws": draws}
    )


def zipf_targets(counts: DegreeCounts, lowest: int) -> dict[str, Target]:
    """Return the posterior under each kind of body, for the nodes from degree `lowest` up."""
    kept = counts.at_least(lowest)
    distinct = kept.degrees
    # The tail holds at most 90% of the different degrees, and at least two and 0.1% of them.
    first = max(lowest + 2, int(distinct[-1 - int(0.9 * len(distinct))]))
    last = int(distinct[-max(2, int(np.ceil(0.001 * len(distinct))))]) - 1
    last = min(last, _LONGEST_BODY if 2 * first < _LONGEST_BODY else first + _LONGEST_BODY)
    if last < first:
        raise ValueError(
            f"degrees from {lowest:,} to {distinct[-1]:,} leave no threshold with both a body "
            "and a tail; the Zipf-IGP mixture needs more different degrees"
        )
    whole_number("the threshold between body and tail", last, most=MOST_MIN_DEGREE)
    likelihood = ZipfLikelihood(distinct, kept.counts, lowest, last)
    u = np.arange(first, last + 1.0)
    return {
        "power-law": _Body(likelihood, kept, u, polylog=False),
        "polylog": _Body(likelihood, kept, u, polylog=True),
    }


def zipf_law(draw: dict[str, float], counts: DegreeCounts, lowest: int) -> ZipfIGP:
    """Return a draw's law, with the observed share of nodes in its tail."""
    phi = counts.survival(draw["u"]) / counts.survival(lowest - 1)
    parameters: dict[str, Any] = draw | {"phi": min(float(phi), 1 - 1e-12)}
    return ZipfIGP(**parameters, lowest=lowest)


def _pivots(kept: DegreeCounts, u: Floats) -> Floats:
    """Return, for each u, the slope of k against log k over the nodes of the body."""
    k, log_k = kept.degrees - kept.degrees[0], np.log(kept.degrees / kept.degrees[0])
    sums = (kept.counts * np.array([k**0, k, log_k, k * log_k, log_k**2])).cumsum(1)
    n, k, log_k, product, square = sums[
        :, np.maximum(np.searchsorted(kept.degrees, u, "right") - 1, 1)
    ]
    return (n * product - k * log_k) / (n * square - log_k**2)


class _Body(Target):
    """Coordinates: a slope, log(-log theta) if it is free, asinh xi, a log margin and log u.

    Both shears straighten a ridge. The slope is that of the body on log axes, which the data fix
    far better than alpha or theta. The margin is sigma less the least that covers the largest hub.
    """

    def __init__(
        self, likelihood: ZipfLikelihood, kept: DegreeCounts, u: Floats, *, polylog: bool
    ) -> None:
        self._likelihood, self._polylog, self._reach = likelihood, polylog, kept.degrees[-1] - 1
        self._log_u, self._pivots = np.log(u + 0.5), _pivots(kept, u)
        # Pairs of a start and a prior. A uniform theta makes -log(theta) exponential.
        self._axes = [
            (normal(2, 2), _WIDE),
            *[(normal(-4, 3), log_exponential(1))] * polylog,
            (normal(0.3, 1), _ASINH_XI),
            (normal(3, 2.5), log_exponential(100)),
            (log_whole(int(u[0]), 1 / u), log_whole(int(u[0]), np.ones(len(u)))),
        ]
        self.dimension, self.islands = len(self._axes), min(len(u), 10)

    def start(self, rng: np.random.Generator, size: int) -> Floats:
        return np.column_stack([start.draw(rng, size) for start, _ in self._axes])

    def log_priors(self, points: Floats) -> tuple[Floats, Floats]:
        alpha, _, _, sigma, _ = self._laws(points).T
        plain = points.copy()
        plain[:, 0], plain[:, -2] = alpha, np.log(sigma)
        logs = [
            (start.log(points[:, axis]), prior.log(plain[:, axis]))
            for axis, (start, prior) in enumerate(self._axes)
        ]
        log_start, log_prior = np.sum(logs, axis=0)
        return log_start, log_prior + points[:, -2] - plain[:, -2]

    def _laws(self, points: Floats) -> Floats:
        log_theta = -np.exp(points[:, 1]) if self._polylog else np.zeros(len(points))
        alpha = points[:, 0] + log_theta * np.interp(points[:, -1], self._log_u, self._pivots)
        xi = np.sinh(points[:, -3])
        sigma = np.exp(points[:, -2]) - np.minimum(xi, 0) * self._reach
        return np.column_stack([alpha, log_theta, xi, sigma, np.floor(np.exp(points[:, -1]))])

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

    def _report(self) -> Report:
        return zipf_igp_report(self)
