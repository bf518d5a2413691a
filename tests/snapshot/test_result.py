"""Reading, exporting and saving a fit."""

import dataclasses
import json
import pickle
from pathlib import Path

import numpy as np
import pytest

import nx_gpa

SAVED = Path(__file__).parent / "saved"
NAMES = ["alpha", "epsilon", "k0", "beta", "malthusian", "xi", "tail_index"]


def test_summary(bent_fit):
    summary = bent_fit.summary()
    assert list(summary.index) == [*NAMES, "gamma"]
    assert list(summary.columns) == ["median", "lower", "upper", "r_hat", "ess"]
    assert {draws.shape for draws in bent_fit.draws.values()} == {(4, 1000)}
    assert summary.loc["gamma", "upper"] == pytest.approx(1 + summary.loc["tail_index", "upper"])
    assert np.mean(bent_fit.draws["beta"] < summary.loc["beta", "lower"]) == pytest.approx(
        0.025, abs=0.003
    )


def test_the_point_estimate_has_the_datas_law(bent_fit):
    k = np.arange(100)
    assert bent_fit.law.mean() == bent_fit.degrees.mean
    assert bent_fit.law.malthusian == pytest.approx(bent_fit.estimate["malthusian"])
    assert np.abs(bent_fit.law.sf(k) - bent_fit.degrees.survival(k)).max() < 1.95 / np.sqrt(50_000)
    assert len(nx_gpa.gpa_graph(50, bent_fit.preference, 3)) == 50


def test_the_repr_is_an_answer(barabasi_fit):
    for words in (
        "20,000 nodes",
        "k = degree - 3",
        "b(k) = k + epsilon",
        "tail_index",
        "model fits",
    ):
        assert words in repr(barabasi_fit)


def test_a_tail_of_few_nodes_is_pointed_out(bent_fit):
    assert "handful" not in repr(bent_fit)
    late = bent_fit.draws | {"k0": np.full((4, 1000), bent_fit.degrees.degrees[-2])}
    assert "handful of nodes" in repr(dataclasses.replace(bent_fit, draws=late))


def test_html_keeps_notes_as_text(bent_fit):
    counts = dataclasses.replace(bent_fit.degrees, notes=("read <b>.csv",))
    html = dataclasses.replace(bent_fit, degrees=counts)._repr_html_()
    assert "read &lt;b&gt;.csv" in html
    assert "r_hat" in html


def test_to_arviz(bent_fit):
    posterior = bent_fit.to_arviz()["posterior"]
    assert posterior["beta"].dims == ("chain", "draw")
    assert np.array_equal(posterior["beta"], bent_fit.draws["beta"])


def test_save_and_pickle_keep_everything(barabasi_fit, tmp_path):
    barabasi_fit.save(tmp_path / "no-ending")
    assert [path.name for path in tmp_path.iterdir()] == ["no-ending"]
    for copy in (nx_gpa.load_fit(tmp_path / "no-ending"), pickle.loads(pickle.dumps(barabasi_fit))):
        for field in dataclasses.fields(copy):
            np.testing.assert_equal(getattr(copy, field.name), getattr(barabasi_fit, field.name))
        assert repr(copy) == repr(barabasi_fit)


def test_version_1_files_still_open():
    fit = nx_gpa.load_fit(SAVED / "version1_gpa.npz")
    assert (fit.degrees.n_nodes, fit.degrees.directed, fit.offset, fit.seed) == (2000, False, 2, 7)
    assert fit.settings["draws"] == fit.draws["xi"].size == 200
    assert fit.check().fits
    assert len(fit.generate(100, seed=1)) == 100
    assert nx_gpa.load_fit(SAVED / "version1_zipf_igp.npz").law.lowest == 2
    corrected = nx_gpa.load_fit(SAVED / "version1_corrected.npz")
    assert corrected.finite_size == 1000
    assert corrected.check().fits


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: b"1 2\n2 3\n",
        lambda data: data[: len(data) // 2],
        lambda data: data[:2000] + bytes([data[2000] ^ 1]) + data[2001:],
        pickle.dumps,
    ],
)
def test_a_damaged_file(damage, tmp_path):
    (tmp_path / "fit.npz").write_bytes(damage((SAVED / "version1_gpa.npz").read_bytes()))
    with pytest.raises(ValueError, match="damaged"):
        nx_gpa.load_fit(tmp_path / "fit.npz")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "upgrade nx_gpa"),
        ({"model": "other"}, "damaged"),
        ({"format": "x"}, "damaged"),
    ],
)
def test_a_header_that_is_not_ours(change, message, tmp_path):
    with np.load(SAVED / "version1_gpa.npz") as archive:
        arrays = dict(archive)
    header = json.dumps(json.loads(arrays["header"].tobytes()) | change)
    np.savez(tmp_path / "fit.npz", **arrays | {"header": np.frombuffer(header.encode(), np.uint8)})
    with pytest.raises(ValueError, match=message):
        nx_gpa.load_fit(tmp_path / "fit.npz")


def test_a_failed_save_leaves_the_old_file(bent_fit, tmp_path, monkeypatch):
    def full_disk(file, **arrays):
        file.write(b"half")
        raise OSError("no space left")

    (tmp_path / "fit.npz").write_text("old")
    monkeypatch.setattr(np, "savez_compressed", full_disk)
    with pytest.raises(OSError, match="no space"):
        bent_fit.save(tmp_path / "fit.npz")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
