"""Pairs of concepts that are likely to be one."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from itertools import combinations

from ...mappings import Json
from ..concepts.curated import CuratedTree
from ..concepts.graph import ConceptNode
from .counting import WrittenCounts

_MOST_PAIRS = 3_000
# Of the documents of either of two concepts, the share that are in both: alone, and if their names are alike.
_SAME_DOCUMENTS, _SHARED_DOCUMENTS = 0.6, 0.3
_MOST_OF_PARENT = 0.8


@dataclass(frozen=True)
class SuggestedMerge:
    concept: str
    into: str
    """The ids of the smaller and the larger."""
    label: str
    into_label: str
    reason: str
    score: float

    def to_json(self) -> Json:
        return asdict(self)


def suggested_merges(trees: Mapping[str, CuratedTree], counts: WrittenCounts) -> list[SuggestedMerge]:
    """Likeliest first."""
    sizes = counts.of_concepts(trees)
    pairs = {
        (one, other) if (sizes[one], one.id) < (sizes[other], other.id) else (other, one): None
        for tree in trees.values()
        for one, other in _candidates(tree)
        if sizes[one] and sizes[other]
    }
    largest = sorted(pairs, key=lambda pair: -sizes[pair[0]])[:_MOST_PAIRS]
    both = counts.count(
        [{"bool": {"filter": [counts.branches([one.id]) for one in pair]}} for pair in largest]
    )
    found = []
    for (small, large), shared in zip(largest, both, strict=True):
        either = sizes[small] + sizes[large] - shared
        if verdict := _judged(small, large, shared, either):
            found.append(SuggestedMerge(small.id, large.id, small.label, large.label, *verdict))
    return sorted(found, key=lambda merge: (-merge.score, merge.label, merge.into_label))


def _candidates(tree: CuratedTree) -> Iterator[tuple[ConceptNode, ConceptNode]]:
    named: dict[frozenset[str], list[ConceptNode]] = {}
    for node in tree.graph:
        if node.kind != "heading":
            yield from ((node, parent) for parent in node.parents if parent.kind != "heading")
            for words in _names(node):
                named.setdefault(words, []).append(node)
    yield from (pair for nodes in named.values() for pair in combinations(nodes, 2))
    yield from ((node, other) for node, others in tree.related().items() for other in others)


def _judged(small: ConceptNode, large: ConceptNode, shared: int, either: int) -> tuple[str, float] | None:
    overlap, documents = shared / either, f"{shared:,} of their {either:,} documents are in both"
    if _names(small) & _names(large):
        return f"they have the same name, and {documents}", round(1 + overlap, 2) / 2
    if small in large.lineage() or large in small.lineage():
        return (
            (f"one is under the other, and {documents}", round(overlap, 2))
            if overlap >= _MOST_OF_PARENT
            else None
        )
    if _words(small.label) & _words(large.label) and overlap >= _SHARED_DOCUMENTS:
        return f"their names are alike, and {documents}", round(overlap, 2)
    return (documents, round(overlap, 2)) if overlap >= _SAME_DOCUMENTS else None


def _names(node: ConceptNode) -> set[frozenset[str]]:
    return {_words(name) for name in (node.label, *node.synonyms)}


def _words(name: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s") for word in name.casefold().replace("-", " ").split())
