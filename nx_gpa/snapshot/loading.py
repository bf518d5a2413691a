"""Opening a saved fit of any model."""

import os
from dataclasses import fields

from nx_gpa.degrees.counts import DegreeCounts
from nx_gpa.inference.diagnostics import Diagnostics
from nx_gpa.snapshot.archive import damaged, read_archive
from nx_gpa.snapshot.preference_result import PreferenceFit
from nx_gpa.snapshot.result import Fit
from nx_gpa.snapshot.zipf_igp import ZipfIGPFit

_MODELS: dict[str, type[Fit]] = {kind.model: kind for kind in (PreferenceFit, ZipfIGPFit)}


def load_fit(path: str | os.PathLike[str]) -> Fit:
    """Return a fit that was written by `Fit.save`.

    Parameters
    ----------
    path : str or path-like

    Returns
    -------
    PreferenceFit or ZipfIGPFit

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
    header, arrays = read_archive(path)
    try:
        kind = _MODELS[header["model"]]
        header["degrees"] = DegreeCounts(arrays["degrees"], arrays["counts"], **header["degrees"])
        header["draws"] = {name: arrays[f"draws/{name}"] for name in header["draws"]}
        header["diagnostics"] = Diagnostics(**header["diagnostics"])
        return kind(**{field.name: (arrays | header)[field.name] for field in fields(kind)})
    except (KeyError, TypeError, ValueError) as cause:
        raise damaged(path) from cause
