"""The rows of a Parquet file."""

import math
from collections.abc import Iterator
from datetime import date, time
from decimal import Decimal
from importlib.util import find_spec
from typing import Any

from ...errors import InputError
from ...mappings import Json
from ...mappings.limits import DOCUMENT_CHARACTERS
from .files import TOO_LONG, File

_BATCH_ROWS = 256
_PANDAS_INDEX = "__index_level_"


def parquet_rows(file: File) -> Iterator[tuple[str, Json]]:
    """Each row's place, and its values as JSON would hold them."""
    if not find_spec("pyarrow"):
        raise InputError(f"{file}: Parquet needs pyarrow. Install it: pip install 'aboutness[parquet]'")
    from pyarrow import BufferReader, parquet

    binary: set[str] = set()
    with file.explaining("Parquet file", "Export it again."):
        table = parquet.ParquetFile(file.path if file.is_seekable else BufferReader(file.content()))
        columns = [name for name in table.schema_arrow.names if not name.startswith(_PANDAS_INDEX)]
        batches = table.iter_batches(_BATCH_ROWS, columns=columns, use_threads=False)
        rows = (row for batch in batches for row in batch.to_pylist(maps_as_pydicts="lossy"))
        for number, row in enumerate(rows, 1):
            place = f"{file}, row {number}"
            if any(isinstance(value, str) and len(value) > DOCUMENT_CHARACTERS for value in row.values()):
                raise InputError(f"{place}: {TOO_LONG}")
            source = {}
            for name, value in row.items():
                try:
                    source[name] = _as_json(value)
                except UnicodeDecodeError:
                    binary.add(name)
            yield place, {name: value for name, value in source.items() if value is not None}
    if binary:
        file.progress.note(f"{file}: left out binary values in {', '.join(sorted(binary))}.")


def _as_json(value: Any) -> Any:
    match value:
        case None | bool() | str():
            return value
        case int():
            return value if value.bit_length() < 64 else str(value)
        case float() | Decimal():
            return float(value) if math.isfinite(value) else None
        case bytes():  # Older writers store text with no mark that it is text.
            return value.decode()
        case date() | time():
            return value.isoformat()
        case list() | tuple():
            return [_as_json(item) for item in value]
        case dict():
            return {str(key): _as_json(item) for key, item in value.items()}
    return str(value)
