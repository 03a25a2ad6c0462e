"""What stands in a text of any format without being words: addresses, placeholders and encoded data."""

import re
from collections.abc import Iterator

from .edits import STOP, Edit, History, substituted
from .hyphens import Frequencies

# Chinese and Japanese go on after an address with no space.
_URL = re.compile(rf"://[^\s<>\"|{STOP}\u2e80-\uffef]*")
_LONGEST_SCHEME = 12
_BRACKETED = re.compile(
    r"""<(?:([A-Z]{1,20})(_?\d{1,4}|(?:[_-][A-Z0-9]{1,20}){1,4})?"""
    r"""|[a-zA-Z]+(?: [\w-]+="[^"<>]*")+ ?/?)>"""
)
_KNOWN_WORD = 2.5
RETWEET = re.compile(r"\b(?:RT|rt)(?=:? ?@\w)")
ENCODED_LINES = re.compile(r"\n[!-~]{45}[!-~]*+[ -`]*+(?=\r?\n[!-~]{45})")


def without_placeholders(text: str, frequencies: Frequencies, history: History | None) -> str:
    """Drops what anonymising leaves, such as <NAME> and <PERSON_1>, and a quoted tag with its settings."""

    def left(found: re.Match[str]) -> str:
        word, suffix = found.groups()
        return STOP if not word or suffix or frequencies.get(word.lower(), 0) > _KNOWN_WORD else found[0]

    return substituted(text, _BRACKETED, left, history)


def url_edits(text: str) -> Iterator[Edit]:
    for found in _URL.finditer(text):
        start = found.start()
        earliest = max(start - _LONGEST_SCHEME, 0)
        while start > earliest and text[start - 1].isascii() and text[start - 1].isalpha():
            start -= 1
        yield start, found.end(), STOP
