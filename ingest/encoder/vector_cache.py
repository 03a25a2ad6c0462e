"""Keeps the vectors that were made, so that no pass, worker or later command encodes a text again."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress

from ..resources import vectors_folder

MOST_VECTORS = 1_000_000

_WAIT_SECONDS = 60


class VectorCache:
    """One file for each model, which only its owner can read. It holds hashes of texts, and no text.

    The oldest vectors make room for new ones. A file that cannot be used only means encoding again.
    """

    def __init__(self, checksum: str) -> None:
        self.file = vectors_folder() / f"{checksum}.sqlite"

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        with suppress(OSError, sqlite3.Error), self._opened() as database:
            found = (
                database.execute("SELECT key, vector FROM vectors WHERE key = ?", (key,)) for key in keys
            )
            return dict(row for rows in found for row in rows)
        return {}

    def put(self, vectors: Mapping[bytes, bytes]) -> None:
        with suppress(OSError, sqlite3.Error), self._opened() as database:
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", vectors.items())
            database.execute(
                "DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?", (MOST_VECTORS,)
            )

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        self.file.parent.mkdir(0o700, parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.file, _WAIT_SECONDS)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
            yield database
