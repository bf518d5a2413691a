"""A network with one of its futures, under the user's own labels and times."""

from itertools import count, islice

import numpy as np

from nx_gpa.data.edges import Edges
from nx_gpa.data.ids import object_array
from nx_gpa.data.numbered import NumberedEdges
from nx_gpa.history.forecast.arrivals import Arrivals
from nx_gpa.history.forecast.calendar import Calendar


def continued_edges(calendar: Calendar, order: np.ndarray, future: Arrivals) -> Edges:
    """Join the past and a future, whose node v is the timeline's node ``order[v]`` or a new one."""
    past, n_new = calendar.timeline, len(future.birth)
    place = np.append(order, len(past.nodes) + np.arange(n_new)).astype(np.int32)
    sides = past.second_side
    edges = NumberedEdges(
        np.append(past.nodes, _new_labels(past.nodes, n_new)),
        np.vstack([past.ends, place[future.ends]]),
        np.append(calendar.times(past.time), calendar.after(future.time)),
        past.directed and sides is None,
        past.directed and sides is None,
        None if sides is None else np.append(sides, sides[order[future.copied]]),
    )
    return Edges.of(edges)


def _new_labels(labels: np.ndarray, size: int) -> np.ndarray:
    known = labels.tolist()
    if all(isinstance(label, int) for label in known):
        first = max(known) + 1
        fits = labels.dtype.kind == "i" and first + size < 2**63
        return np.array(range(first, first + size), np.int64 if fits else object)
    taken = set(known)
    names = (f"new {number}" for number in count(1))
    return object_array(list(islice((name for name in names if name not in taken), size)))
