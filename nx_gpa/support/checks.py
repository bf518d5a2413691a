"""Argument checks, and the package's one warning class."""

import math
from collections.abc import Collection
from numbers import Real
from typing import Any

from nx_gpa.support.messages import Option, refusal


class GPAWarning(UserWarning):
    """A result was returned, but should not be trusted as it stands."""


def real_number(name: str, value: Any, *, above: float | None = None) -> float:
    """Return `value` as a finite float that is greater than `above`, or else at least 0."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number; got {value!r}")
    number = math.inf if isinstance(value, int) and abs(value) > 1e308 else float(value)
    if not math.isfinite(number) or (number < 0 if above is None else number <= above):
        rule = "at least 0" if above is None else f"greater than {above:g}"
        raise refusal(Option(name), f" must be finite and {rule}; got {value!r}")
    return number


def whole_number(name: str, value: Any, *, least: int = 0, most: float = math.inf) -> int:
    """Return `value` as an int within its bounds. 3.0 and 1e6 are whole numbers."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a whole number; got {value!r}")
    number: Any = value
    if not abs(number) < math.inf or number != int(number):
        raise refusal(Option(name), f" must be a whole number; got {value!r}")
    if number < least:
        raise refusal(Option(name), f" must be at least {least:,}; got {value!r}")
    if number > most:
        raise refusal(Option(name), f" must be at most {int(most):,}; got {value!r}")
    return int(number)


def one_of(name: str, value: Any, choices: Collection[Any]) -> None:
    """Refuse a value that is not among `choices`."""
    if not any(
        value is choice or (isinstance(value, str) and value == choice) for choice in choices
    ):
        raise refusal(
            Option(name), f" must be one of {', '.join(map(repr, choices))}; got {value!r}"
        )


def check_memory(needed: float, what: str, cure: str) -> None:
    """Refuse a job that would not fit in this machine's memory."""
    if needed < 2**28:
        return
    import psutil

    if needed > (available := psutil.virtual_memory().available):
        raise refusal(
            f"{what} would need about {needed / 1e9:,.1f} GB of memory, and "
            f"{available / 1e9:,.1f} GB is free; ",
            cure,
        )
