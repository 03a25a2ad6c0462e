"""Puts the learned tree into a graph, and carries out the user's aliases, thesaurus and blocks on it."""

from collections.abc import Container

import numpy as np

from ...mappings.settings import Curation, Entry
from ..core.arrays import find
from ..corpus.curator import Curator
from .graph import ConceptGraph, ConceptNode, as_label
from .tree import Tree

_NAMING_CHILDREN = 2


def curated_graph(
    tree: Tree, curation: Curation, curator: Curator, renamed: Container[str], *, is_from_words: bool
) -> ConceptGraph:
    """Learned concepts are numbered by their rows. A block passes over the ids that were `renamed`."""
    curating = _Curating(tree, curation, curator)
    curating.join_aliased()
    placed = curating.add_thesaurus()
    curating.name()
    restated = curating.follow_export()
    graph = curating.graph
    if curation.thesaurus_only:
        for node in [node for node in graph if node not in placed and node not in restated]:
            graph.drop(node)
    is_blocked = curator.is_blocked(np.array([node.key for node in graph.nodes], np.int64))
    blocked = [
        node
        for node in graph
        if node.key >= 0 and is_blocked[node.number] and node.id not in renamed and not restated.get(node)
    ]
    for node in sorted(blocked, key=lambda node: -len(node.lineage())):
        if is_from_words:  # Its documents have the paths that release 0.1.0 wrote.
            graph.drop(node)
        else:
            _block(graph, node)
    return graph


def hex_id(number: int) -> str:
    return f"{number:016x}"


