"""Errors and warnings as one line each, with their cures spelt as flags."""

import errno
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from nx_gpa.cli.process import checked_stdout, unwinding_on_sigterm
from nx_gpa.support.checks import GPAWarning

_INTERRUPTED = 130
_WRITE_FAILURES = {
    errno.EBADF: "stdout is closed",
    errno.ENOSPC: "the disk is full",
    errno.EFBIG: "it is larger than a file may be",
}
_FLAGS = {
    r"directed=True": "--directed",
    r"directed=False": "--undirected",
    r"finite_size=True": "--finite-size",
    r"finite_size=False": "--no-finite-size",
    r"(multigraph|tree)=True": r"--\1",
    r"(kind|degree|family)=['\"]([\w-]+)['\"]": r"--\1 \2",
    r"(?<=leave )(kind|degree)(?= out)|(?<=pass )(kind)\b": r"--\1\2",
    r"^(draws|offset|seed|alpha|epsilon|k0|beta|internal)(?= must| =)": r"--\1",
    r"^([nm])(?= must)|(?<=raise )(n)$": r"-\1\2",
    r"^n_jobs\b": "--jobs",
    r"(?:^|(?<=lower ))min_degree\b": "--min-degree",
    r"leave min_degree and offset": "leave --min-degree and --offset",
    r"more draws or one family": "more --draws or one --family",
    r"pass a directed graph \(for a file, --directed\)": "pass --directed",
    r"make the graph undirected": "--undirected",
    r"lower n or m(, or count only .*)?": "lower -n or -m",
    r"use a multigraph": "pass --multigraph",
    r"with fit\.save\(\)": "with nx-gpa fit --save",
}


def with_flags(text: str) -> str:
    """Respell the library's keyword arguments as options."""
    for pattern, flag in _FLAGS.items():
        text = re.sub(pattern, flag, text)
    return text


def _one_line(text: object) -> str:
    return " ".join(click.format_filename(str(text)).split())


def _show_warning(message: object, *_: Any, **__: Any) -> None:
    click.echo(f"Warning: {with_flags(_one_line(message))}", err=True)


@contextmanager
def _reported() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="default", category=GPAWarning):
            warnings.showwarning = _show_warning
            yield
    except (click.exceptions.NoArgsIsHelpError, BrokenPipeError):
        raise  # Click shows the help, or leaves quietly.
    except click.UsageError as error:
        raise click.UsageError(_one_line(error.format_message())) from None
    except KeyboardInterrupt:
        raise click.exceptions.Exit(_INTERRUPTED) from None
    except MemoryError:
        raise click.ClickException("out of memory; use a smaller graph") from None
    except (ValueError, OSError) as error:
        text = with_flags(str(error))
        if isinstance(error, OSError) and error.filename:
            text = f"{error.filename}: {error.strerror}"
        elif isinstance(error, OSError) and error.errno in _WRITE_FAILURES:
            text = f"the output is not whole, as {_WRITE_FAILURES[error.errno]}; write it elsewhere"
        raise click.ClickException(_one_line(text)) from None


class OneLineGroup(click.Group):
    """A group of commands whose users never see a traceback or a block of usage."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _reported():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _reported(), unwinding_on_sigterm(), checked_stdout():
            return super().invoke(ctx)
