"""What is read of documents to place them by meaning, before anything is known of their collection."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..core.arrays import Array, Groups, find, ranges
from ..corpus.statistics import Statistics
from ..encoder.encoder import Encoder
from ..encoder.texts import prose
from ..stages.stage import Batch
from ..text.analysis import Analysis
from ..text.words import Kind, keys_of
from .vectors import Sparse, sparse_cells, sparse_rows, stacked, unit
from .word_vectors import word_vectors

_TITLE_WEIGHT = 2
_HALF_KEY = np.uint64(32)
_FEW_TOKENS = 40
_MESSAGE_AND_ARTICLE = 10, 55  # Distinct words.
_BRIEF = 0.2
_MOST_TOKENS = 500  # The opening of a long text says what it is about, and memory stays bounded.


@dataclass(frozen=True)
class TextFeatures:
    """A row for each document."""

    general: Array
    """Its meaning in the language at large, at length 1, or zeros."""
    keys: Array
    """Of the words that are the columns of `counts`, sorted."""
    counts: Sparse
    meaning: Array
    """What places it: the encoder's vector, or else `general` itself."""
    encoder: Encoder | None

    @classmethod
    def of(
        cls,
        analysis: Analysis,
        statistics: Statistics,
        encoder: Encoder | None = None,
    ) -> "TextFeatures":
        """Boilerplate is not read."""
        passages = analysis.passages
        sizes = np.minimum(np.diff(passages.document_start), _MOST_TOKENS)
        tokens = ranges(passages.document_start[:-1], sizes)
        kind = passages.kind.take(tokens)
        # Function words matter only in a short text. So does what is noise to a phrase, such as "ASP.NET".
        is_short = np.repeat(sizes <= _FEW_TOKENS, sizes)
        is_read = (kind == Kind.CONTENT) | is_short & (kind <= Kind.NOISE) & (kind != Kind.NUMBER)
        tokens = tokens[is_read & ~analysis.edges.boilerplate(statistics.passages).take(tokens)]

        # String work is done once for each spelling. Their order does not depend on the batch.
        spelling, example = passages.word.take(tokens), np.full(len(passages.words), -1)
        example[spelling] = tokens
        used = np.flatnonzero(example >= 0)
        column = (np.cumsum(example >= 0, dtype=np.int32) - 1).take(spelling)
        weights = np.where(passages.in_title.take(tokens), np.float32(_TITLE_WEIGHT), np.float32(1))
        spelled = sparse_cells(passages.document.take(tokens), column, (len(sizes), len(used)), weights)
        records = passages.words[used]

        def texts(columns: Array) -> Iterator[str]:
            at = example[used[columns]]
            return map(
                passages.text.__getitem__, map(slice, passages.start[at].tolist(), passages.end[at].tolist())
            )

        spellings = keys_of(records["hash"] ^ records["spelling"].astype(np.uint64) << _HALF_KEY)
        general = unit(word_vectors().of_counts(spelled.log1p(), spellings, texts))

        content = np.flatnonzero(np.isin(records["kind"], (Kind.CONTENT, Kind.NOISE)))
        words = Groups(passages.word_keys[used[content]])
        folding = sparse_cells(content, words.index, (len(used), len(words)))
        plain = cls(general, words.keys, (spelled @ folding).sorted_indices(), general, None)
        if not encoder:
            return plain
        encoded = encoder.of_documents(prose(analysis, statistics, plain.has_words))
        return replace(plain, meaning=unit(encoded), encoder=encoder)

    @classmethod
    def total(cls, parts: Sequence["TextFeatures"]) -> "TextFeatures":
        keys = Groups(np.concatenate([part.keys for part in parts])).keys
        counts = stacked([part.counts_of(keys) for part in parts])
        general, encoder = np.concatenate([part.general for part in parts]), parts[0].encoder
        meaning = np.concatenate([part.meaning for part in parts]) if encoder else general
        return cls(general, keys, counts, meaning, encoder)

    def __len__(self) -> int:
        return len(self.general)

    @property
    def has_words(self) -> Array:
        return np.diff(self.counts.indptr) > 0

    @property
    def lengthiness(self) -> float:
        """From 0 for a collection of one-line messages to 1 for one of articles."""
        words = np.median(np.diff(self.counts.indptr)) if len(self) else 0
        return float(np.interp(words, _MESSAGE_AND_ARTICLE, (0, 1)))

    @property
    def is_brief(self) -> bool:
        """Whether they are mostly one-line messages."""
        return self.lengthiness < _BRIEF

    def where(self, rows: Array | slice) -> "TextFeatures":
        general = self.general[rows]
        meaning = self.meaning[rows] if self.encoder else general
        return TextFeatures(general, self.keys, self.counts[rows], meaning, self.encoder)

    def counts_of(self, keys: Array) -> Sparse:
        """With a column for each of these sorted keys."""
        column = find(keys, self.keys).astype(np.int32).take(self.counts.indices)
        known = np.flatnonzero(column >= 0)
        starts = np.searchsorted(known, self.counts.indptr).astype(np.int32)
        return sparse_rows(self.counts.data[known], column[known], starts, len(keys))


def batch_features(batch: Batch, statistics: Statistics, encoder: Encoder | None = None) -> TextFeatures:
    """Read once for all the stages that need them. Give the encoder of the space that they are for."""
    read = partial(TextFeatures.of, batch.analysis, statistics, encoder)
    return batch.once((TextFeatures, encoder), read) if encoder else batch.precompute("meaning", read)
