"""What exports of an index add to a document: metadata, and in Kibana's tables a column a subfield."""

from collections.abc import Collection

from ...mappings import Json

# An engine refuses a document that has one of these as a field.
METADATA = frozenset("_id _ignored _index _primary_term _routing _score _seq_no _type _version".split())
_KEYWORD, _SOURCE = ".keyword", "_source."
_NO_VALUE = "-", "(empty)"


def is_export(columns: Collection[str]) -> bool:
    """`_id` alone may be anyone's."""
    return any(name in METADATA - {"_id"} or name.endswith(_KEYWORD) for name in columns)


def exported_row(row: Json) -> Json:
    """The document that a row was made from. `title.keyword` is a copy of `title`, or stands for it."""
    values = {name.removeprefix(_SOURCE): cell for name, cell in row.items() if cell not in _NO_VALUE}
    source = {name: cell for name, cell in values.items() if not name.endswith(_KEYWORD)}
    for name, cell in values.items():
        source.setdefault(name.removesuffix(_KEYWORD), cell)
    return source
