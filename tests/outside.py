"""Other people's data and independent reference values, read in place where they are present."""

from pathlib import Path

import pandas as pd
import pytest

import nx_gpa

SHARED = Path(__file__).resolve().parents[2] / "shared"


def shared_table(name):
    """Return a CSV file as a DataFrame, or skip the test."""
    if not (SHARED / name).exists():
        pytest.skip(f"needs {name} in a folder named shared beside the checkout")
    return pd.read_csv(SHARED / name)


def network(table, name):
    """Return one network's degree counts."""
    rows = shared_table(f"data/{table}.csv").query("network == @name")
    return nx_gpa.DegreeCounts(rows["degree"], rows["count"])
