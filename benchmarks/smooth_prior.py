"""Where the smooth rule's prior comes from: python benchmarks/smooth_prior.py.

It is learnt from the real tables that `tails.py` does not sample, so that test stays independent.
"""

import re

import numpy as np
from timing import LARGE_NETWORK, real_tables, run, show

from nx_gpa.snapshot import smooth
from nx_gpa.snapshot.preference import options_of
from nx_gpa.snapshot.problem import PreferenceProblem

# Each constant is tried at these values, with the others as they are.
ALTERNATIVES = {
    "LEVEL_MEAN": (-0.8, 0.2),
    "LEVEL_SD": (0.5, 2),
    "BODY_MEMORY": (0.25, 1),
    "TAIL_MEMORY": (0.6, 2.5),
    "DRIFT": (-0.6, 0),
    "LOWEST_NOISE_FACTOR": (1, 4),
}


def training_tables():
    """Return the tables that are neither large nor another view of a large network."""
    tables = real_tables()
    stems = {name: re.sub(r"_(in|out|domain\d)$", "", name) for name in tables}
    large = {stems[name] for name, counts in tables.items() if counts.n_nodes >= LARGE_NETWORK}
    return [counts for name, counts in tables.items() if stems[name] not in large]


def _posterior(counts, changes):
    before = {name: getattr(smooth, name) for name in changes}
    vars(smooth).update(changes)
    try:
        rule = PreferenceProblem(counts, options_of(family="smooth")).smooth_rule()
    finally:
        vars(smooth).update(before)
    row, found = {"log evidence": rule.log_evidence}, rule.posterior
    for column, (name, (values, _)) in enumerate(smooth.HYPERPARAMETERS.items()):
        row[name] = found.shares @ (found.hyperparameters[:, column, None] == values)
    return row


if __name__ == "__main__":
    tables = training_tables()
    as_is = run(_posterior, [(counts, {}) for counts in tables])
    for name, (values, weights) in smooth.HYPERPARAMETERS.items():
        found = np.mean(as_is[name].tolist(), axis=0)
        columns = {"value": values, "prior": weights / weights.sum(), "mean posterior": found}
        show(f"{name}, over {len(tables)} tables", columns)
    rows = []
    for name, values in ALTERNATIVES.items():
        for value in values:
            other = run(_posterior, [(counts, {name: value}) for counts in tables])
            gain = (other["log evidence"] - as_is["log evidence"]).mean()
            rows.append(
                {"constant": name, "is": getattr(smooth, name), "tried": value, "gain": gain}
            )
    show("Mean gain in log evidence from another value", rows)
