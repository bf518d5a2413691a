"""Opening a saved fit of any model."""

import os
from typing import Any

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.history.result import HistoryFit
from nx_gpa.history.timeline import Timeline
from nx_gpa.history.weights import WeightDraws
from nx_gpa.inference.diagnostics import Diagnostics
from nx_gpa.saving.files import damaged, load_record
from nx_gpa.snapshot.preference_result import PreferenceFit, SmoothFit
from nx_gpa.snapshot.survival import SurvivalDraws
from nx_gpa.snapshot.zipf_igp import ZipfIGPFit

_MODELS: dict[str, Any] = {
    kind.model: kind for kind in (PreferenceFit, SmoothFit, ZipfIGPFit, HistoryFit)
}
# The fields that are objects of their own.
_PARTS: dict[str, type] = {
    "degrees": DegreeCounts,
    "diagnostics": Diagnostics,
    "average_survival": SurvivalDraws,
    "smooth_survival": SurvivalDraws,
    "timeline": Timeline,
    "weights": WeightDraws,
}


def load_fit(path: str | os.PathLike[str]) -> Any:
    """Return a fit that was written by its `save`.

    Parameters
    ----------
    path : str or path-like

    Returns
    -------
    PreferenceFit, ZipfIGPFit or HistoryFit

    Raises
    ------
    ValueError
        If the file is damaged, or was written in a newer format.

    Examples
    --------
    >>> fit = nx_gpa.fit_preference(nx.barabasi_albert_graph(2000, 2, seed=1), seed=1)
    >>> fit.save("fit.npz")
    >>> nx_gpa.load_fit("fit.npz").preference == fit.preference
    True
    """
    model, record = load_record(path)
    try:
        parts = {name: kind(**record[name]) for name, kind in _PARTS.items() if record.get(name)}
    except ValueError as cause:
        raise damaged(path, str(cause)) from cause
    return _MODELS[model](**record | parts)
