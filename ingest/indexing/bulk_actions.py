"""The actions of `elasticsearch.helpers.bulk`, and where in each our fields belong."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from ...engine.connection import loads
from ...engine.read.raw_source import renamed, with_about
from ...mappings import ROOT, Json
from ...mappings.about import is_ours
from ...mappings.document import Document, values_at
from ...mappings.limits import DOCUMENT_CHARACTERS
from ...mappings.settings import Settings
from ..corpus.corpus import batches

Action = Mapping[str, Any] | str | bytes
Place = tuple[str, str | None]
"""The index and the routing that a document is sent with."""
Describe = Callable[[Sequence[Document], Sequence[Place]], list[Json]]


def with_fields(
    actions: Iterable[Action], settings: Settings, describe: Describe, fields: Sequence[str], chunk: int
) -> Iterator[Any]:
    """Each action in turn: a copy with `about` added, or itself if its whole text is not known.

    The engine merges a partial update into the old fields, so those of `fields` that have no value are null.
    """
    actions = iter(actions)
    # A generator may yield one dict again and again, changed.
    while held := [_copied(action) for action in islice(actions, chunk)]:
        found = [(n, *one) for n, action in enumerate(held) for one in _documents(action, settings)]
        places = (_place(held[n]) for n, _, _ in found)
        parts = batches(document for _, _, document in found)
        abouts = (about for part in parts for about in describe(part, list(islice(places, len(part)))))
        for (n, key, _), about in zip(found, abouts, strict=True):
            held[n] = _added(held[n], key, dict.fromkeys(fields) | about if _is_partial(key) else about)
        yield from held


def _copied(action: Action) -> Any:
    if not isinstance(action, Mapping):
        return action
    return {key: dict(value) if isinstance(value, Mapping) else value for key, value in action.items()}


def _documents(action: Any, settings: Settings) -> Iterator[tuple[tuple[str, ...], Document]]:
    for keys, body in _bodies(action):
        source = _parsed(body)
        if (
            source is None
            or not is_ours(source.get(ROOT), is_marked=True)
            or (_is_partial(keys) and not _has_all(source, settings))
        ):
            continue
        document = Document.from_source(_metadata(action, "_id") or "", source, settings)
        if document.characters <= DOCUMENT_CHARACTERS:
            yield keys, document


def _is_partial(keys: tuple[str, ...]) -> bool:
    return keys[-1:] == ("doc",)


def _place(action: Any) -> Place:
    return _metadata(action, "_index") or "", _metadata(action, "_routing") or _metadata(action, "routing")


def _metadata(action: Any, name: str) -> str | None:
    value = action.get(name) if isinstance(action, dict) else None
    return None if value is None else str(value)


def _bodies(action: Any) -> list[tuple[tuple[str, ...], Any]]:
    """The sources in an action, each with the keys that lead to it."""
    if not isinstance(action, dict):
        return [((), action)]
    verb = action.get("_op_type", "index")
    if verb in ("index", "create"):
        return [(("_source",), action["_source"])] if "_source" in action else [((), action)]
    if verb != "update":
        return []
    keys, body = (
        (("_source",), action["_source"]) if isinstance(action.get("_source"), dict) else ((), action)
    )
    return [((*keys, name), body[name]) for name in ("doc", "upsert") if name in body]


def _parsed(body: object) -> Json | None:
    if isinstance(body, str | bytes):
        # What is not JSON is left for the engine to refuse.
        with suppress(ValueError):
            body = loads(body.encode() if isinstance(body, str) else body)
    return dict(body) if isinstance(body, Mapping) else None


def _has_all(partial: Json, settings: Settings) -> bool:
    fields = filter(None, (*settings.title_and_text_fields, settings.language_field))
    return all(field in partial or values_at(partial, field) for field in fields)


def _added(body: Any, keys: Sequence[str], about: Json) -> Any:
    if keys:
        return {**body, keys[0]: _added(body[keys[0]], keys[1:], about)}
    if isinstance(body, Mapping):
        return {**body, ROOT: about}
    raw = with_about(renamed(body.encode() if isinstance(body, str) else body, ROOT, None), about)
    return raw.decode() if isinstance(body, str) else raw
