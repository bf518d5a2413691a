import numpy as np
import pandas as pd
import pytest

from nx_gpa import degree_counts, read_degrees
from tests.cluster import dask_client  # noqa: F401

dd = pytest.importorskip("dask.dataframe", reason="Dask is an optional extra")
pytestmark = pytest.mark.usefixtures("dask_client")

EDGES = pd.DataFrame(np.random.default_rng(1).integers(0, 40, (400, 2)), columns=["src", "dst"])
MIRRORED = pd.concat([EDGES, EDGES.rename(columns={"src": "dst", "dst": "src"})], ignore_index=True)


@pytest.mark.parametrize(
    ("frame", "degree"),
    [
        (EDGES + 10**18, None),
        (("n" + EDGES.astype(str)).astype("category")[["dst", "src"]], "in"),
        (EDGES.astype({"dst": float}), "out"),
        (EDGES.assign(Type=["Directed", "Undirected"] * 200), "total"),
        (MIRRORED.assign(Type="Directed"), None),
    ],
)
def test_a_dask_frame_reads_as_its_file_does(frame, degree, tmp_path):
    frame.to_csv(tmp_path / "edges.csv", index=False)
    expected = read_degrees(tmp_path / "edges.csv", degree=degree)
    counts = degree_counts(dd.from_pandas(frame, npartitions=3), degree=degree)
    assert counts == expected
    assert (counts.degree, counts.directed) == (expected.degree, expected.directed)
    assert counts.notes[-2:] == expected.notes[-2:]


@pytest.mark.parametrize(
    ("frame", "message"),
    [(EDGES.where(EDGES > 0), "dropna"), (EDGES.set_axis(["degree", "count"], axis=1), "edges")],
)
def test_frames_that_are_not_whole_edges_are_refused(frame, message):
    with pytest.raises(ValueError, match=message):
        degree_counts(dd.from_pandas(frame, npartitions=2))
