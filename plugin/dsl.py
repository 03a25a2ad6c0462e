"""For applications built on `elasticsearch.dsl`: the `about` object, and facets for a `FacetedSearch`."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from elasticsearch.dsl import Facet, InnerDoc, Mapping, TermsFacet, aggs, construct_field
from elasticsearch.dsl.query import Query

from ..errors import InputError
from ..mappings import CLUSTER, CLUSTER_ID, COHERENCE, FINGERPRINT, LANGUAGE, PATH_SEPARATOR, ROOT, template
from .counts import coherence
from .counts.languages import for_each_language
from .counts.values import Value, concept, nest
from .facets import values_of
from .requests.facet_kinds import FACETS

Row = tuple[Any, int, bool]
"""As the DSL gives a facet's value: the value, its count, and whether it is selected."""

_SINGLE_VALUED = {CLUSTER, CLUSTER_ID, COHERENCE, FINGERPRINT, LANGUAGE}
_DEFAULTS = {facet.name: facet for facet in FACETS}


def _about_mapping() -> Mapping:
    about, mapping = template("about")["properties"][ROOT], Mapping()
    for name, definition in about.pop("properties").items():
        options = {"type": "object", **definition, "multi": f"{ROOT}.{name}" not in _SINGLE_VALUED}
        mapping.field(name, construct_field(options))
    for name, value in about.items():
        mapping.meta(name, value)
    return mapping


class About(InnerDoc):
    """The fields that aboutness writes. In a `Document` of your own: `about = Object(About)`."""

    class Meta:
        mapping = _about_mapping()


class _KeywordFacet(TermsFacet[Any]):
    """Takes what a `TermsFacet` does, such as `size`. Its defaults are those of `FACETS`."""

    name: str

    def __init__(self, **options: Any) -> None:
        default = _DEFAULTS[self.name]
        options.setdefault("size", default.size)
        options.setdefault("shard_size", default.listed_by_shard(options["size"]))
        super().__init__(field=default.field, **options)

    def add_filter(self, filter_values: list[Any]) -> Query | None:
        values = values_of(filter_values)
        return _DEFAULTS[self.name].filter(values) if values else None

    def is_filtered(self, key: str, filter_values: list[Any]) -> bool:
        return key in values_of(filter_values)


class _WordedFacet(_KeywordFacet):
    """With `by_language`, it lists the values of one language: a selected value's, or else the commonest."""

    def __init__(self, *, by_language: bool = True, **options: Any) -> None:
        super().__init__(**options)
        self._by_language = by_language

    def get_aggregation(self) -> aggs.Agg:
        values = super().get_aggregation()
        return for_each_language(values) if self._by_language else values

    def get_values(self, data: Any, filter_values: list[Any]) -> list[Row]:
        read = super().get_values
        if not self._by_language:
            return read(data, filter_values)
        each = [rows for language in data.buckets if (rows := read(language["values"], filter_values))]
        listed = max(each, key=lambda rows: any(selected for *_, selected in rows), default=[])
        if self._metric:
            return listed
        # Selecting a value finds it in every language.
        totals = sum((Counter({value: count for value, count, _ in rows}) for rows in each), Counter[Any]())
        listed = [(value, totals[value], selected) for value, _, selected in listed]
        return listed if "order" in self._params else sorted(listed, key=lambda row: -row[1])


class KeyphraseFacet(_WordedFacet):
    """The commonest keyphrases."""

    name = "keyphrase"


class LabelFacet(_KeywordFacet):
    """The predicted classes."""

    name = "label"


class ClusterFacet(_WordedFacet):
    """The clusters' names."""

    name = "cluster"


class LanguageFacet(_KeywordFacet):
    """The documents' languages."""

    name = "language"


class ConceptFacet(_WordedFacet):
    """Concepts by path, down to `depth` levels. Selecting one, by path or id, takes in all under it."""

    name = "concept"

    def __init__(self, *, depth: int | None = None, **options: Any) -> None:
        if depth is not None:
            if depth < 1:
                raise InputError("The top concepts are at depth 1. Give that or more.")
            options["exclude"] = f'(.*"{PATH_SEPARATOR}"){{{depth}}}.*'
        super().__init__(**options)

    @staticmethod
    def tree(rows: Iterable[Row]) -> list[Value]:
        """This facet's values in a response, each under its parent."""
        return nest(concept(*row) for row in rows)


class CoherenceFacet(Facet[Any]):
    """A histogram from 0 to 1. Each value is the start of a bin, and selects that bin."""

    def __init__(self, bins: int = coherence.BINS) -> None:
        steps = round(1 / coherence.STEP)
        if bins < 1 or steps % bins:
            raise InputError(f"Coherence has two decimals. Give a number of bins that divides {steps}.")
        super().__init__()
        self._bins = bins

    def get_aggregation(self) -> aggs.Agg:
        return coherence.histogram(self._bins)

    def get_value_filter(self, filter_value: Any) -> Query:
        at, margin = self._position(filter_value), coherence.STEP / 2
        end = 1 if at == self._bins - 1 else (at + 1) / self._bins - margin
        return coherence.between(at / self._bins - margin, end)

    def get_values(self, data: Any, filter_values: list[Any]) -> list[Row]:
        selected = set(map(self._position, filter_values))
        bins = coherence.read_bins(data.to_dict(), self._bins)
        return [(bin.start, bin.count, at in selected) for at, bin in enumerate(bins)]

    def _position(self, value: Any) -> int:
        """The bin that a value is in. One from a URL is text."""
        return min(int((float(value) + coherence.STEP / 2) * self._bins), self._bins - 1)
