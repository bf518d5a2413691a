"""Slow, plain degree counts, and the set-up that the tests of degrees share."""

from collections import Counter
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st

DATA = Path(__file__).parents[3] / "shared" / "data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the public data folder is absent")
quick = settings(derandomize=True, deadline=None, database=None, max_examples=100)
edge_lists = st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1, max_size=25)


def table(counts):
    return dict(zip(counts.degrees.tolist(), counts.counts.tolist(), strict=True))


def plain_counts(edges, degree="total", nodes=()):
    """Count every edge given, one at a time."""
    degrees = dict.fromkeys([*nodes, *(node for edge in edges for node in edge)], 0)
    for source, target in edges:
        degrees[source] += degree != "in"
        degrees[target] += degree != "out"
    return dict(Counter(degrees.values()))


def file_counts(edges, declared, multigraph=False, nodes=()):
    """Return the counts and the direction that a file of these edges should give."""
    nodes = [*nodes, *(node for edge in edges for node in edge)]
    arcs = [(u, v) for u, v in edges if u != v]
    arcs = arcs if multigraph else list(set(arcs))
    mirrored = bool(arcs) and Counter(arcs) == Counter((v, u) for u, v in arcs)
    directed = bool(declared) and not mirrored
    if not directed and not multigraph:
        arcs = list({tuple(sorted(arc)) for arc in arcs})
    elif mirrored and declared is not False:
        arcs = [(u, v) for u, v in arcs if u < v]
    loops = [(u, v) for u, v in edges if u == v and multigraph]
    return plain_counts(arcs + loops, "in" if directed else "total", nodes), directed
