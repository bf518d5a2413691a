"""The model-blind maximiser, on surfaces whose top is known."""

import numpy as np
import pytest
from scipy import stats

from nx_gpa.inference.maximum import maximise
from nx_gpa.inference.target import Target


class Surface(Target):
    """A standard normal prior in two dimensions, cut off above x = `wall`."""

    dimension, islands = 2, 4

    def __init__(self, height, wall=np.inf):
        self.height, self.wall = height, wall

    def start(self, rng, size):
        return rng.standard_normal((size, 2))

    def log_priors(self, points):
        log_start = stats.norm.logpdf(points).sum(1)
        return log_start, np.where(points[:, 0] < self.wall, log_start, -np.inf)

    def log_likelihood(self, points):
        return self.height(*points.T)

    def parameters(self, points, rng):
        return {"x": points[:, 0], "y": points[:, 1]}


def two_peaks(x, y):
    return np.maximum(-50 * (x**2 + (y + 1) ** 2), 1 - 200 * (x**2 + (y - 1) ** 2))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("surface", "top"),
    [
        pytest.param(Surface(lambda x, y: -((x - 2) ** 2) - 100 * (y - x * x) ** 2), 0, id="ridge"),
        pytest.param(Surface(lambda x, y: -((x - 9) ** 2 + y**2) / 4), 0, id="far from the prior"),
        pytest.param(Surface(lambda x, y: 10 * x - y**2, wall=1), 10, id="at a wall"),
        pytest.param(Surface(two_peaks), 1, id="the narrower peak"),
    ],
)
def test_reaches_the_top(surface, top, seed):
    found = maximise(surface, np.random.default_rng(seed))
    assert surface.height(**found) == pytest.approx(top, abs=0.01)


def test_impossible_data_are_an_error():
    with pytest.raises(ValueError, match="no parameters"):
        maximise(Surface(lambda x, y: np.full(len(x), -np.inf)), np.random.default_rng(0))
