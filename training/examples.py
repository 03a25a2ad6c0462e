"""What the keyphrase rankers learn from: the candidates of public corpora's training splits."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import orjson

from aboutness.ingest.corpus.corpus import MemoryCorpus, sample_rank
from aboutness.ingest.keyphrases.adapting import keyword_examples
from aboutness.ingest.keyphrases.learning import TrainingSet
from aboutness.ingest.model.fit import KEYPHRASES_ONLY, fit
from aboutness.mappings.settings import Settings
from benchmarks.corpora import documents, records

FOLDS = 5
NEWS = "news"
# Model-labelled: specific phrases for some of the training stories of 500N-KPCrowd and Reuters.
NEWS_LABELS = Path(__file__).with_name("news-keyphrases.jsonl")
NEWS_BACKGROUND = 800  # Stories that count in the statistics, labelled or not.
# The ranker must also serve collections too small to have telling statistics: sizes, and their weights.
SMALL_COLLECTIONS = {1: 0.05, 10: 0.05, 100: 0.1}
MOST_IN_SMALL_COLLECTIONS, LEAST_STRIDE = 800, 10
# Most candidates of a paper come late and seldom. They teach little, so only a share of them is kept.
LATE_SHARE = 1 / 8


@dataclass(frozen=True)
class TrainingCorpus:
    name: str
    family: str
    """Corpora that share documents or annotators are left out together."""
    weight: float


SOURCES = [
    TrainingCorpus("inspec", "inspec", 3),
    TrainingCorpus("www", "www", 2),
    TrainingCorpus("krapivin-abstracts", "krapivin", 2),
    TrainingCorpus("krapivin", "krapivin", 0.5),
    TrainingCorpus("semeval2010", "semeval2010", 1.5),
    TrainingCorpus("500n-kpcrowd", "news", 0.7),
    TrainingCorpus(NEWS, "news", 1.3),
]


def all_examples(folder):
    """For each source: the examples of the whole collection, and then those of its small copies."""
    return {source: list(source_examples(source, labelled_rows(folder, source.name))) for source in SOURCES}


def labelled_rows(folder, name):
    """A corpus's rows outside its test split, with the keyphrases that the ranker is to learn."""
    if name == NEWS:
        labels = [orjson.loads(line) for line in NEWS_LABELS.read_bytes().splitlines()]
        chosen = {(label["corpus"], label["id"]): label["keyphrases"] for label in labels}
        corpora = ("500n-kpcrowd", "reuters")
        rows = [
            row | {"keyphrases": chosen.get((corpus, row["id"]), [])}
            for corpus in corpora
            for row in labelled_rows(folder, corpus)
        ]
        return [row for n, row in enumerate(rows) if row["keyphrases"] or n < NEWS_BACKGROUND]
    rows = [row for row in records(folder, name) if row["split"] != "test"]
    if name == "500n-kpcrowd":
        # Crowd workers marked some fifty words in each story. Only their phrases say what it is about.
        return [row | {"keyphrases": [one for one in row["keyphrases"] if " " in one]} for row in rows]
    return rows


def source_examples(source, rows):
    texts = zip(documents(rows), rows, strict=True)
    labelled = [replace(document, keywords=tuple(row["keyphrases"])) for document, row in texts]
    views = [([labelled], 1 - sum(SMALL_COLLECTIONS.values()))]
    for size, share in SMALL_COLLECTIONS.items():
        starts = range(0, min(len(labelled), MOST_IN_SMALL_COLLECTIONS), max(size, LEAST_STRIDE))
        views.append(([labelled[at : at + size] for at in starts], share))
    for collections, share in views:
        examples = TrainingSet.joined([part for one in collections for part in collection_examples(one)])
        yield replace(examples, weight=examples.weight * source.weight * share / len(examples.size))


def collection_examples(collection):
    corpus = MemoryCorpus(collection)
    model = fit(corpus, Settings(), only=KEYPHRASES_ONLY)
    for analysis in corpus.analyses(model.analyser):
        examples = keyword_examples(model.ranker.finder, model.terms.domain, analysis, {})
        # By id, so that a paper, its abstract and their copies in small collections share a fold.
        folds = np.array([sample_rank(document.id) % FOLDS for document in analysis.documents])
        yield thinned(replace(examples, fold=folds[examples.fold]))


def thinned(examples):
    """Whether a candidate stays does not depend on its being a keyword, so no chance is biased."""
    log_count, early = (column(examples, name) for name in ("count", "count in first 1000 tokens"))
    kept = (log_count >= 1) | (early > 0) | (np.random.default_rng(0).random(len(early)) < LATE_SHARE)
    document = np.repeat(np.arange(len(examples.size)), examples.size)
    teaches = np.bincount(document, examples.picked & kept) > 0
    kept &= teaches[document]
    size = np.bincount(document[kept], minlength=len(teaches))
    by_candidate = (one[kept] for one in (examples.values, examples.keys, examples.picked))
    by_document = (one[teaches] for one in (size, examples.weight, examples.fold))
    return TrainingSet(examples.names, *by_candidate, *by_document)


def column(examples, name):
    return examples.values[:, examples.names.index(name)]
