"""Tables as JSON and CSV that other programs read safely."""

import json
import math
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    import pandas as pd

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def records(table: "pd.DataFrame") -> list[dict[str, Any]]:
    """Return a dict for each row, with None for a value that is missing or infinite."""
    return [
        {name: None if _is_not_finite(value) else value for name, value in row.items()}
        for row in table.reset_index().to_dict("records")
    ]


def _is_not_finite(value: object) -> bool:
    return isinstance(value, float) and not math.isfinite(value)


def json_text(value: Any) -> str:
    """Return strict JSON."""
    return json.dumps(value, indent=2, allow_nan=False)


def csv_text(table: "pd.DataFrame") -> str:
    """Return CSV in which no text would be run as a formula by a spreadsheet."""
    cells = table.reset_index().astype(object)
    for name in cells:
        cells[name] = cells[name].where(~cells[name].map(_is_formula), "'" + cells[name].map(str))
    return cells.to_csv(index=False, lineterminator="\n").removesuffix("\n")


def _is_formula(value: object) -> bool:
    return isinstance(value, str) and value.startswith(_FORMULA_STARTS)


def check_format(as_json: bool, as_csv: bool) -> None:
    """Refuse two formats for one stream."""
    if as_json and as_csv:
        raise click.UsageError("--json and --csv both print to stdout; pass only one")
