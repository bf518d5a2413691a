"""Grow graphs by any preferential attachment rule, and learn the rule from one snapshot."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

# Names load on first use: numba, scipy and pandas take seconds to import.
_HOMES = {
    "GPAWarning": "support.checks",
    "Linear": "model.preference",
    "Power": "model.preference",
    "PowerLinear": "model.preference",
    "Uniform": "model.preference",
    "DegreeLaw": "model.law",
    "degree_law": "model.law",
    "DegreeCounts": "degrees.counts",
    "degree_counts": "degrees.inputs",
    "read_degrees": "degrees.files",
    "gpa_degrees": "generate.generators",
    "gpa_edges": "generate.generators",
    "gpa_graph": "generate.generators",
    "Check": "fit.check",
    "Fit": "fit.result",
    "PreferenceFit": "fit.preference_result",
    "Priors": "fit.priors",
    "fit_preference": "fit.preference",
    "ZipfIGP": "model.zipf_igp",
    "ZipfIGPFit": "fit.zipf_igp",
    "fit_zipf_igp": "fit.zipf_igp",
    "load_fit": "fit.loading",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
