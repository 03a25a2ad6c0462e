"""The chosen phrases of a batch, and the strings they are written as."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Array, T, find, split
from ..corpus.surface_forms import SurfaceForms, Votes, pick
from ..text.occurrences import span_keys
from .candidates import Candidates


@dataclass(frozen=True)
class Keyphrases:
    candidates: Candidates
    scores: Array
    """For each candidate."""
    rows: Array
    """The chosen candidates, by document and best first."""

    @cached_property
    def document(self) -> Array:
        return self.candidates.pairs.document[self.rows]

    @cached_property
    def key(self) -> Array:
        return self.candidates.pairs.key[self.rows]

    @cached_property
    def score(self) -> Array:
        return self.scores[self.rows]

    def by_document(self, values: list[T]) -> list[list[T]]:
        """Splits a list that has one value for each keyphrase."""
        return split(values, self.document, len(self.candidates.analysis.documents))


def written_forms(keyphrases: Keyphrases, *sources: SurfaceForms) -> list[str]:
    """Each keyphrase's form from the first source that has one, or else as its own document spells it."""
    forms = np.empty(len(keyphrases.rows), object)
    missing = np.arange(len(forms))
    for source in sources:
        rows = find(source.keys, keyphrases.key[missing])
        forms[missing[rows >= 0]] = pick(source.texts, rows[rows >= 0])
        missing = missing[rows < 0]
    forms[missing] = _own_spellings(keyphrases.candidates, keyphrases.rows[missing])
    return forms.tolist()


def _own_spellings(candidates: Candidates, rows: Array) -> list[str]:
    analysis, pairs = candidates.analysis, candidates.pairs
    is_wanted = np.zeros(len(pairs), bool)
    is_wanted[rows] = True
    at = np.flatnonzero(is_wanted[pairs.pair])
    spans = pairs.occurrences.where(at)
    # Each document votes alone, and an acronym does not spell its meaning.
    voter = pairs.pair[at] * 2 + (span_keys(analysis.passages, spans.start, spans.length) != spans.key)
    winners = Votes.cast(analysis, candidates.statistics.words, spans, voter).winners()
    return pick(winners.texts, np.searchsorted(winners.keys, rows * 2))
