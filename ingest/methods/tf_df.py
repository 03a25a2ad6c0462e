"""TF·DF: words that are frequent in a document and in the collection.

The paper's prose divides by DF and its heading multiplies. Only the product gives its results.
"""

from ..core.arrays import Array
from .evidence import Postings
from .parameters import Parameters


def weight(postings: Postings) -> Array:
    return postings.tf * postings.df


def keep(postings: Postings, parameters: Parameters) -> Array:
    weights = weight(postings)
    return weights * (weights > parameters.tf_df)
