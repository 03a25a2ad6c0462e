"""The languages beside English. spaCy supplies their stop words and tags, and simplemma their lemmas."""

import re
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from ...progress import SILENT, Progress
from ...prose.edits import STOP
from ..resources import load_spacy
from . import korean
from .frequency import zipf_frequencies
from .language import Language, words


def _romance(binders: str, links: str, articles: str, elides: bool = False) -> dict[str, Any]:
    lists = {"binders": words(binders), "links": words(links), "articles": words(articles)}
    return lists | {"elides": elides, "adjectives_follow": True}


_GRAMMAR: dict[str, dict[str, Any]] = {
    "ca": _romance("de d'", "del dels", "la les l'", elides=True),
    "de": {
        "capitalises_nouns": True,
        "oblique_markers": words(
            "am aus bei beim dem den des einem einen einer eines im mit nach vom von zu zum zur"
        ),
        "oblique_endings": ("em", "en"),
    },
    "es": _romance("de", "del", "la las los"),
    "fr": _romance("de d' à", "du des en", "la l'", elides=True),
    "it": _romance("di d'", "a da del dei dell' della delle dello degli", "", elides=True),
    "ko": {"segment": korean.particle_starts},
    "nl": {"links": words("van")},
    "pl": {"adjectives_follow": True},
    "pt": _romance("de", "da das do dos", ""),
    "ro": _romance("de", "", ""),
}
_PARTICLES = {"ko": korean.PARTICLES}
_UNSPACED = ("ja", "zh")
_LEMMA_CODES = {"hr": "hbs", "ja": "", "ko": "", "zh": ""}
_ADJECTIVE_ENDING = re.compile("e[mnrs]?")
_INFLECTION_SPREAD = 0.5  # On the Zipf scale.
# Some segmenters refuse long input, and a sentence is all the context they use.
_STRETCH = re.compile(f"[^{STOP}\\s。]{{1,2000}}")


_tagging_models: dict[str, Any] = {}


def tagging_model(code: str, progress: Progress = SILENT) -> Any:
    """Loaded once a process. `progress` shows a download, if the first call needs one."""
    if code not in _tagging_models:
        _tagging_models[code] = load_spacy(code, exclude=("ner", "lemmatizer", "parser"), progress=progress)
    return _tagging_models[code]


def stop_words(code: str) -> tuple[str, str]:
    """spaCy's list, split into function words and the nouns among them, which may be part of a phrase."""
    nlp = tagging_model(code)
    listed = sorted(word.replace("’", "'") for word in nlp.Defaults.stop_words if word.split() == [word])
    nouns = {word for word, parsed in zip(listed, nlp.pipe(listed), strict=True) if parsed[0].pos_ == "NOUN"}
    return " ".join(word for word in listed if word not in nouns), " ".join(sorted(nouns))


@cache
def other_language(code: str, function_words: str, vague_words: str) -> Language:
    grammar: dict[str, Any] = _GRAMMAR.get(code, {}) | (
        {"segment": partial(_word_starts, code)} if code in _UNSPACED else {}
    )
    return Language(
        code,
        words(function_words) | grammar.get("articles", frozenset()) | _PARTICLES.get(code, frozenset()),
        _lemma_of(_LEMMA_CODES.get(code, code), grammar.get("capitalises_nouns", False)),
        vague_words=words(vague_words),
        **grammar,
    )


def _lemma_of(code: str, capitalises_nouns: bool) -> Callable[[str], str]:
    if not code:
        return str
    from simplemma import lemmatize

    def fold(word: str) -> str:
        if capitalises_nouns and _is_adjective(word, plain := lemmatize(word, code).lower(), code):
            return plain
        lemma = lemmatize(word.capitalize() if capitalises_nouns else word, code).lower()
        # A longer lemma is the infinitive of a verb that looks like the noun: Dutch fiets, fietsen.
        return lemma if len(lemma) <= len(word) else word

    return fold


def _is_adjective(word: str, lemma: str, code: str) -> bool:
    """Whether a German word is an inflected adjective, as "künstlichen" is, more often than a noun."""
    if not _ADJECTIVE_ENDING.fullmatch(word.removeprefix(lemma)):
        return False
    zipf = zipf_frequencies(code).get
    return zipf(lemma + "em", 0) > 0 and zipf(lemma + "en", 0) >= zipf(word, 0) - _INFLECTION_SPREAD


def _word_starts(code: str, text: str) -> list[int]:
    split = tagging_model(code).make_doc
    return [found.start() + token.idx for found in _STRETCH.finditer(text) for token in split(found[0])]
