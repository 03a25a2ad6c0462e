"""A SKOS file as a listing. It says nothing of pins, nor of the state that it was exported from."""

from collections.abc import Iterator
from contextlib import suppress

from ...errors import InputError
from ...mappings.settings import Entry
from ..readers.files import File
from .checking import ADDED_PREFIX
from .listing import Listed, Listing, parents_first
from .outline import Outline


def read_skos_listing(file: File, outline: Outline) -> Listing:
    """It is about the first of the outline's languages that it has labels in."""
    known = {concept.id for _, concept in outline.walk()} | {concept.id for concept in outline.dropped}
    language, entries = _entries(file, outline.languages)

    def as_listed(entry: Entry) -> Listed:
        id = entry.id if entry.id in known or entry.id.startswith(ADDED_PREFIX) else ""
        heading = entry.kind == "heading" if entry.id in known or entry.kind != "thesaurus" else None
        place = f"{file}, {entry.label!r}"
        return Listed(place, entry.label, id, language, list(entry.synonyms), entry.description, heading)

    listed = {entry: as_listed(entry) for entry in entries}
    named = {entry.label: listed[entry] for entry in entries} | {entry.id: listed[entry] for entry in entries}
    for entry in entries:
        listed[entry].parents = [named[name] for name in entry.broader]
    concepts = parents_first(list(listed.values()))
    return Listing(str(file), [*concepts, *_still_to_merge(listed, outline)], language=language)


def _entries(file: File, languages: list[str]) -> tuple[str, tuple[Entry, ...]]:
    from ..readers.skos import read_skos

    for language in languages[:-1]:
        with suppress(InputError):
            return language, read_skos(file, language, parents_by_id=True)
    return languages[-1], read_skos(file, languages[-1], parents_by_id=True)


def _still_to_merge(listed: dict[Entry, Listed], outline: Outline) -> Iterator[Listed]:
    """The concepts that were merged where the file was exported, and stand on their own here."""
    targets = {id: target for entry, target in listed.items() for id in entry.merged}
    by_id = {one.id: one for one in listed.values()}
    for parent, one in outline.walk():
        if one.id in targets and one.id not in by_id:
            target, parents = targets[one.id], [by_id[parent.id]] if parent and parent.id in by_id else []
            details = one.language, one.synonyms, one.description
            by_id[one.id] = Listed(
                target.place, one.label, one.id, *details, None, target.id or target.label, parents
            )
            yield by_id[one.id]
