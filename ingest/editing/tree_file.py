"""Exporting the tree to a file, and making the tree as a file says."""

import re
from pathlib import Path

from ...engine.state.changesets import tree_edits_in_force, with_undos
from ...engine.state.chunks import digest
from ...engine.state.edit_log import conflict
from ...errors import EditConflict, InputError
from ...progress import SILENT, Progress
from ..readers.curation import SKOS
from ..readers.files import File, StrPath
from .checking import InvalidEdit
from .editor import Applied, Editor
from .listing import Listing, edits_towards
from .skos_file import read_skos_listing
from .yaml_file import outline_as_yaml, read_yaml

_EXPORTED_AT = re.compile(r"([0-9]{1,9})-(\w+)")
_WAY_OUT = (
    "Export the tree to another file and repeat your changes there, or delete the 'exported_at' line to "
    "overwrite that."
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
    listing = read_skos_listing(file, outline) if file.suffix in SKOS else read_yaml(file)
    source = digest(repr((author, str(file.path.resolve()))).encode())
    try:
        edits = edits_towards(outline, listing)
    except InputError:
        _check_current(editor, file, listing, author, source)
        raise
    if edits:
        _check_current(editor, file, listing, author, source)
    try:
        if dry_run:
            preview = editor.preview(list(edits))
            return Applied(outline.revision, preview.changes, None, preview.left_out)
        return editor.apply(list(edits), outline.revision, author, source=source, progress=progress)
    except InvalidEdit as error:
        raise InputError(f"{list(edits.values())[error.position]}: {error}") from None


def _check_current(editor: Editor, file: File, listing: Listing, author: str, source: str) -> None:
    """A file would take back whatever it has not seen. What the same file did before is its own to change."""
    if not listing.exported_at:
        return
    stamp = _EXPORTED_AT.fullmatch(listing.exported_at)
    if not stamp or stamp[2] != editor.drafts().fingerprint():
        raise EditConflict(
            f"A refit, a block, an alias or a thesaurus has changed the tree since {file} was exported, or "
            f"it is another index's. Nothing was changed. {_WAY_OUT}"
        )
    seen, changesets = int(stamp[1]), editor.log.tree_changesets()
    now = [one for one in changesets if one.source != source]
    then = with_undos([one for one in now if one.revision <= seen])
    if tree_edits_in_force(now) != tree_edits_in_force(then):
        raise conflict(now[-1], _WAY_OUT)
    # An undo has the source of what it takes back.
    for one in changesets:
        if one.source == source and one.revision > seen and one.author != author and not one.is_undone:
            raise conflict(one, _WAY_OUT)
