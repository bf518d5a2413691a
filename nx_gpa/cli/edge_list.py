"""Edges as text, in KONECT's form."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from nx_gpa import __version__
from nx_gpa.support.jit import kernel

_BLOCK = 2**18
_WIDEST_NODE = 11
_ZERO, _SPACE, _NEWLINE = b"0 \n"


def edge_list(
    edges: NDArray[np.int64],
    n: int,
    directed: bool,
    multigraph: bool,
    seed: int,
    second_side: NDArray[np.int64] | None = None,
) -> Iterator[bytes]:
    """Yield the header, then the edges a block at a time, with nodes numbered from 1."""
    kind, sizes = "asym" if directed else "sym", f"{n} {n}"
    if second_side is not None:
        kind, sizes = "bip", f"{n - second_side.sum()} {second_side.sum()}"
        edges = np.where(second_side[edges[:, :1]], edges[:, ::-1], edges)
        # Each side has its own numbers.
        edges = np.where(second_side, second_side.cumsum(), (1 - second_side).cumsum())[edges] - 1
    yield (
        f"% {kind} {'positive' if multigraph else 'unweighted'}\n"
        f"% {len(edges)} {sizes}\n% grown by nx-gpa {__version__} with seed {seed}\n"
    ).encode()
    yield from edge_rows(edges)


def edge_rows(edges: NDArray[np.int64]) -> Iterator[bytes]:
    """Yield the lines of the edges alone, a block at a time."""
    text = np.empty(2 * _BLOCK * _WIDEST_NODE, np.uint8)
    for start in range(0, len(edges), _BLOCK):
        nodes = (edges[start : start + _BLOCK] + 1).ravel()
        yield text[_spell_backwards(nodes, text) :].tobytes()


@kernel
def _spell_backwards(nodes: NDArray[np.int64], text: NDArray[np.uint8]) -> int:
    """Write positive numbers, two to a line, at the end of `text`, and return where they start."""
    at = len(text)
    for place in range(len(nodes) - 1, -1, -1):
        at -= 1
        text[at] = _NEWLINE if place % 2 else _SPACE
        rest = nodes[place]
        while rest > 0:
            at -= 1
            text[at] = _ZERO + rest % 10
            rest //= 10
    return at
