"""``nx-gpa fit``."""

from dataclasses import replace
from typing import Any

import click

import nx_gpa
from nx_gpa.cli.formats import check_format, csv_text, json_text, records
from nx_gpa.cli.messages import as_flag, with_flags
from nx_gpa.cli.options import analysis_options, given, input_files, number
from nx_gpa.cli.outputs import Outputs


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option(
    "--family",
    type=click.Choice(["auto", "power-linear", "linear", "power", "uniform", "smooth"]),
    help="The rules to consider. auto weighs power-linear, linear, smooth and a pure power law.",
)
@click.option("--offset", type=number, help="The degree that nodes arrive with.")
@click.option("--tree", is_flag=True, help="Use the likelihood for trees, as in the paper.")
@click.option(
    "--finite-size/--no-finite-size",
    default=None,
    help="Allow for the graph's finite size. Default: chosen from the data.",
)
@click.option("--draws", type=number, help="Posterior draws. Default: 4000.")
@analysis_options
def fit(
    files: tuple[str, ...],
    n_jobs: int | None,
    as_json: bool,
    as_csv: bool,
    plot: str | None,
    save: str | None,
    **options: Any,
) -> None:
    """Learn the preference function of each network.

    FILE is an edge list, a graph file or a table of degrees, or - for standard input. Several
    files, or a folder of them, give one row each; --plot and --save must then hold {name}, which
    stands for the name of each file.
    """
    check_format(as_json, as_csv)
    from nx_gpa.batch import ManyFits, fit_each

    paths, alone = input_files(files)
    outputs, options = Outputs(paths, plot, save), given(options)
    outcomes, seed = (
        _fit_alone(files[0], options) if alone else fit_each(paths, n_jobs=n_jobs, **options)
    )
    many: Any = ManyFits.of(outcomes, seed, as_flag)
    report = _fit_report(many, alone, as_json, as_csv)
    outputs.deliver(report, many.fits, many.fits, options.get("progress"))


def _fit_report(many: Any, alone: bool, as_json: bool, as_csv: bool) -> str:
    table = many.table.rename(index=click.format_filename)
    if as_json:
        return json_text(records(table)[0] if alone else records(table))
    if as_csv:
        return csv_text(table)
    if alone:
        (result,) = many.fits.values()
        degrees = replace(result.degrees, notes=tuple(map(with_flags, result.degrees.notes)))
        return f"{replace(result, degrees=degrees)!r}\n  seed     {many.seed}"
    return repr(replace(many, table=table))


def _fit_alone(file: str, options: dict[str, Any]) -> Any:
    """Fit one file on all cores, and let a failure end the command."""
    from nx_gpa.data.options import take_reading
    from nx_gpa.snapshot.preference import options_of
    from nx_gpa.workers import Outcome

    reading = take_reading(options)
    options_of(**options)
    result = nx_gpa.fit_preference(nx_gpa.read_degrees(file, **reading), **options)
    return {file: Outcome(result.degrees, result)}, result.seed
