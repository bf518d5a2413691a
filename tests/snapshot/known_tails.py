"""Data with a known xi, most of which the model did not grow. The benchmarks use these too."""

import networkx as nx
import numpy as np

import nx_gpa
from nx_gpa.data.counts import MAX_DEGREE

NODES = 20_000
BENT = nx_gpa.PowerLinear(alpha=0.8, epsilon=1, k0=20, beta=0.75)
BENT_LAW = nx_gpa.degree_law(BENT, 3)


def zipf(gamma):
    # At gamma = 1.5, one data set in seven has a degree past the stated limit.
    return lambda seed: np.minimum(np.random.default_rng(seed).zipf(gamma, NODES), MAX_DEGREE)


def poisson_pareto(seed):
    """The degrees of a Chung-Lu graph: Poisson, around weights with a tail index of 1.5."""
    rng = np.random.default_rng(seed)
    return rng.poisson(2 * (1 + rng.pareto(1.5, NODES)))


def log_logistic(seed):
    """A hump at degree 8, then a tail index of 2."""
    return np.ceil(8 * np.exp(np.random.default_rng(seed).logistic(0, 0.5, NODES)))


def with_internal_edges(seed):
    b = nx_gpa.Linear(epsilon=1)
    return nx_gpa.gpa_graph(NODES, b, 2, seed, internal=1, create_using=nx.Graph)


# By name: the true xi, and what makes the data from a seed.
KNOWN_TAILS = {
    **{f"Zipf {gamma}": (1 / (gamma - 1), zipf(gamma)) for gamma in (1.5, 1.8, 2.1, 2.5, 3)},
    "bent rule, sampled": (BENT_LAW.xi, lambda seed: BENT_LAW.rvs(NODES, seed)),
    "bent rule, grown": (BENT_LAW.xi, lambda seed: nx_gpa.gpa_degrees(NODES, BENT, 3, seed)),
    "dual BA": (0.5, lambda seed: nx.dual_barabasi_albert_graph(NODES, 2, 20, 0.95, seed)),
    # A node receives 4 edges on average, so lambda is 5 / 4.
    "internal edges": (0.8, with_internal_edges),
    "BA, m = 3": (0.5, lambda seed: nx.barabasi_albert_graph(NODES, 3, seed)),
    "Poisson-Pareto": (1 / 1.5, poisson_pareto),
    "log-logistic": (0.5, log_logistic),
}

# By name: b and m.
GROWN_RULES = {
    "linear": (nx_gpa.Linear(epsilon=1), 1),
    "square root": (nx_gpa.Power(alpha=0.5, epsilon=1), 3),
    "uniform": (nx_gpa.Uniform(), 2),
    "bent": (BENT, 3),
    "sharply bent": (nx_gpa.PowerLinear(alpha=1.5, epsilon=1, k0=20, beta=0.1), 1),
    "falling": (lambda k: 1 / (k + 1), 3),
    "wavy": (lambda k: (k + 2) * (1 + 0.4 * np.sin(2 * np.log1p(k))), 2),
}


def band_coverage(b, m, n, seed):
    """Return the share of a grown graph's degrees at which the smooth band holds b / lambda."""
    counts = nx_gpa.gpa_degrees(n, b, m, seed)
    band = nx_gpa.fit_preference(counts, family="smooth", seed=seed).smooth_band(counts.degrees)
    truth = b(counts.degrees) / nx_gpa.degree_law(b, m).malthusian
    return np.mean((band["lower"] <= truth) & (truth <= band["upper"]))
