"""Telling what kind of data an object is, without importing the library that it comes from."""

import os
import sys
from collections.abc import Mapping, Sequence, Set
from typing import Any

import numpy as np

_EDGE_VIEWS = ("OutEdgeView", "OutEdgeDataView")


def is_instance(data: Any, module: str, name: str) -> bool:
    """Test a type without importing its library: if that is not loaded, `data` is not one."""
    return isinstance(data, getattr(sys.modules.get(module), name, ()))


def is_readable(data: Any) -> bool:
    """Return whether `read_degrees` takes the data: a path, `Edges`, or a table."""
    is_edges = is_instance(data, "nx_gpa.data.edges", "Edges") or is_edge_view(data)
    return isinstance(data, str | os.PathLike) or is_edges or is_dask(data) or is_table(data)


def is_edge_view(data: Any) -> bool:
    """Return whether the data are ``G.edges``, in any of its forms."""
    return any(is_instance(data, "networkx.classes.reportviews", name) for name in _EDGE_VIEWS)


def is_sparse(data: Any) -> bool:
    """Return whether the data are a scipy sparse matrix."""
    return any(is_instance(data, "scipy.sparse", name) for name in ("sparray", "spmatrix"))


def is_dask(data: Any) -> bool:
    """Return whether the data are a Dask DataFrame."""
    return is_instance(data, "dask.dataframe", "DataFrame")


def is_table(data: Any) -> bool:
    """Return whether the data are rows in memory, with two columns or more."""
    if is_instance(data, "polars", "LazyFrame"):
        return True
    if is_instance(data, "pandas", "DataFrame"):
        is_indexed = data.index.nlevels > 1 or (data.index.name and not data.index.is_unique)
        return bool(data.shape[1] > 1 or is_indexed)
    if is_instance(data, "polars", "DataFrame") or is_instance(data, "pyarrow", "Table"):
        return data.shape[1] > 1
    if isinstance(data, np.ndarray):
        is_grid = data.ndim == 2 and (1 not in data.shape or data.shape == (1, 2))
        return is_grid or len(data.dtype.names or ()) > 1
    if isinstance(data, Mapping):
        return bool({"source", "target"} <= data.keys() and np.ndim(data["source"]))
    if isinstance(data, Sequence | Set) and not isinstance(data, str | bytes):
        first = next(iter(data), None)
        is_row = isinstance(first, tuple | list | np.ndarray | dict) and len(first) > 1
        return is_row and (len(data) > 1 or len(first) == 2)  # type: ignore[arg-type]
    return False
