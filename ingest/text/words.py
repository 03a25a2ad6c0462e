"""The string work on words, done once for each distinct spelling.

A key is a polynomial hash of the folded letters with no separators. Hashes of words therefore combine into
the hash of a phrase by arithmetic, and "data base", "data-base" and "databases" all get the same one.
"""

import re
import struct
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from string import ascii_lowercase
from zlib import crc32

import numpy as np

from ...mappings.limits import TOKEN_CHARACTERS
from ...prose.characters import BARE_ENTITIES
from ..core.arrays import Array, ranges
from .frequency import zipf_frequencies
from .language import Language

ZIPF_STEPS = 10
"""A word holds its Zipf frequency in tenths."""
_LONG_ENDING = 4
_SHORT_ACRONYM = 3  # Letters. A longer word in capitals is folded as any other.


class Kind:
    CONTENT, FUNCTION, LINK, NUMBER, NOISE, MARK, SENTENCE_END, OPENING = range(8)


class Shape:
    LOWER, CAPITALISED, CAPITALS, MIXED, CASELESS, UNTOLD, NAMED = range(7)
    """UNTOLD: a capital that a heading or the start of a sentence accounts for.
    NAMED: as UNTOLD, in a word that is known to be part of a name."""


class Trait:
    """Most stand for the word list of `Language` with a like name."""

    VAGUE, WEAK, BINDER, ARTICLE, SINGULAR_ARTICLE, INSTITUTION, AND = (1 << bit for bit in range(7))
    VERBAL, PLURAL, AMBIGUOUS, COMPOUND, NUMBERED, LETTER = (1 << bit for bit in range(7, 13))
    AUXILIARY, POINTER, EPONYM = (1 << bit for bit in range(14, 17))
    LEGAL_FORM, NAME_PARTICLE, VERB_PARTICLE, HOMOGRAPH, DETERMINER = (1 << bit for bit in range(17, 22))
    CALENDAR, IDENTIFIER, OBLIQUE_MARKER, OBLIQUE, GRADABLE = (1 << bit for bit in range(22, 27))
    FIRST_PERSON, COUNTABLE, VOWELLESS, RANDOM = (1 << bit for bit in range(27, 31))
    """RANDOM: letters and digits that no one would choose for a name."""


WORD = np.dtype(
    [
        ("hash", "<u8"),
        ("scale", "<u8"),  # What a hash is multiplied by when it follows this word.
        ("cues", "<u4", 3),  # For the tagger: the word, its long ending, and its short one with a hint.
        ("spelling", "<u4"),
        ("traits", "<u4"),
        ("kind", "u1"),
        ("shape", "u1"),
        ("zipf", "u1"),  # Tenths.
        ("role", "u1"),  # The letter of its `Role`, or 0.
    ]
)
_pack = struct.Struct("<16xIIIIIBBBB").pack

_MOST_BYTES = 4 * TOKEN_CHARACTERS + 1
_POWERS = np.array([pow(0xD6E8FEB86659FD93, power, 2**64) for power in range(_MOST_BYTES + 1)], np.uint64)
ORDINARY_ZIPF = 40
_OF_EVERY_FORM = Trait.VAGUE | Trait.INSTITUTION | Trait.EPONYM

_NUMBER = re.compile(r"[\d.,/-]+(?:st|nd|rd|th|s|am|pm|p\.m\.|a\.m\.|\+)?")
_INITIALS = re.compile(r"(?:\w\.)+\w?")
_CONTRACTION = re.compile(r"'(?:t|d|m|ll|re|ve)$")
_GIBBERISH = re.compile(r"^www\.|(.)\1{3}|(?:\d+[^\W\d]+){3}")
_HOST = re.compile(r".\.(?:com|edu|gov|mil|org|net|uk|de|ca|html?)\b")
_RANDOM = re.compile(r"\d{5}|\d[^\W\d]+\d+[^\W\d]|[^\W\d]\d+[^\W\d]+\d")
_VOWELLESS = re.compile(r"[b-df-hj-np-tv-xz]{2,4}")
_ABBREVIATED_GENUS = re.compile(r"(?<=^[a-z])\.(?=[a-z]{4})")
_PRODUCT_ZIPF = 1.5
_DIGIT = re.compile(r"\d")
# With the hyphen, each is another word than without.
_HYPHEN_MATTERS = re.compile(r"re-(?:creat|cover|sign|form|leas|sort|press)|co-ops?$|un-ion")


