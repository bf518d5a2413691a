"""Seeds, whole-file writes, argument checks, progress bars and threads."""

import math
import random
import threading
import time
from concurrent.futures import CancelledError

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from nx_gpa.support import progress
from nx_gpa.support.atomic import atomic_path
from nx_gpa.support.checks import one_of, real_number, whole_number
from nx_gpa.support.progress import Progress
from nx_gpa.support.seeds import make_rng, seed_integer
from nx_gpa.support.threads import (
    one_thread,
    run_jobs,
    single_threaded_blas,
    stop_if_cancelled,
    thread_count,
)


@pytest.mark.parametrize("kind", [np.random.default_rng, np.random.RandomState, random.Random])
def test_a_generator_as_seed_repeats_and_moves_on(kind):
    source = kind(1)
    assert seed_integer(kind(1)) == seed_integer(source) != seed_integer(source)


def test_an_integer_seed_is_kept_and_none_is_fresh():
    assert (seed_integer(np.uint8(7)), seed_integer(2**80)) == (7, 2**80)
    assert make_rng(7).random() == np.random.default_rng(7).random()
    assert seed_integer(None) != seed_integer(None)


@pytest.mark.parametrize("seed", [-1, 1.5, "1", True])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises((ValueError, TypeError), match="seed must be"):
        seed_integer(seed)


def test_a_file_is_replaced_whole_or_not_at_all(tmp_path):
    target = tmp_path / "fit.npz"
    target.write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_path(target) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert (target.read_text(), list(tmp_path.iterdir())) == ("old", [target])
    with atomic_path(target) as scratch:
        scratch.write_text("new")
        assert (scratch.suffix, target.read_text()) == (".npz", "old")
    assert (target.read_text(), list(tmp_path.iterdir())) == ("new", [target])


def test_a_missing_folder_or_a_folder_as_target_is_refused(tmp_path):
    with pytest.raises(FileNotFoundError, match="does not exist"), atomic_path(tmp_path / "a/b"):
        pass
    with pytest.raises(ValueError, match="not a regular file"), atomic_path(tmp_path):
        pass


def test_numbers_come_back_as_plain_python_ones():
    checked = whole_number("n", 1e6), whole_number("n", np.int8(3)), real_number("m", np.int8(0))
    assert repr(checked) == "(1000000, 3, 0.0)"


@pytest.mark.parametrize("check", [real_number, whole_number])
@pytest.mark.parametrize("value", [-1, math.nan, math.inf, True, "1", None, 1j])
def test_a_bad_number_is_named(check, value):
    with pytest.raises((ValueError, TypeError), match="size must be"):
        check("size", value)


def test_bounds_and_choices():
    with pytest.raises(ValueError, match="greater than 0; got 0"):
        real_number("m", 0, above=0)
    with pytest.raises(ValueError, match="at most 1,000; got 1001"):
        whole_number("n", 1001, most=1000)
    one_of("degree", None, ["in", None])
    with pytest.raises(ValueError, match="one of 'in', None"):
        one_of("degree", np.array(["in", "in"]), ["in", None])


@pytest.mark.parametrize(
    ("show", "terminal", "patience", "shown"),
    [
        (True, False, 1e9, True),
        (False, True, 0, False),
        (None, False, 0, False),
        (None, True, 1e9, False),
        (None, True, 0, True),
    ],
)
def test_a_bar_shows_on_request_or_to_someone_who_waits(
    show, terminal, patience, shown, capsys, monkeypatch
):
    monkeypatch.setattr(progress, "_PATIENCE_SECONDS", patience)
    monkeypatch.setattr("sys.stderr.isatty", lambda: terminal)
    monkeypatch.delitem(progress.sys.modules, "ipykernel", raising=False)
    with Progress(show, "sampling", 2) as bar:
        bar.advance()
    printed = capsys.readouterr()
    assert (printed.out, "sampling" in printed.err) == ("", shown)


def test_results_come_in_the_order_of_the_jobs():
    jobs = [lambda i=i: time.sleep(0.02 * (i == 0)) or i for i in range(6)]
    assert run_jobs(jobs, Progress(False, "")) == list(range(6))


def test_an_interrupt_stops_a_running_job():
    started, stopped = threading.Event(), threading.Event()

    def long_job():
        started.set()
        with pytest.raises(CancelledError):
            for _ in range(60_000):
                time.sleep(0.001)
                stop_if_cancelled()
        stopped.set()

    class Interrupting(Progress):
        def advance(self, units=1):
            started.wait()
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_jobs([long_job], Interrupting(False, ""))
    assert stopped.wait(60)


def test_an_error_in_a_job_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        run_jobs([lambda: 1, lambda: 1 / 0], Progress(False, ""))


def test_one_thread_holds_only_inside_its_block(monkeypatch):
    monkeypatch.setattr("numba.config.NUMBA_NUM_THREADS", 3)
    with one_thread():
        assert thread_count() == 1
    assert thread_count() == 3


def test_overlapping_callers_leave_blas_as_they_found_it():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(2, "blas"):
        first, second = single_threaded_blas(), single_threaded_blas()
        first.__enter__()
        with second:
            first.__exit__(None, None, None)
            assert 1 in threads()
        assert threads() == {2}