class _Curating:
    def __init__(self, tree: Tree, curation: Curation, curator: Curator) -> None:
        self.graph = graph = ConceptGraph()
        self._tree, self._curation, self._curator = tree, curation, curator
        self._of_key: dict[int, ConceptNode] = {}
        self._shared_labels: dict[ConceptNode, str] = {}
        keys = np.where(curator.is_blocked(tree.keys), tree.keys, curator.resolved(tree.keys))
        for id, form, key, documents in zip(tree.ids, tree.forms, keys, tree.documents, strict=True):
            graph.add(hex_id(int(id)), form, "learned", int(key)).documents = int(documents)
        for node, parent in zip(graph.nodes, tree.parents.tolist(), strict=True):
            graph.move(node, [graph.nodes[parent]] if parent >= 0 else [])
        self._is_renamed = tree.keys != keys

    def join_aliased(self) -> None:
        """The one that they are written as stays put. A term's two senses stay two, unless it is an entry."""
        learned, in_thesaurus = self._tree.keys, set(self._curator.preferred.tolist())
        for row in np.lexsort((-self._tree.documents, self._is_renamed)).tolist():
            node = self.graph.nodes[row]
            first = self._of_key.setdefault(node.key, node)
            if first is not node and (learned[row] != learned[first.number] or node.key in in_thesaurus):
                self.graph.merge(node, first)

    def add_thesaurus(self) -> set[ConceptNode]:
        """An entry with no broader or narrower one keeps the place that was learned for it, if any."""
        entries = [entry for entry in self._entries if entry.kind == "thesaurus"]
        exported = {entry.id for entry in self._entries if entry.kind != "thesaurus"}
        labels = sorted({label for entry in entries for label in (entry.label, *entry.broader)} - exported)
        nodes = {label: self._term(key, label) for label, key in self._keys(labels).items() if key >= 0}
        given: dict[ConceptNode, list[ConceptNode]] = {}
        for entry in reversed([entry for entry in entries if entry.label in nodes]):
            node, broader = nodes[entry.label], [nodes[above] for above in entry.broader if above in nodes]
            node.kind = "thesaurus"
            if broader or entry.shared_label:
                given[node] = broader + given.get(node, [])
            for above in broader:
                given.setdefault(above, [])
            if entry.shared_label:
                self._shared_labels[node] = entry.shared_label
            if entry.id:
                self.graph.identify(node, entry.id)
            node.description = entry.description or node.description
        for node in nodes.values():
            if node in given or self._curation.thesaurus_only:
                self.graph.move(node, given.get(node, []))
        return set(nodes.values())

    def name(self) -> None:
        """Synonyms are the phrases that aliases rename, those of the thesaurus, and the learned ones."""
        curation, curator, nodes = self._curation, self._curator, self.graph.nodes
        for node, form in zip(
            nodes, curator.forms.at(np.array([n.key for n in nodes], np.int64)), strict=True
        ):
            node.label = as_label(form) if form else node.label
        for node, label in self._shared_labels.items():
            node.synonyms.append(node.label)
            node.label = as_label(label)
        given = [phrase for phrase, _ in curation.aliases]
        given += [synonym for entry in curation.vocabulary for synonym in entry.synonyms]
        keys = np.append(curator.keys_of(given), self._tree.names[0][len(self._tree) :])
        targets, forms = curator.resolved(keys).tolist(), given + [form for _, _, form in self._tree.synonyms]
        owners = [self._of_key.get(key) for key in targets[: len(given)]]
        owners += [nodes[row].holder for row, _, _ in self._tree.synonyms]
        is_users, is_blocked = find(curator.keys, keys) >= 0, curator.is_blocked(keys)
        for n, node in enumerate(owners):
            # The user may have given a learned synonym to another concept.
            if node and not is_blocked[n] and not (is_users[n] and targets[n] != node.key):
                node.synonyms.append(forms[n])

    def follow_export(self) -> dict[ConceptNode, bool]:
        """Entries of an exported tree stand for concepts, not for terms. Gives whether each was renamed."""
        graph, entries = self.graph, self._entries
        if all(entry.kind == "thesaurus" for entry in entries):
            return {}
        keys = self._keys(sorted({label for entry in entries for label in (entry.label, *entry.broader)}))
        ids, restated = {entry.id for entry in entries}, dict[ConceptNode, bool]()
        for entry in (entry for entry in entries if entry.kind != "thesaurus"):
            node = graph.by_id.get(entry.id)
            # It may have been exported from another fit, or from another index.
            namesake = self._of_key.get(keys[entry.label]) if entry.kind == "learned" else None
            if not node and namesake and namesake.id not in ids:
                graph.identify(node := namesake, entry.id)
            node = node or graph.add(entry.id, entry.label, "heading" if entry.kind == "heading" else "added")
            restated[node], node.label = keys[entry.label] != node.key, as_label(entry.label)
            node.synonyms, node.description = list(entry.synonyms), entry.description

        def named(name: str) -> ConceptNode | None:
            node = graph.by_id.get(name) or self._of_key.get(keys.get(name, -1))
            return node and node.successor

        for entry in entries:
            if not (node := named(entry.id or entry.label)):
                continue
            for id in entry.merged:
                if (
                    (other := graph.by_id.get(id))
                    and id not in ids
                    and not other.is_gone
                    and other is not node
                ):
                    graph.merge(other, node)
        for entry in entries:
            if (node := named(entry.id or entry.label)) and (entry.broader or node in restated):
                graph.move(node, filter(None, map(named, entry.broader)))
        return restated

    @property
    def _entries(self) -> list[Entry]:
        return sorted(self._curation.thesaurus, key=lambda entry: (entry.label, entry.id))

    def _keys(self, labels: list[str]) -> dict[str, int]:
        return dict(zip(labels, self._curator.resolved(self._curator.keys_of(labels)).tolist(), strict=True))

    def _term(self, key: int, label: str) -> ConceptNode:
        """A parent need not be an entry. It is then a concept, and no keyphrase."""
        if key not in self._of_key:
            self._of_key[key] = self.graph.add(hex_id(key), label, "added", key)
        return self._of_key[key]


def _block(graph: ConceptGraph, node: ConceptNode) -> None:
    """Several learned children would flood the level above, so they stay together under their own names."""
    learned = sorted((one for one in node.children if one.kind == "learned"), key=lambda one: -one.documents)
    if len(learned) <= 1:
        return graph.drop(node)
    names = [one.label.partition(", ")[0] for one in learned]
    node.label = ", ".join(names[:_NAMING_CHILDREN] + ["…"] * (len(names) > _NAMING_CHILDREN))
