"""A document's source as its owner wrote it, and what the engine's rewriting would do to its numbers."""

import json
import re
from collections.abc import Callable, Collection, Iterator
from decimal import Decimal, InvalidOperation
from typing import Any, Self, TypeVar

import msgspec

from ...mappings import ROOT, Json
from ..connection import dumps

T = TypeVar("T")

_ESCAPES = re.compile(rb"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.IGNORECASE)
_MINUS_ZERO = re.compile(rb"-0(?<=[:,\[\s]-0)[\s,\]}]")
_MEMBERS = msgspec.json.Decoder(dict[str, msgspec.Raw])
# Outside these, Java writes a double with an exponent.
_LEAST_PLAIN, _MOST_PLAIN = 1e-3, 1e7


def decode_verbatim(
    data: bytes, decoder: msgspec.json.Decoder[Any]
) -> tuple[Any, Callable[[msgspec.Raw], bytes]]:
    """The decoded value, and a function to call on each of its `Raw` pieces, in order, for their bytes."""
    try:
        return decoder.decode(data), bytes
    except msgspec.DecodeError:
        # The engine stores half a surrogate pair and msgspec refuses it. A mask of equal length hides it.
        masked = _ESCAPES.sub(lambda match: match[1] or rb"\ufffd", data)
    end = 0

    def unmasked(piece: msgspec.Raw) -> bytes:
        nonlocal end
        end = masked.index(bytes(piece), end) + len(piece)
        return data[end - len(piece) : end]

    return decoder.decode(masked), unmasked


def with_about(raw: bytes, about: Json | None) -> bytes:
    """The source as one line, with our field added at its end."""
    line = raw.replace(b"\n", b" ").replace(b"\r", b" ")
    if about is None:
        return line
    members = line[1:-1].strip()
    return b'{%b%b"%b":%b}' % (members, b"," if members else b"", ROOT.encode(), dumps(about))


def renamed(raw: bytes, old: str, new: str | None) -> bytes:
    """The source with one top-level field renamed, or dropped."""
    members, verbatim = decode_verbatim(raw, _MEMBERS)
    pairs = [(new if name == old else name, verbatim(value)) for name, value in members.items()]
    return b"{%b}" % b",".join(b"%b:%b" % (dumps(name), value) for name, value in pairs if name is not None)


class Respelled(float):
    """A number that an update would write back differently: the engine keeps its value, at best."""

    literal: str

    @classmethod
    def of(cls, literal: str) -> Self:
        number = cls(literal)
        number.literal = literal
        return number

    @property
    def loses_value(self) -> bool:
        try:
            return Decimal(self.literal) != Decimal(float.__repr__(self))
        except InvalidOperation:
            return True


class SourceParser:
    """Parses sources one at a time. Only a source that holds a doubtful number is looked at twice."""

    def __init__(self) -> None:
        self._decoder = msgspec.json.Decoder(float_hook=self._decimal)
        self._doubtful = False

    def parse(self, raw: bytes) -> tuple[Json, list[tuple[str, Respelled]]]:
        """The source, and its respelled numbers with their paths. Raises `ValueError`."""
        self._doubtful = False
        try:
            source = self._decoder.decode(raw)
        except (msgspec.DecodeError, UnicodeError):
            source = json.loads(raw, parse_float=self._decimal)
        spelled = source
        # msgspec has no hook for integers, of which only this one can be spelled in two ways.
        if _MINUS_ZERO.search(raw):
            spelled, self._doubtful = json.loads(raw, parse_float=self._decimal, parse_int=_integer), True
        return source, list(_values(spelled, "", Respelled)) if self._doubtful else []

    def _decimal(self, literal: str) -> float:
        value = float(literal)
        if literal == _as_java_writes(value):
            return value
        self._doubtful = True
        return Respelled.of(literal)


def is_harmed(path: str, number: Respelled, numeric_paths: Collection[str]) -> bool:
    """1.10 and 1.1 are one value only to a numeric field. To any other reader they may be two strings."""
    return _is_owners(path) and (number.loses_value or not _is_numeric(path, numeric_paths))


def holds_decimal(source: Json, numeric_paths: Collection[str]) -> bool:
    """Whether any decimal is outside the numeric fields. For a source whose first spelling cannot be seen."""
    paths = (path for path, _ in _values(source, "", float))
    return any(_is_owners(path) and not _is_numeric(path, numeric_paths) for path in paths)


def _is_owners(path: str) -> bool:
    return path.partition(".")[0] != ROOT


def _is_numeric(path: str, numeric_paths: Collection[str]) -> bool:
    parts = path.split(".")
    return any(".".join(parts[:n]) in numeric_paths for n in range(1, len(parts) + 1))


def _integer(literal: str) -> Respelled | None:
    return Respelled.of(literal) if literal == "-0" else None


def _as_java_writes(value: float) -> str:
    if value == 0 or _LEAST_PLAIN <= abs(value) < _MOST_PLAIN:
        return repr(value)
    digits, _, exponent = f"{Decimal(repr(value)).normalize():E}".partition("E")
    return f"{digits if '.' in digits else digits + '.0'}E{exponent.lstrip('+')}"


def _values(value: object, path: str, kind: type[T]) -> Iterator[tuple[str, T]]:
    if isinstance(value, kind):
        yield path, value
    elif isinstance(value, list):
        for item in value:
            yield from _values(item, path, kind)
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from _values(item, f"{path}.{name}" if path else name, kind)
