"""Compares a period with what came before it."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import datetime

from elasticsearch.dsl import aggs
from elasticsearch.dsl.query import Bool, Exists, Query

from ...errors import InputError
from ...mappings import KEYPHRASES, LANGUAGE
from ..requests.clauses import all_of, has_fields
from ..requests.facet_kinds import Facet, named_facets
from ..stored.model import SearchModel
from .calendar import Calendar, Given, written
from .changes import ValueChange, find_changes
from .history import TrendHistory, history_of, new_ones
from .periods import Interval, choose_baseline, choose_period
from .stories import Story, find_stories
from .timeline import Period, Spread, Timeline, spread_of, timeline_of

TRENDS = 10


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
    language: str | None = None
    """That of the documents that were compared, if others' were left out."""


def leading_language(model: SearchModel, query: Query) -> str | None:
    """The results' commonest, if they have several.

    Compared together, a busy week in one language would make all its words rise and the others' fall.
    """
    if not model.fields_by_language:
        return None
    within, codes = all_of([query, Exists(field=KEYPHRASES)]), aggs.Terms(field=LANGUAGE, size=2)
    first, *others = model.aggregate(within, {"codes": codes})["codes"]["buckets"] or [{}]
    return first["key"] if others else None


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
    changes = find_changes(model, query, sides, [f for f in named_facets(facets).values() if f.is_subject])
    periods = (
        Period(*written(*interval), changes.documents[side])
        for side, interval in zip(sides, (period, baseline), strict=True)
    )
    if not any(changes.higher.values()):
        return Trends([], [], *periods, timeline=timeline)

    def stories(side: str) -> list[Story]:
        return find_stories(model, all_of([query, sides[side]]), changes.higher[side], size)

    # Requests that do not depend on each other go side by side, so that the engine works while we read.
    with ThreadPoolExecutor(1) as beside:
        falls = beside.submit(stories, "baseline")
        rising = stories("period")
        leads = [story.lead for story in rising]
        new = new_ones(model, query, calendar, period.since, leads)
    falling = falls.result()
    leads += [story.lead for story in falling]
    history = history_of(model, query, calendar, spread, Interval(baseline.since, period.until), leads)
    return Trends(
        [_trend(story, history, is_rising=True, is_new=story.lead in new) for story in rising],
        [_trend(story, history, is_rising=False, is_new=False) for story in falling],
        *periods,
        timeline=timeline,
        steps=history.steps,
    )


def _baseline(spread: Spread, period: Interval, since: datetime | None) -> Interval:
    if since and since >= period.since:
        start = written(*period)[0]
        raise InputError(f"The baseline must start before the period, which starts at {start}.")
    return Interval(since, period.since) if since else choose_baseline(spread, period)


def _trend(story: Story, history: TrendHistory, *, is_rising: bool, is_new: bool) -> Trend:
    def named(change: ValueChange) -> tuple[str, str, str, int, int]:
        counts = change.shares.count, change.shares.other_count
        count, count_before = counts if is_rising else counts[::-1]
        return change.facet.name, change.value, change.label, count, count_before

    lead, shares = story.lead, story.lead.shares
    both = shares.count / shares.documents, shares.other_count / shares.other_documents
    share, share_before = both if is_rising else both[::-1]
    variants = [Variant(*named(change)) for change in story.variants]
    return Trend(*named(lead), share, share_before, is_new, variants, history.series[lead])
