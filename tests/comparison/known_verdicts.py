"""Degrees whose tail is known to be a power law, or light. The benchmarks use these too."""

import networkx as nx
import numpy as np

import nx_gpa
from nx_gpa.data.counts import MAX_DEGREE


def barabasi_albert(m):
    return lambda n, rng: nx.barabasi_albert_graph(n, m, rng, backend="gpa")


def grown(b, m):
    return lambda n, rng: nx_gpa.gpa_degrees(n, b, m, rng)


def truncated(gamma, cutoff):
    k = np.arange(1, 50 * cutoff)
    weights = k**-gamma * np.exp(-k / cutoff)
    return lambda n, rng: nx_gpa.DegreeCounts(k, rng.multinomial(n, weights / weights.sum()))


# By name: what makes n degrees from a Generator.
POWER_LAWS = {
    **{f"BA, m = {m}": barabasi_albert(m) for m in (1, 2, 4, 10)},
    "linear, gamma 2.5": grown(nx_gpa.Linear(epsilon=1), 2),
    "linear, gamma 3.4": grown(nx_gpa.Linear(epsilon=7), 5),
    "bent at 200": grown(nx_gpa.PowerLinear(alpha=0.77, epsilon=2.35, k0=200, beta=0.37), 12.7),
    "bent at 30": grown(nx_gpa.PowerLinear(alpha=0.7, epsilon=2, k0=30, beta=0.5), 4),
    "Zipf 2.2": lambda n, rng: np.minimum(rng.zipf(2.2, n), MAX_DEGREE),
    "Zipf 3.2": lambda n, rng: rng.zipf(3.2, n),
    "Poisson-Pareto": lambda n, rng: rng.poisson(3 * (1 + rng.pareto(2, n))),
    "log-logistic": lambda n, rng: np.ceil(8 * np.exp(rng.logistic(0, 0.55, n))),
}
LIGHT_TAILS = {
    "Poisson": lambda n, rng: rng.poisson(15, n),
    "negative binomial": lambda n, rng: rng.negative_binomial(0.5, 0.05, n),
    "uniform attachment": grown(nx_gpa.Uniform(), 3),
    "k^0.6": grown(nx_gpa.Power(alpha=0.6, epsilon=1), 2),
    "k^0.85": grown(nx_gpa.Power(alpha=0.85, epsilon=1), 4),
    "lognormal 0.8": lambda n, rng: np.ceil(rng.lognormal(2, 0.8, n)),
    "lognormal 1.3": lambda n, rng: np.ceil(rng.lognormal(0.5, 1.3, n)),
    "lognormal 1.8": lambda n, rng: np.ceil(rng.lognormal(1, 1.8, n)),
    "Weibull 0.4": lambda n, rng: np.ceil(3 * rng.weibull(0.4, n)),
    "k^-1.8, cut off at 200": truncated(1.8, 200),
    "k^-2.2, cut off at 50": truncated(2.2, 50),
}
