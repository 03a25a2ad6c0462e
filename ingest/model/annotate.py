"""Adds what the stored classifier and clusters say to the fields that enriching writes."""

from collections.abc import Callable, Sequence

from ...mappings import Json
from ...mappings.document import Document
from ...mappings.parts import CLASSIFIER, CLUSTERS

Annotator = Callable[[Sequence[Document], list[Json]], None]


def annotator(read: Callable[[str], bytes | None]) -> Annotator | None:
    """Fills `labels` and `cluster` into each document's fields, or None if the index has neither."""
    stored = {"labels": read(CLASSIFIER), "cluster": read(CLUSTERS)}
    if not any(stored.values()):
        return None
    from ..bag_of_words.terms import count_terms
    from ..classifier.classifier import Classifier
    from ..clusters.clusters import Clusters

    kinds = {"labels": Classifier, "cluster": Clusters}
    models = {field: kinds[field].from_bytes(data) for field, data in stored.items() if data}

    def annotate(documents: Sequence[Document], abouts: list[Json]) -> None:
        languages = {model.language for model in models.values()}
        counted = {language: count_terms(documents, abouts, language) for language in languages}
        for field, model in models.items():
            for about, value in zip(abouts, model.predict(counted[model.language]), strict=True):
                if value:
                    about[field] = value

    return annotate
