import numpy as np
import pandas as pd
import pytest

from nx_gpa import degree_counts, read_degrees
from tests.cluster import dask_client  # noqa: F401

dd = pytest.importorskip("dask.dataframe", reason="Dask is an optional extra")
pytestmark = pytest.mark.usefixtures("dask_client")

EDGES = pd.DataFrame(np.random.default_rng(1).integers(0, 40, (400, 2)), columns=["src", "dst"])
MIRRORED = pd.concat([EDGES, EDGES.rename(columns={"src": "dst", "dst": "src"})], ignore_index=True)


@pytest.fixture(autouse=True)
def small_sample(monkeypatch):
    monkeypatch.setattr("nx_gpa.data.tables.cluster.SAMPLE_ROWS", 300)


@pytest.mark.parametrize(
    ("frame", "options"),
    [
        (EDGES + 10**18, {}),
        (("n" + EDGES.astype(str)).astype("category")[["dst", "src"]], {"degree": "in"}),
        (EDGES.astype({"dst": float}), {"degree": "out", "multigraph": True}),
        (EDGES.assign(Type=["Directed", "Undirected"] * 200), {"degree": "total"}),
        (MIRRORED.assign(Type="Directed"), {}),
        (MIRRORED, {"multigraph": True}),
        (EDGES.reset_index().set_axis(["Unnamed: 0", "who", "whom"], axis=1), {}),
        (EDGES.assign(src=EDGES["src"].map("{:03}".format)), {}),
        (EDGES.set_axis(["userId", "movieId"], axis=1), {"degree": "in"}),
        (EDGES.assign(dst=EDGES["dst"] - 1), {"directed": True}),
        (EDGES.assign(dst=EDGES["dst"] - 1.0), {"directed": True}),
        (EDGES.assign(third=EDGES["dst"] // 2), {"source": "third", "target": "src"}),
    ],
)
def test_a_dask_frame_reads_as_its_file_does(frame, options, tmp_path):
    frame.to_csv(tmp_path / "edges.csv", index=False)
    expected = read_degrees(tmp_path / "edges.csv", **options)
    counts = degree_counts(dd.from_pandas(frame, npartitions=3), **options)
    assert counts == expected
    assert (counts.degree, counts.directed) == (expected.degree, expected.directed)
    assert counts.notes[-1] == expected.notes[-1]


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (EDGES.where(EDGES > 0), "dropna"),
        (EDGES.set_axis(["degree", "count"], axis=1), "must hold edges"),
        (EDGES.assign(src=range(400), dst=EDGES["dst"] // 10).set_axis([0, 1], axis=1), "table"),
    ],
)
def test_frames_that_are_not_whole_edges_are_refused(frame, message):
    with pytest.raises(ValueError, match=message):
        degree_counts(dd.from_pandas(frame, npartitions=2))


def test_a_named_index_is_a_column():
    frame = dd.from_pandas(EDGES.assign(x=1).set_index("src"), npartitions=2)
    assert degree_counts(frame) == degree_counts(EDGES)


def test_a_small_frame_is_read_like_any_table():
    frame = dd.from_pandas(pd.DataFrame({"degree": [1, 2], "count": [30, 4]}), npartitions=2)
    assert degree_counts(frame).n_nodes == 34
