"""Writing and reading results, each through its schema."""

import os
from typing import Any

from pydantic import ValidationError

from nx_gpa import __version__
from nx_gpa.saving.archive import Record, joined, read_archive, write_archive
from nx_gpa.saving.migrations import MIGRATIONS
from nx_gpa.saving.schema import FORMAT, SCHEMAS, VERSION


def save_record(path: str | os.PathLike[str], result: Any) -> None:
    """Write the attributes of a result that the schema of its `model` names."""
    label = {"format": FORMAT, "version": VERSION, "written_by": __version__, "model": result.model}
    write_archive(path, label | SCHEMAS[result.model].model_validate(result).model_dump())


def load_record(path: str | os.PathLike[str]) -> tuple[str, Record]:
    """Return the model's name and its checked fields, in the current format."""
    with open(path, "rb") as file:
        try:
            header, arrays = read_archive(file)
            if header.pop("format") != FORMAT:
                raise ValueError("another format")
            if (version := header.pop("version")) <= VERSION:
                for older in range(version, VERSION):
                    MIGRATIONS[older](header, arrays)
                model, _ = header.pop("model"), header.pop("written_by")
                return model, SCHEMAS[model].model_validate(joined(header, arrays)).model_dump()
        except ValidationError as cause:
            first = cause.errors()[0]
            where = ".".join(map(str, first["loc"]))
            problem = first["msg"].removeprefix("Value error, ")
            raise damaged(path, f"{where}: {problem}" if where else problem) from cause
        except Exception as cause:  # Damage surfaces as a dozen errors from zip, zlib and NumPy.
            raise damaged(path) from cause
    raise ValueError(
        f"{path} has format version {version}, and this nx_gpa reads up to {VERSION}; "
        "upgrade nx_gpa"
    )


def damaged(path: str | os.PathLike[str], problem: str | None = None) -> ValueError:
    """Return the error for a file that cannot be made into a result."""
    what = f"is damaged ({problem})" if problem else "is damaged or is not a saved fit"
    return ValueError(f"{path} {what}; fit the network and save it again")
