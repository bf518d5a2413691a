"""Degrees of a Dask DataFrame of edges. Only a sample, totals and counts leave the workers."""

from dataclasses import dataclass, replace
from typing import Any

import dask
import numpy as np
import pandas as pd

from nx_gpa.data.counts import DegreeCounts
from nx_gpa.data.direction import EdgeCensus, between_sides, plural
from nx_gpa.data.ids import node_key, object_array
from nx_gpa.data.numbered import side_note
from nx_gpa.data.options import Reading
from nx_gpa.data.tables.edge_tables import NO_NODE, PLACEHOLDER_NOTE, find_placeholder, row_edges
from nx_gpa.data.tables.frames import FrameTable
from nx_gpa.data.tables.names import edge_types
from nx_gpa.data.tables.roles import column_roles
from nx_gpa.data.tables.rules import edge_columns, holds_degrees

# The rules of a table are applied to this many rows, drawn from every partition.
SAMPLE_ROWS = 500_000
_PAIR = ["low", "high"]


@dataclass(frozen=True)
class _Layout:
    """The columns, by position, and what their values mean."""

    source: int
    target: int
    type: int | None
    two_way: list[Any]
    bipartite: bool
    has_placeholder: bool


def sampled(frame: Any) -> tuple[pd.DataFrame, bool]:
    """Return some rows of each partition, in order, and whether those are all the rows."""
    quota = SAMPLE_ROWS // frame.npartitions + 1
    sample, n_rows = dask.compute(
        frame.map_partitions(_some_rows, quota), frame.map_partitions(len)
    )
    return sample, len(sample) == n_rows.sum()


def _some_rows(rows: pd.DataFrame, quota: int) -> pd.DataFrame:
    chosen = np.random.default_rng(0).choice(len(rows), min(quota, len(rows)), replace=False)
    return rows.iloc[np.sort(chosen)]


def cluster_counts(frame: Any, sample: pd.DataFrame, options: Reading) -> DegreeCounts:
    """Count degrees by the rules of any table, in two shuffles: by pair, then by node."""
    table = FrameTable.of(sample.reset_index(drop=True), "of a sample, ")
    roles = column_roles(table, options)
    if holds_degrees(table, roles, options):
        raise ValueError("a large Dask DataFrame must hold edges; compute() its degrees")
    columns = edge_columns(table, roles, options)
    edges, places = row_edges(table, columns, options), columns.places
    pair, stated, two_way = (places["source"], places["target"]), None, list[Any]()
    if "type" in places:
        stated, two_way = edge_types(frame[frame.columns[places["type"]]].unique().compute())
        two_way = two_way if stated and options.directed is not False else []
    bipartite, has_placeholder = edges.second_side is not None, find_placeholder(edges) is not None
    layout = _Layout(*pair, places.get("type"), two_way, bipartite, has_placeholder)
    totals, degrees = _reduce(frame, layout, options.multigraph)

    rows, loops, arcs, n_pairs, uneven = map(int, totals.sum())
    mirrored = arcs == 2 * n_pairs > 0 and not (options.multigraph and uneven)
    if bipartite:
        stated, asked = between_sides(stated, options.directed, options.degree)
        options = replace(options, directed=asked)
    census = EdgeCensus(rows, loops, arcs, n_pairs, mirrored, stated, options)
    notes = [f"read {plural(rows, 'edge')} from {table.describe(*pair)}"]
    notes += [*edges.notes[1:], *[PLACEHOLDER_NOTE] * has_placeholder]
    if bipartite:
        notes.append(side_note(census.degree))
        degrees = degrees if census.degree == "total" else degrees[degrees[census.degree] > 0]
    if census.directed or options.multigraph:
        degrees["total"] = (degrees["in"] + degrees["out"]) // (1 + census.listed_twice)
    counted = degrees[census.degree] + degrees["loops"] * (1 + (census.degree == "total"))
    return census.label(DegreeCounts(counted.to_numpy(), degrees["count"].to_numpy()), notes)


