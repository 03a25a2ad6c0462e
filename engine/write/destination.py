"""What the two ways of writing have in common."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Protocol

from ...errors import UnsafeError
from ...mappings import Json
from ..read.pager import Pager, RawHit
from ..read.seq_ranges import SeqRange
from ..read.shards import Index, Shard
from ..read.vectors import WithVectors
from ..rest.bulk import reason
from .outcome import Outcome

MALFORMED = "its source is not standard JSON"


class DocumentRef(NamedTuple):
    """What a destination keeps of a hit between reading it and writing to it."""

    id: str
    routing: str | None
    seq_no: int
    primary_term: int
    about: Json | None = None
    """As it was read."""
    raw: bytes = b""
    refusal: str = ""
    """Why it must not be written."""
    version: int = 0
    """That of the document that will be written to, if it is known."""


class Change(NamedTuple):
    ref: DocumentRef
    about: Json | None
    problem: str = ""
    """Why it gets no fields."""
    novelty: float | None = None
    stray: str = ""
    """Its language, if that has no model and the text may be new."""


Amend = Callable[[Sequence[Change]], Sequence[Change]]


class Shortfall(NamedTuple):
    """Documents that the checkpoints have passed, and that were neither written nor skipped."""

    documents: int
    shards: Sequence[Shard]
    """Those that they may be in."""


class Covered(NamedTuple):
    """What a shard's checkpoint claims."""

    seq_range: SeqRange
    skipped: int
    hidden: int
    """Changes that no search shows yet."""


class Destination(Protocol):
    """It is picklable, and writes only after `prepare`."""

    name: str
    indices: Sequence[Index]
    """Those whose documents it takes."""
    source: bool | WithVectors
    """What to ask for as `_source`."""

    def is_marked(self) -> bool:
        """Whether it has been prepared before."""
        ...

    def check_before_fit(self) -> None:
        """Raises whatever `prepare` would. It changes nothing of the owner's, but it may make a copy."""
        ...

    def prepare(self) -> None:
        """Maps our fields. Doing so again changes nothing."""
        ...

    def ref(self, shard: Shard, hit: RawHit) -> DocumentRef:
        """Raises `UnsafeError` if the hit shows that its index must not be written to."""
        ...

    def with_fields(self, shard: Shard, refs: Sequence[DocumentRef]) -> Sequence[DocumentRef]:
        """The same, each with the `about` that it has here. Writing one whose fields change is a conflict."""
        ...

    def write(
        self, shard: Shard, changes: Sequence[Change], outcome: Outcome, amend: Amend
    ) -> list[DocumentRef]:
        """Writes what differs, and returns the documents that their owner changed first.

        It calls `amend` once, after all that it may overwrite has been read.
        """
        ...

    def deletions(self, skipped: int) -> Iterator[int]:
        """Catches up with deletions in short steps, and yields how many each found."""
        ...

    def shortfall(self, covered: Sequence[Covered]) -> Shortfall:
        """Compares the claims with what the engine holds."""
        ...


def check_sources(indices: Sequence[Index]) -> None:
    for index in indices:
        source = index.mapping.get("_source", {})
        modes = (source.get("mode"), index.settings.get("index.mapping.source.mode", ""))
        if source.get("enabled") is False or "disabled" in (str(mode).lower() for mode in modes):
            raise UnsafeError(
                f"{index.name} has _source disabled, so there is no text to read, in place or with --into. "
                "Index the documents again with _source enabled."
            )


def reread(pager: Pager, shard: Shard, refs: Sequence[DocumentRef | RawHit]) -> list[RawHit]:
    """The newest versions of those that still exist."""
    return pager.get(shard.index, ((ref.id, ref.routing) for ref in refs))


def if_unchanged(ref: DocumentRef | RawHit) -> Json:
    """The condition of a write that applies only to the document as it was read."""
    return {"if_seq_no": ref.seq_no, "if_primary_term": ref.primary_term}


def record_rejection(outcome: Outcome, id: str, item: Json, seq_no: int) -> None:
    outcome.skipped.add(f"the engine rejected it ({item['error']['type']})", f"{id}: {reason(item)}", seq_no)


def record_change(outcome: Outcome, change: Change, old: Json | None, item: Json | None, seq_no: int) -> None:
    """Counts a change, given the engine's reply to it, or None if there was nothing to send."""
    ref = change.ref
    if item and "error" in item:
        record_rejection(outcome, ref.id, item, seq_no)
    elif problem := ref.refusal or change.problem:
        outcome.skipped.add(problem, ref.id, seq_no)
    else:
        is_written = item is not None and item["result"] != "noop"
        outcome.written += is_written
        is_edited = (old or {}).get("fingerprint") != (change.about or {}).get("fingerprint")
        # A new document that needs no writing arrived enriched. Its words are new to the model all the same.
        is_new = is_edited if is_written else ref.version == 1
        if is_new and change.stray:
            outcome.new_strays[change.stray] += 1
        if is_new and change.novelty is not None:
            outcome.new_texts += 1
            outcome.novelty += change.novelty
