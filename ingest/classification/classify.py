"""Applies the stored classifier: to the documents of its index, or to new text."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

from ...engine.connection import Engine
from ...engine.state.store import Store
from ...errors import InputError
from ...mappings.document import Document
from ...mappings.parts import CLASSIFIER, no_classifier
from ...progress import SILENT, Progress
from ..bag_of_words.terms import analysed_terms, retokenised_terms
from ..classifier.classifier import Classifier, Prediction
from ..corpus.curator import phrase_keys
from ..enrich import Summary, enrich
from ..jobs.stores import enriched_store, writable_store
from ..meaning.features import TextFeatures
from ..model.model import Model, damage
from ..model.multilingual import MultilingualModel
from ..text.analysis import Analysis


def classify(
    engine: Engine,
    index: str,
    *,
    min_confidence: float | None = None,
    workers: int | None = None,
    progress: Progress = SILENT,
) -> Summary:
    """Writes `about.labels` wherever the index was enriched to, under the rules of `enrich`.

    No label less likely than `min_confidence` is written, now or by later runs.
    """
    if min_confidence is not None and not 0 <= min_confidence <= 1:
        raise InputError(f"--min-confidence must be from 0 to 1, not {min_confidence}.")
    classifier = stored_classifier(store := writable_store(engine, index))
    if min_confidence is not None and min_confidence != classifier.min_confidence:
        store.attach(CLASSIFIER, replace(classifier, min_confidence=min_confidence).to_bytes())
    elif classifier.min_confidence:
        progress.note(f"Writing no label that is less likely than {classifier.min_confidence:g}.")
    return enrich(engine, index, workers=workers, progress=progress)


class Labeller:
    """Classifies text that is in no index, with the classifier that was stored when this was made."""

    def __init__(self, engine: Engine, index: str) -> None:
        store = enriched_store(engine, index)
        self._classifier = stored_classifier(store)
        self._model = MultilingualModel.from_parts(store.read)

    def classify(self, text: str, title: str = "") -> list[Prediction]:
        """The labels that `classify` would write, likeliest first."""
        return self.classify_all([Document("", title, (text,))])[0]

    def classify_all(self, documents: Sequence[Document]) -> list[list[Prediction]]:
        by_row: dict[int, list[Prediction]] = {}
        for routed in self._model.routed(documents):
            by_row.update(zip(routed.rows, self._explained(routed.model, routed.analysis), strict=True))
        found = [by_row[row] for row in range(len(documents))]
        blocked = self._blocked([term for predictions in found for one in predictions for term in one.terms])
        return [
            [replace(one, terms=[term for term in one.terms if term not in blocked]) for one in predictions]
            for predictions in found
        ]

    def _explained(self, model: Model, analysis: Analysis) -> list[list[Prediction]]:
        classifier = self._classifier
        if not classifier.knows(model.analyser.code):
            return [[] for _ in analysis.documents]
        if classifier.meaning:
            terms = analysed_terms(analysis)
        else:
            terms = retokenised_terms(analysis, model.describe(analysis), classifier.language)
        features = TextFeatures.of(analysis, model.statistics, classifier.encoder)
        return classifier.explain(terms, features, model.analyser.code)

    def _blocked(self, terms: Sequence[str]) -> set[str]:
        if not self._model.settings.curation.blocked:
            return set()
        blocked: set[str] = set()
        for model in self._model.models.values():
            keys, _ = phrase_keys(terms, model.analyser)
            blocked.update(compress(terms, model.curator.written(keys, terms)[1]))
        return blocked


def stored_classifier(store: Store) -> Classifier:
    stored = store.read(CLASSIFIER)
    if stored is None:
        raise no_classifier(store.index)
    with damage("What `aboutness train` stored", f"train {store.index}"):
        return Classifier.from_bytes(stored)
