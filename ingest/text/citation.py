"""Writes a noun phrase of a language with cases or suffixed articles as a dictionary would.

Its head becomes the lemma and its adjectives agree. Whatever cannot be told stays as the text has it.
"""

from dataclasses import dataclass, field
from itertools import takewhile

from . import german
from .lemmas import Lemmas, lemmas
from .tagger import Tag

_LONGEST_ENDING = 4
_RARER_LEMMA = 1.0  # On the Zipf scale. A noun whose lemma is rarer still lives in the plural.


@dataclass(frozen=True)
class _Declension:
    is_head_last: bool = False
    """Whether other nouns come before the head, as English has them."""
    agreement: dict[str, str] | None = field(default_factory=dict)
    """For the endings of a noun, those that its adjective may have. With any other noun it is its lemma.
    None if that is not known."""
    by_article: bool = False
    """Whether the gender shows only in the suffixed article, and not in the lemma."""
    genitive_needs_article: bool = False


_SOUTH_SLAVIC = {"a ost": "a", "o e": "o e", "": "i"}
_NORDIC = _Declension(is_head_last=True, agreement={"et": "t"}, by_article=True)
_DECLENSIONS = {
    "da": _NORDIC,
    "el": _Declension(agreement={"μα ο ό ι ί ον": "ο ό", "η ή α ά": "η ή α ά"}),
    "fi": _Declension(is_head_last=True),
    "hr": _Declension(agreement=_SOUTH_SLAVIC),
    "lt": _Declension(is_head_last=True, agreement={"a ė": "a ė i"}),
    "mk": _Declension(agreement={"а ост": "а", "о е": "о"}),
    "nb": _NORDIC,
    "pl": _Declension(agreement={"a ść": "a", "o e ę um": "e"}),
    "ro": _Declension(agreement={"ă e a": "ă"}, genitive_needs_article=True),
    "ru": _Declension(agreement=None),
    "sl": _Declension(agreement=_SOUTH_SLAVIC),
    "sv": _NORDIC,
    "uk": _Declension(agreement=None),
}
DECLINED = frozenset({"de", *_DECLENSIONS})
"""The languages whose phrases need this."""


def citation_form(phrase: str, tags: bytes, code: str) -> str:
    """`tags` has a `Tag` for each token. The result has the key that the phrase has."""
    words, nouns = phrase.split(" "), [at for at, tag in enumerate(tags) if tag <= Tag.NAME]
    if len(words) != len(tags) or not nouns:
        return phrase
    head = nouns[-1] if code != "de" and _DECLENSIONS[code].is_head_last else nouns[0]
    if tags[head] == Tag.NAME and len(nouns) > 1:
        return phrase
    if code != "de" and _DECLENSIONS[code].genitive_needs_article and head + 1 in nouns:
        return phrase
    sides = [range(head - 1, -1, -1), range(head + 1, len(tags))]
    before, after = (
        list(takewhile(lambda at: Tag.NAME < tags[at] <= Tag.PARTICIPLE, side)) for side in sides
    )
    # An adjective between two nouns belongs to the second.
    agreeing = sorted(before) + (after if code != "de" and head + len(after) + 1 == len(tags) else [])
    modifiers, is_name = [words[at] for at in agreeing], tags[head] == Tag.NAME
    if code == "de":
        cited = german.nominative(modifiers, words[head], is_name)
    else:
        cited = _nominative(modifiers, words[head], is_name, lemmas(code))
    changes = {at: form for at, form in zip([*agreeing, head], cited, strict=False) if form != words[at]}
    if any(_key(form, code) != _key(words[at], code) for at, form in changes.items()):
        return phrase
    return " ".join(changes.get(at, word) for at, word in enumerate(words))


def _key(word: str, code: str) -> str:
    return lemmas(code).fold(word.rpartition("-")[2].lower())


def _nominative(modifiers: list[str], noun: str, is_name: bool, known: Lemmas) -> list[str]:
    """The modifiers and then the noun, or nothing if any of them cannot be told."""
    word, declension = noun.lower(), _DECLENSIONS[known.code]
    if is_name:
        lemma = known.as_written(noun)
        return [lemma] if lemma[0].isupper() and not modifiers else []
    lemma = known.of_noun(word)
    if lemma == word or known.is_verb(lemma, word) or known.zipf(lemma) < known.zipf(word) - _RARER_LEMMA:
        return []
    shows_gender = not declension.by_article or word.removeprefix(lemma) in ("en", "et", "n", "t")
    if modifiers and (declension.agreement is None or not shows_gender):
        return []
    gendered, agreement = word if declension.by_article else lemma, declension.agreement or {}
    endings = next(
        (own for nouns, own in agreement.items() if gendered.endswith(tuple(nouns.split(" ")))), ""
    )
    forms = [*(_adjective(modifier.lower(), endings.split(), known) for modifier in modifiers), lemma]
    return list(map(_cased_like, forms, [*modifiers, noun])) if all(forms) else []


def _adjective(word: str, endings: list[str], known: Lemmas) -> str:
    """The commonest form of the word with one of the endings, or "" if it has none."""
    if not endings:
        lemma = known.as_written(word)
        return lemma if known.is_known(word) and not known.is_verb(lemma, word) else ""
    stems = [word[: len(word) - cut] for cut in range(_LONGEST_ENDING + 1)] + [known.as_written(word)]
    forms = [
        stem + ending for stem in stems for ending in endings if known.fold(stem + ending) == known.fold(word)
    ]
    return max(filter(known.zipf, forms), key=known.zipf, default="")


def _cased_like(word: str, model: str) -> str:
    """The letters that both have keep their case."""
    shared = len(list(takewhile(lambda pair: pair[0] == pair[1].lower(), zip(word, model, strict=False))))
    return model[:shared] + word[shared:]
