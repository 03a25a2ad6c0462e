"""What a bounded sample of the collection says about its documents and terms."""

from dataclasses import dataclass, replace
from functools import cached_property
from zlib import crc32

import numpy as np

from ..core.arrays import Array, stable_order
from ..core.counts import DOCUMENTS, CountTable
from ..corpus.corpus import sample_rank
from ..corpus.statistics import count_terms
from ..corpus.surface_forms import Spellings
from ..keyphrases.extractors import Extractor
from ..keyphrases.keyphrases import Keyphrases
from ..meaning.features import TextFeatures
from ..text.analysis import Analysis
from ..text.tagger import Tag
from .subjects import Subjects, TermMentions

FEW_DOCUMENTS = 200
"""In a smaller collection, a term of one document counts."""


@dataclass(frozen=True)
class SubjectSample:
    features: TextFeatures
    """Of the documents that have words. In a total, they are in the order of their ranks."""
    rank: Array
    mentions: TermMentions
    uses: CountTable
    """Of how many `documents` each term is a subject, and the sums over those of what `_uses` finds."""
    nesting: Array
    """A row for each term inside another in each document: the keys of the whole and of the part."""
    words: CountTable
    """Each word's `count`, and how often it is a `noun`."""
    spellings: Spellings
    """With few documents: the key and form of each subject, since the model has none for most."""

    @classmethod
    def of(cls, extractor: Extractor, keyphrases: Keyphrases, features: TextFeatures) -> "SubjectSample":
        subjects, candidates = Subjects.of(keyphrases), keyphrases.candidates
        pairs, marked = candidates.pairs, subjects.marked
        is_few = candidates.statistics.documents < FEW_DOCUMENTS
        usable = ((candidates.row >= 0) | is_few) & features.has_words[pairs.document]
        rows = subjects.ranked[usable[subjects.ranked]]
        about = rows[marked[rows]]
        uses = {name: column[about] for name, column in _uses(keyphrases, subjects).items()}
        nested = np.column_stack([subjects.whole, subjects.part])
        forms = extractor.forms(replace(keyphrases, rows=about)) if is_few else []
        documents = np.flatnonzero(features.has_words)
        return cls(
            features.where(documents),
            np.array(
                [sample_rank(candidates.analysis.documents[row].id) for row in documents.tolist()], np.int64
            ),
            TermMentions(np.searchsorted(documents, pairs.document[rows]), pairs.key[rows], marked[rows]),
            CountTable.of(pairs.key[about], uses),
            pairs.key[nested[usable[nested].all(axis=1)]],
            _word_classes(candidates.analysis, features.has_words),
            list(zip(pairs.key[about].tolist(), forms, strict=False)),
        )

    @classmethod
    def total(cls, parts: list["SubjectSample"]) -> "SubjectSample":
        features = TextFeatures.total([part.features for part in parts])
        rank = np.concatenate([part.rank for part in parts])
        order = cls.order(parts)
        offsets = np.cumsum([0] + [len(part) for part in parts])
        document = np.concatenate(
            [part.mentions.document + at for part, at in zip(parts, offsets, strict=False)]
        )
        document = np.argsort(order)[document]
        rows = stable_order(document)
        key = np.concatenate([part.mentions.key for part in parts])
        is_subject = np.concatenate([part.mentions.is_subject for part in parts])
        return cls(
            features.where(order),
            rank[order],
            TermMentions(document[rows], key[rows], is_subject[rows]),
            CountTable.total(part.uses for part in parts),
            np.concatenate([part.nesting for part in parts]),
            CountTable.total(part.words for part in parts),
            [spelling for part in parts for spelling in part.spellings],
        )

    @staticmethod
    def order(parts: list["SubjectSample"]) -> Array:
        """The parts' documents in their total's order. Indices can share an id, so words settle a tie."""
        words = [part.features.counts.astype(np.int64) @ part.features.keys for part in parts]
        return np.lexsort((np.concatenate(words), np.concatenate([part.rank for part in parts])))

    def first(self, count: int) -> "SubjectSample":
        """A smaller fair sample of a total. What is known of terms and words stays that of the whole."""
        mentions, end = self.mentions, np.searchsorted(self.mentions.document, count)
        return replace(
            self,
            features=self.features.where(slice(count)),
            rank=self.rank[:count],
            mentions=TermMentions(mentions.document[:end], mentions.key[:end], mentions.is_subject[:end]),
        )

    def __len__(self) -> int:
        return len(self.rank)

    @cached_property
    def checksum(self) -> int:
        arrays = self.rank, self.features.general, self.mentions.key, self.mentions.is_subject
        return crc32(b"".join(array.tobytes() for array in arrays))


def _word_classes(analysis: Analysis, wanted: Array) -> CountTable:
    words = analysis.words.where(wanted[analysis.passages.document[analysis.words.start]])
    return count_terms(words, analysis.passages, noun=analysis.tags[words.start] <= Tag.NAME)


def _uses(keyphrases: Keyphrases, subjects: Subjects) -> dict[str, Array]:
    candidates, passages = keyphrases.candidates, keyphrases.candidates.analysis.passages
    return {
        DOCUMENTS: np.ones(len(candidates), np.int64),
        "keyphrase": np.bincount(keyphrases.rows, minlength=len(candidates)),
        "titled": candidates.own["titled"] > 0,
        "has_title": passages.in_title[passages.document_start[candidates.pairs.document]],
        "leading": subjects.leading,
        "alone": candidates.own["whole"] > 0,
        "name": candidates.analysis.tags[candidates.start + candidates.length - 1] == Tag.NAME,
    }
