"""Classes from 8 examples each or from their names alone: accuracy, and abstaining on planted strangers."""

import time
from collections import Counter
from dataclasses import replace
from hashlib import md5

import numpy as np
import orjson

from aboutness.ingest.classifier.classifier import Classifier
from aboutness.ingest.classifier.learn import learn
from aboutness.ingest.classifier.reading import FeatureReader
from aboutness.ingest.classifier.sample import ClassSample
from aboutness.ingest.classifier.supervision import OTHER, Seeds, Supervision
from aboutness.ingest.corpus.corpus import MemoryCorpus, batches, sample_rank
from aboutness.ingest.model.fit import fit
from aboutness.mappings.settings import Settings

from . import corpora
from .concepts import LABELLED, collection

EXAMPLES = 8
PLANTED = 100
STRANGERS = {
    "agnews": ("banking77", "genia"),
    "20newsgroups": ("banking77", "reuters"),
    "stackoverflow": ("agnews", "quran"),
    "banking77": ("agnews", "stackoverflow"),
}
FROM_EXAMPLES, FROM_NAMES = "8 examples", "names"
# Measured once: all-MiniLM-L6-v2 as int8 ONNX on the first 128 tokens, with logistic regression on the
# examples, or the nearest name.
MINILM = {
    FROM_EXAMPLES: dict(zip(LABELLED, (75.8, 65.2, 77.0, 80.9), strict=True)),
    FROM_NAMES: dict(zip(LABELLED, (64.3, 60.4, 78.7, 61.2), strict=True)),
}


def members(folder, name):
    """Each with the name of its class."""
    file = folder / f"{name}.names.json"
    names = orjson.loads(file.read_bytes()) if file.exists() else {}
    documents = corpora.documents(collection(folder, name), labelled=True)
    return [replace(one, labels=(names.get(one.labels[0], one.labels[0]),)) for one in documents]


def strangers(folder, name):
    return [
        replace(one, id=f"stranger-{other}-{one.id}")
        for other in STRANGERS[name]
        for one in sorted(corpora.documents(corpora.records(folder, other)), key=rank)[:PLANTED]
    ]


def rank(document):
    return sample_rank(document.id)


def examples(documents):
    """The ids of those of each class that have the lowest MD5."""
    seen, chosen = Counter(), set()
    for document in sorted(documents, key=lambda document: md5(document.id.encode()).digest()):
        seen[document.labels] += 1
        if document.labels and seen[document.labels] <= EXAMPLES:
            chosen.add(document.id)
    return chosen


def sample(documents, encoder):
    bare = [replace(document, labels=()) for document in documents]
    model = fit(MemoryCorpus(bare), Settings(encoder=encoder), only=("statistics", "encoder"))
    return ClassSample.read(bare, FeatureReader(model.analyser, model.statistics, model.encoder))


def outcomes(documents, encoder):
    """For each way: the documents that carried no label, their first labels, and the learner's CPU time."""
    data = sample(documents, encoder)
    bare = data.documents
    chosen, names = examples(documents), {label for document in documents for label in document.labels}
    ends = np.cumsum([len(batch) for batch in batches(bare)])
    for way, given, seeds in (FROM_EXAMPLES, chosen, {}), (FROM_NAMES, (), dict.fromkeys(names, Seeds())):
        started = time.process_time()
        taught = [one if one.id in given else other for one, other in zip(documents, bare, strict=True)]
        classifier = Classifier.from_bytes(learn(data, Supervision.of(taught, seeds)).classifier.to_bytes())
        seconds = time.process_time() - started
        found = [
            next(iter(scores), None)
            for terms, end in zip(data.counted, ends, strict=True)
            for scores in classifier.predict(
                terms, data.features.where(slice(end - terms.counts.shape[0], end)), data.language
            )
        ]
        yield way, [pair for pair in zip(documents, found, strict=True) if pair[0].id not in given], seconds


def with_half_the_names(documents, encoder):
    """Whether each document is right, where a class that was left out is right with no label."""
    data = sample(documents, encoder)
    names = sorted({label for document in documents for label in document.labels})[::2]
    wanted = np.array([[name in document.labels for name in names] for document in documents])
    for way, given in ("half of the names", names), (f"half of the names, and `{OTHER}`", [*names, OTHER]):
        result = learn(data, Supervision.of(data.documents, dict.fromkeys(given, Seeds())))
        best = np.where(result.given, result.log_odds, -np.inf).argmax(axis=1)
        is_right = wanted[np.arange(len(best)), np.searchsorted(names, result.supervision.labels)[best]]
        yield way, np.where(result.given.any(axis=1), is_right, ~wanted.any(axis=1))


def percent(marks):
    return 100 * float(np.mean(marks))


def print_rows(names, rows):
    table = [[title, *figures, float(np.mean(figures))] for title, figures in rows.items()]
    corpora.print_markdown(["", *names, "mean"], table)


def main():
    arguments = corpora.parser(__doc__)
    arguments.add_argument("--only", nargs="+", default=LABELLED, choices=LABELLED, help="corpora")
    arguments.add_argument("--encoder", help="a sentence-transformers model")
    arguments.add_argument("--no-strangers", action="store_true", help="measure the accuracy alone")
    options = arguments.parse_args()
    accuracy, abstaining = {}, {}
    for name in options.only:
        own = sorted(members(options.corpora, name), key=rank)
        for way, pairs, seconds in outcomes(own, options.encoder):
            accuracy.setdefault(f"{way}: MiniLM script", []).append(MINILM[way][name])
            right = [label in document.labels for document, label in pairs]
            accuracy.setdefault(f"{way}: aboutness", []).append(percent(right))
            abstaining.setdefault(f"{way}: no label, none planted, %", []).append(
                percent([not label for _, label in pairs])
            )
            abstaining.setdefault(f"{way}: learning, CPU s", []).append(seconds)
        if not options.no_strangers:
            for way, right in with_half_the_names(own, options.encoder):
                accuracy.setdefault(f"{way}: aboutness", []).append(percent(right))
            mixed = sorted(own + strangers(options.corpora, name), key=rank)
            for way, pairs, _ in outcomes(mixed, options.encoder):
                for who, is_member in ("strangers", False), ("members", True):
                    refused = [not label for one, label in pairs if bool(one.labels) == is_member]
                    abstaining.setdefault(f"{way}: {who} with no label, %", []).append(percent(refused))
    print_rows(options.only, accuracy)
    print_rows(options.only, abstaining)


if __name__ == "__main__":
    main()
