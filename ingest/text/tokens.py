"""Splits a whole batch of text into words and runs of punctuation with array operations."""

import re
import sys
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...prose.edits import STOP
from ..core.arrays import Array, Groups, code_points, ranges

_SPACE, _NEWLINE, _STOP, _LOWER, _UPPER, _DIGIT = range(6)
_HYPHEN, _DOT, _COMMA, _APOSTROPHE, _SLASH, _UNDERSCORE, _PLUS, _BRACKET, _SYMBOL, _UNSEEN = range(6, 16)
_GAP, _WORD, _PUNCTUATION, _CLITIC = range(4)

_NAMED = {
    "\n\u2028\x85": _NEWLINE,
    STOP + "\t\f\u2029": _STOP,
    "-\u2010\u2011": _HYPHEN,
    ".": _DOT,
    ",": _COMMA,
    "'’": _APOSTROPHE,
    "/&": _SLASH,
    "_": _UNDERSCORE,
    "+#": _PLUS,
    "([": _BRACKET,
}
# Filled in as characters are met: classifying all of Unicode would slow every start.
_KINDS = np.full(sys.maxunicode + 1, _UNSEEN, np.uint8)

_LETTERS = [_LOWER, _UPPER]
_ALPHANUMERIC = [_LOWER, _UPPER, _DIGIT]
_INSIDE_WORD = np.zeros((_UNSEEN,) * 3, bool)
for _before, _mark, _after in (
    (_ALPHANUMERIC, [_HYPHEN, _UNDERSCORE], _ALPHANUMERIC),  # IL-6
    ([_DIGIT], [_DOT, _COMMA], [_DIGIT]),  # 1,000.5
    (_ALPHANUMERIC, [_DOT], [_LOWER]),  # Node.js
    ([_UPPER], [_DOT], [_UPPER, _DIGIT]),  # U.S, X.25
    (_LETTERS, [_APOSTROPHE], _LETTERS),  # O'Brien
    ([_UPPER, _DIGIT], [_SLASH], [_UPPER, _DIGIT]),  # TCP/IP, R&D
    (
        [*_ALPHANUMERIC, _PLUS],
        [_PLUS],
        [_SPACE, _NEWLINE, _STOP, _DOT, _COMMA, _PLUS, _BRACKET, _SYMBOL],
    ),  # C++
):
    _INSIDE_WORD[np.ix_(_before, _mark, _after)] = True

# Marks that belong to a word only in a wider setting: what must stand round one, and the pattern from it on.
_SETTINGS = [
    ([_SPACE, _NEWLINE, _STOP, _BRACKET], _DOT, r"\.(?=[A-Z]{2}|[a-z]{2}|[A-Z][a-z]{2}\b)"),  # .NET
    (
        _ALPHANUMERIC,
        _BRACKET,
        r"[(\[](?!\d+[)\]]|[A-Z]{3}|s\))[\w,.'+-]{1,24}[)\]](?:-(?=\w)|(?=\w))",
    ),  # benzo[a]pyrene
    (_LETTERS, _BRACKET, r"\((?:I{1,3}|IV|VI{0,3})\)"),  # iron(III) oxide
    ([_HYPHEN], _BRACKET, r"(?<=\w-)[(\[][\w,.'+-]{1,24}[)\]](?:-(?=\w)|(?=\w))"),  # 2-(methylamino)ethanol
    ([*_LETTERS, _APOSTROPHE], _COMMA, r"(?:(?<=\b\w)|(?<=\b\w'))(?:,\w'?)+-(?=\w)"),  # N,N-dimethylamine
    (_LETTERS, _SYMBOL, r"(?<=[lL])·(?=[lL])"),  # instal·lació
]
_IN_SETTING = [(before, mark, re.compile(pattern).match) for before, mark, pattern in _SETTINGS]

_BASE = 0x9E3779B97F4A7C15
_BLOCK = 1024
PADDING = STOP * 3
"""`tokenise` looks this far to each side of a character, so a text must begin and end with it."""

LAST_ASCII = 127
_LOWER_CASE_BIT = 32
_LONGEST_CLITIC = 7  # With its apostrophe: "lorsqu'".
_CLITIC_ENDS = list(b"lnu")  # Of those with several letters: "dell'", "un'", "qu'".
_MODULUS = 2**64


@dataclass(frozen=True)
class Tokens:
    start: Array
    end: Array
    spelling: Array
    """Each token's row in `keys`."""
    keys: Array
    """A hash of each distinct spelling, sorted."""
    example: Array
    """A token of each distinct spelling."""
    codes: Array
    """The text's code points."""
    newlines: Array
    """The offset of each line break."""
    stops: Array
    """The offset of each character that no phrase may cross."""

    def spelled(self, rows: Array | slice) -> list[str]:
        return substrings(self.codes, self.start[self.example[rows]], self.end[self.example[rows]])

    @cached_property
    def spellings(self) -> list[str]:
        return self.spelled(slice(None))


