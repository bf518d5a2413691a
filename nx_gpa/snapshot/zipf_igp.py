"""Fitting the Zipf-IGP mixture, with the priors of the R package crandep."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.data.inputs import degree_counts
from nx_gpa.inference.chains import sample
from nx_gpa.inference.posterior import warn_unless_converged
from nx_gpa.inference.slices import Slices, fit_slices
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
from nx_gpa.support.threads import single_threaded_blas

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
    with bar, single_threaded_blas():
        fit = sampled_fit(counts, lowest, zipf_targets(counts, lowest), draws, seed, bar)
    warn_unless_converged(fit)
    return fit


def sampled_fit(
    counts: DegreeCounts,
    lowest: int,
    targets: dict[str, "Body"],
    draws: int,
    seed: int,
    bar: Progress,
) -> "ZipfIGPFit":
    """Draw from the targets that `zipf_targets` gave."""
    posterior = sample(targets, draws, np.random.default_rng(seed), bar)
    return ZipfIGPFit(
        **vars(posterior), degrees=counts, min_degree=lowest, seed=seed, settings={"draws": draws}
    )


def zipf_targets(counts: DegreeCounts, lowest: int) -> dict[str, "Body"]:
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
        "power-law": Body(likelihood, kept, u, polylog=False),
        "polylog": Body(likelihood, kept, u, polylog=True),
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


class Body(Target):
    """Coordinates: a slope, log(-log theta) if it is free, asinh xi, a log margin and log u.

    Both shears straighten a ridge. The slope is that of the body on log axes, which the data fix
    far better than alpha or theta. The margin is sigma less the least that covers the largest hub.
    """

    def __init__(
        self, likelihood: ZipfLikelihood, kept: DegreeCounts, u: Floats, *, polylog: bool
    ) -> None:
        self._likelihood, self._polylog, self._reach = likelihood, polylog, kept.degrees[-1] - 1
        self._kept, self._u, self._pivots = kept, u, _pivots(kept, u)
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

    def approximation(self) -> Slices:
        return self._slices

    @cached_property
    def _slices(self) -> Slices:
        """An approximation for each u, starting from a power law on either side of it."""
        k, n = self._kept.degrees, self._kept.counts
        above = np.searchsorted(k, self._u, "right")
        nodes, logs = (n * np.array([k**0, np.log(k)]))[:, ::-1].cumsum(1)[:, ::-1][:, above]
        xi = logs / nodes - np.log(self._u + 0.5)
        log_rate = [-np.log(10 * self._u)] * self._polylog
        guesses = [np.ones(len(xi)), *log_rate, np.arcsinh(xi), np.log(xi * self._u / 10)]
        return fit_slices(self, np.log(np.append(self._u, self._u[-1] + 1)), np.transpose(guesses))

    def likeliest_slices(self, count: int, size: int, rng: np.random.Generator) -> Floats:
        """Return a row of points for each of the few values of u with the largest likelihood.

        The last u is among them: a tail of few nodes can peak far from the posterior's mode.
        """
        slices = self._slices
        modes = np.column_stack([slices.centres, np.log(self._u + 0.5)])
        with np.errstate(all="ignore"):
            best = np.union1d(np.argsort(-self.log_likelihood(modes))[:count], len(modes) - 1)
        return slices.draw_in(best.repeat(size), rng).reshape(len(best), size, -1)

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
        u = np.floor(np.exp(points[:, -1]))
        alpha = points[:, 0] + log_theta * np.interp(u, self._u, self._pivots)
        xi = np.sinh(points[:, -3])
        sigma = np.exp(points[:, -2]) - np.minimum(xi, 0) * self._reach
        return np.column_stack([alpha, log_theta, xi, sigma, u])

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
