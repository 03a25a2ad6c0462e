"""A collection's reduced vocabulary, and how much smaller it is than the whole."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from ..engine.connection import Engine
from ..errors import InputError
from ..mappings import Json
from ..mappings.settings import Settings
from ..progress import SILENT, Progress
from .core.arrays import Array
from .core.counts import DOCUMENTS
from .corpus import spans
from .corpus.passes import Passes
from .corpus.surface_forms import NO_FORMS, SurfaceForms, Votes
from .corpus.word_list import curated
from .extract import Texts, memory_corpus
from .jobs.collection import AnalysedCollection, DividedCollection, open_collection, plain, settings_of
from .methods.choices import check_methods, parameters_for, suits
from .methods.parameters import Parameters
from .methods.registry import VOCABULARIES, named
from .methods.word_sets import frequent_sets
from .model.model import Model
from .terminology.reduction import WEIGHT_STEPS, Reduction
from .text.analysis import Analysis


@dataclass(frozen=True)
class Word:
    word: str
    weight: float
    """The method's weight, summed over the documents that keep it."""
    documents: int
    """How many have it."""


@dataclass(frozen=True)
class WordSet:
    words: list[str]
    support: float


@dataclass(frozen=True)
class Cost:
    """Cross-validated micro F1 on the user's labels, from 0 to 1."""

    reduced: float
    whole: float


@dataclass(frozen=True)
class Reduced:
    method: str
    words: list[Word]
    """Heaviest first."""
    terms: int
    """The size before the reduction."""
    pairs: int
    """Of a document and a term, before the reduction."""
    selected_pairs: int
    """Those that passed the method's test in their own document, which is what the papers count."""
    sets: list[WordSet]
    """For `word-sets`."""
    spellings: list[str]
    """If asked for: every form that the text has of these words, in lower case."""
    cost: Cost | None = None
    others: Sequence["Reduced"] = ()
    """With `cost` and no method named: each other method that suits the index, measured alike."""

    @property
    def size(self) -> int:
        return len(self.words)

    @property
    def indexed_pairs(self) -> int:
        """Those whose term is in the vocabulary, which is what `about.vocabulary` holds."""
        return sum(word.documents for word in self.words)

    @property
    def removed(self) -> float:
        return _removed(self.size, self.terms)

    @property
    def pairs_removed(self) -> float:
        return _removed(self.selected_pairs, self.pairs)

    @property
    def indexed_pairs_removed(self) -> float:
        return _removed(self.indexed_pairs, self.pairs)

    def keep_filter(self) -> Json:
        """The definition of a token filter that lets only these words through. It needs `spellings`."""
        return {"type": "keep", "keep_words": self.spellings, "keep_words_case": True}


def index_vocabulary(
    engine: Engine,
    index: str,
    method: str | None = None,
    *,
    spellings: bool = False,
    cost: bool = False,
    workers: int | None = None,
    progress: Progress = SILENT,
    **settings: Any,
) -> Reduced:
    """The vocabulary that the enrichment stored, if these choices match it, or else one counted now.

    `cost` measures it on the labels. `settings` are fields of `Settings`, and override the enrichment's.
    """
    named(VOCABULARIES, method or Settings.vocabulary, "vocabulary method")
    chosen = settings_of(engine, index, settings, progress)
    name = method or chosen.vocabulary
    methods = {name: _checked(name, chosen, settings)}

    def needed(stored: Model) -> float:
        is_passed_over = not suits(VOCABULARIES[name], stored.analyser.code)
        is_known = not spellings and _is_stored(chosen, stored.settings, name, methods[name])
        return 0 if is_passed_over or is_known else 1

    if not cost:
        with open_collection(engine, index, chosen, workers, progress, needed) as collection:
            return _reduced(collection, name, methods[name], spellings)
    from .classification.cost import LabelledWords

    labelled = LabelledWords(engine, index, settings.get("label_field"), progress=progress, settings=chosen)
    for other in () if method else VOCABULARIES:
        with suppress(InputError):  # It is for another language, or needs the label field named.
            methods.setdefault(other, _checked(other, chosen, {}))
    with open_collection(engine, index, chosen, workers, progress) as collection:
        suited = (
            pair
            for pair in methods.items()
            if pair[0] == name or all(suits(VOCABULARIES[pair[0]], code) for code in collection.parts)
        )
        found = [_reduced(collection, *pair, spellings=True) for pair in suited]
    progress.start("Measuring the cost")
    whole = labelled.accuracy()
    first, *others = (replace(one, cost=Cost(labelled.accuracy(one.spellings), whole)) for one in found)
    return replace(first, others=others)


