"""Gives documents their fields from a stored model."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

from ..engine.connection import Engine
from ..engine.state.store import Store
from ..mappings import Json
from ..mappings.document import Document
from .indexing.bulk_actions import Action, with_fields
from .model.model import Model
from .text.analysis import Analysis


class Enricher:
    """One version of a model and its attachments. It needs no engine once loaded, and can be pickled."""

    def __init__(self, parts: Mapping[str, bytes], version: str = "") -> None:
        self.parts = parts
        self.version = version

    @classmethod
    def load(cls, engine: Engine, index: str) -> Self:
        """Raises `NotEnrichedError` if the index has no model."""
        return cls.of(Store(engine, index))

    @classmethod
    def of(cls, store: Store) -> Self:
        version, parts = store.read_all()
        return cls(parts, version)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.parts, self.version)

    @cached_property
    def model(self) -> Model:
        return Model.from_parts(self.parts.get)

    def describe(self, documents: Sequence[Document]) -> list[Json]:
        """The `about` object of each document, just as `enrich` would write it."""
        return self.describe_analysis(self.model.analyser.analyse(documents))

    def about(self, source: Json) -> Json:
        """The `about` object to index this source with."""
        return self.describe([Document.from_source("", source, self.model.settings)])[0]

    def wrap(self, actions: Iterable[Action], chunk: int = 500) -> Iterator[Any]:
        """The actions for `elasticsearch.helpers.bulk`, with `about` added to copies of their sources.

        It reads `chunk` actions ahead. Deletions, and updates that lack some of the text, are unchanged.
        """
        return with_fields(actions, self.model.settings, self.describe, chunk)

    def describe_analysis(self, analysis: Analysis) -> list[Json]:
        abouts = self._with_attachments.describe(analysis)
        for about, document in zip(abouts, analysis.documents, strict=True):
            about["fingerprint"] = document.fingerprint
        return abouts

    @cached_property
    def _with_attachments(self) -> Model:
        return self.model.with_attachments(self.parts.get)
