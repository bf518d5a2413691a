"""Posterior draws by name, and what can be read from them whatever the model."""

import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from nx_gpa.inference.diagnostics import Diagnostics
from nx_gpa.model.discrete import Floats
from nx_gpa.support.checks import GPAWarning, one_of
from nx_gpa.support.messages import Message, Option

if TYPE_CHECKING:
    import pandas as pd

Interval = tuple[float, float, float]
# The median, then the ends of the 95% interval.
LEVELS = (0.5, 0.025, 0.975)


def interval_of(values: Floats) -> Interval:
    """Return the median and the ends of the 95% interval of draws, which may be infinite."""
    median, lower, upper = np.quantile(values, LEVELS, method="inverted_cdf")
    return float(median), float(lower), float(upper)


def shares_of(log_evidences: Any) -> Floats:
    """Turn log evidences, prior odds included, into probabilities."""
    weights = np.exp(np.asarray(log_evidences) - np.max(log_evidences))
    return weights / weights.sum()


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Posterior:
    """Draws from an average over families of models. `Fit` describes the attributes."""

    draws: dict[str, Floats]
    estimate: dict[str, float]
    families: dict[str, float]
    log_evidence: float
    diagnostics: Diagnostics

    def _derived(self) -> dict[str, tuple[Floats, str]]:
        """Return further quantities: the draws of each, and the parameter that it restates."""
        return {}

    def _quantities(self) -> dict[str, tuple[Floats, str]]:
        return {name: (values, name) for name, values in self.draws.items()} | self._derived()

    @property
    def converged(self) -> bool:
        """Whether R-hat is at most 1.01 and a quarter of the draws are effective, throughout."""
        return self.diagnostics.converged

    def interval(self, name: str) -> Interval:
        """Return the median and the ends of the 95% interval of a row of `summary`."""
        quantities = self._quantities()
        one_of("name", name, quantities)
        return interval_of(quantities[name][0])

    def summary(self) -> "pd.DataFrame":
        """Return each parameter's median, 95% interval, R-hat and bulk effective sample size."""
        import pandas as pd

        rows = {
            name: (*interval_of(values), self.diagnostics.r_hat[of], self.diagnostics.ess[of])
            for name, (values, of) in self._quantities().items()
        }
        columns = ["median", "lower", "upper", "r_hat", "ess"]
        return pd.DataFrame.from_dict(rows, "index", columns=columns)

    def thinned(self, count: int) -> list[dict[str, float]]:
        """Return this many draws, evenly spaced through the chains."""
        columns = [evenly_spaced(values.ravel(), count).tolist() for values in self.draws.values()]
        return [dict(zip(self.draws, row, strict=True)) for row in zip(*columns, strict=True)]

    def to_arviz(self) -> Any:
        """Return the draws as an ArviZ ``DataTree``. This needs the package arviz-base."""
        try:
            from arviz_base import from_dict
        except ImportError as cause:
            raise ImportError("to_arviz() needs arviz-base: pip install arviz-base") from cause
        return from_dict({"posterior": dict(self.draws)})


def evenly_spaced(rows: Any, count: int) -> Any:
    """Return this many rows of an array, from the first to the last."""
    return rows[np.linspace(0, len(rows) - 1, count).astype(int)]


def warn_unless_converged(posterior: Posterior) -> None:
    """Warn whoever called the fitting function that calls this."""
    if complaint := posterior.diagnostics.complaint:
        cure = Message("try more ", Option("draws"), " or one ", Option("family"))
        message = Message(f"the fit has not converged: {complaint}; ", cure)
        warnings.warn(message, GPAWarning, stacklevel=3)
