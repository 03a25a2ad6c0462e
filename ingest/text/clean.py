"""Removes what is not the author's own prose, in a way that keeps offsets into the original."""

import html
import re

import numpy as np

from ..core.arrays import Array, code_points
from .frequency import zipf_frequencies
from .markup import is_html, markup_spans

STOP = "\x1e"
"""Left where something was cut out that no phrase may cross."""

_GONE = "\x00"
_TAIL = "\x01"  # The rest of an entity, which belongs to the character before it.

_RUN_OF_GONE = re.compile(f"{_GONE}{_GONE}*")  # A first character of its own is searched for quickly.
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});")
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;]{0,30}[A-Za-z]")
_PLACEHOLDER = re.compile(r"<[A-Z][A-Z0-9._-]{0,15}>")  # Or a ticker symbol.
_URL = re.compile(r"://[^\s<>\"\x1e]*")
_BROKEN_WORD = re.compile(r"-(?<=[^\W\d_]-)[ ]?\r?\n[ ]{0,12}(?=([a-z][^\W\d_]{0,40}))")
_CODE_BLOCK = re.compile(r"```[^`]*```")

# Each starts at a line break, which the regex engine can search for quickly.
_MAIL_LINES = re.compile(
    r"""\n(?:
        [ \t]{0,8}(?:[A-Za-z|:#}]{0,3}>|[:}]\ |\|\ (?!.*\|)).*                  # quoted
      | [!-~]{45}[ -~]*+(?=\r?\n[!-~]{45})                                      # encoded data
      | .{0,200}+(?:(?<=writes:|.wrote:)|(?<=writes:.|.wrote:.))(?!.)           # who is quoted
      | (?:In\ article|From:|To:|Cc:|Sent:|Date:|Reply-To:|Message-I[Dd]:)\ .*  # headers
      | (?:--|__)[ \t\r]*(?:\n.*){1,12}\s{0,20}\Z                               # a signature
      | [ \t]*-{2,9}\ ?Original\ Message(?s:.*)                                 # an earlier mail
    )""",
    re.X,
)
_LONGEST_HEAD = 40  # Characters of a word before the hyphen that breaks it.
_WORD_ZIPF = 3  # What is rarer may be only a syllable.


def clean(text: str) -> str:
    """The text without markup, page furniture, URLs, code blocks, quoted replies and signatures."""
    return _RUN_OF_GONE.sub("", _masked(text)).replace(_TAIL, "")


def original_offsets(text: str) -> tuple[Array, Array]:
    """Where each character of `clean(text)` starts and ends in `text`."""
    codes = code_points(_masked(text) + _GONE)
    starts, bounds = np.flatnonzero(codes > ord(_TAIL)), np.flatnonzero(codes != ord(_TAIL))
    return starts, bounds[np.searchsorted(bounds, starts, "right")]


def _masked(text: str) -> str:
    """A text of the same length, with placeholders for the characters to drop."""
    if is_html(text):
        text = _without(text, list(markup_spans(text)))
    if "&" in text:
        text = _ENTITY.sub(_decoded, text)
    if not text.isascii():
        text = _INVISIBLE.sub(_GONE, text)
    if "\x1b" in text:
        text = _TERMINAL_CODE.sub(lambda found: _GONE * len(found[0]), text)
    if "<" in text:
        text = _PLACEHOLDER.sub(_cut, text)
    if "```" in text:
        text = _CODE_BLOCK.sub(_cut, text)
    if "://" in text:
        text = _without_urls(text)
    if "\n" in text:
        text = _MAIL_LINES.sub(_cut, "\n" + text)[1:]
        text = _BROKEN_WORD.sub(_rejoined, text)
    return text


def _cut(found: re.Match[str]) -> str:
    return STOP.rjust(found.end() - found.start(), _GONE)


def _decoded(found: re.Match[str]) -> str:
    return html.unescape(found[0]).ljust(len(found[0]), _TAIL)


def _rejoined(found: re.Match[str]) -> str:
    """The hyphen at a line's end goes from "cap-ture" and stays in "real-time"."""
    zipf, before = (
        zipf_frequencies("en").get,
        found.string[max(found.start() - _LONGEST_HEAD, 0) : found.start()],
    )
    head, tail = re.split(r"[\W\d_]", before)[-1].lower(), found[1]
    is_compound = min(zipf(head, 0), zipf(tail, 0)) > max(zipf(head + tail, 0) + 1, _WORD_ZIPF)
    return ("-" if is_compound else "").ljust(len(found[0]), _GONE)


def _without_urls(text: str) -> str:
    spans = []
    for found in _URL.finditer(text):
        start = found.start()
        while start and text[start - 1].isascii() and text[start - 1].isalpha():
            start -= 1
        spans.append((start, found.end(), True))
    return _without(text, spans)


def _without(text: str, spans: list[tuple[int, int, bool]]) -> str:
    pieces = []
    done = 0
    for start, end, stops in spans:
        if end > start:
            pieces += text[done:start], (STOP if stops else _GONE).rjust(end - start, _GONE)
            done = end
    return "".join(pieces) + text[done:]
