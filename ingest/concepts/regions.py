"""Files documents in a tree by their meaning. Each subject has one or more regions of the space."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array, Groups, find, ranges, run_starts, stable_order
from ..core.layout import ARRAY, SCALAR, record
from ..meaning.space import SEMANTIC_SPACE, DocumentVectors, SemanticSpace
from .subjects import TermMentions
from .tree import Tree

_NAMING_BONUS = 0.2  # For a subject whose name, or whose parent's, the document dwells on.
_LENIENCE = 0.6  # The share of the usual affinity that such a document needs.
# How much further than its nearest subject another may be: one that it names, or one whose term it uses.
_MARGIN_IF_NAMED, _MARGIN = 0.25, 0.06
_LEAST_SIMILARITY = 0.3


@dataclass(frozen=True)
class Regions:
    """Arrays have a row for each region."""

    space: SemanticSpace
    subjects: Array
    """Rows of the tree."""
    centres: Array
    """Of the smoothed vectors of its documents."""
    prototypes: Array
    """Of their own vectors."""
    least_affinity: Array
    """A document that is less like the prototype is a stranger."""
    grown_from: int
    """How many documents the collection had when its subjects were chosen."""
    sample: int
    """A checksum of the sample that it was last fitted on."""


REGIONS = record(
    Regions,
    space=("space", SEMANTIC_SPACE),
    subjects=("subjects", ARRAY),
    centres=("centres", ARRAY),
    prototypes=("prototypes", ARRAY),
    least_affinity=("least-affinity", ARRAY),
    grown_from=("grown-from", SCALAR),
    sample=("sample", SCALAR),
)


@dataclass(frozen=True)
class Placement:
    """A row for each document."""

    region: Array
    """The nearest."""
    affinity: Array
    """Over the least that the region asks for."""
    similarity: Array
    """To each region."""

    @property
    def belongs(self) -> Array:
        return self.affinity >= 1


class Filer:
    def __init__(self, tree: Tree, regions: Regions, keys: Array) -> None:
        """`keys` are those of `tree.names`, as the user's aliases leave them."""
        self.regions, self.tree = regions, tree
        order = np.argsort(keys, kind="stable")
        self._names, self._rows = Groups(keys[order]), tree.names[1][order]
        rows = np.arange(len(tree))
        self._top = tree.ancestor(rows, tree.parents < 0)
        is_subject = np.isin(rows, regions.subjects) | (tree.parents < 0)
        self._home = tree.ancestor(rows, is_subject)
        # A row for each subject marks its regions, and those of its children.
        self._number = np.cumsum(is_subject) - 1
        subjects = rows[is_subject, None]
        self._has_region = (subjects == regions.subjects) | (subjects == self._top[regions.subjects])

    def place(self, vectors: DocumentVectors, mentions: TermMentions) -> Placement:
        document, row, _ = self._matches(mentions)
        is_subject = self._home[row] == row
        named = np.zeros((len(vectors), len(self._has_region)), np.float32)
        named[document[is_subject], self._number[row[is_subject]]] = 1
        naming = named @ self._has_region
        similarity = vectors.smoothed @ self.regions.centres.T
        # A narrow subject's name, such as "fee", says less of the branch than the broad one's does.
        region = (similarity + _NAMING_BONUS * np.sqrt(naming)).argmax(axis=1)
        affinity = (vectors.own * self.regions.prototypes[region]).sum(axis=1)
        is_named = naming[np.arange(len(region)), region] > 0
        least = self.regions.least_affinity[region] * np.where(is_named, _LENIENCE, 1)
        return Placement(region, affinity / least, similarity)

    def file(self, vectors: DocumentVectors, mentions: TermMentions) -> tuple[Array, Array]:
        """Documents and rows of the tree: each one's subject, and then its terms that belong, best first."""
        placement = self.place(vectors, mentions)
        subject, members = self.regions.subjects[placement.region], np.flatnonzero(placement.belongs)
        document, row, mention = self._matches(mentions)
        similarity = placement.similarity
        nearness = np.where(self._has_region[self._number[self._home[row]]], similarity[document], -1).max(
            axis=1
        )
        margin = np.where(self._home[row] == row, _MARGIN_IF_NAMED, _MARGIN)
        least = np.maximum(similarity[document, placement.region[document]] - margin, _LEAST_SIMILARITY)
        is_within = self._has_region[self._number[self._home[row]], placement.region[document]]
        fits = placement.belongs[document] & ((nearness >= least) | is_within)
        # Of a word's senses the nearest counts, and the subject's own name has no other.
        fits &= self.tree.keys[row] != self.tree.keys[subject[document]]
        order = np.lexsort((-nearness, mention))
        order = order[fits[order]]
        order = order[run_starts(mention[order])]
        document, row = np.append(members, document[order]), np.append(subject[members], row[order])
        order = stable_order(document)
        return document[order], row[order]

    def _matches(self, mentions: TermMentions) -> tuple[Array, Array, Array]:
        """Each document, a row of the tree whose name it dwells on, and the row of that mention."""
        mention = np.flatnonzero(mentions.is_subject)
        name = find(self._names.keys, mentions.key[mention])
        mention, name = mention[name >= 0], name[name >= 0]
        mention = np.repeat(mention, self._names.sizes[name])
        rows = self._rows[ranges(self._names.starts[name], self._names.sizes[name])]
        return mentions.document[mention], rows, mention
