"""Errors and warnings as one line each, with their cures spelt as flags."""

import errno
import shlex
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from nx_gpa.cli.process import checked_stdout, unwinding_on_sigterm
from nx_gpa.support.checks import GPAWarning
from nx_gpa.support.messages import Option, spelled

_INTERRUPTED = 130
_WRITE_FAILURES = {
    errno.EBADF: "stdout is closed",
    errno.ENOSPC: "the disk is full",
    errno.EFBIG: "it is larger than a file may be",
}


def with_flags(text: object) -> str:
    """Return a note or an error with its options spelled as the commands take them."""
    return spelled(text, as_flag)


def as_flag(option: Option) -> str:
    """Spell an option as the running command takes it, if it does."""
    group = click.get_current_context().find_root()
    assert isinstance(group.command, click.Group)
    command = group.command.commands.get(group.invoked_subcommand or "", group.command)
    flag = next((each for each in command.params if each.name == option.name), None)
    if not isinstance(flag, click.Option):
        return str(option)
    if option.value is False and flag.secondary_opts:
        return flag.secondary_opts[0]
    name = flag.opts[0] if len(option.name) == 1 else flag.opts[-1]
    return (
        name if option.value is None or flag.is_flag else f"{name} {shlex.quote(str(option.value))}"
    )


def _one_line(text: object) -> str:
    return " ".join(click.format_filename(str(text)).split())


def _show_warning(message: object, *_: Any, **__: Any) -> None:
    click.echo(f"Warning: {_one_line(with_flags(message))}", err=True)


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
        text = with_flags(error)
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
