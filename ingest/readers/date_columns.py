"""Respells the dates of a stream of records as ISO 8601, never guessing which number is the month."""

import pickle
import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain
from tempfile import TemporaryFile
from typing import Any

from ...mappings.document import values_at
from ...progress import Progress
from .dates import ORDERS, DateOrder, from_serial, is_day_name, readings
from .files import Cases
from .records import Record

Identified = tuple[str, Record]

_ORDER_NAMES = {"dmy": "day first", "mdy": "month first"}
# A number, a year or a month is left to the engine.
_LEFT_ALONE = re.compile(r"\s*|\d+(\.\d+)?|\d{4}-\d\d")
# No country writes the month first with dots.
_DOTTED = re.compile(r"\s*\d+\.")


class _Column:
    def __init__(self, name: str, given: DateOrder | None) -> None:
        self.name = name
        self.given: DateOrder | None = given
        self.takes_serials = is_day_name(name)
        self.possible: set[DateOrder] = set(ORDERS)
        """The orders that fit every date so far."""
        self.ambiguous: tuple[str, str] | None = None
        """The place and text of the first date that could be read either way."""
        self.undecided = 0
        self.example = ""
        self.unread = Cases(f"its {name} cannot be read as a date. It is kept as written, and gives no date.")

    @property
    def order(self) -> DateOrder | None:
        return self.given or (min(self.possible) if len(self.possible) == 1 else None)

    @property
    def is_waiting(self) -> bool:
        return bool(self.ambiguous and self.possible and not self.order)

    def observe(self, record: Record) -> None:
        for value in values_at(record.source, self.name):
            if isinstance(value, str) and (found := readings(value))["dmy"] != found["mdy"]:
                is_dotted = found["dmy"] and _DOTTED.match(value)
                self.possible &= {"dmy"} if is_dotted else {order for order in ORDERS if found[order]}
                if all(found.values()) and not self.ambiguous:
                    self.ambiguous = record.place, value

    def respelled(self, value: Any, place: str) -> Any:
        date = from_serial(value) if self.takes_serials else None
        if not date and isinstance(value, str) and not _LEFT_ALONE.fullmatch(value):
            found = readings(value)
            dates = ({found[self.order]} if self.order else set(found.values())) - {None}
            if not dates:
                self.unread.add(place)
            self.undecided += len(dates) > 1
            date = dates.pop() if len(dates) == 1 else None
        if date and date != value and not self.example:
            self.example = f"{value} is stored as {date}"
        return date or value

    def report(self, progress: Progress) -> None:
        if self.example:
            order = f", {_ORDER_NAMES[self.order]}" if self.ambiguous and self.order else ""
            progress.note(f"Read {self.name} as dates{order}: {self.example}.")
        if self.ambiguous and not self.order:
            place, text = self.ambiguous
            reason = (
                "no other date shows which is meant" if self.possible else "the others come in both orders"
            )
            progress.note(
                f"{place}: day and month are ambiguous in the {self.name} {text}, and {reason}. "
                f"Such dates ({self.undecided:,}) are kept as written, and give no date. To read them, load "
                "again with --replace and --date-order dmy (day first) or mdy (month first)."
            )
        self.unread.report(progress)


class DateColumns:
    """The date fields of one load. Dates that can be read only one way show the order of the others."""

    def __init__(self, names: Iterable[str], order: DateOrder | None) -> None:
        self.columns = {name: _Column(name, order) for name in names}
        self._paths = {path for name in self.columns for path in accumulate(name.split("."), "{}.{}".format)}

    def respelled(self, sample: list[Identified], rest: Iterable[Identified]) -> Iterator[Identified]:
        for _, record in sample:
            self._observe(record)
        for id, record in self._once_decided(chain(sample, rest)):
            yield id, record._replace(source=self._within("", record.source, record.place))

    def report(self, progress: Progress) -> None:
        for column in self.columns.values():
            column.report(progress)

    def _observe(self, record: Record) -> bool:
        """Whether some field's order is needed and not yet known."""
        for column in self.columns.values():
            column.observe(record)
        return any(column.is_waiting for column in self.columns.values())

    def _once_decided(self, records: Iterator[Identified]) -> Iterator[Identified]:
        """A sorted file may not reach the 13th of a month for long. Until it does, records wait on disk."""
        for first in records:
            if not self._observe(first[1]):
                yield first
                continue
            with TemporaryFile() as waiting:
                count = 0
                for entry in chain([first], records):
                    pickle.dump(entry, waiting)
                    count += 1
                    if not self._observe(entry[1]):
                        break
                waiting.seek(0)
                yield from (pickle.load(waiting) for _ in range(count))

    def _within(self, path: str, value: Any, place: str) -> Any:
        if path and path not in self._paths:
            return value
        if isinstance(value, list | tuple):
            return [self._within(path, item, place) for item in value]
        if isinstance(value, dict):
            return {key: self._within(f"{path}.{key}" if path else key, value[key], place) for key in value}
        return self.columns[path].respelled(value, place) if path in self.columns else value
