"""Trains the shipped keyphrase ranker on the training splits of public corpora."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import orjson

from aboutness.ingest.core.network import Network
from aboutness.ingest.corpus.corpus import MemoryCorpus, sample_rank
from aboutness.ingest.keyphrases.adapting import keyword_examples
from aboutness.ingest.keyphrases.features import PRIOR_FEATURES
from aboutness.ingest.keyphrases.learning import TrainingSet, learn_priors, trained_network
from aboutness.ingest.keyphrases.priors import KEYWORD, ROLES
from aboutness.ingest.keyphrases.ranker import ENGLISH_RANKER, RANKER_LAYOUT, Ranker
from aboutness.ingest.model.fit import KEYPHRASES_ONLY, fit
from aboutness.mappings.settings import Settings
from benchmarks.corpora import documents, parser, records

HIDDEN = 32
MEMBERS = 3  # Networks that are trained apart and averaged.
FOLDS = 5
# Indexers judge one paper, but a facet needs what documents share and what a story keeps coming back to.
# Each is a hidden unit, set by hand, that adds to the log odds of such a phrase of several words. A long
# document mentions many in passing, so it takes more there.
FACET_UNITS = (
    {"times whole elsewhere": 1, "1 words": -8, "document's length": -1, "bias": -0.75},
    {"count": 1, "in title": 1, "1 words": -8, "document's length": -1, "bias": -2},
)
STEPS = 1500
UNKNOWN_SHARE = 0.2
SHIPPED_ROLES = tuple(role for role in ROLES if role != KEYWORD)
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
    TrainingCorpus("krapivin", "krapivin", 0.5, most=700),
    TrainingCorpus("semeval2010", "semeval2010", 1.5),
    TrainingCorpus("500n-kpcrowd", "news", 0.7),
    TrainingCorpus(NEWS, "news", 1.3),
]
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
    for analysis in corpus.analyses(model.analyser):
        examples = keyword_examples(model.ranker.finder, model.terms.domain, analysis, {})
        # By id, so that a paper, its abstract and their copies in small collections share a fold.
        folds = np.array([sample_rank(document.id) % FOLDS for document in analysis.documents])
        yield replace(examples, fold=folds[examples.fold])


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
        yield replace(examples, weight=weight)


def all_examples(folder):
    """The examples of each source."""
    return {
        source: list(
            source_examples(source, [r for r in labelled_rows(folder, source.name) if r["split"] != "test"])
        )
        for source in SOURCES
    }


def joined(by_source, without=None):
    return TrainingSet.joined(
        [p for source, parts in by_source.items() if source.family != without for p in parts]
    )


def trained(by_source, without=None):
    examples = joined(by_source, without)
    plain = [
        trained_network(untrained(examples.names, seed), examples, STEPS // 2, RATE, seed)
        for seed in range(MEMBERS)
    ]
    priors, examples = learn_priors(Ranker(examples.names, averaged(plain), {}), examples, SHIPPED_ROLES)
    examples = with_unknown_words(examples)
    members = [
        trained_network(one, examples, STEPS, RATE_WITH_PRIORS, MEMBERS + n) for n, one in enumerate(plain)
    ]
    return for_facets(Ranker(examples.names, averaged(members), priors))


def with_unknown_words(examples):
    """In another field the priors of words say nothing, so some documents must do without."""
    unknown = np.repeat(np.random.default_rng(0).random(len(examples.size)) < UNKNOWN_SHARE, examples.size)
    columns = [examples.names.index(name) for name in PRIOR_FEATURES if name != "tags prior"]
    values = examples.values.copy()
    values[np.ix_(unknown, columns)] = 0
    return replace(examples, values=values)


def untrained(names, seed):
    network = Network.random(len(names), HIDDEN, 1, INITIAL_SPREAD, seed)
    network.first[np.isin(names, PRIOR_FEATURES)] = 0
    return network


def for_facets(ranker):
    units = np.array([[unit.get(name, 0) for unit in FACET_UNITS] for name in ranker.features])
    first = np.hstack([ranker.network.first, units])
    second = np.vstack([ranker.network.second, np.ones((len(FACET_UNITS), 1))])
    return replace(ranker, network=Network(first, second).rounded())


def averaged(networks):
    """One wider network whose output is the mean of theirs."""
    first, second = np.hstack([one.first for one in networks]), np.vstack([one.second for one in networks])
    return Network(first, second / len(networks)).rounded()


def main():
    ranker = trained(all_examples(parser(__doc__).parse_args().corpora))
    Path("ingest/data", ENGLISH_RANKER).write_bytes(RANKER_LAYOUT.to_bytes(ranker, compress=True))
    print(f"{np.size(ranker.network.first):,} weights")


if __name__ == "__main__":
    main()
