"""Streams the values of JSON Lines, of a JSON array, or of indented objects that follow one another."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ...errors import InputError
from ...mappings.limits import DOCUMENT_CHARACTERS, NESTING
from .files import TOO_LONG, File

_SPACE = re.compile(r"[\s\ufeff]*")
_SURROGATE = re.compile("[\ud800-\udfff]")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_TOO_DEEP = f"nested deeper than the limit of {NESTING} levels. Flatten it."
_DECODER = json.JSONDecoder()


def json_values(file: File, blocks: Iterable[str]) -> Iterator[tuple[int, Any]]:
    """Each value with the line where it starts. An outermost array gives its items."""
    cursor = _Cursor(file, iter(blocks))
    while cursor.peek():
        if not cursor.skip("["):
            yield cursor.line, cursor.value()
            cursor.skip(",")
            continue
        opened = cursor.line
        while not cursor.skip("]"):
            if not cursor.peek():
                raise cursor.error(f"the array of line {opened} never ends. Is the file cut short?")
            yield cursor.line, cursor.value()
            cursor.skip(",")


class _Cursor:
    """A position in text that arrives in blocks, so that only the current value need fit in memory."""

    def __init__(self, file: File, blocks: Iterator[str]) -> None:
        self.file = file
        self.blocks = blocks
        self.text = ""
        self.at = 0
        self.line = 1
        self.has_surrogates = False

    def peek(self) -> str:
        """The next character that is not a space, or nothing at the end."""
        while True:
            if space := _SPACE.match(self.text, self.at):
                self._move(space.end())
            if self.at < len(self.text) or not self._extend():
                return self.text[self.at : self.at + 1]

    def skip(self, character: str) -> bool:
        found = self.peek() == character
        self.at += found
        return found

    def value(self) -> Any:
        try:
            value, end = self._decode()
            value = self._storable(value, 1)
        except RecursionError:
            raise self.error(_TOO_DEEP) from None
        except json.JSONDecodeError as error:
            start = self.line
            self._move(error.pos)
            within = f" in the record of line {start}" if start < self.line else ""
            cause = error.msg.lower().removesuffix(" at").removesuffix(" starting")
            raise self.error(f"not valid JSON{within} ({cause}). Mend or remove that record.") from None
        except ValueError:
            raise self.error("a number has too many digits. Put it in quotes.") from None
        if end - self.at > DOCUMENT_CHARACTERS:
            raise self.error(TOO_LONG)
        self._move(end)
        return value

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.file.place(self.line)}: {cause}")

    def _decode(self) -> tuple[Any, int]:
        while True:
            try:
                return _DECODER.raw_decode(self.text, self.at)
            except json.JSONDecodeError as error:
                at_end = error.msg.startswith("Unterminated") or error.pos > len(self.text) - len("-Infinity")
                if at_end and len(self.text) - self.at > DOCUMENT_CHARACTERS:
                    raise self.error(TOO_LONG) from None
                if not (at_end and self._extend()):
                    raise

    def _extend(self) -> bool:
        """At least doubles the unread text, so that a long value is not parsed once for every block."""
        parts = [self.text[self.at :]]
        wanted = min(len(parts[0]), DOCUMENT_CHARACTERS - len(parts[0]))
        for block in filter(None, self.blocks):
            parts.append(block)
            wanted -= len(block)
            if wanted < 0:
                break
        if len(parts) > 1:
            self.text, self.at = "".join(parts), 0
            self.has_surrogates = bool(_SURROGATE_ESCAPE.search(self.text))
        return len(parts) > 1

    def _move(self, to: int) -> None:
        self.line += self.text.count("\n", self.at, to)
        self.at = to

    def _storable(self, value: Any, depth: int) -> Any:
        """Without what Python writes but an engine refuses: NaN, half an emoji, an integer past 64 bits."""
        if isinstance(value, str):
            return _SURROGATE.sub("\ufffd", value) if self.has_surrogates and not value.isascii() else value
        if isinstance(value, float):
            return value if math.isfinite(value) else None
        if isinstance(value, int):
            return value if value.bit_length() < 64 else str(value)
        if value is None:
            return None
        if depth > NESTING:
            raise self.error(_TOO_DEEP)
        if isinstance(value, list):
            return [self._storable(item, depth + 1) for item in value]
        return {self._storable(key, depth): self._storable(item, depth + 1) for key, item in value.items()}
