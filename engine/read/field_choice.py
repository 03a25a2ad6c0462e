"""Choosing the fields to read, from an index's mapping and a few of its documents."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...errors import InputError
from ...mappings.fields import MappedFields
from ...mappings.settings import Settings
from ...progress import SILENT, Progress
from ..connection import Engine
from .pager import Pager, RawHit
from .seq_ranges import SeqRange
from .shards import Index, Shard

_OTHER_FIELDS = (
    "The earlier settings are kept. "
    "Change them with --text-field, or with --title-field, --label-field, --learn-from or --language-field, "
    "which also take `none`."
)
_SAMPLED_RANGES, _SAMPLED_DOCUMENTS = 8, 25


def sample_hits(engine: Engine, ranges: Sequence[SeqRange]) -> Iterator[tuple[Shard, RawHit]]:
    """The first few documents of the last few ranges."""
    for seq_range in ranges[-_SAMPLED_RANGES:]:
        few = replace(seq_range.shard, window=min(seq_range.shard.window, _SAMPLED_DOCUMENTS))
        yield from (
            (seq_range.shard, hit) for hit in next(Pager(engine).pages(replace(seq_range, shard=few)), ())
        )


def choose_settings(
    name: str,
    indices: Iterable[Index],
    hits: Iterable[RawHit],
    stored: Settings | None,
    overrides: Mapping[str, Any],
    progress: Progress = SILENT,
    *,
    is_inherited: bool = False,
) -> Settings:
    """The stored settings with the overrides applied, and with fields chosen if none are named.

    If they are inherited and this index has none of their text fields, its own are chosen.
    """
    settings = (stored or Settings()).changed(**overrides)
    fields = MappedFields(
        name, (index.mapping for index in indices), [hit.source for hit in hits if hit.source]
    )
    inherited_texts = settings.text_fields if is_inherited and "text_fields" not in overrides else ()
    if is_text_gone := bool(inherited_texts) and not any(map(fields.has, inherited_texts)):
        settings = settings.changed(title_field=overrides.get("title_field"), text_fields=())
    if is_text_gone or (stored is None and not settings.text_fields):
        settings = fields.choose(settings, title_given="title_field" in overrides)
        title = f"the title from '{settings.title_field}'" if settings.title_field else "no title"
        texts = ", ".join(f"'{field}'" for field in settings.text_fields)
        progress.note(
            f"Reading {title} and {f'the text from {texts}' if texts else 'no other text'}. "
            "Use --title-field and --text-field to choose others."
        )
    if is_inherited:
        try:
            fields.check(settings)
        except InputError as error:
            raise InputError(f"{error} {_OTHER_FIELDS}") from None
    elif settings != stored:
        fields.check(settings)
    return settings
