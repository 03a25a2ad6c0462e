"""What an editor says of one document: that it has a keyphrase, concept or label, or that it has not."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import asdict, dataclass

from ..errors import InputError
from . import Json

KINDS = {"keyphrases": "keyphrase", "concepts": "concept", "labels": "label"}
"""The fields that can be corrected, and what one value of each is called."""
_VERBS = {True: "add", False: "reject", None: "withdraw the correction of"}
_FAULTS_SHOWN = 10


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
        return f"{self.id}: {self.action}"

    @property
    def action(self) -> str:
        return f"{_VERBS[self.is_added]} the {KINDS[self.field]} {self.value!r}"

    @property
    def subject(self) -> tuple[str, str]:
        """What it is about. Of two corrections of a document with the same subject, the later holds."""
        return self.field, self.concept_id or self.value.casefold()

    def to_json(self) -> Json:
        return asdict(self)


def refusal(faults: Sequence[str]) -> InputError:
    """For verdicts of which some are bad."""
    faults = list(dict.fromkeys(faults))
    more = [f"There are {len(faults) - _FAULTS_SHOWN:,} more faults."] if faults[_FAULTS_SHOWN:] else []
    return InputError("\n".join([*faults[:_FAULTS_SHOWN], *more, "Nothing was changed."]))


def by_id(corrections: Iterable[Correction]) -> dict[str, list[Correction]]:
    found: dict[str, list[Correction]] = {}
    for correction in corrections:
        found.setdefault(correction.id, []).append(correction)
    return found


def holding(corrections: Iterable[Correction]) -> list[Correction]:
    """Of one document's corrections, oldest first, those that no later one replaces or withdraws."""
    latest: dict[tuple[str, str], Correction] = {}
    for one in corrections:
        latest.pop(one.subject, None)
        latest[one.subject] = one
    return [one for one in latest.values() if one.is_added is not None]


@dataclass(frozen=True)
class KnownCorrections:
    by_id: Mapping[str, Sequence[Correction]]
    """Oldest first."""
    indices: Set[str]
    """All that the enriched name stands for. A reindex takes a document's old index out of them."""

    def of(self, index: str, id: str, routing: str | None, fingerprint: str) -> list[Correction]:
        """Those that hold for this document, and not for another with its id. Oldest first.

        `index` may be an alias, which leaves open where the document is.
        """
        own = []
        for one in self.by_id.get(id, ()):
            may_have_moved = one.index not in self.indices or index not in self.indices
            signs = may_have_moved, one.fingerprint == fingerprint
            if (one.index, one.routing) == (index, routing) or (all(signs) if one.is_shared else any(signs)):
                own.append(one)
        return holding(own)
