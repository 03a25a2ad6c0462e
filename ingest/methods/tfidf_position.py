"""Keyphrases by TF·IDF and first position."""

from ..core.arrays import Array
from .evidence import Mentions
from .parameters import Parameters
from .score_drop import before_drop


def choose(mentions: Mentions, parameters: Parameters) -> tuple[Array, Array]:
    """TF·IDF + (1 − first position / words in the document), down to the score drop."""
    scores = mentions.tf_idf + 1 - mentions.first
    rows = mentions.ranked(scores)
    return rows[before_drop(mentions.document[rows], scores[rows], parameters.drop)], scores
