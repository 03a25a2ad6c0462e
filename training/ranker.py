"""Trains the shipped keyphrase ranker on the training splits of public corpora."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import orjson

from aboutness.ingest.core.network import Network
from aboutness.ingest.corpus.corpus import MemoryCorpus
from aboutness.ingest.keyphrases.adapting import keyword_examples
from aboutness.ingest.keyphrases.features import PRIOR_FEATURES
from aboutness.ingest.keyphrases.learning import TrainingSet, trained_network, with_priors
from aboutness.ingest.keyphrases.priors import ROLES
from aboutness.ingest.keyphrases.ranker import RANKER_LAYOUT, Ranker
from aboutness.ingest.model.fit import KEYPHRASES_ONLY, fit
from aboutness.mappings.settings import Settings
from benchmarks.corpora import documents, parser, records

HIDDEN = 32
NEWS = "news"
# Model-labelled: specific phrases for some of the training stories of 500N-KPCrowd and Reuters.
NEWS_LABELS = Path(__file__).with_name("news-keyphrases.jsonl")

INITIAL_SPREAD, RATE, RATE_WITH_PRIORS = 0.05, 0.006, 0.003
NEWS_BACKGROUND = 800  # Stories that count in the statistics, labelled or not.


@dataclass(frozen=True)
class TrainingCorpus:
    name: str
    family: str
    """Corpora that share documents or annotators are left out together."""
    weight: float
    most: int = 2000


SOURCES = [
    TrainingCorpus("inspec", "inspec", 3),
    TrainingCorpus("www", "www", 2),
    TrainingCorpus("krapivin-abstracts", "krapivin", 2),
    TrainingCorpus("krapivin", "krapivin", 0.5, most=200),
    TrainingCorpus("semeval2010", "semeval2010", 1.5),
    TrainingCorpus("500n-kpcrowd", "news", 0.7),
    TrainingCorpus(NEWS, "news", 1.3),
]
FAMILIES = list(dict.fromkeys(source.family for source in SOURCES))
# The ranker must also serve collections too small to have telling statistics: sizes, and their weights.
SMALL_COLLECTIONS = {1: 0.05, 10: 0.05, 100: 0.1}
MOST_SMALL_COLLECTIONS, LEAST_STRIDE = 100, 10


def labelled_rows(folder, name):
    """A corpus's rows, with the keyphrases that the ranker is to learn or be judged by."""
    if name == NEWS:
        labels = [orjson.loads(line) for line in NEWS_LABELS.read_bytes().splitlines()]
        chosen = {(label["corpus"], label["id"]): label["keyphrases"] for label in labels}
        rows = [(corpus, row) for corpus in ("500n-kpcrowd", "reuters") for row in records(folder, corpus)]
        rows = [row | {"keyphrases": chosen.get((corpus, row["id"]), [])} for corpus, row in rows]
        return [
            row
            for n, row in enumerate(rows)
            if row["keyphrases"] or (n < NEWS_BACKGROUND and row["split"] == "train")
        ]
    rows = records(folder, name)
    if name == "500n-kpcrowd":
        # Crowd workers marked some fifty words in each story. Only their phrases say what it is about.
        return [
            row | {"keyphrases": [phrase for phrase in row["keyphrases"] if " " in phrase]} for row in rows
        ]
    return rows


def collection_examples(collection):
    corpus = MemoryCorpus(collection)
    model = fit(corpus, Settings(), only=KEYPHRASES_ONLY)
    return [
        keyword_examples(model.ranker.finder, model.terms.domain, analysis, {})
        for analysis in corpus.analyses(model.analyser)
    ]


def source_examples(source, rows):
    rows = rows[: source.most]
    texts = zip(documents(rows), rows, strict=True)
    labelled = [replace(document, keywords=tuple(row["keyphrases"])) for document, row in texts]
    views = [([labelled], 1 - sum(SMALL_COLLECTIONS.values()))]
    for size, share in SMALL_COLLECTIONS.items():
        views.append(
            (
                [labelled[at : at + size] for at in range(0, len(labelled), max(size, LEAST_STRIDE))][
                    :MOST_SMALL_COLLECTIONS
                ],
                share,
            )
        )
    for collections, share in views:
        examples = TrainingSet.joined(
            [part for collection in collections for part in collection_examples(collection)]
        )
        weight = examples.weight * source.weight * share / len(examples.size)
        yield replace(examples, weight=weight, fold=examples.fold + FAMILIES.index(source.family))


def all_examples(folder):
    """The examples of each source."""
    return {
        source: list(
            source_examples(source, [r for r in labelled_rows(folder, source.name) if r["split"] != "test"])
        )
        for source in SOURCES
    }


def trained(by_source, without=None, steps=2000):
    examples = TrainingSet.joined(
        [p for source, parts in by_source.items() if source.family != without for p in parts]
    )
    network = Network.random(examples.values.shape[1], HIDDEN, 1, INITIAL_SPREAD)
    network.first[list(map(examples.names.index, PRIOR_FEATURES))] = 0
    plain = Ranker(examples.names, trained_network(network, examples, steps // 2, RATE), {})
    return with_priors(plain, examples, ROLES[:-1], steps, RATE_WITH_PRIORS)


def main():
    ranker = trained(all_examples(parser(__doc__).parse_args().corpora))
    Path("ingest/data/ranker.npz").write_bytes(RANKER_LAYOUT.to_bytes(ranker, compress=True))
    print(f"{np.size(ranker.network.first):,} weights")


if __name__ == "__main__":
    main()
