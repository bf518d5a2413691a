"""The layout of a printed result, as text and as HTML, and how its numbers are written."""

import html
import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

_WIDTH = 96
_HEADING_WIDTH = 9
_GLUE = "\N{NO-BREAK SPACE}"
# Ends this many times apart say nothing but that the data leave the value to its prior.
_UNDETERMINED_RATIO = 1e4


@dataclass(frozen=True)
class Report:
    """Sentences that give the answer, then lines of detail by heading."""

    answer: list[str]
    details: dict[str, list[str]]

    def text(self) -> str:
        """Return the report for a terminal."""
        lines = [_folded(sentence, "") for sentence in self.answer]
        for heading, rows in self.details.items():
            lines += [
                _folded(row, f"  {'' if index else heading:{_HEADING_WIDTH}}")
                for index, row in enumerate(rows)
            ]
        return "\n".join(lines)

    def html(self, table: str = "") -> str:
        """Return the report for a notebook, above a table that is already HTML."""

        def markup(rows: list[str]) -> str:
            return "<br>".join(map(html.escape, rows))

        details = "".join(
            f'<tr><th>{heading}</th><td style="text-align: left">{markup(rows)}</td></tr>'
            for heading, rows in self.details.items()
        )
        answer = f"<p><strong>{markup(self.answer)}</strong></p>"
        return f"<div>{answer}<table>{details}</table>{table}</div>"


def format_number(value: float) -> str:
    """Write an estimate to four figures, and a large one in full."""
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e9 else f"{value:.4g}"


def format_interval(interval: Sequence[float], most: float | None = None) -> str:
    """Write a median and its interval. Values past `most` are all alike, and are not spelt out."""
    _, lower, upper = interval
    if most is None and 0 < lower * _UNDETERMINED_RATIO < upper:
        return "not determined by these data"
    spelt = [
        f"over {most:g}" if most is not None and value > most else format_number(value)
        for value in interval
    ]
    all_alike = lower == upper if most is None else lower > most
    return spelt[0] if all_alike else "{} [{}, {}]".format(*spelt)


def listed(names: Iterable[str]) -> str:
    """Write names as in a sentence: a, b and c."""
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def _folded(text: str, indent: str) -> str:
    """Fold a line, but never within an estimate or a formula."""
    return textwrap.fill(
        re.sub(r"(?<=[,-]) (?=\d)|(?<==) | (?=[=[]|- \d)", _GLUE, text),
        _WIDTH,
        initial_indent=indent,
        subsequent_indent=" " * len(indent),
        break_long_words=False,
        break_on_hyphens=False,
    ).replace(_GLUE, " ")
