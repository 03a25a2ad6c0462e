"""Saved mail: one message in an .eml file, or many in an mbox."""

import email
import email.policy
import re
from collections.abc import Iterator
from contextlib import suppress
from email.utils import getaddresses, parsedate_to_datetime
from itertools import chain, pairwise
from typing import Any

from ...errors import InputError
from ...mappings import Json
from ...mappings.limits import DOCUMENT_CHARACTERS, WHOLE_FILE_BYTES
from .files import TOO_LONG, File, NotTextError, encoding_of
from .pages import html_page

# A sentence may begin a line with "From" too, but has no time after it and no header under it.
_SEPARATOR = re.compile(rb"From (?:\S++ .{0,40}\d:\d\d.{0,30}\d{4}.{0,20}|-|\S*@\S*+|MAILER-DAEMON)?\s*\Z")
_HEADER = re.compile(rb"[\w-]++:")
_FLOWED_BREAK = re.compile(r"(?<!^--) \n(?=[^>\n])", re.MULTILINE)
# Mail programs write Windows' quotation marks under this name, as browsers expect.
_MEANT_ENCODINGS = {"iso-8859-1": "cp1252"}
_LEAST_PLAIN_SHARE = 0.3
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
_HEADERS = re.compile(rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*){3,}")
_SENDER = re.compile(rb"^From: .*@", re.MULTILINE | re.IGNORECASE)


def mail_suffix(head: bytes) -> str | None:
    """Mail programs keep their files with no extension."""
    first, _, rest = head.partition(b"\n")
    if _SEPARATOR.match(first) and _HEADERS.match(rest):
        return ".mbox"
    return ".eml" if (headers := _HEADERS.match(head)) and _SENDER.search(headers[0]) else None


def read_message(file: File) -> Json:
    source = _source(file, str(file), file.content().removeprefix(b"\xef\xbb\xbf").lstrip())
    _note_attachments(file, len(source.get("attachments", ())))
    return source


def read_mailbox(file: File) -> Iterator[tuple[str, Json]]:
    """Each message's place and fields. It is streamed, which the standard library's `mailbox` cannot do."""
    attachments = 0
    for line, content in _messages(file):
        source = _source(file, file.place(line), _ESCAPED_FROM.sub(rb"\1", content))
        attachments += len(source.get("attachments", ()))
        yield file.place(line), source
    _note_attachments(file, attachments)


def _messages(file: File) -> Iterator[tuple[int, bytes]]:
    start, content = 0, bytearray()
    lines = (line for block in file.byte_blocks() for line in block.splitlines(keepends=True))
    for number, (line, below) in enumerate(pairwise(chain(lines, [b""])), 1):
        if line.startswith(b"From ") and _SEPARATOR.match(line) and (not start or _HEADER.match(below)):
            if content.strip():
                yield start, bytes(content)
            start, content = number, bytearray()
        elif start:
            content += line
            if len(content) > WHOLE_FILE_BYTES:
                raise InputError(
                    f"{file.place(start)}: over the limit of {WHOLE_FILE_BYTES:,} bytes a message."
                )
        elif line.strip():
            raise NotTextError(f'{file}: not an mbox, which begins with "From ". Name a single mail .eml.')
    if content.strip():
        yield start, bytes(content)


def _source(file: File, place: str, content: bytes) -> Json:
    with file.explaining("mail", "Save it again from the mail program.", place):
        message = email.message_from_bytes(content, policy=email.policy.default)
        if not message.keys():
            raise NotTextError(f"{place}: not a mail, which begins with headers. Name a plain text .txt.")
        texts, attachments = [], []
        for part in _parts(message):
            if part.get_content_type() == "message/rfc822":
                texts.append(_decoded(_spelled(str(part.get_payload(0).get("subject", "")))))
            elif _is_text(part) and not part.is_attachment():
                texts.append(_text(part))
            elif name := part.get_filename():
                attachments.append(_spelled(name))
        # The library's parsers for addresses and dates fail on much that mail programs write.
        headers = [(name.lower(), _spelled(str(value))) for name, value in message.raw_items()]
        raw = dict(headers)
        source: Json = {
            **{
                role: [one for name, value in headers if name == role for one in _addresses(value)]
                for role in ("from", "to", "cc")
            },
            "message_id": raw.get("message-id", "").strip("<> \r\n"),
            "labels": [one.strip() for one in _decoded(raw.get("x-gmail-labels", "")).split(",") if one],
            "attachments": attachments,
        }
        with suppress(ValueError, OverflowError):
            source["date"] = parsedate_to_datetime(raw.get("date", "")).isoformat()
        title, text = _decoded(raw.get("subject", "")), "\n\n".join(filter(None, texts))
    if len(text) > DOCUMENT_CHARACTERS:
        raise InputError(f"{place}: {TOO_LONG}")
    return {"title": title, "text": text} | {name: value for name, value in source.items() if value}


def _parts(part: Any) -> Iterator[Any]:
    """The parts that hold content, and each forwarded mail followed by its own."""
    if not part.is_multipart() or part.get_content_type() == "message/rfc822":
        yield part
    inner = part.get_payload() if part.is_multipart() else []
    if part.get_content_type() == "multipart/alternative":
        yield from _alternative(inner)
        return
    for one in inner:
        yield from _parts(one)


def _alternative(versions: list[Any]) -> list[Any]:
    """The first, which is the plainest, unless it only says where to read the mail."""
    parts = [list(_parts(version)) for version in versions]
    lengths = [sum(len(_text(part)) for part in version if _is_text(part)) for version in parts]
    least = _LEAST_PLAIN_SHARE * max(lengths, default=0)
    return next((version for version, length in zip(parts, lengths, strict=True) if length >= least), [])


def _is_text(part: Any) -> bool:
    """A mail whose boundaries are missing has no parts, and is all text."""
    is_unparted = part.get_content_maintype() == "multipart"
    return is_unparted or part.get_content_type() in ("text/plain", "text/html")


def _text(part: Any) -> str:
    content = part.get_payload(decode=True) or b""
    try:
        declared: str = part.get_content_charset("utf-8")
        text = content.decode(_MEANT_ENCODINGS.get(declared, declared))
    except (LookupError, ValueError):  # The declared encoding is unknown or untrue.
        text = content.decode(encoding_of(content), "replace")
    text = text.replace("\r\n", "\n")
    if str(part.get_param("delsp")).lower() == "yes":  # Lines are wrapped inside words too.
        text = _FLOWED_BREAK.sub("", text)
    return html_page(text)[1] if part.get_content_subtype() == "html" else text.strip()


def _spelled(header: str) -> str:
    """The parser keeps bytes that are not ASCII as surrogates."""
    content = header.encode(errors="surrogateescape")
    return header if header.isascii() else content.decode(encoding_of(content), "replace")


def _decoded(header: str) -> str:
    return " ".join(email.policy.default.header_factory("subject", " ".join(header.split())).split())


def _addresses(header: str) -> list[str]:
    pairs = getaddresses([" ".join(header.split())])
    return [f"{_decoded(name)} <{address}>" if name else address for name, address in pairs if address]


def _note_attachments(file: File, count: int) -> None:
    if count:
        file.progress.note(f"{file}: attachments are not read ({count:,}). Save them as files to load them.")
