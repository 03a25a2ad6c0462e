"""Tries edits on the tree before they are stored, and says in words what each does."""

import hashlib
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from ...errors import InputError
from ...mappings import edits
from ...mappings.edits import TreeEdit, named_ids
from ...mappings.limits import TREE_LEVELS
from ..concepts.editing import GraphEditor
from ..concepts.graph import ConceptGraph, ConceptNode, as_label

ADDED_PREFIX = "added-"
_ID_CHARACTERS = 10


class InvalidEdit(InputError):
    def __init__(self, message: str, position: int) -> None:
        super().__init__(message)
        self.position = position
        """That of the edit in its list."""


def new_ids(label: str, language: str, taken: Container[str]) -> Iterator[str]:
    """Free ones. The same file gives a concept the same id in staging and in production."""
    id = f"{language} {label}"
    while True:
        id = ADDED_PREFIX + hashlib.sha256(repr(id).encode()).hexdigest()[:_ID_CHARACTERS]
        if id not in taken:
            yield id


def tried(editors: Mapping[str, GraphEditor], given: Sequence[TreeEdit]) -> list[tuple[TreeEdit, str]]:
    """Each edit as it is to be stored, and its words. `editors` has one a language, the main one first."""
    done: list[tuple[TreeEdit, str]] = []
    last_edit: dict[ConceptNode, int] = {}
    for position, edit in enumerate(given):
        try:
            edit = _completed(edit, editors) if isinstance(edit, edits.Add) else edit
            concerned = _concerned(edit, editors)
            done.append((edit, _in_words(edit, concerned[0].graph)))
            for editor in concerned:
                editor.apply(edit)
                if isinstance(edit, edits.Add | edits.Rename | edits.Move | edits.Restore):
                    last_edit[editor.graph.by_id[edit.concept]] = position
        except InputError as error:
            raise InvalidEdit(str(error), position) from None
    for editor in editors.values():
        _check_shape(editor.graph, last_edit)
    return done


def _completed(edit: edits.Add, editors: Mapping[str, GraphEditor]) -> edits.Add:
    beside = [code for code, editor in editors.items() if editor.graph.by_id.keys() & edit.parents]
    language = edit.language or next(iter(beside or editors))
    if language not in editors:
        raise InputError(f"Only {', '.join(editors)} have a tree, and {language!r} has none.")
    id = edit.concept or next(new_ids(as_label(edit.label), language, editors[language].graph.by_id))
    return replace(edit, concept=id, language=language)


def _concerned(edit: TreeEdit, editors: Mapping[str, GraphEditor]) -> list[GraphEditor]:
    if isinstance(edit, edits.Add):
        return [editors[edit.language]]
    named = set(named_ids(edit))
    having = [editor for editor in editors.values() if named <= editor.graph.by_id.keys()]
    if not having and all(any(id in one.graph.by_id for one in editors.values()) for id in named):
        raise InputError("Each language has a tree of its own, and a concept cannot go from one to another.")
    return having or sorted(editors.values(), key=lambda one: -len(named & one.graph.by_id.keys()))[:1]


def _check_shape(graph: ConceptGraph, last_edit: Mapping[ConceptNode, int]) -> None:
    """Only once all are done: two names may be swapped, one edit after the other."""
    for twins in graph.twins([None, *graph]):
        if positions := [last_edit[node] for node in twins if node in last_edit]:
            raise InvalidEdit(
                f"Two concepts {_place(node.label for node in twins[0].parents[:1])} would be called "
                f"{twins[0].label!r}. Rename one, or merge them.",
                max(positions),
            )
    level = dict.fromkeys(graph.tops, -1)
    seen = set(level)
    for _ in range(TREE_LEVELS):
        level = {
            child: max(position, last_edit.get(node, -1), last_edit.get(child, -1))
            for node, position in level.items()
            for child in node.children
            if child not in seen
        }
        seen.update(level)
    if (position := max(level.values(), default=-1)) >= 0:
        raise InvalidEdit(f"A tree may have {TREE_LEVELS} levels, and this would make more.", position)


def _in_words(edit: TreeEdit, graph: ConceptGraph) -> str:
    def label(id: str) -> str:
        return graph.by_id[id].label if id in graph.by_id else id

    if isinstance(edit, edits.Pin):
        return {0: "Pin no level", 1: "Pin the top level"}.get(
            edit.levels, f"Pin the top {edit.levels} levels"
        )
    name = repr(label(edit.concept))
    match edit:
        case edits.Add():
            return f"Add {'the heading ' * edit.heading}{edit.label!r} {_place(map(label, edit.parents))}"
        case edits.Rename():
            return f"Rename {name} to {edit.label!r}"
        case edits.Move():
            return f"Move {name} {_place(map(label, edit.parents), 'to')}"
        case edits.Merge():
            return f"Merge {name} into {label(edit.into)!r}"
        case edits.Restore():
            return f"Restore {name} {_place(map(label, edit.parents))}"
        case edits.SetSynonyms():
            return f"Set the synonyms of {name} to {', '.join(map(repr, edit.synonyms)) or 'none'}"
        case edits.Describe():
            return f"Describe {name}" if edit.description else f"Clear the description of {name}"
        case edits.Drop():
            below = len(graph.by_id[edit.concept].branch()) - 1 if edit.concept in graph.by_id else 0
            rest = f" and {below} below it" if edit.branch else ", and move its children up"
            return f"Drop {name}{rest if below else ''}"


def _place(parents: Iterable[str], preposition: str = "at") -> str:
    names = " and ".join(map(repr, parents))
    return f"under {names}" if names else f"{preposition} the top"
