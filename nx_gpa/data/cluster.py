"""Degrees of a Dask DataFrame of edges. Only totals and tables of counts leave the workers."""

from typing import Any

import dask
import numpy as np
import pandas as pd

from nx_gpa.data.columns import find_roles, overall_direction, stated_direction
from nx_gpa.data.counts import DegreeCounts
from nx_gpa.data.direction import EdgeCensus, EdgeOptions, plural

_PAIR = ["low", "high"]


def dask_counts(frame: Any, degree: str | None) -> DegreeCounts:
    """Count degrees by the rules of an edge-list file, in two shuffles: by pair, then by node."""
    roles = find_roles(frame.columns)
    source, target = (frame.columns[at] for at in _end_columns(list(frame.columns), roles))
    declared, type_column, two_way = None, None, []
    if "type" in roles:
        type_column = frame.columns[roles["type"]]
        stated = {value: stated_direction(value) for value in frame[type_column].unique().compute()}
        declared = overall_direction(stated.values())
        two_way = [value for value in stated if declared and stated[value] is False]

    naming = (source, target, type_column, two_way)
    no_pairs = _orient(pd.DataFrame(columns=frame.columns).astype(frame.dtypes), *naming)
    no_nodes = _pair_ends(no_pairs)
    pairs = frame.map_partitions(_orient, *naming, meta=no_pairs).shuffle(_PAIR)
    pairs = pairs.map_partitions(_sum_by, _PAIR, meta=no_pairs)
    nodes = pairs.map_partitions(_pair_ends, meta=no_nodes).shuffle("node")
    nodes = nodes.map_partitions(_sum_by, ["node"], meta=no_nodes)
    totals, table = dask.compute(
        pairs.map_partitions(_totals, meta=_totals(no_pairs)),
        nodes.map_partitions(_degree_table, meta=_degree_table(no_nodes)),
    )

    rows, loops, arcs, n_pairs = map(int, totals.sum())
    mirrored = arcs == 2 * n_pairs > 0
    census = EdgeCensus(rows, loops, arcs, n_pairs, mirrored, declared, EdgeOptions(degree))
    table["total"] = table["in"] + table["out"] if census.directed else table["neighbours"]
    counts = DegreeCounts(table[census.degree].to_numpy(), table["count"].to_numpy())
    return census.label(counts, [f"read {plural(rows, 'edge')} from {source!r} to {target!r}"])


def _end_columns(names: list[Any], roles: dict[str, int]) -> tuple[int, int]:
    if "source" in roles and "target" in roles:
        return roles["source"], roles["target"]
    if len(names) < 2 or {0, 1} & set(roles.values()):
        raise ValueError(
            f"a Dask DataFrame must hold edges; got columns {names}. "
            "Name two of them 'source' and 'target'"
        )
    return 0, 1


def _orient(
    rows: pd.DataFrame, source: Any, target: Any, type_column: Any, two_way: list[Any]
) -> pd.DataFrame:
    """Return each pair, lower end first, with how often it points up and down."""
    if rows[[source, target]].isna().any(axis=None):
        raise ValueError(
            f"columns {source!r} and {target!r} lack a node in some rows; drop those with dropna()"
        )
    start, end = _comparable(rows[source], rows[target])
    falls = start > end
    both = rows[type_column].isin(two_way).to_numpy() & (start != end) if two_way else False
    pairs = pd.DataFrame(
        {
            "low": pd.Series(np.where(falls, end, start), dtype=start.dtype),
            "high": pd.Series(np.where(falls, start, end), dtype=start.dtype),
            "up": (~falls | both).astype(np.int64),
            "down": (falls | both).astype(np.int64),
        }
    )
    return _sum_by(pairs, _PAIR)


def _comparable(*columns: pd.Series) -> list[np.ndarray]:
    """Return ids in one type that orders them, and that is the same in every partition."""
    if all(column.dtype.kind in "iu" for column in columns):
        return [column.to_numpy().astype(np.int64) for column in columns]
    # 7, 7.0 and "7" are one node, as in a file.
    texts = [column.astype(str) for column in columns]
    return [text.str.replace(r"^(-?\d+)\.0$", r"\1", regex=True).to_numpy(object) for text in texts]


def _sum_by(table: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    summed = table.groupby(keys, as_index=False, sort=False).sum()
    return summed.astype(table.dtypes)


def _links(pairs: pd.DataFrame) -> tuple[pd.Series, pd.Series, pd.Series]:
    """Mark the pairs of two different nodes, and those of them that point up and down."""
    joins = pairs["low"] != pairs["high"]
    return joins, joins & (pairs["up"] > 0), joins & (pairs["down"] > 0)


def _totals(pairs: pd.DataFrame) -> pd.DataFrame:
    joins, up, down = _links(pairs)
    rows = pairs["up"] + pairs["down"]
    totals = [rows.sum(), rows[~joins].sum(), up.sum() + down.sum(), joins.sum()]
    return pd.DataFrame([totals], columns=["rows", "loops", "arcs", "pairs"])


def _pair_ends(pairs: pd.DataFrame) -> pd.DataFrame:
    joins, up, down = (marks.astype(np.int64) for marks in _links(pairs))
    ends = [
        pd.DataFrame({"node": pairs[end], "in": received, "out": sent, "neighbours": joins})
        for end, received, sent in [("low", down, up), ("high", up, down)]
    ]
    return _sum_by(pd.concat(ends), ["node"])


def _degree_table(nodes: pd.DataFrame) -> pd.DataFrame:
    return _sum_by(nodes.drop(columns="node").assign(count=1), ["in", "out", "neighbours"])
