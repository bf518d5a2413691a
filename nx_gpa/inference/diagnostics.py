"""Whether chains agree, by rank-normalised R-hat and bulk effective sample size.

The tests hold these to ArviZ's figures. Importing ArviZ itself takes longer than a fit.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist

import numpy as np

from nx_gpa.inference.target import Floats

MOST_R_HAT = 1.01
LEAST_ESS_SHARE = 0.25


@dataclass(frozen=True)
class Diagnostics:
    """R-hat and ESS by name. A quantity that is constant has R-hat 1 and every draw effective."""

    r_hat: dict[str, float]
    ess: dict[str, float]
    draws: int

    @property
    def complaint(self) -> str | None:
        """Why the chains have not converged, or None if they have."""
        worst = max(self.r_hat, key=self.r_hat.__getitem__)
        # In short chains R-hat strays above 1 by chance alone.
        if self.r_hat[worst] > max(MOST_R_HAT, 1 + 20 / self.draws):
            return f"the chains disagree on {worst} (R-hat {self.r_hat[worst]:.3f})"
        worst = min(self.ess, key=self.ess.__getitem__)
        if self.ess[worst] < LEAST_ESS_SHARE * self.draws:
            return f"{worst} has only {self.ess[worst]:.0f} effective draws out of {self.draws}"
        return None

    @property
    def converged(self) -> bool:
        return self.complaint is None


def diagnose(draws: Mapping[str, Floats]) -> Diagnostics:
    """Diagnose arrays of shape (chain, draw)."""
    size = next(iter(draws.values())).size
    r_hat, ess = dict.fromkeys(draws, 1.0), dict.fromkeys(draws, float(size))
    for name, values in draws.items():
        half = values.shape[1] // 2
        split = np.clip(np.vstack([values[:, :half], values[:, -half:]]), -1e300, 1e300)
        if split.min() < split.max():
            scores = _normal_scores(split)
            r_hat[name] = max(_r_hat(scores), _r_hat(_normal_scores(abs(split - np.median(split)))))
            ess[name] = _effective_size(scores)
    return Diagnostics(r_hat, ess, size)


def _normal_scores(values: Floats) -> Floats:
    _, group, ties = np.unique(values.ravel(), return_inverse=True, return_counts=True)
    # Ties share their mean rank, so twice a rank is whole.
    return _scores_by_half_rank(values.size)[2 * ties.cumsum() - ties - 1][group].reshape(
        values.shape
    )


@lru_cache(maxsize=4)
def _scores_by_half_rank(size: int) -> Floats:
    """Return Blom's normal scores of the ranks 1, 1.5, 2 and so on."""
    levels = (np.arange(2, 2 * size + 1) / 2 - 3 / 8) / (size + 1 / 4)
    return np.array(list(map(NormalDist().inv_cdf, levels.tolist())))


def _variances(chains: Floats) -> tuple[float, float]:
    """Return the variance within chains, and that of all the draws."""
    within = chains.var(1, ddof=1).mean()
    return within + 1e-20, chains.var(1).mean() + chains.mean(1).var(ddof=1) + 1e-20


def _r_hat(chains: Floats) -> float:
    within, pooled = _variances(chains)
    return float(np.sqrt(pooled / within))


def _effective_size(chains: Floats) -> float:
    """Sum the autocorrelations in pairs, by Geyer's initial monotone sequence."""
    length = chains.shape[1]
    spectrum = np.fft.rfft(chains - chains.mean(1, keepdims=True), 2 * length)
    covariances = np.fft.irfft(abs(spectrum) ** 2).mean(0)[: length - length % 2] / length
    within, pooled = _variances(chains)
    correlations = np.append(1, 1 - (within - covariances[1:]) / pooled)
    pairs = np.minimum.accumulate(correlations.reshape(-1, 2).sum(1))
    time = 2 * pairs[pairs > 0].sum() - 1
    return float(chains.size / max(time, 1 / np.log10(chains.size)))
