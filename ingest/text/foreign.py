"""Notices text that is not in the model's language."""

import re

from .language import Language, words

# Frequent words of the languages in Latin script, without those that are also common in another.
_MARKERS = {
    "ca": "els amb pel dels una que per és són aquest",
    "cs": "je se na že jsou pro ale který jako také",
    "da": "og af er det til på ikke som har fra med för och är att inte av",
    "de": "der die das und ist nicht ein eine mit von den dem sich auf für im zu werden wird sind auch",
    "en": "the and of is with that are this from which have were to for it",
    "es": "el la los las de del que y en una por con para es se su más como",
    "fi": "ja että ei ovat oli myös kuin mutta sekä",
    "fr": "le la les de des du et est une un que qui dans pour sur pas à au aux avec sont ce en",
    "id": "yang dan dari untuk dengan ini itu tidak adalah pada",
    "it": "il la di che è per una un della del le gli con non sono nel più",
    "nl": "de het een van en dat niet zijn voor op met te wordt ook aan bij",
    "pl": "się nie na jest że oraz przez dla od są jak w z",
    "pt": "de da do dos das que não uma um para com em os é são mais",
    "ro": "și în de la cu este pentru care din pe sunt",
    "tr": "ve bir bu için ile olarak daha çok olan gibi",
}
_ALL_MARKERS = words(" ".join(_MARKERS.values()))

_HAN, _KANA, _HANGUL = "\u3400-\u9fff", "\u3040-\u30ff", "\uac00-\ud7af"
_CYRILLIC, _GREEK = "\u0400-\u052f", "\u0370-\u03ff\u1f00-\u1fff"
_SCRIPTS = {"zh": _HAN, "ja": _HAN + _KANA, "ko": _HANGUL + _HAN, "el": _GREEK}
_SCRIPTS |= dict.fromkeys(("mk", "ru", "uk"), _CYRILLIC)
_LATIN = "\x00-\u036f\u1e00-\u1eff"


def foreign_markers(language: Language) -> frozenset[str]:
    own = language.function_words | language.links | language.binders | words(_MARKERS.get(language.code, ""))
    return _ALL_MARKERS - own


def foreign_script(language: Language) -> re.Pattern[str]:
    """Matches a word that starts in a script which the language does not use. One letter is a symbol."""
    return re.compile(f"[^{_LATIN}{_SCRIPTS.get(language.code, '')}]{{2}}")
