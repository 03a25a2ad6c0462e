"""What an editor says of one document: that it has a keyphrase, concept or label, or that it has not."""

from collections.abc import Container, Iterable
from dataclasses import asdict, dataclass

from . import Json

KINDS = {"keyphrases": "keyphrase", "concepts": "concept", "labels": "label"}
"""The fields that can be corrected, and what one value of each is called."""
_VERBS = {True: "add", False: "reject", None: "withdraw the correction of"}


@dataclass(frozen=True, slots=True)
class Verdict:
    """A correction as it is asked for."""

    id: str
    field: str
    """One of `KINDS`."""
    value: str
    """A concept may be given by its path, id or label."""
    is_added: bool | None
    """False rejects it, and None withdraws an earlier verdict. Adding what the document has accepts it."""
    index: str | None = None
    """With `routing`, it tells apart documents that have the same id."""
    routing: str | None = None
    origin: str = ""
    """Where it was written, such as a line of a file, for messages."""


@dataclass(frozen=True, slots=True)
class Correction:
    """A verdict as it is stored, with where its document was at the time."""

    id: str
    field: str
    value: str
    """Of a concept, its path."""
    is_added: bool | None
    index: str
    routing: str | None
    fingerprint: str
    is_shared: bool = False
    """Whether another document had the same id."""
    concept_id: str = ""

    def __str__(self) -> str:
        return f"{self.id}: {_VERBS[self.is_added]} the {KINDS[self.field]} {self.value!r}"

    def to_json(self) -> Json:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: Json) -> "Correction":
        return cls(**stored)


def of_document(
    corrections: Iterable[Correction],
    index: str | None,
    routing: str | None,
    fingerprint: str,
    indices: Container[str],
) -> list[Correction]:
    """Those among the corrections of an id that are this document's, and not another's of the same id.

    `indices` are all that the enriched name stands for. A reindex takes a document's old index out of them.
    """

    def applies(one: Correction) -> bool:
        has_moved, is_same_text = one.index not in indices, one.fingerprint == fingerprint
        if (one.index, one.routing) == (index, routing):
            return True
        return (has_moved and is_same_text) if one.is_shared else (has_moved or is_same_text)

    return list(filter(applies, corrections))