def _checked(method: str, settings: Settings, overrides: Json) -> Parameters:
    settings = replace(settings, parameters=parameters_for(VOCABULARIES[method], settings, overrides))
    return check_methods({method: VOCABULARIES[method]}, settings, bool(settings.label_field))


def vocabulary(
    documents: Texts,
    method: str = Settings.vocabulary,
    *,
    spellings: bool = False,
    progress: Progress = SILENT,
    **settings: Any,
) -> Reduced:
    """As `index_vocabulary`, for documents in memory."""
    chosen, corpus = Settings().changed(**settings), memory_corpus(documents)
    methods = {method: named(VOCABULARIES, method, "vocabulary method")}
    parameters = check_methods(methods, chosen, any(one.labels for one in corpus.documents))
    return _reduced(DividedCollection.of(corpus, plain(chosen), progress), method, parameters, spellings)


def _reduced(collection: DividedCollection, method: str, parameters: Parameters, spellings: bool) -> Reduced:
    """Each language is reduced alone. An index holds the words of them all, so they are given together."""
    parts = [
        _of_language(part, method, parameters, spellings)
        for _, part in collection.suited(method, VOCABULARIES)
    ]
    return Reduced(
        method,
        sorted(
            (word for part in parts for word in part.words),
            key=lambda word: (-word.weight, -word.documents, word.word),
        ),
        sum(part.terms for part in parts),
        sum(part.pairs for part in parts),
        sum(part.selected_pairs for part in parts),
        [one for part in parts for one in part.sets],
        sorted({spelling for part in parts for spelling in part.spellings}),
    )


def _of_language(
    collection: AnalysedCollection, method: str, parameters: Parameters, spellings: bool
) -> Reduced:
    sets = []
    if collection.stored and _is_stored(collection.settings, collection.stored.settings, method, parameters):
        found = collection.stored.vocabulary
        passes = Passes(collection.corpus, collection.analyser, collection.stored.statistics)
    else:
        reduction = Reduction(
            passes := replace(collection.passes, known=NO_FORMS), VOCABULARIES[method], parameters
        )
        found = reduction.vocabulary()
        sets = (
            _word_sets(reduction, curated(found.named, collection.curator)) if method == "word-sets" else []
        )
    forms = curated(found.named, collection.curator)
    kept = found.kept.at(forms.keys)
    words = map(Word, forms.texts, (kept["weight"] / WEIGHT_STEPS).tolist(), kept["holders"].tolist())
    return Reduced(
        method,
        list(words),
        found.terms,
        found.pairs,
        int(kept[DOCUMENTS].sum()),
        sets,
        _spellings(passes, curated(found.words, collection.curator).keys) if spellings else [],
    )


def _is_stored(asked: Settings, stored: Settings, method: str, parameters: Parameters) -> bool:
    """The sets of `word-sets` are not stored."""
    same_parameters = Parameters.of(parameters_for(VOCABULARIES[method], stored, {})) == parameters
    same_labels = not VOCABULARIES[method].needs or stored.label_field == asked.label_field
    return stored.vocabulary == method != "word-sets" and same_parameters and same_labels


def _word_sets(reduction: Reduction, forms: SurfaceForms) -> list[WordSet]:
    keys, sample = reduction.sample
    found = frequent_sets(sample, reduction.parameters)
    sets = (WordSet(sorted(forms.at(keys[list(members)])), support) for members, support in found)
    return [one for one in sets if all(one.words)]


def _spellings(passes: Passes, keys: Array) -> list[str]:
    words = passes.statistics.words

    def vote(analysis: Analysis) -> Votes:
        return Votes.cast(analysis, words, spans.among(keys, analysis.words))

    return sorted({text.lower() for text in passes.gather(vote, Votes.total).texts})


def _removed(kept: int, whole: int) -> float:
    return 1 - kept / whole if whole else 0.0
