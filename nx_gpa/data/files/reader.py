"""The choice of a reader for a file."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO, Any

from nx_gpa.data.files.archives import DAMAGED_ARCHIVE, open_member
from nx_gpa.data.files.graph_formats import graph_format, read_graph_file, refuse_binary_format
from nx_gpa.data.files.sheets import read_parquet, sheet_as_csv
from nx_gpa.data.files.text import DAMAGED, Block, Blocks, read_blocks, unpacked
from nx_gpa.data.files.text_table import text_table
from nx_gpa.data.options import Reading
from nx_gpa.data.tables.frames import FrameTable
from nx_gpa.data.tables.rules import read_table
from nx_gpa.data.tables.table import Table
from nx_gpa.support.messages import refusal

Interpret = Callable[[Table, Reading], Any]


def read_file(
    path: str | os.PathLike[str], options: Reading, interpret: Interpret = read_table
) -> Any:
    """Return a graph file's edges, or what `interpret` makes of a table. Errors name the file."""
    try:
        with open_member(Path(path)) as (name, file):
            found = _read(name, file, options, interpret)
    except (ValueError, *DAMAGED, *DAMAGED_ARCHIVE) as error:
        if getattr(error, "errno", None):  # The system's own errors stay as they are.
            raise
        cure = "" if isinstance(error, ValueError) else "; it is damaged or misnamed: get it again"
        raise refusal(f"{path}: ", error, cure) from None
    holder = "folder" if Path(path).expanduser().is_dir() else "archive"
    taken = [f"took {name} from the {holder}"] * (name != Path(path).name)
    return replace(found, notes=(*taken, *found.notes)) if hasattr(found, "notes") else found


def _read(name: str, file: IO[bytes], options: Reading, interpret: Interpret) -> Any:
    refuse_binary_format(name)
    ending, notes = Path(name).suffix.lower(), list[str]()
    if ending in (".parquet", ".pq"):
        return interpret(FrameTable.of(read_parquet(file)), options)
    if ending in (".xlsx", ".xlsm"):
        file, notes = sheet_as_csv(file)
        options = replace(options, sep=",", encoding=None)
    # Degrees need only that names which differ still differ, and escapes see to that.
    errors = "strict" if options.keep_edges else "backslashreplace"
    blocks: Blocks = partial(read_blocks, unpacked(name, file), options.encoding, errors)
    if format_name := graph_format(next(blocks()).text, name):
        return read_graph_file(format_name, (block.text for block in blocks()), options)
    if options.sep and len(options.sep) > 1:  # pandas' fast parser takes one character.
        blocks, options = partial(_with_tabs, blocks, options.sep), replace(options, sep="\t")
    table = text_table(blocks, name, options)
    table.notes += notes
    return interpret(table, options)


def _with_tabs(blocks: Blocks, separator: str) -> Iterator[Block]:
    return (Block(line, text.replace(separator, "\t")) for line, text in blocks())
