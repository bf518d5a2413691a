"""``nx-gpa forecast``."""

from typing import Any

import click

from nx_gpa.cli.formats import check_format, csv_text, json_text, records
from nx_gpa.cli.history import fit_file, history_options
from nx_gpa.cli.options import given, number, reading_options, report_options
from nx_gpa.cli.outputs import Outputs

_RANGES = ("largest_degree", "new_share", "new_nodes", "new_edges", "until")


@click.command()
@click.argument("file")
@click.option("--until", metavar="TIME", help="The time or the date to grow up to.")
@click.option("--edges", type=number, help="How many edges to add.")
@history_options
@reading_options
@report_options
def forecast(
    file: str,
    until: str | None,
    edges: int | None,
    as_json: bool,
    as_csv: bool,
    plot: str | None,
    save: str | None,
    **options: Any,
) -> None:
    """Forecast each node's degree, from a network's dated edges.

    FILE is as for history, or a fit from history --save. Give --until, --edges or both. --csv and
    --json print a row for each node, and --save writes the fit.
    """
    check_format(as_json, as_csv)
    if until is None and edges is None:
        raise click.UsageError("say how far to forecast, with --until, --edges or both")
    outputs, options = Outputs([file], plot, save), given(options)
    running = {name: options.get(name) for name in ("seed", "progress")}
    fit = (
        _saved_fit(file, options)
        if file.lower().endswith(".npz")
        else fit_file(file, options, plot, save)
    )
    running["seed"] = fit.seed if running["seed"] is None else running["seed"]
    result = fit.forecast(until, edges, dayfirst=options.get("dayfirst"), **running)
    table = result.table.set_axis(result.table.index.map(str).astype(object))
    if as_json:
        report = json_text(_record(file, fit, result) | {"nodes": records(table)})
    else:
        report = csv_text(table) if as_csv else f"{result!r}\n  seed     {result.seed}"
    outputs.deliver(report, {file: fit}, {file: result}, options.get("progress"))


def _saved_fit(file: str, options: dict[str, Any]) -> Any:
    import nx_gpa

    if unused := [
        name
        for name in options.keys() - {"seed", "progress", "dayfirst"}
        if name != "multigraph" or options[name]
    ]:
        raise click.UsageError(f"{file} is fitted already; leave --{min(unused)} out")
    if not isinstance(fit := nx_gpa.load_fit(file), nx_gpa.HistoryFit):
        raise ValueError(f"{file} holds no fit of dated edges; save one with nx-gpa history --save")
    return fit


def _record(file: str, fit: Any, result: Any) -> dict[str, Any]:
    record: dict[str, Any] = {"name": click.format_filename(file), "degree": fit.degrees.degree}
    for name in _RANGES:
        values = [
            each.isoformat() if hasattr(each, "isoformat") else each
            for each in getattr(result, name)
        ]
        record |= zip((name, f"{name}_lower", f"{name}_upper"), values, strict=True)
    backtest = result.backtest
    scores = backtest and {"coverage": backtest.coverage, "deviance": backtest.deviance.to_dict()}
    return record | {"backtest": scores, "seed": result.seed}
