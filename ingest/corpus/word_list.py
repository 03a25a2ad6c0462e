"""A list of terms that documents are indexed by."""

import numpy as np

from ..core.arrays import find, run_starts, split
from ..text.occurrences import Pairs
from .curator import Curator
from .surface_forms import Labels, pick


def curated(labels: Labels, curator: Curator) -> Labels:
    """Without the terms that the user blocked, and under the user's own labels."""
    if not len(curator.keys) and not len(curator.blocked):
        return labels
    targets = curator.resolved(labels.keys)
    texts = [theirs or ours for theirs, ours in zip(curator.labels.at(targets), labels.texts, strict=True)]
    return Labels(labels.keys, texts).where(~curator.is_blocked(labels.keys) & ~curator.is_blocked(targets))


class WordList:
    """Several keys may have one label, as the words of a stem do."""

    def __init__(self, labels: Labels) -> None:
        self.keys, self.texts = labels.keys, sorted(set(labels.texts))
        rows = {text: row for row, text in enumerate(self.texts)}
        self._text = np.array([rows[text] for text in labels.texts], np.int64)

    def by_document(self, pairs: Pairs, documents: int) -> list[list[str]]:
        """The labels of each document's terms that are in the list, in alphabetical order."""
        row = find(self.keys, pairs.occurrences.keys)[pairs.term]
        cells = np.sort(pairs.document[row >= 0].astype(np.int64) << 32 | self._text[row[row >= 0]])
        cells = cells[run_starts(cells)]
        return split(pick(self.texts, cells & 0xFFFFFFFF), cells >> 32, documents)
