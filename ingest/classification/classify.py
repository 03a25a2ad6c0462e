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
from ..classifier.classifier import Classifier, Prediction
from ..corpus.curator import phrase_keys
from ..enrich import Summary, enrich
from ..jobs.collection import is_whole
from ..model.multilingual import MultilingualModel
from .source import enriched_store


def classify(
    engine: Engine, index: str, *, workers: int | None = None, progress: Progress = SILENT
) -> Summary:
    """Writes `about.labels` wherever the index was enriched to, under the rules of `enrich`."""
    _stored_classifier(writable_store(engine, index))
    return enrich(engine, index, workers=workers, progress=progress)


def writable_store(engine: Engine, index: str) -> Store:
    if not is_whole(store := enriched_store(engine, index)):
        raise InputError(f"{index} was enriched as part of {store.destination}. Run this on that name.")
    return store


class Labeller:
    """Classifies text that is in no index, with the classifier that was stored when this was made."""

    def __init__(self, engine: Engine, index: str) -> None:
        store = enriched_store(engine, index)
        self._classifier = Classifier.from_bytes(_stored_classifier(store))
        self._model = MultilingualModel.from_parts(store.read)

    def classify(self, text: str, title: str = "") -> list[Prediction]:
        """The labels that `classify` would write, likeliest first."""
        return self.classify_all([Document("", title, (text,))])[0]

    def classify_all(self, documents: Sequence[Document]) -> list[list[Prediction]]:
        abouts = self._model.describe(documents)
        found = list(map(self._classifier.explain, documents, abouts))
        blocked = self._blocked([term for predictions in found for one in predictions for term in one.terms])
        return [
            [replace(one, terms=[term for term in one.terms if term not in blocked]) for one in predictions]
            for predictions in found
        ]

    def _blocked(self, terms: Sequence[str]) -> set[str]:
        if not self._model.settings.curation.blocked:
            return set()
        blocked: set[str] = set()
        for model in self._model.models.values():
            keys, _ = phrase_keys(terms, model.analyser)
            blocked.update(compress(terms, model.curator.is_blocked(keys)))
        return blocked


def _stored_classifier(store: Store) -> bytes:
    stored = store.read(CLASSIFIER)
    if stored is None:
        raise no_classifier(store.index)
    return stored
