"""The tree as an editor sees it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, field

from ...mappings import Json
from ...mappings.concepts import ConceptKind
from ..concepts.curated import CuratedTree, written
from ..concepts.graph import ConceptNode


@dataclass(eq=False)
class OutlineConcept:
    id: str
    label: str
    kind: ConceptKind
    language: str
    synonyms: list[str]
    description: str
    documents: int
    children: list["OutlineConcept"] = field(default_factory=list)
    is_repeat: bool = False
    """Whether it has several parents, and its children are listed under another of them."""


@dataclass(frozen=True)
class DroppedConcept:
    id: str
    label: str
    synonyms: list[str]
    description: str
    merged_into: str | None
    """The id of the concept that has its documents, if it was merged."""


@dataclass(frozen=True)
class Outline:
    revision: int
    pinned_levels: int
    languages: list[str]
    """Those that have a tree, the main one first."""
    concepts: list[OutlineConcept]
    """The top ones."""
    dropped: list[DroppedConcept]

    @classmethod
    def of(
        cls, revision: int, trees: Mapping[str, CuratedTree], count: Callable[[ConceptNode], int]
    ) -> "Outline":
        tops = [top for language, tree in trees.items() for top in _nested(tree, language, count)]
        gone = (node for tree in trees.values() for node in tree.graph.nodes if node.is_gone)
        dropped = [
            DroppedConcept(
                one.id, one.label, one.alternatives, one.description, one.successor and one.successor.id
            )
            for one in gone
        ]
        return cls(revision, next(iter(trees.values())).graph.pinned_levels, list(trees), tops, dropped)

    def walk(self) -> Iterator[tuple[OutlineConcept | None, OutlineConcept]]:
        """Each place in the tree, as a parent and a concept, parents first."""
        waiting: list[tuple[OutlineConcept | None, OutlineConcept]] = [(None, top) for top in self.concepts]
        for _, concept in waiting:
            waiting += [(concept, child) for child in concept.children]
        return iter(waiting)

    def to_json(self) -> Json:
        return asdict(self)


def _nested(tree: CuratedTree, language: str, count: Callable[[ConceptNode], int]) -> list[OutlineConcept]:
    """Siblings go by name, so that a file kept in git changes only where the tree does."""
    tops: list[OutlineConcept] = []
    listed: dict[ConceptNode, OutlineConcept] = {}
    links: set[tuple[ConceptNode | None, ConceptNode]] = set()
    paths = (path for node in tree.graph for path in tree.paths_to(node))
    for path in sorted(paths, key=lambda path: (len(path), path[-1].label.casefold(), written(path))):
        parent, node = (None, *path)[-2], path[-1]
        if (parent, node) not in links:
            links.add((parent, node))
            details = node.alternatives, node.description, count(node)
            concept = OutlineConcept(
                node.id, node.label, node.kind, language, *details, is_repeat=node in listed
            )
            listed.setdefault(node, concept)
            (listed[parent].children if parent else tops).append(concept)
    return tops
