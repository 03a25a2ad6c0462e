"""Carries out an editor's edits on the graph of concepts."""

import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress

from ...errors import InputError
from ...mappings import edits
from ...mappings.edits import TreeEdit
from ...mappings.limits import DESCRIPTION_CHARACTERS, LABEL_CHARACTERS, TREE_LEVELS
from .graph import ConceptGraph, ConceptNode, as_label


class GraphEditor:
    def __init__(self, graph: ConceptGraph) -> None:
        self.graph = graph
        self.edited: set[ConceptNode] = set()
        """The concepts that edits rest on."""
        self.applied: list[TreeEdit] = []
        self.twins: set[str] = set()
        """The names of siblings that a replay had to merge, since they would have had one path."""

    def replay(self, stored: Sequence[TreeEdit]) -> None:
        """An edit waits while it makes no sense: its concept may be in another tree, or have been undone."""
        for edit in stored:
            with suppress(InputError):
                self.apply(edit)
        if stored:  # A refit may have found a concept that an editor had added.
            self.twins = {node.label for node, _ in self.graph.twins([None, *self.graph])}
            self.graph.merge_twins([None, *self.graph])

    def apply(self, edit: TreeEdit) -> None:
        """Raises `InputError`, and leaves the graph as it is, if it cannot be done."""
        graph = self.graph
        match edit:
            case edits.Add():
                self._add(edit)
            case edits.Rename():
                self._node(edit.concept).label = checked_label(edit.label)
            case edits.Move():
                self._move(self._node(edit.concept), edit.parents)
            case edits.Merge():
                self._merge(self._node(edit.concept), self._node(edit.into))
            case edits.Drop(branch=True):
                self.edited.update(graph.drop_branch(self._node(edit.concept)))
            case edits.Drop():
                parents = (node := self._node(edit.concept)).parents
                graph.drop(node)
                graph.merge_twins(parents or [None])
            case edits.Restore():
                self._move(self._known(edit.concept), edit.parents)
            case edits.SetSynonyms():
                self._node(edit.concept).synonyms = list(map(checked_label, edit.synonyms))
            case edits.Describe():
                self._node(edit.concept).description = checked_description(edit.description)
            case edits.Pin():
                if not 0 <= edit.levels <= TREE_LEVELS:
                    raise InputError(f"From 0 to {TREE_LEVELS} levels can be pinned, not {edit.levels}.")
                graph.pinned_levels = edit.levels
        self.applied.append(edit)

    def _add(self, edit: edits.Add) -> None:
        label, synonyms = checked_label(edit.label), list(map(checked_label, edit.synonyms))
        description, parents = checked_description(edit.description), self._parents(edit.parents)
        if checked_label(edit.concept) != edit.concept or edit.concept in self.graph.by_id:
            raise InputError(
                f"{edit.concept!r} cannot be the id of {label!r}. Leave it out, and one is made."
            )
        node = self.graph.add(edit.concept, label, "heading" if edit.heading else "added")
        node.synonyms, node.description = synonyms, description
        self.graph.move(node, parents)

    def _move(self, node: ConceptNode, ids: Iterable[str]) -> None:
        parents = self._parents(ids)
        if inner := next((parent for parent in parents if node in parent.lineage()), None):
            raise InputError(f"{node.label!r} cannot go under {inner.label!r}, which is in its own branch.")
        self.graph.move(node, parents)

    def _merge(self, node: ConceptNode, into: ConceptNode) -> None:
        if node is into:
            raise InputError(f"{node.label!r} cannot be merged into itself.")
        self.graph.merge(node, into)
        into.synonyms.append(node.label)
        self.graph.merge_twins([into])

    def _parents(self, ids: Iterable[str]) -> list[ConceptNode]:
        """One that was merged stands for the concept that it went into."""
        return [self._known(id).successor or self._node(id) for id in ids]

    def _node(self, id: str) -> ConceptNode:
        if (node := self._known(id)).is_gone:
            fate = f"merged into {node.heir.label!r}" if node.is_merged and node.heir else "dropped"
            raise InputError(f"{node.label!r} was {fate}, so it cannot be edited. Restore it first.")
        return node

    def _known(self, id: str) -> ConceptNode:
        if not (node := self.graph.by_id.get(id)):
            raise InputError(f"No concept has the id {id!r}. Read the tree again.")
        self.edited.add(node)
        return node


def waiting(stored: Iterable[TreeEdit], editors: Iterable[GraphEditor]) -> list[TreeEdit]:
    """The edits that no language's tree could carry out."""
    applied = {edit for editor in editors for edit in editor.applied}
    return [edit for edit in stored if edit not in applied]


def checked_label(text: str) -> str:
    label = as_label(text)
    if all(unicodedata.category(character) == "Cf" for character in label):
        raise InputError("A name cannot be empty.")
    return _checked(label, LABEL_CHARACTERS, "A name")


def checked_description(text: str) -> str:
    return _checked(" ".join(text.split()), DESCRIPTION_CHARACTERS, "A description")


def _checked(text: str, most: int, what: str) -> str:
    if len(text) > most:
        raise InputError(f"{what} may have {most:,} characters, and {text[:30]!r}... has {len(text):,}.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in text):
        raise InputError(f"{what} cannot hold a control character, as {text!r} does.")
    return text
