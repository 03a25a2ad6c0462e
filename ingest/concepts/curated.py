"""The concept tree as the user's aliases, thesaurus, blocks and edits leave it."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...mappings import PATH_SEPARATOR, Json
from ...mappings.edits import Add, Rename, TreeEdit
from ...mappings.limits import TREE_LEVELS
from ...mappings.settings import Settings
from ..core.arrays import Array
from ..keyphrases.candidates import CandidateFinder
from .curating import curated_graph
from .editing import GraphEditor
from .graph import ConceptGraph, ConceptNode
from .tree import Tree

_MOST_PATHS = 8
_NO_KEY = -1

Path = tuple[ConceptNode, ...]
"""A concept's ancestors, and then itself."""


class Described(NamedTuple):
    """A concept of the user's own, which documents can be about without naming it."""

    number: int
    label: str
    synonyms: list[str]
    description: str
    is_added: bool
    """By an editor, or else it is of the thesaurus."""


class CuratedTree:
    """Learned concepts are numbered by their rows, and then come the user's own."""

    def __init__(
        self, tree: Tree, settings: Settings, finder: CandidateFinder, language: str, *, is_from_words: bool
    ) -> None:
        """`language` is the tree's. What the user has added to another language's tree is left out."""
        self._tree, self._settings, self._finder, self._languages = tree, settings, finder, ("", language)
        self.is_from_words = is_from_words
        """Whether the tree was grown from words alone. Its concepts then go by their names."""
        editor = self.editor(settings.edits)
        self.graph, self._edited = editor.graph, editor.edited
        nodes = self.graph.nodes
        self.forms = [node.label for node in nodes]
        self.of_row = np.array([_number(node.holder) for node in nodes[: len(tree)]], np.int64)
        """For each learned row: itself, the concept that it has joined, its nearest ancestor, or -1."""

        names = self._added_names()
        keys = zip(names, finder.keys(list(names)).tolist(), strict=True)
        self.added_keys = {name: key for name, key in keys if key >= 0}
        """The keys of the names that an editor gave."""
        own = self._terms([node for node in nodes if node.kind == "thesaurus"])
        own |= {key: names[name] for name, key in self.added_keys.items()}
        self.thesaurus_keys = np.array(sorted(own), np.int64)
        """Those and the thesaurus's, sorted. A document that dwells on one gets its concept."""
        commonest_first = [nodes[row] for row in np.argsort(-tree.documents, kind="stable")]
        pairs = sorted((self._terms(commonest_first) | own).items())
        self.keys, self.of_key = np.array(pairs, np.int64).reshape(-1, 2).T.copy()
        """The sorted keys of the concepts' terms, and the first concept that each names."""

        self._paths: dict[ConceptNode, list[Path]] = {}
        # Where a cycle is cut depends on where it is entered, which must not depend on the documents.
        in_order = sorted(self.graph, key=lambda node: node.key)
        self._lineages = {node.number: self._lineage(node) for node in in_order}

    def editor(self, edits: tuple[TreeEdit, ...]) -> GraphEditor:
        """With a graph of its own, after these edits in place of the stored ones."""
        curation = self._settings.curation
        entries = tuple(entry for entry in curation.thesaurus if entry.language in self._languages)
        renamed = {edit.concept for edit in edits if isinstance(edit, Rename)}
        graph = curated_graph(
            self._tree,
            replace(curation, thesaurus=entries),
            self._finder.curator,
            renamed,
            is_from_words=self.is_from_words,
        )
        editor = GraphEditor(graph)
        editor.replay([one for one in edits if not isinstance(one, Add) or one.language in self._languages])
        return editor

    def number(self, id: str) -> int | None:
        """That of the concept with this id, or of the one that it was merged into."""
        node = self.graph.by_id.get(id)
        return successor.number if node and (successor := node.successor) else None

    def paths(self, concepts: list[int]) -> list[str]:
        """The paths of these concepts and of all their ancestors, once each."""
        return sorted({path for concept in concepts for path in self._lineages[concept][0]})

    def ids(self, concepts: list[int]) -> list[str]:
        """The same of their ids."""
        return sorted({id for concept in concepts for id in self._lineages[concept][1]})

    def rewritten_since(self, earlier: "CuratedTree") -> set[str] | None:
        """The ids of the concepts that have another name or place. None if any document may be filed anew."""
        if self.is_from_words or self._filing() != earlier._filing():
            return None
        # A path ends in its concept's label.
        return {
            node.id
            for node in earlier.graph
            if self._lineages.get(node.number) != earlier._lineages[node.number]
        }

    def _filing(self) -> list[object]:
        """All of the tree that decides which concepts a document gets."""
        arrays = self.of_row, self.name_keys, self.thesaurus_keys, self.keys, self.of_key
        # Described concepts give way to their own descendants.
        ancestors = [self.ids([one.number]) for one in self.described]
        return [*(array.tolist() for array in arrays), self.added_keys, self.described, ancestors]

    @cached_property
    def described(self) -> list[Described]:
        return [
            Described(
                holder.number,
                node.label,
                node.alternatives,
                node.description,
                node.key < 0 or node.kind == "learned",
            )
            for node in self.graph.nodes
            if (holder := node.successor)
            and (node.kind in ("thesaurus", "added") or (node.kind == "learned" and node.description))
        ]

    @cached_property
    def name_keys(self) -> Array:
        """Those of `Tree.names`, as aliases leave them. A synonym that was taken away has none."""
        tree, keys = self._tree, self._finder.curator.resolved(self._tree.names[0])
        for n, (row, _, form) in enumerate(tree.synonyms, len(tree)):
            if (node := self.graph.nodes[row].successor) and form not in (node.label, *node.synonyms):
                keys[n] = _NO_KEY
        return keys

    def pinned(self) -> tuple[frozenset[int], frozenset[int]]:
        """The learned ids that a refit must keep, and those that may get no new child. The top is -1."""
        levels, ids = self.graph.pinned_levels, self._tree.ids.tolist()
        kept, closed = set(), {-1} if levels else set()
        for node, id in zip(self.graph.nodes, ids, strict=False):
            level = min(map(len, self.paths_to(node.successor))) if node.successor else TREE_LEVELS + 1
            if node in self._edited or level <= levels:
                kept.add(id)
            if level < levels:
                closed.add(id)
        return frozenset(kept), frozenset(closed)

    def to_json(self) -> list[Json]:
        """One entry for each place in the tree, parents first, and siblings by falling size."""
        paths = {written(path): path for node in list(self.graph)[::-1] for path in self.paths_to(node)}
        documents = {path: path[-1].documents for path in paths.values()}
        for path in sorted(documents, key=len, reverse=True):
            if path[:-1] in documents:
                documents[path[:-1]] = max(documents[path[:-1]], documents[path])
        related, merged = self.related(), _merged_ids(self.graph)
        return [
            {
                "id": (node := path[-1]).id,
                "label": node.label,
                "path": place,
                "parent": written(path[:-1]) or None,
                "documents": documents[path],
                "alternatives": node.alternatives,
                "related": [other.id for other in related[node]],
                "kind": node.kind,
                "description": node.description,
                "merged_ids": merged[node],
            }
            for place, path in sorted(paths.items(), key=lambda it: (len(it[1]), -documents[it[1]], it[0]))
        ]

    def related(self) -> defaultdict[ConceptNode, list[ConceptNode]]:
        """The concepts outside each one's lineage that are nearest to it in meaning, nearest first."""
        related: defaultdict[ConceptNode, list[ConceptNode]] = defaultdict(list)
        for rows in self._tree.related:
            node, other = (self.graph.nodes[row].successor for row in rows)
            if node and other and other not in related[node]:
                ids, others = (self._lineages[one.number][1] for one in (node, other))
                related[node] += [] if other.id in ids or node.id in others else [other]
        return related

    def _added_names(self) -> dict[str, int]:
        """Those of added concepts, and the synonyms that an editor gave, each with its concept."""
        known = defaultdict[ConceptNode | None, set[str]](set)
        for row, form in (*enumerate(self._tree.forms), *((one[0], one[2]) for one in self._tree.synonyms)):
            known[self.graph.nodes[row].successor].add(form)
        curation = self._settings.curation
        curated = {phrase for pair in curation.aliases for phrase in pair}
        curated.update(name for entry in curation.vocabulary for name in entry.synonyms)
        names = {node.label: node.number for node in self.graph if node.kind == "added"}
        for node in (node for node in self.graph if node.kind != "heading"):
            for name in node.alternatives:
                if name not in curated and name not in known[node]:
                    names.setdefault(name, node.number)
        return names

    def _terms(self, nodes: list[ConceptNode]) -> dict[int, int]:
        """Each key's first concept. What an editor has dropped leaves its documents to its parent."""
        holders = (
            (node.key, node.holder if node in self._edited else node.successor) for node in nodes[::-1]
        )
        return {key: holder.number for key, holder in holders if holder}

    def paths_to(self, node: ConceptNode, below: Path = ()) -> list[Path]:
        """A link that would close a cycle is not followed."""
        if node not in self._paths:
            below = (*below, node)
            parents = [above for above in node.parents if above not in below and len(below) < TREE_LEVELS]
            above = dict.fromkeys(path for parent in parents for path in self.paths_to(parent, below))
            stems = [path for path in above if len(path) < TREE_LEVELS][:_MOST_PATHS] or [()]
            self._paths[node] = [(*stem, node) for stem in stems]
        return self._paths[node]

    def _lineage(self, node: ConceptNode) -> tuple[set[str], set[str]]:
        """The paths and the ids of a concept and its ancestors."""
        stems = [path[: end + 1] for path in self.paths_to(node) for end in range(len(path))]
        return set(map(written, stems)), {stem[-1].id for stem in stems}


def _number(node: ConceptNode | None) -> int:
    return node.number if node else -1


def written(path: Path) -> str:
    return PATH_SEPARATOR.join(node.label for node in path)


def _merged_ids(graph: ConceptGraph) -> defaultdict[ConceptNode | None, list[str]]:
    """The other ids that stand for each concept."""
    merged: defaultdict[ConceptNode | None, list[str]] = defaultdict(list)
    for id, node in graph.by_id.items():
        if (successor := node.successor) and id != successor.id:
            merged[successor].append(id)
    return merged
