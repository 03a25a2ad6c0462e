"""Exporting the tree to a file, and making the tree as a file says."""

import re
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from ...engine.state.changesets import tree_edits_in_force
from ...engine.state.chunks import digest
from ...engine.state.edit_log import conflict
from ...errors import EditConflict, InputError
from ...mappings.settings import Entry
from ...progress import SILENT, Progress
from ..readers.curation import SKOS
from ..readers.files import File, StrPath
from .checking import ADDED_PREFIX, InvalidEdit
from .editor import Applied, Editor
from .listing import Listed, Listing, edits_towards
from .outline import Outline
from .yaml_file import outline_as_yaml, read_yaml

_EXPORTED_AT = re.compile(r"([0-9]{1,9})-(\w+)")
_WAY_OUT = (
    "Export it again and repeat your changes, or delete the file's 'exported_at' line to overwrite that."
)


def export_tree(editor: Editor) -> str:
    """The outline, as YAML."""
    fingerprint = editor.drafts().fingerprint()
    outline = editor.outline()
    return outline_as_yaml(outline, f"{outline.revision}-{fingerprint}")


def apply_tree(
    editor: Editor, path: StrPath, *, dry_run: bool = False, author: str = "", progress: Progress = SILENT
) -> Applied:
    """Makes the tree as a file in YAML or SKOS has it. A fault names its line, and nothing is changed."""
    file, outline = File(Path(path), progress), editor.outline()
    listing = _read_skos(file, outline) if file.suffix in SKOS else read_yaml(file)
    source = digest(repr((author, str(file.path.resolve()))).encode())
    try:
        edits = edits_towards(outline, listing)
    except InputError:
        _check_current(editor, file, listing, source)
        raise
    if edits:
        _check_current(editor, file, listing, source)
    try:
        if dry_run:
            preview = editor.preview(list(edits))
            return Applied(outline.revision, preview.changes, None, preview.left_out)
        return editor.apply(list(edits), outline.revision, author, source=source, progress=progress)
    except InvalidEdit as error:
        raise InputError(f"{list(edits.values())[error.position]}: {error}") from None


def _check_current(editor: Editor, file: File, listing: Listing, source: str) -> None:
    """A file would take back whatever it has not seen. What the same file did before is its own to change."""
    if not listing.exported_at:
        return
    stamp = _EXPORTED_AT.fullmatch(listing.exported_at)
    if not stamp or stamp[2] != editor.drafts().fingerprint():
        raise EditConflict(
            f"A refit, a block, an alias or a thesaurus has changed the tree since {file} was exported, or "
            f"it is another index's. Nothing was changed. {_WAY_OUT}"
        )
    now, then = (
        [one for one in editor.log.tree_changesets(revision) if one.source != source]
        for revision in (None, int(stamp[1]))
    )
    if tree_edits_in_force(now) != tree_edits_in_force(then):
        raise conflict(now[-1], _WAY_OUT)


def _entries(file: File, languages: list[str]) -> tuple[str, tuple[Entry, ...]]:
    """Those of the first language that the file has labels in."""
    from ..readers.skos import read_skos

    for language in languages[:-1]:
        with suppress(InputError):
            return language, read_skos(file, language)
    return languages[-1], read_skos(file, languages[-1])


def _read_skos(file: File, outline: Outline) -> Listing:
    """SKOS says nothing of pins, nor of the state that it was exported from."""
    known = {concept.id for _, concept in outline.walk()} | {concept.id for concept in outline.dropped}
    language, entries = _entries(file, outline.languages)

    def as_listed(entry: Entry) -> Listed:
        id = entry.id if entry.id in known or entry.id.startswith(ADDED_PREFIX) else ""
        heading = entry.kind == "heading" if entry.id in known or entry.kind != "thesaurus" else None
        return Listed(
            f"{file}, {entry.label!r}",
            entry.label,
            id,
            language,
            list(entry.synonyms),
            entry.description,
            heading,
        )

    listed = {entry: as_listed(entry) for entry in entries}
    named = {entry.label: listed[entry] for entry in entries} | {entry.id: listed[entry] for entry in entries}
    for entry in entries:
        listed[entry].parents = [named[name] for name in entry.broader]
    try:
        concepts = list(TopologicalSorter({one: one.parents for one in listed.values()}).static_order())
    except CycleError as error:
        raise InputError(f"{error.args[1][0].place}: it is broader than itself. Take out one link.") from None
    current = {concept.id: (parent, concept) for parent, concept in outline.walk()}
    by_id = {one.id: one for one in concepts}
    for entry in entries:
        for parent, one in (current[id] for id in entry.merged if id in current and id not in by_id):
            parents = [by_id[parent.id]] if parent and parent.id in by_id else []
            concepts.append(
                Listed(
                    listed[entry].place,
                    one.label,
                    one.id,
                    "",
                    one.synonyms,
                    one.description,
                    None,
                    entry.id,
                    parents,
                )
            )
    return Listing(str(file), concepts, language=language)
