"""What an encoder is given of a document: the opening of its prose, without boilerplate."""

import numpy as np

from ...prose.edits import STOP
from ..core.arrays import Array
from ..corpus.statistics import Statistics
from ..text.analysis import Analysis

_MOST_TOKENS = 8192  # No model reads more.


def prose(analysis: Analysis, statistics: Statistics, wanted: Array | bool = True) -> list[str]:
    """For each document. It is empty for one that is not `wanted`."""
    passages = analysis.passages
    document, starts = passages.document, passages.document_start
    is_read = np.arange(len(passages)) - starts[document] < _MOST_TOKENS
    is_read &= np.broadcast_to(wanted, len(starts) - 1)[document]
    is_read &= ~analysis.edges.boilerplate(statistics.passages)
    continues = np.zeros(len(passages) + 1, bool)
    continues[1:-1] = is_read[:-1] & is_read[1:] & (document[:-1] == document[1:])
    first, last = np.flatnonzero(is_read & ~continues[:-1]), np.flatnonzero(is_read & ~continues[1:])
    runs: list[list[str]] = [[] for _ in analysis.documents]
    for row, start, end in zip(document[first], passages.start[first], passages.end[last], strict=True):
        runs[row] += passages.text[start:end].replace(STOP, " ").split()
    return [" ".join(words) for words in runs]
