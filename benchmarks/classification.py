"""Labels and class queries, read back from a real index, beside scikit-learn on the same data."""

import time
import uuid
from contextlib import contextmanager

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

from aboutness.engine.connection import Engine
from aboutness.engine.remove import remove
from aboutness.engine.rest.indices import delete_index
from aboutness.engine.rest.scan import refresh, scan
from aboutness.ingest.classification.classify import classify
from aboutness.ingest.classification.train import train
from aboutness.ingest.enrich import enrich
from aboutness.ingest.load import load_records
from aboutness.plugin import Classes

from .corpora import parser, print_markdown, records

LABELLED = "reuters", "20newsgroups"
BINS = 10


def timed(job, *arguments, **options):
    start = time.perf_counter()
    job(*arguments, **options)
    return time.perf_counter() - start


@contextmanager
def enriched(engine, rows):
    """A new index that holds the labels of the training split only, and the seconds that enriching took."""
    index = f"benchmark-classes-{uuid.uuid4().hex[:8]}"
    sources = (
        {"id": row["id"], "title": row["title"], "text": row["text"]}
        | ({"labels": row["labels"]} if row["split"] == "train" else {})
        for row in rows
    )
    try:
        load_records(engine, index, sources)
        yield index, timed(enrich, engine, index, in_place=True, title_field="title", text_fields=("text",))
        remove(engine, index)
    finally:
        delete_index(engine, index)


def written(engine, index, field):
    refresh(engine, index)
    hits = scan(engine, index, source=[f"about.{field}"])
    return {hit["_id"]: hit["_source"].get("about", {}).get(field) for hit in hits}


def queried(engine, index):
    classes, found = Classes(engine, index), {}
    for label in classes.labels:
        for hit in scan(engine, index, classes.query(label), source=False, page=5000):
            found.setdefault(hit["_id"], []).append(label)
    return found


def texts(rows):
    return [f"{row['title']}\n{row['text']}" for row in rows]


def baseline_labels(training, test):
    vectoriser, classes = TfidfVectorizer(stop_words="english"), MultiLabelBinarizer()
    truth = classes.fit_transform(row["labels"] for row in training)
    machine = OneVsRestClassifier(LinearSVC()).fit(vectoriser.fit_transform(texts(training)), truth)
    scores = machine.decision_function(vectoriser.transform(texts(test)))
    chosen = scores > 0 if truth.sum(axis=1).max() > 1 else scores == scores.max(axis=1, keepdims=True)
    return {row["id"]: labels for row, labels in zip(test, classes.inverse_transform(chosen), strict=True)}


def f1_scores(predicted, test):
    classes = MultiLabelBinarizer()
    truth = classes.fit_transform(row["labels"] for row in test)
    chosen = classes.transform(predicted.get(row["id"]) or () for row in test)
    return [100 * f1_score(truth, chosen, average=mean, zero_division=0) for mean in ("micro", "macro")]


def calibration_error(labels, scores, test):
    """Over the written labels in ten bins of probability: the mean gap between that and the share right."""
    pairs = [
        (score, label in row["labels"])
        for row in test
        for label, score in zip(labels[row["id"]] or (), scores[row["id"]] or (), strict=True)
    ]
    claimed, right = np.array(pairs).T
    bins = np.minimum(claimed * BINS, BINS - 1).astype(int)
    return np.abs(np.bincount(bins, claimed - right)).sum() / len(pairs)


def measure_labels(engine, index, rows):
    training, test = ([row for row in rows if row["split"] == split] for split in ("train", "test"))
    seconds = timed(train, engine, index, "labels"), timed(classify, engine, index)
    predictions = {
        "scikit-learn TF-IDF and LinearSVC": baseline_labels(training, test),
        "about.labels": written(engine, index, "labels"),
        "class queries": queried(engine, index),
    }
    error = calibration_error(predictions["about.labels"], written(engine, index, "label_scores"), test)
    return [[method, *f1_scores(found, test)] for method, found in predictions.items()], [
        *seconds,
        f"{error:.3f}",
    ]


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--only", nargs="+", default=LABELLED, help="corpora")
    arguments.add_argument("--every", type=int, default=1, help="take one document in this many")
    options = arguments.parse_args()
    engine, labels, times = Engine(), [], []
    for name in options.only:
        rows = records(options.corpora, name)[:: options.every]
        with enriched(engine, rows) as (index, enriching):
            scores, seconds = measure_labels(engine, index, rows)
            labels += [[name, *row] for row in scores]
            times.append([name, enriching, *seconds])
    print_markdown(["corpus", "labels", "micro F1 (accuracy, for one label)", "macro F1"], labels)
    print_markdown(["corpus", "enrich, s", "train, s", "classify, s", "calibration error"], times)


if __name__ == "__main__":
    main()
