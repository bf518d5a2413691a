"""Finding the bytes of a network: in a file, a stream, a folder, or a zip or tar archive."""

import re
import shutil
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path, PurePosixPath
from typing import IO

DAMAGED_ARCHIVE = (tarfile.TarError, zipfile.BadZipFile)
_TAR = re.compile(r"\.(tar(\.(gz|bz2|xz))?|tgz|tbz2?|txz)$", re.I)
_NO_DATA = re.compile(
    r"^(\.|readme|licen[sc]e(\.\w+)?$|citation(\.(cff|bib))?$|(meta|ent|rel)\.)|\.(html?|md|pdf|png|jpe?g|svg|eps|npz)$",
    re.I,
)
_NETWORK = re.compile(r"^out\.|\.(edges|edgelist|mtx|gml|graphml|gexf|net|paj)$", re.I)
_MOST_LISTED = 10
STDIN = "-"


@contextmanager
def open_member(given: Path) -> Iterator[tuple[str, IO[bytes]]]:
    """Yield the name and the bytes of the one network file that a path stands for."""
    path = given.expanduser()
    if str(given) == STDIN:
        with _rewindable(sys.stdin.buffer) as copy:
            yield STDIN, copy
    elif path.is_dir():
        with open_member(Path(_network_among(files_in(str(path)), "folder"))) as found:
            yield found
    elif path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            name = _network_among(
                [each.filename for each in archive.filelist if not each.is_dir()], "archive"
            )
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
            name = _network_among([each.name for each in tar if each.isfile()], "archive")
            unpacked = tar.extractfile(name)
            assert unpacked is not None
            yield PurePosixPath(name).name, unpacked
    else:
        with (
            path.open("rb") as file,
            nullcontext(file) if path.is_file() else _rewindable(file) as f,
        ):
            yield path.name, f


def files_in(folder: str) -> list[str]:
    """Return the files in and below a folder, but for hidden ones, pictures and read-me files."""
    root = Path(folder).expanduser()
    found = (path.relative_to(root) for path in sorted(root.rglob("*")) if path.is_file())
    return [
        str(Path(folder, path))
        for path in found
        if not _NO_DATA.search(path.name) and not any(part[0] == "." for part in path.parts)
    ]


@contextmanager
def _rewindable(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """Copy a pipe to a temporary file, since a file's start is read more than once."""
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        yield copy


def _network_among(names: list[str], holder: str) -> str:
    data = [name for name in names if not _NO_DATA.search(PurePosixPath(name).name)]
    data = [name for name in data if _NETWORK.search(PurePosixPath(name).name)] or data
    if len(data) != 1:
        listed = ", ".join((data or names)[:_MOST_LISTED]) or "it is empty"
        raise ValueError(
            f"the {holder} holds {len(data) or 'no'} files that may be the network ({listed}); "
            f"{'unpack it, and ' * (holder == 'archive')}pass the one to read"
        )
    return data[0]
