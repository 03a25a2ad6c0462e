"""Fits the shipped weights of the signs of a stranger, on collections with some planted in them."""

from pathlib import Path

import numpy as np
from scipy import optimize, special

from aboutness.errors import InputError
from aboutness.ingest.classifier.learn import plain_inputs, seeded
from aboutness.ingest.classifier.outsiders import OUTSIDERS, outsider_signs
from aboutness.ingest.classifier.strangers import STRANGERS, StrangerTest
from aboutness.ingest.classifier.usual import STRANGER_RULE, StrangerRule, damped
from aboutness.ingest.classifier.wording import WordUse
from aboutness.ingest.core.blas import one_blas_thread
from benchmarks.corpora import parser

from .planted import SOURCES, planted, read_pool

COLLECTIONS = 130
MEMBERS_LOST = 0.005  # To each rule, on average. Some collections lose twice as many as the average one.
STRANGERS_WEIGHT, DECAY = 0.1, 3e-4  # A collection's strangers together, against its members.


def collections(pools):
    """Each with the examples that the learner would start from."""
    for seed in range(COLLECTIONS):
        one = planted(pools, np.random.default_rng(seed))
        try:
            yield one, seeded(one.data, one.supervision, *plain_inputs(one.data, one.supervision))[2]
        except InputError:
            continue


def in_the_collection(one, examples):
    is_judged = ~examples.any(axis=1)
    return outsider_signs(one.data, examples)[is_judged], one.is_stranger[is_judged]


def after_training(one, examples):
    members = StrangerTest.fit(one.data, examples, one.supervision.is_labelled).members
    terms, features = one.unseen
    signs = members.signs(WordUse.of([terms]), features, one.data.space.embed(features), "en")
    return signs, one.is_unseen_stranger


def fitted(cases):
    """Logistic regression in which each collection counts the same."""
    signs, is_stranger = map(np.concatenate, zip(*cases, strict=True))
    shares = np.concatenate([1 / np.bincount(own)[own.astype(int)] for _, own in cases]) / len(cases)
    emphasis, inputs = shares * np.where(is_stranger, STRANGERS_WEIGHT, 1), damped(signs)

    def loss(point):
        weights, log_odds = point[:-1], inputs @ point[:-1] + point[-1]
        misfit = emphasis @ np.logaddexp(0, np.where(is_stranger, -log_odds, log_odds))
        slope = emphasis * (special.expit(log_odds) - is_stranger)
        return misfit + DECAY * weights @ weights / 2, np.append(
            slope @ inputs + DECAY * weights, slope.sum()
        )

    weights = optimize.minimize(loss, np.zeros(inputs.shape[1] + 1), jac=True).x[:-1].round(2)
    members = inputs[~is_stranger] @ weights
    limit = np.quantile(members, 1 - MEMBERS_LOST, weights=shares[~is_stranger], method="inverted_cdf")
    return StrangerRule(weights, round(float(limit), 2))


@one_blas_thread()
def main():
    folder = parser(__doc__).parse_args().corpora
    pools = [read_pool(folder, corpus, view) for corpus, view in SOURCES]
    # The members that later documents are compared with are those that the first rule leaves.
    for name, case in (OUTSIDERS, in_the_collection), (STRANGERS, after_training):
        rule = fitted(
            [case(*each) for each in collections(pools)],
        )
        Path(f"ingest/data/{name}.npz").write_bytes(STRANGER_RULE.to_bytes(rule))
        print(name, rule, flush=True)


if __name__ == "__main__":
    main()
