"""Output that is cut short must be reported, and files must be left whole."""

import os
import signal
import subprocess
import sys

import pytest

from nx_gpa.cli import edge_list
from tests.cli.running import run

pytestmark = [
    pytest.mark.usefixtures("empty_folder"),
    pytest.mark.skipif(sys.platform != "linux", reason="uses a POSIX shell, signals and modes"),
]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("ulimit -f 8; PYTHONUNBUFFERED=1 {} > f", "larger than a file may be"),
        ("PYTHONUNBUFFERED= {} > /dev/full", "the disk is full"),
        ("{} >&-", "stdout is closed"),
    ],
)
def test_output_that_is_not_whole_is_an_error(line, cause):
    run("generate -n 5")  # Compiles, which a limit on the size of files would hinder.
    command = line.format(f"'{sys.executable}' -m nx_gpa generate -n 20000")
    result = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert result.returncode == 1
    assert cause in result.stderr and result.stderr.count("\n") == 1


def test_sigterm_leaves_no_file(monkeypatch):
    monkeypatch.setattr(
        edge_list, "_spell_backwards", lambda *_: signal.raise_signal(signal.SIGTERM)
    )
    run("generate -n 50 -o g.txt", 128 + signal.SIGTERM)
    assert not os.listdir()


def test_a_private_file_in_the_home_folder_stays_private(monkeypatch):
    monkeypatch.setenv("HOME", os.getcwd())
    os.close(os.open("g.txt", os.O_CREAT, 0o640))
    run("generate -n 50 -o ~/g.txt")
    assert os.stat("g.txt").st_mode & 0o777 == 0o640
    assert os.stat("g.txt").st_size > 0
