"""What the rules need to know of a table, wherever it is."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass, field

import pandas as pd

from nx_gpa.data.cells import shown
from nx_gpa.data.ids import Column
from nx_gpa.support.messages import Message, Option, refusal

# The kind of a column is judged on this many rows. Which ones hold nodes is judged on them all.
OPENING_ROWS = 200
# Two ends, a weight and a time. Wider rows of numbers may be a matrix or a node's neighbours.
WIDEST_EDGE = 4


@dataclass(frozen=True)
class Declared:
    """What a file states about itself.

    `third_column` is "value" for a matrix, and "repeats" or "change" for two kinds of KONECT file.
    """

    directed: bool | None = None
    bipartite: bool = False
    nodes: int | None = None
    edges: int | None = None
    matrix: tuple[int, int] | None = None  # Its rows and columns.
    konect: bool = False
    third_column: str | None = None
    holds_edges: bool = False


@dataclass
class Table(ABC):
    """`names` is empty if there is no header, and `opening` has the first cells of each column."""

    names: list[str]
    opening: list[list[str]]
    from_text: bool
    declared: Declared = field(default_factory=Declared)
    notes: list[str] = field(default_factory=list)
    last_row: str = ""
    comma_separated: bool = False

    @abstractmethod
    def read(
        self, ids: Collection[int], values: Collection[int] = ()
    ) -> tuple[dict[int, Column], dict[int, pd.Series]]:
        """Return whole columns by position: some as ids, and others as they are."""

    @abstractmethod
    def place(self, row: int) -> str:
        """Name a row of data, counted from 0, or the header for -1, so that a user can find it."""

    def fault(self, row: int, *problem: object) -> ValueError:
        """Return an error that names a row."""
        return refusal(self.place(row), " ", *problem)

    def describe(self, *columns: int) -> str:
        """Name columns by their header, or else by their place from 1."""
        names = [shown(self.names[at]) if at < len(self.names) else str(at + 1) for at in columns]
        return f"column{'s' * (len(names) > 1)} {' and '.join(names)}"

    def name(self, column: int) -> str:
        """Return a column's name, or nothing."""
        return self.names[column] if column < len(self.names) else ""

    def ends_option(self, source: int, target: int) -> Message:
        """Spell the options that name two columns, by their names if those will do."""
        values: list[str | int] = [source, target]
        names = list(map(self.name, (source, target)))
        if all(name and self.names.count(name) == 1 and not name.isdigit() for name in names):
            values = [*names]
        options = Option("source", values[0]), " and ", Option("target", values[1])
        return Message(*options, " (counting from 0)" * (values[0] == source))
