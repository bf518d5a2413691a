"""Degrees that come without their graph: sequences, Series and mappings."""

import sys
from collections import Counter
from collections.abc import Mapping, Set
from numbers import Real
from typing import Any

import numpy as np

from nx_gpa.data.counts import MAX_DEGREE, DegreeCounts, whole_array
from nx_gpa.data.histograms import looks_like_histogram


def is_instance(data: Any, module: str, name: str) -> bool:
    """Test a type without importing its library: if that is not loaded, `data` is not one."""
    return isinstance(data, getattr(sys.modules.get(module), name, ()))


def sequence_counts(data: Any) -> DegreeCounts:
    """Count one degree per node, or take a Counter of degrees; refuse what could be either."""
    if isinstance(data, Mapping):
        return _mapping_counts(data)
    if not hasattr(data, "__iter__") or isinstance(data, bytes | Set):
        raise TypeError(
            "data must be a graph, a sparse matrix, one degree per node, a Counter of degrees, "
            f"DegreeCounts or a path; got {type(data).__name__}"
        )
    if (
        is_instance(data, "pandas", "Series")
        and data.name in ("count", "proportion")
        and data.index.dtype.kind in "iuf"
    ):
        raise _either("a value_counts() Series", "s.to_numpy()", "s.index, s.to_numpy()")
    values = np.asarray(data if hasattr(data, "__array__") else list(data))
    if values.ndim == 2 and 1 in values.shape and values.shape != (1, 2):
        values = values.ravel()
    if values.ndim == 2 and values.shape[1] == 2:
        raise ValueError(
            "two columns could be edges, nodes with their degrees, or degrees with their counts; "
            "pass a graph such as networkx.Graph(edges), the column of degrees alone, "
            "or DegreeCounts(degrees, counts)"
        )
    if values.ndim == 2:
        raise ValueError(
            f"a table of shape {values.shape} is not one degree per node; pass its column of "
            "degrees, a graph, or for an adjacency matrix scipy.sparse.csr_array(A)"
        )
    degrees = whole_array("degrees", values, MAX_DEGREE)
    if looks_like_histogram(degrees):
        raise _either("a sequence shaped like a degree histogram", "x", "range(len(x)), x")
    return DegreeCounts.from_degrees(degrees)


def _mapping_counts(data: Mapping[Any, Any]) -> DegreeCounts:
    if not all(isinstance(key, Real) for key in data):
        return DegreeCounts.from_degrees(list(data.values()))
    if data and not isinstance(data, Counter):
        raise _either("a dict with numbers for keys", "[*d.values()]", "[*d], [*d.values()]")
    return DegreeCounts(np.array(list(data)), np.array(list(data.values())))


def _either(what: str, degrees: str, table: str) -> ValueError:
    return ValueError(
        f"{what} could hold degrees or counts; pass DegreeCounts.from_degrees({degrees}) for one "
        f"degree per node, or DegreeCounts({table}) for the number of nodes with each degree"
    )
