"""``nx-gpa history``."""

from dataclasses import replace
from typing import Any

import click

import nx_gpa
from nx_gpa.cli.formats import check_format, csv_text, json_text, records
from nx_gpa.cli.messages import with_flags
from nx_gpa.cli.options import adding, given, number, reading_options, report_options
from nx_gpa.cli.outputs import Outputs, check_outputs

history_options = adding(
    [
        click.option(
            "--births",
            metavar="FILE|order",
            help="Nodes and their times; or order, if numbered so.",
        ),
        click.option("--dayfirst/--monthfirst", default=None, help="How to read 01/02/2020."),
        click.option(
            "--family",
            type=click.Choice(["smooth", "power", "linear", "power-linear"]),
            help="The form of b. Default: smooth.",
        ),
        click.option(
            "--effects",
            metavar="NAME,...",
            help="Some of age, idle, fitness; or none. Default: auto.",
        ),
        click.option("--offset", type=number, help="The degree that nodes arrive with."),
        click.option("--draws", type=number, help="Posterior draws. Default: 4000."),
    ]
)


@click.command()
@click.argument("file")
@history_options
@reading_options
@report_options
def history(
    file: str, as_json: bool, as_csv: bool, plot: str | None, save: str | None, **options: Any
) -> None:
    """Measure the rule that grew a network, from its dated edges.

    FILE is an edge list or a graph file, with times unless --births gives them. --time order says
    that its rows are in order of arrival. --csv prints a row for each set of effects tried.
    """
    check_format(as_json, as_csv)
    outputs, options = Outputs([file], plot, save), given(options)
    fit = fit_file(file, options, plot, save)
    shown = replace(fit, notes=tuple(map(with_flags, fit.notes)))
    if as_json:
        report = json_text({"name": click.format_filename(file)} | _record(shown))
    else:
        report = csv_text(fit.ladder) if as_csv else f"{shown!r}\n  seed     {fit.seed}"
    outputs.deliver(report, {file: fit}, {file: fit}, options.get("progress"))


def fit_file(file: str, options: dict[str, Any], *outputs: str | None) -> Any:
    """Fit dated edges with the options as typed, unless an output would overwrite the births."""
    check_outputs(filter(None, outputs), [options["births"]] if "births" in options else [])
    if (effects := options.get("effects", "auto")) != "auto":
        effects = [name for name in effects.replace(",", " ").split() if name != "none"]
    return nx_gpa.fit_history(file, **options | {"effects": effects})


def _record(fit: Any) -> dict[str, Any]:
    record = {
        "nodes": fit.degrees.n_nodes,
        "directed": fit.degrees.directed,
        "degree": fit.degrees.degree,
    }
    record |= {name: getattr(fit, name) for name in ("n_events", "offset", "family", "effects")}
    for name in fit.draws:
        record |= zip((name, f"{name}_lower", f"{name}_upper"), fit.interval(name), strict=True)
    rest = {"check": fit.check().verdict, "seed": fit.seed, "notes": fit.notes}
    return record | rest | {"ladder": records(fit.ladder)}
