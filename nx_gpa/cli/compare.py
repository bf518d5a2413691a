"""``nx-gpa compare``."""

from functools import partial
from typing import Any

import click

import nx_gpa
from nx_gpa.cli.formats import check_format, csv_text, json_text, records
from nx_gpa.cli.messages import as_flag, with_flags
from nx_gpa.cli.options import analysis_options, given, input_files
from nx_gpa.cli.outputs import Outputs

_COLUMNS = [
    *("nodes", "max_degree", "directed", "degree", "scale_free", "verdict"),
    *("gamma", "gamma_lower", "gamma_upper", "min_degree", "first", "xmin", "first_in_tail"),
    *("p_value", "p_value_error", "seed", "notes", "error"),
]
_ANSWERS = {True: "yes", False: "no", None: "undecided"}


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option(
    "--models",
    metavar="NAME,...",
    help="Some of gpa, gpa-linear, gpa-power, gpa-uniform, zipf-igp, power-law, "
    "truncated-power-law, lognormal, stretched-exponential. Default: all.",
)
@click.option("--p-value", is_flag=True, help="Add the bootstrap test of an exact power law.")
@analysis_options
def compare(
    files: tuple[str, ...],
    models: str | None,
    n_jobs: int | None,
    as_json: bool,
    as_csv: bool,
    plot: str | None,
    save: str | None,
    **options: Any,
) -> None:
    """Say whether each network is scale-free, and rank models of its degrees.

    FILE is as for fit. Several files, or a folder of them, give one row each; --plot and --save
    must then hold {name}. --save writes the gpa model's fit.
    """
    check_format(as_json, as_csv)
    from nx_gpa.comparison.compare import checked_options
    from nx_gpa.data.options import take_reading
    from nx_gpa.support.seeds import seed_integer
    from nx_gpa.workers import Outcome, run_each

    (paths, alone), options = input_files(files), given(options)
    names = None if models is None else models.replace(",", " ").split()
    if save is not None and names is not None and "gpa" not in names:
        raise click.UsageError("--save writes the fit of the gpa model; add gpa to --models")
    outputs, reading = Outputs(paths, plot, save), take_reading(options)
    checked_options(names, options.get("min_degree", "auto"))
    progress, seed = options.pop("progress", None), seed_integer(options.pop("seed", None))
    work: Any = partial(_compared, models=names, seed=seed, **options)
    if alone:
        counts = nx_gpa.read_degrees(files[0], **reading)
        outcomes = {files[0]: Outcome(counts, work(counts, progress=progress))}
        report = _report_on_one(files[0], outcomes[files[0]], as_json, as_csv)
    else:
        outcomes = run_each(paths, reading, partial(work, progress=False), n_jobs, progress)
        report = _report_on_many(outcomes, seed, as_json, as_csv)
    results = {file: outcome.result for file, outcome in outcomes.items() if outcome.result}
    fits = {file: result.fits["gpa"] for file, result in results.items() if "gpa" in result.fits}
    outputs.deliver(report, fits, results, progress)
    if save is not None and len(fits) < len(results):
        raise click.ClickException(f"the gpa model could not be fitted, so {save} was not written")


def _compared(counts: Any, p_value: bool, **options: Any) -> Any:
    result = nx_gpa.compare(counts, **options)
    if p_value:
        result.power_law.p_value(seed=result.seed, progress=options["progress"])
    return result


def _row(outcome: Any) -> dict[str, Any]:
    row = dict.fromkeys(_COLUMNS) | outcome.described(as_flag)
    if result := outcome.result:
        for name in "scale_free", "verdict", "min_degree", "xmin", "seed":
            row[name] = getattr(result, name)
        row["gamma"], row["gamma_lower"], row["gamma_upper"] = result.gamma
        row["first"], row["first_in_tail"] = result.table.index[0], result.tail_table.index[0]
        if (test := result.power_law.latest_test) is not None:
            row["p_value"], row["p_value_error"] = float(test), test.error
    return row


def _table(outcomes: dict[str, Any]) -> Any:
    import pandas as pd

    names = pd.Index(list(map(click.format_filename, outcomes)), object, name="name")
    return pd.DataFrame(list(map(_row, outcomes.values())), names, dtype=object)


def _report_on_one(file: str, outcome: Any, as_json: bool, as_csv: bool) -> str:
    result, notes = outcome.result, list(map(with_flags, outcome.counts.notes))
    if as_json:
        tables = {"table": records(result.table), "tail_table": records(result.tail_table)}
        return json_text(records(_table({file: outcome}))[0] | {"notes": notes} | tables)
    if as_csv:
        import pandas as pd

        starts = {result.xmin: result.tail_table, result.min_degree: result.table}
        return csv_text(pd.concat(dict(sorted(starts.items())), names=["min_degree"]))
    return str(result.text([*notes, f"seed {result.seed}"]))


def _report_on_many(outcomes: dict[str, Any], seed: int, as_json: bool, as_csv: bool) -> str:
    from nx_gpa.snapshot.text import MOST_EXPONENT
    from nx_gpa.support.report import format_interval

    table = _table(outcomes)
    if as_json or as_csv:
        return json_text(records(table)) if as_json else csv_text(table)
    done = table[table["error"].isna()]
    lines = [f"{len(done):,} of {len(table):,} networks compared, with seed {seed}"]
    if len(done):
        gammas = done[["gamma", "gamma_lower", "gamma_upper"]].to_numpy().tolist()
        brief = done[["nodes"]].assign(
            **{"scale-free": list(map(_ANSWERS.get, done["scale_free"]))}
        )
        brief["gamma [95%]"] = [format_interval(each, MOST_EXPONENT) for each in gammas]
        rest = done[["first", "first_in_tail", "p_value"]].dropna(axis=1, how="all")
        lines.append(brief.join(rest).to_string(index_names=False))
    for column in "verdict", "notes", "error":
        lines += [f"{name}: {text}" for name, text in table[column].dropna().items()]
    return "\n".join(lines)