def substrings(codes: Array, start: Array, end: Array) -> list[str]:
    """Many slices of a text that holds no NUL, without a Python step for each."""
    lengths = end - start + 1
    joined = codes[ranges(start, lengths)]
    joined[np.cumsum(lengths) - 1] = 0
    return joined.tobytes().decode("utf-32-le", "surrogatepass").split("\0")[:-1]


def tokenise(text: str, elides: bool = False, word_starts: Sequence[int] = ()) -> Tokens:
    """Technical tokens stay whole. "'s" is a token of its own, and so is "l'" in a language that `elides`.

    `word_starts` divides a script that has no spaces.
    """
    codes = code_points(text)
    kinds = _kinds(codes)
    roles = _roles(text, codes, kinds, elides)
    changes = roles[1:] != roles[:-1]
    if word_starts:
        before = np.array(word_starts) - 1
        changes[before[(codes[before] > LAST_ASCII) | (codes[before + 1] > LAST_ASCII)]] = True
    edges = np.flatnonzero(changes) + 1
    opening = np.flatnonzero(roles[edges] != _GAP)
    start, end = edges[opening], edges[opening + 1]
    distinct = Groups(_hashes(codes, start, end))
    newlines, stops = np.flatnonzero(kinds == _NEWLINE), np.flatnonzero(kinds == _STOP)
    return Tokens(start, end, distinct.index, distinct.keys, distinct.member, codes, newlines, stops)


def _kinds(codes: Array) -> Array:
    kinds = _KINDS.take(codes)
    if kinds.max() == _UNSEEN:
        for code in np.flatnonzero(np.bincount(codes[kinds == _UNSEEN])).tolist():
            _KINDS[code] = _kind(chr(code))
        kinds = _KINDS.take(codes)
    return kinds


def _kind(character: str) -> int:
    for characters, kind in _NAMED.items():
        if character in characters:
            return kind
    category = unicodedata.category(character)
    if character.isspace():
        return _SPACE
    if category[0] in "LM" and not "\ufe00" <= character <= "\ufe0f":
        return _UPPER if character.isupper() else _LOWER
    if category[0] == "N":
        return _DIGIT
    return _STOP if category in ("Cc", "Cs") else _SYMBOL


def _roles(text: str, codes: Array, kinds: Array, elides: bool) -> Array:
    is_mark = kinds >= _HYPHEN
    roles = (kinds >= _LOWER).view(np.uint8) + is_mark
    marks = np.flatnonzero(is_mark)
    inside = marks[_INSIDE_WORD[kinds[marks - 1], kinds[marks], kinds[marks + 1]]]
    roles[inside] = _WORD
    tight = marks[kinds[marks + 1] >= _LOWER]
    for before, mark, match in _IN_SETTING:
        at = tight[kinds[tight] == mark]
        for found in filter(None, (match(text, one) for one in at[np.isin(kinds[at - 1], before)].tolist())):
            roles[found.start() - (before == [_HYPHEN]) : found.end()] = _WORD

    dots = inside[kinds[inside] == _DOT]
    initials = dots[(kinds[dots + 2] == _DOT) & (kinds[dots + 1] != _DIGIT)]
    roles[initials + 2] = _WORD  # The last dot of "U.S." does not end a sentence.

    apostrophes = inside[kinds[inside] == _APOSTROPHE]
    if elides:
        is_clitic = np.isin(codes[apostrophes - 1] | _LOWER_CASE_BIT, _CLITIC_ENDS)
        short = apostrophes[(roles[apostrophes - 2] != _WORD) | is_clitic]
        for back in range(_LONGEST_CLITIC):
            roles[short - back] = _CLITIC
            short = short[roles[short - back - 1] == _WORD]
    else:
        possessive = ((codes[apostrophes + 1] | _LOWER_CASE_BIT) == ord("s")) & (
            roles[apostrophes + 2] != _WORD
        )
        roles[apostrophes[possessive]] = roles[apostrophes[possessive] + 1] = _CLITIC
    return roles


def _hashes(codes: Array, start: Array, end: Array) -> Array:
    """A 63-bit polynomial hash of each slice, from one running sum over the text."""
    blocks = len(codes) // _BLOCK + 1
    sums = np.multiply.outer(*_powers(_BASE, blocks)).ravel()[: len(codes)]
    sums *= codes
    np.cumsum(sums, out=sums)
    coarse, fine = _powers(pow(_BASE, -1, _MODULUS), blocks)
    hashes = (sums[end - 1] - sums[start - 1]) * coarse[start // _BLOCK] * fine[start & (_BLOCK - 1)]
    # The first character counts only once, so the lowest bit cannot be dropped until the hash is mixed.
    return (hashes * np.uint64(_BASE) >> np.uint64(1)).view(np.int64)


def _powers(base: int, blocks: int) -> tuple[Array, Array]:
    """Two short tables whose products are the consecutive powers of `base`, modulo 2**64."""
    coarse = np.full(blocks, pow(base, _BLOCK, _MODULUS), np.uint64)
    return np.cumprod(coarse), np.cumprod(np.full(_BLOCK, base, np.uint64))
