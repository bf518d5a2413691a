"""Does a model fit? A posterior predictive test, with effect sizes to tell close from wrong."""

from dataclasses import dataclass

import numpy as np

from nx_gpa.degrees.counts import DegreeCounts
from nx_gpa.model.discrete import DiscreteLaw, Floats

REPLICATES = 400
LEAST_P_VALUE = 0.01
MOST_KS = 0.025
MOST_TAIL_RATIO = 2.0


@dataclass(frozen=True, repr=False)
class Check:
    """How well a model describes the nodes that it was fitted to.

    Attributes
    ----------
    ks : float
        The largest gap between the fitted and the observed survival functions.
    tail_ratio : float
        The largest factor between the expected and the observed number of nodes above a degree,
        once two standard errors are taken off the larger. At least 1.
    p_value : float
        How often data replicated from the fit lie as far from it, in the body or in the tail.
    """

    ks: float
    tail_ratio: float
    p_value: float

    @property
    def fits(self) -> bool:
        """True if ``p_value >= 0.01``, or else if ``ks <= 0.025`` and ``tail_ratio <= 2``.

        On millions of nodes every model is rejected, so a close one still counts as fitting.
        """
        close = self.ks <= MOST_KS and self.tail_ratio <= MOST_TAIL_RATIO
        return self.p_value >= LEAST_P_VALUE or close

    def __repr__(self) -> str:
        verdict = "the model does not fit"
        if self.fits:
            exact = self.p_value >= LEAST_P_VALUE
            verdict = "the model fits" if exact else "the model is close, though not exact"
        figures = f"KS {self.ks:.3f}, tail ratio {self.tail_ratio:.1f}, p = {self.p_value:.3g}"
        return f"{verdict} ({figures})"


def degree_grid(lowest: int, highest: float) -> Floats:
    """Return whole degrees from `lowest` on: every one at first, then about 2% apart."""
    span = highest - lowest + 1
    return lowest - 1 + np.unique(np.geomspace(1, span, int(50 * np.log(span)) + 2).round())


def check_grid(fitted: DegreeCounts, lowest: int) -> Floats:
    """Return the degrees at which survival is compared, on past the data, where a law may err."""
    return degree_grid(lowest, 10 * fitted.degrees[-1])


def resample(expected: Floats, n_nodes: int, rng: np.random.Generator) -> Floats:
    """Return the survival of `n_nodes` independent draws from each row of survival."""
    shares = np.maximum(-np.diff(expected, axis=1, prepend=1, append=0), 0)
    counts = rng.multinomial(n_nodes, shares / shares.sum(1, keepdims=True))
    return 1 - counts.cumsum(1)[:, :-1] / n_nodes


def check_survival(
    fitted: DegreeCounts, grid: Floats, expected: Floats, replicated: Floats
) -> Check:
    """Compare the data with each row of `expected`, as the same row of `replicated` is."""
    n, observed = fitted.n_nodes, fitted.survival(grid)
    chances = [
        ((distance(replicated, expected) >= distance(observed, expected)).sum() + 1)
        / (len(expected) + 1)
        for distance in (_largest_gap, _largest_surprise)
    ]
    central = np.median(expected, axis=0)
    larger, smaller = n * np.maximum(observed, central), n * np.minimum(observed, central)
    ratio = ((larger - 2 * np.sqrt(larger)) / np.maximum(smaller, 1)).max()
    return Check(
        float(_largest_gap(observed, central)),
        max(float(ratio), 1.0),
        min(2 * float(min(chances)), 1.0),
    )


def check_law(fitted: DegreeCounts, law: DiscreteLaw, rng: np.random.Generator) -> Check:
    """Check one law, such as a maximum-likelihood fit, against the nodes on its support."""
    grid = check_grid(fitted, law.lowest)
    expected = np.tile(law.sf(grid), (REPLICATES, 1))
    return check_survival(fitted, grid, expected, resample(expected, fitted.n_nodes, rng))


def _largest_gap(survival: Floats, expected: Floats) -> Floats:
    return np.abs(survival - expected).max(-1)


def _largest_surprise(survival: Floats, expected: Floats) -> Floats:
    """The Berk-Jones statistic, which unlike KS sees a few nodes too many or too few far out."""
    p, q = np.clip(survival, 1e-100, 1 - 1e-15), np.clip(expected, 1e-100, 1 - 1e-15)
    return (p * np.log(p / q) + (1 - p) * (np.log1p(-p) - np.log1p(-q))).max(-1)
