"""The languages beside English. spaCy supplies their stop words and tags, and simplemma their lemmas."""

import re
from functools import cache, partial
from typing import Any

from ...progress import SILENT, Progress
from ...prose.edits import STOP
from ..resources import load_spacy
from . import korean
from .language import Language, words
from .lemmas import lemmas
from .roles import Role

_IN = words("em en in")


def _romance(binders: str, links: str, articles: str, elides: bool = False) -> dict[str, Any]:
    lists = {"binders": words(binders), "links": words(links), "articles": words(articles)}
    roles = dict.fromkeys(words(binders) & _IN, Role.PREPOSITION)
    return lists | {"roles": roles, "elides": elides, "adjectives_follow": True}


_GRAMMAR: dict[str, dict[str, Any]] = {
    "ca": _romance("de d' en", "del dels", "la les l'", elides=True),
    "de": {
        "capitalises_nouns": True,
        "oblique_markers": words(
            "am aus bei beim dem den des einem einen einer eines im mit nach vom von zu zum zur"
        ),
        "roles": dict.fromkeys(words("der des einer eines vom von zum zur"), Role.OF),
        "oblique_endings": ("em", "en"),
    },
    "es": _romance("de en", "del", "la las los"),
    "fr": _romance("de d' à en", "du des", "la l'", elides=True),
    "it": _romance("di d' in", "a da del dei dell' della delle dello degli", "", elides=True),
    "ko": {"segment": korean.particle_starts},
    "nl": {"links": words("van")},
    "pl": {"adjectives_follow": True},
    "pt": _romance("de em", "da das do dos", ""),
    "ro": _romance("de", "", ""),
}
# spaCy takes amounts and dates for nouns, and would make phrases of "Millionen Euro" and "hausse en juin".
_NUMBER_WORDS = {
    "ca": """milers milió milions
        gener febrer març abril maig juny juliol agost setembre octubre novembre desembre
        dilluns dimarts dimecres dijous divendres dissabte diumenge""",
    "de": """hunderte tausende million millionen milliarde milliarden mio mrd
        jänner januar februar märz april mai juni juli august september oktober november dezember
        montag dienstag mittwoch donnerstag freitag samstag sonntag""",
    "es": """cientos miles millón millones
        enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
        lunes martes miércoles jueves viernes sábado domingo""",
    "fr": """centaines milliers million millions milliard milliards
        janvier février mars avril mai juin juillet août septembre octobre novembre décembre
        lundi mardi mercredi jeudi vendredi samedi dimanche""",
    "it": """centinaia migliaia milione milioni miliardo miliardi
        gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre
        lunedì martedì mercoledì giovedì venerdì sabato domenica""",
    "nl": """honderden duizenden miljoen miljard
        januari februari maart april mei juni juli augustus september oktober november december
        maandag dinsdag woensdag donderdag vrijdag zaterdag zondag""",
    "pt": """centenas milhares milhão milhões bilhões
        janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro
        segunda-feira terça-feira quarta-feira quinta-feira sexta-feira sábado domingo""",
}
_PARTICLES = {"ko": korean.PARTICLES}
_UNSPACED = ("ja", "zh")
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
        lemmas(code).fold,
        vague_words=words(vague_words),
        number_words=words(_NUMBER_WORDS.get(code, "")),
        **grammar,
    )


def _word_starts(code: str, text: str) -> list[int]:
    split = tagging_model(code).make_doc
    return [found.start() + token.idx for found in _STRETCH.finditer(text) for token in split(found[0])]
