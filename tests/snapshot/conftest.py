import networkx as nx
import pytest

import nx_gpa


@pytest.fixture(scope="session")
def barabasi():
    return nx.barabasi_albert_graph(20_000, 3, seed=1)


@pytest.fixture(scope="session")
def barabasi_fit(barabasi):
    return nx_gpa.fit_preference(barabasi, seed=1)


@pytest.fixture(scope="session")
def bent():
    return nx_gpa.PowerLinear(alpha=0.5, epsilon=1, k0=20, beta=0.4)


@pytest.fixture(scope="session")
def bent_counts(bent):
    return nx_gpa.gpa_degrees(50_000, bent, 3, seed=1)


@pytest.fixture(scope="session")
def bent_fit(bent_counts):
    return nx_gpa.fit_preference(bent_counts, seed=1)
