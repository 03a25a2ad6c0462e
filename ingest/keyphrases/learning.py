"""Teaches the ranker from documents whose keyphrases people have chosen."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from ..core.arrays import Array, Groups, find, ranges, run_lengths, run_starts, stable_order
from ..core.network import Minibatch, Network, train
from ..corpus.domain_model import DomainModel
from .candidates import Candidates
from .features import PRIOR_FEATURES, features
from .priors import Priors, fit_priors, lifts, roles
from .ranker import Ranker

_DOCUMENTS_A_STEP = 64
_CALIBRATION = 0.03  # The weight of getting chances right, beside that of getting the order right.
_LARGEST_LOG_ODDS = 30


@dataclass(frozen=True)
class TrainingSet:
    """The candidates of some documents, one document after another."""

    names: list[str]
    values: Array
    """A row of the named features for each candidate."""
    keys: Array
    """A row of keys for each candidate, by role."""
    picked: Array
    """Whether people chose each candidate, or the chance that they would."""
    size: Array
    """For each document: its number of candidates."""
    weight: Array
    """For each document: how often it is to be drawn."""
    fold: Array
    """For each document: priors are judged on folds that they did not come from. At first, its place
    in the batch."""

    @classmethod
    def of(cls, candidates: Candidates, domain: DomainModel, priors: Priors, picked: Array) -> "TrainingSet":
        """Documents none of whose keywords is a candidate teach nothing, and are left out."""
        document = candidates.pairs.document
        rows = np.flatnonzero((np.bincount(document, picked) > 0)[document])
        rows = rows[stable_order(document[rows])]
        size = run_lengths(run_starts(document[rows]), len(rows))
        evidence = features(candidates, domain, priors)
        return cls(
            evidence.names,
            evidence.values.T[rows],
            roles(candidates).T[rows],
            picked[rows],
            size,
            np.ones(len(size)),
            np.unique(document[rows]),
        )

    @classmethod
    def joined(cls, parts: Sequence["TrainingSet"]) -> "TrainingSet":
        arrays = (np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)[1:])
        return cls(parts[0].names, *arrays)


def picked_candidates(candidates: Candidates, document: Array, keys: Array) -> Array:
    """Marks the candidates that are among these keywords of these documents."""
    return find(np.sort(keys ^ document), candidates.pairs.key ^ candidates.pairs.document) >= 0


def learn_priors(
    ranker: Ranker, examples: TrainingSet, learned: tuple[str, ...]
) -> tuple[Priors, TrainingSet]:
    """What people favour more than the ranker expects, and examples that teach how far to trust that."""
    expected = _expected(ranker.log_odds(examples.values.T, examples.names), examples)
    fold = np.repeat(examples.fold, examples.size)
    values, prior_columns = examples.values.copy(), list(map(examples.names.index, PRIOR_FEATURES))
    for held_out in (fold == number for number in np.unique(fold)):
        rest = fit_priors(
            examples.keys[~held_out].T, examples.picked[~held_out], expected[~held_out], learned
        )
        priors = {**ranker.priors, **rest}
        values[np.ix_(held_out, prior_columns)] = np.transpose(lifts(priors, examples.keys[held_out].T))
    priors = {**ranker.priors, **fit_priors(examples.keys.T, examples.picked, expected, learned)}
    return priors, replace(examples, values=values)


def trained_network(
    network: Network, examples: TrainingSet, steps: int, rate: float, seed: int = 0, decay: float = 0
) -> Network:
    """Trains the network to put each document's keywords first."""
    random = np.random.default_rng(seed)
    first = np.cumsum(examples.size) - examples.size
    drawn = random.choice(len(first), (steps, _DOCUMENTS_A_STEP), p=examples.weight / examples.weight.sum())

    def minibatch(step: int) -> Minibatch:
        size = examples.size[drawn[step]]
        rows = ranges(first[drawn[step]], size)
        document, picked = np.repeat(np.arange(len(size)), size), examples.picked[rows]

        def slope(outputs: Array) -> Array:
            odds = np.exp(outputs[:, 0].clip(-_LARGEST_LOG_ODDS, _LARGEST_LOG_ODDS))
            order = (
                odds / np.bincount(document, odds)[document]
                - picked / np.bincount(document, picked)[document]
            )
            return (order + _CALIBRATION * (odds / (1 + odds) - picked))[:, None]

        return Minibatch(examples.values[rows], slope, slice(None))

    return train(network, minibatch, steps, rate, decay).rounded()


def _expected(log_odds: Array, examples: TrainingSet) -> Array:
    """Each candidate's share of its document's picks."""
    documents = Groups(np.repeat(np.arange(len(examples.size)), examples.size))
    odds = np.exp(log_odds.astype(np.float64))
    return np.minimum(odds * (documents.sum(examples.picked) / documents.sum(odds))[documents.index], 1)
