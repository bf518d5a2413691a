"""What a saved result holds. To change anything here, raise `VERSION` and add a migration."""

import math
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, Strict, model_validator

from nx_gpa.data.counts import MAX_DEGREE

FORMAT = "nx_gpa.fit"
VERSION = 2
_KINDS = {"i": "integers", "f": "floats", "b": "flags"}


def _require(holds: Any, rule: str) -> None:
    if not holds:
        raise ValueError(rule)


def _array(kind: str, dimensions: int) -> Any:
    def checked(array: np.ndarray) -> np.ndarray:
        _require(
            array.dtype.kind == kind and array.ndim == dimensions and array.size,
            f"must be a {dimensions}-D array of {_KINDS[kind]}",
        )
        _require(not np.isnan(array).any(), "must hold no NaN")
        return array

    return AfterValidator(checked)


Flag = Annotated[bool, Strict()]
Text = Annotated[str, Strict()]
Count = Annotated[int, Strict(), Field(ge=0)]
Degree = Annotated[Count, Field(le=MAX_DEGREE)]
Number = Annotated[float, Strict(), Field(ge=-math.inf)]  # Infinite perhaps, but not NaN.
Probability = Annotated[Number, Field(ge=0, le=1 + 1e-9)]
Integers = Annotated[np.ndarray, _array("i", 1)]
Row = Annotated[np.ndarray, _array("f", 1)]
Table = Annotated[np.ndarray, _array("f", 2)]
Formula = Literal["power-linear", "linear", "power", "uniform"]


class Schema(BaseModel):
    """Fields are read from the attributes of the same name, and no others are."""

    model_config = ConfigDict(
        arbitrary_types_allowed=True, from_attributes=True, extra="forbid", defer_build=True
    )


class Counts(Schema):
    degrees: Integers
    counts: Integers
    degree: Literal["in", "out", "total"] | None
    directed: Flag | None
    multigraph: Flag
    notes: tuple[Text, ...]


class Diagnostics(Schema):
    r_hat: dict[str, Number]
    ess: dict[str, Number]
    draws: Count


class Survival(Schema):
    degrees: Row
    log_reach: Table

    @model_validator(mode="after")
    def _is_a_survival(self) -> Self:
        rising = np.diff(self.degrees, prepend=-1) > 0
        _require(len(rising) > 2 and rising.all() and self.degrees[-1] < np.inf, "must rise")
        _require(self.log_reach.shape[1] == len(rising), "must have a column for each degree")
        falling = (
            np.isfinite(self.log_reach).all() and np.diff(self.log_reach, prepend=0).max() <= 0
        )
        _require(falling, "must fall from 0")
        return self


class Posterior(Schema):
    # By parameter: the least and the largest value that a draw may have.
    ranges: ClassVar[dict[str, tuple[float, float]]]

    draws: dict[str, Table]
    estimate: dict[str, Number]
    families: Annotated[dict[str, Probability], Field(min_length=1)]
    log_evidence: Number
    diagnostics: Diagnostics
    seed: Count
    settings: dict[str, Any]

    def _parameters(self) -> dict[str, tuple[float, float]]:
        return self.ranges

    @model_validator(mode="after")
    def _has_every_parameter(self) -> Self:
        names = self._parameters().keys()
        for part in (self.draws, self.diagnostics.r_hat, self.diagnostics.ess):
            _require(part.keys() == names, f"the parameters must be {', '.join(names)}")
        _require(self.estimate.keys() >= names, f"the estimate must have {', '.join(names)}")
        shapes = {draws.shape for draws in self.draws.values()}
        _require(len(shapes) == 1, "every parameter must have as many draws")
        _require(math.prod(*shapes) == self.diagnostics.draws, "some draws are missing")
        for name, (least, most) in self._parameters().items():
            values = np.append(self.draws[name], self.estimate[name])
            _require(least <= values.min() and values.max() <= most, f"{name} is out of range")
        return self


_LARGEST = float(np.finfo(float).max)
_FINITE, _POSITIVE, _UNBOUNDED = (-_LARGEST, _LARGEST), (0, _LARGEST), (0, math.inf)


class DegreeFit(Posterior):
    degrees: Counts
    min_degree: Degree

    @model_validator(mode="after")
    def _has_nodes(self) -> Self:
        _require(self.min_degree < self.degrees.degrees.max(), "min_degree is above the data")
        return self


class ZipfIGPFit(DegreeFit):
    ranges = {"alpha": _FINITE, "theta": (0, 1), "xi": _FINITE, "sigma": _POSITIVE, "u": _POSITIVE}


class PreferenceFit(DegreeFit):
    ranges = {
        **{"alpha": _POSITIVE, "epsilon": _POSITIVE, "k0": _UNBOUNDED, "beta": _POSITIVE},
        **{"malthusian": _POSITIVE, "xi": _POSITIVE, "tail_index": _UNBOUNDED},
    }

    offset: Degree
    tree: Flag
    formulas: Annotated[dict[Formula, Probability], Field(min_length=1)]
    average_survival: Survival | None
    smooth_survival: Survival | None
    finite_size: Count | None
    size_note: Text | None
    grown_survival: Table | None

    @model_validator(mode="after")
    def _starts_at_the_offset_or_above(self) -> Self:
        _require(self.offset <= self.min_degree, "offset is above min_degree")
        return self


