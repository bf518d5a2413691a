import os
import subprocess
import sys

import pytest

import nx_gpa
from tests.cli.running import run

COMMAND = [sys.executable, "-m", "nx_gpa"]


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("fitt g.txt", 2, "No such command"),
        ("--verbose", 2, "No such option"),
        ("fit", 2, "Missing argument"),
        ("fit g.txt --family cubic", 2, "--family"),
        ("fit g.txt --min-degree low", 2, "'low' is not a number"),
        ("fit g.txt --json --csv", 2, "only one"),
        ("fit g.txt --plot fit.doc", 2, "--plot must end in"),
        ("fit g.txt t.txt --save fit.npz", 2, "'{name}.npz'"),
        ("fit absent.txt", 1, "absent.txt: No such file"),
        ("fit t.txt", 1, "pass --kind edges, --kind counts"),
        ("fit absent.txt --draws 5", 1, "--draws must be at least"),
        ("fit g.txt t.txt -j 0", 1, "--jobs must be"),
        ("fit g.txt --min-degree 5000", 1, "lower --min-degree"),
        ("fit g.txt --undirected --degree in", 1, "--undirected leaves no in-degree"),
        ("fit g.txt --family uniform --finite-size", 1, "--finite-size is for heavy tails"),
        ("fit absent.txt --save nowhere/fit.npz", 1, "does not exist"),
        ("fit absent.txt --save .", 1, "give a file name"),
        ("fit absent.txt --save new/", 1, "give a file name"),
        ("fit g.txt --save ./g.txt", 1, "it is the input g.txt"),
        ("fit g.txt --save soft", 1, "it is the input g.txt"),
        ("fit soft --save hard", 1, "it is the input soft"),
        ("fit g.txt t.txt --save {name}", 1, "it is the input"),
        ("fit g.txt --save a.png --plot ./a.png", 1, "another output"),
        ("compare g.txt --models cubic", 1, "each model must be one of"),
        ("compare g.txt --models lognormal --save fit.npz", 2, "add gpa"),
        ("compare g.txt --save hard", 1, "it is the input"),
        ("generate", 2, "with -n"),
        ("generate -n 0", 1, "-n must be at least 1"),
        ("generate -n 3 -m 5", 1, "-m must be at most"),
        ("generate -n 9 --alpha nan", 1, "--alpha must be finite"),
        ("generate -n 9 --k0 3", 2, "both --k0 and --beta"),
        ("generate -n 9 --uniform --alpha 2", 2, "leave --alpha out"),
        ("generate -n 9 --internal 1 --directed", 2, "no direction"),
        ("generate --fit g.txt", 1, "not a saved fit"),
        ("generate --fit g.txt -m 2", 2, "--fit sets"),
        ("generate --fit g.txt -o hard", 1, "it is the input"),
        ("demo -n 5", 1, "-n must be at least 1,000"),
    ],
)
def test_a_mistake_is_one_line_and_changes_no_file(folder, line, status, message):
    (folder / "t.txt").write_text("1 30\n2 4\n5 1\n")
    os.symlink("g.txt", "soft")
    os.link("g.txt", "hard")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    result = run(line, status)
    (error,) = result.stderr.splitlines()
    assert error.startswith("Error: ") and message in error
    assert not result.stdout
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_version_and_bare_help():
    assert run("--version").stdout == f"nx-gpa {nx_gpa.__version__}\n"
    assert "Commands:" in run("", 2).output


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "fit", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "click" in imports and "numpy" not in imports


def test_a_closed_pipe_ends_the_command_quietly():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "generate", "-n", "1e5"], **pipes) as process:
        assert process.stdout.readline() == b"% asym unweighted\n"
        process.stdout.close()
        assert process.stderr.read() == b""
