"""An enrichment's model, attachments and progress, kept in a hidden index of its own.

Parts are stored under the hash of their content, and one small document, the state, names the current ones.
Replacing that document switches to a new model in one step.
"""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import TypeVar

from ...errors import InputError, NotEnrichedError
from ...mappings import FORMAT, Json, template
from ...mappings.about import has_our_fields
from ...mappings.languages import Languages, plain_part
from ...mappings.marker import KEY, marker, own_index
from ...mappings.parts import FIRST_VERSION, LANGUAGES, SETTINGS, VERSIONS
from ...mappings.settings import Settings, unknown_settings
from ..connection import Engine, dumps, loads, path
from ..rest.bulk import action, bulk_all
from ..rest.indices import create_index, get_document, if_unchanged, mappings_of
from ..transport.errors import tolerating
from .catalogue import STATE_ID, Catalogue
from .chunks import Chunks, MissingChunk, digest, ids_in
from .faults import DamagedPart, damaged, newer, not_enriched
from .migrations import Groups, UnreadablePart, migrate_parts, migrate_state

_MODEL = "model"

T = TypeVar("T")


class Store:
    """The store of an index, an alias, a data stream or a copy. The source of one copy finds that copy's.

    Reading never writes: an earlier format is migrated in memory, and stored so by the first write.
    """

    def __init__(self, engine: Engine, index: str) -> None:
        self.engine = engine
        self.index = index
        self._opened: tuple[Json, Groups] = ({}, {})

    @classmethod
    def at(cls, engine: Engine, destination: str) -> "Store":
        """The store under exactly this name, whether or not it exists yet."""
        store = cls(engine, destination)
        store.destination = destination
        return store

    @classmethod
    def written_to(cls, engine: Engine, index: str, in_place: bool, into: str | None) -> "Store | None":
        """The one whose model a run with this destination would go on from, if there is one."""
        if in_place and not into:
            return next(cls(engine, index).candidates(), None)
        store = cls.at(engine, into) if into else cls(engine, index)
        return store if store.exists() else None

    @cached_property
    def destination(self) -> str:
        """The name that the fields are written under: the copy, or else the index as it was enriched."""
        if store := next(self.candidates(), None):
            return store.destination
        copies = [name for name in self.copies() if Store.at(self.engine, name).exists()]
        if len(copies) > 1:
            raise InputError(f"{self.index} has several enriched copies. Name one: {', '.join(copies)}.")
        if not copies:
            raise not_enriched(self.index)
        return copies[0]

    @property
    def name(self) -> str:
        """The hidden index."""
        return own_index("model", self.destination)

    def copies(self) -> list[str]:
        """The copies of this index that have a store."""
        return Catalogue(self.engine, self.index).copies()

    def candidates(self) -> Iterator["Store"]:
        """The stores with a model whose fields this name's documents may hold, likeliest first."""
        stores = (Store.at(self.engine, name) for name in Catalogue(self.engine, self.index).likeliest())
        return filter(Store.exists, stores)

    def describes_index(self) -> bool:
        """Whether it holds a model, and the name has not since come to stand for a fresh index."""
        if not self.exists():
            return False
        mappings = mappings_of(self.engine, self.index, "properties").values()
        return bool(self.state()["into"]) or any(map(has_our_fields, mappings))

    def exists(self) -> bool:
        """Whether it holds a model."""
        try:
            self.state()
        except NotEnrichedError:
            return False
        return True

    def state(self) -> Json:
        """`source`, `into` (null in place), `version`, `progress`, and the chunks of each part by group."""
        return migrate_state(self._stored_state())

    def check_format(self) -> None:
        """Raises `InputError` if a later release stored what this one would misread or lose by writing."""
        if not (stored := get_document(self.engine, self.name, STATE_ID)):
            return
        self._check_versions(stored["_source"])
        with suppress(NotEnrichedError, DamagedPart):
            if unknown := self._parse_settings(unknown_settings):
                raise newer(self.index, f"it has the setting '{unknown[0]}'")

    def check_writable(self) -> None:
        """As `check_format`. It also refuses a store that was removed, which a write would create again."""
        self.check_format()
        if get_document(self.engine, self.name, STATE_ID) is None:
            raise not_enriched(self.index)

    def copy_uuid(self) -> str | None:
        """That of the copy that it was last written to."""
        return self.state().get("copy_uuid") if self.exists() else None

    def settings(self) -> Settings:
        """Raises `NotEnrichedError` if there are none."""
        return self._parse_settings(Settings.from_json)

    def languages(self) -> Languages:
        """Those of the model."""
        stored = self.read(LANGUAGES)
        try:
            return Languages.read(stored, "" if stored else self.settings().language)
        except (KeyError, TypeError, ValueError):
            raise damaged(self.index, self.name, LANGUAGES) from None

    def version(self) -> str:
        """Changes when the model or an attachment does."""
        return self.state()["version"]

    def read(self, part: str) -> bytes | None:
        """A part of the current model, or an attachment."""
        return self._read(lambda _group, name: name == part)[1].get(part)

    def read_all(self) -> tuple[str, dict[str, bytes]]:
        """A version, and every part and attachment of that version. Whoever wants them all writes fields."""
        self.check_format()
        return self._read(lambda _group, _name: True)

    def attachments(self) -> dict[str, bytes]:
        return self._read(lambda group, _name: group != _MODEL)[1]

    def attach(self, part: str, data: bytes) -> None:
        """Stores something that outlives refits. The next `enrich` rewrites what it changes."""
        self._publish(f"attachment:{part}", {part: data})

    def publish(
        self,
        settings: Settings,
        parts: Mapping[str, bytes],
        fitted_on: int | None = None,
        concepts: set[str] | None = None,
    ) -> None:
        """Switches to this model, and deletes what is left of others.

        `fitted_on` counts the documents of a new fit. Without it, the model is the old one, adjusted.
        With the ids of `concepts`, it changes only the documents that have one of them.
        """
        self._publish(_MODEL, {**parts, SETTINGS: dumps(settings.to_json())}, fitted_on, concepts)

    def create(self) -> None:
        create_index(self.engine, self.name, template("store"))

    def begin(self, source: str, into: str | None) -> None:
        """Starts with no progress. What an earlier index of the same name left here stays until replaced."""
        self.check_format()
        self._describe({"copy_of": into and source})
        fresh = {"source": source, "into": into, "progress": {}, "copy_uuid": None}
        if get_document(self.engine, self.name, STATE_ID):
            self.update(lambda state: state.update(fresh))
        else:
            empty = {"format": FORMAT, "groups": {}, "part_versions": {}, "version": ""}
            self.engine.request("PUT", path(self.name, "_doc", STATE_ID), empty | fresh)

    def record_run(self, aliases: Sequence[str], copy_uuid: str | None) -> None:
        """Notes what it can be found by once a marker is lost. An alias stays listed after it has moved."""
        known = self._description().get("aliases", [])
        if new := [alias for alias in aliases if alias not in known]:
            self._describe({"aliases": known + new})
        self.update(lambda state: state.update(last_run=time.time(), copy_uuid=copy_uuid))

    def forget(self) -> None:
        """From now on there is no model."""
        bulk_all(self.engine, self.name, [action("delete", {"_id": STATE_ID})])

    def update(self, change: Callable[[Json], None], replacing: str | None = None) -> None:
        """Changes the state in place, starting over if another writer got there first.

        An earlier format is migrated in the same step, but for the group that the change is `replacing`.
        """
        sent, outdated = None, set[str]()
        while True:
            stored = get_document(self.engine, self.name, STATE_ID)
            if stored is None:
                raise not_enriched(self.index)
            # A request whose reply was lost is sent again, and then conflicts with itself.
            if stored["_source"] == sent:
                break
            self._check_versions(stored["_source"])
            is_outdated = stored["_source"]["format"] < FORMAT
            outdated = ids_in(stored["_source"]["groups"]) if is_outdated else set[str]()
            sent = self._migrated(stored["_source"], replacing) if is_outdated else stored["_source"]
            change(sent)
            unchanged = if_unchanged(stored)
            with tolerating(409):
                self.engine.request("PUT", path(self.name, "_doc", STATE_ID), sent, params=unchanged)
                break
        if sent and outdated:
            self._chunks.delete(outdated - ids_in(sent["groups"]))

    @property
    def _chunks(self) -> Chunks:
        return Chunks(self.engine, self.name)

    def _description(self) -> Json:
        return marker(mappings_of(self.engine, self.name, "_meta").get(self.name, {}))

    def _describe(self, entries: Json) -> None:
        ours = self._description() | {"names": [self.destination]} | entries
        self.engine.request("PUT", path(self.name, "_mapping"), {"_meta": {KEY: ours}})

    def _stored_state(self) -> Json:
        stored = get_document(self.engine, self.name, STATE_ID)
        if not stored or _MODEL not in stored["_source"]["groups"]:
            raise not_enriched(self.index)
        return stored["_source"]

    def _open(self, state: Json) -> Groups:
        """A reader for each part. They are kept while the state names the same chunks, to migrate once."""
        ids, groups = self._opened
        if ids != state["groups"]:
            stored: Groups = {
                group: {name: partial(self._chunks.read, ids) for name, ids in parts.items()}
                for group, parts in state["groups"].items()
            }
            self._opened = (state["groups"], groups := migrate_parts(state["format"], stored))
        return groups

    def _read(self, is_wanted: Callable[[str, str], bool]) -> tuple[str, dict[str, bytes]]:
        """A version, and those of its parts that are wanted, going by their group and name."""
        state, found = self._stored_state(), dict[str, bytes]()
        groups = self._open(state)
        for name, read in (part for g in groups for part in groups[g].items() if is_wanted(g, part[0])):
            self._check_part(state, name)
            try:
                if (data := read()) is not None:
                    found[name] = data
            except (MissingChunk, UnreadablePart):
                # A newer model may have replaced it just now.
                if self._stored_state()["groups"] != state["groups"]:
                    return self._read(is_wanted)
                raise damaged(self.index, self.name, name) from None
        return state["version"], found

    def _parse_settings(self, parse: Callable[[Json], T]) -> T:
        try:
            return parse(loads(self.read(SETTINGS) or b""))
        except (AttributeError, KeyError, TypeError, ValueError):
            raise damaged(self.index, self.name, SETTINGS) from None

    def _check_versions(self, state: Json) -> None:
        if state["format"] > FORMAT:
            raise newer(self.index, f"it is in format {state['format']}, and this one writes {FORMAT}")
        for name in state.get("part_versions", ()):
            self._check_part(state, name)

    def _check_part(self, state: Json, name: str) -> None:
        known, stored = VERSIONS.get(plain_part(name)), state.get("part_versions", {}).get(name, 0)
        if known and stored > known:
            raise newer(self.index, f"its '{name}' is at version {stored}, and this one reads {known}")

    def _migrated(self, stored: Json, replacing: str | None) -> Json:
        """Stores the migrated parts, and gives the state that names them. The model's version stays."""
        groups = self._open(stored)
        parts = self._read(lambda group, _name: group != replacing)[1] if groups else {}
        state = migrate_state(stored) | {"format": FORMAT, "groups": {}, "part_versions": {}}
        for group in filter(lambda group: group != replacing, groups):
            kept = {name: parts[name] for name in groups[group] if name in parts}
            _enter(state, group, self._chunks.write(group, kept))
        return state

    def _publish(
        self,
        group: str,
        parts: Mapping[str, bytes],
        fitted_on: int | None = None,
        concepts: set[str] | None = None,
    ) -> None:
        self.check_writable()
        ids = self._chunks.write(group, parts)
        self.update(lambda state: _switch(state, group, ids, fitted_on, concepts), replacing=group)
        stored = self._chunks.of_group(group)
        if state := get_document(self.engine, self.name, STATE_ID):
            self._chunks.delete(stored - ids_in(state["_source"]["groups"]))


