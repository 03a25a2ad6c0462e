"""Pairs of concepts that are likely to be one."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from itertools import combinations

import numpy as np

from ...mappings import Json
from ..concepts.curated import CuratedTree
from ..concepts.graph import ConceptNode
from ..meaning.vectors import unit
from ..meaning.word_vectors import word_vectors
from .counting import WrittenCounts

_MOST_PAIRS = 3_000
# Of the documents of either of two concepts, the share that are in both.
_SAME_DOCUMENTS, _MOST_OF_PARENT = 0.6, 0.8
_DOUBT = 3  # Documents that count as in only one, since a few agree by chance.
_ALIKE_NAMES = 0.75  # A cosine.
_WEIGHT_OF_NAMES = 0.7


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
    """Likeliest first, and at most one for each concept."""
    sizes = counts.of_concepts(trees)
    pairs = {
        (one, other) if (sizes[one], one.id) < (sizes[other], other.id) else (other, one): None
        for tree in trees.values()
        for one, other in _candidates(tree)
        if sizes[one] and sizes[other]
    }
    largest = sorted(pairs, key=lambda pair: -sizes[pair[0]])[:_MOST_PAIRS]
    if not largest:
        return []
    both = counts.count(
        [{"bool": {"filter": [counts.branches([one.id]) for one in pair]}} for pair in largest]
    )
    labels = ([node.label for node in side] for side in zip(*largest, strict=True))
    alike = np.prod([unit(word_vectors().of(names)) for names in labels], axis=0).sum(axis=1).tolist()
    found = []
    for (small, large), shared, cosine in zip(largest, both, alike, strict=True):
        if verdict := _judged(small, large, shared, sizes[small] + sizes[large] - shared, cosine):
            found.append(SuggestedMerge(small.id, large.id, small.label, large.label, *verdict))
    best: dict[str, SuggestedMerge] = {}
    for merge in sorted(found, key=lambda merge: (-merge.score, merge.label, merge.into_label)):
        best.setdefault(merge.concept, merge)
    return list(best.values())


def _candidates(tree: CuratedTree) -> Iterator[tuple[ConceptNode, ConceptNode]]:
    named: dict[frozenset[str], list[ConceptNode]] = {}
    for node in tree.graph:
        if node.kind != "heading":
            yield from ((node, parent) for parent in node.parents if parent.kind != "heading")
            for words in _names(node):
                named.setdefault(words, []).append(node)
    yield from (pair for nodes in named.values() for pair in combinations(nodes, 2))
    yield from ((node, other) for node, others in tree.related().items() for other in others)


def _judged(
    small: ConceptNode, large: ConceptNode, shared: int, either: int, cosine: float
) -> tuple[str, float] | None:
    """The reason and the score. A child's name is usually like its parent's, so that is no sign."""
    overlap, documents = shared / (either + _DOUBT), f"{shared:,} of their {either:,} documents are in both"
    if _names(small) & _names(large):
        reason, cosine = f"the same name; {documents}", 1
    elif small in large.lineage() or large in small.lineage():
        reason = f"one is under the other; {documents}" if overlap >= _MOST_OF_PARENT else ""
    elif cosine >= _ALIKE_NAMES:
        reason = f"like names and subjects; {documents}"
    else:
        reason = documents if overlap >= _SAME_DOCUMENTS else ""
    return (
        (reason, round(_WEIGHT_OF_NAMES * cosine + (1 - _WEIGHT_OF_NAMES) * overlap, 2)) if reason else None
    )


def _names(node: ConceptNode) -> set[frozenset[str]]:
    return {_words(name) for name in (node.label, *node.synonyms)}


def _words(name: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s") for word in name.casefold().replace("-", " ").split())
