"""Errors and notes that carry the options they name, so that a command can spell them as flags."""

from collections.abc import Callable
from typing import NamedTuple, Self


class Option(NamedTuple):
    """A keyword argument, with or without a value."""

    name: str
    value: object = None

    def __str__(self) -> str:
        return self.name if self.value is None else f"{self.name}={self.value!r}"


Spelling = Callable[[Option], str]


class Message(str):
    """Text joined from words, options, and other messages or errors."""

    parts: tuple[object, ...]

    def __new__(cls, *parts: object) -> Self:
        message = super().__new__(cls, "".join(map(str, parts)))
        message.parts = tuple(map(text_of, parts))
        return message


def refusal(*parts: object) -> ValueError:
    """Return the error for bad input, whose message is joined from these parts."""
    return ValueError(Message(*parts))


def text_of(part: object) -> object:
    """Return the message of an error or warning, with its options; anything else as it is."""
    if not isinstance(part, Exception):
        return part
    return part.args[0] if part.args and isinstance(part.args[0], Message) else str(part)


def spelled(text: object, spell: Spelling) -> str:
    """Return a message, or that of an error, with each option spelled in another way."""
    text = text_of(text)
    if isinstance(text, Message):
        return "".join(spelled(part, spell) for part in text.parts)
    return spell(text) if isinstance(text, Option) else str(text)
