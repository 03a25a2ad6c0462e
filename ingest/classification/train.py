"""Trains a classifier on an index, and stores it there with its queries and its report."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from ...engine.connection import Engine, dumps
from ...errors import InputError
from ...mappings import Json
from ...mappings.parts import CLASS_QUERIES, CLASSIFIER, TRAINING_REPORT
from ...progress import SILENT, Progress
from ..classifier.counterweights import counterweighted
from ..classifier.learn import TrainingResult, learn
from ..classifier.report import report
from ..classifier.sample import ClassSample
from ..classifier.supervision import Seeds, Supervision
from ..core.mapper import Mapper
from .bridging import bridged_examples, taught_languages
from .classify import stored_classifier
from .examples import Example
from .queries import class_queries, leading_terms
from .source import ExampleSource
from .training_spec import TrainingSpec, collect_examples


@dataclass(frozen=True)
class Training:
    """All three have the same rows."""

    examples: list[Example]
    data: ClassSample
    result: TrainingResult


def train(
    engine: Engine,
    index: str,
    label_field: str | None = None,
    query: str | None = None,
    progress: Progress = SILENT,
    *,
    classes: Mapping[str, Seeds] | None = None,
    workers: int | None = None,
) -> Json:
    """Learns from the labels of the documents that match a query string, and from `classes`.

    With neither, it repeats the last training, or else takes the enrichment's label field.
    Returns a report, and writes no document.
    """
    source = ExampleSource(engine, index, progress)
    spec = TrainingSpec.chosen(source, label_field, query, classes or {})
    with source.workers(workers) as mapper:
        training = _learn(source, spec, mapper)
        result, labels = training.result, training.result.supervision.labels
        taught = np.where(result.supervision.is_labelled[:, None], result.supervision.truth, result.given)
        queries = class_queries(source, training.examples, labels, taught, mapper)
    outcome = spec.to_json() | report(result, training.data.documents)
    for found in outcome["classes"]:
        found["terms"] = leading_terms(queries[found["label"]])
    classifier = result.classifier
    # There may be no earlier classifier, and training is the remedy for a damaged one.
    with suppress(InputError):
        classifier = replace(classifier, min_confidence=stored_classifier(source.store).min_confidence)
    source.store.attach(CLASS_QUERIES, dumps(queries))
    source.store.attach(TRAINING_REPORT, dumps(outcome))
    source.store.attach(CLASSIFIER, classifier.to_bytes())
    return outcome


def define(engine: Engine, index: str, classes: Mapping[str, Seeds], progress: Progress = SILENT) -> Json:
    """Learns classes from their names, descriptions, concepts or examples, as `train` does with no labels."""
    if not classes:
        raise InputError("Give at least one class.")
    return train(engine, index, progress=progress, classes=classes)


def relearn(engine: Engine, index: str, progress: Progress = SILENT, workers: int | None = None) -> Training:
    """Repeats the last training on the index as it is now, and stores nothing."""
    source = ExampleSource(engine, index, progress)
    spec = TrainingSpec.chosen(source, None, None, {})
    with source.workers(workers) as mapper:
        return _learn(source, spec, mapper)


def _learn(source: ExampleSource, spec: TrainingSpec, mapper: Mapper) -> Training:
    collected = collect_examples(source, spec)
    documents = [example.document for example in collected.examples]
    data = ClassSample.read(documents, source.feature_reader(), source.progress, mapper)
    supervision = Supervision.of(documents, collected.seeds, collected.rejected)
    supervision = replace(supervision, guessed=bridged_examples(source.model, documents, supervision))
    result = learn(data, counterweighted(data, supervision), source.progress)
    if languages := taught_languages(source.model, data.languages, result.supervision, source.progress):
        is_stranger = result.is_stranger | ~np.isin(data.languages, languages)
        result = replace(
            result, classifier=replace(result.classifier, languages=languages), is_stranger=is_stranger
        )
    return Training(collected.examples, data, result)