def keys_of(hashes: Array) -> Array:
    """Hashes as keys that the engine's `long` can hold."""
    return (hashes >> np.uint64(1)).view(np.int64)


def is_ordinary(words: Array) -> Array:
    """Everyday words, which are in capitals only where a whole passage is."""
    return (words["zipf"] >= ORDINARY_ZIPF) & (words["traits"] & (Trait.NUMBERED | Trait.LETTER) == 0)


class Describer:
    def __init__(self, language: Language) -> None:
        self.language = language
        self.zipf = zipf_frequencies(language.code).get
        self.kinds = dict.fromkeys(language.function_words, Kind.FUNCTION)
        self.kinds |= dict.fromkeys(language.links | language.binders, Kind.LINK)
        self.kinds |= dict.fromkeys(language.number_words, Kind.NUMBER)
        self.kinds |= dict.fromkeys(BARE_ENTITIES, Kind.MARK)
        self.traits: defaultdict[str, int] = defaultdict(int)
        for trait, listed in (
            (Trait.VAGUE, language.vague_words),
            (Trait.WEAK, language.weak_modifiers),
            (Trait.AUXILIARY, language.auxiliaries),
            (Trait.POINTER, language.pointers),
            (Trait.EPONYM, language.eponyms),
            (Trait.BINDER, language.binders),
            (Trait.ARTICLE, language.articles),
            (Trait.SINGULAR_ARTICLE, language.singular_articles),
            (Trait.INSTITUTION, language.institutions),
            (Trait.LEGAL_FORM, language.legal_forms),
            (Trait.NAME_PARTICLE, language.name_particles),
            (Trait.VERB_PARTICLE, language.verb_particles),
            (Trait.HOMOGRAPH, language.homographs),
            (Trait.DETERMINER, language.determiners),
            (Trait.FIRST_PERSON, language.first_person),
            (Trait.CALENDAR, language.calendar),
            (Trait.IDENTIFIER, language.identifiers),
            (Trait.OBLIQUE_MARKER, language.oblique_markers),
            (Trait.AND, ("and", "&")),
            (Trait.LETTER | Trait.VAGUE, ascii_lowercase),
        ):
            for word in listed:
                self.traits[word] |= trait

    def records(self, spellings: Sequence[str]) -> Array:
        """A `WORD` for each spelling."""
        described = list(map(self._described, spellings))
        words = np.frombuffer(bytearray(b"".join([packed for packed, _ in described])), WORD)
        words["hash"], words["scale"] = _hashed([letters for _, letters in described])
        return words

    def _described(self, spelling: str) -> tuple[bytes, bytes]:
        """A packed `WORD` that lacks its hash, and the letters to make that of."""
        language = self.language
        word = _normal(spelling[: TOKEN_CHARACTERS + 1])
        lower = word.lower()
        kind, folded, cue, frequency, traits = (self._plain if lower.isalpha() else self._mixed)(word, lower)
        traits |= self.traits.get(lower, 0) | self.traits.get(folded, 0) & _OF_EVERY_FORM
        if word != lower and (acronym := word.replace(".", "").removesuffix("s")) in language.acronyms:
            traits = Trait.AMBIGUOUS * (kind == Kind.FUNCTION and acronym != "US")
            kind, folded, cue = Kind.CONTENT, acronym, acronym
        if lower.endswith(language.verbal_endings):
            traits |= Trait.VERBAL
        if lower.endswith(language.oblique_endings):
            traits |= Trait.OBLIQUE
        packed = _pack(
            crc32(cue.encode()),
            crc32(cue[-_LONG_ENDING:].encode(), 1),
            crc32((cue[-2:] + language.word_class_hint(folded)).encode(), 2 + (traits & Trait.COMPOUND)),
            crc32(spelling.encode()),
            traits,
            Kind.NOISE if len(spelling) > TOKEN_CHARACTERS else kind,
            _shape(word),
            int(frequency * ZIPF_STEPS),
            ord(language.roles.get(lower, "\0")),
        )
        return packed, b"" if lower in ("'s", ".") else folded.encode()[:_MOST_BYTES]

    def _plain(self, word: str, lower: str) -> tuple[int, str, str, float, int]:
        is_acronym = False
        if word != lower and (letters := word.removesuffix("s")).isupper():
            is_acronym = len(letters) > 1 and (len(letters) <= _SHORT_ACRONYM or letters != word)
        folded = word.removesuffix("s").lower() if is_acronym else self.language.fold(lower)
        traits = Trait.PLURAL * (lower[-1] == "s" != folded[-1])
        frequency = self.zipf(lower.casefold(), 0.0)
        if frequency * ZIPF_STEPS >= ORDINARY_ZIPF and self.language.is_gradable(lower):
            traits |= Trait.GRADABLE
        if frequency and self.language.is_countable(lower):
            traits |= Trait.COUNTABLE
        if word != lower and _VOWELLESS.fullmatch(lower):
            traits |= Trait.VOWELLESS
        return self.kinds.get(lower, Kind.CONTENT), folded, lower, frequency, traits

    def _mixed(self, word: str, lower: str) -> tuple[int, str, str, float, int]:
        """A word with digits or marks in it, or a run of marks."""
        if lower.isdecimal():
            return Kind.NUMBER, lower, "0" * len(lower), self.zipf(lower, 0.0), Trait.NUMBERED
        parts = [lower]
        if "." in lower:
            parts = [
                lower.replace(".", "") if _INITIALS.fullmatch(lower) else _ABBREVIATED_GENUS.sub("", lower)
            ]
        if "-" in lower.strip("-") and not _HYPHEN_MATTERS.match(lower):
            parts = lower.split("-")
        folded = "".join([self.language.fold(part) if part.isalpha() else part for part in parts])
        cue = _DIGIT.sub("0", lower)
        traits = Trait.COMPOUND * (len(parts) > 1) | Trait.NUMBERED * (cue != lower)
        is_number = self.language.number_words.issuperset(parts)
        kind = Kind.NUMBER if is_number else self.kinds.get(lower) or _kind(lower)
        frequency = min([self.zipf(part, 0.0) for part in parts])
        if kind == Kind.CONTENT and "." in lower:
            kind = self._dotted(word, lower, frequency)
        if cue != lower and not frequency and _RANDOM.search(lower):
            traits |= Trait.RANDOM
        return kind, folded, cue, frequency, traits

    def _dotted(self, word: str, lower: str, frequency: float) -> int:
        """ASP.NET and Booking.com are names, unlike most hosts. In ".The", a space has slipped."""
        if lower[0] == "." and lower[1:] in self.kinds:
            return Kind.SENTENCE_END
        is_name = lower.count(".") == 1 and (word != lower or frequency >= _PRODUCT_ZIPF)
        return Kind.NOISE if _HOST.search(lower) and not is_name else Kind.CONTENT


