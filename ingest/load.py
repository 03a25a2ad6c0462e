"""Indexes files, never overwriting or doubling a document unasked."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ..engine.connection import Engine, dumps, path
from ..engine.rest.bulk import REQUEST_BYTES, action, bulk, reason
from ..engine.rest.indices import create_index, mappings_of
from ..engine.transport.errors import tolerating
from ..errors import InputError
from ..mappings import ROOT, Json, template
from ..mappings.fields import leaves
from ..mappings.limits import ID_BYTES
from ..progress import SILENT, Progress
from .readers import Paths, Record, read_records
from .readers.date_columns import DateColumns
from .readers.dates import ORDERS, DateOrder, takes_iso_dates
from .readers.fields import SampledFields

_BATCH_RECORDS = 1_000
_NOTES_SHOWN = 20

Batch = dict[str, Record]
"""Records by the id that each is stored under."""


@dataclass
class Loaded:
    """What became of the records."""

    added: int = 0
    unchanged: int = 0
    replaced: int = 0
    failed: int = 0
    renamed: int = 0
    """How many repeated an earlier record's id, and so got one like `7#2`."""
    problems: list[str] = field(default_factory=list)
    """The place and cause of each failure."""

    def __str__(self) -> str:
        others = {"already there": self.unchanged, "replaced": self.replaced, "not loaded": self.failed}
        return ", ".join([f"{self.added:,} added", *(f"{n:,} {what}" for what, n in others.items() if n)])


def load(
    engine: Engine,
    index: str,
    paths: Paths,
    progress: Progress = SILENT,
    *,
    shards: int | None = None,
    replace: bool = False,
    date_order: DateOrder | None = None,
) -> Loaded:
    """Indexes the records of files and folders, as `load_records` does."""
    return load_records(
        engine,
        index,
        read_records(paths, progress),
        progress,
        shards=shards,
        replace=replace,
        date_order=date_order,
    )


def load_records(
    engine: Engine,
    index: str,
    records: Iterable[Record | Json],
    progress: Progress = SILENT,
    *,
    shards: int | None = None,
    replace: bool = False,
    meta: Json | None = None,
    date_order: DateOrder | None = None,
) -> Loaded:
    """Indexes records or plain dicts, creating the index if need be, and makes them searchable.

    A record that differs from the document stored under its id fails, unless `replace` is set.
    No failure stops the rest, and the first few also go to `progress.note`.
    A new index gets `shards` shards, and `meta` as its mapping's `_meta`.
    Dates are stored as ISO 8601. `date_order` says how to read 01/02/2024, where no other date shows it.
    """
    if "*" in index or "," in index or index == "_all":
        raise InputError(f"{index} names several indices. Load into one index or alias.")
    if isinstance(records, str | dict):
        raise InputError('Give the records as a list, such as [{"text": "..."}]. To read files, use load.')
    if date_order not in (None, *ORDERS):
        raise InputError(f"The date order is 'dmy' or 'mdy', not {date_order!r}.")
    progress.start(f"Loading {index}")
    loader = _Loader(engine, index, progress, replace)
    identified = loader.identified(records)
    if not (first := next(_batches(identified), None)):
        return loader.loaded
    loader.prepare(first, shards, meta)
    dates = DateColumns(loader.date_fields(), date_order)
    try:
        for batch in _batches(dates.respelled(list(first.items()), identified)):
            loader.write(batch)
    except InputError as error:
        raise InputError(f"{error}\nSo far: {loader.loaded}. Loading again will add only the rest.") from None
    finally:
        dates.report(progress)
        loader.refresh()
    return loader.loaded


