"""An undo must do what it says, and nothing else."""

from dataclasses import replace

from ...engine.state.changesets import Changeset, tree_edits_in_force, with_undos
from ...errors import InputError
from ...mappings.edits import Edit
from ..concepts.editing import waiting
from .drafts import Drafts


def check_undo(drafts: Drafts, now: list[Changeset], undone: Changeset) -> None:
    """`now` are the tree's changesets. Raises `InputError` if the others do not allow taking this back."""
    then = with_undos([*now, replace(undone, revision=now[-1].revision + 1, undoes=undone.revision)])
    (waiting_now, twins_now), (waiting_then, twins_then) = (_faults(drafts, one) for one in (now, then))
    stranded = waiting_then - waiting_now
    for before, changeset in reversed(list(zip(now, then, strict=False))):
        if not changeset.is_in_force:
            continue
        if before.is_in_force and stranded & set(changeset.edits):
            raise InputError(
                f"Revision {changeset.revision} rests on revision {undone.revision}. Undo that first, or "
                "edit the tree as it is."
            )
        if stranded >= set(changeset.edits):
            raise InputError(
                f"Revision {changeset.revision} would do nothing now: the tree lacks what it rests on. "
                "Bring that back first, or edit the tree as it is."
            )
    if twins := twins_then - twins_now:
        raise InputError(
            f"That would merge two concepts, since both would be called {min(twins)!r}. Rename one first."
        )


def _faults(drafts: Drafts, changesets: list[Changeset]) -> tuple[set[Edit], set[str]]:
    """The edits that cannot be carried out, and the names that two siblings have."""
    editors = drafts.editors(edits := tree_edits_in_force(changesets)).values()
    return set(waiting(edits, editors)), {name for editor in editors for name in editor.twins}
