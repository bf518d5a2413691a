"""The file format of a saved fit: a NumPy archive of arrays, with one JSON header. No pickle."""

import json
import os
from typing import Any

import numpy as np

from nx_gpa.support.atomic import atomic_path

FORMAT = "nx_gpa.fit"
VERSION = 1


def write_archive(
    path: str | os.PathLike[str], header: dict[str, Any], arrays: dict[str, Any]
) -> None:
    """Write the file whole or not at all."""
    text = json.dumps({"format": FORMAT, "version": VERSION} | header)
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, header=np.frombuffer(text.encode(), np.uint8), **arrays)


def read_archive(path: str | os.PathLike[str]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the header and the arrays."""
    with open(path, "rb") as file:
        try:
            arrays = dict(np.load(file, allow_pickle=False))
            header = json.loads(arrays.pop("header").tobytes())
            is_ours, is_newer = header.pop("format") == FORMAT, header["version"] > VERSION
        except (
            Exception
        ) as cause:  # Damage surfaces as any of a dozen errors from zip, zlib or NumPy.
            raise damaged(path) from cause
    if not is_ours:
        raise damaged(path)
    if is_newer:
        raise ValueError(
            f"{path} has format version {header['version']}, and this nx_gpa reads up to "
            f"{VERSION}; upgrade nx_gpa"
        )
    return header, arrays


def damaged(path: str | os.PathLike[str]) -> ValueError:
    """Return the error for a file that cannot be made into a fit."""
    return ValueError(
        f"{path} is damaged or is not a saved fit; save the fit again with fit.save()"
    )
