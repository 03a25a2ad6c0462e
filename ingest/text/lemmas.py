"""One form for the inflections of a word, in the languages beside English. simplemma has the dictionaries."""

import re
from functools import cache

from .frequency import zipf_frequencies

_DICTIONARIES = {"hr": "hbs"}
_UNINFLECTED = ("ja", "ko", "zh")
_COMPOUNDING = ("da", "de", "fi", "nb", "nl", "sv")
_PLURAL_IN_S = ("ca", "de", "es", "fr", "nl", "pt")
# Where these endings are no sure sign, any lemma that is longer than its word is taken for an infinitive.
_INFINITIVES = {
    "el": ("ω", "ώ", "μαι"),
    "hr": ("ti", "ći"),
    "lt": ("ti",),
    "pl": ("ać", "ąć", "eć", "ić", "uć", "yć"),
    "ru": ("ать", "еть", "ить", "ять", "ться"),
    "sl": ("ti", "či"),
    "uk": ("ти", "тися"),
}
# This dictionary lacks many everyday forms, so the case ending is left out of the key.
_CASE_ENDINGS = {"hr": re.compile(r"(?<=...)(?:[ai]ma|o[gjm]|i[hm]|[aeiou])$")}
GERMAN_INFLECTION = re.compile(r"(?P<stem>.{2,}?)(?P<ending>e[mnrs]?)")
_SHORTEST_PART, _SHORTEST_HEAD = 3, 4  # Of a compound, in letters.
# On the Zipf scale.
_FAMILIAR, _INFLECTION_SPREAD, _RARER_SINGULAR = 2.5, 0.5, 1.5


class Lemmas:
    """Words are in lower case, unless said otherwise."""

    def __init__(self, code: str) -> None:
        self.code, self._dictionary = code, _DICTIONARIES.get(code, code)

    def zipf(self, word: str) -> float:
        return zipf_frequencies(self.code).get(word.casefold(), 0)

    def fold(self, word: str) -> str:
        if self.code in _UNINFLECTED:
            return word
        if self.code == "de" and (stem := self.german_adjective(word)):
            return stem
        word = self._without_plural_s(word)
        lemma = self.of_noun(word)
        # The infinitive of a verb that looks like the noun is another word: Dutch fiets, fietsen.
        folded = word if len(lemma) > len(word) and self.is_verb(lemma, word) else lemma
        return _CASE_ENDINGS[self.code].sub("", folded) if self.code in _CASE_ENDINGS else folded

    def as_written(self, word: str) -> str:
        """The dictionary's lemma of a word in any case, which keeps the capital of a name."""
        from simplemma import lemmatize

        return lemmatize(word, self._dictionary)

    def is_known(self, word: str) -> bool:
        from simplemma import is_known

        return is_known(word, self._dictionary)

    def of_noun(self, word: str) -> str:
        """No dictionary has every compound, but one inflects as its last part does."""
        at = self._head_of_compound(word)
        head = word[at:].capitalize() if self.code == "de" else word[at:]
        return word[:at] + self.as_written(head).lower()

    def is_verb(self, lemma: str, word: str) -> bool:
        if self.code in _INFINITIVES:
            return lemma.endswith(_INFINITIVES[self.code])
        return len(lemma) > len(word)

    def _head_of_compound(self, word: str) -> int:
        if self.code not in _COMPOUNDING or self.is_known(word):
            return 0
        starts = range(_SHORTEST_PART, len(word) - _SHORTEST_HEAD + 1)
        return next(
            (at for at in starts if self.zipf(word[at:]) >= _FAMILIAR and self.is_known(word[at:])), 0
        )

    def _without_plural_s(self, word: str) -> str:
        """The dictionary may lack the word, or give its plural and its singular different lemmas."""
        if self.code not in _PLURAL_IN_S or not word.endswith("s") or word.endswith("ss"):
            return word
        is_likely = self.zipf(word[:-1]) > max(self.zipf(word) - _RARER_SINGULAR, 0)
        is_lemma = is_likely and self.is_known(word) and self.of_noun(word) == word
        return word[:-1] if is_likely and not is_lemma else word

    def german_adjective(self, word: str) -> str:
        """The stem of a word that is more often an inflected adjective than a noun: "künstlichen"."""
        if not (found := GERMAN_INFLECTION.fullmatch(word)):
            return ""
        stem = found["stem"]
        if self.zipf(stem + "en") < self.zipf(word) - _INFLECTION_SPREAD:
            return ""
        head = stem[self._head_of_compound(word) :]
        return stem if all(self.is_known(head + ending) for ending in ("em", "er", "es")) else ""


lemmas = cache(Lemmas)
