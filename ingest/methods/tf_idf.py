"""TF·IDF: words that are frequent in a document and rare in the collection."""

import numpy as np

from ..core.arrays import Array
from .evidence import Postings
from .parameters import Parameters


def weight(postings: Postings) -> Array:
    return postings.tf * np.log(1 / postings.df)


def keep(postings: Postings, parameters: Parameters) -> Array:
    weights = weight(postings)
    return weights * (weights > parameters.tf_idf)
