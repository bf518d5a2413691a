"""Grow graphs by any preferential attachment rule, and learn the rule from one snapshot."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Names load on first use: numba, scipy and pandas take seconds to import.
# __init__.pyi lists the same names for type checkers and editors.
_HOMES = {
    "GPAWarning": "support.checks",
    "Linear": "model.preference",
    "Power": "model.preference",
    "PowerLinear": "model.preference",
    "Uniform": "model.preference",
    "DegreeLaw": "model.law",
    "degree_law": "model.law",
    "DegreeCounts": "data.counts",
    "degree_counts": "data.inputs",
    "read_degrees": "data.readers",
    "read_edges": "data.readers",
    "Edges": "data.edges",
    "gpa_degrees": "generate.generators",
    "gpa_edges": "generate.generators",
    "gpa_graph": "generate.generators",
    "Check": "snapshot.check",
    "Fit": "snapshot.result",
    "PreferenceFit": "snapshot.preference_result",
    "Priors": "snapshot.priors",
    "fit_preference": "snapshot.preference",
    "ZipfIGP": "model.zipf_igp",
    "ZipfIGPFit": "snapshot.zipf_igp",
    "fit_zipf_igp": "snapshot.zipf_igp",
    "HistoryCheck": "history.check",
    "HistoryFit": "history.result",
    "fit_history": "history.fit",
    "Backtest": "history.forecast.backtest",
    "Forecast": "history.forecast.result",
    "replica_graph": "replica.replica",
    "resemblance": "replica.resemblance",
    "load_fit": "loading",
    "plot_posteriors": "plotting.fits",
    "plot_preference": "plotting.fits",
    "plot_survival": "plotting.fits",
    "plot_traces": "plotting.fits",
    "Comparison": "comparison.result",
    "PowerLawFit": "comparison.powerlaw_fit",
    "compare": "comparison.compare",
    "fit_powerlaw": "comparison.powerlaw_fit",
    "ManyFits": "batch",
    "fit_many": "batch",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
