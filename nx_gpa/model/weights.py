"""Asking any callable for its weights."""

import contextlib
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Rule = Callable[[Any], Any]

# By function: its name in a message, the words before its argument, and an example.
_WORDING = {
    "b": ("b(k)", "k =", "k, such as nx_gpa.Linear(epsilon=1) or lambda k: k**0.5 + 1"),
    "age": ("the factor of age", "age", "a node's age, such as lambda age: age**-0.5"),
}


class Weights:
    """Evaluate b on many k, at once where it takes arrays and one at a time where it does not.

    A function of age is asked in the same way. `name` says which it is, for errors.
    """

    def __init__(self, b: Rule, name: str = "b") -> None:
        self._call, self._place, example = _WORDING[name]
        if isinstance(b, type) or not callable(b):
            raise TypeError(f"{name} must be a function of {example}; got {b!r}")
        self._b, self._name = b, name
        self._takes_arrays = True
        # A rule may take only numbers or only arrays. The first way that works is kept.
        self._ways: list[Rule] = [b, self._in_array]

    def usable(self, k: NDArray[np.float64]) -> NDArray[np.float64]:
        """Return b(k) up to the first k that has no usable weight, which may never be reached."""
        with np.errstate(all="ignore"):
            weights = self._at_once(k) if self._takes_arrays else None
            if weights is None:
                self._takes_arrays = False
                weights = self._one_by_one(k)
        valid = (weights >= 0) & (weights < np.inf)
        return weights if valid.all() else weights[: valid.argmin()]

    def every(self, k: NDArray[np.float64]) -> NDArray[np.float64]:
        """Return b(k) in the shape of `k`, or raise for the first k that has no usable weight."""
        weights = self.usable(k.ravel())
        if len(weights) < k.size:
            raise self.complaint(int(k.flat[len(weights)]))
        return weights.reshape(k.shape)

    def complaint(self, k: int) -> ValueError:
        """Return the error for a k at which `usable` stopped."""
        rule, place = "weights must be finite numbers of at least 0", f"{self._place} {k}"
        try:
            with np.errstate(all="ignore"):
                weight = self._ways[0](k)
        except Exception as cause:
            error = ValueError(f"{self._call} failed at {place} with {cause!r}; {rule}")
            error.__cause__ = cause
            return error
        return ValueError(
            f"{self._call} is {weight} at {place}; {rule}, so clip or rescale {self._name}"
        )

    def _at_once(self, k: NDArray[np.float64]) -> NDArray[np.float64] | None:
        # Floats, as k**3 wraps around silently in an integer array.
        try:
            weights = np.asarray(self._b(k.copy()))
        except Exception:
            return None
        if weights.shape != k.shape or weights.dtype.kind not in "biuf":
            return None
        self._ways = [self._in_array]
        return weights.astype(float, copy=False)

    def _in_array(self, k: int) -> Any:
        return np.ravel(self._b(np.array([float(k)])))[0]

    def _one_by_one(self, k: NDArray[np.float64]) -> NDArray[np.float64]:
        weights: list[float] = []
        for ask in self._ways:
            # A failure ends the list; `complaint` reports it if that k is ever needed.
            with contextlib.suppress(Exception):
                weights.extend(map(float, map(ask, map(int, k.tolist()))))
            if weights:
                self._ways = [ask]
                break
        return np.array(weights, dtype=float)
