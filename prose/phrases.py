"""Finds a phrase in a text: its own words, in the singular or plural, within one sentence."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

# Chinese and Japanese have no spaces, so each of their characters is matched as a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_LETTER = re.compile(rf"[^\W_{_UNSPACED}]")
WORD = re.compile(rf"[{_UNSPACED}]|{_LETTER.pattern}+")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_JOINERS = frozenset("-‐‑–/'’&_\"“”")
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")

_PLURAL_ENDINGS = (("y", "ies"), ("sis", "ses"), ("man", "men"), ("child", "children"))
_TAKES_ES = ("s", "x", "z", "ch", "sh")
_LOOKS_PLURAL = frozenset({"aids", "does", "goods", "his", "means", "news", "this"})
_SHORTEST_SINGULAR = 3
_LONGEST_AMBIGUOUS_ACRONYM = 3  # US, IT and WHO are other words in lower case.
_CACHED = 10_000


def _folded(character: str) -> str:
    lower = character.lower()[0]
    base = unicodedata.normalize("NFD", lower)[0]
    return base if base.isascii() else lower


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        return self.setdefault(code, _folded(chr(code)))


_FOLDING = _Folding()


def fold(text: str) -> str:
    """In lower case, without the accents of Latin letters, and with every character where it was."""
    if text.isascii():
        return text.lower()
    # Translating is slow, and most text has only a few other characters: a quotation mark, an accent.
    return _NOT_ASCII.sub(lambda run: run[0].translate(_FOLDING), text).lower()


def _plurals(word: str) -> set[str]:
    if len(word) < _SHORTEST_SINGULAR:
        return set()
    plurals = {word + "es" if word.endswith(_TAKES_ES) else word + "s"}
    plurals |= {word.removesuffix(one) + many for one, many in _PLURAL_ENDINGS if word.endswith(one)}
    return (plurals | {word + "es"} if word.endswith("o") else plurals) - _LOOKS_PLURAL


def _singulars(word: str) -> set[str]:
    guesses = {word.removesuffix(many) + one for one, many in (("", "s"), ("", "es"), *_PLURAL_ENDINGS)}
    return {guess for guess in guesses if word in _plurals(guess)}


def inflections(word: str) -> set[str]:
    """A folded word with its likely plurals and singulars."""
    return {word} | _plurals(word) | _singulars(word)


class _Word(NamedTuple):
    before: frozenset[str]
    """The punctuation that may stand between it and the word before."""
    any_case: frozenset[str]
    capitalised: frozenset[str]
    """Forms that are this word only if they start with a capital."""
    start: str
    """What all its forms start with."""

    @classmethod
    @lru_cache(maxsize=_CACHED)
    def of(cls, word: str, gap: str) -> "_Word":
        before, plain = _JOINERS.union(gap), fold(word)
        if (acronym := word.removesuffix("s")).isupper() and len(acronym) > 1:
            forms = frozenset({fold(acronym), fold(acronym) + "s"})
            is_ambiguous = len(acronym) <= _LONGEST_AMBIGUOUS_ACRONYM
            return cls(before, frozenset(() if is_ambiguous else {plain}), forms, _common_start(forms))
        forms = frozenset(inflections(plain))
        return cls(before, frozenset({plain}) if word[0].isupper() else forms, forms, _common_start(forms))


@lru_cache(maxsize=_CACHED)
def _words(phrase: str) -> tuple[_Word, ...]:
    return tuple(map(_Word.of, WORD.findall(phrase), WORD.split(phrase)))


def _common_start(forms: frozenset[str]) -> str:
    start = min(forms, key=len)
    while not all(form.startswith(start) for form in forms):
        start = start[:-1]
    return start


class SearchedText:
    """A text to look for phrases in. The time taken grows with its length and with the places found."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._folded = fold(text)

    def find(self, phrase: str) -> Iterator[tuple[int, int]]:
        """The start and end of each occurrence."""
        return self.find_all([phrase])

    def find_all(self, phrases: Iterable[str]) -> Iterator[tuple[int, int]]:
        """Those of one phrase after another."""
        for words in map(_words, phrases):
            # Most phrases are not there at all, which their last word often shows at once.
            if words and words[-1].start in self._folded:
                for start in self.starts(words[0].start):
                    if end := self._end(words, start):
                        yield start, end

    def starts(self, prefix: str) -> Iterator[int]:
        """Where a word starts with a folded prefix."""
        at, folded = -1, self._folded
        while (at := folded.find(prefix, at + 1)) >= 0:
            if (
                not at
                or folded[at - 1] == " "
                or not (_LETTER.match(folded, at - 1) and _LETTER.match(prefix))
            ):
                yield at

    def _end(self, words: tuple[_Word, ...], at: int) -> int | None:
        for word in words:
            if not (found := WORD.search(self._folded, at)):
                return None
            gap = self.text[at : found.start()]
            if gap not in ("", " ") and (
                not word.before.issuperset("".join(gap.split())) or _PARAGRAPH_BREAK.search(gap)
            ):
                return None
            if found[0] not in (word.capitalised if self.text[found.start()].isupper() else word.any_case):
                return None
            at = found.end()
        return at
