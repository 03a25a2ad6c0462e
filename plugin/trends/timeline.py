"""How the results lie in time."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import accumulate, pairwise

from elasticsearch.dsl import aggs
from elasticsearch.dsl.query import Query

from ...mappings.limits import MOST_BUCKETS
from ..stored.model import SearchModel
from .calendar import Calendar, Unit, next_start, start_of, written

Buckets = list[tuple[datetime, int]]

MOST_BARS = 150
_LENGTHS: dict[Unit, timedelta] = {
    "hour": timedelta(hours=1),
    "day": timedelta(days=1),
    "week": timedelta(weeks=1),
    "month": timedelta(days=30.44),
    "year": timedelta(days=365.25),
}
# Results that span no more than this are counted again, in the finer unit.
_FINER: dict[Unit, tuple[Unit, timedelta]] = {
    "month": ("day", timedelta(days=MOST_BUCKETS)),
    "day": ("hour", timedelta(days=3)),
}
# Strays are so few documents, so far beyond the rest.
_MOST_STRAYS, _STRAY_SHARE = 20, 0.01
_STRAY_USUAL_GAPS = 10


@dataclass(slots=True)
class Period:
    since: str
    until: str
    """As `Dates` takes them: a day is included whole."""
    documents: int


@dataclass
class Timeline:
    date_field: str
    date_fields: list[str]
    """All that could be chosen."""
    time_zone: str
    unit: Unit
    bars: list[Period]
    """One after another, the empty ones too."""
    undated: int
    outlying: int
    """Documents whose dates lie so far from the rest, or in the future, that they have no bar."""


@dataclass
class Spread:
    """The results in the finest unit that suits them."""

    unit: Unit
    buckets: Buckets
    """Those that have documents, without the outlying ones."""
    undated: int
    outlying: int

    @property
    def start(self) -> datetime:
        return self.buckets[0][0]

    @property
    def end(self) -> datetime:
        return next_start(self.buckets[-1][0], self.unit)

    def documents(self, since: datetime, until: datetime) -> int:
        return sum(count for start, count in self.buckets if since <= start < until)


def spread_of(model: SearchModel, query: Query, calendar: Calendar) -> Spread:
    spread = _count(model, query, calendar, "day" if calendar.field.most_days <= MOST_BUCKETS else "month")
    while spread.buckets and spread.unit in _FINER:
        unit, longest = _FINER[spread.unit]
        if spread.end - spread.start > longest or (unit == "hour" and not calendar.field.has_times):
            break
        finer = _count(model, query & calendar.between(spread.start, spread.end), calendar, unit)
        spread = Spread(unit, finer.buckets, spread.undated, spread.outlying + finer.outlying)
    return spread


def timeline_of(model: SearchModel, spread: Spread, calendar: Calendar) -> Timeline:
    unit, bars = spread.unit, []
    if spread.buckets:
        unit = unit_for(spread.start, spread.end, MOST_BARS, spread.unit)
        bars = bars_of(spread.buckets, spread.start, spread.end, unit)
    names = [field.name for field in model.date_fields()]
    return Timeline(
        calendar.field.name, names, calendar.zone_name, unit, bars, spread.undated, spread.outlying
    )


def unit_for(since: datetime, until: datetime, most: int, finest: Unit) -> Unit:
    for unit, length in _LENGTHS.items():
        if length >= _LENGTHS[finest] and (until - since) / length <= most:
            return unit
    return "year"


def bars_of(
    buckets: Iterable[tuple[datetime, int]], since: datetime, until: datetime, unit: Unit
) -> list[Period]:
    # By timestamp, since the hour that a clock repeats compares equal to itself.
    counts = Counter[float]()
    for start, count in buckets:
        counts[start_of(start, unit).timestamp()] += count
    starts = starts_of(since, until, unit)
    ends = [*starts[1:], next_start(starts[-1], unit)]
    return [
        Period(*written(start, end), counts[start.timestamp()])
        for start, end in zip(starts, ends, strict=True)
    ]


def starts_of(since: datetime, until: datetime, unit: Unit) -> list[datetime]:
    starts = [start_of(since, unit)]
    while (start := next_start(starts[-1], unit)).timestamp() < until.timestamp():
        starts.append(start)
    return starts


def _count(model: SearchModel, query: Query, calendar: Calendar, unit: Unit) -> Spread:
    undated = aggs.Missing(field=calendar.field.name)
    counted = model.aggregate(query, {"dates": calendar.histogram(unit), "undated": undated})
    buckets = without_strays(_until_now(calendar.counts(counted["dates"])), _LENGTHS["year"])
    dated = sum(bucket["doc_count"] for bucket in counted["dates"]["buckets"])
    return Spread(unit, buckets, counted["undated"]["doc_count"], dated - _sum(buckets))


def _sum(buckets: Buckets) -> int:
    return sum(count for _, count in buckets)


def _until_now(buckets: Buckets) -> Buckets:
    """A day's grace allows for local times that were stored as UTC. Many future dates are meant as such."""
    tomorrow = datetime.now(UTC) + _LENGTHS["day"]
    past = [bucket for bucket in buckets if bucket[0] <= tomorrow]
    return past if _sum(past) >= (1 - _STRAY_SHARE) * _sum(buckets) else buckets


def without_strays(buckets: Buckets, least_gap: timedelta) -> Buckets:
    """A mistyped year, or 1970-01-01 for "unknown", would squeeze all the rest into one bar."""
    gaps = [later[0] - earlier[0] for earlier, later in pairwise(buckets)]
    if not gaps:
        return buckets
    sums = list(accumulate(count for _, count in buckets))
    few, wide = (
        min(_MOST_STRAYS, _STRAY_SHARE * sums[-1]),
        max(least_gap, _STRAY_USUAL_GAPS * sorted(gaps)[len(gaps) // 2]),
    )
    span = buckets[-1][0] - buckets[0][0]
    first, last = 0, len(gaps)
    for n, gap in enumerate(gaps):
        is_far = gap > max(span - gap, _LENGTHS["year"])
        if gap > wide and (sums[n] <= few or (is_far and n == 0)):
            first = n + 1
        elif gap > wide and (sums[-1] - sums[n] <= few or (is_far and n == len(gaps) - 1)):
            last = n
            break
    return buckets[first : last + 1]
