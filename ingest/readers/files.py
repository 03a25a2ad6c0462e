"""Finds files and opens them as text, whatever their compression, encoding and line ends."""

import codecs
import gzip
import io
import math
import os
import sys
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...mappings.limits import DOCUMENT_CHARACTERS, EXPANSION, WHOLE_FILE_BYTES
from ...progress import Progress

StrPath = str | os.PathLike[str]
Paths = StrPath | Iterable[StrPath]

TOO_LONG = f"over the limit of {DOCUMENT_CHARACTERS:,} characters a document. Split it into parts."
_BLOCK = 1 << 20
_HEAD_BYTES = 1 << 16
_PLACES_SHOWN = 3


class NotTextError(InputError):
    """The file is binary, or in a format that is not read. In a folder, it is skipped."""


class DamagedError(InputError):
    """The library for the file's format could not read it."""


class NoTextError(NotTextError):
    """The file is sound, but holds only pictures."""


@dataclass(frozen=True)
class File:
    """One input file, or standard input for the path `-`."""

    path: Path
    progress: Progress
    folder: Path | None = None
    """The folder that the user named, if the file was found in one."""

    def __str__(self) -> str:
        return "standard input" if self.is_stdin else _readable(self.path)

    @property
    def is_stdin(self) -> bool:
        return str(self.path) == "-"

    @property
    def name(self) -> str:
        """Its path within the folder that was named, which stays the same when that folder moves."""
        return _readable(self.path.relative_to(self.folder or self.path.parent).as_posix())

    @property
    def suffix(self) -> str:
        return Path(self.path.name.lower().removesuffix(".gz")).suffix

    @property
    def is_seekable(self) -> bool:
        """Whether a library can be given its path."""
        return not self.is_stdin and self.path.is_file() and self.path.suffix.lower() != ".gz"

    def head(self) -> bytes:
        """The first bytes, where they can be seen without using them up."""
        if self.is_stdin:
            return sys.stdin.buffer.peek() if isinstance(sys.stdin.buffer, io.BufferedReader) else b""
        return next(self.byte_blocks(), b"")[:_HEAD_BYTES] if self.path.is_file() else b""

    def place(self, line: int) -> str:
        return f"{self}, line {line}"

    def blocks(self, most_bytes: float = math.inf) -> Iterator[str]:
        """The text in pieces, with every line end as a line feed."""
        # ASCII says nothing of the encoding, so that is chosen at the first block with anything else.
        decoder: codecs.IncrementalDecoder | None = None
        line_ends = io.IncrementalNewlineDecoder(None, translate=True)
        line = 1
        try:
            for data in self.byte_blocks(most_bytes):
                if not decoder and (not data.isascii() or b"\0" in data):
                    decoder = self._decoder(data)
                text = line_ends.decode(decoder.decode(data) if decoder else data.decode())
                line += text.count("\n")
                yield text
            yield line_ends.decode(decoder.decode(b"", True) if decoder else "", True)
        except UnicodeDecodeError as error:
            line += error.object.count(b"\n", 0, error.start)
            raise NotTextError(
                f"{self.place(line)}: not {error.encoding} text. If it is text, save it as UTF-8."
            ) from None

    def text(self) -> str:
        """All the text, for a format that cannot be streamed."""
        return "".join(self.blocks(WHOLE_FILE_BYTES))

    def content(self) -> bytes:
        return b"".join(self.byte_blocks(WHOLE_FILE_BYTES))

    def zip_content(self) -> bytes:
        """The content of a format that is a zip archive inside, if that is within the limits."""
        content = self.content()
        parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
        self.check_size(len(content), sum(part.file_size for part in parts))
        return content

    @contextmanager
    def explaining(self, kind: str, remedy: str, place: str = "") -> Iterator[None]:
        """A damaged file fails in any layer of a library's parser, each in its own way."""
        try:
            yield
        except InputError:
            raise
        except Exception as error:
            cause = str(error.__cause__ or error).rstrip(".")
            raise DamagedError(f"{place or self}: not a readable {kind} ({cause}). {remedy}") from None

    def check_size(self, packed: int, unpacked: int, most_bytes: float = WHOLE_FILE_BYTES) -> None:
        if unpacked > max(DOCUMENT_CHARACTERS, packed * EXPANSION):
            raise InputError(
                f"{self}: unpacks to over {EXPANSION} times its size, which is past the limit. "
                "If you trust it, give its content unpacked."
            )
        if unpacked > most_bytes:
            raise InputError(
                f"{self}: over the limit of {most_bytes:,} bytes for its format. "
                "Split it, or give a table as CSV."
            )

    def _decoder(self, data: bytes) -> codecs.IncrementalDecoder:
        encoding = encoding_of(data)
        if not encoding.lower().startswith("utf"):
            self.progress.note(f"Reading {self} as {encoding}. If letters look wrong, save it as UTF-8.")
        return codecs.getincrementaldecoder(encoding)()

    def byte_blocks(self, most_bytes: float = math.inf) -> Iterator[bytes]:
        with self._opened() as raw:
            packed = _Counted(raw)
            stream = io.BufferedReader(packed)
            if stream.peek(2).startswith(b"\x1f\x8b"):
                stream = gzip.GzipFile(fileobj=stream)
            size = 0
            while data := stream.read(_BLOCK) + stream.readline(_BLOCK):
                size += len(data)
                self.check_size(packed.count, size, most_bytes)
                yield data

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        try:
            with nullcontext(sys.stdin.buffer) if self.is_stdin else self.path.open("rb") as raw:
                yield raw
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"{self}: damaged or cut short ({error}). Copy or download it again.") from None
        except OSError as error:
            raise InputError(f"Cannot read {self}: {error.strerror}. Check the path.") from None


