"""Dates as people and their programs spell them."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any, Literal

from dateutil import parser

from ...mappings import Json

DateOrder = Literal["dmy", "mdy"]
ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy")

_ISO = "strict_date_optional_time"
_ENGINES_OWN = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:\d\d[\d:.]*(Z|[+-]\d\d:?\d\d)?)?")
_TIME = r"(?:(?:T|,? +)\d\d?:\d\d.*)?"
_YEAR_FIRST = re.compile(rf"\d{{4}}([-/.])\d\d?\1\d\d?{_TIME}")
# With dots and a short year, only 01.02.24 is a date: 1.2.24 is a version.
_YEAR_LAST = re.compile(rf"(?:\d\d?([-/.])\d\d?\1\d{{4}}|\d\d?([-/])\d\d?\2\d\d|\d\d\.\d\d\.\d\d){_TIME}")
_MONTH_NAME = re.compile(r"(?<![a-z])(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)", re.IGNORECASE)
# Kibana's "@", and the "GMT" of "GMT+2", which the parser would take for two hours behind.
_FILLERS = re.compile(r"@|(GMT|UTC)(?=[+-])")
_NUMBER = re.compile(r"\d+(\.\d+)?")
_LONGEST = 60
# Hours from UTC, for the names that mean one thing only, and those that mail uses.
_ZONES = {"Z": 0, "UTC": 0, "GMT": 0, "CET": 1, "CEST": 2, "EST": -5, "EDT": -4}
_ZONES |= {"CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}

# A number is a date only in a field that is named like one.
_DAY_NAME = re.compile(r"^date_|(^|_)(date|datum|fecha|created|updated|published|opened|closed|at|on)$")
_TIME_NAME = re.compile(r"(^|_)(time|timestamp|datetime|ts|utc|epoch|ms)$")
_ENGINE_NUMBERS = {
    "basic_date": (1900_01_01, 2100_01_01),
    "epoch_second": (3e8, 4e9),  # 1979 to 2096.
    "epoch_millis": (3e11, 4e12),
}
_SERIAL_ZERO, _SERIALS = datetime(1899, 12, 30), (25_569, 73_000)  # A spreadsheet's days, 1970 to 2099.

_LEAST_DATES, _LEAST_DATES_IF_NAMED = 0.8, 0.5
_MOST_TRIED = 200
_REMEMBERED = 4_096


def date_mapping(name: str, values: Sequence[Any]) -> Json | None:
    """The mapping of a field with such values, if they are dates. Some may be "n/a" or the like."""
    if not (values := [value for value in values if value != ""]):
        return None
    mapping: Json = {"type": "date", "ignore_malformed": True}
    values = values[:: len(values) // _MOST_TRIED + 1]
    is_named = is_day_name(name) or bool(_TIME_NAME.search(_snake_case(name)))
    least = (_LEAST_DATES_IF_NAMED if is_named else _LEAST_DATES) * len(values)
    numbers = [number for number in map(_number, values) if number] if is_named else []
    for format, (low, high) in _ENGINE_NUMBERS.items():
        if len(numbers) >= least and all(low <= number < high for number in numbers):
            return mapping | {"format": f"{_ISO}||{format}"}
    serials = is_day_name(name) and all(map(from_serial, numbers))
    dates = sum(isinstance(value, str) and any(readings(value).values()) for value in values)
    return mapping if dates + serials * len(numbers) >= least else None


def takes_iso_dates(definition: Json) -> bool:
    """Whether a field's dates are to be respelled. With a format of its owner's, the engine reads them."""
    formats = set(definition.get("format", _ISO).split("||"))
    is_date = definition.get("type") in ("date", "date_nanos")
    return is_date and _ISO in formats and formats <= {_ISO, *_ENGINE_NUMBERS}


def is_day_name(name: str) -> bool:
    return bool(_DAY_NAME.search(_snake_case(name)))


def readings(text: str) -> dict[DateOrder, str | None]:
    """The date as the engine takes it, if days come before months and if they come after."""
    return _readings(text.strip()) if len(text) <= _LONGEST else dict.fromkeys(ORDERS)


def from_serial(value: object) -> str | None:
    """What a spreadsheet saves for a date in a cell that has lost its format."""
    days = _number(value)
    if days is None or not _SERIALS[0] <= days < _SERIALS[1]:
        return None
    moment = _SERIAL_ZERO + timedelta(seconds=round(timedelta(days).total_seconds()))
    return (moment.date() if days.is_integer() else moment).isoformat()


@lru_cache(_REMEMBERED)
def _readings(text: str) -> dict[DateOrder, str | None]:
    try:
        if _ENGINES_OWN.fullmatch(text):
            datetime.fromisoformat(text)
            return dict.fromkeys(ORDERS, text)
    except ValueError:
        return dict.fromkeys(ORDERS)
    text = " ".join(_FILLERS.sub(" ", text).split())
    if _YEAR_LAST.fullmatch(text):
        first, second, rest = re.split(r"[-/.]", text, maxsplit=2)
        return {"dmy": _numbered(first, second, rest), "mdy": _numbered(second, first, rest)}
    is_date = _YEAR_FIRST.fullmatch(text) or _MONTH_NAME.search(text)
    return dict.fromkeys(ORDERS, _parsed(text) if is_date else None)


def _numbered(day: str, month: str, year_and_time: str) -> str | None:
    """The month is named, or else the parser would swap the two to make a date of them."""
    if not 1 <= int(month) <= len(parser.parserinfo.MONTHS) or int(day) > 31:
        return None
    return _parsed(f"{day} {parser.parserinfo.MONTHS[int(month) - 1][0]} {year_and_time}")


def _parsed(text: str) -> str | None:
    """Whatever the text lacks is taken from a default, so a whole date is the same with two of them."""
    try:
        found, again = (parser.parse(text, default=datetime(n, n, n), tzinfos=_offset) for n in (1, 3))
        has_time = ":" in text or found.time() != datetime.min.time()
        return (found if has_time else found.date()).isoformat() if found == again else None
    except (ValueError, ArithmeticError, KeyError):
        return None


def _offset(name: str | None, seconds: int | None) -> int | None:
    return _ZONES[name] * 3600 if name and seconds is None else seconds


def _number(value: object) -> float | None:
    return float(text) if _NUMBER.fullmatch(text := str(value)) else None


def _snake_case(name: str) -> str:
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", "_", name).lower()
