"""From what the user named: what to read, where to write it, and which store goes with them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from ...errors import EngineError, InputError, NotEnrichedError
from ...mappings import ROOT
from ...mappings.fields import MappedFields
from ...mappings.marker import enriched_as
from ...mappings.settings import Settings
from ...progress import SILENT, Progress
from ..connection import Engine
from ..read.pager import Pager, RawHit
from ..read.seq_ranges import SeqRange
from ..read.shards import Index, Shard, check_identity, resolve, shards_of
from ..transport.errors import tolerating
from ..write.destination import Destination
from ..write.in_place import InPlace
from ..write.into import Into
from .store import Store

_ASK = f"""Say where the fields should go:
  --in-place   adds '{ROOT}' to the documents of {{index}}
  --into NAME  builds an enriched copy, and never writes to {{index}}
Choose --into if anything writes to {{index}} with external versions (which cannot always be seen from here),
or if an application sends queries that name no fields, since those would search the new fields too."""
_SAMPLED_RANGES, _SAMPLED_DOCUMENTS = 8, 25


@dataclass(frozen=True)
class Enrichment:
    engine: Engine
    source: str
    into: str | None
    indices: Sequence[Index]
    """Those of the source."""

    @classmethod
    def named(
        cls,
        engine: Engine,
        index: str,
        in_place: bool = False,
        into: str | None = None,
        progress: Progress = SILENT,
    ) -> "Enrichment":
        """With no destination, it is the one that was stored. Then `index` may also be the copy."""
        enrichment = cls._find(engine, index, in_place, into, progress)
        enrichment.store.check_format()
        return enrichment

    @classmethod
    def _find(
        cls, engine: Engine, index: str, in_place: bool, into: str | None, progress: Progress
    ) -> "Enrichment":
        if in_place and into is not None:
            raise InputError("Give either --in-place or --into, not both.")
        indices = resolve(engine, index, progress)
        if into is not None:
            return cls(engine, index, into, indices)
        if in_place:
            return cls(engine, _known_name(engine, index, indices), None, indices)
        try:
            state = Store(engine, index).state()
        except NotEnrichedError:
            raise InputError(_ASK.format(index=index)) from None
        if index == state["source"]:
            return cls(engine, index, state["into"], indices)
        if index == state["into"]:
            return cls(
                engine, state["source"], index, resolve_source(engine, state["source"], index, progress)
            )
        if not state["into"] and _known_name(engine, index, indices) == state["source"]:
            return cls(engine, state["source"], None, indices)
        raise InputError(_ASK.format(index=index))

    @property
    def store(self) -> Store:
        return Store.at(self.engine, self.into or self.source)

    def is_stored(self) -> bool:
        """Whether its store holds a model for this very source and destination."""
        with suppress(NotEnrichedError):
            state = self.store.state()
            return (state["source"], state["into"]) == (self.source, self.into)
        return False

    def destination(self, progress: Progress = SILENT) -> Destination:
        """Raises `UnsafeError` if writing there could do harm."""
        if self.into is None:
            return InPlace(self.engine, self.source, self.indices)
        return Into(self.engine, self.into, self.source, self.indices, progress)

    def check_named(self) -> None:
        """Raises `IndexGone` if the source is an index, not an alias or the like, and is no longer there."""
        for index in self.indices:
            if index.name == self.source:
                check_identity(self.engine, index.name, index.uuid)

    def current(self) -> "Enrichment":
        """With the indices that the source has now, after a rollover for instance."""
        return replace(self, indices=resolve(self.engine, self.source))


def resolve_source(engine: Engine, source: str, into: str | None, progress: Progress = SILENT) -> list[Index]:
    """As `resolve`, for a source that the user may have reached through its copy."""
    if into is None:
        return resolve(engine, source, progress)
    with tolerating(404):
        return resolve(engine, source, progress)
    raise InputError(
        f"{into} is a copy of {source}, which is gone. "
        f"To make it an index of its own, run `aboutness enrich {into} --in-place`."
    )


def sample_hits(engine: Engine, ranges: Sequence[SeqRange]) -> Iterator[tuple[Shard, RawHit]]:
    """The first few documents of the last few ranges."""
    for seq_range in ranges[-_SAMPLED_RANGES:]:
        few = replace(seq_range.shard, window=min(seq_range.shard.window, _SAMPLED_DOCUMENTS))
        yield from (
            (seq_range.shard, hit) for hit in next(Pager(engine).pages(replace(seq_range, shard=few)), ())
        )


def choose_settings(
    name: str,
    indices: Iterable[Index],
    hits: Iterable[RawHit],
    stored: Settings | None,
    overrides: Mapping[str, Any],
    progress: Progress = SILENT,
) -> Settings:
    """The stored settings with the overrides applied, and with fields chosen if none are named."""
    settings = (stored or Settings()).changed(**overrides)
    fields = MappedFields(
        name, (index.mapping for index in indices), [hit.source for hit in hits if hit.source]
    )
    if stored is None and not settings.text_fields:
        settings = fields.choose(settings, title_given="title_field" in overrides)
        title = f"the title from '{settings.title_field}'" if settings.title_field else "no title"
        texts = ", ".join(f"'{field}'" for field in settings.text_fields)
        progress.note(
            f"Reading {title} and {f'the text from {texts}' if texts else 'no other text'}. "
            "Use --title-field and --text-field to choose others."
        )
    if settings != stored:
        fields.check(settings)
    return settings


def _known_name(engine: Engine, index: str, indices: Sequence[Index]) -> str:
    """The name under which just these documents were enriched before, such as an alias of the index."""
    names = enriched_as(each.mapping for each in indices)
    if index not in names:
        for name in names:
            with suppress(EngineError, InputError):
                if set(shards_of(resolve(engine, name))) == set(shards_of(indices)):
                    return name
    return index
