"""What exports of an index add to a document: metadata, and in Kibana's tables a column a subfield."""

from collections.abc import Collection

from ...mappings import Json

# An engine refuses a document that has one of these as a field.
METADATA = frozenset("_id _ignored _index _primary_term _routing _score _seq_no _type _version".split())
_KEYWORD, _SOURCE = ".keyword", "_source"
_NO_VALUE = "-", "(empty)"


def is_export(columns: Collection[str]) -> bool:
    """`_id` alone may be anyone's."""
    return any(name in METADATA - {"_id"} or name.endswith(_KEYWORD) for name in columns)


def exported_fields(columns: Collection[str]) -> dict[str, str]:
    """The field that each column holds. `title.keyword` and `title.raw` are copies of `title`."""
    names = {column: column.removeprefix(_SOURCE + ".") for column in columns}
    present = set(names.values())
    # A cell holds no object, so a name under that of another column is a subfield.
    return {
        column: parent if (parent := name.rpartition(".")[0]) in present else name.removesuffix(_KEYWORD)
        for column, name in sorted(names.items(), key=lambda pair: pair[1].count("."))
    }


def exported_row(row: Json, fields: dict[str, str]) -> Json:
    """The document that a row was made from."""
    source: Json = {}
    for column, name in fields.items():
        if column in row and row[column] not in _NO_VALUE:
            source.setdefault(name, row[column])
    return source
