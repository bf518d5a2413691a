"""The container of a saved result: a NumPy archive of arrays, with one JSON header. No pickle.

A record is a dict of plain values, arrays and further dicts. Each array is stored under its path,
as in ``draws/alpha``, and all else goes in the header.
"""

import json
import os
from typing import Any

import numpy as np

from nx_gpa.support.atomic import atomic_path

Record = dict[str, Any]


def write_archive(path: str | os.PathLike[str], record: Record) -> None:
    """Write the file whole or not at all."""
    arrays: dict[str, Any] = {}
    text = json.dumps(_without_arrays(record, "", arrays))
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, header=np.frombuffer(text.encode(), np.uint8), **arrays)


def read_archive(file: Any) -> tuple[Record, dict[str, Any]]:
    """Return the header and the arrays of an open file."""
    arrays = dict(np.load(file, allow_pickle=False))
    return json.loads(arrays.pop("header").tobytes()), arrays


def joined(header: Record, arrays: dict[str, Any]) -> Record:
    """Put each array back in the header, at its path."""
    for path, array in arrays.items():
        *folders, name = path.split("/")
        place = header
        for folder in folders:
            place = place[folder]
        place[name] = array
    return header


def _without_arrays(record: Record, prefix: str, arrays: dict[str, Any]) -> Record:
    header = {}
    for name, value in record.items():
        if isinstance(value, np.ndarray):
            arrays[prefix + name] = value
        elif isinstance(value, dict):
            header[name] = _without_arrays(value, f"{prefix}{name}/", arrays)
        else:
            header[name] = value
    return header
