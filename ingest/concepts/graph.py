"""Concepts in a form that can be changed. Blocks, aliases, thesauri and edits all act on it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ...mappings.concepts import ConceptKind

_LIKE_SEPARATOR = re.compile(r"(?<!\S)>(?!\S)")


@dataclass(eq=False)
class ConceptNode:
    number: int
    id: str
    label: str
    kind: ConceptKind
    key: int = -1
    """Of its term, as aliases leave it. A concept that an editor added has none."""
    documents: int = 0
    synonyms: list[str] = field(default_factory=list)
    description: str = ""
    parents: list["ConceptNode"] = field(default_factory=list)
    children: dict["ConceptNode", None] = field(default_factory=dict)
    is_gone: bool = False
    is_merged: bool = False
    heir: "ConceptNode | None" = None
    """Where its documents went, once it is gone."""

    @property
    def holder(self) -> "ConceptNode | None":
        """The concept that has its documents now."""
        node = self
        while node and node.is_gone:
            node = node.heir
        return node

    @property
    def successor(self) -> "ConceptNode | None":
        """Itself, or the concept that it was merged into, unless that was dropped."""
        node = self
        while node.is_merged and node.heir:
            node = node.heir
        return None if node.is_gone else node

    @property
    def alternatives(self) -> list[str]:
        return [synonym for synonym in dict.fromkeys(self.synonyms) if synonym != self.label]

    def lineage(self) -> dict["ConceptNode", None]:
        """Itself and its ancestors, nearest first."""
        return _reached(self, upwards=True)

    def branch(self) -> dict["ConceptNode", None]:
        """Itself and its descendants, nearest first."""
        return _reached(self, upwards=False)


class ConceptGraph:
    """A concept can have several parents. One that is gone keeps its number, so that it can come back."""

    def __init__(self) -> None:
        self.nodes: list[ConceptNode] = []
        self.by_id: dict[str, ConceptNode] = {}
        """Also by the id that it had before a thesaurus gave it one."""
        self.tops: dict[ConceptNode, None] = {}
        self.pinned_levels = 0

    def __iter__(self) -> Iterator[ConceptNode]:
        return (node for node in self.nodes if not node.is_gone)

    def add(self, id: str, label: str, kind: ConceptKind, key: int = -1) -> ConceptNode:
        """At the top."""
        self.nodes.append(node := ConceptNode(len(self.nodes), id, as_label(label), kind, key))
        self.by_id.setdefault(id, node)
        self.tops[node] = None
        return node

    def identify(self, node: ConceptNode, id: str) -> None:
        node.id, self.by_id[id] = id, node

    def below(self, parent: ConceptNode | None) -> dict[ConceptNode, None]:
        return parent.children if parent else self.tops

    def move(self, node: ConceptNode, parents: Iterable[ConceptNode]) -> None:
        """One that was gone comes back."""
        parents = [parent for parent in dict.fromkeys(parents) if parent is not node]
        self._detach(node)
        node.parents, node.is_gone, node.is_merged, node.heir = parents, False, False, None
        for parent in parents or [None]:
            self.below(parent)[node] = None

    def merge(self, node: ConceptNode, into: ConceptNode) -> None:
        """If `into` was below it, that takes its place."""
        if node in into.lineage():
            below = node.branch()
            self.move(into, [above for above in (*into.parents, *node.parents) if above not in below])
        self._hand_over(node, [into])
        self._retire(node, into)
        node.is_merged = True
        into.documents = max(into.documents, node.documents)
        into.synonyms = into.synonyms + node.synonyms

    def drop(self, node: ConceptNode) -> None:
        """Its children move up."""
        self._hand_over(node, node.parents)
        self._retire(node, next(iter(node.parents), None))

    def drop_branch(self, node: ConceptNode) -> list[ConceptNode]:
        """Returns those that went. One that has a parent in another branch stays there."""
        dropped = [node]
        for one in dropped:
            for child in list(one.children):
                if others := [parent for parent in child.parents if parent is not one]:
                    self.move(child, others)
                elif child is not node:
                    dropped.append(child)
            self._retire(one, next(iter(one.parents), None))
        return dropped

    def twins(self, parents: Iterable[ConceptNode | None]) -> Iterator[tuple[ConceptNode, ConceptNode]]:
        """Siblings of one name, which would have one path. The first is the user's, or else the larger."""
        for parent in parents:
            named: dict[str, ConceptNode] = {}
            for node in sorted(self.below(parent), key=lambda one: (one.kind == "learned", -one.documents)):
                if (first := named.setdefault(node.label, node)) is not node:
                    yield first, node

    def merge_twins(self, parents: Iterable[ConceptNode | None]) -> None:
        waiting = list(parents)
        for parent in waiting:
            for first, other in list(self.twins([parent])):
                if not (first.is_gone or other.is_gone):
                    self.merge(other, first)
                    waiting.append(first)

    def _hand_over(self, node: ConceptNode, parents: list[ConceptNode]) -> None:
        for child in list(node.children):
            self.move(child, [one for old in child.parents for one in (parents if old is node else [old])])

    def _retire(self, node: ConceptNode, heir: ConceptNode | None) -> None:
        self._detach(node)
        is_own_heir = heir is not None and heir.holder is node  # In a thesaurus with a cycle.
        node.parents, node.is_gone, node.heir = [], True, None if is_own_heir else heir

    def _detach(self, node: ConceptNode) -> None:
        for parent in node.parents or [None]:
            self.below(parent).pop(node, None)


def as_label(text: str) -> str:
    """It becomes a facet value and a step of a path, so no spelling may split a count or forge a level."""
    return _LIKE_SEPARATOR.sub("›", " ".join(unicodedata.normalize("NFC", text).split()))


def _reached(start: ConceptNode, *, upwards: bool) -> dict[ConceptNode, None]:
    found, waiting = {start: None}, [start]
    for node in waiting:
        new = [other for other in (node.parents if upwards else node.children) if other not in found]
        found.update(dict.fromkeys(new))
        waiting += new
    return found
