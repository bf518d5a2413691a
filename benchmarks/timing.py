"""What the benchmarks share: clocks, memory, processes, scores and tables."""

import gc
import json
import subprocess
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import nx_gpa
from nx_gpa.support.threads import one_thread

SHARED = Path(__file__).resolve().parents[2] / "shared"
LARGE_NETWORK = 500_000
# Some benchmarks share their cases with the tests.
sys.path.append(str(Path(__file__).resolve().parents[1]))


def seconds(call, repeats=3):
    """Return the least wall time of a call, its share of garbage collection included."""
    times = []
    for _ in range(repeats):
        gc.collect()
        start = time.perf_counter()
        result = call()
        if gc.get_count()[0] > gc.get_threshold()[0]:
            gc.collect(0)
        times.append(time.perf_counter() - start)
        del result
    return min(times)


def timed(call):
    """Return a call's result and wall time."""
    start = time.perf_counter()
    return call(), time.perf_counter() - start


def in_fresh_process(setup, statement, repeats=1):
    """Return the wall time of each run of a statement, and the peak MB before and after them."""
    script = f"""
import json, time
def peak():
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1024
{setup}
before, times = peak(), []
for _ in range({repeats}):
    start = time.perf_counter()
    {statement}
    times.append(time.perf_counter() - start)
print(json.dumps([times, before, peak()]))
"""
    output = subprocess.run([sys.executable, "-c", script], stdout=subprocess.PIPE, check=True)
    return json.loads(output.stdout.splitlines()[-1])


def run(job, cases):
    """Run a job on each case, one to a core, and return its rows."""

    def alone(case):
        with one_thread(), warnings.catch_warnings(action="ignore", category=nx_gpa.GPAWarning):
            return job(*case)

    return pd.DataFrame(Parallel(-1, batch_size=1)(delayed(alone)(case) for case in cases))


def root_mean_square(errors):
    return float(np.sqrt(np.mean(np.square(errors))))


def interval_score(lower, upper, truth):
    """Return a 95% interval's width, plus 40 times the distance by which it misses."""
    return upper - lower + 2 / 0.05 * max(lower - truth, truth - upper, 0)


def networks(*tables):
    """Return the degree counts in tables with columns network, degree and count, by network."""
    rows = pd.concat([pd.read_csv(table) for table in tables])
    return {
        name: nx_gpa.DegreeCounts(group["degree"], group["count"])
        for name, group in rows.groupby("network", sort=False)
    }


def real_tables():
    """Return every different table of real degrees, by name. Some are in two files."""
    files = ("corpus_degrees.csv.gz", "total_degrees.csv", "other_degrees.csv")
    by_content = {
        (counts.degrees.tobytes(), counts.counts.tobytes()): (name, counts)
        for file in files
        for name, counts in networks(SHARED / "data" / file).items()
    }
    return dict(by_content.values())


def show(title, rows):
    """Print rows, given as dicts, and return them as a DataFrame."""
    table = pd.DataFrame(rows)
    print(f"\n{title}\n{table.to_string(index=False, float_format='{:.3g}'.format)}", flush=True)
    return table
