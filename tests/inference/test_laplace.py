"""The Newton and Laplace engine, against closed forms and plain importance sampling."""

import itertools

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit, logsumexp

from nx_gpa.inference.laplace import Expansion, Gaussian, Hyperparameter, integrate
from nx_gpa.inference.processes import reverting_slope_covariance

X = np.linspace(0.2, 2, 6)
SCALES = Hyperparameter(np.array([0.25, 0.5, 1, 2]), np.array([1, 2, 2, 1]))
LEVELS = Hyperparameter(np.array([-1.0, 0, 1]), np.ones(3))
DRAWS = 20_000


def prior_of(scale, level):
    covariance = scale**2 * reverting_slope_covariance(X, 1.0) + 0.3 + 0.05 * np.eye(len(X))
    return Gaussian(np.full(len(X), level), covariance)


def lattice():
    """Yield each prior with its chance."""
    for (scale, weight), level in itertools.product(zip(*SCALES, strict=True), LEVELS.values):
        yield prior_of(scale, level), weight / SCALES.weights.sum() / 3


def solved(likelihood):
    return integrate(likelihood, prior_of, [SCALES, LEVELS], np.zeros(len(X)), [(0, 0)])


def test_a_normal_likelihood_with_dense_curvature_is_exact():
    seen, noise = np.array([0.3, 0.1, 0.9, 1.2, 1.0, 2.1]), 0.1 * (np.eye(6) + 0.5)
    precision = np.linalg.inv(noise)

    def likelihood(x):
        value = stats.multivariate_normal(x, noise).logpdf(seen)
        return Expansion(value, precision @ (seen - x), precision)

    masses, means = [], []
    for (mean, covariance), chance in lattice():
        masses.append(chance * stats.multivariate_normal(mean, covariance + noise).pdf(seen))
        means.append(mean + covariance @ np.linalg.solve(covariance + noise, seen - mean))
    posterior = solved(likelihood)
    assert posterior.log_evidence == pytest.approx(np.log(sum(masses)), abs=0.01)
    draws = posterior.draw(np.random.default_rng(0), DRAWS)
    error = 4 * draws.std(0).max() / np.sqrt(DRAWS)
    assert draws.mean(0) == pytest.approx(np.average(means, 0, masses), abs=error)


def test_sparse_binomial_counts_agree_with_importance_sampling():
    trials, passed = np.array([40, 30, 20, 10, 5, 3]), np.array([25, 20, 17, 9, 5, 3])

    def value(x):
        return x @ passed - np.logaddexp(0, x) @ trials

    def likelihood(x):
        return Expansion(value(x), passed - trials * expit(x), trials * expit(x) * expit(-x))

    rng = np.random.default_rng(0)
    points = np.vstack(
        [rng.multivariate_normal(*p, round(1e6 * chance)) for p, chance in lattice()]
    )
    log_weights = value(points)
    weights = np.exp(log_weights - logsumexp(log_weights))
    mean = weights @ points
    spread = np.sqrt(weights @ (points - mean) ** 2)
    posterior = solved(likelihood)
    draws = posterior.draw(rng, DRAWS)
    # Monte Carlo error is under 0.02 of these, and the rest is allowed to the approximation.
    assert posterior.log_evidence == pytest.approx(logsumexp(log_weights, b=1e-6), abs=0.05)
    assert (np.abs(draws.mean(0) - mean) < 0.06 * spread).all()
    assert draws.std(0) == pytest.approx(spread, rel=0.06)


def test_the_process_is_the_integral_of_a_reverting_slope():
    step = 0.002
    t = np.arange(step / 2, 2, step)
    before = (t < X[:, None]) * step
    plain = before @ np.exp(-np.abs(t[:, None] - t) / 0.7) @ before.T
    assert reverting_slope_covariance(X, 0.7) == pytest.approx(plain, rel=1e-3)
