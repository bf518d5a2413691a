"""Does a model fit? A posterior predictive test, with effect sizes to tell close from wrong."""

from dataclasses import dataclass, replace

import numpy as np

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.model.discrete import DiscreteLaw, Floats

REPLICATES = 400
LEAST_P_VALUE = 0.01
MOST_KS = 0.025
MOST_TAIL_RATIO = 2.0
# On fewer nodes, a law that misplaces a sixth of them would pass.
LEAST_NODES_TO_TELL = 100
# A lead in log likelihood that chance gives the wrong law less than once in 100 times.
_CLEAR_LEAD = 5.0
# By the DKW inequality, under 1 replicate in a million has n ks^2 this large.
_HOPELESS = 7.5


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
    like_random_graph : bool
        Whether a Poisson law, which is what random links give, explains these nodes clearly better.
    too_few_nodes : bool
        Whether passing would mean little: there are under 100 nodes, or they do not tell the model
        from a Poisson law.
    """

    ks: float
    tail_ratio: float
    p_value: float
    like_random_graph: bool = False
    too_few_nodes: bool = False

    @property
    def verdict(self) -> str:
        """One of "fits", "close", "does not fit" and "too few nodes".

        The model fits if ``p_value >= 0.01``. On millions of nodes every model is rejected, so it
        counts as close if ``ks <= 0.025`` and ``tail_ratio <= 2``.
        """
        exact = self.p_value >= LEAST_P_VALUE
        close = self.ks <= MOST_KS and self.tail_ratio <= MOST_TAIL_RATIO
        if self.like_random_graph or not (exact or close):
            return "does not fit"
        return "too few nodes" if self.too_few_nodes else "fits" if exact else "close"

    @property
    def fits(self) -> bool:
        """True if the verdict is "fits" or "close"."""
        return self.verdict in ("fits", "close")

    @property
    def sentence(self) -> str:
        """The verdict in words."""
        if self.like_random_graph:
            return "the model does not fit: the degrees are more like those of a random graph"
        return {
            "fits": "the model fits",
            "close": "the model is close, though not exact",
            "does not fit": "the model does not fit",
            "too few nodes": "too few nodes to tell whether the model is right",
        }[self.verdict]

    def __repr__(self) -> str:
        hubs = f", hub count off by a factor of {self.tail_ratio:,.1f}" * (self.tail_ratio >= 1.05)
        gap = f"{max(100 * self.ks, 0.01):.2g}% of nodes"
        return f"{self.sentence} (largest error {gap}{hubs}; p = {self.p_value:.2g})"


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
    """Compare the data with each row of `expected`, as each of `replicated` is."""
    n, observed = fitted.n_nodes, fitted.survival(grid)
    chances = [
        ((distance(replicated, expected) >= distance(observed, expected)).sum() + 1)
        / (len(replicated) + 1)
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


def check_draws(
    fitted: DegreeCounts, grid: Floats, expected: Floats, rng: np.random.Generator
) -> Check:
    """Check a posterior, given half as many rows of its survival as `REPLICATES`."""
    expected = expected.repeat(2, axis=0)
    check = check_survival(fitted, grid, expected, resample(expected, fitted.n_nodes, rng))
    return replace(check, too_few_nodes=fitted.n_nodes < LEAST_NODES_TO_TELL)


def check_grown(fitted: DegreeCounts, grown_survival: Floats) -> Check:
    """Check against grown graphs, given a row of degrees and then each graph's survival there."""
    grid, grown = grown_survival[0], grown_survival[1:]
    # The data join the average, or they alone could lie where it is zero.
    average = np.vstack([grown, fitted.survival(grid)]).mean(0)
    check = check_survival(fitted, grid, np.broadcast_to(average, grown.shape), grown)
    return replace(check, too_few_nodes=fitted.n_nodes < LEAST_NODES_TO_TELL)


def against_random_graph(check: Check, fitted: DegreeCounts, law: DiscreteLaw) -> Check:
    """Add how a law does beside the likeliest Poisson law on the same support.

    Over a few degrees, any falling law passes a general test. One aimed at this rival is sharper.
    """
    lead = law.logpmf(fitted.degrees) @ fitted.counts - _poisson_log_likelihood(fitted, law.lowest)
    return replace(
        check,
        like_random_graph=bool(lead < -_CLEAR_LEAD),
        too_few_nodes=check.too_few_nodes or bool(abs(lead) <= _CLEAR_LEAD),
    )


def _poisson_log_likelihood(fitted: DegreeCounts, lowest: int) -> float:
    """Return the maximum for a Poisson law that is cut off below `lowest`."""
    from scipy.special import gammainc, gammaln

    low, high = np.log(fitted.mean) + np.array([-10, 0])
    for _ in range(6):  # Each round narrows the search for the log rate 25 times.
        log_rates, step = np.linspace(low, high, 51, retstep=True)
        kept = gammainc(lowest, np.exp(log_rates)) if lowest else 1.0
        values = fitted.mean * log_rates - np.exp(log_rates) - np.log(np.maximum(kept, 1e-300))
        low, high = log_rates[values.argmax()] + np.array([-step, step])
    return float(fitted.n_nodes * values.max() - gammaln(fitted.degrees + 1.0) @ fitted.counts)


def check_law(
    fitted: DegreeCounts, law: DiscreteLaw, rng: np.random.Generator
) -> tuple[float, bool]:
    """Return the `ks` and `fits` of one law, such as a maximum-likelihood fit, on its support."""
    grid = check_grid(fitted, law.lowest)
    expected = law.sf(grid)[None]
    check = replace(check_survival(fitted, grid, expected, expected[:0]), p_value=0.0)
    # Replicates are drawn only if they could change the answer.
    if not check.fits and fitted.n_nodes * check.ks**2 < _HOPELESS:
        replicated = resample(expected.repeat(REPLICATES, axis=0), fitted.n_nodes, rng)
        check = check_survival(fitted, grid, expected, replicated)
    return check.ks, check.fits


def _largest_gap(survival: Floats, expected: Floats) -> Floats:
    return np.abs(survival - expected).max(-1)


def _largest_surprise(survival: Floats, expected: Floats) -> Floats:
    """The Berk-Jones statistic, which unlike KS sees a few nodes too many or too few far out."""
    p, q = np.clip(survival, 1e-100, 1 - 1e-15), np.clip(expected, 1e-100, 1 - 1e-15)
    return (p * np.log(p / q) + (1 - p) * (np.log1p(-p) - np.log1p(-q))).max(-1)
