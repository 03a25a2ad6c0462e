"""The user's phrases that mean something else without their capitals: "MAP", "PET", "group A"."""

from collections.abc import Sequence

import numpy as np

from ..core.arrays import Array
from ..text.frequency import zipf_frequencies
from ..text.language import Language
from ..text.occurrences import span_sums
from ..text.passages import Passages
from ..text.words import Kind, Shape, Trait

_LONGEST_ACRONYM = 5
_WORD_ZIPF, _EVERYDAY_ZIPF = 3.2, 4
_ENGLISH_ENDINGS = ("s", "ed", "d", "ing", "ly")


def needing_capitals(phrases: Sequence[str], language: Language) -> Array:
    """Marks those phrases. In a vocabulary that is all in capitals, "MAPS" are maps."""
    long = [phrase for phrase in phrases if len(phrase) > _LONGEST_ACRONYM]
    zipf = zipf_frequencies(language.code).get
    shouted = sum(
        phrase.isupper() and zipf(phrase.lower().split(" ")[0], 0) >= _EVERYDAY_ZIPF for phrase in long
    )
    has_acronyms = 2 * shouted <= len(long)

    def needs(phrase: str) -> bool:
        first, *rest = phrase.split() or [""]
        if rest:
            return any(
                len(word) == 1 and word.isupper() and word.lower() in language.function_words for word in rest
            )
        letters = first.removesuffix("s")
        is_short = 1 < len(letters) <= _LONGEST_ACRONYM
        return has_acronyms and is_short and letters.isupper() and _is_word(letters, language)

    return np.array([needs(phrase) for phrase in phrases], bool)


def has_capitals(passages: Passages, start: Array, length: Array) -> Array:
    """Whether each span has an acronym, or a letter that is no article."""
    is_letter = passages.traits & Trait.LETTER > 0
    ends_clause = np.append((passages.kind[1:] > Kind.NUMBER) | passages.opens[1:], True)
    marked = (passages.shape == Shape.CAPITALS) | (passages.shape == Shape.MIXED)
    marked |= is_letter & ((passages.shape == Shape.CAPITALISED) | ends_clause)
    return span_sums(marked, start, length) > 0


def _is_word(letters: str, language: Language) -> bool:
    """Frequencies ignore case, so in English it takes an inflection: there are "maps", but no "dnas"."""
    zipf, word = zipf_frequencies(language.code).get, letters.lower()
    if zipf(word, 0) < _WORD_ZIPF or language.code != "en":
        return zipf(word, 0) >= _WORD_ZIPF
    stems = {word, word + word[-1], language.fold(word)}
    forms = {stem + ending for stem in stems for ending in _ENGLISH_ENDINGS} | {language.fold(word)}
    return word in language.function_words or any(zipf(form, 0) >= _WORD_ZIPF for form in forms - {word})
