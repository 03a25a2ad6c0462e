"""A German noun phrase as a heading has it: in the nominative, with the endings it takes with no article."""

import re
from functools import cache

from ..core.packing import shipped
from .lemmas import GERMAN_INFLECTION, lemmas

GENDERS = "genders-de.txt"
MASCULINE, FEMININE, NEUTER, PLURAL = "m", "f", "n", "plural"

_STRONG_ENDINGS = {MASCULINE: "er", FEMININE: "e", NEUTER: "es", PLURAL: "e"}
_ADJECTIVE_STEM = re.compile(r"(?:ig|isch|lich|t|nd|bar|al|ell|iv|los)$")
_WEAK_NOUNS = ("anten", "enten", "isten")  # Such a form is as often a singular: "des Präsidenten".
_RARER_FORM = 1.5  # On the Zipf scale.
_LEMMAS = lemmas("de")


def nominative(modifiers: list[str], noun: str, is_name: bool) -> list[str]:
    """ "berühmten Spielen" gives "berühmte Spiele", and "neuronale Netz" gives "neuronales Netz"."""
    before, hyphen, last = noun.rpartition("-")
    word = last.lower()
    form, number = (_name(word), "") if is_name and not modifiers else _noun(word, bool(modifiers))
    written = last if form == word else last[0] + form[1:] if not word.startswith(form) else last[: len(form)]
    agreeing = [_adjective(modifier, number or gender(form)) for modifier in modifiers]
    return [*agreeing, before + hyphen + written]


def gender(noun: str, endings: dict[str, str] | None = None) -> str:
    """By its longest known ending, since a compound has the gender of its last part."""
    endings = _genders() if endings is None else endings
    return next((endings[noun[at:]] for at in range(len(noun)) if noun[at:] in endings), MASCULINE)


def _name(word: str) -> str:
    is_genitive = _LEMMAS.of_noun(word) + "s" == word and _LEMMAS.zipf(word[:-1]) > _LEMMAS.zipf(word)
    return word[:-1] if is_genitive else word


def _noun(word: str, is_modified: bool) -> tuple[str, str]:
    """The nominative, and whether it is `PLURAL`."""
    lemma = _LEMMAS.of_noun(word)
    if word == lemma or (is_modified and word.endswith(_WEAK_NOUNS) and word == lemma + "en"):
        return lemma, ""
    if word.endswith("en") and _LEMMAS.german_adjective(word):  # "Den Verletzten" declines as one.
        return word[:-1], PLURAL
    if word in (lemma + "s", lemma + "es"):
        return (lemma, "") if _LEMMAS.zipf(lemma) >= _LEMMAS.zipf(word) else (word, PLURAL)
    bare = word.removesuffix("n")
    if bare == lemma:
        is_dative = lemma.endswith(("el", "er")) and gender(lemma) != FEMININE
        return (lemma, "") if is_dative else (word, PLURAL)
    is_dative = _LEMMAS.of_noun(bare) == lemma and _LEMMAS.zipf(bare) >= _LEMMAS.zipf(word) - _RARER_FORM
    is_dative &= not (bare == lemma + "e" and gender(lemma) == FEMININE and not lemma.endswith("nis"))
    return bare if is_dative else word, PLURAL


def _adjective(word: str, agreement: str) -> str:
    """ "Wiener" and "Open" only look inflected."""
    if not (found := GERMAN_INFLECTION.fullmatch(word)):
        return word
    stem, zipf = found["stem"], _LEMMAS.zipf
    inflects = min(zipf(stem + "e"), zipf(stem + "en")) > max(zipf(word) - _RARER_FORM, 0)
    inflects |= not word.istitle() and bool(_ADJECTIVE_STEM.search(stem))
    # The text's own ending knows the gender better than the table does.
    is_settled = agreement != PLURAL and (
        found["ending"] == "es" or (found["ending"], agreement) == ("er", NEUTER)
    )
    return stem + _STRONG_ENDINGS[agreement] if inflects and not is_settled else word


@cache
def _genders() -> dict[str, str]:
    lines = shipped(GENDERS).decode().splitlines()
    return {ending: line[0] for line in lines for ending in line.split()[1:]}
