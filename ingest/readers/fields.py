"""What a sample of records shows about their fields: which to read, and how to map them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from ...errors import InputError
from ...mappings import Json
from ...mappings.names import IDS, are_sentences, choose_texts, plain, title_and_texts
from ...mappings.settings import Settings
from .dates import date_mapping
from .records import LISTS, Record

_KEYWORD_CHARACTERS = 1024
_MAPPED_FIELDS = 500
_MAPPED_DEPTH = 10


class SampledFields:
    """The values that a sample has at each dotted path."""

    def __init__(self, sample: Iterable[Record]) -> None:
        self.values: dict[str, list[Any]] = defaultdict(list)
        for record in sample:
            self._gather("", record.source)
        self.strings = [name for name, values in self.values.items() if str in map(type, values)]

    def choose(self, wanted: Settings, origin: str) -> Settings:
        """The fields wanted, as this sample spells them, with the title and text chosen if not named."""
        for name in wanted.title_and_text_fields:
            if self._spelled(name) not in self.values:
                have = ", ".join(self.values)
                raise InputError(f"{origin}: its first records have no field {name!r}. They have: {have}.")
        title = title_and_texts(self.strings)[0]
        title = title if wanted.title_field is None else self._spelled(wanted.title_field) or None
        texts = [*map(self._spelled, wanted.text_fields)] or self._texts(title, origin)
        labels, keywords = (name and self._spelled(name) for name in (wanted.label_field, wanted.learn_from))
        language = wanted.language_field and self._spelled(wanted.language_field)
        return Settings(
            None if title in texts else title, tuple(texts), labels, keywords, language_field=language
        )

    def properties(self) -> Json:
        """A mapping in which prose is searchable and other strings can be facets.

        An odd field is left to the engine, so that it refuses only the records that have it.
        """
        title, texts = title_and_texts(self.strings)
        properties: Json = {}
        for name in sorted(self.values, key=lambda name: -len(self.values[name]))[:_MAPPED_FIELDS]:
            if _is_mappable(name, properties):
                properties[name] = {"type": "text"} if name in (title, *texts) else self._mapping(name)
        return properties

    def _gather(self, path: str, value: Any) -> None:
        if isinstance(value, dict):
            for name, inner in value.items():
                self._gather(f"{path}.{name}" if path else name, inner)
        elif isinstance(value, list | tuple):
            for item in value:
                self._gather(path, item)
        elif value is not None:
            self.values[path].append(value)

    def _spelled(self, name: str) -> str:
        alike = (field for field in self.values if plain(field) == plain(name))
        return name if name in self.values else next(alike, name)

    def _texts(self, title: str | None, origin: str) -> tuple[str, ...]:
        """A title that has no text beside it is read as the text."""
        names = (name for name in self.strings if plain(name) not in IDS)
        texts, is_clear = choose_texts(title, names, self._is_prose)
        if not is_clear:
            raise InputError(
                f"{origin}: cannot tell which field holds the text. "
                f"Name one with --text-field: {', '.join(texts or self.values) or 'it has none'}."
            )
        return texts or (title or "",)

    def _is_prose(self, name: str) -> bool:
        values = self.values[name]
        return plain(name) not in (*IDS, *LISTS) and are_sentences(values) and not date_mapping(name, values)

    def _mapping(self, name: str) -> Json:
        values = self.values[name]
        kinds = set(map(type, values))
        if date := date_mapping(name, values):
            return date
        if self._is_prose(name):
            return {"type": "text"}
        if kinds == {bool}:
            return {"type": "boolean"}
        # With ignore_malformed, a later "n/a" is kept in the source and does not cost its row.
        if kinds <= {int, float} and plain(name) not in IDS:
            return {"type": "double" if float in kinds else "long", "ignore_malformed": True}
        return {"type": "keyword", "ignore_above": _KEYWORD_CHARACTERS}


def _is_mappable(name: str, mapped: Iterable[str]) -> bool:
    """Whether the engine takes the name, given that no field can be both a value and an object."""
    parts = name.split(".")
    clashes = any(name.startswith(f"{other}.") or other.startswith(f"{name}.") for other in mapped)
    return len(parts) <= _MAPPED_DEPTH and all(map(str.strip, parts)) and name[0] != "_" and not clashes
