"""Set-up for the tests and for every example in the README, the docs and the docstrings."""

import re
import signal
import sys
from pathlib import Path

import matplotlib
import networkx as nx
import numpy as np
import pytest
from hypothesis import HealthCheck, settings

import nx_gpa
from nx_gpa.cli import main

matplotlib.use("agg")
# A job in the background starts deaf to Ctrl-C, which some tests send.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _example_setting(request, doctest_namespace):
    """Run each example in an empty folder, with the usual imports."""
    if isinstance(request.node, pytest.DoctestItem):
        doctest_namespace.update(np=np, nx=nx, nx_gpa=nx_gpa, Path=Path)
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))
        if request.node.name == "README.md":  # Its Python reads the file that its command makes.
            command = re.search(r"\$ nx-gpa (generate .*)", request.node.path.read_text("utf-8"))
            main(command[1].split(), standalone_mode=False)
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
