"""A collection's domain terms, ranked."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..engine.connection import Engine
from ..errors import InputError
from ..mappings.arguments import several
from ..mappings.document import Document
from ..mappings.settings import Settings
from ..progress import SILENT, Progress
from .corpus import spans
from .corpus.corpus import Corpus, MemoryCorpus, MixedCorpus, sample_rank
from .corpus.passes import affordable
from .corpus.surface_forms import NO_FORMS
from .corpus.term_table import TermTable
from .corpus.word_list import curated
from .detection.prior import LanguagePrior
from .extract import Texts, memory_corpus
from .jobs.collection import (
    AnalysedCollection,
    DividedCollection,
    open_collection,
    open_corpus,
    plain,
    settings_of,
)
from .methods.choices import check_methods, parameters_for
from .methods.coherence import fit_model
from .methods.parameters import Parameters
from .methods.registry import TERMS, named
from .model.model import Model
from .terminology.default_ranking import ranked_share
from .terminology.domain_terms import Ranking, rank_terms
from .text.analysis import Analysis

DEFAULT = "termhood"
_MODEL = "domain-model"
_CHARACTERS_BY_LABEL = 200_000_000  # Each label is judged on its equal part of these.
_OVERHEAD_CHARACTERS = 200


@dataclass(frozen=True)
class Term:
    term: str
    score: float
    label: str | None = None
    """None for a term of the whole collection."""
    share: float | None = None
    """For a word of a domain model: the least share of documents that it had to be in."""
    language: str | None = None
    """None unless the collection has several."""


def index_terms(
    engine: Engine,
    index: str,
    method: str = DEFAULT,
    top: int = 50,
    *,
    by_label: bool = False,
    contrast: Sequence[str] = (),
    workers: int | None = None,
    progress: Progress = SILENT,
    **settings: Any,
) -> list[Term]:
    """The `top` terms of an index, best first, or with `by_label`, `d1` or `d2` those of each label.

    Each language has its own.
    `contrast` names the indices that `term-extractor` compares it with. `settings` are fields of `Settings`,
    and override those of the enrichment if there is one.
    """
    _check_request(method, top, bool(contrast))
    chosen = settings_of(engine, index, settings, progress)
    chosen = replace(chosen, parameters=parameters_for(TERMS[method], chosen, settings))
    parameters = _check_labels(method, chosen, by_label, bool(chosen.label_field))
    others = [
        (name, settings_of(engine, name, {"language": chosen.language}, progress))
        for name in several(contrast)
    ]

    def needed(stored: Model) -> float:
        return ranked_share(stored.statistics) if method == DEFAULT and not by_label else 1

    with ExitStack() as opened:
        collection = opened.enter_context(open_collection(engine, index, chosen, workers, progress, needed))
        corpora = [opened.enter_context(open_corpus(engine, *other, workers, progress)) for other in others]
        return _answer(_Request(method, top, parameters), collection, corpora, by_label)


def terms(
    documents: Texts,
    method: str = DEFAULT,
    top: int = 50,
    *,
    by_label: bool = False,
    contrast: Iterable[Texts] = (),
    progress: Progress = SILENT,
    **settings: Any,
) -> list[Term]:
    """As `index_terms`, for documents in memory. `contrast` holds other collections of them."""
    corpus, others = memory_corpus(documents), list(map(memory_corpus, several(contrast)))
    _check_request(method, top, bool(others))
    chosen = Settings().changed(**settings)
    parameters = _check_labels(method, chosen, by_label, any(one.labels for one in corpus.documents))
    collection = DividedCollection.of(corpus, plain(chosen), progress)
    return _answer(_Request(method, top, parameters), collection, others, by_label)


def _answer(
    request: "_Request", collection: DividedCollection, contrasts: Sequence[MixedCorpus], by_label: bool
) -> list[Term]:
    prior = LanguagePrior.stored(collection.languages)
    censuses = [other.census(prior) for other in contrasts]
    found = []
    for language, part in collection.suited(request.method, TERMS):
        code = part.settings.language
        others = [
            one.in_language(prior, code) for one, has in zip(contrasts, censuses, strict=True) if code in has
        ]
        own = replace(request, contrasts=others).answer(part, by_label)
        found += [replace(term, language=language) for term in own]
    return found


def _check_request(method: str, top: int, contrasts: bool) -> None:
    named(TERMS, method, "method for terms")
    if top < 1:
        raise InputError(f"--top must be at least 1, not {top}.")
    if contrasts and method != "term-extractor":
        raise InputError("Only --method term-extractor takes a --contrast.")


def _check_labels(method: str, settings: Settings, by_label: bool, has_labels: bool) -> Parameters:
    chosen = replace(TERMS[method], needs="labels") if by_label else TERMS[method]
    return check_methods({method: chosen}, settings, has_labels)


@dataclass(frozen=True)
class _Request:
    method: str
    top: int
    parameters: Parameters
    contrasts: Sequence[Corpus] = ()

    def answer(self, collection: AnalysedCollection, by_label: bool) -> list[Term]:
        if not by_label or TERMS[self.method].needs == "labels":
            return self._terms(collection)
        found = self._terms(collection) if self.method == _MODEL else []
        for label, documents in _documents_by_label(collection).items():
            part = AnalysedCollection(MemoryCorpus(documents), collection.settings, within=collection)
            found += [replace(term, label=label) for term in self._terms(part)]
        return found

    def _terms(self, collection: AnalysedCollection) -> list[Term]:
        if self.method == DEFAULT:
            return [
                Term(text, score)
                for text, score in collection.model().ranked_terms(collection.corpus, self.top)
            ]
        table = TermTable(collection.passes, self.contrasts)
        if self.method != _MODEL:
            return self._written(
                collection, rank_terms(table, TERMS[self.method], self.parameters), spans.noun_phrases
            )
        model = fit_model(table, self.parameters)
        ranking = Ranking(
            table.context.keys[model.words], model.scores, np.zeros(len(model.words), np.int64), []
        )
        return [replace(term, share=model.share) for term in self._written(collection, ranking, spans.words)]

    def _written(self, collection: AnalysedCollection, ranking: Ranking, finder: spans.Finder) -> list[Term]:
        """The best that the user's curation allows, in their written forms."""
        ranking = ranking.allowed(collection.curator, collection.settings.curation.thesaurus_only).first(
            self.top
        )
        # The model's forms are those of phrases: "humans", where the word is mostly "human".
        passes = replace(collection.passes, known=NO_FORMS) if self.method == _MODEL else collection.passes
        texts = curated(passes.forms(finder, ranking.keys), collection.curator).at(ranking.keys)
        labels = [ranking.labels[row] if ranking.labels else None for row in ranking.label.tolist()]
        return list(map(Term, texts, ranking.scores.astype(float).tolist(), labels))


def _documents_by_label(collection: AnalysedCollection) -> dict[str, list[Document]]:
    """Each label's documents of lowest `sample_rank`."""
    named = collection.passes.class_labels()
    labels = sorted(set().union(*named.values()))
    budget = _CHARACTERS_BY_LABEL // len(labels)

    def lowest(documents: Iterable[Document]) -> list[Document]:
        ordered = sorted(documents, key=lambda one: (sample_rank(one.id), one.id))
        return affordable(ordered, (one.characters + _OVERHEAD_CHARACTERS for one in ordered), budget)

    def total(parts: list[dict[str, list[Document]]]) -> dict[str, list[Document]]:
        return {label: lowest(one for part in parts for one in part[label]) for label in labels}

    def read(analysis: Analysis) -> dict[str, list[Document]]:
        found: dict[str, list[Document]] = {label: [] for label in labels}
        for document in analysis.documents:
            for label in {label for value in document.labels for label in named.get(value, ())}:
                found[label].append(document)
        return found

    return collection.passes.gather(read, total)
