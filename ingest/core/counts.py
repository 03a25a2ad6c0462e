"""Tables of counts by term. A term is a 63-bit hash, so that counting never touches a string."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from .arrays import Array, Groups, find, lookup
from .layout import ARRAY, by_name, record

DOCUMENTS = "documents"


@dataclass(frozen=True)
class CountTable:
    """Whole-number columns over sorted, distinct keys. To be pruned, it needs a `documents` column."""

    keys: Array
    columns: Mapping[str, Array]

    @classmethod
    def of(cls, keys: Array, columns: Mapping[str, Array]) -> "CountTable":
        """Adds up the rows that share a key."""
        groups = Groups(keys)
        return cls(groups.keys, {name: groups.sum(column) for name, column in columns.items()})

    @classmethod
    def total(cls, tables: Iterable["CountTable"]) -> "CountTable":
        """The sum of one or more tables that have the same columns."""
        tables = list(tables)
        columns = {name: np.concatenate([table[name] for table in tables]) for name in tables[0].columns}
        return cls.of(np.concatenate([table.keys for table in tables]), columns)

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, column: str) -> Array:
        return self.columns[column]

    def where(self, rows: Array) -> "CountTable":
        return CountTable(self.keys[rows], {name: column[rows] for name, column in self.columns.items()})

    def at(self, keys: Array, *columns: str) -> dict[str, Array]:
        """The named columns, or else all, at these keys, with 0 for a key that is not in the table."""
        rows = find(self.keys, keys)
        return {name: lookup(self[name], rows) for name in columns or self.columns}

    def pruned(self, least: int, most_rows: int) -> "CountTable":
        """Rows in at least `least` documents, raising that bar until no more than `most_rows` are left."""
        documents = self[DOCUMENTS]
        if len(self) > most_rows:
            least = max(least, int(np.partition(documents, -most_rows - 1)[-most_rows - 1]) + 1)
        return self.where(documents >= least)


COUNT_TABLE = record(CountTable, keys=("keys", ARRAY), columns=("columns", by_name(ARRAY)))
