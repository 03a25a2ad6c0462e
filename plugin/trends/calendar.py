"""Dates as users give them, and a date field as seen from a time zone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import Literal
from zoneinfo import ZoneInfo

from dateutil.parser import isoparse
from dateutil.relativedelta import relativedelta
from elasticsearch.dsl import aggs
from elasticsearch.dsl.query import Query, Range

from ...errors import InputError
from ...mappings import Json
from ..stored.date_fields import DateField

Unit = Literal["hour", "day", "week", "month", "year"]
Given = str | date | None

_STEPS = {
    "day": timedelta(days=1),
    "week": timedelta(weeks=1),
    "month": relativedelta(months=1),
    "year": relativedelta(years=1),
}
_WHOLE: dict[Unit, str] = {"year": r"\d{4}", "month": r"\d{4}-\d\d", "day": r"\d{4}-\d\d-\d\d|\d{8}"}
_OFFSET = re.compile(r"[+-]\d\d(:?\d\d)?")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# Dates beyond these stand for "none" or "never". The margin leaves room to count with them.
EARLIEST, LATEST = datetime(100, 1, 1, tzinfo=UTC), datetime(9000, 1, 1, tzinfo=UTC)
_FIRST_MILLISECOND, _LAST_MILLISECOND = (
    (end - _EPOCH) / timedelta(milliseconds=1) for end in (EARLIEST, LATEST)
)


@dataclass(frozen=True)
class Dates:
    """A range of dates. Either end may be left open.

    An end is a `date`, a `datetime`, or ISO 8601 text. A day, month or year is included whole; a time of day
    as `until` is the first moment that is left out.
    """

    since: Given = None
    until: Given = None
    field: str | None = None
    """With none, the likeliest is chosen."""
    time_zone: str | None = None
    """Where days begin: a name such as Europe/Paris, or an offset such as -05:00. With none, UTC."""


ANY_TIME = Dates()


class Calendar:
    """One date field in one time zone, and the range that was asked for."""

    def __init__(self, dates: Dates, fields: Sequence[DateField], index: str) -> None:
        self.field = _chosen(dates.field, fields, index)
        self.zone_name, self.zone = _zone(dates.time_zone or "UTC")
        if not self.field.has_times:
            self.zone_name, self.zone = "UTC", UTC
        self.since, self.until = self.moment(dates.since), self.moment(dates.until, is_end=True)
        if self.since and self.until and self.since.timestamp() >= self.until.timestamp():
            raise InputError(f"From {dates.since} to {dates.until} is no range. Give the earlier date first.")

    def moment(self, given: Given, *, is_end: bool = False) -> datetime | None:
        if not (text := given.isoformat() if isinstance(given, date) else (given or "").strip()):
            return None
        try:
            found = isoparse(text)
        except (ValueError, OverflowError):
            raise InputError(
                f"{text!r} is not a date. Write it as 2024-03-31, 2024-03, 2024 or 2024-03-31T09:00."
            ) from None
        found = min(max(found if found.tzinfo else found.replace(tzinfo=self.zone), EARLIEST), LATEST)
        whole: list[Unit] = [unit for unit, pattern in _WHOLE.items() if re.fullmatch(pattern, text)]
        return (next_start(found, whole[0]) if is_end and whole else found).astimezone(self.zone)

    def asked(self) -> Query:
        return self.between(self.since, self.until)

    def between(self, since: datetime | None, until: datetime | None) -> Query:
        ends = {"gte": since or EARLIEST, "lt": until or LATEST}
        written = {name: end.astimezone(UTC).isoformat() for name, end in ends.items()}
        # The field's own format may be any other.
        return Range(
            self.field.name, written | {"format": "strict_date_optional_time"}, _expand__to_dot=False
        )

    def fetching(self) -> Json:
        """What a search needs for `date_of`."""
        return {"docvalue_fields": [{"field": self.field.name, "format": "epoch_millis"}]}

    def date_of(self, hit: Json) -> str | None:
        dates = (self._local(float(value)) for value in hit.get("fields", {}).get(self.field.name, ()))
        found = next(filter(None, dates), None)
        return found and (found if self.field.has_times else found.date()).isoformat()

    def histogram(self, unit: Unit) -> aggs.Agg:
        options: Json = {"calendar_interval": unit, "time_zone": self.zone_name, "format": "epoch_millis"}
        return aggs.DateHistogram(field=self.field.name, min_doc_count=1, **options)

    def counts(self, histogram: Json) -> list[tuple[datetime, int]]:
        """When each bucket that has documents starts, and how many it has."""
        buckets = ((self._local(bucket["key"]), bucket["doc_count"]) for bucket in histogram["buckets"])
        return [(start, count) for start, count in buckets if start]

    def _local(self, milliseconds: float) -> datetime | None:
        if not _FIRST_MILLISECOND <= milliseconds < _LAST_MILLISECOND:
            return None
        return (_EPOCH + timedelta(milliseconds=milliseconds)).astimezone(self.zone)


def start_of(moment: datetime, unit: Unit) -> datetime:
    """Weeks start on Monday, as the engine's do."""
    if unit == "hour":
        return moment.replace(minute=0, second=0, microsecond=0)
    day = moment.replace(hour=0, minute=0, second=0, microsecond=0, fold=0)
    if unit == "week":
        return day - timedelta(days=day.weekday())
    return day if unit == "day" else day.replace(day=1, month=1 if unit == "year" else day.month)


def next_start(start: datetime, unit: Unit) -> datetime:
    """Where clocks change, a day has 23 or 25 hours, but an hour is always an hour."""
    if unit == "hour":
        return (start.astimezone(UTC) + timedelta(hours=1)).astimezone(start.tzinfo)
    return start_of(start, unit) + _STEPS[unit]


def written(since: datetime, until: datetime) -> tuple[str, str]:
    """The ends as `Dates` takes them: whole days where they are that."""
    first = since.date() if since == start_of(since, "day") else since
    last = (until - timedelta(days=1)).date() if until == start_of(until, "day") else until
    return first.isoformat(), last.isoformat()


def _chosen(name: str | None, fields: Sequence[DateField], index: str) -> DateField:
    if found := next((field for field in fields if not name or field.name == name), None):
        return found
    if fields:
        names = ", ".join(field.name for field in fields)
        raise InputError(f"{index} has no dates in a field {name!r}. Its date fields are: {names}.")
    raise InputError(
        f"{index} has no dates{f' in {name!r} or any other field' if name else ''}. They must be in a field "
        "that is mapped as a date: `aboutness load` maps one so in a new index."
    )


def _zone(name: str) -> tuple[str, tzinfo]:
    """Its name as the engine takes it, and its rules."""
    try:
        if _OFFSET.fullmatch(name):
            moment = isoparse(f"2000-01-01T00:00{name}")
            return moment.isoformat()[-len("+00:00") :], moment.tzinfo or UTC
        return ("UTC", UTC) if name.upper() in ("UTC", "Z") else (name, ZoneInfo(name))
    except (KeyError, ValueError, OSError):
        raise InputError(
            f"There is no time zone {name!r}. Give a name such as Europe/Paris, or an offset such as -05:00."
        ) from None
