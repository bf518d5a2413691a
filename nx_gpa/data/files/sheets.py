"""Parquet files and Excel workbooks, which pandas reads if the extras are installed."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import pandas as pd

from nx_gpa.data.tables.names import plain


def read_parquet(file: IO[bytes]) -> pd.DataFrame:
    """Return the table in a Parquet file."""
    with _needing("pyarrow"):
        return pd.read_parquet(file)


def sheet_as_csv(file: IO[bytes]) -> tuple[IO[bytes], list[str]]:
    """Return a workbook's one sheet of data, or the one called Edges, as CSV and with a note."""
    with _needing("openpyxl"):
        book = pd.read_excel(
            file, None, header=None, dtype=object, na_filter=False, engine="openpyxl"
        )
    filled = [name for name, sheet in book.items() if not sheet.empty] or list(book)[:1]
    names = [name for name in filled if plain(name) in ("edges", "links", "edgelist")] or filled
    if len(names) > 1:
        raise ValueError(
            f"the workbook has {len(names)} sheets of data ({', '.join(names)}); name one Edges, "
            "or pass the table from pandas.read_excel"
        )
    # pandas reads an error such as #N/A as a missing value.
    text = book[names[0]].to_csv(index=False, header=False, lineterminator="\n")
    return io.BytesIO(text.encode()), [f"took the sheet {names[0]!r}"] * (len(filled) > 1)


@contextmanager
def _needing(package: str) -> Iterator[None]:
    try:
        yield
    except ImportError:
        raise ValueError(f"this format needs {package}; run: pip install {package}") from None
    except KeyError as error:  # A zip file that is no workbook.
        raise ValueError(f"{error.args[0]}; it is damaged or misnamed: get it again") from None
