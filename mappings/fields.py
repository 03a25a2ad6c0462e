"""What a mapping says about its fields, and the choice of those to read."""

from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase

from ..errors import InputError
from . import ROOT, Json, template
from .document import values_at
from .names import are_sentences, choose_texts, title_and_texts
from .settings import Settings

_PROSE = {"text", "match_only_text", "annotated_text", "semantic_text", "search_as_you_type"}
_STRINGS = _PROSE | {"keyword", "wildcard", "constant_keyword", "flattened", "flat_object", "completion"}
_NUMBERS = {
    *("long", "integer", "short", "byte", "unsigned_long", "double", "float", "half_float", "scaled_float"),
    *("long_range", "integer_range", "double_range", "float_range", "histogram", "aggregate_metric_double"),
    *("dense_vector", "sparse_vector", "knn_vector", "rank_vectors", "rank_feature", "rank_features"),
    *("geo_point", "geo_shape", "point", "shape", "xy_point", "xy_shape"),
}
_MOST_LISTED = 30

OUR_FIELDS = frozenset(template("about")["properties"][ROOT]["properties"])


def leaves(mapping: Json, prefix: str = "") -> Iterator[tuple[str, Json]]:
    """Each field that holds values, with its dotted path."""
    for name, definition in mapping.get("properties", {}).items():
        if "properties" in definition:
            yield from leaves(definition, f"{prefix}{name}.")
        else:
            yield prefix + name, definition


def numeric_fields(mapping: Json) -> frozenset[str]:
    """The fields that are indexed only by value, so that the spelling of a number does not matter."""

    def is_numeric(definition: Json) -> bool:
        forms = (definition, *definition.get("fields", {}).values())
        return "copy_to" not in definition and all(form.get("type") in _NUMBERS for form in forms)

    def under(node: Json, prefix: str) -> Iterator[str]:
        for name, definition in node.get("properties", {}).items() if node.get("enabled", True) else ():
            yield from [prefix + name] if is_numeric(definition) else under(definition, f"{prefix}{name}.")

    return frozenset(under(mapping, ""))


def not_in_source(mapping: Json) -> list[str]:
    """The mapped fields that `_source.includes` and `_source.excludes` leave out."""
    source = mapping.get("_source", {})

    def matches(field: str, patterns: Iterable[str]) -> bool:
        return any(fnmatchcase(field, pattern) or fnmatchcase(field, f"{pattern}.*") for pattern in patterns)

    includes, excludes = source.get("includes") or ["*"], source.get("excludes", ())
    return [field for field, _ in leaves(mapping) if not matches(field, includes) or matches(field, excludes)]


class MappedFields:
    """The fields that can be read from some indices, going by their mappings and a few of their sources."""

    def __init__(self, index: str, mappings: Iterable[Json], sources: Sequence[Json]) -> None:
        self.index = index
        self.sources = sources
        self.types = {field: kind for mapping in mappings for field, kind in _readable(mapping)}

    def choose(self, settings: Settings, *, title_given: bool) -> Settings:
        """Fills in the text fields, and the title unless the user has spoken about it."""
        title = settings.title_field if title_given else title_and_texts(self._of(_STRINGS))[0]
        texts, is_clear = choose_texts(title, self._of(_PROSE), self._holds_prose)
        if not is_clear:
            raise InputError(f"Name the text of {self.index} with --text-field. {self._candidates()}")
        return settings.changed(title_field=title, text_fields=texts)

    def check(self, settings: Settings) -> None:
        named = (settings.title_field, *settings.text_fields, settings.label_field, settings.learn_from)
        for field in (*named, settings.language_field):
            if field is not None and not self.has(field):
                raise InputError(f"The _source of {self.index} has no field '{field}'. {self._candidates()}")
        if ours := {f"{ROOT}.{name}" for name in OUR_FIELDS} & {*settings.title_and_text_fields}:
            raise InputError(f"'{min(ours)}' is written by aboutness, so it cannot be read as text.")

    def has(self, field: str) -> bool:
        return field in self.types or any(not isinstance(value, dict) for value in self._values(field))

    def _values(self, field: str) -> Iterator[object]:
        return (value for source in self.sources for value in values_at(source, field))

    def _of(self, types: set[str]) -> list[str]:
        return [field for field, kind in self.types.items() if kind in types]

    def _holds_prose(self, field: str) -> bool:
        return not self.sources or are_sentences(self._values(field))

    def _candidates(self) -> str:
        fields = self._of(_PROSE) or self._of(_STRINGS)
        if not fields:
            return "Its mapping has no text fields."
        more = ", ..." if len(fields) > _MOST_LISTED else "."
        return f"Its text fields are: {', '.join(fields[:_MOST_LISTED])}{more}"


def _readable(mapping: Json) -> Iterator[tuple[str, str]]:
    """Aliases, the targets of `copy_to` and pruned fields are in the mapping, but not in the source."""
    fields = dict(leaves(mapping))
    absent = {
        *not_in_source(mapping),
        *(target for field in fields.values() for target in field.get("copy_to", ())),
    }
    for field, definition in fields.items():
        kind = definition.get("type", "object")
        if field not in absent and kind not in ("alias", "object") and not field.startswith(f"{ROOT}."):
            yield field, kind
