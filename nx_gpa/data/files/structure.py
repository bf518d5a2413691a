"""What is kept of a graph file: its nodes and edges, and none of their attributes."""

from array import array
from dataclasses import dataclass, field


@dataclass
class Structure:
    """`ends` has the two nodes of each edge in turn, numbered from 0.

    `directed` marks each edge that has a direction, and `by_default` is the graph's own word. In a
    two-mode network, the nodes below `first_side` are of one kind.
    """

    n_nodes: int = 0
    ends: array = field(default_factory=lambda: array("i"))
    directed: bytearray = field(default_factory=bytearray)
    by_default: bool = False
    first_side: int | None = None
