"""How common facet values are in the whole collection.

`significant_terms` looks this up in the index for every candidate of every query. Counting it once
leaves a plain `terms` aggregation to do at search time, and keeps the counts exact.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from math import log

from ...mappings import Json

KEPT_VALUES = 10_000
"""The values kept of each field. The rest are known only to be rarer than these."""

LEAST_LIFT = 1.5
LEAST_COUNT = 2


def bucket_counts(aggregation: Json) -> dict[str, int]:
    return {str(b.get("key_as_string", b["key"])): b["doc_count"] for b in aggregation["buckets"]}


@dataclass(frozen=True)
class Frequencies:
    """The commonest values of one field, commonest first."""

    documents: int
    counts: Mapping[str, int]
    complete: bool
    doubtful: frozenset[str] = frozenset()
    """The values whose count may fall short, since some shard's list ended before them."""

    @classmethod
    def read(cls, documents: int, aggregation: Json) -> "Frequencies":
        doubtful = frozenset(b["key"] for b in aggregation["buckets"] if b.get("doc_count_error_upper_bound"))
        return cls(documents, bucket_counts(aggregation), not aggregation["sum_other_doc_count"], doubtful)

    @cached_property
    def _rarest(self) -> int:
        return min(self.counts.values(), default=1)

    def distinctive(self, counts: Mapping[str, int], results: int) -> list[str]:
        """Ranks by each value's part in the divergence of the results from the collection.

        Weighing lift by count keeps out both the merely common and the accidents of one or two documents.
        """
        scores: dict[str, float] = {}
        for value, count in counts.items():
            if count < min(LEAST_COUNT, results) or not count:
                continue
            overall = max(count, self.counts.get(value, self._rarest))
            lift = (count / results) / (overall / max(self.documents, results))
            if lift >= LEAST_LIFT:
                scores[value] = count * log(lift) ** 2
        return sorted(scores, key=scores.__getitem__, reverse=True)


Background = Mapping[str, Frequencies]
"""By field, and where there are several languages also by `in_language`."""
