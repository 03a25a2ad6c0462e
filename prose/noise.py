"""What stands in a text of any format without being words: addresses, placeholders and encoded data."""

import re
from collections.abc import Iterator

from .edits import STOP, Edit, OffsetMap, substituted
from .hyphens import Frequencies

# Chinese and Japanese go on after an address with no space.
_URL = re.compile(rf"://[^\s<>\"|{STOP}\u2e80-\uffef]*")
_LONGEST_SCHEME = 12
_BRACKETED = re.compile(
    r"""<(?:([A-Z]{1,20})(_?\d{1,4}|(?:[_-][A-Z0-9]{1,20}){1,4})?"""
    r"""|[a-zA-Z]+(?: [\w-]+="[^"<>]*")+ ?/?)>"""
)
_KNOWN_WORD = 2.5
SHARES = re.compile(r"@(?:(?<=[Rr][Tt].)|(?<=[Rr][Tt][\s:].)|(?<=[Rr][Tt][\s:]\s.))")
RETWEET = re.compile(r"[Rr](?<!\w.)(?:[Tt](?=:?\s{0,2}@\w)|(?<!..)T(?=: | \w{1,15}: ))", re.DOTALL)
# Not before a word in capitals or a hyphen: "please RT-PCR it".
ASKS_TO_SHARE = re.compile(r"\b(?i:please|pls|plz) RT\b(?!-| [A-Z]{2})")
_REPLY_MARK = r"(?:R[Ee]|F[Ww][Dd]?|AW|WG|TR|RV|SV|Antw) ?:"
# Before a mail's subject. The commonest, "Re:" alone, is no keyphrase in any language and needs no rule.
_REPLY_MARKS = rf"(?!Re: (?!{_REPLY_MARK}))(?:{_REPLY_MARK} ?)++"
REPLY_MARKS, REPLY_LINE = re.compile(_REPLY_MARKS), re.compile(rf"\n{_REPLY_MARKS}")
ENCODED_LINES = re.compile(r"\n[!-~]{45}[!-~]*+[ -`]*+(?=\r?\n[!-~]{45})")
_LOWER_CASE_RUN = re.compile(r"[a-z]{4,}")


def unless_words(line: re.Match[str]) -> str:
    """A row of a table or of a stack trace may have no spaces either."""
    if line[0].isupper():
        return STOP
    return line[0] if 2 * sum(map(len, _LOWER_CASE_RUN.findall(line[0]))) > len(line[0]) else STOP


def without_placeholders(text: str, frequencies: Frequencies, offsets: OffsetMap | None) -> str:
    """Drops what anonymising leaves, such as <NAME> and <PERSON_1>, and a quoted tag with its settings."""

    def left(found: re.Match[str]) -> str:
        word, suffix = found.groups()
        return STOP if not word or suffix or _names_a_kind(word.lower(), frequencies) else found[0]

    return substituted(text, _BRACKETED, left, offsets)


def _names_a_kind(word: str, frequencies: Frequencies) -> bool:
    """NAME and URL have a plural, and REDACTED is a participle. HIV and IBM are one of a kind."""
    plural = re.sub(r"(?<=[^aeiou])y\Z", "ie", word) + ("es" if word.endswith(("s", "x", "h")) else "s")
    forms = (word,) if word.endswith("ed") else (word, plural)
    return all(frequencies.get(form, 0) > _KNOWN_WORD for form in forms)


def url_edits(text: str) -> Iterator[Edit]:
    for found in _URL.finditer(text):
        start = found.start()
        earliest = max(start - _LONGEST_SCHEME, 0)
        while start > earliest and text[start - 1].isascii() and text[start - 1].isalpha():
            start -= 1
        yield start, found.end(), STOP
