"""What a bounded sample of the collection says about its terms."""

from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Array
from ..core.counts import DOCUMENTS, CountTable
from ..corpus.surface_forms import Spellings
from ..keyphrases.extractors import Extractor
from ..keyphrases.keyphrases import Keyphrases
from ..text.occurrences import SpanMark
from ..text.tagger import Tag
from .subjects import Subjects

FEW_DOCUMENTS = 200
"""A smaller collection cannot show which terms go together, and a term of one document counts there."""

_OPENING_TOKENS = 12
_DENSE, _OFTEN = 1 / 300, 10  # Occurrences for each token, and in all.
_DENSE_IF_OPENING = _DENSE / 4


@dataclass(frozen=True)
class SubjectSample:
    documents: int
    """They are numbered in no set order."""
    document: Array
    """With `key` and `is_subject`: a row for each term that a document makes anything of."""
    key: Array
    is_subject: Array
    uses: CountTable
    """Of how many `documents` each term is a subject, and the sums over those of what `_uses` finds."""
    nesting: Array
    """A row for each term inside another in each document: the keys of the whole and of the part."""
    spellings: Spellings
    """With few documents: the key and form of each subject, since the model has none for most."""

    @classmethod
    def of(cls, extractor: Extractor, keyphrases: Keyphrases) -> "SubjectSample":
        subjects, candidates, pairs = (
            Subjects.of(keyphrases),
            keyphrases.candidates,
            keyphrases.candidates.pairs,
        )
        is_few, marked = candidates.statistics.documents < FEW_DOCUMENTS, subjects.marked
        usable = (candidates.row >= 0) | is_few
        rows = subjects.ranked[usable[subjects.ranked]]
        about = rows[marked[rows]]
        uses = {name: column[about] for name, column in _uses(keyphrases, subjects).items()}
        nested = np.column_stack([subjects.whole, subjects.part])
        forms = extractor.forms(replace(keyphrases, rows=about)) if is_few else []
        documents = np.flatnonzero(np.bincount(pairs.document))
        return cls(
            len(documents),
            np.searchsorted(documents, pairs.document[rows]).astype(np.int32),
            pairs.key[rows],
            marked[rows],
            CountTable.of(pairs.key[about], uses),
            pairs.key[nested[usable[nested].all(axis=1)]],
            list(zip(pairs.key[about].tolist(), forms, strict=False)),
        )

    @classmethod
    def total(cls, parts: list["SubjectSample"]) -> "SubjectSample":
        offsets = np.cumsum([0] + [part.documents for part in parts])
        return cls(
            int(offsets[-1]),
            np.concatenate([part.document + offset for part, offset in zip(parts, offsets, strict=False)]),
            np.concatenate([part.key for part in parts]),
            np.concatenate([part.is_subject for part in parts]),
            CountTable.total(part.uses for part in parts),
            np.concatenate([part.nesting for part in parts]),
            [spelling for part in parts for spelling in part.spellings],
        )


def _uses(keyphrases: Keyphrases, subjects: Subjects) -> dict[str, Array]:
    candidates, analysis = keyphrases.candidates, keyphrases.candidates.analysis
    pairs, passages = candidates.pairs, analysis.passages
    start, last = candidates.start, candidates.start + candidates.length - 1
    # A long text shows its subject by coming back to it, and its title page says little.
    density = pairs.count / np.diff(passages.document_start)[pairs.document]
    opens = (start - passages.document_start[pairs.document] < _OPENING_TOKENS) & (
        density > _DENSE_IF_OPENING
    )
    return {
        DOCUMENTS: np.ones(len(pairs), np.int64),
        "keyphrase": np.bincount(keyphrases.rows, minlength=len(pairs)),
        "leading": subjects.leading,
        "repeated": pairs.count > 1,
        "announced": opens | ((density > _DENSE) & (pairs.count >= _OFTEN)),
        "alone": candidates.own["whole"] > 0,
        "modifier": pairs.total(~pairs.occurrences.has(SpanMark.TAIL)) > 0,
        "name": analysis.tags[last] == Tag.NAME,
        "words": candidates.length,
        "zipf": passages.words["zipf"][passages.word[last]],
        "letters": passages.end[last] - passages.start[start],
    }
