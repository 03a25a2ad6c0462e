"""Trains the shipped keyphrase rankers: one for English, and one for all other languages.

Several networks learn from people's choices, and a narrow one then learns their mean. That is as fast as
one network, and depends much less on the seed. The constants were chosen on held-out training documents,
and those for other languages on the model-labelled documents of `other-keyphrases.jsonl`.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np

from aboutness.ingest.core.network import Minibatch, Network, probability, train
from aboutness.ingest.keyphrases.features import PRIOR_FEATURES
from aboutness.ingest.keyphrases.learning import TrainingSet, learn_priors, trained_network
from aboutness.ingest.keyphrases.priors import KEYWORD, ROLES
from aboutness.ingest.keyphrases.ranker import ENGLISH_RANKER, OTHER_RANKER, RANKER_LAYOUT, Ranker
from benchmarks.corpora import parser

from .examples import all_examples

MEMBERS, MEMBER_HIDDEN, MEMBER_STEPS, MEMBER_RATE, MEMBER_DECAY = 6, 32, 1200, 0.02, 0.2
HIDDEN, STEPS, RATE, CANDIDATES_A_STEP = 46, 20_000, 0.004, 1024
INITIAL_SPREAD = 0.05
UNKNOWN_SHARE = 0.2
SHIPPED_ROLES = tuple(role for role in ROLES if role != KEYWORD)

# A prior is a hidden unit that adds to the log odds, for what no training corpus can teach.
# Indexers judge one paper, but a facet needs the phrases that documents share, and those that a story keeps
# coming back to. A long document mentions many in passing, so it takes more there.
FACET_PRIORS = (
    {"times whole elsewhere": 1, "1 words": -8, "document's length": -1, "bias": -0.75},
    {"count": 1, "in title": 1, "1 words": -8, "document's length": -1, "bias": -2},
)
# What is one word in German is often two in English, and other fields' indexers pick more names.
SINGLE_WORD_PRIOR = {"1 words": 1.25}
# These rest on English words, or tell the English corpora apart.
ENGLISH_FEATURES = {
    *PRIOR_FEATURES,
    *("first word vague", "last word vague", "last word verbal", "first word weak", "first word gradable"),
    *("share after a determiner", "share plural"),
    *("document's length", "document's candidates", "title's length", "share repeated"),
    "share of several words",
}


def english_ranker(by_source, without=None):
    examples, is_first_copy = joined(by_source, without)
    plain = Ranker(examples.names, member(examples, MEMBERS, MEMBER_STEPS // 2), {})
    # A document's copies in small collections are no further evidence for its words.
    priors, judged = learn_priors(
        plain, replace(examples, picked=examples.picked & is_first_copy), SHIPPED_ROLES
    )
    examples = with_unknown_words(replace(judged, picked=examples.picked))
    return with_priors(Ranker(examples.names, distilled(examples), priors), FACET_PRIORS)


def other_ranker(by_source):
    examples, _ = joined(by_source)
    is_general = np.array([name not in ENGLISH_FEATURES for name in examples.names])
    network = distilled(replace(examples, values=examples.values * is_general))
    network.first[~is_general] = 0
    return with_priors(Ranker(examples.names, network, {}), (*FACET_PRIORS, SINGLE_WORD_PRIOR))


def joined(by_source, without=None):
    """The examples of all sources but one family, and which candidates are of a whole collection."""
    parts = [
        pair for source, views in by_source.items() if source.family != without for pair in enumerate(views)
    ]
    is_first_copy = np.concatenate([np.full(len(part.picked), view == 0) for view, part in parts])
    return TrainingSet.joined([part for _, part in parts]), is_first_copy


def with_unknown_words(examples):
    """In another field the priors of words say nothing, so some documents must do without."""
    unknown = np.repeat(np.random.default_rng(0).random(len(examples.size)) < UNKNOWN_SHARE, examples.size)
    columns = [examples.names.index(name) for name in PRIOR_FEATURES if name != "tags prior"]
    values = examples.values.copy()
    values[np.ix_(unknown, columns)] = 0
    return replace(examples, values=values)


def untrained(names, hidden, seed):
    """A prior that is empty in training, as that of the user's keywords is, keeps no weight."""
    network = Network.random(len(names), hidden, 1, INITIAL_SPREAD, seed)
    network.first[np.isin(names, PRIOR_FEATURES)] = 0
    return network


def member(examples, seed, steps=MEMBER_STEPS):
    return trained_network(
        untrained(examples.names, MEMBER_HIDDEN, seed), examples, steps, MEMBER_RATE, seed, MEMBER_DECAY
    )


def distilled(examples):
    """One network that gives the members' mean log odds, most closely for the likely keyphrases."""
    members = (Ranker(examples.names, member(examples, seed), {}) for seed in range(MEMBERS))
    odds = np.mean([one.log_odds(examples.values.T, examples.names) for one in members], axis=0)
    weight = np.repeat(examples.weight, examples.size) * probability(odds.astype(np.float64))
    random = np.random.default_rng(0)
    drawn = np.repeat(
        np.arange(len(odds)), random.multinomial(STEPS * CANDIDATES_A_STEP, weight / weight.sum())
    )
    drawn = random.permutation(drawn).reshape(STEPS, -1)

    def minibatch(step):
        rows = drawn[step]
        return Minibatch(
            examples.values.take(rows, axis=0), lambda given: given - odds[rows, None], slice(None)
        )

    return train(untrained(examples.names, HIDDEN, 0), minibatch, STEPS, RATE).rounded()


def with_priors(ranker, priors):
    units = np.array([[unit.get(name, 0) for unit in priors] for name in ranker.features])
    first = np.hstack([ranker.network.first, units])
    second = np.vstack([ranker.network.second, np.ones((len(priors), 1))])
    return replace(ranker, network=Network(first, second).rounded())


def main():
    by_source = all_examples(parser(__doc__).parse_args().corpora)
    for file, trained in {ENGLISH_RANKER: english_ranker, OTHER_RANKER: other_ranker}.items():
        ranker = trained(by_source)
        Path("ingest/data", file).write_bytes(RANKER_LAYOUT.to_bytes(ranker, compress=True))
        print(f"{file}: {np.size(ranker.network.first):,} weights", flush=True)


if __name__ == "__main__":
    main()