class Cases:
    """The places that share a fault, to report in one line."""

    def __init__(self, fault: str) -> None:
        self.fault = fault
        self.places: list[str] = []
        self.count = 0

    def add(self, place: str) -> None:
        self.count += 1
        if self.count <= _PLACES_SHOWN:
            self.places.append(place)

    def report(self, progress: Progress) -> None:
        for place in self.places:
            progress.note(f"{place}: {self.fault}")
        if self.count > _PLACES_SHOWN:
            progress.note(f"The same goes for {self.count - _PLACES_SHOWN:,} more.")


class _Counted(io.RawIOBase):
    """Counts the bytes read, since a pipe cannot tell its position."""

    def __init__(self, raw: io.BufferedIOBase) -> None:
        self.raw = raw
        self.count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self.raw.readinto(buffer)
        self.count += size
        return size


def encoding_of(data: bytes) -> str:
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    return (
        chardet.detect(data, encoding_era=era, max_bytes=len(data), prefer_superset=True)["encoding"]
        or "utf-8"
    )


def lines(file: File, blocks: Iterable[str]) -> Iterator[str]:
    """Each line, with its end."""

    def whole_lines() -> Iterator[str]:
        rest, line = "", 1
        for block in blocks:
            if len(rest) + len(block.partition("\n")[0]) > DOCUMENT_CHARACTERS:
                raise InputError(f"{file.place(line)}: {TOO_LONG}")
            line += block.count("\n")
            complete, end, rest = (rest + block).rpartition("\n")
            yield complete + end
        yield rest

    return chain.from_iterable(map(io.StringIO, whole_lines()))


def find_files(paths: Paths, progress: Progress) -> list[File]:
    """The files named and those in the folders named, in an order that is the same on any system."""
    found: list[File] = []
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        file = File(path, progress)
        if not file.is_stdin and not os.path.exists(path):
            raise InputError(f"There is no file or folder {file}. Check the path.")
        is_folder = not file.is_stdin and path.is_dir()
        found += (File(inner, progress, path) for inner in _walk(path, progress)) if is_folder else [file]
    return found


def _walk(folder: Path, progress: Progress) -> Iterator[Path]:
    try:
        entries = sorted(folder.iterdir(), key=lambda path: path.name)
    except OSError as error:
        raise InputError(
            f"Cannot list {_readable(folder)}: {error.strerror}. Check its permissions."
        ) from None
    for path in entries:
        if path.name.startswith((".", "~$")):
            progress.note(f"Skipped {_readable(path)}: hidden.")
        elif path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink():
            yield from _walk(path, progress)
        else:
            progress.note(f"Skipped {_readable(path)}: a link or a special file.")


def _readable(path: StrPath) -> str:
    """A file's name may hold bytes that are not text."""
    return os.fsencode(path).decode(errors="backslashreplace")
