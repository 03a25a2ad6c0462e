"""Tells which documents are unlike any class."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array
from ..core.layout import ARRAY, by_name, optional, record
from ..meaning.features import TextFeatures
from ..meaning.space import DocumentVectors
from ..meaning.vectors import membership, row_dots, unit
from .outsiders import OUTSIDERS, outsider_signs
from .sample import ClassSample
from .unnamed import UNNAMED_SUBJECTS, UnnamedSubjects
from .usual import STRANGER_RULE, USUAL, StrangerRule, Usual, shipped_rule
from .vectors import class_middles, grid_regression, meaning_vectors
from .wording import MEMBER_WORDING, WORDING_SIGNS, MemberWording, WordUse

STRANGERS = "strangers"

_LEAST_SPREADS = np.array([0.08, 0.04])
_LIKENESS_SCALE = 5
# A cosine with a group of members. Beside text from a template, any other wording would be strange.
_PLAINLY_ALIKE = 0.55
_LIKE_OUTSIDERS = 0.35


@dataclass(frozen=True)
class Members:
    """What the documents that are in some class are like."""

    wordings: Mapping[str, MemberWording]
    """By language."""
    middles: Array
    """Of each class's examples, among smoothed vectors."""
    meanings: Array
    """Of each group of members."""
    prototypes: Array
    """Of the same groups' centred vectors."""
    usual: Usual
    """Of the distances from the nearest middle and the nearest meaning."""

    @classmethod
    def fit(cls, data: ClassSample, middles: Array, is_member: Array) -> tuple["Members", Array]:
        """Also the signs of each member, as if it had been left out."""
        wordings, wording = {}, np.zeros((len(data), WORDING_SIGNS))
        for language, rows in data.rows_by_language.items():
            if len(rows := rows[is_member[rows]]):
                wordings[language], wording[rows] = MemberWording.fit(data.word_use.where(rows), language)
        group = np.unique(data.group[is_member], return_inverse=True)[1]
        meanings, to_meanings = _centres_without_each(data.features.meaning[is_member], group)
        prototypes, to_prototypes = _centres_without_each(data.vectors.centred[is_member], group)
        distances = _distances(data.vectors.smoothed[is_member] @ middles.T, to_meanings)
        members = cls(wordings, middles, meanings, prototypes, Usual.of(distances, _LEAST_SPREADS))
        return members, members._signs(wording[is_member], distances, to_prototypes)

    def signs(
        self, use: WordUse, features: TextFeatures, vectors: DocumentVectors, language: Array | str
    ) -> Array:
        """Likeness to a group comes last. The wording of a language that no member has says nothing."""
        wording = np.zeros((len(vectors), WORDING_SIGNS))
        for code, own in self.wordings.items():
            if len(rows := np.flatnonzero(np.broadcast_to(language == code, len(vectors)))):
                wording[rows] = own.signs(use.where(rows))
        distances = _distances(vectors.smoothed @ self.middles.T, features.meaning @ self.meanings.T)
        return self._signs(wording, distances, vectors.centred @ self.prototypes.T)

    def _signs(self, wording: Array, distances: Array, to_prototypes: Array) -> Array:
        likeness = _LIKENESS_SCALE * to_prototypes.max(axis=1)
        return np.column_stack([wording, self.usual.excess(distances), likeness])


@dataclass(frozen=True)
class StrangerTest:
    members: Members
    rule: StrangerRule
    outsiders: Array
    """Weights on the grid, which give about 1 for what is like the collection's own strangers, or else 0."""
    unnamed: UnnamedSubjects | None = None

    @classmethod
    def fit(cls, data: ClassSample, examples: Array, is_labelled: Array) -> "StrangerTest":
        """`examples` has a column for each class, and marks guessed examples as well as labelled ones."""
        signs = outsider_signs(data, examples)
        is_outsider = shipped_rule(OUTSIDERS).sparing(signs[is_labelled]).marks(signs)
        is_outsider &= data.is_readable & ~examples.any(axis=1)
        is_member = data.is_readable & ~is_outsider
        members, signs = Members.fit(data, class_middles(examples, data.vectors.smoothed), is_member)
        rule = shipped_rule(STRANGERS).sparing(signs[is_labelled[is_member]])
        return cls(members, rule, grid_regression(meaning_vectors(data.vectors), is_outsider))

    def marks(
        self, use: WordUse, features: TextFeatures, vectors: DocumentVectors, language: Array | str
    ) -> Array:
        """Whether each document is unlike any class."""
        signs = self.members.signs(use, features, vectors, language)
        is_strange = self.rule.marks(signs) & (signs[:, -1] < _LIKENESS_SCALE * _PLAINLY_ALIKE)
        meaning = meaning_vectors(vectors)
        is_outsider = meaning.astype(np.float64) @ self.outsiders > _LIKE_OUTSIDERS
        if self.unnamed:
            is_outsider |= self.unnamed.marks(meaning)
        return ~features.has_words | is_strange | is_outsider


_MEMBERS = record(
    Members,
    wordings=("wordings", by_name(MEMBER_WORDING)),
    middles=("middles", ARRAY),
    meanings=("meanings", ARRAY),
    prototypes=("prototypes", ARRAY),
    usual=("usual", USUAL),
)
STRANGER_TEST = record(
    StrangerTest,
    members=("members", _MEMBERS),
    rule=("rule", STRANGER_RULE),
    outsiders=("outsiders", ARRAY),
    unnamed=("unnamed", optional(UNNAMED_SUBJECTS)),
)


def _centres_without_each(rows: Array, group: Array) -> tuple[Array, Array]:
    """The groups' centres, and each row's cosines with those that they would have without it."""
    sums = membership(group, int(group.max()) + 1) @ rows
    cosines = rows @ unit(sums).T
    cosines[np.arange(len(rows)), group] = row_dots(rows, unit(sums[group] - rows))
    return unit(sums), cosines


def _distances(*cosines: Array) -> Array:
    return np.column_stack([-own.max(axis=1) for own in cosines])
