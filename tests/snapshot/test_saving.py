"""Saved fits: round trips, every format version, and files that are not what they claim."""

import dataclasses
import json
import pickle
from pathlib import Path

import numpy as np
import pytest

import nx_gpa
from nx_gpa.saving.schema import SCHEMAS, VERSION

SAVED = Path(__file__).parent / "saved"
FILES = sorted(SAVED.glob("*.npz"))


def contents(path):
    with np.load(path) as archive:
        arrays = dict(archive)
    return json.loads(arrays.pop("header").tobytes()), arrays


def write(path, header, arrays):
    np.savez(path, **arrays, header=np.frombuffer(json.dumps(header).encode(), np.uint8))


def assert_same(fit, other):
    np.testing.assert_equal(dataclasses.asdict(fit), dataclasses.asdict(other))
    assert (type(fit), repr(fit)) == (type(other), repr(other))


def test_save_and_pickle_keep_everything(barabasi_fit, tmp_path):
    barabasi_fit.save(tmp_path / "no-ending")
    assert [path.name for path in tmp_path.iterdir()] == ["no-ending"]
    for copy in (nx_gpa.load_fit(tmp_path / "no-ending"), pickle.loads(pickle.dumps(barabasi_fit))):
        assert_same(copy, barabasi_fit)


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


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_every_saved_file_opens_whole_and_saves_again(path, tmp_path):
    fit, (header, arrays) = nx_gpa.load_fit(path), contents(path)
    for name in ("min_degree", "estimate", "families", "log_evidence", "seed", "settings"):
        assert getattr(fit, name) == header[name]
    assert {f"draws/{name}" for name in fit.draws} == {n for n in arrays if n.startswith("draws/")}
    for name, draws in fit.draws.items():
        assert np.array_equal(draws, arrays[f"draws/{name}"])
    _, lower, upper = fit.quantile(0.9)
    assert (
        lower - 1 <= np.quantile(fit.degrees.degrees.repeat(fit.degrees.counts), 0.9) <= upper + 1
    )
    fit.save(tmp_path / "again.npz")
    assert_same(nx_gpa.load_fit(tmp_path / "again.npz"), fit)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_the_schema_names_every_field(path):
    fit = nx_gpa.load_fit(path)
    assert set(SCHEMAS[fit.model].model_fields) == {field.name for field in dataclasses.fields(fit)}


@pytest.mark.parametrize("name", ["version1_gpa", "version2_gpa"])
@pytest.mark.parametrize(
    ("header_change", "array_change", "message"),
    [
        ({"offset": "3"}, {}, "offset: Input should be a valid integer"),
        ({"offset": 50}, {}, "offset is above min_degree"),
        ({"min_degree": 10**6}, {}, "above the data"),
        ({"families": {"linear": 7.0}}, {}, "families"),
        ({"log_evidence": float("nan")}, {}, "log_evidence"),
        ({}, {"draws/xi": np.full((4, 50), np.nan)}, "draws.xi: must hold no NaN"),
        ({}, {"draws/beta": np.ones((4, 7))}, "as many draws"),
        ({}, {"draws/epsilon": -np.ones((4, 50))}, "epsilon is out of range"),
    ],
)
def test_a_wrong_value_is_named(name, header_change, array_change, message, tmp_path):
    header, arrays = contents(SAVED / f"{name}.npz")
    write(tmp_path / "fit.npz", header | header_change, arrays | array_change)
    with pytest.raises(ValueError, match=f"damaged .*{message}"):
        nx_gpa.load_fit(tmp_path / "fit.npz")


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
        ({"version": VERSION + 1}, "upgrade nx_gpa"),
        ({"model": "other"}, "damaged"),
        ({"format": "x"}, "damaged"),
    ],
)
def test_a_header_that_is_not_ours(change, message, tmp_path):
    header, arrays = contents(SAVED / "version1_gpa.npz")
    write(tmp_path / "fit.npz", header | change, arrays)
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
