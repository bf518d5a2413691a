"""The one network file in a download: a zip or tar archive, as KONECT and others serve them."""

import re
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

DAMAGED_ARCHIVE = (tarfile.TarError, zipfile.BadZipFile)
_TAR = re.compile(r"\.(tar(\.(gz|bz2|xz))?|tgz|tbz2?|txz)$", re.I)
_NO_DATA = re.compile(
    r"^(\.|readme|licen[sc]e|citation|(meta|ent|rel)\.)|\.(html?|md|pdf|png)$", re.I
)
_NETWORK = re.compile(r"^out\.|\.(edges|edgelist|mtx|gml|graphml|gexf|net|paj)$", re.I)
_MOST_LISTED = 10


@contextmanager
def open_member(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    """Yield the name and the bytes of an archive's network file, or else of the file itself."""
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            name = _network_among([each.filename for each in archive.filelist if not each.is_dir()])
            try:
                member = archive.open(name)
            except RuntimeError as error:  # It needs a password, or a method that Python lacks.
                raise ValueError(f"{error}; unpack it first") from None
            with member:
                yield PurePosixPath(name).name, member
    elif _TAR.search(path.name):
        if not tarfile.is_tarfile(path):
            raise tarfile.ReadError("not a tar archive")
        with tarfile.open(path) as tar:
            name = _network_among([each.name for each in tar if each.isfile()])
            unpacked = tar.extractfile(name)
            assert unpacked is not None
            yield PurePosixPath(name).name, unpacked
    else:
        with path.open("rb") as file:
            yield path.name, file


def _network_among(names: list[str]) -> str:
    data = [name for name in names if not _NO_DATA.search(PurePosixPath(name).name)]
    data = [name for name in data if _NETWORK.search(PurePosixPath(name).name)] or data
    if len(data) != 1:
        listed = ", ".join((data or names)[:_MOST_LISTED]) or "it is empty"
        raise ValueError(
            f"the archive holds {len(data) or 'no'} files that may be the network ({listed}); "
            "unpack it, and pass the one to read"
        )
    return data[0]
