"""Files that a command writes: checked before the work, and written whole."""

import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from nx_gpa.support.atomic import atomic_path
from nx_gpa.support.progress import Progress

_NAME = "{name}"
_FIGURES = (".png", ".pdf", ".svg", ".eps", ".jpg", ".jpeg")


class _Writable(Exception):
    """Abandons a trial write that has worked."""


def check_outputs(outputs: Iterable[str], inputs: Iterable[str]) -> None:
    """Refuse a path that cannot be written, is an input under any name, or is used twice."""
    taken = {_identity(path): f"it is the input {path}" for path in inputs}
    for path in outputs:
        if clash := taken.get(identity := _identity(path)):
            raise ValueError(f"cannot write {path}: {clash}; choose another name")
        taken[identity] = "another output goes there"
        if not os.path.basename(path):
            raise ValueError(f"cannot write {path!r}: give a file name")
        try:
            with suppress(_Writable), atomic_path(path) as scratch:
                scratch.touch()
                raise _Writable
        except OSError as error:
            raise ValueError(
                f"cannot write {path}: {error.strerror}" if error.errno else error
            ) from None


def _identity(path: str) -> Hashable:
    if os.path.exists(path := os.path.expanduser(path)):
        status = os.stat(path)
        return status.st_dev, status.st_ino
    return os.path.normcase(os.path.realpath(path))


class Outputs:
    """Where the figure and the saved fit of each input go."""

    def __init__(self, files: Sequence[str], plot: str | None, save: str | None) -> None:
        if plot is not None and Path(plot).suffix.lower() not in _FIGURES:
            raise click.UsageError(f"--plot must end in one of {', '.join(_FIGURES)}; got {plot}")
        self._plots, self._saves = _paths("--plot", plot, files), _paths("--save", save, files)
        check_outputs([*self._plots.values(), *self._saves.values()], files)
        self._n_files = len(set(files))

    def deliver(
        self, report: str, fits: Mapping[Any, Any], drawn: Mapping[Any, Any], progress: bool | None
    ) -> None:
        """Print the report, save each input's fit and draw its result, and fail if any has none."""
        try:
            click.echo(report)
        finally:  # A closed pipe must not cost the files, nor a full disk the report.
            self._write(fits, drawn, progress)
        if failed := self._n_files - len(drawn):
            raise click.ClickException(f"{failed:,} of {self._n_files:,} files gave no result")

    def _write(
        self, fits: Mapping[Any, Any], drawn: Mapping[Any, Any], progress: bool | None
    ) -> None:
        for file in self._saves.keys() & fits.keys():
            fits[file].save(self._saves[file])
        files = [file for file in drawn if file in self._plots]
        with Progress(progress if files else False, "Drawing", len(files)) as bar:
            for file in files:
                _draw(drawn[file], file, self._plots[file])
                bar.advance()


def _draw(result: Any, file: str, path: str) -> None:
    from matplotlib import pyplot

    pyplot.switch_backend("agg")
    figure = result.plot(click.format_filename(file, shorten=True))
    with atomic_path(path) as scratch:
        figure.savefig(scratch, dpi=150)
    pyplot.close(figure)


def _paths(flag: str, pattern: str | None, files: Sequence[str]) -> dict[str, str]:
    """Fill in each file's name, with as many of its folders as tell the files apart."""
    if pattern is None:
        return {}
    if len(files) > 1 and _NAME not in pattern:
        example = f"{_NAME}{Path(pattern).suffix}"
        raise click.UsageError(f"with several files, {flag} must hold {_NAME}, as in '{example}'")
    paths = {file: Path(os.path.abspath(file)) for file in files}
    shared = os.path.commonpath([path.parent for path in paths.values()])
    names = {file: "_".join(path.relative_to(shared).parts) for file, path in paths.items()}
    return {file: pattern.replace(_NAME, name) for file, name in names.items()}
