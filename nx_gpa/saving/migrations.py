"""From each older format to the next. These must keep working for as long as such files exist."""

from collections.abc import Callable
from typing import Any

from nx_gpa.saving.archive import Record

Arrays = dict[str, Any]


def _from_version_1(header: Record, arrays: Arrays) -> None:
    """Version 1 listed the draws by name, and had only the families with a formula."""
    header["draws"] = dict.fromkeys(header["draws"])
    for name in ("degrees", "counts"):
        arrays[f"degrees/{name}"] = arrays.pop(name)
    if header["model"] == "gpa":
        header["tree"] = header["settings"]["tree"]
        header["formulas"] = header["families"]
        header["average_survival"] = header["smooth_survival"] = None


# By the version that each changes, in place, into the one after it.
MIGRATIONS: dict[int, Callable[[Record, Arrays], None]] = {1: _from_version_1}
