"""Which period is compared with which, where the user has not said."""

from datetime import datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from .calendar import EARLIEST, Calendar, next_start, start_of
from .timeline import Spread, without_strays

# Whole weeks hold every weekday equally often, so what is usual for a Sunday is no trend.
_WEEKS = [timedelta(weeks=n) for n in (1, 2, 4, 13, 26, 52)]
_YEARS = [timedelta(days=365 * n) for n in (2, 5, 10, 25)]
_SHORTER = [timedelta(days=2), timedelta(days=1), timedelta(hours=6), timedelta(hours=1)]
# The latest period is lengthened until it has this many documents, or this share of them all.
_ENOUGH_DOCUMENTS, _ENOUGH_SHARE = 100, 0.2
# With this many, it is not stretched across a gap.
_ENOUGH_AFTER_GAP = 30
_MOST_OF_SPAN = 0.5

BASELINE_PERIODS = 8
"""What was last common longer ago than this is not falling now."""

# More documents than this would add little certainty, and take longer to count.
_AMPLE_BASELINE = 5_000


class Interval(NamedTuple):
    since: datetime
    until: datetime


def choose_period(spread: Spread, calendar: Calendar) -> Interval:
    """The range that was asked for, with an open end closed."""
    since, until = calendar.since, calendar.until
    if since:
        return Interval(since, until or max(spread.end, next_start(since, spread.unit)))
    buckets = [bucket for bucket in spread.buckets if not until or bucket[0] < until]
    if until and not buckets:
        return Interval(until - _WEEKS[0], until)
    end = next_start(without_strays(buckets, _WEEKS[0])[-1][0], spread.unit)
    end = min(end, until or end)
    return Interval(_earlier(end, _latest_length(spread, end)), end)


def choose_baseline(spread: Spread, period: Interval) -> Interval:
    """The time just before. Across a gap it goes on until it has as many documents as the period."""
    since = period.since
    for _ in range(BASELINE_PERIODS):
        since = _earlier(since, period.until - period.since)
        if spread.documents(since, period.since) >= _AMPLE_BASELINE:
            break
    lacking = max(spread.documents(*period), _ENOUGH_DOCUMENTS)
    earlier = [bucket for bucket in spread.buckets if bucket[0] < period.since]
    first = since
    for start, count in reversed(earlier):
        if start < since and lacking <= 0:
            break
        first, lacking = start, lacking - count
    return Interval(start_of(first, spread.unit), period.since)


def _latest_length(spread: Spread, end: datetime) -> timedelta:
    longest = _MOST_OF_SPAN * (end - spread.start)
    enough = min(_ENOUGH_DOCUMENTS, _ENOUGH_SHARE * spread.documents(spread.start, end))
    if fitting := [length for length in _WEEKS + _YEARS if length <= longest]:
        counts = [spread.documents(_earlier(end, length), end) for length in fitting]
        for length, (count, longer) in zip(fitting, pairwise(counts), strict=False):
            if count >= enough or longer == count >= _ENOUGH_AFTER_GAP:
                return length
        return fitting[-1]
    possible = [length for length in _SHORTER if length.days or spread.unit == "hour"]
    return next((length for length in possible if length <= longest), possible[-1])


def _earlier(moment: datetime, length: timedelta) -> datetime:
    return moment - min(length, moment - EARLIEST)