class SmoothFit(PreferenceFit):
    ranges = {"xi": _POSITIVE, "tail_index": _UNBOUNDED}

    formulas: Annotated[dict[Formula, Probability], Field(max_length=0)]
    average_survival: Survival
    smooth_survival: Survival


def _labels(nodes: Any) -> Any:
    """Return labels as integers, or as a list that JSON can hold, in which a list is a tuple."""

    def label(node: Any) -> Any:
        if isinstance(node, list | tuple):
            return tuple(map(label, node))
        node = node.item() if isinstance(node, np.generic) else node
        _require(
            isinstance(node, str | int | float),
            f"cannot hold the label {node!r}; name the nodes by numbers or text",
        )
        return node

    is_plain = getattr(nodes, "dtype", np.dtype(object)).kind in "iu"
    return nodes if is_plain else list(map(label, nodes))


class Timeline(Schema):
    nodes: Annotated[Any, AfterValidator(_labels)]
    ends: Annotated[np.ndarray, _array("i", 2)]
    time: Row
    birth: Row
    second_side: Annotated[np.ndarray, _array("b", 1)] | None
    origin: Number | Text
    directed: Flag
    degree: Literal["in", "out", "total"]
    multigraph: Flag
    is_rounded: Flag

    @model_validator(mode="after")
    def _joins_its_nodes_in_order(self) -> Self:
        sides = self.birth if self.second_side is None else self.second_side
        _require(len(self.nodes) == len(self.birth) == len(sides), "a node is missing")
        _require(self.ends.shape == (len(self.time), 2), "an edge is missing")
        _require(0 <= self.ends.min() <= self.ends.max() < len(sides), "an end is no node")
        _require(np.isfinite(self.birth[self.ends]).all(), "a birth is missing")
        is_in_order = np.isfinite(self.time).all() and np.diff(self.time, prepend=0).min() >= 0
        _require(is_in_order and self.birth.min() >= 0, "the times must rise from 0")
        return self


class WeightDraws(Schema):
    places: dict[Literal["degree", "age", "idle"], Row]
    logs: dict[Literal["degree", "age", "idle"], Table]
    beyond: dict[Literal["degree", "age", "idle"], Table]
    log_fitness: Row

    @model_validator(mode="after")
    def _has_a_log_for_each_place(self) -> Self:
        rows = len(self.logs.get("degree", ()))
        ends = {name: forms.shape for name, forms in self.beyond.items()}
        _require(rows > 1 and ends == dict.fromkeys(self.places, (rows, 2)), "a form is missing")
        shapes = {name: (rows, len(at) + (name == "idle")) for name, at in self.places.items()}
        _require(
            shapes == {name: logs.shape for name, logs in self.logs.items()}, "a draw is missing"
        )
        _require(all((np.diff(at) > 0).all() for at in self.places.values()), "places must rise")
        return self


class HistoryFit(Posterior):
    ranges = {"alpha": _FINITE, "epsilon": _POSITIVE}

    families: Annotated[dict[Formula | Literal["smooth"], Probability], Field(min_length=1)]  # type: ignore[assignment]
    effects: tuple[Literal["age", "idle", "fitness"], ...]
    n_events: Count
    degrees: Counts
    offset: Degree
    notes: tuple[Text, ...]
    timeline: Timeline
    weights: WeightDraws
    rungs: Annotated[tuple[tuple[Text, Number, Number, Number, Number], ...], Field(min_length=1)]
    curves: dict[str, Table]
    lifts: dict[str, Number]
    tallies: dict[Literal["degree", "age", "period"], Table]
    fitness_posteriors: Table | None

    def _parameters(self) -> dict[str, tuple[float, float]]:
        more = ["k0", "beta"] * ("power-linear" in self.families)
        more += ["fitness_shape"] * ("fitness" in self.effects)
        return self.ranges | dict.fromkeys(more, _POSITIVE)

    @model_validator(mode="after")
    def _has_every_factor(self) -> Self:
        factors = {"degree", *self.effects}
        _require(
            self.lifts.keys() == factors == {*self.curves, *factors & {"fitness"}},
            "a factor is missing",
        )
        shapes = [len(table) for table in (*self.curves.values(), *self.tallies.values())]
        _require(shapes == [5] * len(self.curves) + [3] * 3, "a table lacks some rows")
        _require(self.weights.places.keys() == self.curves.keys(), "a curve is missing")
        n_nodes = self.degrees.counts.sum()
        shape = getattr(self.fitness_posteriors, "shape", None)
        has_all = shape == (2, n_nodes) or "fitness" not in self.effects
        _require(has_all and len(self.weights.log_fitness) == n_nodes, "a fitness is missing")
        return self


SCHEMAS: dict[str, type[Posterior]] = {
    "gpa": PreferenceFit,
    "gpa-smooth": SmoothFit,
    "history": HistoryFit,
    "zipf-igp": ZipfIGPFit,
}
