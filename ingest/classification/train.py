"""Trains a classifier on an index, and stores it there with its queries and its report."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

from ...engine.connection import Engine, dumps
from ...errors import InputError
from ...mappings import Json
from ...mappings.parts import CLASS_QUERIES, CLASSIFIER, TRAINING_REPORT
from ...progress import SILENT, Progress
from ..classifier.learn import TrainingResult, learn, truth_table
from ..classifier.report import report
from ..workers.cache import WorkerLost
from ..workers.executors import ProcessExecutor
from .examples import Example
from .queries import class_queries, leading_terms
from .seeds import Seeds, grow
from .source import ExampleSource

_EXAMPLES_WORTH_A_PROCESS = 2000


def train(
    engine: Engine,
    index: str,
    label_field: str | None = None,
    query: str | None = None,
    progress: Progress = SILENT,
) -> Json:
    """Learns from the labelled documents that match a query string. Returns a report; writes no document.

    Without `label_field`, it repeats the last training, or else takes the enrichment's label field.
    """
    source = ExampleSource(engine, index, progress)
    label_field, query = source.choose_labels(label_field, query)
    examples = source.labelled(label_field, query)
    learned, queries = _learn(source, examples, source.describe(examples))
    found = report(learned, [example.document for example in examples])
    return _store(source, learned, queries, {"label_field": label_field, "query": query, **found})


def define(engine: Engine, index: str, classes: Mapping[str, Seeds], progress: Progress = SILENT) -> Json:
    """Learns classes from a few concepts or examples each, and returns the report. Writes no document."""
    if not classes or not all(seeds.concepts or seeds.examples for seeds in classes.values()):
        raise InputError("Give each class at least one concept or example.")
    source = ExampleSource(engine, index, progress)
    named = source.by_id({id for seeds in classes.values() for id in seeds.examples})
    examples = list({example.rank: example for example in [*named, *source.sample()]}.values())
    abouts = source.describe(examples)
    grown = grow(classes, [e.document for e in examples], abouts, source.language)
    rows = [row for row, labels in enumerate(grown) if labels is not None]
    examples = [examples[row].labelled(grown[row] or ()) for row in rows]
    learned, queries = _learn(source, examples, [abouts[row] for row in rows])
    # Scores against labels of our own making would say nothing.
    sizes = zip(learned.classifier.labels, learned.truth.sum(axis=0).tolist(), strict=True)
    found = [{"label": label, "examples": size} for label, size in sizes]
    return _store(
        source, learned, queries, {"documents": len(examples), "classes": found, "disagreements": []}
    )


def _learn(
    source: ExampleSource, examples: Sequence[Example], abouts: Sequence[Json]
) -> tuple[TrainingResult, dict[str, Json]]:
    documents = [example.document for example in examples]
    classifying = partial(learn, documents, abouts, source.language, source.progress)
    querying = partial(
        _queries, ExampleSource(source.engine, source.index, SILENT, source.settings), examples
    )
    if len(examples) < _EXAMPLES_WORTH_A_PROCESS:
        return classifying(), querying()
    # Not a thread alone: liblinear's threads share one random generator, so results would vary.
    with ThreadPoolExecutor(1) as thread, closing(ProcessExecutor()) as executor:
        queries = thread.submit(executor.call, _perform, querying)
        learned = classifying()
        try:
            return learned, queries.result()
        except WorkerLost:
            return learned, querying()


def _perform(cache: str, job: Callable[[], object]) -> object:
    return job()


def _queries(source: ExampleSource, examples: Sequence[Example]) -> dict[str, Json]:
    labels, truth = truth_table([example.document for example in examples])
    return class_queries(source, examples, labels, truth)


def _store(
    source: ExampleSource, learned: TrainingResult, queries: Mapping[str, Json], outcome: Json
) -> Json:
    for found in outcome["classes"]:
        found["terms"] = leading_terms(queries[found["label"]])
    source.store.attach(CLASS_QUERIES, dumps(queries))
    source.store.attach(TRAINING_REPORT, dumps(outcome))
    source.store.attach(CLASSIFIER, learned.classifier.to_bytes())
    return outcome
