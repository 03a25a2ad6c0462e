"""The term-selection paper's own algorithm: a word must pass all three of its thresholds."""

from ..core.arrays import Array
from . import tf2, tf_df, tf_idf
from .evidence import Postings
from .parameters import Parameters


def keep(postings: Postings, parameters: Parameters) -> Array:
    passes_others = (tf_df.keep(postings, parameters) > 0) & (tf2.keep(postings, parameters) > 0)
    return tf_idf.keep(postings, parameters) * passes_others
