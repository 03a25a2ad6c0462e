"""Gives documents their fields from a stored model."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

from ..engine.connection import Engine
from ..engine.store import Store
from ..mappings import Json
from ..mappings.document import Document
from .classification.annotate import annotator
from .model import Model
from .text.analysis import Analysis


class Enricher:
    """One version of a model and its attachments. It needs no engine once loaded, and can be pickled."""

    def __init__(self, parts: Mapping[str, bytes], version: str = "") -> None:
        self.parts = parts
        self.version = version

    @classmethod
    def load(cls, engine: Engine, index: str) -> Self:
        """Raises `NotEnrichedError` if the index has no model."""
        version, parts = Store(engine, index).read_all()
        return cls(parts, version)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.parts, self.version)

    @cached_property
    def model(self) -> Model:
        return Model.from_parts(self.parts.get)

    def describe(self, documents: Sequence[Document]) -> list[Json]:
        """The `about` object of each document, just as `enrich` would write it."""
        return self.describe_analysis(self.model.analyser.analyse(documents))

    def describe_analysis(self, analysis: Analysis) -> list[Json]:
        abouts = self.model.describe(analysis)
        if self._annotate:
            self._annotate(analysis.documents, abouts)
        for about, document in zip(abouts, analysis.documents, strict=True):
            about["fingerprint"] = document.fingerprint
        return abouts

    @cached_property
    def _annotate(self) -> Callable[[Sequence[Document], list[Json]], None] | None:
        return annotator(self.parts.get)
