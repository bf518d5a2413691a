"""The text of ``--age`` and ``--fitness``, as a function and as numbers or a distribution."""

import os
from typing import Any

import click
import numpy as np

from nx_gpa.cli.options import number

_AGEING = {
    "power": lambda power: lambda age: age**power,
    "exponential": lambda scale: lambda age: np.exp((1 - age) / scale),
    "window": lambda width: lambda age: age <= width,
}


def age_function(text: str) -> Any:
    """Read power:P, exponential:T or window:W."""
    name, values = _name_and_numbers(text)
    if name not in _AGEING or len(values) != 1:
        raise click.UsageError(
            f"--age must be like power:-0.5, exponential:1000 or window:100; got {text!r}"
        )
    return _AGEING[name](*values)


def fitness_source(text: str) -> Any:
    """Read the numbers in a file, or a distribution of scipy's with its parameters."""
    if os.path.isfile(path := os.path.expanduser(text)):
        with open(path, encoding="utf-8-sig") as file:
            try:
                return [float(line) for line in file if line.strip()]
            except ValueError as error:
                raise ValueError(f"{text}: {error}; put one number alone on each line") from None
    from scipy import stats

    family = getattr(stats, text.partition(":")[0].strip().lower(), None)
    if not isinstance(family, stats.rv_continuous | stats.rv_discrete):
        raise click.UsageError(
            "--fitness must be a file, or a distribution of scipy.stats such as gamma:2; "
            f"got {text!r}"
        )
    try:
        law = family(*_name_and_numbers(text)[1])
        if not np.isnan(law.support()).any():
            return law
    except (TypeError, ValueError):
        pass
    shapes = f"{family.name}:{family.shapes.replace(' ', '')}" if family.shapes else family.name
    raise click.UsageError(f"--fitness needs valid parameters, as in {shapes}; got {text!r}")


def _name_and_numbers(text: str) -> tuple[str, list[float]]:
    name, _, values = text.partition(":")
    return name.strip().lower(), [float(number(each)) for each in values.replace(",", " ").split()]
