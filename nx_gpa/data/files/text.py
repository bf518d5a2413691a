"""A file as blocks of whole lines."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple, TextIO

from nx_gpa.support.messages import Message, Option, refusal

MAX_LINE = 2**20
# The layout is found from the first block, so that one is read twice.
FIRST_BLOCK = 2**17
BLOCK = 2**22
_ENCODING_CURE = Message("pass its ", Option("encoding"), ", such as cp1252 or utf-16")
DAMAGED = (OSError, EOFError, zlib.error, lzma.LZMAError)
_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


class Block(NamedTuple):
    """Whole lines, and the number of the first."""

    line: int
    text: str

    def line_at(self, position: int) -> int:
        """Return the number of the line that holds a character."""
        return self.line + self.text.count("\n", 0, position)


# Yields a file anew at each call.
Blocks = Callable[[], Iterator[Block]]


def unpacked(name: str, file: IO[bytes]) -> IO[bytes]:
    """Return the bytes of a file that its name says is compressed, or else the file itself."""
    unpack = _OPENERS.get(Path(name).suffix.lower())
    return unpack(file) if unpack else file


def read_blocks(file: IO[bytes], encoding: str | None, errors: str) -> Iterator[Block]:
    """Yield at least one block, from the start of a file, which stays open."""
    file.seek(0)
    stream = io.TextIOWrapper(file, encoding or "utf-8", errors)
    try:
        yield from _blocks(stream)
    except UnicodeError as error:
        raise refusal(
            f"the file is not {encoding or 'UTF-8'} text ({error}); ", _ENCODING_CURE
        ) from None
    finally:
        if not stream.closed:
            stream.detach()


def _blocks(stream: TextIO) -> Iterator[Block]:
    line, text = 1, stream.read(FIRST_BLOCK).removeprefix("\N{ZERO WIDTH NO-BREAK SPACE}")
    while True:
        text += stream.readline(MAX_LINE + 1)
        if '"' in text and text.count('"') % 2:
            text += _rest_of_quote(stream)
        yield Block(line, text)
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


def checked(block: Block) -> Block:
    """Refuse a block that is no table's: one that is binary, or has an endless line."""
    text = block.text
    if (at := text.find("\0")) >= 0:
        raise refusal(
            f"line {block.line_at(at)} holds a NUL byte, as UTF-16, workbooks and compressed files "
            "do; end its name in the right way, such as .xlsx or .gz, or ",
            _ENCODING_CURE,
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
    return block
