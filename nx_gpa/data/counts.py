"""The table of degrees that every fit starts from."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nx_gpa.support.checks import one_of

MAX_DEGREE = 10**10
MAX_NODES = 10**12
DEGREE_KINDS = ("in", "out", "total", None)


def whole_array(name: str, values: ArrayLike, most: int) -> NDArray[np.int64]:
    """Return a flat array of whole numbers from 0 to `most`, or name the first that is not."""
    array = np.asarray(values)
    if array.ndim != 1:
        raise ValueError(f"{name} must be one-dimensional; got shape {array.shape}")
    if array.dtype.kind == "O":
        try:
            array = array.astype(float)
        except (TypeError, ValueError):
            raise TypeError(f"{name} must be numbers, with none missing") from None
    if array.dtype.kind not in "iuf":
        raise TypeError(f"{name} must be numbers; got values such as {array[:1].tolist()}")
    wrong = (array < 0) | (array != np.floor(array)) if array.dtype.kind == "f" else array < 0
    if wrong.any():
        at = int(wrong.argmax())
        raise ValueError(
            f"{name} must be whole numbers of at least 0; got {array[at]} at position {at}"
        )
    if array.size and array.max() > np.float64(most):
        raise ValueError(
            f"{name} must be at most {most:,}; got {array.max():,}. "
            "Check that these are not ids or timestamps"
        )
    return array.astype(np.int64, copy=False)


@dataclass(frozen=True, eq=False, repr=False)
class DegreeCounts:
    """How many nodes have each degree.

    Parameters
    ----------
    degrees, counts : array_like
        ``counts[i]`` nodes have degree ``degrees[i]``. They are stored sorted by degree, with
        repeats merged and empty rows dropped.
    degree : {"in", "out", "total"}, optional
        Which degree was counted, if known.
    directed : bool, optional
        Whether the graph was directed. None for bare degrees, whose graph is unknown.
    multigraph : bool, default False
        Whether repeated edges were counted.
    notes : tuple of str
        What was read, and what was left out.

    Examples
    --------
    >>> nx_gpa.DegreeCounts([1, 2, 5], [10, 4, 1])
    DegreeCounts: degrees of 15 nodes, from 1 to 5, mean 1.53
    """

    degrees: NDArray[np.int64]
    counts: NDArray[np.int64]
    _: KW_ONLY
    degree: str | None = None
    directed: bool | None = None
    multigraph: bool = False
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        one_of("degree", self.degree, DEGREE_KINDS)
        degrees = whole_array("degrees", self.degrees, MAX_DEGREE)
        counts = whole_array("counts", self.counts, MAX_NODES)
        if len(degrees) != len(counts):
            raise ValueError(
                f"degrees and counts must have one length; got {len(degrees)} and {len(counts)}"
            )
        held = counts > 0
        distinct, row = np.unique(degrees[held], return_inverse=True)
        merged = np.bincount(row, counts[held], len(distinct)).astype(np.int64)
        distinct.flags.writeable = merged.flags.writeable = False
        object.__setattr__(self, "degrees", distinct)
        object.__setattr__(self, "counts", merged)
        object.__setattr__(self, "notes", tuple(self.notes))
        if self.degree in ("in", "out"):
            object.__setattr__(self, "directed", True)

    @classmethod
    def from_degrees(cls, per_node: ArrayLike, **description: Any) -> Self:
        """Count one degree per node. Keywords are those of the constructor."""
        values = whole_array("degrees", per_node, MAX_DEGREE)
        if values.size and values.max() <= 4 * values.size:
            tally = np.bincount(values)
            held = np.flatnonzero(tally)
            return cls(held, tally[held], **description)
        return cls(*np.unique(values, return_counts=True), **description)

    @property
    def n_nodes(self) -> int:
        """The number of nodes."""
        return int(self.counts.sum())

    @property
    def mean(self) -> float:
        """The mean degree."""
        return float(self.degrees @ self.counts.astype(float)) / max(self.n_nodes, 1)

    @property
    def label(self) -> str:
        """The name of the degree that was counted, as on an axis."""
        if self.degree in ("in", "out"):
            return f"{self.degree}-degree"
        return "total degree" if self.directed else "degree"

    def at_least(self, degree: int) -> Self:
        """Return the counts of the nodes that have this degree or more."""
        kept = self.degrees >= degree
        return replace(self, degrees=self.degrees[kept], counts=self.counts[kept], notes=())

    def survival(self, degree: ArrayLike) -> NDArray[np.float64]:
        """Return the share of nodes whose degree is greater than `degree`."""
        above = np.append(self.counts[::-1].cumsum()[::-1], 0)
        return above[np.searchsorted(self.degrees, degree, side="right")] / self.n_nodes

    def describe(self) -> str:
        """Say in one line what was counted."""
        graph = {True: " of a directed graph", False: " of an undirected graph", None: ""}
        text = f"{self.label}s of {self.n_nodes:,} nodes{graph[self.directed]}"
        if not self.n_nodes:
            return text
        return f"{text}, from {self.degrees[0]:,} to {self.degrees[-1]:,}, mean {self.mean:,.2f}"

    def __repr__(self) -> str:
        return "\n  ".join([f"DegreeCounts: {self.describe()}", *self.notes])

    def __eq__(self, other: object) -> bool:
        """Two tables are equal if they hold the same counts, wherever those came from."""
        if not isinstance(other, DegreeCounts):
            return NotImplemented
        return np.array_equal(self.degrees, other.degrees) and np.array_equal(
            self.counts, other.counts
        )
