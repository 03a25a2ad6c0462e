"""Gives documents their concepts: learned ones by meaning, and the user's own by name or by meaning."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array, find, places, run_starts, stable_order
from ..corpus.curator import Curator
from ..meaning.features import TextFeatures
from .added_names import AddedNames
from .curated import CuratedTree
from .described import DescribedConcepts
from .hints import Hints
from .regions import Filer
from .subjects import TermMentions

MOST_CONCEPTS = 8

Assigned = tuple[Array, Array]
"""Documents and concepts."""


@dataclass(frozen=True)
class ConceptAssigner:
    tree: CuratedTree
    filer: Filer | None
    hints: Hints
    curator: Curator
    described: DescribedConcepts | None
    added_names: AddedNames | None

    def by_meaning(self, filer: Filer, features: TextFeatures, mentions: TermMentions) -> Assigned:
        """By document: those of the thesaurus, its subject, and then the rest, best first."""
        vectors = filer.regions.space.embed(features)
        document, row = filer.file(vectors, mentions, filer.place(vectors, mentions))
        concept = self.tree.of_row[row]
        filed = document[concept >= 0], concept[concept >= 0]
        named = self._named(mentions, self.tree.thesaurus_keys, filed[0])
        if self.described:
            named = self._distinct(_in_order(self.described.of(vectors, named), named))
        # The thesaurus leaves room for the subject.
        has_room = places(named[0]) < MOST_CONCEPTS - (find(filed[0], named[0]) >= 0)
        document, concept = self._distinct(_in_order((named[0][has_room], named[1][has_room]), filed))
        kept = places(document) < MOST_CONCEPTS
        return document[kept], concept[kept]

    def by_name(self, mentions: TermMentions) -> Assigned:
        """By document, best first. One that names no concept may still hint at one."""
        document, concept = self._named(mentions, self.tree.keys, np.zeros(0, np.int64))
        strays = find(document, mentions.document) < 0
        if not strays.any():
            return document, concept
        stray, guess = self.hints.guesses(mentions.document[strays], mentions.key[strays])
        guess = find(self.tree.keys, self.curator.resolved(guess))
        return _in_order((document, concept), (stray[guess >= 0], self.tree.of_key[guess[guess >= 0]]))

    def _distinct(self, assigned: Assigned) -> Assigned:
        document, concept = assigned
        kept = np.sort(np.unique(document * len(self.tree.forms) + concept, return_index=True)[1])
        return document[kept], concept[kept]

    def _named(self, mentions: TermMentions, keys: Array, filed: Array) -> Assigned:
        """The concepts of these keys that documents dwell on. If one is not `filed`, a mention counts."""
        rows = np.flatnonzero(find(keys, mentions.key) >= 0)
        rows = rows[find(self.tree.keys, mentions.key[rows]) >= 0]
        # An editor adds a few concepts, not a scheme that every document has a place in.
        is_added = np.isin(mentions.key[rows], list(self.tree.added_keys.values()))
        rows = rows[mentions.is_subject[rows] | ~is_added]
        kept, first = mentions.is_subject[rows], run_starts(mentions.document[rows])
        kept[first] |= find(filed, mentions.document[rows[first]]) < 0
        return mentions.document[rows[kept]], self.tree.of_key[find(self.tree.keys, mentions.key[rows[kept]])]


def _in_order(first: Assigned, second: Assigned) -> Assigned:
    document, concept = np.append(first[0], second[0]), np.append(first[1], second[1])
    order = stable_order(document)
    return document[order], concept[order]
