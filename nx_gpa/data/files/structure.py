"""What is kept of a graph file: its nodes and edges, and only those attributes that matter."""

from array import array
from collections.abc import Callable
from dataclasses import dataclass, field

# Tells whether an attribute of edges, given by name, holds their times.
IsTime = Callable[[str], bool]


@dataclass
class Structure:
    """`ends` has the two nodes of each edge in turn, numbered from 0.

    `directed` marks each edge that has a direction, and `by_default` is the graph's own word. In a
    two-mode network, the nodes below `first_side` are of one kind. `labels` and `sides` hold what
    the nodes say of themselves, and `times` what the edges do, each by number.
    """

    n_nodes: int = 0
    ends: array = field(default_factory=lambda: array("i"))
    directed: bytearray = field(default_factory=bytearray)
    by_default: bool = False
    first_side: int | None = None
    labels: dict[int, str] = field(default_factory=dict)
    sides: dict[int, str] = field(default_factory=dict)
    times: dict[int, str] = field(default_factory=dict)
