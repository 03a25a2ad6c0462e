"""Lays a document's corrections over its fields."""

from collections.abc import Mapping, Sequence

import orjson

from ...mappings import Json, parts
from ...mappings.corrections import Correction
from ..model.model import Model
from .values import ConceptValues, KeyphraseValues, LabelValues


class Overlay:
    """For the model of one language."""

    def __init__(self, model: Model, concepts: bytes | None, stored: Mapping[str, bytes]) -> None:
        self.keyphrases = KeyphraseValues(model.ranker)
        self.concepts = ConceptValues(orjson.loads(concepts or b"[]"), self.keyphrases)
        self.labels = LabelValues(orjson.loads(stored.get(parts.TRAINING_REPORT, b"{}")))
        self._fields = {"keyphrases": self.keyphrases, "concepts": self.concepts, "labels": self.labels}

    def has(self, about: Json, correction: Correction) -> bool:
        """Whether these fields hold the value that it is about."""
        return self._fields[correction.field].has(about, correction)

    def applied(self, about: Json, corrections: Sequence[Correction]) -> Json:
        """A corrected copy of the model's fields. The corrections come oldest first, and the later wins."""
        about = dict(about)
        for field, values in self._fields.items():
            if own := [one for one in corrections if one.field == field]:
                values.apply(about, own)
        return about
