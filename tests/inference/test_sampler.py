"""The sampler on targets whose moments and evidence are known."""

import numpy as np
import pytest
from arviz_stats.base import array_stats
from scipy import signal, stats

from nx_gpa.inference.chains import sample
from nx_gpa.inference.diagnostics import diagnose
from nx_gpa.inference.mixture import Mixture
from nx_gpa.inference.target import Target
from nx_gpa.support.progress import Progress

# Three standard errors of a share, at the 1,000 effective draws that convergence promises.
SHARE_ERROR = 3 * 0.5 / np.sqrt(1000)


class Known(Target):
    """A posterior given outright as a density times its evidence, with a N(0, 5) start."""

    dimension, islands = 2, 4

    def __init__(self, log_density, log_evidence=0.0):
        self.log_density, self.log_evidence = log_density, log_evidence

    def start(self, rng, size):
        return rng.normal(0, 5, (size, 2))

    def log_priors(self, points):
        return (-(points**2).sum(1) / 50 - np.log(50 * np.pi),) * 2

    def log_likelihood(self, points):
        return self.log_density(*points.T) + self.log_evidence - self.log_priors(points)[0]

    def parameters(self, points, rng):
        return {"x": points[:, 0], "y": points[:, 1]}


def log_normal(x, mean, sd):
    return -(((x - mean) / sd) ** 2) / 2 - np.log(sd * np.sqrt(2 * np.pi))


def blob(at, sd):
    return lambda x, y: log_normal(x, at, sd) + log_normal(y, at, sd)


def run(targets):
    return sample(targets, 4000, np.random.default_rng(1), Progress(False, ""))


def test_follows_a_thin_curved_ridge():
    posterior = run({"ridge": Known(lambda x, y: log_normal(y, 0, 1) + log_normal(x, y * y, 0.05))})
    x, y = posterior.draws["x"].ravel(), posterior.draws["y"].ravel()
    assert posterior.diagnostics.converged
    assert stats.kstest(y, "norm").statistic < SHARE_ERROR
    assert stats.kstest((x - y * y) / 0.05, "norm").statistic < SHARE_ERROR
    assert posterior.log_evidence == pytest.approx(0, abs=0.1)


def test_follows_a_ridge_round_a_right_angle():
    def density(x, y):
        along = log_normal(x, 0, 0.01) + log_normal(y, 0, 1) + np.where(y > 0, np.log(1.7), -np.inf)
        across = (
            log_normal(y, 0, 0.01) + log_normal(x, 0, 1) + np.where(x > 0, np.log(0.3), -np.inf)
        )
        return np.logaddexp(along, across)

    draws = run({"corner": Known(density)}).draws
    assert np.mean(draws["x"] > draws["y"]) == pytest.approx(0.15, abs=SHARE_ERROR)


def test_weighs_a_narrow_mode_against_a_broad_one_far_away():
    def density(x, y):
        return np.logaddexp(np.log(0.3) + blob(-6, 1)(x, y), np.log(0.7) + blob(6, 0.2)(x, y))

    assert np.mean(run({"two": Known(density)}).draws["x"] > 0) == pytest.approx(
        0.7, abs=SHARE_ERROR
    )


def test_averages_targets_by_their_evidence():
    posterior = run({"a": Known(blob(-3, 0.1), -50), "b": Known(blob(3, 0.5), -50 + np.log(3))})
    assert posterior.families["b"] == pytest.approx(0.75, abs=0.02)
    assert np.mean(posterior.draws["x"] > 0) == pytest.approx(0.75, abs=SHARE_ERROR)
    assert posterior.log_evidence == pytest.approx(-50 + np.log(2), abs=0.05)
    assert posterior.estimate["x"] == pytest.approx(3, abs=0.1)


def test_nan_density_is_an_error():
    with pytest.raises(FloatingPointError, match="NaN"):
        run({"nan": Known(lambda x, y: np.sqrt(x))})


def test_impossible_everywhere_is_an_error():
    with pytest.raises(ValueError, match="widen the priors"):
        run({"none": Known(lambda x, y: x - np.inf)})


def test_mixture_density_is_scipys():
    scale = np.array([[2.0, 0.5], [0.5, 1.0]])
    mixture = Mixture(np.ones(1), np.array([[1.0, -1.0]]), np.linalg.cholesky(scale)[None])
    points = mixture.draw(np.random.default_rng(0), 4000)
    expected = stats.multivariate_t([1, -1], scale, df=6).logpdf(points)
    assert mixture.log_density(points) == pytest.approx(expected)
    assert stats.kstest(points[:, 1], stats.t(6, loc=-1).cdf).pvalue > 1e-3


def test_diagnostics_name_what_is_wrong():
    noise = np.random.default_rng(0).normal(size=(4, 1000))
    assert diagnose({"x": noise, "fixed": np.full((4, 1000), np.inf)}).converged
    assert "disagree on x" in diagnose({"x": noise + np.array([[0], [0], [1], [1]])}).complaint
    assert "effective draws" in diagnose({"x": noise[:, :200].repeat(5, axis=1)}).complaint


@pytest.mark.parametrize("memory", [0, 0.5, 0.95])
@pytest.mark.parametrize("shape", [np.exp, np.round])
def test_diagnostics_are_arvizs(memory, shape):
    noise = np.random.default_rng(0).normal(size=(4, 1001))
    draws = shape(signal.lfilter([1], [1, -memory], noise))
    ours = diagnose({"x": draws})
    assert ours.r_hat["x"] == pytest.approx(array_stats.rhat(draws), abs=1e-4)
    assert ours.ess["x"] == pytest.approx(array_stats.ess(draws), rel=0.02)


def test_chains_stuck_at_different_constants_have_not_converged():
    assert not diagnose({"k0": np.array([[6.0], [6.0], [7.0], [7.0]]).repeat(1000, 1)}).converged
