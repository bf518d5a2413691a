"""What shows only in a whole process: imports, caches and signals."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import nx_gpa
from nx_gpa.generate import pool, schedule

NETWORKX_TESTS = """
import sys
import networkx
assert not [name for name in sys.modules if name.startswith("nx_gpa")]

import pytest
from nx_gpa.generate import backend

def watch(name):
    own = getattr(backend, name)
    setattr(backend, name, lambda *given, **named: unused.discard(name) or own(*given, **named))

unused = {name for name in vars(backend) if name.endswith("_graph")}
assert len(unused) == 8
list(map(watch, list(unused)))
modules = [f"networkx.generators.tests.test_{name}" for name in ("random_graphs", "directed")]
modules.append("networkx.algorithms.bipartite.tests.test_generators")
assert pytest.main(["-q", "-p", "no:cacheprovider", "--pyargs", *modules]) == 0
assert not unused, unused
"""


def run_python(code, folder, **variables):
    environment = {k: v for k, v in os.environ.items() if k != "PYTEST_ADDOPTS"} | variables
    command = [sys.executable, "-c", code]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_networkx_loads_nothing_of_ours_and_passes_its_own_tests_on_our_backend(tmp_path):
    run_python(
        NETWORKX_TESTS,
        tmp_path,
        NETWORKX_BACKEND_PRIORITY_GENERATORS="gpa",
        PYTEST_DISABLE_PLUGIN_AUTOLOAD="1",
    )


def test_a_read_only_install_works(tmp_path):
    package = tmp_path / "nx_gpa"
    shutil.copytree(nx_gpa.__path__[0], package, ignore=shutil.ignore_patterns("__pycache__"))
    # Plain files stand where the cache folders would go, as root ignores permissions.
    blocked = tmp_path / "blocked"
    for path in (blocked, package / "generate" / "__pycache__"):
        path.touch()
    code = "import nx_gpa as g; print(g.gpa_degrees(9, g.Uniform()).n_nodes, g.__path__[0])"
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    nodes, used = run_python(code, tmp_path, **homes).strip().split(" ", 1)
    assert nodes == "9" and Path(used).samefile(package)
    assert not list(tmp_path.rglob("*.nbi"))


@pytest.mark.parametrize(
    "generate",
    [
        lambda b: nx_gpa.gpa_degrees(10**8, b, 3),
        lambda b: nx_gpa.gpa_edges(10**6, b, 3),
        lambda b: nx_gpa.gpa_edges(10**6, b, 1, internal=1),
    ],
    ids=["degrees", "edges", "internal"],
)
def test_ctrl_c_is_heard_between_short_kernel_calls(generate, monkeypatch, request):
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, handler))
    grow, pauses = pool.grow, []

    def interrupted_at_the_third_pause(states, *arrays):
        before = states["node"][0]
        status = grow(states, *arrays)
        assert states["node"][0] - before <= schedule.WORK_PER_CALL
        if status == schedule.PAUSED:
            pauses.append(status)
            if len(pauses) == 3:
                signal.raise_signal(signal.SIGINT)
        return status

    monkeypatch.setattr(pool, "grow", interrupted_at_the_third_pause)
    with pytest.raises(KeyboardInterrupt):
        generate(nx_gpa.Linear(epsilon=1))
    assert len(pauses) == 3


def test_ctrl_c_inside_a_rule_is_not_taken_for_a_bad_weight():
    def b(k):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        nx_gpa.gpa_edges(10, b)


def test_the_threads_that_numba_is_set_to_are_obeyed_within_jobs_too(tmp_path):
    code = """
import numba
from nx_gpa.support.progress import Progress
from nx_gpa.support.threads import run_jobs, thread_count
before = thread_count()
numba.set_num_threads(1)
print(before, thread_count(), run_jobs([thread_count], Progress(False, "")))
"""
    assert run_python(code, tmp_path, NUMBA_NUM_THREADS="3") == "3 1 [1]\n"
