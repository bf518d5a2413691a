"""Running the reference posteriors' cases. The benchmarks use this too."""

import numpy as np
from scipy import stats

import nx_gpa

LEVELS = {"q025": 0.025, "q25": 0.25, "q50": 0.5, "q75": 0.75, "q975": 0.975}


def fit_case(rows, counts, seed):
    """Fit under the settings in one case's rows."""
    case = rows.iloc[0]
    prior = stats.expon(scale=1 / case.prior_rate)
    k0 = stats.randint(case.k0_min, case.k0_max + 1)
    return nx_gpa.fit_preference(
        counts.at_least(case.keep_from),
        family="power-linear",
        offset=case.offset,
        min_degree=case.min_degree,
        tree=case.tree,
        priors=nx_gpa.Priors(alpha=prior, epsilon=prior, beta=prior, k0=k0),
        seed=seed,
    )


def largest_error(rows, fit):
    """Return how far the share of draws below a reference quantile is from its level, at worst."""
    return max(
        max(np.mean(draws < row[column]) - level, level - np.mean(draws <= row[column]))
        for _, row in rows.iterrows()
        for draws in [fit.draws[row.parameter]]
        for column, level in LEVELS.items()
    )
