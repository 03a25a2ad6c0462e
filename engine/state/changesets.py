"""One step in the history of an editor's work."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ...mappings import Json
from ...mappings.corrections import Correction
from ...mappings.edits import Edit, TreeEdit, edit_from_json, edit_to_json

EDITS_VERSION = 1
"""Goes up when an earlier release would misread a stored changeset."""


@dataclass(frozen=True)
class Changeset:
    """Edits that were made together, and are undone together."""

    revision: int
    """Its place in the history, from 1."""
    uid: str
    """Stays the same when it is imported elsewhere."""
    time: str
    author: str
    note: str
    edits: tuple[Edit, ...]
    """Of an undo, those that it takes back or brings back."""
    undoes: int | None = None
    source: str = ""
    """Tells the changesets that came from one file."""
    is_undone: bool = False
    """As far as the changesets that were read with it tell."""

    @property
    def tree_edits(self) -> list[TreeEdit]:
        return [edit for edit in self.edits if not isinstance(edit, Correction)]

    @property
    def corrections(self) -> list[Correction]:
        return [edit for edit in self.edits if isinstance(edit, Correction)]

    @property
    def documents(self) -> set[str]:
        """The ids of those that it corrects."""
        return {correction.id for correction in self.corrections}

    @property
    def is_in_force(self) -> bool:
        """Whether its edits count. Those of an undo never do: they are another changeset's."""
        return not self.is_undone and self.undoes is None

    def to_json(self) -> Json:
        return vars(self) | {"edits": list(map(edit_to_json, self.edits))}

    @classmethod
    def from_json(cls, stored: Json) -> "Changeset":
        known: Json = {name: stored[name] for name in cls.__dataclass_fields__ if name in stored}
        known["edits"] = tuple(map(edit_from_json, stored["edits"]))
        return cls(**known)


@dataclass(frozen=True)
class EditCounts:
    """Of those in force."""

    tree_edits: int = 0
    corrections: int = 0

    @classmethod
    def of(cls, changesets: Iterable[Changeset]) -> "EditCounts":
        in_force = [one for one in changesets if one.is_in_force]
        return cls(
            sum(len(one.tree_edits) for one in in_force), sum(len(one.corrections) for one in in_force)
        )


def with_undos(changesets: Sequence[Changeset]) -> list[Changeset]:
    """Marks those that a later one of them undoes, unless that is undone too. They come oldest first."""
    undone: set[int | None] = set()
    for changeset in reversed(changesets):
        if changeset.revision not in undone:
            undone.add(changeset.undoes)
    return [replace(one, is_undone=one.revision in undone) for one in changesets]


def tree_edits_in_force(changesets: Iterable[Changeset]) -> tuple[TreeEdit, ...]:
    return tuple(edit for one in changesets if one.is_in_force for edit in one.tree_edits)
