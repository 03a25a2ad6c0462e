"""The concept tree as the user's thesaurus, aliases and blocked phrases leave it."""

import re
from collections import defaultdict

import numpy as np

from ...mappings import PATH_SEPARATOR, Json
from ...mappings.settings import Curation
from ..core.arrays import find, lookup
from ..corpus.curator import Curator, phrase_keys
from ..text.analysis import Analyser
from .tree import Tree

_DEEPEST = 20
_MOST_PATHS = 8
_LIKE_SEPARATOR = re.compile(r"(?<!\S)>(?!\S)")

Path = tuple[int, ...]
"""The numbers of a concept's ancestors, and then its own."""


class CuratedTree:
    """Learned concepts are numbered by their rows, and then come those that only the thesaurus has.

    A concept of a thesaurus can stand in several places.
    """

    def __init__(self, tree: Tree, curation: Curation, curator: Curator, analyser: Analyser) -> None:
        self._tree = tree
        self._keys: list[int] = np.where(
            curator.is_blocked(tree.keys), tree.keys, curator.resolved(tree.keys)
        ).tolist()
        self.forms = list(tree.forms)
        self._ids = [f"{number:016x}" for number in tree.ids.tolist()]
        self._parents: dict[int, list[int]] = {}
        self._documents: dict[int, int] = {}
        self._of_key: dict[int, int] = {}
        self._paths: dict[int, list[Path]] = {}
        self._joined = np.array(self._add_learned(set(curator.preferred.tolist())), np.int64)
        self._add_thesaurus(curation, curator, analyser)

        keys = np.array(self._keys, np.int64)
        for number, form in enumerate(curator.forms.at(keys)):
            self.forms[number] = _LIKE_SEPARATOR.sub("›", form or self.forms[number])
        self._is_blocked = curator.is_blocked(keys)
        is_shown = np.isin(np.arange(len(keys)), list(self._parents)) & ~self._is_blocked
        self._shown = np.flatnonzero(is_shown).tolist()
        self.of_row = lookup(self._joined, tree.ancestor(np.arange(len(tree)), is_shown[self._joined]), -1)
        """For each learned row: itself, the concept that it has joined, its nearest ancestor, or -1."""
        self.keys, self.of_key = (
            np.array(sorted(pair for pair in self._of_key.items() if is_shown[pair[1]]), np.int64)
            .reshape(-1, 2)
            .T.copy()
        )
        """The sorted keys of the concepts' terms, and the first concept that each names."""
        self._curation, self._curator, self._analyser = curation, curator, analyser
        # Where a cycle is cut depends on where it is entered, which must not depend on the documents.
        in_order = sorted(self._shown, key=self._keys.__getitem__)
        self._lineages = {number: self._lineage(number) for number in in_order}

    def paths(self, concepts: list[int]) -> list[str]:
        """The paths of these concepts and of all their ancestors, once each."""
        return sorted({path for concept in concepts for path in self._lineages[concept][0]})

    def ids(self, concepts: list[int]) -> list[str]:
        """The same of their ids."""
        return sorted({id for concept in concepts for id in self._lineages[concept][1]})

    def to_json(self) -> list[Json]:
        """One entry for each place in the tree, parents first, and siblings by falling size."""
        paths = {self._written(path): path for number in self._shown[::-1] for path in self._paths_to(number)}
        documents = {path: self._documents.get(path[-1], 0) for path in paths.values()}
        for path in sorted(documents, key=len, reverse=True):
            if path[:-1] in documents:
                documents[path[:-1]] = max(documents[path[:-1]], documents[path])
        alternatives, related = self._alternatives(), self._related()
        return [
            {
                "id": self._ids[path[-1]],
                "label": self.forms[path[-1]],
                "path": written,
                "parent": self._written(path[:-1]) or None,
                "documents": documents[path],
                "alternatives": alternatives[path[-1]],
                "related": related[path[-1]],
            }
            for written, path in sorted(paths.items(), key=lambda it: (len(it[1]), -documents[it[1]], it[0]))
        ]

    def _add_learned(self, in_thesaurus: set[int]) -> list[int]:
        """The row that each is joined to. Where aliases join concepts, the one they are written as stays put.

        Two senses of a term stay two, unless the thesaurus has the term.
        """
        tree, keys = self._tree, self._keys
        learned, parents, joined = tree.keys.tolist(), tree.parents.tolist(), list(range(len(tree)))
        for row in np.lexsort((-tree.documents, tree.keys != keys)).tolist():
            first = self._of_key.setdefault(keys[row], row)
            if learned[row] != learned[first] or keys[row] in in_thesaurus:
                joined[row] = first
        for row, number in enumerate(joined):
            self._documents[number] = max(self._documents.get(number, 0), int(tree.documents[row]))
            if row == number:
                above = parents[row]
                while above >= 0 and joined[above] == row:
                    above = parents[above]
                self._parents[row] = [joined[above]] if above >= 0 else []
        return joined

    def _add_thesaurus(self, curation: Curation, curator: Curator, analyser: Analyser) -> None:
        """An entry with no broader or narrower one keeps the place that was learned for it, if any."""
        entries = sorted(curation.thesaurus, key=lambda entry: (entry.label, entry.id))
        labels = sorted({label for entry in entries for label in (entry.label, *entry.broader)})
        keys = curator.resolved(curator.by_case(phrase_keys(labels, analyser)[0], labels)).tolist()
        numbers = {
            label: self._number(key, label) for label, key in zip(labels, keys, strict=True) if key >= 0
        }
        given: dict[int, list[int]] = {}
        for entry in reversed([entry for entry in entries if entry.label in numbers]):
            broader = [numbers[above] for above in entry.broader if above in numbers]
            if broader:
                given[numbers[entry.label]] = broader + given.get(numbers[entry.label], [])
            for above in broader:
                given.setdefault(above, [])
            if entry.id:
                self._ids[numbers[entry.label]] = entry.id
        if curation.thesaurus_only:
            self._parents.clear()
        for number in numbers.values():
            self._parents[number] = given.get(number, self._parents.get(number, []))
        self.thesaurus_keys = np.unique(np.array(keys, np.int64))

    def _number(self, key: int, label: str) -> int:
        if key not in self._of_key:
            self._of_key[key] = len(self._keys)
            self._keys.append(key)
            self._ids.append(f"{key:016x}")
            self.forms.append(" ".join(label.split()))
        return self._of_key[key]

    def _alternatives(self) -> defaultdict[int, list[str]]:
        """Learned synonyms, those of the thesaurus, and the phrases that aliases rename."""
        curation, curator = self._curation, self._curator
        given = [phrase for phrase, _ in curation.aliases]
        given += [synonym for entry in curation.thesaurus for synonym in entry.synonyms]
        keys = curator.by_case(phrase_keys(given, self._analyser)[0], given)
        numbers = lookup(self.of_key, find(self.keys, curator.resolved(keys)), -1)
        found = list(zip(numbers.tolist(), keys.tolist(), given, strict=True))
        found += [(int(self._joined[row]), key, form) for row, key, form in self._tree.synonyms]
        keys = np.array([key for _, key, _ in found], np.int64)
        # The user may have given a learned synonym to another concept.
        is_elsewhere = (find(curator.keys, keys) >= 0) & (
            curator.resolved(keys) != [self._keys[n] for n, _, _ in found]
        )
        alternatives: defaultdict[int, list[str]] = defaultdict(list)
        for (number, _, form), is_out in zip(found, curator.is_blocked(keys) | is_elsewhere, strict=True):
            if number >= 0 and not is_out and form != self.forms[number] and form not in alternatives[number]:
                alternatives[number].append(form)
        return alternatives

    def _related(self) -> defaultdict[int, list[str]]:
        related: defaultdict[int, list[str]] = defaultdict(list)
        shown = set(self._shown)
        for number, other in self._joined[np.array(self._tree.related, np.int64).reshape(-1, 2)].tolist():
            if {number, other} <= shown and self._ids[other] not in related[number]:
                is_kin = (
                    self._ids[other] in self._lineages[number][1]
                    or self._ids[number] in self._lineages[other][1]
                )
                related[number] += [] if is_kin else [self._ids[other]]
        return related

    def _paths_to(self, number: int, below: Path = ()) -> list[Path]:
        """A link that would close a cycle is not followed. A blocked concept's children take its place."""
        if number not in self._paths:
            below = (*below, number)
            parents = [
                above for above in self._parents[number] if above in self._parents and above not in below
            ]
            above = (
                path for parent in parents if len(below) < _DEEPEST for path in self._paths_to(parent, below)
            )
            stems = [path for path in dict.fromkeys(above) if 0 < len(path) < _DEEPEST][:_MOST_PATHS] or [()]
            self._paths[number] = stems if self._is_blocked[number] else [(*stem, number) for stem in stems]
        return self._paths[number]

    def _lineage(self, number: int) -> tuple[set[str], set[str]]:
        """The paths and the ids of a concept and its ancestors."""
        stems = [path[: end + 1] for path in self._paths_to(number) for end in range(len(path))]
        return set(map(self._written, stems)), {self._ids[stem[-1]] for stem in stems}

    def _written(self, path: Path) -> str:
        return PATH_SEPARATOR.join(self.forms[number] for number in path)
