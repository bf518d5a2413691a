"""Degrees that come without their graph: sequences, Series and mappings."""

from collections import Counter
from collections.abc import Mapping, Set
from numbers import Real
from typing import Any

import numpy as np

from nx_gpa.data.counts import MAX_DEGREE, DegreeCounts, whole_array
from nx_gpa.data.histograms import looks_like_histogram
from nx_gpa.data.kinds import is_instance

_SERIES_CURES = ("s.to_numpy()", "s.index, s.to_numpy()")


def sequence_counts(data: Any) -> DegreeCounts:
    """Count one degree per node, or take a Counter of degrees; refuse what could be either."""
    is_grouped = is_instance(data, "pandas", "Series") and data.index.nlevels == 2
    is_tally = isinstance(data, Counter) and isinstance(next(iter(data), None), tuple)
    if is_tally or (is_grouped and all(data.index.names)):
        raise ValueError(
            "counts by pair could be the repeats of edges, or the degrees of nodes named by pairs; "
            "pass a list of the pairs, or of the counts"
        )
    if isinstance(data, Mapping):
        return _mapping_counts(data)
    if not hasattr(data, "__iter__") or isinstance(data, bytes | Set):
        raise TypeError(
            "data must be a graph, edges, a sparse matrix, one degree per node, "
            f"a Counter of degrees, DegreeCounts or a path; got {type(data).__name__}"
        )
    is_numbered = is_instance(data, "pandas", "Series") and data.index.dtype.kind in "iuf"
    if is_numbered and (data.name in ("count", "proportion") or _is_indexed_by_degree(data)):
        raise _either("a Series such as value_counts() gives", *_SERIES_CURES)
    values = np.asarray(data if hasattr(data, "__array__") else list(data))
    if values.ndim == 2 and 1 in values.shape and values.shape != (1, 2):
        values = values.ravel()
    degrees = whole_array("degrees", values, MAX_DEGREE)
    if looks_like_histogram(degrees):
        cures = _SERIES_CURES if is_numbered else ("x", "range(len(x)), x")
        raise _either("a sequence shaped like a degree histogram", *cures)
    return DegreeCounts.from_degrees(degrees)


def _is_indexed_by_degree(series: Any) -> bool:
    """Return whether the index has the name of degrees, as after ``d.groupby(d).size()``."""
    from nx_gpa.data.tables.names import find_roles

    return not {"degree", "in", "out"}.isdisjoint(find_roles([series.index.name]))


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
