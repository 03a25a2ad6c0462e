"""The date fields of an index, and which of them says when a document is from."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass

from elasticsearch.dsl import Search, aggs
from elasticsearch.dsl.query import Exists

from ...engine.connection import Engine, path
from ...mappings import Json
from .target import Target

DAY_MILLISECONDS = 86_400_000

_TYPES = {"date", "date_nanos"}
_MOST_FIELDS = 50
_ROUNDING_STEPS = 4
# A field on less than this share of the best-filled one's documents is chosen last.
_LEAST_FILLED = 0.5
# In order of preference. Other names come next, and then those of bookkeeping.
_BEGINNINGS = (r"publi|^pub", r"creat|opened|posted|submitted|sent|received|filed", r"^(@?timestamp|date)$")
_BOOKKEEPING = r"updat|modif|edit|ingest|index|crawl|fetch|import|sync|last|clos|resol|due|expir|birth"


@dataclass(frozen=True, slots=True)
class DateField:
    name: str
    documents: int
    most_days: int
    """On how many different days its values can lie."""
    has_times: bool
    """If not, it holds calendar days, which are the same in every time zone."""


def find_date_fields(engine: Engine, target: Target, send: Callable[[Search], Json]) -> list[DateField]:
    """Those that some visible document has, the likeliest first."""
    params = {"fields": "*", **target.search_options}
    fields = engine.request("GET", path(target.index, "_field_caps"), params=params)["fields"]
    names = [
        name
        for name, types in fields.items()
        if types.keys() <= _TYPES and all(kind["aggregatable"] for kind in types.values())
    ]
    if not (names := sorted(names, key=_preference)[:_MOST_FIELDS]):
        return []
    search = Search().extra(size=0, track_total_hits=False)
    for n, name in enumerate(names):
        search.aggs[str(n)] = aggs.Filter(Exists(field=name), aggs={"dates": aggs.Stats(field=name)})
    counted = send(search)["aggregations"]
    found = [_field(name, counted[str(n)]) for n, name in enumerate(names) if counted[str(n)]["doc_count"]]
    fullest = max((field.documents for field in found), default=0)
    return sorted(found, key=lambda field: field.documents < _LEAST_FILLED * fullest)


def _field(name: str, counted: Json) -> DateField:
    dates = counted["dates"]
    days = min(dates["count"], int(dates["max"] - dates["min"]) // DAY_MILLISECONDS + 1)
    has_times = not all(_is_whole_days(dates[figure]) for figure in ("min", "max", "sum"))
    return DateField(name, counted["doc_count"], days, has_times)


def _is_whole_days(milliseconds: float) -> bool:
    """The sum of some millions of dates is rounded, on each shard and again in all."""
    return abs(math.remainder(milliseconds, DAY_MILLISECONDS)) <= _ROUNDING_STEPS * math.ulp(milliseconds)


def _preference(name: str) -> tuple[bool, int, int, str]:
    lower = name.lower()
    rank = next((n for n, pattern in enumerate(_BEGINNINGS) if re.search(pattern, lower)), len(_BEGINNINGS))
    return bool(re.search(_BOOKKEEPING, lower)), name.count("."), rank, name