def _reduce(frame: Any, layout: _Layout, multigraph: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
    no_pairs = _orient(pd.DataFrame(columns=frame.columns).astype(frame.dtypes), layout)
    no_nodes = _pair_ends(no_pairs, multigraph)
    pairs = frame.map_partitions(_orient, layout, meta=no_pairs).shuffle(_PAIR)
    pairs = pairs.map_partitions(_sum_by, _PAIR, meta=no_pairs)
    nodes = pairs.map_partitions(_pair_ends, multigraph, meta=no_nodes).shuffle("node")
    nodes = nodes.map_partitions(_sum_by, ["node"], meta=no_nodes)
    return dask.compute(
        pairs.map_partitions(_totals, meta=_totals(no_pairs)),
        nodes.map_partitions(_degree_table, meta=_degree_table(no_nodes)),
    )


def _orient(rows: pd.DataFrame, layout: _Layout) -> pd.DataFrame:
    """Return each pair, lower end first, with how often it points up and down."""
    columns = [rows.iloc[:, at] for at in (layout.source, layout.target)]
    if any(column.isna().any() for column in columns):
        raise ValueError("some rows lack a source or target; drop those with dropna()")
    start, end = _comparable(columns, layout.bipartite)
    # A row with no target is kept as a loop that is given no times, so that its node counts.
    is_edge = np.ones(len(rows), bool)
    if layout.has_placeholder:
        codes, labels = pd.factorize(columns[1])
        is_edge = np.array([node_key(label) != NO_NODE for label in labels], bool)[codes]
    end = np.where(is_edge, end, start)
    falls, both = start > end, np.zeros(len(rows), bool)
    if layout.two_way:
        both = rows.iloc[:, layout.type].isin(layout.two_way).to_numpy() & (start != end)
    pairs = pd.DataFrame(
        {
            "low": pd.Series(np.where(falls, end, start), dtype=start.dtype),
            "high": pd.Series(np.where(falls, start, end), dtype=start.dtype),
            "up": ((~falls | both) & is_edge).astype(np.int64),
            "down": (falls | both).astype(np.int64),
        }
    )
    return _sum_by(pairs, _PAIR)


def _comparable(columns: list[pd.Series], bipartite: bool) -> list[np.ndarray]:
    """Return ids in one type that orders them, and that is the same in every partition."""
    if not bipartite and all(column.dtype.kind == "i" for column in columns):
        return [column.to_numpy(np.int64) for column in columns]
    keys = []
    for side, (codes, labels) in enumerate(map(pd.factorize, columns)):
        keys.append(object_array([f"{side * bipartite}{node_key(each)}" for each in labels])[codes])
    return keys


def _sum_by(table: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    summed = table.groupby(keys, as_index=False, sort=False).sum()
    return summed.astype(table.dtypes)


def _links(pairs: pd.DataFrame) -> tuple[pd.Series, pd.Series, pd.Series]:
    """Mark the pairs of two different nodes, and those of them that point up and down."""
    joins = pairs["low"] != pairs["high"]
    return joins, joins & (pairs["up"] > 0), joins & (pairs["down"] > 0)


def _totals(pairs: pd.DataFrame) -> pd.DataFrame:
    joins, up, down = _links(pairs)
    rows, uneven = pairs["up"] + pairs["down"], joins & (pairs["up"] != pairs["down"])
    totals = [rows.sum(), rows[~joins].sum(), up.sum() + down.sum(), joins.sum(), uneven.sum()]
    return pd.DataFrame([totals], columns=["rows", "loops", "arcs", "pairs", "uneven"])


def _pair_ends(pairs: pd.DataFrame, multigraph: bool) -> pd.DataFrame:
    """Return each node's edges in and out, its neighbours, and its loops if those count."""
    joins, up, down = (marks.astype(np.int64) for marks in _links(pairs))
    loops = pairs["up"] * (1 - joins) * multigraph
    if multigraph:
        up, down = up * pairs["up"], down * pairs["down"]
    low = {"node": pairs["low"], "in": down, "out": up, "total": joins, "loops": loops}
    high = {"node": pairs["high"], "in": up, "out": down, "total": joins, "loops": 0 * loops}
    return _sum_by(pd.concat(map(pd.DataFrame, (low, high))), ["node"])


def _degree_table(nodes: pd.DataFrame) -> pd.DataFrame:
    return _sum_by(nodes.drop(columns="node").assign(count=1), ["in", "out", "total", "loops"])
