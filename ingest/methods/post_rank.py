"""PostRankDC: a document's best candidates by b and TF·IDF, ranked again by domain coherence."""

import numpy as np

from ..core.arrays import Array, places
from . import tfidf_termhood
from .evidence import Mentions
from .parameters import Parameters


def choose(mentions: Mentions, parameters: Parameters) -> tuple[Array, Array]:
    rows, _ = tfidf_termhood.choose(mentions, parameters)
    rows = rows[places(mentions.document[rows]) < parameters.shortlist]
    coherence = mentions.termhood[1]
    return rows[np.lexsort((-coherence[rows], mentions.document[rows]))], coherence
