"""Wall times of the command line, and of fit_many on one core and two.

python benchmarks/command_line.py [--repeats 3] [--networks 48]
"""

import argparse
import os
import subprocess
import sys
import tempfile
from functools import partial

from timing import SHARED, networks, seconds, show, timed

import nx_gpa

FLIGHTS = SHARED / "data" / "formats" / "out.opsahl-openflights"


def python(*arguments, **environment):
    """Run a fresh interpreter to its end."""
    command = [sys.executable, *map(str, arguments)]
    subprocess.run(command, stdout=subprocess.DEVNULL, env=os.environ | environment, check=True)


def commands(repeats):
    """Yield the time of each command, with a kernel cache that the first demo fills."""
    with tempfile.TemporaryDirectory() as folder:
        command = partial(python, "-m", "nx_gpa", NUMBA_CACHE_DIR=folder)
        yield {"run": "demo, cold", "seconds": timed(partial(command, "demo"))[1], "target": 20}
        fit = partial(command, "fit", FLIGHTS, "--seed", 1)
        generate = partial(command, "generate", "-m", 5, "-o", f"{folder}/edges", "-n")
        fit(), generate(10)
        for name, call, target in [
            ("demo, warm", partial(command, "demo"), 4),
            ("import nx_gpa", partial(python, "-c", "import nx_gpa"), 0.5),
            ("--help", partial(command, "--help"), 0.5),
            (f"fit {FLIGHTS.name}", fit, 5),
            ("generate, 1e7 edges to a file", partial(generate, 2_000_000), None),
        ]:
            yield {"run": name, "seconds": seconds(call, repeats), "target": target}


def cores(count):
    """Yield the time of fit_many on real networks. The first run on two cores starts workers."""
    real = networks(SHARED / "data" / "total_degrees.csv")
    chosen = dict(list(real.items())[:: max(len(real) // count, 1)][:count])
    nx_gpa.fit_preference(FLIGHTS, seed=1)
    alone = None
    for name, n_jobs in ("one core", 1), ("two, starting workers", 2), ("two, workers running", 2):
        many, time = timed(partial(nx_gpa.fit_many, chosen, n_jobs=n_jobs, seed=1))
        alone = alone or time
        yield {"run": name, "fitted": len(many.fits), "seconds": time, "speed-up": alone / time}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--networks", type=int, default=48)
    arguments = parser.parse_args()
    show("Commands (least wall time)", list(commands(arguments.repeats)))
    show("fit_many (target: a speed-up of 1.6)", list(cores(arguments.networks)))
