"""The evidence that the ranker weighs. Nothing here depends on what else is in the batch."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array
from ..core.network import INPUT_STEP
from ..corpus.domain_model import DomainModel
from .candidates import Candidates
from .collection_features import collection_features
from .document_features import document_features
from .evidence import CandidateWords
from .form_features import form_features
from .priors import ROLES, Priors, lifts, prior_feature, roles

PRIOR_FEATURES = list(map(prior_feature, ROLES))

_LARGEST_INPUT = 8


@dataclass(frozen=True)
class Features:
    values: Array
    """A row for each feature, and a column for each candidate."""
    names: list[str]
    groups: list[str]
    """What each feature is evidence of."""


def features(candidates: Candidates, domain: DomainModel, priors: Priors) -> Features:
    words = CandidateWords(candidates)
    evidence = [
        ("", "bias", np.ones(len(candidates), np.float32)),
        *document_features(candidates, words),
        *form_features(candidates, words),
        *collection_features(candidates, words, domain),
        *zip(
            (role.group for role in ROLES.values()),
            PRIOR_FEATURES,
            lifts(priors, roles(candidates)),
            strict=True,
        ),
    ]
    values = np.empty((len(evidence), len(candidates)), np.float32)
    # Row by row, so that each stays in the processor's cache.
    for row, (_, _, column) in zip(values, evidence, strict=True):
        row[:] = column
        if column.dtype != bool:
            row *= np.float32(1 / INPUT_STEP)
            np.rint(row, out=row).clip(-_LARGEST_INPUT / INPUT_STEP, _LARGEST_INPUT / INPUT_STEP, out=row)
            row *= np.float32(INPUT_STEP)
    return Features(values, [name for _, name, _ in evidence], [group for group, _, _ in evidence])
