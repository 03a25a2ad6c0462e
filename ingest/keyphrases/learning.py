"""Teaches the ranker from documents whose keyphrases people have chosen."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from ..core.arrays import Array, Groups, find, ranges, run_lengths, run_starts, stable_order
from ..core.network import Examples, Network, train
from ..corpus.domain_model import Domain
from .candidates import Candidates
from .features import features
from .priors import ROLES, Priors, fit_priors, lifts, roles
from .ranker import Ranker

_DOCUMENTS_A_STEP = 64
_CALIBRATION = 0.03  # The weight of getting chances right, beside that of getting the order right.


@dataclass(frozen=True)
class Lessons:
    """The candidates of some documents, one document after another."""

    values: Array
    """A row of features for each candidate."""
    keys: Array
    """A row of keys for each candidate, by role."""
    picked: Array
    size: Array
    """For each document: its number of candidates."""
    weight: Array
    """For each document: how often it is to be studied."""
    fold: Array
    """For each document: priors are judged on folds that they did not come from."""

    @classmethod
    def of(cls, candidates: Candidates, domain: Domain, priors: Priors, picked: Array) -> "Lessons":
        """Documents none of whose keywords is a candidate teach nothing, and are left out."""
        document = candidates.pairs.document
        rows = np.flatnonzero((np.bincount(document, picked) > 0)[document])
        rows = rows[stable_order(document[rows])]
        size = run_lengths(run_starts(document[rows]), len(rows))
        values = features(candidates, domain, priors).values.T[rows]
        return cls(
            values, roles(candidates).T[rows], picked[rows], size, np.ones(len(size)), np.zeros_like(size)
        )

    @classmethod
    def joined(cls, parts: Sequence["Lessons"]) -> "Lessons":
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))


def picked_candidates(candidates: Candidates, document: Array, keys: Array) -> Array:
    """Marks the candidates that are among these keywords of these documents."""
    return find(np.sort(keys ^ document), candidates.pairs.key ^ candidates.pairs.document) >= 0


def with_priors(
    ranker: Ranker, lessons: Lessons, learned: tuple[str, ...], steps: int, rate: float
) -> Ranker:
    """Learns what people favour more than the ranker expects, and how far to trust that."""
    expected = _expected(ranker.log_odds(lessons.values.T), lessons)
    fold = np.repeat(lessons.fold, lessons.size)
    values = lessons.values.copy()
    for held_out in (fold == number for number in np.unique(fold)):
        rest = fit_priors(lessons.keys[~held_out].T, lessons.picked[~held_out], expected[~held_out], learned)
        priors = {**ranker.priors, **rest}
        values[held_out, -len(ROLES) :] = np.transpose(lifts(priors, lessons.keys[held_out].T))
    priors = {**ranker.priors, **fit_priors(lessons.keys.T, lessons.picked, expected, learned)}
    return Ranker(studied(ranker.network, replace(lessons, values=values), steps, rate), priors)


def studied(network: Network, lessons: Lessons, steps: int, rate: float, decay: float = 0.2) -> Network:
    """Trains the network to put each document's keywords first."""
    random = np.random.default_rng(0)
    first = np.cumsum(lessons.size) - lessons.size
    drawn = random.choice(len(first), (steps, _DOCUMENTS_A_STEP), p=lessons.weight / lessons.weight.sum())

    def minibatch(step: int) -> Examples:
        size = lessons.size[drawn[step]]
        rows = ranges(first[drawn[step]], size)
        document, picked = np.repeat(np.arange(len(size)), size), lessons.picked[rows]

        def slope(outputs: Array) -> Array:
            odds = np.exp(outputs[:, 0].clip(-30, 30))
            order = (
                odds / np.bincount(document, odds)[document]
                - picked / np.bincount(document, picked)[document]
            )
            return (order + _CALIBRATION * (odds / (1 + odds) - picked))[:, None]

        return Examples(lessons.values[rows], slope, slice(None))

    return train(network, minibatch, steps, rate, decay).rounded()


def _expected(log_odds: Array, lessons: Lessons) -> Array:
    """Each candidate's share of its document's picks."""
    documents = Groups(np.repeat(np.arange(len(lessons.size)), lessons.size))
    odds = np.exp(log_odds.astype(np.float64))
    return np.minimum(odds * (documents.sum(lessons.picked) / documents.sum(odds))[documents.index], 1)
