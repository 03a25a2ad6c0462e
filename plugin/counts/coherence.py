"""The histogram of coherence."""

from elasticsearch.dsl import aggs
from elasticsearch.dsl.query import Query, Range

from ...mappings import COHERENCE, Json
from .values import Bin

BINS = 20
STEP = 0.01
"""Coherence is stored with two decimals."""


def histogram(bins: int = BINS) -> aggs.Agg:
    # The offset keeps a stored 0.35, just under that in binary, in its bin.
    return aggs.Histogram(field=COHERENCE, interval=1 / bins, offset=-STEP / 2)


def read_bins(aggregation: Json, bins: int = BINS) -> list[Bin]:
    """Every bin, the empty ones too. The last includes 1."""
    found = [Bin(n / bins, 0) for n in range(bins)]
    for bucket in aggregation["buckets"]:
        found[min(round((bucket["key"] + STEP / 2) * bins), bins - 1)].count += bucket["doc_count"]
    return found


def between(least: float, most: float) -> Query:
    return Range(COHERENCE, {"gte": least, "lte": most})
