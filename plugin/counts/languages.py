"""Lists one language's values at a time, so that "package", "Paket" and "paquet" do not stand side by side.

A value is counted in every language that has it, since selecting it finds them all.
"""

from collections import Counter

from elasticsearch.dsl import aggs
from elasticsearch.dsl.query import Exists

from ...mappings import CLUSTER, CONCEPT_PATHS, CONCEPTS, KEYPHRASES, LANGUAGE, VOCABULARY, Json
from .background import Frequencies

ALL_LANGUAGES = "all"

WORDED_FIELDS = frozenset({CONCEPT_PATHS, CONCEPTS, KEYPHRASES, CLUSTER, VOCABULARY})
"""Their values are words of a document's own language."""

MOST_LANGUAGES = 100

# Documents with no `about.language`. Their values are always listed.
_UNDETERMINED = "und"


def in_language(field: str, language: str | None) -> str:
    """The key, in a `Background`, of one language's part of a field."""
    return f"{field}@{language}"


def commonest_language() -> aggs.Agg:
    """A language that has too few documents for a model has no values, and is passed over."""
    return aggs.Filter(Exists(field=KEYPHRASES), aggs={"codes": aggs.Terms(field=LANGUAGE, size=1)})


def read_commonest_language(aggregation: Json) -> str | None:
    return next((bucket["key"] for bucket in aggregation["codes"]["buckets"]), None)


def for_each_language(values: aggs.Agg) -> aggs.Agg:
    return aggs.Terms(field=LANGUAGE, size=MOST_LANGUAGES, missing=_UNDETERMINED, aggs={"values": values})


class LanguageCounts:
    """The reply to `for_each_language`."""

    def __init__(self, aggregation: Json) -> None:
        self.each = {
            bucket["key"]: Frequencies.read(bucket["doc_count"], bucket["values"])
            for bucket in aggregation["buckets"]
            if bucket["values"]["buckets"]
        }

    @property
    def languages(self) -> list[str]:
        """Those that have values, commonest first."""
        return [code for code in self.each if code != _UNDETERMINED]

    def listed(self, documents: int, language: str | None) -> Frequencies:
        """The values of one language, or with None of all."""
        totals, shown = Counter[str](), set[str]()
        for code, part in self.each.items():
            totals.update(part.counts)
            if language is None or code in (language, _UNDETERMINED):
                shown.update(part.counts)
        counts = {value: count for value, count in totals.most_common() if value in shown}
        parts = self.each.values()
        doubtful = frozenset(value for part in parts for value in part.doubtful)
        return Frequencies(documents, counts, all(part.complete for part in parts), doubtful)
