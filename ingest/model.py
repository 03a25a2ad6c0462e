"""What was learned of a collection, and the fields that it gives a document."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import orjson

from ..mappings import Json
from ..mappings.document import Document
from ..mappings.settings import Settings
from .arrays import Array, find, split, stable_order
from .counts import Counts
from .domain import Domain
from .overview import overview
from .packing import from_arrays, pack, to_arrays, unpack
from .phrases.acronyms import Acronyms
from .phrases.candidates import Candidates, find_candidates
from .phrases.curation import Curator
from .phrases.explanation import Keyphrase, explained
from .phrases.keyphrases import Keyphrases, labelled
from .phrases.labels import Labels, pick
from .phrases.ranker import Ranker
from .phrases.selection import select
from .statistics import Statistics
from .text.analysis import Analyser, Analysis
from .text.foreign import foreign_documents
from .text.occurrences import Pairs
from .topics.topics import Topics, topic_fields, topic_parts


@dataclass(frozen=True)
class Vocabulary:
    """The reduced vocabulary."""

    kept: Counts
    """The `documents` that keep each word, and its summed `weight` in thousandths."""
    labels: list[str]


@dataclass(frozen=True)
class Learned:
    """Everything in a model that is stored as arrays."""

    analyser: Analyser
    statistics: Statistics
    labels: Labels
    acronyms: Acronyms
    domain: Domain
    vocabulary: Vocabulary
    ranker: Ranker
    topics: Topics


@dataclass(frozen=True)
class Model:
    settings: Settings
    learned: Learned

    @property
    def analyser(self) -> Analyser:
        return self.learned.analyser

    @property
    def documents(self) -> int:
        """How many documents with text it was fitted on."""
        return self.learned.statistics.documents

    @cached_property
    def curator(self) -> Curator:
        return Curator(self.settings.curation, self.analyser)

    def candidates(self, analysis: Analysis, wanted: Array | bool = True) -> Candidates:
        wanted = wanted & ~self.foreign(analysis)
        return find_candidates(analysis, self.learned.statistics, self.learned.acronyms, self.curator, wanted)

    def keyphrases(self, analysis: Analysis, wanted: Array | bool = True) -> Keyphrases:
        """The keyphrases of a batch, or of the documents in it that are marked `wanted`."""
        candidates = self.candidates(analysis, wanted)
        scores = self.learned.ranker.scores(candidates, self.learned.domain)
        return Keyphrases(candidates, scores, select(candidates, scores, self.settings, self.curator))

    def labels(self, keyphrases: Keyphrases) -> list[str]:
        return labelled(keyphrases, self.curator.labels, self.learned.labels)

    def describe(self, analysis: Analysis) -> list[Json]:
        """Each document's `about` fields."""
        keyphrases = self.keyphrases(analysis)
        fields = {
            "keyphrases": keyphrases.by_document(self.labels(keyphrases)),
            "keyphrase_scores": keyphrases.by_document(keyphrases.score.round(2).tolist()),
            **topic_fields(self, keyphrases),
            "vocabulary": self._vocabulary(analysis),
        }
        return [dict(zip(fields, values, strict=True)) for values in zip(*fields.values(), strict=True)]

    def explain(self, documents: Sequence[Document]) -> list[list[Keyphrase]]:
        """Each document's keyphrases, with where they stand in its text and why they were chosen."""
        keyphrases = self.keyphrases(self.analyser.analyse(documents))
        return explained(keyphrases, self.labels(keyphrases), self.learned.ranker, self.learned.domain)

    def foreign(self, analysis: Analysis) -> Array:
        """Marks the documents that are in another language. They get empty fields."""
        return foreign_documents(analysis.passages)

    def novelty(self, analysis: Analysis) -> float:
        """The share of the batch's words that the model does not know."""
        words = analysis.words
        unknown = (find(self.learned.statistics.words.keys, words.keys) < 0)[words.term]
        return float(unknown.mean()) if len(words) else 0.0

    def to_parts(self) -> dict[str, bytes]:
        return {
            "settings": orjson.dumps(self.settings.to_json()),
            "learned": pack(to_arrays(self.learned)),
            "overview": orjson.dumps(overview(self.learned)),
            **topic_parts(self),
        }

    @classmethod
    def from_parts(cls, read: Callable[[str], bytes | None]) -> "Model":
        settings = Settings.from_json(orjson.loads(read("settings") or b""))
        return cls(settings, from_arrays(Learned, unpack(read("learned") or b"")))

    def _vocabulary(self, analysis: Analysis) -> list[list[str]]:
        vocabulary, nouns = self.learned.vocabulary, Pairs(analysis.nouns, analysis.passages)
        row = find(vocabulary.kept.keys, analysis.nouns.keys)[nouns.term]
        rows = np.flatnonzero((row >= 0) & ~self.foreign(analysis)[nouns.document])
        rows = rows[stable_order(nouns.document[rows])]
        return split(pick(vocabulary.labels, row[rows]), nouns.document[rows], len(analysis.documents))
