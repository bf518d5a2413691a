"""What a caller can say about how to read a network."""

import codecs
import re
from dataclasses import dataclass, fields
from numbers import Integral
from typing import Any

from nx_gpa.data.counts import DEGREE_KINDS
from nx_gpa.support.checks import one_of, whole_number
from nx_gpa.support.messages import Option, refusal

KINDS = ("edges", "degrees", "counts", None)
BLANKS = " "
_SEPARATOR_NAMES = {r"\t": "\t", "tab": "\t", r"\s+": BLANKS}


@dataclass(frozen=True)
class Reading:
    """The checked options of `read_degrees` and `read_edges`.

    `keep_edges` is for the second, which needs labels and times as well as the structure.
    """

    kind: str | None = None
    source: str | int | None = None
    target: str | int | None = None
    time: str | int | None = None
    sep: str | None = None
    header: bool | int | None = None
    encoding: str | None = None
    directed: bool | None = None
    bipartite: bool | None = None
    degree: str | None = None
    multigraph: bool = False
    dayfirst: bool | None = None
    keep_edges: bool = False

    def __post_init__(self) -> None:
        one_of("kind", self.kind, KINDS)
        one_of("degree", self.degree, DEGREE_KINDS)
        one_of("multigraph", self.multigraph, (True, False))
        for name in "directed", "bipartite", "dayfirst":
            one_of(name, getattr(self, name), (True, False, None))
        if self.directed is False and self.degree in ("in", "out"):
            off = Option("directed", False)
            raise refusal(off, f" leaves no {self.degree}-degree to count; pass only one")
        self._check_columns()
        self._check_text()

    @property
    def columns(self) -> dict[str, str | int]:
        """The columns that the caller named, by role."""
        named = {"source": self.source, "target": self.target, "time": self.time}
        return {role: at for role, at in named.items() if at is not None and at is not False}

    @property
    def vouches_for_edges(self) -> bool:
        """Whether the caller says that each row is an edge, however it looks."""
        return self.kind == "edges" or {"source", "target"} <= set(self.columns)

    @property
    def implies_edges(self) -> bool:
        """Whether any option makes sense for edges alone."""
        asked = self.keep_edges, self.columns, self.multigraph, self.bipartite
        return self.kind == "edges" or self.directed is not None or any(asked)

    def _check_columns(self) -> None:
        for role, column in self.columns.items():
            if not isinstance(column, str):
                if not isinstance(column, Integral):
                    raise TypeError(f"{role} must be a column's name or position; got {column!r}")
                whole_number(role, column)
            if self.kind in ("degrees", "counts"):
                raise refusal(Option(role), " is for edges; leave it or ", Option("kind"), " out")

    def _check_text(self) -> None:
        if not isinstance(self.header, bool | None):
            whole_number("header", self.header)
        if self.sep is not None:
            sep = _SEPARATOR_NAMES.get(self.sep, self.sep)
            if not isinstance(sep, str) or not re.fullmatch(r"[\t !#-~]|[!#-/:-@|]+", sep):
                raise refusal(Option("sep"), f" must be a mark such as ';' or '::'; got {sep!r}")
            object.__setattr__(self, "sep", sep)
        try:
            codecs.lookup(self.encoding or "utf-8")
        except LookupError as error:
            raise refusal(f"{error}; pass one such as ", Option("encoding", "cp1252")) from None


def take_reading(options: dict[str, Any]) -> dict[str, Any]:
    """Move the options of `read_degrees` out of a dict that holds those of a fit too."""
    names = {field.name for field in fields(Reading)} - {"dayfirst", "keep_edges"}
    return {name: options.pop(name) for name in names & set(options)}
