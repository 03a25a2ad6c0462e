"""Files documents in a tree by their meaning. Each subject has one or more regions of the space."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array, Groups, find, ranges, run_starts, stable_order
from ..core.layout import ARRAY, SCALAR, record
from ..core.network import on_grid
from ..meaning.space import SEMANTIC_SPACE, DocumentVectors, SemanticSpace
from ..meaning.vectors import BYTE_ROWS, GRID, ByteRows, row_dots
from .subjects import TermMentions
from .tree import Tree

_NAMING_BONUS = 0.12  # For a subject whose name, or whose parent's, is the document's best term.
_HALVING_PLACE = 2  # So many places further down, it gets half of that.
_LENIENCE = 0.6  # The share of the usual affinity that such a document needs.
# How much further than its nearest subject another may be: one that it names, or one whose term it uses.
_MARGIN_IF_NAMED, _MARGIN = 0.25, 0.06
LEAST_SIMILARITY = 0.4
_CENTRAL = 0.6  # A document so similar to its region need not be near its heading.
_NEAR_TERM = 0.75  # Of the usual nearness to a term, the share that a document needs.


@dataclass(frozen=True)
class NameChecks:
    """What a document must have in common with a concept's name. Arrays have a row for each concept."""

    vectors: Array
    """What it means. For a narrow subject, mostly what it adds to its top's."""
    usual_nearness: Array
    """Of a term's documents to that, or 0 where that tells nothing."""
    must_name: Array
    """Whether a document that is near this subject, but does not name it, is usually about a rival or a
    neighbour. It then stays with the broad subject, or if this is one, is a stranger."""
    is_heading: Array
    """A top subject that is not one is a term, and a document must bear that out."""
    least_nearness: Array
    """For each region: to its subject's name, and to its top's. A document that is further from the first
    stays with the top subject, and one that is further from both is a stranger, unless it uses the name."""


@dataclass(frozen=True)
class Closeness:
    """A row for each document, and a column for each region."""

    similarity: Array
    """With its centre."""
    score: Array
    """The same, with what the document's words add."""


@dataclass(frozen=True)
class Regions:
    """Arrays have a row for each region."""

    space: SemanticSpace
    subjects: Array
    """Rows of the tree."""
    centres: Array
    """Of the smoothed vectors of its documents."""
    words: ByteRows
    """A row for each word of the space: what it adds to each region's similarity."""
    prototypes: Array
    """Of their own vectors."""
    least_affinity: Array
    """A document that is less like the prototype is a stranger."""
    names: NameChecks
    grown_from: int
    """How many documents the collection had when its subjects were chosen."""
    sample: int
    """A checksum of the sample that it was last fitted on."""

    def closeness(self, vectors: DocumentVectors) -> Closeness:
        similarity = vectors.smoothed @ self.centres.T
        return Closeness(similarity, similarity + vectors.tf_idf @ self.words.values)


NAME_CHECKS = record(
    NameChecks,
    vectors=("vectors", ARRAY),
    usual_nearness=("usual-nearness", ARRAY),
    must_name=("must-name", ARRAY),
    is_heading=("is-heading", ARRAY),
    least_nearness=("least-nearness", ARRAY),
)
REGIONS = record(
    Regions,
    space=("space", SEMANTIC_SPACE),
    subjects=("subjects", ARRAY),
    centres=("centres", ARRAY),
    words=("words", BYTE_ROWS),
    prototypes=("prototypes", ARRAY),
    least_affinity=("least-affinity", ARRAY),
    names=("names", NAME_CHECKS),
    grown_from=("grown-from", SCALAR),
    sample=("sample", SCALAR),
)


@dataclass(frozen=True)
class Placement:
    """A row for each document."""

    region: Array
    """The nearest."""
    subject: Array
    """A row of the tree."""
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

    def place(
        self, vectors: DocumentVectors, mentions: TermMentions, closeness: Closeness | None = None
    ) -> Placement:
        """Give the `closeness` of these documents if it is known already."""
        regions, names = self.regions, self.regions.names
        closeness = closeness or regions.closeness(vectors)
        document, row, mention = self._matches(mentions)
        is_subject = self._home[row] == row
        named = np.zeros((len(vectors), len(self._has_region)), np.float32)
        weight = _HALVING_PLACE / (_HALVING_PLACE + mentions.place[mention])
        np.maximum.at(
            named, (document[is_subject], self._number[row[is_subject]]), on_grid(weight[is_subject], GRID)
        )
        naming = np.minimum(named @ self._has_region, 1)
        region, rows = (closeness.score + _NAMING_BONUS * naming).argmax(axis=1), np.arange(len(vectors))
        subject, similar = regions.subjects[region], closeness.similarity[rows, region]
        is_named = naming[rows, region] > 0
        is_near, is_near_top = (
            row_dots(vectors.distinctive, names.vectors[name]) >= least[region]
            for name, least in zip((subject, self._top[subject]), names.least_nearness.T, strict=True)
        )
        # A group that no name was true of has no region, and its documents are far from all the others.
        affinity = np.minimum(
            vectors.affinity(regions.prototypes, region) / regions.least_affinity[region],
            similar / LEAST_SIMILARITY,
        )
        is_other = (names.must_name[subject] | ~is_near) & (named[rows, self._number[subject]] == 0)
        top = self._top[subject]
        is_akin = (is_near | is_near_top | (similar >= _CENTRAL) & names.is_heading[top]) & ~names.must_name[
            top
        ]
        affinity = np.where(is_named, affinity / _LENIENCE, affinity * is_akin)
        return Placement(region, np.where(is_other, top, subject), affinity, closeness.similarity)

    def file(
        self, vectors: DocumentVectors, mentions: TermMentions, placement: Placement
    ) -> tuple[Array, Array]:
        """Documents and rows of the tree: each one's subject, and then its terms that belong, best first."""
        subject, members, names = placement.subject, np.flatnonzero(placement.belongs), self.regions.names
        document, row, mention = self._matches(mentions)
        similarity, home, top = placement.similarity, self._home[row], self._top[subject[document]]
        nearness = np.where(self._has_region[self._number[home]], similarity[document], -1).max(axis=1)
        margin = np.where(home == row, _MARGIN_IF_NAMED, _MARGIN)
        least = np.maximum(similarity[document, placement.region[document]] - margin, LEAST_SIMILARITY)
        is_within = (home == subject[document]) | (home == top)
        # A document enters another top subject only by naming it, or a subject below a heading. To name
        # "SQL" is not to be about "Oracle".
        is_inside, is_open = self._top[row] == top, names.is_heading[self._top[row]] | (self._top[row] == row)
        may_enter = np.where(home == row, is_inside | is_open, is_inside & ~names.must_name[home])
        is_near = (nearness >= least) & may_enter
        fits = placement.belongs[document] & (is_within | is_near)
        # A term's place in the document must not count here, or an alias of another term would change it.
        usual = names.usual_nearness[row]
        needed = usual * _NEAR_TERM
        fits &= (usual == 0) | (row_dots(vectors.distinctive[document], names.vectors[row]) >= needed)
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
