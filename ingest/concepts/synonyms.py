"""Tells which of a collection's terms are names for one thing."""

import re
from difflib import SequenceMatcher
from functools import cache

from ..core.arrays import Array
from ..meaning.vectors import unit
from ..meaning.word_vectors import word_vectors
from ..text.language import Language
from .pool import TermPool

_SAME_MEANING = 0.7
_SAME_CONTEXT = 0.6
_LEAST_ZIPF = 2.5  # The vector of a rarer word is little more than its spelling.
_MISSPELLING = 0.92
_STEM_LETTERS = 4
_WORD = re.compile(r"[^\W_]+")
_DOER = re.compile(r"(?:er|or|ist|ian|ee)$")
_OPPOSING = ("in", "un", "non", "de", "dis", "re", "anti", "sub", "pre")


class Synonyms:
    """Terms are synonyms if their word vectors are close, and so are the documents that use them."""

    def __init__(self, pool: TermPool, contexts: Array, language: Language) -> None:
        self._pool = pool
        self._words = cache(lambda term: set(map(language.fold, _WORD.findall(pool.forms[term].lower()))))
        self._vector = cache(lambda word: unit(word_vectors().of_word(word)))
        self._contexts = contexts
        # Names that are alike are rivals or neighbours, and the word vectors are English.
        self._is_known = ~pool.is_name & (language.code == "en")
        self._is_rare = pool.wording.count(pool.wording.zipf < _LEAST_ZIPF) > 0

    def of(self, term: int, among: Array) -> list[int]:
        """Those of the other terms that are synonyms of the term, or of one of its synonyms."""
        if not self._is_known[term]:
            return []
        vectors, found = self._pool.vectors, [term]
        among = among[(self._is_known & (self._contexts @ self._contexts[term] >= _SAME_CONTEXT))[among]]
        vectors_among = vectors[among]
        for known in found:
            close = among[vectors_among @ vectors[known] >= _SAME_MEANING].tolist()
            found += [other for other in close if other not in found and self._are_alike(known, other)]
        return found[1:]

    def _are_alike(self, term: int, other: int) -> bool:
        """They differ in order or in one word, as shared words alone bring "net profit" near "net loss"."""
        words, others = self._words(term), self._words(other)
        if words == others:
            return True
        if len(words - others) != 1 or len(others - words) != 1:
            return False
        shorter, longer = sorted(words ^ others, key=lambda word: (len(word), word))
        if self._is_rare[term] or self._is_rare[other]:
            return longer.isalpha() and SequenceMatcher(None, shorter, longer).ratio() >= _MISSPELLING
        if _is_derived(shorter, longer):
            return False
        return len(words) == 1 or float(self._vector(shorter) @ self._vector(longer)) >= _SAME_MEANING


def _is_derived(shorter: str, longer: str) -> bool:
    """A golfer is not golf, nor is instability stability."""
    doers = {match and match[0] for match in map(_DOER.search, (shorter, longer))}
    is_doer = shorter[:_STEM_LETTERS] == longer[:_STEM_LETTERS] and len(doers) > 1
    return is_doer or longer.removesuffix(shorter) in _OPPOSING
