"""Some values' documents step by step, for small charts, and whether they are new."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from elasticsearch.dsl import aggs
from elasticsearch.dsl.query import Bool, Query

from ...mappings import Json
from ..requests.clauses import all_of, term
from ..stored.model import SearchModel
from .calendar import Calendar, next_start, start_of
from .changes import ValueChange
from .periods import Interval
from .timeline import Period, Spread, bars_of, starts_of, unit_for

MOST_STEPS = 70


@dataclass
class TrendHistory:
    steps: list[Period]
    series: dict[ValueChange, list[int]]


def history_of(
    model: SearchModel,
    query: Query,
    calendar: Calendar,
    spread: Spread,
    shown: Interval,
    changes: Sequence[ValueChange],
) -> TrendHistory:
    first = start_of(shown.since, spread.unit)
    if not (buckets := [bucket for bucket in spread.buckets if first <= bucket[0] < shown.until]):
        return TrendHistory([], {change: [] for change in changes})
    since, until = buckets[0][0], next_start(buckets[-1][0], spread.unit)
    unit = unit_for(since, until, MOST_STEPS, spread.unit)
    within = all_of([query, calendar.between(since, until)])
    counted = _count_each(model, within, changes, {"steps": calendar.histogram(unit)})
    starts = [start.timestamp() for start in starts_of(since, until, unit)]
    series = {}
    for change, bucket in counted.items():
        counts = {start.timestamp(): count for start, count in calendar.counts(bucket["steps"])}
        series[change] = [counts.get(start, 0) for start in starts]
    return TrendHistory(bars_of(buckets, since, until, unit), series)


def new_ones(
    model: SearchModel, query: Query, calendar: Calendar, since: datetime, rising: Sequence[ValueChange]
) -> set[ValueChange]:
    absent = [change for change in rising if not change.shares.other_count]
    counted = _count_each(model, all_of([query, calendar.between(None, since)]), absent, {})
    return {change for change, bucket in counted.items() if not bucket["doc_count"]}


def _count_each(
    model: SearchModel, within: Query, changes: Sequence[ValueChange], inner: dict[str, aggs.Agg]
) -> dict[ValueChange, Json]:
    each = [term(change.facet.field, change.value) for change in changes]
    buckets = model.bucket_each(all_of([within, Bool(should=each)]), each, inner)
    return dict(zip(changes, buckets, strict=True))
