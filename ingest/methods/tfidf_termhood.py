"""Keyphrases from any score for terms: how much of a term it is, times how much it marks this document."""

from ..core.arrays import Array
from .evidence import Mentions
from .parameters import Parameters


def choose(mentions: Mentions, parameters: Parameters) -> tuple[Array, Array]:
    scores = mentions.termhood[0] * mentions.tf_idf
    return mentions.ranked(scores), scores
