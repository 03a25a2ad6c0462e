"""The last step of a fit, which builds on the keyphrases that the model gives."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import lookup
from ..corpus import Corpus
from ..phrases.keyphrases import Keyphrases

if TYPE_CHECKING:
    from ..model import Model


@dataclass(frozen=True)
class Topics:
    half_coherence: float = 10.0


NO_TOPICS = Topics()


def fit_topics(model: "Model", corpus: Corpus, previous: "Model | None") -> Topics:
    return NO_TOPICS


def topic_fields(model: "Model", keyphrases: Keyphrases) -> dict[str, list[Any]]:
    """Fields by name, each with a value for every document of the batch."""
    fits = lookup(model.learned.domain.coherence, keyphrases.candidates.row[keyphrases.rows]).clip(0)
    documents = len(keyphrases.candidates.analysis.documents)
    total = np.bincount(keyphrases.document, fits / (fits + model.learned.topics.half_coherence), documents)
    return {
        "coherence": (total / np.maximum(np.bincount(keyphrases.document, minlength=documents), 1))
        .round(2)
        .tolist()
    }


def topic_parts(model: "Model") -> dict[str, bytes]:
    """What the search side reads of the model."""
    return {}
