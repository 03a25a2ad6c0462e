"""What a document is about: its keyphrases, the runners-up that it dwells on, and the terms inside them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Array, places, ranges, stable_order
from ..keyphrases.candidates import Candidates
from ..keyphrases.keyphrases import Keyphrases
from ..keyphrases.selection import best_first

_RUNNERS_UP = 25
_TOKENS_FOR_ONE_MORE = 200
_MOST_RUNNERS_UP = 100
_RANKED_FOR_EACH_RUNNER_UP = 4


@dataclass(frozen=True)
class TermMentions:
    """A row for each term that a document makes anything of, by document and best first."""

    document: Array
    key: Array
    is_subject: Array
    """Whether the document dwells on the term."""

    @classmethod
    def of(cls, keyphrases: Keyphrases) -> "TermMentions":
        subjects, pairs = Subjects.of(keyphrases), keyphrases.candidates.pairs
        rows = subjects.ranked
        return cls(pairs.document[rows], pairs.key[rows], subjects.marked[rows])

    @cached_property
    def place(self) -> Array:
        """Each one's among its document's, from 0."""
        return places(self.document)


@dataclass(frozen=True)
class Subjects:
    """Terms are given as rows of the candidates."""

    ranked: Array
    """The terms that each document makes anything of, by document and best first."""
    leading: Array
    """Marks the keyphrases, and the runners-up that are repeated or in the title."""
    whole: Array
    part: Array
    """With `whole`: each term inside a leading one, as "oil" is in "crude oil prices"."""

    @classmethod
    def of(cls, keyphrases: Keyphrases) -> "Subjects":
        candidates, scores = keyphrases.candidates, keyphrases.scores
        passages, pairs = candidates.analysis.passages, candidates.pairs
        ranked = best_first(pairs.document, scores, np.flatnonzero(scores > 0))
        size, document = np.diff(passages.document_start), pairs.document[ranked]
        room = np.minimum(_RUNNERS_UP + size // _TOKENS_FOR_ONE_MORE, _MOST_RUNNERS_UP)[document]
        place = places(document)

        leading = np.zeros(len(pairs), bool)
        leading[ranked[place < room]] = True
        leading &= (pairs.count > 1) | passages.in_title[candidates.start]
        leading[keyphrases.rows] = True
        whole, part = _nesting(candidates, np.flatnonzero(leading & (candidates.length > 1)))
        subjects = cls(ranked, leading, whole, part)
        return cls(
            ranked[(place < _RANKED_FOR_EACH_RUNNER_UP * room) | subjects.marked[ranked]],
            leading,
            whole,
            part,
        )

    @property
    def marked(self) -> Array:
        """Marks the leading terms and their parts."""
        marked = self.leading.copy()
        marked[self.part] = True
        return marked


def _nesting(candidates: Candidates, wholes: Array) -> tuple[Array, Array]:
    spans = candidates.pairs.occurrences
    order = stable_order(spans.start)
    start, length = candidates.start[wholes], candidates.length[wholes]
    first, last = np.searchsorted(spans.start[order], [start, start + length])
    at, whole = order[ranges(first, last - first)], np.repeat(wholes, last - first)
    fits = spans.start[at] + spans.length[at] <= candidates.start[whole] + candidates.length[whole]
    inside = fits & (spans.length[at] < candidates.length[whole])
    return whole[inside], candidates.pairs.pair[at[inside]]