def _enter(state: Json, group: str, ids: Mapping[str, list[str]]) -> None:
    for name in state["groups"].get(group, ()):
        state["part_versions"].pop(name, None)
    state["groups"][group] = ids
    state["part_versions"] |= {name: VERSIONS.get(plain_part(name), FIRST_VERSION) for name in ids}


def _switch(
    state: Json, group: str, ids: Mapping[str, list[str]], fitted_on: int | None, concepts: set[str] | None
) -> None:
    if fitted_on is not None:
        # Drift and growth are measured from the fit.
        state["progress"].pop("drift", None)
        state["progress"]["fitted_on"] = fitted_on
    if state["groups"].get(group) == ids:
        return
    _enter(state, group, ids)
    state["version"] = digest(dumps(state["groups"]))
    progress = state["progress"]
    described = {} if group == _MODEL and concepts is None else _described(progress, concepts)
    progress["shards"], progress["described"] = {}, described


def _described(progress: Json, concepts: set[str] | None) -> Json:
    """The checkpoints up to which documents await only the fields of attachments, or only these concepts.

    Those that await both are due whole.
    """
    entries = {
        key: entry
        for key, entry in progress.get("described", {}).items()
        if ("concepts" in entry) == (concepts is not None)
    } | progress.get("shards", {})
    if concepts is None:
        return entries
    return {
        key: entry | {"concepts": sorted(concepts.union(entry.get("concepts", ())))}
        for key, entry in entries.items()
    }
