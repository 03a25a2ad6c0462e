"""What an editor can do to the concept tree. Concepts go by their ids. The fields' names are stored."""

from dataclasses import asdict, dataclass
from typing import ClassVar, TypeVar, get_args

import msgspec

from ..errors import InputError
from . import Json
from .arguments import hold_tuples
from .corrections import Correction

T = TypeVar("T")


@dataclass(frozen=True)
class _Edit:
    op: ClassVar[str]

    def __post_init__(self) -> None:
        hold_tuples(self, *(name for name in ("parents", "synonyms") if hasattr(self, name)))

    def to_json(self) -> Json:
        return {"op": self.op} | asdict(self)


@dataclass(frozen=True)
class Add(_Edit):
    """A concept of the editor's own. Documents get it by its names, and by their meaning."""

    op = "add"

    label: str
    parents: tuple[str, ...] = ()
    synonyms: tuple[str, ...] = ()
    description: str = ""
    heading: bool = False
    """Whether it only groups others. It then has their documents and no more."""
    concept: str = ""
    """Its id. One is made if this is empty."""
    language: str = ""
    """Whose tree it goes in, if not the main language's."""


@dataclass(frozen=True)
class Rename(_Edit):
    op = "rename"

    concept: str
    label: str


@dataclass(frozen=True)
class Move(_Edit):
    op = "move"

    concept: str
    parents: tuple[str, ...] = ()
    """With none, it goes to the top."""


@dataclass(frozen=True)
class Merge(_Edit):
    """Its documents, children and names go to another."""

    op = "merge"

    concept: str
    into: str


@dataclass(frozen=True)
class Drop(_Edit):
    """Its documents stay with its parent."""

    op = "drop"

    concept: str
    branch: bool = True
    """Or else its children move up."""


@dataclass(frozen=True)
class Restore(_Edit):
    """Brings back a concept that was dropped or merged."""

    op = "restore"

    concept: str
    parents: tuple[str, ...] = ()


@dataclass(frozen=True)
class SetSynonyms(_Edit):
    op = "synonyms"

    concept: str
    synonyms: tuple[str, ...]


@dataclass(frozen=True)
class Describe(_Edit):
    op = "describe"

    concept: str
    description: str


@dataclass(frozen=True)
class Pin(_Edit):
    """No refit adds a concept to so many levels from the top, or takes one away."""

    op = "pin"

    levels: int


TreeEdit = Add | Rename | Move | Merge | Drop | Restore | SetSynonyms | Describe | Pin
Edit = TreeEdit | Correction

_TREE_EDITS: dict[str, type[TreeEdit]] = {kind.op: kind for kind in get_args(TreeEdit)}
_CORRECT = "correct"


def named_ids(edit: TreeEdit) -> list[str]:
    """The ids in an edit, that of its own concept first."""
    match edit:
        case Pin():
            return []
        case Add() | Move() | Restore():
            return [edit.concept, *edit.parents]
        case Merge():
            return [edit.concept, edit.into]
    return [edit.concept]


def edit_to_json(edit: Edit) -> Json:
    return {"op": _CORRECT} | edit.to_json()


def edit_from_json(given: Json) -> Edit:
    """Raises `InputError` unless it is an edit."""
    if isinstance(given, dict) and given.get("op") == _CORRECT:
        return _converted(given, Correction)
    return tree_edit_from_json(given)


def tree_edit_from_json(given: Json) -> TreeEdit:
    """Raises `InputError` unless it is an edit of the tree."""
    op = given.get("op") if isinstance(given, dict) else None
    if not isinstance(op, str) or op not in _TREE_EDITS:
        raise InputError(f"An edit is an object whose 'op' is one of {', '.join(_TREE_EDITS)}.")
    if unknown := given.keys() - {"op", *_TREE_EDITS[op].__dataclass_fields__}:
        raise InputError(f"The edit '{op}' has no field {min(unknown)!r}.")
    return _converted(given, _TREE_EDITS[op])


def _converted(given: Json, kind: type[T]) -> T:
    try:
        return msgspec.convert(given, kind)
    except msgspec.ValidationError as error:
        raise InputError(f"The edit '{given['op']}' is not valid: {error}.") from None
