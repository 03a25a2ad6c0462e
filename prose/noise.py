"""What stands in a text of any format without being words: addresses, placeholders and encoded data."""

import re
from collections.abc import Iterator

from .edits import STOP, Edit

# Chinese and Japanese go on after an address with no space.
_URL = re.compile(rf"://[^\s<>\"|{STOP}\u2e80-\uffef]*")
_LONGEST_SCHEME = 12
# What anonymising leaves, and a quoted tag with its settings.
PLACEHOLDER = re.compile(r"""<(?:[A-Z][A-Z0-9._-]{0,15}|[a-zA-Z]+(?: [\w-]+="[^"<>]*")+ ?/?)>""")
RETWEET = re.compile(r"RT(?<!\wRT)(?=:? ?@\w)")
ENCODED_LINES = re.compile(r"\n[!-~]{45}[!-~]*+[ -`]*+(?=\r?\n[!-~]{45})")


def url_edits(text: str) -> Iterator[Edit]:
    for found in _URL.finditer(text):
        start = found.start()
        earliest = max(start - _LONGEST_SCHEME, 0)
        while start > earliest and text[start - 1].isascii() and text[start - 1].isalpha():
            start -= 1
        yield start, found.end(), STOP
