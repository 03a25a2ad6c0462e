"""A collection's whole model: one for each of its languages, and the choice between them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain
from typing import NamedTuple

import orjson

from ...mappings import Json, parts
from ...mappings.document import Document
from ...mappings.languages import Languages
from ...mappings.settings import Settings
from ..core.counts import DOCUMENTS
from ..core.mapper import Mapper
from ..corpus.corpus import batches
from ..detection.mixed_batch import MixedBatch, rows_in
from ..detection.prior import LanguagePrior
from ..keyphrases.explanation import Keyphrase
from ..stages.stage import Precomputed
from ..text.analysis import Analysis
from .fit import adjust, check
from .model import Model, ReadPart, stored_choices


class Routed(NamedTuple):
    """Some of a batch's documents, analysed by the model that describes them."""

    rows: list[int]
    model: Model
    analysis: Analysis
    languages: list[str]
    """That of each of them."""
    precomputed: Precomputed | None = None
    written: Sequence[Json] | None = None
    """The fields that the model gave them before its attachments changed."""


@dataclass(frozen=True, eq=False)
class MultilingualModel:
    """A document in a language that has no model goes to the main one, which sees no words in it."""

    settings: Settings
    languages: Languages
    models: Mapping[str, Model]
    """By language, the main one first."""

    @classmethod
    def of(cls, settings: Settings, languages: Languages, models: Mapping[str, Model]) -> "MultilingualModel":
        """Notes which parts the languages share."""
        shared = models[languages.main].spanning_parts() if len(models) > 1 else ()
        if settings.curation.thesaurus_only and settings.curation.is_multilingual:
            shared = tuple(dict.fromkeys((*shared, parts.CONCEPTS)))
        return cls(settings, replace(languages, shared=shared), models)

    @property
    def main(self) -> Model:
        return self.models[self.languages.main]

    @property
    def documents(self) -> int:
        """How many documents with text it was fitted on."""
        return sum(model.documents for model in self.models.values())

    @property
    def fields(self) -> list[str]:
        """All that it can give a document."""
        own = {field for model in self.models.values() for field in model.fields}
        return sorted(own | {"language"} if self.languages.is_written else own)

    @cached_property
    def usual_novelty(self) -> float:
        """The share of unknown words in more text of the same kind.

        A word is known from two documents. Had any one document been left out of the fit, its words that are
        in two or fewer would have been unknown.
        """
        counted = [model.statistics for model in self.models.values()]
        known = sum(int(one.words["count"][one.words[DOCUMENTS] > 2].sum()) for one in counted)
        return 1 - known / max(sum(one.tokens for one in counted), 1)

    @cached_property
    def prior(self) -> LanguagePrior:
        return LanguagePrior.stored(self.languages)

    def by_language(self, documents: Sequence[Document], mapper: Mapper = map) -> dict[str, list[Document]]:
        """The documents of each modelled language."""
        found: dict[str, list[Document]] = {code: [] for code in self.models}
        prior = self.prior  # So that the whole model is not sent to workers.
        codes = mapper(lambda batch: MixedBatch(batch).languages(prior), list(batches(documents)))
        for document, code in zip(documents, chain.from_iterable(codes), strict=True):
            found.get(code, []).append(document)
        return found

    def routed(self, documents: Sequence[Document]) -> Iterator[Routed]:
        """Each document is in exactly one."""
        batch = MixedBatch(documents)
        languages = batch.languages(self.prior)
        for code, model in self.models.items():
            if rows := rows_in(code, languages):
                yield Routed(rows, model, batch.analyse(rows, model.analyser), [code] * len(rows))
        if not self.models.keys() >= set(languages):
            yield self.unmodelled(documents, languages)

    def unmodelled(self, documents: Sequence[Document], languages: Sequence[str]) -> Routed:
        """The documents with no text, and the strays."""
        rows = [row for row, code in enumerate(languages) if code not in self.models]
        documents = [documents[row] for row in rows]
        nothing = [""] * sum(1 + len(document.texts) for document in documents)
        analysis = self.main.analyser.analyse(documents, nothing)
        return Routed(rows, self.main, analysis, [languages[row] for row in rows])

    def describe(self, documents: Sequence[Document]) -> list[Json]:
        """Each document's `about` fields."""
        abouts: dict[int, Json] = {}
        for routed in self.routed(documents):
            abouts.update(zip(routed.rows, self.describe_routed(routed), strict=True))
        return [abouts[row] for row in range(len(documents))]

    def describe_routed(self, routed: Routed) -> list[Json]:
        abouts = routed.model.describe(routed.analysis, routed.precomputed, routed.written)
        named = self.settings.named_languages
        for about, code in zip(abouts, routed.languages, strict=True):
            if code and self.languages.is_written and (not named or code in named):
                about["language"] = code
        return abouts

    def explain(self, documents: Sequence[Document]) -> list[list[Keyphrase]]:
        """Each document's keyphrases, with where they stand in its text and why they were chosen."""
        found: dict[int, list[Keyphrase]] = {}
        for routed in self.routed(documents):
            found.update(zip(routed.rows, routed.model.extractor.explain(routed.analysis), strict=True))
        return [found[row] for row in range(len(documents))]

    def adjusted(self, settings: Settings) -> "MultilingualModel":
        """The model under settings that need no new fit."""
        check(settings)
        models = {
            code: adjust(model, settings.for_language(code, self.languages.modelled))
            for code, model in self.models.items()
        }
        return self.of(settings, self.languages, models)

    def rewritten_since(self, earlier: "MultilingualModel") -> set[str] | None:
        """Of an `adjusted` model: the ids of concepts, if only documents that have one get other fields."""
        if replace(self.settings, edits=earlier.settings.edits) != earlier.settings:
            return None
        ids: set[str] = set()
        for code, model in self.models.items():
            own = model.concept_tree.rewritten_since(earlier.models[code].concept_tree)
            # Precedents may find their concepts by name.
            if own is None or model.learned.get("precedents"):
                return None
            ids |= own
        return ids

    def to_parts(self) -> dict[str, bytes]:
        """Without attachments, which their own commands store."""
        stored: dict[str, bytes] = {}
        dependencies: dict[str, str] = {}
        # The main language comes last, so that its version of a shared part is the one kept.
        for code, model in reversed(list(self.models.items())):
            stored |= {self.languages.part(name, code): data for name, data in model.stage_parts().items()}
            dependencies |= model.dependencies
        return stored | {
            parts.SETTINGS: orjson.dumps(self.settings.to_json()),
            parts.ANALYSIS: orjson.dumps(dependencies),
            parts.LANGUAGES: self.languages.to_bytes(),
        }

    @classmethod
    def from_parts(cls, read: ReadPart) -> "MultilingualModel":
        """Without attachments."""
        settings, languages = stored_choices(read)
        return cls(settings, languages, {code: Model.from_parts(read, code) for code in languages.modelled})

    def with_attachments(self, read: ReadPart) -> "MultilingualModel":
        """With the stages that other commands have learned, such as classes and clusters."""
        main = self.main.with_attachments(read)
        spanning = [stage.name for stage in main.spanning_stages() if stage.command]

        def own(code: str, name: str) -> bytes | None:
            return read(self.languages.part(name, code))

        models = {self.languages.main: main}
        for code in self.languages.modelled[1:]:
            model = self.models[code].with_attachments(partial(own, code))
            learned = {**model.learned, **{name: main.learned[name] for name in spanning}}
            models[code] = replace(model, learned=learned)
        return replace(self, models=models)
