"""What a fit knows of an editor's corrections."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...mappings.corrections import Correction
from ...mappings.document import Document


@dataclass(frozen=True)
class JudgedDocument:
    """A document with the corrections that hold for it, to learn from."""

    document: Document
    corrections: Sequence[Correction]

    def of(self, field: str) -> list[Correction]:
        return [correction for correction in self.corrections if correction.field == field]
