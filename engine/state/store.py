"""An enrichment's model, attachments and progress, kept in a hidden index of its own.

Parts are stored under the hash of their content, and one small document, the state, names the current ones.
Replacing that document switches to a new model in one step.
"""

import base64
import hashlib
from collections.abc import Callable, Mapping
from functools import cached_property

from ...errors import InputError, NotEnrichedError
from ...mappings import FORMAT, Json, template
from ...mappings.marker import KEY, STORES, enriched_as, marker, own_index
from ...mappings.settings import Settings
from ..connection import Engine, dumps, loads, path
from ..rest.bulk import action, bulk_all
from ..rest.indices import create_index, get_document, mappings_of
from ..rest.scan import refresh
from ..transport.errors import tolerating

_STATE = "state"
_MODEL = "model"
_SETTINGS = "stored-settings"
_CHUNK_BYTES = 2_000_000


class Store:
    """The store of an index, an alias, a data stream or a copy. The source of one copy finds that copy's."""

    def __init__(self, engine: Engine, index: str) -> None:
        self.engine = engine
        self.index = index

    @classmethod
    def at(cls, engine: Engine, destination: str) -> "Store":
        """The store under exactly this name, whether or not it exists yet."""
        store = cls(engine, destination)
        store.destination = destination
        return store

    @cached_property
    def destination(self) -> str:
        """The name that the fields are written under: the copy, or else the index as it was enriched."""
        names = enriched_as(mappings_of(self.engine, self.index, f"_meta.{KEY}").values())
        for name in sorted(names, key=lambda name: name != self.index):
            if Store.at(self.engine, name).exists():
                return name
        copies = [name for name in self.copies() if Store.at(self.engine, name).exists()]
        if len(copies) > 1:
            raise InputError(f"{self.index} has several enriched copies. Name one: {', '.join(copies)}.")
        if not copies:
            raise self._not_enriched()
        return copies[0]

    @property
    def name(self) -> str:
        """The hidden index."""
        return own_index("model", self.destination)

    def copies(self) -> list[str]:
        """The copies of this index that have a store."""
        markers = map(marker, mappings_of(self.engine, STORES, "_meta", expand_wildcards="all").values())
        return sorted(found["names"][0] for found in markers if found.get("copy_of") == self.index)

    def exists(self) -> bool:
        """Whether it holds a model."""
        try:
            self.state()
        except NotEnrichedError:
            return False
        return True

    def state(self) -> Json:
        """`source`, `into` (null in place), `version`, `progress`, and the chunks of each part by group."""
        return self._checked(get_document(self.engine, self.name, _STATE))["_source"]

    def settings(self) -> Settings:
        """Raises `NotEnrichedError` if there are none."""
        stored = self.read(_SETTINGS) or b""
        try:
            return Settings.from_json(loads(stored))
        except (KeyError, TypeError, ValueError):
            raise self._damaged(_SETTINGS) from None

    def version(self) -> str:
        """Changes when the model or an attachment does."""
        return self.state()["version"]

    def read(self, part: str) -> bytes | None:
        """A part of the current model, or an attachment."""
        missing = None
        while ids := next((parts[part] for parts in self.state()["groups"].values() if part in parts), None):
            if ids == missing:
                raise self._damaged(part)
            found = self.engine.request("POST", path(self.name, "_mget"), {"ids": ids})["docs"]
            if all(chunk.get("found") for chunk in found):
                return b"".join(base64.b64decode(chunk["_source"]["data"]) for chunk in found)
            # A newer model may have replaced it just now.
            missing = ids
        return None

    def read_all(self) -> tuple[str, dict[str, bytes]]:
        """A version, and every part and attachment of that version."""
        while True:
            state = self.state()
            parts = {part: self.read(part) for parts in state["groups"].values() for part in parts}
            if self.version() == state["version"]:
                return state["version"], {part: data for part, data in parts.items() if data is not None}

    def attachments(self) -> dict[str, bytes]:
        names = (part for group, parts in self.state()["groups"].items() if group != _MODEL for part in parts)
        return {name: self.read(name) or b"" for name in names}

    def attach(self, part: str, data: bytes) -> None:
        """Stores something that outlives refits. The next `enrich` rewrites what it changes."""
        self._publish(f"attachment:{part}", {part: data})

    def publish(self, settings: Settings, parts: Mapping[str, bytes], fitted_on: int | None = None) -> None:
        """Switches to this model, and deletes what is left of others.

        `fitted_on` counts the documents of a new fit. Without it, the model is the old one, adjusted.
        """
        self._publish(_MODEL, {**parts, _SETTINGS: dumps(settings.to_json())}, fitted_on)

    def create(self) -> None:
        create_index(self.engine, self.name, template("store"))

    def begin(self, source: str, into: str | None) -> None:
        """Starts afresh, forgetting whatever an earlier index of the same name left here."""
        ours = {"names": [self.destination], "copy_of": into and source}
        self.engine.request("PUT", path(self.name, "_mapping"), {"_meta": {KEY: ours}})
        state = {
            "format": FORMAT,
            "source": source,
            "into": into,
            "groups": {},
            "version": "",
            "progress": {},
        }
        self.engine.request("PUT", path(self.name, "_doc", _STATE), state)

    def forget(self) -> None:
        """From now on there is no model."""
        bulk_all(self.engine, self.name, [action("delete", {"_id": _STATE})])

    def update(self, change: Callable[[Json], None]) -> None:
        """Changes the state in place, starting over if another writer got there first."""
        sent = None
        while True:
            stored = get_document(self.engine, self.name, _STATE)
            if stored is None:
                raise self._not_enriched()
            # A request whose reply was lost is sent again, and then conflicts with itself.
            if stored["_source"] == sent:
                return
            change(sent := stored["_source"])
            unchanged = {"if_seq_no": stored["_seq_no"], "if_primary_term": stored["_primary_term"]}
            with tolerating(409):
                self.engine.request("PUT", path(self.name, "_doc", _STATE), sent, params=unchanged)
                return

    def _publish(self, group: str, parts: Mapping[str, bytes], fitted_on: int | None = None) -> None:
        # Writing to a store that was removed would create it again.
        if get_document(self.engine, self.name, _STATE) is None:
            raise self._not_enriched()
        chunks = {part: _chunks(group, data) for part, data in parts.items()}
        actions = (
            action("index", {"_id": id}, {"group": group, "data": base64.b64encode(data).decode()})
            for pieces in chunks.values()
            for id, data in pieces
        )
        bulk_all(self.engine, self.name, actions)
        current = {part: [id for id, _ in pieces] for part, pieces in chunks.items()}
        self.update(lambda state: _switch(state, group, current, fitted_on))
        self._sweep(group)

    def _sweep(self, group: str) -> None:
        refresh(self.engine, self.name)
        body = {"query": {"term": {"group": group}}, "size": 10_000, "_source": False}
        stored = {hit["_id"] for hit in self.engine.search(self.name, body)["hits"]["hits"]}
        unused = stored.difference(*self.state()["groups"][group].values())
        bulk_all(self.engine, self.name, (action("delete", {"_id": id}) for id in unused))
        if unused:
            refresh(self.engine, self.name)

    def _checked(self, stored: Json | None) -> Json:
        if stored and stored["_source"]["format"] != FORMAT:
            raise InputError(
                f"{self.index} was enriched by another version of aboutness (format "
                f"{stored['_source']['format']}, not {FORMAT}). Use that version, or `aboutness remove` it."
            )
        if not stored or _MODEL not in stored["_source"]["groups"]:
            raise self._not_enriched()
        return stored

    def _damaged(self, part: str) -> InputError:
        return InputError(
            f"The stored '{part}' of {self.index} is damaged, or from another version of aboutness. "
            f"Run `aboutness remove {self.index}`, then enrich it again."
        )

    def _not_enriched(self) -> NotEnrichedError:
        return NotEnrichedError(
            f"{self.index} is not enriched. "
            f"Run `aboutness enrich {self.index}` with --in-place or --into NAME."
        )


def _chunks(group: str, data: bytes) -> list[tuple[str, bytes]]:
    pieces = (data[start : start + _CHUNK_BYTES] for start in range(0, len(data) or 1, _CHUNK_BYTES))
    return [(f"{group}:{_digest(piece)}", piece) for piece in pieces]


def _switch(state: Json, group: str, parts: Mapping[str, list[str]], fitted_on: int | None) -> None:
    if fitted_on is not None:
        # Drift and growth are measured from the fit.
        state["progress"].pop("drift", None)
        state["progress"]["fitted_on"] = fitted_on
    if state["groups"].get(group) == parts:
        return
    state["groups"][group] = parts
    state["version"] = _digest(dumps(state["groups"]))
    # Every document is due again.
    state["progress"]["shards"] = {}


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]
