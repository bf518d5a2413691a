"""Tables in memory: pandas, polars, Arrow, NumPy arrays and lists of rows."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from nx_gpa.data.ids import Column
from nx_gpa.data.kinds import is_instance
from nx_gpa.data.tables.names import find_roles
from nx_gpa.data.tables.table import OPENING_ROWS, Table

_EXACT_FLOAT32 = 2**24


@dataclass
class FrameTable(Table):
    """A table whose columns are all at hand."""

    frame: pd.DataFrame = field(default_factory=pd.DataFrame)
    origin: str = ""

    @classmethod
    def of(cls, data: Any, origin: str = "") -> "FrameTable":
        """Wrap anything for which `is_table` holds."""
        frame = _as_frame(data)
        if frame.empty:
            raise ValueError("the table holds no edges or degrees")
        is_named = not all(isinstance(name, int | np.integer) for name in frame.columns)
        names = [str(name) for name in frame.columns] if is_named else []
        head = frame.head(OPENING_ROWS).astype(object)
        opening = head.where(head.notna(), "").map(str).to_numpy().T.tolist()
        last_row = str(frame.iloc[-1, 0])
        return cls(names, opening, from_text=False, last_row=last_row, frame=frame, origin=origin)

    def read(
        self, ids: Collection[int], values: Collection[int] = ()
    ) -> tuple[dict[int, Column], dict[int, pd.Series]]:
        columns = {at: self.frame.iloc[:, at].reset_index(drop=True) for at in (*ids, *values)}
        for at in ids:
            if columns[at].dtype == np.float32 and (large := columns[at] > _EXACT_FLOAT32).any():
                raise self.fault(int(large.argmax()), "has an id too large for a float32 to hold")
        return {at: Column.of(columns[at]) for at in ids}, {at: columns[at] for at in values}

    def place(self, row: int) -> str:
        return "the header" if row < 0 else f"row {row} ({self.origin}counting from 0)"


def _as_frame(data: Any) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        names = [name for name in data.index.names if name and name not in data.columns]
        is_meant = (
            isinstance(data.index, pd.MultiIndex) or find_roles(names) or not data.index.is_unique
        )
        return data.reset_index(names) if names and is_meant else data
    if is_instance(data, "polars", "LazyFrame"):
        data = data.collect()
    if is_instance(data, "polars", "DataFrame") or is_instance(data, "pyarrow", "Table"):
        return pd.DataFrame({name: data[name].to_numpy() for name in _column_names(data)})
    if isinstance(data, np.ndarray | Mapping):
        return pd.DataFrame(data)
    frame = pd.DataFrame(list(data))
    # networkx's attributes become columns.
    if frame.shape[1] > 2 and isinstance(frame.iloc[0, -1], Mapping):
        attributes = pd.DataFrame(frame.pop(frame.columns[-1]).tolist())
        return pd.concat([frame.rename(columns={0: "source", 1: "target"}), attributes], axis=1)
    return frame


def _column_names(data: Any) -> list[str]:
    return list(getattr(data, "column_names", None) or data.columns)
