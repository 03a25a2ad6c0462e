"""The fields that are written on request, with `--with`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...mappings.settings import Settings
from ...progress import Progress
from ..core.arrays import Array, find, split, stable_order
from ..core.counts import CountTable
from ..corpus import spans
from ..corpus.curator import Curator
from ..corpus.surface_forms import NO_FORMS, SurfaceForms
from ..corpus.term_table import TermTable
from ..corpus.truecasing import spell
from ..corpus.word_list import WordList, curated
from ..methods.choices import requested_fields
from ..methods.parameters import Parameters
from ..methods.registry import FIELDS, TERMS, VOCABULARIES
from ..terminology.domain_terms import rank_terms
from ..text.analysis import Analysis
from ..text.occurrences import Pairs
from .categories import categorised, nouns_and_verbs
from .entities import entities, recogniser

# With no cut-off these take any term, even one that the model never saw.
_OPEN = ("title_words", "first_sentence_words", "entities")


def fetch_resources(settings: Settings, progress: Progress) -> None:
    """Downloads what the fields need before any text is read, and once rather than in every worker."""
    if "categories" in settings.extra_fields:
        from ..resources import wordnet

        progress.note("The field 'categories' needs WordNet, which is downloaded on first use.")
        wordnet(progress)
    if "entities" in settings.extra_fields:
        recogniser(settings.language, progress)


def fit_fields(
    table: TermTable, settings: Settings, earlier: Mapping[str, SurfaceForms], progress: Progress
) -> dict[str, SurfaceForms]:
    """The terms that each field may hold. They keep their `earlier` forms."""
    parameters, fitted = Parameters.of(settings.parameters), {}
    for name, method in requested_fields(settings).items():
        progress.start(f"Collecting {name}")
        if name == "domain_terms":
            keys = np.unique(rank_terms(table, TERMS[method], parameters).first(parameters.domain_terms).keys)
            fitted[name] = table.passes.census(_finder(name, settings, keys))[0]
            continue
        passes = table.passes if name == "entities" else replace(table.passes, known=NO_FORMS)
        forms, counts = passes.census(_finder(name, settings, NO_FORMS.keys))
        forms = forms.where(counts >= max(parameters.cutoff, 2 if name in _OPEN else 1))
        fitted[name] = (
            categorised(forms) if name == "categories" else forms.keeping(earlier.get(name, NO_FORMS))
        )
    return fitted


@dataclass(frozen=True)
class TermField:
    finder: spans.Finder
    terms: WordList
    unseen: Callable[[Analysis, Pairs], list[list[str]]] | None

    @classmethod
    def of(
        cls, name: str, forms: SurfaceForms, settings: Settings, curator: Curator, words: CountTable
    ) -> "TermField":
        is_open = name in _OPEN and Parameters.of(settings.parameters).cutoff == 1
        terms = WordList(forms if name == "categories" else curated(forms, curator))
        unseen = partial(_own_spellings, forms.keys, curator, words) if is_open else None
        return cls(_finder(name, settings, forms.keys), terms, unseen)

    @classmethod
    def of_vocabulary(cls, forms: SurfaceForms, settings: Settings, curator: Curator) -> "TermField":
        finder = spans.nouns if VOCABULARIES[settings.vocabulary].reads == "nouns" else spans.words
        return cls(finder, WordList(curated(forms, curator)), None)

    def values(self, analysis: Analysis, skipped: Array) -> list[list[str]]:
        """Each document's terms, and none for those marked `skipped`."""
        found = self.finder(analysis)
        if skipped.any():
            found = found.where(~skipped[analysis.passages.document[found.start]])
        pairs = Pairs(found, analysis.passages)
        known = self.terms.by_document(pairs, len(analysis.documents))
        if not self.unseen:
            return known
        return [
            sorted({*one, *other}) for one, other in zip(known, self.unseen(analysis, pairs), strict=True)
        ]


def _finder(name: str, settings: Settings, domain_keys: Array) -> spans.Finder:
    language = settings.language
    finder: spans.Finder = {
        "title_words": spans.title_words,
        "first_sentence_words": spans.first_sentence_words,
        "domain_terms": lambda analysis: spans.among(domain_keys, spans.noun_phrases(analysis)),
        "entities": lambda analysis: entities(analysis, language),
        "categories": nouns_and_verbs,
    }[name]
    if settings.parameters.get("plus-words") and "plus-words" in FIELDS[name].parameters:
        return lambda analysis: spans.plus_words(analysis, finder(analysis))
    return finder


def _own_spellings(
    known: Array, curator: Curator, words: CountTable, analysis: Analysis, pairs: Pairs
) -> list[list[str]]:
    """Each document's terms that are not `known`, as it first spells them."""
    rows = np.flatnonzero((find(known, pairs.key) < 0) & ~curator.is_blocked(pairs.key))
    rows = rows[stable_order(pairs.document[rows])]
    first = pairs.first[rows]
    spelled = spell(analysis, words, pairs.occurrences.start[first], pairs.occurrences.length[first])
    theirs = curator.forms.at(curator.resolved(pairs.key[rows]))
    texts = [alias or text for alias, text in zip(theirs, spelled, strict=True)]
    return split(texts, pairs.document[rows], len(analysis.documents))
