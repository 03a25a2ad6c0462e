"""Gives documents their fields from a stored model."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

from ..engine.connection import Engine
from ..engine.state.corrections import known_corrections
from ..engine.state.store import Store
from ..mappings import Json, parts
from ..mappings.corrections import Correction, KnownCorrections
from ..mappings.document import Document
from .corrections.overlay import Overlay
from .indexing.bulk_actions import Action, Place, with_fields
from .model.multilingual import MultilingualModel, Routed


class Enricher:
    """One version of a model and its attachments. It needs no engine once loaded, and can be pickled."""

    def __init__(
        self, parts: Mapping[str, bytes], version: str = "", corrections: KnownCorrections | None = None
    ) -> None:
        self.parts = parts
        self.version = version
        self._overlays: dict[str, Overlay] = {}
        self.corrections = corrections or KnownCorrections({}, frozenset())

    @classmethod
    def load(cls, engine: Engine, index: str) -> Self:
        """With the corrections made so far. Raises `NotEnrichedError` if the index has no model."""
        store = Store(engine, index)
        version, stored = store.read_all()
        return cls(stored, version, known_corrections(store))

    @classmethod
    def of(cls, store: Store) -> Self:
        """Without corrections, which a writer looks up as it goes."""
        version, stored = store.read_all()
        return cls(stored, version)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.parts, self.version, self.corrections)

    @cached_property
    def model(self) -> MultilingualModel:
        return MultilingualModel.from_parts(self.parts.get)

    def describe(self, documents: Sequence[Document]) -> list[Json]:
        """The `about` object of each document, just as `enrich` would write it."""
        return self._describe_at(documents, [("", None)] * len(documents))

    def about(self, source: Json, id: str = "") -> Json:
        """The `about` object to index this source with. Given its id, it has its corrections too."""
        return self.describe([Document.from_source(str(id), source, self.model.settings)])[0]

    def wrap(self, actions: Iterable[Action], chunk: int = 500) -> Iterator[Any]:
        """The actions for `elasticsearch.helpers.bulk`, with `about` added to copies of their sources.

        It reads `chunk` actions ahead. Deletions, and updates that lack some of the text, are unchanged.
        """
        return with_fields(
            actions, self.model.settings, self._describe_at, self._with_attachments.fields, chunk
        )

    def warm_up(self) -> None:
        """Loads each language's data, which its first document would else wait for."""
        self.describe([Document("", "first", language=code) for code in self.model.models])

    def describe_routed(self, routed: Routed) -> list[Json]:
        attached = self._with_attachments
        abouts = attached.describe_routed(routed._replace(model=attached.models[routed.model.analyser.code]))
        return _signed(abouts, routed.analysis.documents)

    def corrected(self, abouts: Sequence[Json], corrections: Sequence[Sequence[Correction]]) -> list[Json]:
        """Each document's fields, with its corrections laid over them."""
        pairs = list(zip(abouts, corrections, strict=True))
        self.look_up((about, one.value) for about, own in pairs for one in own)
        return [self.overlay(about).applied(about, own) if own else about for about, own in pairs]

    def look_up(self, values: Iterable[tuple[Json, str]]) -> None:
        """Readies the overlays for corrections of these values, in the documents with these fields."""
        phrases: dict[Overlay, set[str]] = {}
        for about, value in values:
            phrases.setdefault(self.overlay(about), set()).update([value, *about["keyphrases"]])
        for overlay, own in phrases.items():
            overlay.keyphrases.look_up(own)

    def overlay(self, about: Json) -> Overlay:
        """The one for the document that has these fields."""
        model = self.model
        code = about["language"] if about.get("language") in model.models else model.languages.main
        if code not in self._overlays:
            own, report = model.models[code], self.parts.get(parts.TRAINING_REPORT)
            self._overlays[code] = Overlay(own.ranker, own.concept_tree, report)
        return self._overlays[code]

    def _describe_at(self, documents: Sequence[Document], places: Sequence[Place]) -> list[Json]:
        abouts = _signed(self._with_attachments.describe(documents), documents)
        corrections = [
            self.corrections.of(index, document.id, routing, about["fingerprint"])
            for about, document, (index, routing) in zip(abouts, documents, places, strict=True)
        ]
        return self.corrected(abouts, corrections)

    @cached_property
    def _with_attachments(self) -> MultilingualModel:
        return self.model.with_attachments(self.parts.get)


def _signed(abouts: list[Json], documents: Sequence[Document]) -> list[Json]:
    for about, document in zip(abouts, documents, strict=True):
        about["fingerprint"] = document.fingerprint
    return abouts
