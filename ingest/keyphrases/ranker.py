"""The default keyphrase method: a small network that weighs the evidence for each candidate."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ..core.arrays import Array, find, lookup
from ..core.layout import JSON, record
from ..core.network import NETWORK, Network, probability
from ..core.packing import shipped
from ..corpus.domain_model import DomainModel
from .candidates import Candidates
from .features import features
from .priors import PRIORS, UNWANTED, Priors

ENGLISH_RANKER, OTHER_RANKER = "ranker.npz", "ranker-other.npz"

_STATEMENT_LEAD = 0.5
_CANDIDATES_AT_ONCE = 1024  # Their hidden sums fit in the processor's cache.


@dataclass(frozen=True)
class Ranker:
    features: list[str]
    """The name of the feature that each row of `network.first` weighs."""
    network: Network
    priors: Priors

    def scores(self, candidates: Candidates, domain: DomainModel) -> Array:
        """The chance that a person would pick each candidate, from 0 to 1."""
        evidence = features(candidates, domain, self.priors)
        odds = self.log_odds(evidence.values, evidence.names)
        if unwanted := self.priors.get(UNWANTED):
            odds += lookup(unwanted.lift, find(unwanted.keys, candidates.pairs.key))
        scores = probability(odds.astype(np.float64))
        # No training corpus has statements. What went wrong is what a message is about, so they lead.
        document, stated = candidates.pairs.document, np.flatnonzero(candidates.is_statement)
        best = np.zeros(len(candidates.analysis.documents))
        np.maximum.at(best, document, scores)
        best = best[document[stated]]
        scores[stated] = best + (1 - best) * _STATEMENT_LEAD * scores[stated]
        return scores

    def log_odds(self, values: Array, names: list[str]) -> Array:
        """`values` has a row for each of the named features."""
        network = self.network_for(names)
        odds = np.empty(values.shape[1], np.float32)
        for at in range(0, len(odds), _CANDIDATES_AT_ONCE):
            part = slice(at, at + _CANDIDATES_AT_ONCE)
            odds[part] = network.outputs(values[:, part].T @ network.first)[:, 0]
        return odds

    def network_for(self, names: list[str]) -> Network:
        """With a row for each of these features. One that the ranker was not trained on has no weight."""
        weights, none = (
            dict(zip(self.features, self.network.first, strict=True)),
            np.zeros_like(self.network.first[0]),
        )
        return Network(np.array([weights.get(name, none) for name in names]), self.network.second)


RANKER_LAYOUT = record(
    Ranker, features=("features", JSON), network=("network", NETWORK), priors=("priors", PRIORS)
)


@cache
def shipped_ranker(language: str) -> Ranker:
    """The English one leans on what it knows of English words, so other languages have their own."""
    return RANKER_LAYOUT.from_bytes(shipped(ENGLISH_RANKER if language == "en" else OTHER_RANKER))
