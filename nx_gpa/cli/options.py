"""The options that several commands take. Defaults and limits are the library's."""

from collections.abc import Callable
from contextlib import suppress
from functools import reduce
from typing import Any

import click


def number(text: str) -> float:
    """Read 12 exactly, and 1e6 too."""
    with suppress(ValueError):
        return int(text)
    with suppress(ValueError):
        return float(text)
    raise click.BadParameter(f"{text!r} is not a number")


def _min_degree(text: str) -> float | str:
    return text if text == "auto" else number(text)


def _column(text: str) -> int | str:
    return int(text) if text.isdecimal() else text


def given(options: dict[str, Any]) -> dict[str, Any]:
    """Return the options that the user set."""
    return {name: value for name, value in options.items() if value is not None}


def input_files(named: tuple[str, ...]) -> tuple[list[str], bool]:
    """Return the files that these stand for, and whether the user named just one, not a folder."""
    from nx_gpa.workers import with_folders_opened

    paths = with_folders_opened(named)
    return paths, len(named) == 1 and paths == list(named)


seed_option = click.option("--seed", type=int, help="Repeat a run exactly.")
output_option = click.option(
    "-o",
    "--output",
    metavar="FILE",
    default="-",
    help="An edge list, .csv, .graphml, .gml or .net, perhaps .gz, .bz2 or .xz. Default: stdout.",
)
_OF_DEGREES = [
    click.option(
        "--kind",
        type=click.Choice(["edges", "degrees", "counts"]),
        help="What a row holds, where the file leaves that unclear.",
    ),
    click.option(
        "--min-degree", type=_min_degree, metavar="N|auto", help="The lowest degree to explain."
    ),
    click.option("-j", "--jobs", "n_jobs", type=int, help="Cores for several files. Default: all."),
]
_OF_EDGES = [
    *(
        click.option(f"--{role}", type=_column, metavar="COLUMN", help=f"The column of {what}.")
        for role, what in [
            ("source", "each edge's start: a name, or a position from 0"),
            ("target", "each edge's end"),
            ("time", "times"),
        ]
    ),
    click.option("--sep", metavar="CHARACTER", help="Between cells, such as ';' or tab."),
    click.option("--header/--no-header", default=None, help="Whether a row names the columns."),
    click.option("--encoding", metavar="NAME", help="Such as cp1252 or utf-16. Default: UTF-8."),
    click.option(
        "--bipartite/--no-bipartite",
        default=None,
        help="Whether sources and targets are two kinds of node. Default: what the file says.",
    ),
    click.option("--directed/--undirected", default=None, help="Default: what the file says."),
]
_READING = [
    *_OF_EDGES,
    click.option(
        "--degree",
        type=click.Choice(["in", "out", "total"]),
        help="The degree to count. Default: in, for a directed graph.",
    ),
    click.option("--multigraph", is_flag=True, help="Count self-loops and repeated edges."),
]
_REPORTING = [
    seed_option,
    click.option("--json", "as_json", is_flag=True, help="Print JSON."),
    click.option("--csv", "as_csv", is_flag=True, help="Print CSV."),
    click.option("--plot", metavar="FILE", help="Write a figure: .png, .pdf, .svg, .eps or .jpg."),
    click.option("--save", metavar="FILE", help="Write the fit, for load_fit or generate --fit."),
    click.option(
        "--progress/--no-progress", default=None, help="Default: for long work in a terminal."
    ),
]


def adding(options: list[Any]) -> Callable[[Any], Any]:
    """Return a decorator that adds these options, in this order."""
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


reading_options, report_options = adding(_READING), adding(_REPORTING)
analysis_options = adding(_OF_DEGREES + _READING + _REPORTING)
edge_options = adding(_OF_EDGES)
