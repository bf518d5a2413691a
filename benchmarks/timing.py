"""What the benchmarks share: clocks, memory, fresh processes and tables."""

import gc
import json
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd

import nx_gpa

SHARED = Path(__file__).resolve().parents[2] / "shared"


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


def networks(*tables):
    """Return the degree counts in tables with columns network, degree and count, by network."""
    rows = pd.concat([pd.read_csv(table) for table in tables])
    return {
        name: nx_gpa.DegreeCounts(group["degree"], group["count"])
        for name, group in rows.groupby("network", sort=False)
    }


def show(title, rows):
    """Print rows, given as dicts, and return them as a DataFrame."""
    table = pd.DataFrame(rows)
    print(f"\n{title}\n{table.to_string(index=False, float_format='{:.3g}'.format)}", flush=True)
    return table
