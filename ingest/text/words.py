"""The string work on words, done once for each distinct spelling.

A key is a polynomial hash of the folded letters with no separators. Hashes of words therefore combine into
the hash of a phrase by arithmetic, and "data base", "data-base" and "databases" all get the same one.
"""

import re
import struct
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from operator import mul
from zlib import crc32

import numpy as np

from ...mappings.limits import TOKEN_CHARACTERS
from ..arrays import Array
from .frequency import zipf_frequencies
from .language import Language


class Kind:
    CONTENT, FUNCTION, LINK, NUMBER, NOISE, MARK, SENTENCE_END, OPENING = range(8)


class Shape:
    LOWER, CAPITALISED, CAPITALS, MIXED, CASELESS, UNTOLD = range(6)
    """UNTOLD: a capital that a heading or the start of a sentence accounts for."""


class Trait:
    VAGUE, WEAK, VERBAL, AMBIGUOUS, COMPOUND, NUMBERED = (1 << bit for bit in range(6))


WORD = np.dtype(
    [
        ("hash", "<u8"),
        ("scale", "<u8"),  # What a hash is multiplied by when it follows this word.
        ("cues", "<u4", 3),  # For the tagger: the word and two of its endings.
        ("spelling", "<u4"),
        ("kind", "u1"),
        ("shape", "u1"),
        ("traits", "u1"),
        ("zipf", "u1"),  # Tenths.
    ]
)
_pack = struct.Struct("<QQIIIIBBBB").pack

_MASK = 2**64 - 1
_POWERS = [pow(0xD6E8FEB86659FD93, power, 2**64) for power in range(1, 4 * TOKEN_CHARACTERS + 2)]
_SCALES = [1, *_POWERS]
_CACHED_WORDS = 400_000

_NUMBER = re.compile(r"[\d.,/-]+(?:st|nd|rd|th|s|am|pm|p\.m\.|a\.m\.|\+)?")
_INITIALS = re.compile(r"(?:\w\.)+\w?")
_CONTRACTION = re.compile(r"'(?:t|d|m|ll|re|ve)$")
_GIBBERISH = re.compile(r"\.(?:com|edu|gov|mil|org|net|uk|de|ca|html?)\b|^www\.|(.)\1{3}|(?:\d+[^\W\d]+){3}")
_DIGIT = re.compile(r"\d")
# With the hyphen, each is another word than without.
_HYPHEN_MATTERS = re.compile(r"re-(?:creat|cover|sign|form|leas|sort|press)|co-ops?$|un-ion")


def describe_words(spellings: Sequence[str], language: Language) -> Array:
    """One `WORD` record for each spelling."""
    return np.frombuffer(b"".join(map(_describer(language), spellings)), WORD)


def keys_of(hashes: Array) -> Array:
    """Hashes as keys that the engine's `long` can hold."""
    return (hashes >> np.uint64(1)).view(np.int64)


@cache
def _describer(language: Language) -> Callable[[str], bytes]:
    zipf = zipf_frequencies(language.code).get
    fold, vague, weak = language.fold, language.vague_words, language.weak_modifiers

    @lru_cache(_CACHED_WORDS)
    def describe(spelling: str) -> bytes:
        word = _normal(spelling[: TOKEN_CHARACTERS + 1])
        lower = word.lower()
        traits = 0
        if lower.isalpha():
            kind = _word_kind(lower, language)
            letters = word.removesuffix("s")
            is_acronym = letters.isupper() and len(letters) > 1 and (len(letters) < 4 or letters != word)
            folded = letters.lower() if is_acronym else fold(lower)
            frequency = zipf(lower, 0.0)
            cue = lower
        else:
            kind = _other_kind(lower, language)
            parts = [lower.replace(".", "") if _INITIALS.fullmatch(lower) else lower]
            if "-" in lower and not _HYPHEN_MATTERS.match(lower):
                parts = lower.split("-")
            folded = "".join(fold(part) if part.isalpha() else part for part in parts)
            frequency = min(zipf(part, 0.0) for part in parts)
            cue = _DIGIT.sub("0", lower)
            traits = Trait.COMPOUND * (len(parts) > 1) | Trait.NUMBERED * (cue != lower)
        if not word.islower() and (acronym := _acronym(word, language)):
            traits |= Trait.AMBIGUOUS * (kind == Kind.FUNCTION and acronym != "US")
            kind, folded, cue = Kind.CONTENT, acronym, acronym
        if folded in vague or (len(folded) == 1 and folded.isascii()):
            traits |= Trait.VAGUE | Trait.WEAK * (lower in weak)
        if lower.endswith(language.verbal_endings):
            traits |= Trait.VERBAL
        encoded = b"" if lower == "'s" else folded.encode()[: len(_POWERS)]
        ending = ("-" if traits & Trait.COMPOUND else " ") + cue[-4:]
        return _pack(
            sum(map(mul, encoded, _POWERS)) & _MASK,
            _SCALES[len(encoded)],
            crc32(cue.encode()),
            crc32(ending.encode(), 1),
            crc32(cue[-2:].encode(), 2),
            crc32(word.encode()),
            kind,
            _shape(word),
            traits,
            int(frequency * 10),
        )

    return describe


def _normal(spelling: str) -> str:
    if spelling.isascii():
        return spelling
    return unicodedata.normalize("NFKC", spelling).replace("’", "'").replace("\u2010", "-")


def _word_kind(lower: str, language: Language) -> int:
    if lower in language.links:
        return Kind.LINK
    if lower in language.function_words:
        return Kind.FUNCTION
    return Kind.NOISE if len(lower) > TOKEN_CHARACTERS else Kind.CONTENT


def _other_kind(lower: str, language: Language) -> int:
    if not any(map(str.isalnum, lower)):
        if "@" in lower or "\\" in lower:
            return Kind.NOISE
        if any(mark in lower for mark in ".!?。"):
            return Kind.SENTENCE_END
        return Kind.OPENING if lower == "(" else Kind.MARK
    if _NUMBER.fullmatch(lower):
        return Kind.NUMBER
    if _CONTRACTION.search(lower):
        return Kind.FUNCTION
    return Kind.NOISE if _GIBBERISH.search(lower) else _word_kind(lower, language)


def _acronym(word: str, language: Language) -> str:
    letters = word.replace(".", "").removesuffix("s")
    return letters if letters in language.acronyms else ""


def _shape(word: str) -> int:
    if word.islower():
        return Shape.LOWER
    if word.isupper() and len(word) > 1:
        return Shape.CAPITALS
    if word.istitle() or (word[0].isupper() and word[1:].islower()):
        return Shape.CAPITALISED
    return Shape.CASELESS if word.lower() == word else Shape.MIXED
