"""The default keyphrase method: a small network that weighs the evidence for each candidate."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ..core.arrays import Array
from ..core.network import Network
from ..core.packing import from_arrays, shipped, unpack
from ..corpus.domain_model import DomainModel
from .candidates import Candidates
from .features import features
from .priors import Priors


@dataclass(frozen=True)
class Ranker:
    network: Network
    priors: Priors

    def scores(self, candidates: Candidates, domain: DomainModel) -> Array:
        """The chance that a person would pick each candidate, from 0 to 1."""
        odds = self.log_odds(features(candidates, domain, self.priors).values)
        return 1 / (1 + np.exp(-odds.astype(np.float64)))

    def log_odds(self, values: Array) -> Array:
        return self.network.outputs(values.T @ self.network.first)[:, 0]


@cache
def shipped_ranker() -> Ranker:
    return from_arrays(Ranker, unpack(shipped("ranker.npz")))
