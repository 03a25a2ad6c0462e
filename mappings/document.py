"""What aboutness reads of a document."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

from . import Json
from .arguments import hold_tuples
from .settings import Settings

FINGERPRINT_CHARACTERS = 16


@dataclass(frozen=True, slots=True)
class Document:
    """One document. No phrase runs from the title into the text, or from one text into the next."""

    id: str
    title: str = ""
    texts: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    """Phrases that people gave it, for `Settings.learn_from`."""
    language: str = ""
    """The language that it is said to be in, for `Settings.language_field`. If empty, it is detected."""

    def __post_init__(self) -> None:
        if not type(self.texts) is type(self.labels) is type(self.keywords) is tuple:
            hold_tuples(self, "texts", "labels", "keywords")

    @classmethod
    def from_source(cls, id: str, source: Json, settings: Settings) -> "Document":
        """Reads the fields that the settings name. One that is missing or null is empty."""
        return cls(
            id,
            "\n\n".join(_strings(source, settings.title_field)),
            tuple(text for field in settings.text_fields for text in _strings(source, field)),
            _strings(source, settings.label_field),
            _strings(source, settings.learn_from),
            (*_strings(source, settings.language_field), "")[0] if settings.language_field else "",
        )

    @property
    def characters(self) -> int:
        return len(self.title) + sum(map(len, self.texts))

    @property
    def fingerprint(self) -> str:
        """Changes when the title or the text does. The script in pipeline.json computes the same."""
        text = "\0".join((self.title, *self.texts))
        return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:FINGERPRINT_CHARACTERS]


def values_at(source: object, dotted_path: str) -> list[object]:
    """The values that the engine indexes under a path: through objects, arrays and keys with dots in them."""
    return list(_descend(source, dotted_path))


def _descend(value: object, rest: str) -> Iterator[object]:
    if isinstance(value, list | tuple):
        for item in value:
            yield from _descend(item, rest)
    elif not rest:
        # So a `semantic_text` field is stored in an index made on Elasticsearch 8.15 to 8.17.
        if isinstance(value, dict) and value.keys() == {"text", "inference"}:
            yield from _descend(value["text"], "")
        elif value is not None:
            yield value
    elif isinstance(value, dict):
        if rest in value:
            yield from _descend(value[rest], "")
        dot = 0
        while dot := rest.find(".", dot) + 1:
            yield from _descend(value.get(rest[: dot - 1]), rest[dot:])


def _strings(source: Json, field: str | None) -> tuple[str, ...]:
    if field is None:
        return ()
    if isinstance(value := source.get(field), str) and "." not in field:
        return (value,) if value else ()
    values = (value for value in values_at(source, field) if value != "" and not isinstance(value, dict))
    return tuple(str(value).lower() if isinstance(value, bool) else str(value) for value in values)
