"""The graph of nearest neighbours grows with the documents, whatever they are."""

import numpy as np

from aboutness.ingest.meaning.space import neighbours


def test_copies_and_empty_documents_have_few_neighbours():
    rows = np.zeros((1500, 3), np.float32)
    rows[:500, 0] = rows[500:1000, 1] = 1
    graph = neighbours(rows, 10)
    assert graph.nnz <= 11 * len(rows) and graph.diagonal().all()
    assert np.allclose(graph @ rows, rows)
