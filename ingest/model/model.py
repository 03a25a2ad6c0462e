"""What was learned of a collection, and the fields that it gives a document."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from zipfile import BadZipFile

import orjson

from ...errors import InputError
from ...mappings import Json
from ...mappings.document import Document
from ...mappings.settings import Settings
from ..concepts.topics import Topics, topic_fields, topic_parts
from ..concepts.tree import Concepts
from ..core.arrays import Array, find
from ..core.packing import from_arrays, pack, to_arrays, unpack
from ..corpus.acronyms import Acronyms
from ..corpus.curator import Curator
from ..corpus.domain_model import DomainModel
from ..corpus.statistics import Statistics
from ..corpus.surface_forms import SurfaceForms
from ..extra_fields.fields import TermField
from ..keyphrases import termhood as published
from ..keyphrases.candidates import Candidates, find_candidates
from ..keyphrases.explanation import Keyphrase, explained, ranker_reasons
from ..keyphrases.keyphrases import Keyphrases, written_forms
from ..keyphrases.ranker import Ranker
from ..keyphrases.selection import select
from ..terminology.reduction import Vocabulary
from ..text.analysis import Analyser, Analysis
from .overview import overview


@dataclass(frozen=True)
class Learned:
    """Everything in a model that is stored as arrays."""

    analyser: Analyser
    statistics: Statistics
    forms: SurfaceForms
    acronyms: Acronyms
    domain: DomainModel
    vocabulary: Vocabulary
    ranker: Ranker
    topics: Topics
    termhood: published.Termhood
    """For a keyphrase method other than the ranker."""
    fields: dict[str, SurfaceForms]
    """The terms of each field that was asked for."""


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

    @cached_property
    def concepts(self) -> Concepts:
        return Concepts(self.learned.topics.tree, self.settings.curation, self.curator, self.analyser)

    @cached_property
    def _fields(self) -> dict[str, TermField]:
        learned, words = self.learned, self.learned.statistics.words
        requested = learned.fields.items()
        return {
            "vocabulary": TermField.of_vocabulary(learned.vocabulary.words, self.settings, self.curator),
            **{
                name: TermField.of(name, terms, self.settings, self.curator, words)
                for name, terms in requested
            },
        }

    def candidates(self, analysis: Analysis, wanted: Array | bool = True) -> Candidates:
        wanted = wanted & ~self.foreign(analysis)
        return find_candidates(analysis, self.learned.statistics, self.learned.acronyms, self.curator, wanted)

    def keyphrases(self, analysis: Analysis, wanted: Array | bool = True) -> Keyphrases:
        """The ranker's choice for a batch, or for the documents marked `wanted`. Concepts rest on it."""
        candidates = self.candidates(analysis, wanted)
        scores = self.learned.ranker.scores(candidates, self.learned.domain)
        return Keyphrases(candidates, scores, select(candidates, scores, self.settings, self.curator))

    def chosen(self, analysis: Analysis) -> Keyphrases:
        """The keyphrases by the method that the settings name."""
        if self._uses_ranker:
            return self.keyphrases(analysis)
        candidates = self.candidates(published.with_every_match(analysis, self.settings))
        return published.choose(candidates, self.learned.termhood, self.settings, self.curator)

    def forms(self, keyphrases: Keyphrases) -> list[str]:
        return written_forms(keyphrases, self.curator.forms, self.learned.forms, self.learned.termhood.forms)

    def describe(self, analysis: Analysis) -> list[Json]:
        """Each document's `about` fields."""
        ranked, foreign = self.keyphrases(analysis), self.foreign(analysis)
        keyphrases = ranked if self._uses_ranker else self.chosen(analysis)
        fields = {
            "keyphrases": keyphrases.by_document(self.forms(keyphrases)),
            "keyphrase_scores": keyphrases.by_document(keyphrases.score.round(2).tolist()),
            **topic_fields(self, ranked),
            **{name: field.values(analysis, foreign) for name, field in self._fields.items()},
        }
        return [dict(zip(fields, values, strict=True)) for values in zip(*fields.values(), strict=True)]

    def explain(self, documents: Sequence[Document]) -> list[list[Keyphrase]]:
        """Each document's keyphrases, with where they stand in its text and why they were chosen."""
        keyphrases, learned = self.chosen(self.analyser.analyse(documents)), self.learned
        if self._uses_ranker:
            reasons = ranker_reasons(keyphrases, learned.ranker, learned.domain)
        else:
            reasons = published.reasons(keyphrases, learned.termhood, self.settings)
        return explained(keyphrases, self.forms(keyphrases), reasons)

    def foreign(self, analysis: Analysis) -> Array:
        """Marks the documents that are in another language. They get empty fields."""
        return analysis.passages.foreign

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
        settings, learned = read("settings") or b"", read("learned") or b""
        try:
            return cls(Settings.from_json(orjson.loads(settings)), from_arrays(Learned, unpack(learned)))
        except (BadZipFile, EOFError, KeyError, TypeError, ValueError):
            raise InputError(
                "The stored model is damaged, or from another version of aboutness. "
                "Run `aboutness enrich INDEX --refit`."
            ) from None

    @property
    def _uses_ranker(self) -> bool:
        return self.settings.keyphrases == Settings.keyphrases
