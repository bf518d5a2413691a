import csv
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import nx_gpa
from tests.cli.running import run, run_json

pytestmark = pytest.mark.usefixtures("empty_folder")
FIT = "--directed --effects none --seed 1"


@pytest.fixture(autouse=True)
def dated_file(empty_folder):
    edges = nx_gpa.gpa_edges(300, nx_gpa.Linear(epsilon=3), 3, seed=1)
    names = np.array(["=1+1", "007", "$x$", *(f"n{node}" for node in range(3, 300))])
    days = np.datetime64("2020-01-01") + edges[:, 0]
    nx_gpa.Edges(*names[edges.T], days).to_pandas().to_csv("mail.csv", index=False)


def test_the_tables_are_the_librarys_and_labels_stay_text():
    fit = nx_gpa.fit_history("mail.csv", directed=True, effects=(), seed=1)
    forecast = fit.forecast("2021-02-01", seed=1)
    record = run_json(f"forecast mail.csv {FIT} --until 01/02/2021 --dayfirst --save fit.npz")
    assert pd.DataFrame(record["nodes"]).set_index("node").to_dict() == forecast.table.to_dict()
    assert record["largest_degree_upper"] == forecast.largest_degree[2]
    assert record["until"] == "2021-02-01T00:00:00"
    assert record["backtest"]["coverage"] == fit.backtest().coverage
    rows = csv.DictReader(io.StringIO(run("forecast fit.npz --until 2021-02-01 --csv").stdout))
    uppers = {row["node"]: int(row["upper"]) for row in rows}
    assert [uppers["'=1+1"], uppers["007"]] == forecast.table["upper"][["=1+1", "007"]].tolist()


def test_the_report_and_the_figure():
    text = run(f"forecast mail.csv {FIT} --edges 200 --plot fan.svg").stdout
    assert text.startswith("After 200 more edges, the largest in-degree will be")
    assert "backtest Refitted without" in text
    assert "$x$" in Path("fan.svg").read_text()


def test_errors_name_the_flags():
    assert "--until, --edges or both" in run("forecast mail.csv", 2).stderr
    assert "--until must be after" in run(f"forecast mail.csv {FIT} --until 2019-01-01", 1).stderr
    assert "leave --directed out" in run("forecast fit.npz --edges 9 --directed", 2).stderr
