"""Whether chains agree, by ArviZ's rank-normalised R-hat and bulk effective sample size."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from nx_gpa.sampling.target import Floats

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
    from arviz_stats.base import array_stats

    size = next(iter(draws.values())).size
    r_hat, ess = dict.fromkeys(draws, 1.0), dict.fromkeys(draws, float(size))
    for name, values in draws.items():
        if values.min() < values.max():
            finite = np.clip(values, -1e300, 1e300)
            with np.errstate(all="ignore"):
                r_hat[name] = float(np.nan_to_num(array_stats.rhat(finite), nan=1.0))
                ess[name] = float(array_stats.ess(finite))
    return Diagnostics(r_hat, ess, size)
