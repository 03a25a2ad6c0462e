"""A list of terms that documents are indexed by."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..core.arrays import find, paired, run_starts, split, unpaired
from ..text.analysis import Analysis
from ..text.occurrences import Pairs
from .curator import Curator
from .spans import Finder
from .surface_forms import SurfaceForms, pick


def curated(forms: SurfaceForms, curator: Curator) -> SurfaceForms:
    """Without the terms that the user blocked, and under the user's own forms."""
    if not len(curator.keys) and not len(curator.blocked):
        return forms
    texts, is_blocked = curator.written(forms.keys, forms.texts)
    return SurfaceForms(forms.keys, texts).where(~is_blocked)


class WordList:
    """Several keys may have one form, as the words of a stem do."""

    def __init__(self, forms: SurfaceForms) -> None:
        self.keys, self.texts = forms.keys, sorted(set(forms.texts))
        rows = {text: row for row, text in enumerate(self.texts)}
        self._text = np.array([rows[text] for text in forms.texts], np.int64)

    def by_document(self, pairs: Pairs, documents: int) -> list[list[str]]:
        """The forms of each document's terms that are in the list, in alphabetical order."""
        row = find(self.keys, pairs.occurrences.keys)[pairs.term]
        cells = np.sort(paired(pairs.document[row >= 0], self._text[row[row >= 0]]))
        document, text = unpaired(cells[run_starts(cells)])
        return split(pick(self.texts, text), document, documents)


@dataclass(frozen=True)
class TermField:
    """A field that holds each document's terms of one kind."""

    finder: Finder
    terms: WordList
    unseen: Callable[[Analysis, Pairs], list[list[str]]] | None = None
    """Spells each document's terms that are not in the list, if they are to be written too."""

    def values(self, analysis: Analysis) -> list[list[str]]:
        pairs = Pairs(self.finder(analysis), analysis.passages)
        known = self.terms.by_document(pairs, len(analysis.documents))
        if not self.unseen:
            return known
        return [
            sorted({*one, *other}) for one, other in zip(known, self.unseen(analysis, pairs), strict=True)
        ]
