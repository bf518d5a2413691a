"""Columns of times, as numbers or as datetimes."""

import re
import warnings
from collections.abc import Callable

import numpy as np
import pandas as pd

from nx_gpa.data.cells import shown
from nx_gpa.support.messages import Message, Option

# Makes the error for a row, given what is wrong with it.
Fault = Callable[[int, str], ValueError]

# In both, the day and the month could stand in either order.
_YEAR_LAST = r"^(\d\d?)([/.-])(\d\d?)\2(\d{4}|(?<!-)\d\d)\b,?(.*)"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = re.compile(
    rf"(?:\d{{4}}([/.-])\d\d?\1\d\d?|\d\d?([/.-])\d\d?\2(?:\d\d){{1,2}})(?:$|[ T,])|\d{{4}}-\d\d$"
    rf"|(?:\w+,? )?(?:\d\d?[ -]{_MONTH}|{_MONTH} \d\d?(?:st|nd|rd|th)?),?[ -]\d\d",
    re.I,
)
CLOCK = re.compile(r"\d\d?:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d| ?[AaPp][Mm])?")
_DECIMAL_COMMA = r"-?\d+(,\d+)?"
_THOUSANDS = r"-?\d{1,3}(,\d{3})?"
_COMPACT_DATES = (1600_01_01, 2100_12_31)
# Two-digit years from this one on are in the 1900s, as in POSIX.
_CENTURY_PIVOT = 69
_CURE = "correct or remove it"


def parse_times(cells: pd.Series, fault: Fault, dayfirst: bool | None = None) -> np.ndarray:
    """Return integers, floats or datetime64 in UTC, or refuse the first row that is none."""
    if isinstance(cells.dtype, pd.PeriodDtype):
        cells = cells.dt.start_time
    if cells.dtype.kind == "m":
        cells = cells.dt.total_seconds()
    _refuse_first(cells.isna(), cells, fault, "lacks a time")
    if cells.dtype.kind == "M":
        return _in_utc(cells)
    if cells.dtype.kind not in "iuf":
        codes, distinct = pd.factorize(cells)
        words = pd.Series(distinct).astype(str).str.strip()
        times = _from_text(words, lambda at, why: fault(int((codes == at).argmax()), why), dayfirst)
        return times[codes]
    numbers = cells.to_numpy(float if cells.dtype.kind == "f" else np.int64)
    _refuse_first(~np.isfinite(numbers), cells, fault, "has the time {}")
    return _as_compact_dates(numbers)


def _from_text(words: pd.Series, fault: Fault, dayfirst: bool | None) -> np.ndarray:
    _refuse_first(words == "", words, fault, "lacks a time")
    if not words.head(3).map(DATE.match).any():
        if words.str.fullmatch(_DECIMAL_COMMA).all() and not words.str.fullmatch(_THOUSANDS).all():
            words = words.str.replace(",", ".")
        numbers = pd.to_numeric(words, errors="coerce")
        _refuse_first(numbers.isna(), words, fault, "has the time {}, which is no number or date")
        return parse_times(numbers, fault)
    dates = _in_utc(pd.to_datetime(words, format="ISO8601", errors="coerce", utc=True))
    # ISO 8601 takes a bare number for a year, or for a date with no hyphens.
    if (others := np.isnat(dates) | words.str.isdigit().to_numpy(bool)).any():
        is_date = words.map(DATE.match).notna()
        _refuse_first(others & ~is_date, words, fault, "has the time {}, where others are dates")
        dates = _from_spelled_dates(_year_first(words, fault, dayfirst))
        _refuse_first(np.isnat(dates), words, fault, "has the date {}, which cannot be read")
    return dates


def _from_spelled_dates(words: pd.Series) -> np.ndarray:
    # pandas would take GMT+2 for two hours behind, as POSIX does.
    words = words.str.replace(r"(?:GMT|UTC)(?=[+-]\d)", "", regex=True)
    dates = pd.to_datetime(words, format="ISO8601", errors="coerce", utc=True)
    if dates.isna().any():
        with warnings.catch_warnings(action="error"):  # pandas only warns of a zone that it drops.
            try:
                dates = pd.to_datetime(words, format="mixed", errors="coerce", utc=True)
            except Warning as warning:
                raise ValueError(f"the times cannot be read: {warning}") from None
    return _in_utc(dates)


def _year_first(words: pd.Series, fault: Fault, dayfirst: bool | None) -> pd.Series:
    """Respell dates such as 13/01/2020 as 2020-01-13, in one order for the whole column."""
    parts = words.str.extract(_YEAR_LAST).dropna()
    if parts.empty:
        return words
    first, second, year = (parts[at].astype(int) for at in (0, 2, 3))
    if dayfirst is None:
        dayfirst = bool((first > 12).sum() > (second > 12).sum())
        if max(first.max(), second.max()) <= 12 and (first != second).any():
            at = int((first != second).idxmax())
            raise fault(
                at,
                Message(
                    f"has the date {shown(words[at])}, and no row shows whether the day or the "
                    "month comes first; pass ",
                    Option("dayfirst", True),
                    " or ",
                    Option("dayfirst", False),
                ),
            )
    day, month = (first, second) if dayfirst else (second, first)
    _refuse_first(
        (month > 12).reindex(words.index, fill_value=False),
        words,
        fault,
        f"has the date {{}}, where the {'day' if dayfirst else 'month'} should come first",
    )
    year += np.select([year < _CENTURY_PIVOT, year < 100], [2000, 1900])
    month, day = (part.astype(str).str.zfill(2) for part in (month, day))
    return (
        (year.astype(str) + "-" + month + "-" + day + parts[4]).reindex(words.index).fillna(words)
    )


def _as_compact_dates(numbers: np.ndarray) -> np.ndarray:
    """Take 20200131 for a date if all the numbers are such: the next day is not 70 days on."""
    least, most = _COMPACT_DATES
    if (
        numbers.dtype.kind != "i"
        or not len(numbers)
        or numbers.min() < least
        or numbers.max() > most
    ):
        return numbers
    codes, distinct = pd.factorize(numbers)
    dates = pd.to_datetime(distinct.astype(str), format="%Y%m%d", errors="coerce")
    return numbers if dates.isna().any() else dates.to_numpy()[codes]


def _in_utc(dates: pd.Series) -> np.ndarray:
    return (dates.dt.tz_convert(None) if dates.dt.tz else dates).to_numpy()


def _refuse_first(wrong: np.ndarray | pd.Series, cells: pd.Series, fault: Fault, why: str) -> None:
    if wrong.any():
        row = int(np.asarray(wrong).argmax())
        raise fault(row, f"{why.format(shown(cells.iloc[row]))}; {_CURE}")
