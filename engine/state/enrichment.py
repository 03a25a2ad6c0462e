"""From what the user named: what to read, where to write it, and which store goes with them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, filterfalse

from ...errors import InputError, NotEnrichedError, UnsafeError
from ...mappings import ROOT
from ...mappings.about import has_our_fields
from ...mappings.marker import enriched_as, marker
from ...progress import SILENT, Progress
from ..connection import Engine
from ..read.name_scope import NameScope
from ..read.pager import RawHit
from ..read.shards import Index, check_identity, resolve
from ..transport.errors import tolerating
from ..write.destination import Destination
from ..write.in_place import InPlace, is_refused, write_block
from ..write.into import Into
from .catalogue import Catalogue
from .store import Store

_ASK = f"""Say where the fields should go:
  --in-place   adds '{ROOT}' to the documents of {{index}}
  --into NAME  builds an enriched copy, and never writes to {{index}}
Choose --into if anything writes to {{index}} with external versions (which cannot always be seen from here),
or if an application sends queries that name no fields, since those would search the new fields too."""
_SHARED = (
    "Documents of {index} are already enriched as {other} (in {shared}), and the two would overwrite each "
    "other. They can be searched as they are. To change their settings, give those to `aboutness enrich "
    "{other}`. For a model of its own, use --into NAME."
)
_COME_TO_SHARE = (
    "Documents of {index} are also enriched as {other} (in {shared}), which came first, and the two would "
    "overwrite each other. Change their filters so that no document is in both, or run `aboutness remove` on "
    "the narrower one. For a model of its own, use --into NAME."
)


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
            return cls(engine, _known_name(engine, index, indices, progress), None, indices)
        try:
            state = Store(engine, index).state()
        except NotEnrichedError:
            raise InputError(_ASK.format(index=index)) from None
        # The choice of --in-place is not carried over to another index that has only taken the name.
        is_newcomer = (
            not state["into"] and indices[0].name == index and not has_our_fields(indices[0].mapping)
        )
        if index == state["source"] and not is_newcomer:
            return cls(engine, index, state["into"], indices)
        if index == state["into"]:
            return cls(
                engine, state["source"], index, resolve_source(engine, state["source"], index, progress)
            )
        if (
            not (state["into"] or is_newcomer)
            and _known_name(engine, index, indices, progress) == state["source"]
        ):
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

    def is_current(self, destination: Destination) -> bool:
        """Whether the stored model is that of these very indices, not of others that had the name before."""
        if not self.is_stored():
            return False
        if destination.is_marked() or self.into:
            return destination.is_marked()
        has_fields = any(has_our_fields(index.mapping) for index in self.indices)
        return has_fields and (kept := self.predecessor()) is not None and kept.destination == self.source

    def predecessor(self, sample: Iterable[RawHit] = ()) -> Store | None:
        """The store whose settings and attachments a first fit keeps, since people made them."""
        if self.into and self.store.exists():
            return self.store
        mappings = [index.mapping for index in self.indices]
        # A copy is an enrichment of its own, unless it is the way out for one that cannot go on in place.
        if self.into and enriched_as(mappings) and not is_refused(self.indices, sample):
            return None
        # Of several tenants' settings, none is that of the whole.
        tenants = names if len(names := enriched_as(mappings)) > 1 else ()
        for store in Store(self.engine, self.source).candidates():
            if store.destination == self.source:
                return store
            scope = NameScope(self.engine, store.destination)
            is_left_behind = store.destination not in tenants and not scope.reaches(self.indices)
            if is_left_behind or scope.equals(self.indices):
                return store
        return None

    def destination(self, progress: Progress = SILENT) -> Destination:
        """Raises `UnsafeError` if writing there could do harm."""
        if self.into is None:
            in_place = InPlace(self.engine, self.source, self.indices)
            self.check_unshared()
            return in_place
        uuid = self.store.copy_uuid() if self.is_stored() else None
        return Into(self.engine, self.into, self.source, self.indices, progress, uuid)

    def record_run(self, destination: Destination) -> None:
        """Lets the store be found again after `_meta` is replaced, or an alias moves to another index."""
        if isinstance(destination, Into):
            return self.store.record_run((), destination.uuid)
        self.store.record_run(self._aliases(), None)

    def left_behind(self) -> list[Store]:
        """The stores of other indices, from which one of its names has moved here."""
        if self.into:
            return []
        names = (Catalogue(self.engine, name).claimants() for name in (self.source, *self._aliases()))
        others = sorted(set(chain.from_iterable(names)) - {self.source})
        stores = filter(Store.exists, (Store.at(self.engine, name) for name in others))
        return [store for store in stores if not store.state()["into"] and self._has_replaced(store)]

    def _has_replaced(self, store: Store) -> bool:
        scope = NameScope(self.engine, store.destination)
        return not scope.reaches(self.indices) or scope.equals(self.indices)

    def _aliases(self) -> list[str]:
        """The other names of just these documents."""
        own = {self.source, *(index.name for index in self.indices)}
        others = sorted(set(Catalogue(self.engine, self.source).whole_names()) - own)
        return [name for name in others if NameScope(self.engine, name).equals(self.indices)]

    def check_unshared(self) -> None:
        """A document has one `about`, so two enrichments of it would overwrite each other for ever.

        Filters can come to overlap at any time. The enrichment that reached the index first then goes on.
        """
        if self.into:
            return
        is_stored, earlier = self.is_stored(), defaultdict[str, list[Index]](list)
        neighbours = cache(Catalogue(self.engine, self.source).neighbours)
        for index in filterfalse(write_block, self.indices):
            names = enriched_as([index.mapping])
            if is_stored and self.source in names:
                names = names[: names.index(self.source)]
            # One that has only lost its marker was checked when it got it.
            elif not is_stored or names or not has_our_fields(index.mapping):
                names = neighbours()
            for name in names:
                earlier[name].append(index)
        for name, indices in earlier.items():
            store = Store.at(self.engine, name)
            shared = next(filter(NameScope(self.engine, name).shares_documents, indices), None)
            # The store of a copy can outlive the link.
            if (
                shared
                and store.exists()
                and (not store.state()["into"] or "copy_of" in marker(shared.mapping))
            ):
                message = _COME_TO_SHARE if is_stored else _SHARED
                raise UnsafeError(message.format(index=self.source, shared=shared.name, other=name))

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


def enrich_arguments(store: Store, indices: Sequence[Index]) -> list[str]:
    """What `aboutness enrich` takes to catch up with the indices of the name that the store was found by."""
    engine, index, state = store.engine, store.index, store.state()
    with tolerating(404), suppress(InputError):
        Enrichment.named(engine, name := state["into"] or index)
        return [name]
    if state["into"]:
        return [state["source"], "--into", state["into"]]
    is_part = index != state["source"] and all(
        map(NameScope(engine, state["source"]).shares_documents, indices)
    )
    return [state["source"]] if is_part else [index, "--in-place"]


def _known_name(engine: Engine, index: str, indices: Sequence[Index], progress: Progress) -> str:
    """The name under which just these documents were enriched before, such as an alias of the index."""
    for store in Store(engine, index).candidates():
        if store.destination == index:
            break
        if NameScope(engine, store.destination).equals(indices):
            if (own := Store.at(engine, index)).exists() and own.settings() != store.settings():
                progress.note(
                    f"{index} is now {store.destination}, which was enriched with other settings. "
                    "Using those."
                )
            return store.destination
    return index
