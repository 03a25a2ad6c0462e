"""Compares a period with what came before it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from elasticsearch.dsl import Search, aggs
from elasticsearch.dsl.query import Bool, Query

from ...errors import InputError
from ...mappings import Json
from ..facets import Facet
from ..requests.clauses import all_of, has_fields, term
from ..stored.model import SearchModel
from .calendar import Calendar, Given, Unit, written
from .changes import ValueChange, find_changes
from .periods import Interval, choose_baseline, choose_period
from .stories import Story, find_stories, label_of
from .timeline import Period, Spread, Timeline, bars_of, spread_of, timeline_of, unit_for

TRENDS = 10
MOST_STEPS = 70


@dataclass(slots=True)
class Variant:
    facet: str
    value: str
    label: str
    count: int
    count_before: int


@dataclass(slots=True)
class Trend:
    """A value whose share of the documents has changed."""

    facet: str
    value: str
    """What to select. For a concept, its whole path."""
    label: str
    count: int
    """The documents that have it in the period."""
    count_before: int
    """Those in the baseline."""
    share: float
    share_before: float
    new: bool
    """Whether no result from before the period has it, however old."""
    variants: list[Variant]
    """The other values that changed with it, as part of the same story."""
    series: list[int]
    """Its documents in each of `Trends.steps`."""


@dataclass
class Trends:
    rising: list[Trend]
    falling: list[Trend]
    period: Period | None
    baseline: Period | None
    """Their documents are the enriched ones. There are no periods if no result has a date."""
    timeline: Timeline
    steps: list[Period] = field(default_factory=list)
    """The baseline and the period, cut up for small charts."""


def compare(
    model: SearchModel,
    query: Query,
    calendar: Calendar,
    facets: Sequence[Facet],
    baseline_since: Given,
    size: int,
) -> Trends:
    if size < 1:
        raise InputError("The number of trends to list must be 1 or more.")
    # Documents that wait for their fields would make every value fall.
    query = all_of([query, has_fields()])
    spread = spread_of(model, query, calendar)
    timeline = timeline_of(model, spread, calendar)
    if not spread.buckets:
        return Trends([], [], None, None, timeline)
    period = choose_period(spread, calendar)
    baseline = _baseline(spread, period, calendar.moment(baseline_since))
    during = calendar.between(*period)
    # A document with several dates is counted once.
    sides = {"period": during, "baseline": Bool(filter=[calendar.between(*baseline)], must_not=[during])}
    changes = find_changes(model, query, sides, facets)
    stories = {
        side: found[:size] for side, found in find_stories(model, query, sides, changes.higher).items()
    }
    periods = (
        Period(*written(*span), changes.documents[side])
        for side, span in zip(sides, (period, baseline), strict=True)
    )
    trends = Trends([], [], *periods, timeline=timeline)
    if any(stories.values()):
        charted = Interval(max(baseline.since, spread.start), min(period.until, spread.end))
        history = _History(model, query, calendar, charted, unit_for(*charted, MOST_STEPS, spread.unit))
        history.count([story.lead for found in stories.values() for story in found], period.since)
        trends.steps = history.steps
        trends.rising = [_trend(story, history, is_rising=True) for story in stories["period"]]
        trends.falling = [_trend(story, history, is_rising=False) for story in stories["baseline"]]
    return trends


def _baseline(spread: Spread, period: Interval, since: datetime | None) -> Interval:
    if since and since >= period.since:
        start = written(*period)[0]
        raise InputError(f"The baseline must start before the period, which starts at {start}.")
    return Interval(since, period.since) if since else choose_baseline(spread, period)


@dataclass
class _History:
    """Some values' documents step by step, and whether they had any before the period."""

    model: SearchModel
    query: Query
    calendar: Calendar
    span: Interval
    unit: Unit
    steps: list[Period] = field(default_factory=list)
    series: dict[ValueChange, list[int]] = field(default_factory=dict)
    seen_before: set[ValueChange] = field(default_factory=set)

    def count(self, changes: Sequence[ValueChange], period_start: datetime) -> None:
        charted = aggs.Filter(
            self.calendar.between(*self.span), aggs={"steps": self.calendar.histogram(self.unit)}
        )
        inner = {"charted": charted, "before": aggs.Filter(self.calendar.between(None, period_start))}
        each = {str(n): term(change.facet.field, change.value) for n, change in enumerate(changes)}
        search = Search().filter(self.query).extra(size=0, track_total_hits=False)
        search.aggs["charted"] = charted
        search.aggs["each"] = aggs.Filters(filters=each, aggs=inner)
        counted = self.model.send(search)["aggregations"]
        self.steps = self._bars(counted)
        for n, change in enumerate(changes):
            bucket = counted["each"]["buckets"][str(n)]
            self.series[change] = [bar.documents for bar in self._bars(bucket)]
            if bucket["before"]["doc_count"]:
                self.seen_before.add(change)

    def _bars(self, bucket: Json) -> list[Period]:
        return bars_of(self.calendar.counts(bucket["charted"]["steps"]), *self.span, self.unit)


def _trend(story: Story, history: _History, *, is_rising: bool) -> Trend:
    def named(change: ValueChange) -> tuple[str, str, str, int, int]:
        counts = change.shares.count, change.shares.other_count
        count, count_before = counts if is_rising else counts[::-1]
        return change.facet.name, change.value, label_of(change), count, count_before

    lead, shares = story.lead, story.lead.shares
    both = shares.count / shares.documents, shares.other_count / shares.other_documents
    share, share_before = both if is_rising else both[::-1]
    variants = [Variant(*named(change)) for change in story.variants]
    is_new = lead not in history.seen_before
    return Trend(*named(lead), share, share_before, is_new, variants, history.series[lead])