class _Loader:
    def __init__(self, engine: Engine, index: str, progress: Progress, replace: bool) -> None:
        self.engine = engine
        self.index = index
        self.progress = progress
        self.replace = replace
        self.loaded = Loaded()
        self.is_new = False

    def identified(self, records: Iterable[Record | Json]) -> Iterator[tuple[str, Record]]:
        """Each record with an id that no other has, and that the same input always gives it."""
        uses: dict[str, int] = {}
        for number, given in enumerate(records, 1):
            record = given if isinstance(given, Record) else Record.of(given, f"record {number}")
            id = stem = _storable_id(record)
            while id in uses:
                uses[stem] += 1
                id = f"{stem}#{uses[stem]}"
            uses[id] = 1
            if id != stem and record.id is not None:
                self.loaded.renamed += 1
                if self.loaded.renamed <= _NOTES_SHOWN:
                    self.progress.note(f"{record.place}: the id {stem} is used again, so this one is {id}.")
            yield id, record
        if self.loaded.renamed > _NOTES_SHOWN:
            self.progress.note(f"In all, {self.loaded.renamed:,} repeated ids were numbered in that way.")

    def prepare(self, sample: Batch, shards: int | None, meta: Json | None) -> None:
        """Creates the index, with a mapping that suits the sample, unless it exists."""
        if self._exists():
            if shards:
                self.progress.note(f"{self.index} exists, so it keeps its number of shards.")
            return
        properties = SampledFields(sample.values()).properties()
        # With no replica on a single node, its health stays green.
        settings = {"auto_expand_replicas": "0-1"} | ({"number_of_shards": shards} if shards else {})
        mappings = {"date_detection": False, "properties": properties} | ({"_meta": meta} if meta else {})
        with tolerating(400):  # An engine built without the usual analysers keeps its default one.
            create_index(
                self.engine, self.index, {"settings": settings | template("search"), "mappings": mappings}
            )
        if not self._exists():
            create_index(self.engine, self.index, {"settings": settings, "mappings": mappings})
        self.is_new = True
        texts = [name for name, mapping in properties.items() if mapping["type"] == "text"]
        self.progress.note(f"Created {self.index}, with text in: {', '.join(texts) or 'no field yet'}.")

    def date_fields(self) -> list[str]:
        with tolerating(403):  # Writing needs no right to see the mapping.
            mappings = mappings_of(self.engine, self.index, "properties", ignore_unavailable=True).values()
            return sorted({name for each in mappings for name, kind in leaves(each) if takes_iso_dates(kind)})
        return []

    def write(self, batch: Batch) -> None:
        stored = {} if self.is_new else self._stored(batch)
        fresh = {id: record for id, record in batch.items() if id not in stored}
        actions = (
            action("create", {"_id": id, "routing": record.routing}, record.source)
            for id, record in fresh.items()
        )
        taken: Batch = {}
        for (id, record), item in zip(fresh.items(), bulk(self.engine, self.index, actions), strict=True):
            if item["status"] == 409:
                taken[id] = record
            else:
                self.loaded.added += self._succeeded(record, item)
        if taken:  # Written too lately for a search to see.
            self.refresh()
            stored |= self._stored(taken)
        self._settle({id: record for id, record in batch.items() if id in stored or id in taken}, stored)
        self.progress.advance(len(batch))

    def refresh(self) -> None:
        with tolerating(403):  # Writing needs no right to refresh.
            self.engine.request("POST", path(self.index, "_refresh"))

    def _exists(self) -> bool:
        with tolerating(400, 404):  # Creating it will say what is wrong with a name.
            self.engine.request("HEAD", path(self.index))
            return True
        return False

    def _stored(self, batch: Batch) -> dict[str, Json]:
        """A search finds an id behind an alias or under custom routing, where `create` would double it."""
        body = {"query": {"ids": {"values": list(batch)}}, "size": len(batch)}
        return {hit["_id"]: hit for hit in self.engine.search(self.index, body)["hits"]["hits"]}

    def _settle(self, present: Batch, stored: dict[str, Json]) -> None:
        """Deals with the records whose ids the index already has."""
        replacements: list[tuple[Record, bytes]] = []
        for id, record in present.items():
            hit = stored.get(id, {})
            if "_source" in hit and _is_same(record.source, hit["_source"]):
                self.loaded.unchanged += 1
            elif self.replace:
                # Under another routing, it would land on another shard, beside the stored one.
                routing = hit.get("_routing") if hit else record.routing
                target = {"_id": id, "_index": hit.get("_index"), "routing": routing}
                replacements.append((record, action("index", target, record.source)))
            else:
                self._fail(
                    record, f"{self.index} has another document with the id {id}; --replace overwrites it."
                )
        replies = bulk(self.engine, self.index, (line for _, line in replacements))
        for (record, _), item in zip(replacements, replies, strict=True):
            self.loaded.replaced += self._succeeded(record, item)

    def _succeeded(self, record: Record, item: Json) -> bool:
        if "error" in item:
            self._fail(record, f"the engine refused it: {reason(item)}")
        return "error" not in item

    def _fail(self, record: Record, cause: str) -> None:
        self.loaded.failed += 1
        self.loaded.problems.append(f"{record.place}: {cause}")
        if self.loaded.failed <= _NOTES_SHOWN:
            self.progress.note(self.loaded.problems[-1])
        elif self.loaded.failed == _NOTES_SHOWN + 1:
            self.progress.note("More records failed; --json lists them all.")


def _is_same(source: Json, stored: Json) -> bool:
    """Whether the stored document is this one, apart from an enrichment made since."""
    return source == {name: value for name, value in stored.items() if name != ROOT or ROOT in source}


def _storable_id(record: Record) -> str:
    """Its own id, or a hash of its content, so that loading it again finds it there."""
    if record.id is not None and len(record.id.encode()) < ID_BYTES - len("#999999"):
        return record.id
    content = record.id.encode() if record.id else dumps(dict(sorted(record.source.items())))
    return hashlib.blake2b(content, digest_size=10).hexdigest()


def _batches(records: Iterable[tuple[str, Record]]) -> Iterator[Batch]:
    batch: Batch = {}
    size = 0
    for id, record in records:
        batch[id] = record
        size += len(dumps(record.source))
        if len(batch) == _BATCH_RECORDS or size > REQUEST_BYTES:
            yield batch
            batch, size = {}, 0
    if batch:
        yield batch
