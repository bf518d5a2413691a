import pytest

from tests.cli.running import run


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def folder(empty_folder):
    """A working folder that holds the edge list g.txt."""
    run("generate -n 1000 -m 2 --seed 1 -o g.txt")
    return empty_folder
