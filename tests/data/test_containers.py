"""Parquet, workbooks, pipes and folders."""

import os
import sys
import threading

import pandas as pd
import pytest

from nx_gpa import read_degrees, read_edges
from tests.data.reference import table

STAR = {1: 3, 3: 1}
FRAME = pd.DataFrame({"sent": pd.date_range("2020-01-05", periods=3), "from": 7, "to": [1, 2, 3]})


def test_parquet(tmp_path, monkeypatch):
    FRAME.to_parquet(path := tmp_path / "edges.parquet")
    assert table(read_degrees(path)) == STAR
    assert (read_edges(path).time == FRAME["sent"]).all()
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(ValueError, match="pip install pyarrow"):
        read_degrees(path)


def test_a_workbook_is_read_as_its_csv_would_be(tmp_path):
    def workbook(*names):
        with pd.ExcelWriter(path := tmp_path / "net.xlsx") as writer:
            for name in names:
                pd.Series(["My mail"]).to_excel(writer, sheet_name=name, header=False, index=False)
                FRAME.to_excel(writer, sheet_name=name, startrow=2, startcol=1)
        return path

    assert table(read_degrees(workbook("Sheet1"))) == STAR
    edges = read_edges(workbook("Vertices", "Edges"))
    assert (edges.time == FRAME["sent"]).all() and "took the sheet 'Edges'" in edges.notes
    with pytest.raises(ValueError, match=r"2 sheets of data \(2019, 2020\)"):
        read_degrees(workbook("2019", "2020"))


@pytest.mark.parametrize(
    ("name", "message"),
    [("a.xlsx", "damaged"), ("a.parquet", "[Pp]arquet"), ("a.xls", ".xls files are not read")],
)
def test_a_misnamed_file_is_refused(read, name, message):
    with pytest.raises(ValueError, match=message):
        read("0 1\n0 2\n0 3\n", name)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="named pipes need POSIX")
def test_a_pipe_can_name_its_bad_line(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=["0 1\n0 2\n\n3\n0 4\n"]).start()
    with pytest.raises(ValueError, match=r"line 4 .* lacks"):
        read_degrees(pipe)


def test_an_unpacked_download(saved, tmp_path):
    saved("0 1\n0 2\n0 3\n", "out.star"), saved("About", "README.star"), saved("a: b", "meta.star")
    counts = read_degrees(tmp_path)
    assert (table(counts), counts.notes[0]) == (STAR, "took out.star from the folder")
