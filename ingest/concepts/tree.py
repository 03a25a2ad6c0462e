"""The concept tree: as it was learned, and as the user's thesaurus, aliases and blocked phrases leave it."""

import re
from dataclasses import dataclass

import numpy as np

from ...mappings import PATH_SEPARATOR, Json
from ...mappings.settings import Curation
from ..core.arrays import Array
from ..core.layout import ARRAY, JSON, record
from ..corpus.curator import Curator, phrase_keys
from ..text.analysis import Analyser

_DEEPEST = 20
_MOST_PATHS = 8
_LIKE_SEPARATOR = re.compile(r"(?<!\S)>(?!\S)")

Path = tuple[int, ...]
"""The keys of a concept's ancestors, and then its own."""


@dataclass(frozen=True)
class Tree:
    """The learned concepts, the commonest first."""

    keys: Array
    parents: Array
    """The row of each one's parent, or -1."""
    forms: list[str]
    documents: Array
    """An estimate, from the sample, of how many are about it or a concept below it."""


_NOTHING = np.zeros(0, np.int64)
NO_TREE = Tree(_NOTHING, _NOTHING, [], _NOTHING)
TREE = record(
    Tree,
    keys=("keys", ARRAY),
    parents=("parents", ARRAY),
    forms=("forms", JSON),
    documents=("documents", ARRAY),
)


class Concepts:
    """The tree under a user's curation. A concept of a thesaurus can stand in several places."""

    def __init__(self, tree: Tree, curation: Curation, curator: Curator, analyser: Analyser) -> None:
        self._parents: dict[int, list[int]] = {}
        self._forms: dict[int, str] = {}
        self._documents: dict[int, int] = {}
        self._uris: dict[int, str] = {}
        self._paths: dict[int, list[Path]] = {}
        self._lineages: dict[int, set[str]] = {}
        self._add_learned(tree, curator)
        self._add_thesaurus(curation, curator, analyser)

        known = np.array(sorted(self._parents), np.int64)
        for key, form in zip(known.tolist(), curator.forms.at(known), strict=True):
            self._forms[key] = _LIKE_SEPARATOR.sub("›", form or self._forms[key])
        self._blocked = set(curator.blocked.tolist())
        self.keys = known[~curator.is_blocked(known)]
        """Sorted. Rows of these name the concepts."""
        self.forms = [self._forms[key] for key in self.keys.tolist()]

    def paths(self, rows: list[int]) -> list[str]:
        """The paths of these concepts and of all their ancestors, once each."""
        return sorted(set().union(*map(self._lineage, rows)))

    def to_json(self) -> list[Json]:
        """One entry for each place in the tree, parents first, and siblings by falling size."""
        paths = {self._written(path): path for key in self.keys.tolist() for path in self._paths_to(key)}
        documents = {path: self._documents.get(path[-1], 0) for path in paths.values()}
        for path in sorted(documents, key=len, reverse=True):
            if path[:-1] in documents:
                documents[path[:-1]] = max(documents[path[:-1]], documents[path])
        return [
            {
                "id": self._uris.get(path[-1]) or f"{path[-1]:016x}",
                "label": self._forms[path[-1]],
                "path": written,
                "parent": self._written(path[:-1]) or None,
                "documents": documents[path],
            }
            for written, path in sorted(paths.items(), key=lambda it: (len(it[1]), -documents[it[1]], it[0]))
        ]

    def _add_learned(self, tree: Tree, curator: Curator) -> None:
        """Where aliases join concepts, the one that they are written as keeps its place."""
        resolved = np.where(curator.is_blocked(tree.keys), tree.keys, curator.resolved(tree.keys))
        keys, parents, documents = resolved.tolist(), tree.parents.tolist(), tree.documents.tolist()
        for row in np.argsort(resolved != tree.keys, kind="stable").tolist():
            key, above = keys[row], parents[row]
            while above >= 0 and keys[above] == key:
                above = parents[above]
            self._parents.setdefault(key, [keys[above]] if above >= 0 else [])
            self._forms.setdefault(key, tree.forms[row])
            self._documents[key] = max(self._documents.get(key, 0), documents[row])

    def _add_thesaurus(self, curation: Curation, curator: Curator, analyser: Analyser) -> None:
        """An entry with no broader or narrower one keeps the place that was learned for it, if any."""
        entries = sorted(curation.thesaurus, key=lambda entry: (entry.label, entry.id))
        forms = sorted({form for entry in entries for form in (entry.label, *entry.broader)})
        keys = dict(zip(forms, curator.resolved(phrase_keys(forms, analyser)[0]).tolist(), strict=True))
        given: dict[int, list[int]] = {}
        for entry in entries:
            for above in entry.broader:
                given.setdefault(keys[entry.label], []).append(keys[above])
                given.setdefault(keys[above], [])
            if entry.id:
                self._uris.setdefault(keys[entry.label], entry.id)
        if curation.thesaurus_only:
            self._parents.clear()
        for form, key in keys.items():
            if key >= 0:
                self._forms.setdefault(key, " ".join(form.split()))
                self._parents[key] = given.get(key, self._parents.get(key, []))

    def _paths_to(self, key: int, below: Path = ()) -> list[Path]:
        """A link that would close a cycle is not followed. A blocked concept's children take its place."""
        if key not in self._paths:
            below = (*below, key)
            parents = [above for above in self._parents[key] if above in self._parents and above not in below]
            above = (
                path for parent in parents if len(below) < _DEEPEST for path in self._paths_to(parent, below)
            )
            stems = [path for path in dict.fromkeys(above) if 0 < len(path) < _DEEPEST][:_MOST_PATHS] or [()]
            self._paths[key] = stems if key in self._blocked else [(*stem, key) for stem in stems]
        return self._paths[key]

    def _lineage(self, row: int) -> set[str]:
        if row not in self._lineages:
            paths = self._paths_to(int(self.keys[row]))
            self._lineages[row] = {
                self._written(path[: end + 1]) for path in paths for end in range(len(path))
            }
        return self._lineages[row]

    def _written(self, path: Path) -> str:
        return PATH_SEPARATOR.join(self._forms[key] for key in path)