def _hashed(words: list[bytes]) -> tuple[Array, Array]:
    """The `hash` and `scale` of each."""
    lengths = np.fromiter(map(len, words), np.int64, len(words))
    terms = np.frombuffer(b"".join(words), np.uint8) * _POWERS[ranges(np.ones_like(lengths), lengths)]
    running, ends = np.zeros(len(terms) + 1, np.uint64), np.cumsum(lengths)
    np.cumsum(terms, out=running[1:])
    return running[ends] - running[ends - lengths], _POWERS[lengths]


def _normal(spelling: str) -> str:
    if spelling.isascii():
        return spelling
    normal = unicodedata.normalize("NFKC", spelling).replace("’", "'").replace("\u2010", "-")
    if any(map(str.isalnum, spelling)):
        return normal
    # A run of marks stays one, though "™" and "℃" are written out with letters.
    return "".join("*" if character.isalnum() else character for character in normal)


def _kind(lower: str) -> int:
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
    return Kind.NOISE if _GIBBERISH.search(lower) else Kind.CONTENT


def _shape(word: str) -> int:
    if word.islower():
        return Shape.LOWER
    if word.isupper() and len(word) > 1:
        return Shape.CAPITALS
    if word.istitle() or (word[0].isupper() and word[1:].islower()):
        return Shape.CAPITALISED
    return Shape.CASELESS if word.lower() == word else Shape.MIXED
