"""Lays a document's corrections over its fields."""

from collections.abc import Sequence
from dataclasses import replace

import orjson

from ...mappings import Json
from ...mappings.corrections import Correction
from ..concepts.curated import CuratedTree
from ..keyphrases.extractors import RankerExtractor
from .values import ConceptValues, KeyphraseValues, LabelValues


class Overlay:
    """For the model of one language."""

    def __init__(self, ranker: RankerExtractor, tree: CuratedTree, training_report: bytes | None) -> None:
        self.keyphrases = KeyphraseValues(ranker)
        self.concepts = ConceptValues(tree, self.keyphrases)
        self.labels = LabelValues(orjson.loads(training_report or b"{}"))
        self._fields = {"keyphrases": self.keyphrases, "concepts": self.concepts, "labels": self.labels}

    def has(self, about: Json, correction: Correction) -> bool:
        """Whether these fields hold the value that it is about."""
        return self._fields[correction.field].has(about, correction)

    def worded(self, about: Json, correction: Correction) -> Correction:
        """With its value as it is written today, after any rename, merge or alias."""
        return replace(correction, value=self._fields[correction.field].value_now(about, correction))

    def applied(self, about: Json, corrections: Sequence[Correction]) -> Json:
        """A corrected copy of the model's fields. The corrections come oldest first, and the later wins."""
        about = dict(about)
        for field, values in self._fields.items():
            if own := [one for one in corrections if one.field == field]:
                values.apply(about, own)
        return about
