"""TF2: the product of TF·IDF and TF·DF."""

from ..core.arrays import Array
from . import tf_df, tf_idf
from .evidence import Postings
from .parameters import Parameters


def weight(postings: Postings) -> Array:
    return tf_idf.weight(postings) * tf_df.weight(postings)


def keep(postings: Postings, parameters: Parameters) -> Array:
    weights = weight(postings)
    return weights * (weights > parameters.tf2)
