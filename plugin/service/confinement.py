"""Behind a filtered alias, keeps the answers about new text to what their sender has or could search for.

The model learned from the whole index. It may spell out an acronym, or name a concept or a class, in words
that only documents outside the filter have.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, is_dataclass
from typing import Any

from ...mappings import CONCEPTS, KEYPHRASES, ROOT, Json
from ...mappings.document import Document
from ...prose.phrases import SearchedText
from ..stored.model import SearchModel

# These are the text's own words, so one that the alias lacks can be given as the text spells it.
_FROM_THE_TEXT = {
    "keyphrases",
    "vocabulary",
    "title_words",
    "first_sentence_words",
    "domain_terms",
    "entities",
}
_SCORES = {"keyphrases": "keyphrase_scores", "labels": "label_scores"}
_NOT_WORDS = {*_SCORES.values(), "coherence", "language", "fingerprint"}


def confined_fields(model: SearchModel, documents: Sequence[Document], abouts: Sequence[Json]) -> list[Json]:
    wanted: dict[str, set[str]] = defaultdict(set)
    for about in abouts:
        for name in about.keys() - _NOT_WORDS:
            wanted[name].update(_listed(about[name]))
    held = {name: model.held(f"{ROOT}.{name}", values) for name, values in wanted.items()}
    return [_confined(about, _searched(one), held) for one, about in zip(documents, abouts, strict=True)]


def confined_classes(
    model: SearchModel, documents: Sequence[Document], answers: Sequence[Any], labels: Iterable[str]
) -> list[list[Json]]:
    """Only the classes among `labels`, each with the deciding terms that may be shown."""
    labels = set(labels)
    found = [[one for one in map(_as_json, answer) if one["label"] in labels] for answer in answers]
    terms = {term for predictions in found for one in predictions for term in one["terms"]}
    held = model.held(KEYPHRASES, terms) | model.held(CONCEPTS, terms)
    for text, predictions in zip(map(_searched, documents), found, strict=True):
        for one in predictions:
            shown = (term if term in held else _as_written(term, text) for term in one["terms"])
            one["terms"] = list(dict.fromkeys(filter(None, shown)))
    return found


def _confined(about: Json, text: SearchedText, held: dict[str, set[str]]) -> Json:
    confined = dict(about)
    for name in about.keys() - _NOT_WORDS:
        shown = [
            value if value in held[name] else name in _FROM_THE_TEXT and _as_written(value, text)
            for value in _listed(about[name])
        ]
        kept = list(filter(None, shown))
        confined[name] = kept if isinstance(about[name], list) else next(iter(kept), None)
        if (scores := _SCORES.get(name, "")) in about:
            confined[scores] = [score for score, value in zip(about[scores], shown, strict=True) if value]
    return confined


def _as_written(phrase: str, text: SearchedText) -> str:
    """The phrase in the text's own letters, or "" if the text lacks it."""
    start, end = next(text.find(phrase), (0, 0))
    written = " ".join(text.text[start:end].split())
    return written.lower() if phrase.islower() else written


def _searched(document: Document) -> SearchedText:
    return SearchedText("\n\n".join((document.title, *document.texts)))


def _listed(value: Any) -> list[str]:
    return value if isinstance(value, list) else [value] if value else []


def _as_json(prediction: Any) -> Json:
    return asdict(prediction) if is_dataclass(type(prediction)) else dict(prediction)
