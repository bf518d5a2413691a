"""A file as blocks of whole lines."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple, TextIO

MAX_LINE = 2**20
BLOCK = 2**22
DAMAGED = (OSError, EOFError, zlib.error, lzma.LZMAError)
_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


class Block(NamedTuple):
    """Whole lines, and the number of the first."""

    line: int
    text: str

    def line_at(self, position: int) -> int:
        """Return the number of the line that holds a character."""
        return self.line + self.text.count("\n", 0, position)


def open_text(name: str, file: IO[bytes]) -> TextIO:
    """Read a file as UTF-8. Other bytes become escapes, so names that differ still differ."""
    if unpack := _OPENERS.get(Path(name).suffix.lower()):
        file = unpack(file)
    return io.TextIOWrapper(file, encoding="utf-8-sig", errors="backslashreplace")


def blocks(stream: TextIO, head: str) -> Iterator[Block]:
    """Yield at least one block, starting with the `head` that was already read."""
    line, text = 1, head + stream.read(BLOCK)
    while True:
        text += stream.readline(MAX_LINE + 1)
        if '"' in text and text.count('"') % 2:
            text += _rest_of_quote(stream)
        block = Block(line, text)
        _check(block)
        yield block
        line += text.count("\n")
        if not (text := stream.read(BLOCK)):
            return


def _rest_of_quote(stream: TextIO) -> str:
    """Read on to the end of a quoted cell that holds line breaks."""
    lines, size = [], 0
    while size < MAX_LINE and (line := stream.readline(MAX_LINE + 1)):
        lines.append(line)
        size += len(line)
        if line.count('"') % 2:
            break
    return "".join(lines)


def _check(block: Block) -> None:
    text = block.text
    if (at := text.find("\0")) >= 0:
        raise ValueError(
            f"line {block.line_at(at)} holds a NUL byte, as workbooks and UTF-16 do; "
            "save it as UTF-8 text or CSV"
        )
    start = 0
    while len(text) - start > MAX_LINE:
        end = text.rfind("\n", start, start + MAX_LINE + 1)
        if end < 0:
            raise ValueError(
                f"line {block.line_at(start)} is longer than {MAX_LINE:,} characters; "
                "put one edge or degree on each line"
            )
        start = end + 1
