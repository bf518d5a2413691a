"""From the original's profiles to those of a replica, with another size and other degrees."""

from typing import Any

import numpy as np

from nx_gpa.replica.degrees import draw_degrees
from nx_gpa.replica.profiles import DOWN, LEVELS, UP, Profiles
from nx_gpa.support.messages import Option, refusal

# The degrees above the median are scaled by at most this, to give the right number of edges.
_MOST_STRETCH = 1.5


def scaled(original: Profiles, n: int, rng: np.random.Generator) -> Profiles:
    """Copy whole communities until there are `n` nodes, and give those new degrees, in order.

    A node with a lower degree than its model has less of everything. One with a higher degree
    offers its extra ends to its whole component.
    """
    template, copy = _copies(original, n, rng)
    side, old_degree = original.side[template], original.old_degree[template]
    degrees = _new_degrees(original, side, rng)
    before = original.by_level[template]
    by_level = _resized(before.reshape(n, -1), np.minimum(degrees, old_degree), rng).reshape(
        before.shape
    )
    by_level[:, DOWN, -1] += degrees - by_level.sum((1, 2))
    in_giant = original.groups[template, -1] == 0
    _balance(by_level, in_giant, rng)
    kinds = original.by_kind[template]
    # One that had none at all takes those of the whole graph.
    kinds[old_degree == 0] = original.by_kind.sum(0)
    # A node that had no edges one way takes the kinds that it had the other way.
    kinds = np.where(kinds.any(2, keepdims=True), kinds, kinds[:, ::-1])
    by_kind = _resized(kinds.reshape(2 * n, -1), by_level.sum(2).ravel(), rng).reshape(kinds.shape)
    was, now = before[:, UP].sum(1), by_level[:, UP].sum(1)
    groups = original.groups[template] + copy[:, None] * (original.groups.max(0) + 1)
    groups[in_giant, -1] = 0  # Its copies join up, and those of other components stay apart.
    is_alone = (np.bincount(original.rank) == 1)[original.rank[template]]
    return Profiles(
        by_level,
        by_kind,
        original.triangles[template] * now * (now - 1.0) / np.maximum(was * (was - 1.0), 1),
        np.where(was, original.upper_degrees[template] / np.maximum(was, 1), old_degree) * now,
        old_degree,
        groups.astype(np.int32),
        original.rank[template] * (copy.max() + 1) + copy * is_alone,
        side,
    )


def _new_degrees(original: Profiles, side: Any, rng: np.random.Generator) -> Any:
    """Draw each side's degrees, for as many edges a node as the original has."""
    degrees, sides = np.zeros(len(side), np.int64), np.unique(original.side)
    if len(np.unique(side)) < len(sides):
        raise refusal(f"{len(side)} nodes leave one side empty; raise ", Option("n"))
    total = round(
        int(original.old_degree.sum()) / len(original.old_degree) * len(side) / len(sides)
    )
    for each in sides:
        ours = side == each
        most = int((~ours).sum()) if len(sides) > 1 else len(side) - 1
        drawn = draw_degrees(original.old_degree[original.side == each], int(ours.sum()), most, rng)
        # Only the part above the median gives way, so that no leaf is lost.
        base = np.minimum(drawn, max(int(np.median(drawn)), 1))
        above = (drawn - base).cumsum()
        stretch = np.clip(
            (total - base.sum()) / max(above[-1], 1), 1 / _MOST_STRETCH, _MOST_STRETCH
        )
        above = np.diff(np.floor(above * stretch + rng.random()), prepend=0)
        degrees[ours] = np.minimum(base + above, most)
    return degrees


def _copies(original: Profiles, n: int, rng: np.random.Generator) -> tuple[Any, Any]:
    """Return the node that each new one is modelled on, in order, and which copy of it that is."""
    whole, rest = divmod(n, len(original.old_degree))
    times = np.full(len(original.old_degree), whole)
    if rest:
        small, large = (rng.permutation(each.max() + 1)[each] for each in original.groups.T[:2])
        # The largest component, the others and the isolated nodes each keep their share.
        stratum = (original.groups[:, -1] > 0).astype(int) + (original.old_degree == 0)
        order, sizes = np.lexsort((small, large, stratum)), np.bincount(stratum)
        taken = np.diff(-(-sizes.cumsum() * rest // len(times)), prepend=0)
        for start, count in zip(sizes.cumsum() - sizes, taken, strict=True):
            times[order[start : start + count]] += 1
    template = np.arange(len(times)).repeat(times)
    return template, np.arange(n) - (times.cumsum() - times)[template]


def _resized(counts: Any, totals: Any, rng: np.random.Generator) -> Any:
    """Scale each row to its total, rounding at random."""
    rows = np.flatnonzero(counts.sum(1) != totals)
    running = counts[rows].cumsum(1)
    running = running / np.maximum(running[:, -1:], 1) * totals[rows, None]
    counts = counts.copy()
    counts[rows] = np.diff(np.floor(running + rng.random((len(rows), 1))), prepend=0)
    return counts


def _balance(by_level: Any, in_giant: Any, rng: np.random.Generator) -> None:
    """Turn some ends in the largest component round, until as many go up as down."""
    up, down = by_level.sum(2).T * in_giant
    spare = int(down.sum() - up.sum()) // 2
    way, weights = (DOWN, np.minimum(down, up)) if spare > 0 else (UP, np.maximum(up - 1, 0))
    turned = rng.multivariate_hypergeometric(weights, min(abs(spare), weights.sum()))
    by_level[:, way] = _resized(by_level[:, way], by_level[:, way].sum(1) - turned, rng)
    by_level[:, 1 - way, LEVELS - 1] += turned
