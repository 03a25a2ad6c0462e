"""What was learned of a collection in one language, and the fields that it gives a document."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, cast
from zipfile import BadZipFile

import orjson

from ...errors import InputError
from ...mappings import Json, parts
from ...mappings.languages import Languages
from ...mappings.settings import Settings
from ..concepts.curated import CuratedTree
from ..concepts.stage import ConceptStage
from ..core.arrays import find
from ..corpus.corpus import Corpus
from ..corpus.curator import Curator
from ..corpus.statistics import Statistics
from ..encoder.encoder import Encoder
from ..keyphrases.extractors import Extractor, RankerExtractor
from ..stages.foundation import CollectionTerms
from ..stages.stage import Batch, Precomputed
from ..terminology.default_ranking import ranked_terms
from ..terminology.reduction import Vocabulary
from ..text.analysis import Analyser, Analysis
from .stage_list import AnyStage, Assembly, stages

ReadPart = Callable[[str], bytes | None]

_MODEL_AND_REMEDY = "The stored model", "enrich INDEX --refit"


@dataclass(frozen=True, eq=False)
class Model:
    settings: Settings
    learned: Mapping[str, Any]
    """What each of its stages learned, by name."""
    dependencies: Mapping[str, str]
    """What the analysis depended on when it was fitted, from `mappings.analysis`."""

    @property
    def analyser(self) -> Analyser:
        return self.learned["analyser"]

    @property
    def statistics(self) -> Statistics:
        return self.learned["statistics"]

    @property
    def terms(self) -> CollectionTerms:
        return self.learned["terms"]

    @property
    def curator(self) -> Curator:
        return self._assembly.product("curator")

    @property
    def encoder(self) -> Encoder | None:
        return self._assembly.product("encoder")

    @property
    def concept_tree(self) -> CuratedTree:
        return self._assembly.product("concepts").tree

    @property
    def concept_stage(self) -> ConceptStage:
        return cast(ConceptStage, self._assembly.stage("concepts"))

    @property
    def vocabulary(self) -> Vocabulary:
        return self.learned["vocabulary"]

    @property
    def ranker(self) -> RankerExtractor:
        return self._assembly.product("ranker")

    @property
    def extractor(self) -> Extractor:
        """Gives the keyphrases by the method that the settings name."""
        return self._assembly.product("keyphrases")

    @property
    def documents(self) -> int:
        """How many documents with text it was fitted on."""
        return self.statistics.documents

    @property
    def fields(self) -> list[str]:
        return [field for stage, _ in self._running for field in stage.fields]

    def describe(
        self,
        analysis: Analysis,
        precomputed: Precomputed | None = None,
        written: Sequence[Json] | None = None,
    ) -> list[Json]:
        """Each document's `about` fields. Given those that are `written`, only attachments do their work."""
        batch = Batch(analysis, precomputed)
        # Written fields may hold corrections, which no stage must see.
        if any(stage.command and stage.reads_fields(product) for stage, product in self._running):
            written = None
        for stage, product in self._running:
            if written and not stage.command:
                batch.columns |= {field: [about.get(field) for about in written] for field in stage.fields}
            else:
                batch.columns |= stage.fill(product, batch)
        return batch.abouts(list(batch.columns))

    def ranked_terms(self, corpus: Corpus, top: int) -> list[tuple[str, float]]:
        """The best domain terms of the collection that it was fitted on, and their scores."""
        return ranked_terms(self.ranker, self.extractor, corpus, top)

    def novelty(self, analysis: Analysis) -> float:
        """The share of the batch's words that the model does not know."""
        words = analysis.words
        unknown = (find(self.statistics.words.keys, words.keys) < 0)[words.term]
        return float(unknown.mean()) if len(words) else 0.0

    def to_parts(self) -> dict[str, bytes]:
        """Without attachments, which their own commands store."""
        return self.stage_parts() | {
            parts.SETTINGS: orjson.dumps(self.settings.to_json()),
            parts.ANALYSIS: orjson.dumps(self.dependencies),
        }

    def stage_parts(self) -> dict[str, bytes]:
        stored: dict[str, bytes] = {}
        for stage, product in self._running:
            if stage.part and not stage.command:
                stored[stage.part] = stage.layout.to_bytes(self.learned[stage.name])
            stored |= stage.exports(product)
        return stored

    def spanning_stages(self) -> list[AnyStage]:
        """Those whose learning all languages share."""
        return [stage for stage, _ in self._running if stage.spans_languages()]

    def spanning_parts(self) -> tuple[str, ...]:
        return tuple(
            name
            for stage in self.spanning_stages()
            for name in (stage.part, *stage.exports(self._assembly.product(stage.name)))
        )

    @classmethod
    def from_parts(cls, read: ReadPart, code: str = "") -> "Model":
        """That of this language, or of the main one. Without attachments."""
        settings, languages = stored_choices(read)
        code = code or languages.main
        kinds = [kind for kind in stages(settings) if not kind.command]
        with damage(*_MODEL_AND_REMEDY):
            learned = _load(kinds, lambda name: read(languages.part(name, code)))
            return cls(
                settings.for_language(code, languages.modelled),
                learned,
                orjson.loads(read(parts.ANALYSIS) or b""),
            )

    def with_attachments(self, read: ReadPart) -> "Model":
        """With the stages that other commands have learned, such as classes and clusters."""
        learned = dict(self.learned)
        for kind in stages(self.settings):
            if kind.command:
                with damage(f"What `aboutness {kind.command}` stored", f"{kind.command} INDEX"):
                    learned |= _load([kind], read)
        return replace(self, learned=learned)

    @cached_property
    def _assembly(self) -> Assembly:
        return Assembly(self.settings, self.learned)

    @cached_property
    def _running(self) -> list[tuple[AnyStage, Any]]:
        return self._assembly.running()


def stored_choices(read: ReadPart) -> tuple[Settings, Languages]:
    with damage(*_MODEL_AND_REMEDY):
        settings = Settings.from_json(orjson.loads(read(parts.SETTINGS) or b""))
        return settings, Languages.read(read(parts.LANGUAGES), settings.language)


def _load(kinds: Sequence[type[AnyStage]], read: ReadPart) -> dict[str, Any]:
    learned = {}
    for kind in kinds:
        if not kind.part:
            learned[kind.name] = None
        elif (stored := read(kind.part)) or not kind.optional:
            learned[kind.name] = kind.load(stored or b"")
    return learned


@contextmanager
def damage(what: str, remedy: str) -> Iterator[None]:
    try:
        yield
    except (BadZipFile, EOFError, KeyError, TypeError, ValueError):
        raise InputError(f"{what} is damaged. Run `aboutness {remedy}`.") from None
