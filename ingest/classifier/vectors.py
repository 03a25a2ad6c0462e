"""What a classifier weighs of a document's meaning, and which documents are near by that."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from ..core.arrays import Array
from ..core.mapper import Mapper
from ..core.network import on_grid
from ..meaning.space import DocumentVectors, neighbours
from ..meaning.vectors import GRID, Sparse, unit

_SMOOTHED_WEIGHT = 1.1
_NEIGHBOURS, _DOCUMENTS_FOR_A_NEIGHBOUR = 10, 40
_DIMENSIONS = 128
_RIDGE = 0.3
_MOST_COMPARED = 11_000  # Keeps the cost in step with the number of documents.


def meaning_vectors(vectors: DocumentVectors, smoothed_share: float = 1) -> Array:
    """What each document says, beside what documents like it say, at length 1."""
    weight = np.float32(_SMOOTHED_WEIGHT * smoothed_share)
    return unit(np.hstack([vectors.centred, weight * vectors.smoothed]))


def class_middles(members: Array, vectors: Array) -> Array:
    """`members` has a column for each class."""
    return unit(members.T.astype(np.float32) @ vectors)


def without_language(meaning: Array, language: Array | str, means: Mapping[str, Array]) -> Array:
    """Less the mean of each row's language, or a language would look like one great subject."""
    for code, mean in means.items():
        is_own = np.logical_and(meaning.any(axis=1), language == code)[:, None]
        meaning = np.where(is_own, unit(meaning - mean), meaning)
    return meaning


def around(values: Array, graph: Sparse, steps: int = 3) -> Array:
    """The mean some steps away. Links go both ways, or a family of near copies would hear only itself."""
    links = graph.sign() + graph.T.sign()
    for _ in range(steps):
        values = ((links @ values).T / np.maximum(links.sum(axis=1), 1)).T
    return values


def grid_regression(rows: Array, targets: Array) -> Array:
    """Ridge regression. Sums of products on the grid are exact in float64."""
    gram = (rows.T @ rows).astype(np.float64) + _RIDGE * np.eye(rows.shape[1])
    return on_grid(np.linalg.solve(gram, targets.astype(np.float32) @ rows), GRID)


def neighbourhood(rows: Array, mapper: Mapper) -> Sparse:
    """A matrix that takes the mean over each row's neighbours, itself among them."""
    rows = unit(rows @ np.linalg.eigh(rows.T @ rows)[1][:, -_DIMENSIONS:])
    placed, parts = np.flatnonzero(rows.any(axis=1)), 1 + len(rows) // _MOST_COMPARED
    # Every so many rows make a part, so that each has its share of the labelled documents.
    members = [placed[part::parts] for part in range(parts) if part < len(placed)]
    count = 1 + min(_NEIGHBOURS, len(placed) // _DOCUMENTS_FOR_A_NEIGHBOUR)
    graph = sparse.block_diag([neighbours(rows[part], count, mapper) for part in members], format="coo")
    order = np.concatenate(members)
    return sparse.csr_array((graph.data, (order[graph.row], order[graph.col])), (len(rows), len(rows)))
