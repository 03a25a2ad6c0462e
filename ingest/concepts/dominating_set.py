"""Puts the collection's terms below its subjects, by the greedy dominating set of Lawrie and Croft.

The terms of a subject are chosen in turn, each the topical one that best predicts those not yet covered.
"""

import numpy as np

from ..core.arrays import Array
from ..meaning.vectors import centroids, membership
from .outline import Branch, PlacedSample
from .pool import TermPool
from .sample import FEW_DOCUMENTS
from .second_level import is_alike, may_stand_below

_MOST_TERMS = 12  # Below one subject.
_MOST_BELOW_TOP, _DOCUMENTS_BELOW_TOP = 6, 1.5  # Terms; and times the documents that others need.
_MOST_CANDIDATES = 80
_LEAST_DOCUMENTS, _DOCUMENTS_FOR_ONE_MORE = 4, 3000
# Of a term's documents. With less, it is a word of any subject.
_LEAST_SHARE, _LEAST_SHARE_OF_SENSE, _LEAST_SHARE_OF_BOTH = 0.45, 0.2, 0.7
_LEAST_RELATED, _LENIENCE = 0.3, 1.6  # The more a term is a subject's own, the less its vector must show it.
_LEAST_SALIENCE, _LEAST_SALIENCE_OF_EVERYDAY = 0.35, 0.6
_LEAST_COVER = 0.02  # Of its parent's documents.
_MOST_COVER = 0.85  # A term that nearly all of a subject's documents have narrows nothing.
_NAME_DISCOUNT = 0.5
_SAME_NAME = 0.82
_COVERED = 0.5
_OTHER_SENSE = 0.1  # The cosine of two subjects that can share a word only in two senses.


def least_documents(sampled: int) -> int:
    """What a concept needs to be more than a scrap."""
    if sampled < FEW_DOCUMENTS:
        return 1 + (4 * sampled >= FEW_DOCUMENTS)
    return _LEAST_DOCUMENTS + sampled // _DOCUMENTS_FOR_ONE_MORE


def least_below_top(sampled: int) -> float:
    """What a term needs to stand on the second level."""
    return _DOCUMENTS_BELOW_TOP * least_documents(sampled)


def add_terms(placed: PlacedSample, tops: list[Branch], filed: dict[Branch, Array]) -> None:
    """Given the documents that are filed under each subject itself.

    A term goes below the narrow subject that has most of its documents. One that is spread over a broad
    subject goes below that.
    """
    members = {top: np.concatenate([filed[one] for one in top.walk()]) for top in tops}
    narrow = {child: top for top in tops for child in top.children if child.regions}
    pool, is_free = placed.pool, np.ones(len(placed.pool), bool)
    is_concept, is_synonym = np.zeros((2, len(pool)), bool)

    def note(branches: list[Branch]) -> None:
        concepts = [one for branch in branches for one in branch.walk()]
        is_concept[pool.rows([one.key for one in concepts])] = True
        is_synonym[pool.rows([key for one in concepts for key in one.synonyms])] = True

    note(tops)
    for level in ({child: filed[child] for child in narrow}, members):
        above = [narrow.get(branch, branch) for branch in level]
        topicality = _topicality(placed, list(level.values()), above, tops) * is_free
        for (branch, documents), scores in zip(level.items(), topicality, strict=True):
            if not scores.any() or branch.is_closed or (branch.is_kept and branch in members):
                continue
            scores = scores * ~(is_synonym | _is_rewording(pool, branch.key))
            room, is_top = _MOST_TERMS, branch in members and len(placed) >= FEW_DOCUMENTS
            if is_top:
                least = least_below_top(len(placed))
                scores *= may_stand_below(placed, branch, documents, least, (topicality > 0).sum(axis=0) > 1)
                room = min(_MOST_BELOW_TOP, max(_MOST_TERMS - len(branch.children), 0) // 2)
            unused = np.flatnonzero(~is_synonym & ~is_concept)
            branch.children += (terms := _dominating_set(placed, documents, scores, room, unused, is_top))
            note(terms)
        is_free &= ~topicality.any(axis=0)


def _is_rewording(pool: TermPool, key: int) -> Array:
    """Marks the terms inside this one, and the other ways to write a name, such as "Microsoft Corp"."""
    marked = np.zeros(len(pool), bool)
    for term in pool.rows([key]):
        if pool.is_name[term]:
            marked |= pool.is_name & (pool.vectors @ pool.vectors[term] >= _SAME_NAME)
        marked[pool.parts.get(term, [])] = True
    return marked


def _topicality(
    placed: PlacedSample, subjects: list[Array], above: list[Branch], tops: list[Branch]
) -> Array:
    """A row for each subject, which is 0 for a term that has no place there."""
    pool, count, group = placed.pool, len(subjects), placed.grouped(subjects)
    if not count:
        return np.zeros((0, len(pool)))
    uses = (membership(group, count) @ pool.subjects).toarray()
    share = uses / np.maximum(pool.subjects.sum(axis=0), 1)
    related = (
        centroids(placed.general, group, count) @ pool.vectors.T if placed.is_english else np.ones_like(uses)
    )
    centres = centroids(placed.vectors.smoothed, group, count)
    top = np.array([tops.index(one) for one in above])
    is_unlike = (centres @ centres.T < _OTHER_SENSE) & (top[:, None] != top)

    has_place = _homes(share * (uses >= least_documents(len(placed))), is_unlike, pool.is_common_word)
    # A subject's name leads to it already, so it can be a term only in a second sense, in another branch.
    names = np.array([np.isin(pool.keys, [key for one in it.walk() for key in one.keys]) for it in tops])
    is_own_name = names[top]
    has_place &= ~names.any(axis=0) | (has_place & is_own_name).any(axis=0)
    # A word's vector shows only its commonest sense, so its homes are judged together.
    at_home, closest = (share * has_place).sum(axis=0), (related * has_place).max(axis=0)
    if len(placed) >= FEW_DOCUMENTS:
        has_place &= (closest >= _LEAST_RELATED * (_LENIENCE - at_home)) & (pool.salience >= _LEAST_SALIENCE)
        has_place &= ~pool.is_everyday | (pool.salience >= _LEAST_SALIENCE_OF_EVERYDAY)
        cover = uses / np.maximum(list(map(len, subjects)), 1)[:, None]
        has_place &= (cover >= _LEAST_COVER) & (cover <= _MOST_COVER)
    wording = np.where(pool.is_name, _NAME_DISCOUNT, 1) * (_LEAST_SALIENCE + pool.salience)
    return has_place * ~is_own_name * np.sqrt(uses * at_home) * closest.clip(_LEAST_RELATED) * wording


def _homes(share: Array, is_unlike: Array, may_have_senses: Array) -> Array:
    """Marks the subject that has most of each term's documents, or two unlike ones for two senses."""
    rows, first = np.arange(len(share))[:, None], share.argmax(axis=0)
    elsewhere = share * is_unlike[:, first] * may_have_senses
    has_two = (elsewhere.max(axis=0) >= _LEAST_SHARE_OF_SENSE) & (
        share.max(axis=0) + elsewhere.max(axis=0) >= _LEAST_SHARE_OF_BOTH
    )
    return (rows == first) & (has_two | (share >= _LEAST_SHARE)) | (
        rows == elsewhere.argmax(axis=0)
    ) & has_two


def _dominating_set(
    placed: PlacedSample, members: Array, topicality: Array, most: int, unused: Array, is_top: bool
) -> list[Branch]:
    """Each chosen term takes its synonyms from among the `unused` ones."""
    pool = placed.pool
    terms = np.argsort(-topicality, kind="stable")[: min(_MOST_CANDIDATES, np.count_nonzero(topicality))]
    used = pool.subjects[members][:, terms].toarray()
    predicts = used.T @ used / used.sum(axis=0)  # The chance of the row's term, given the column's.
    uncovered, is_open = np.ones(len(terms)), np.ones(len(terms), bool)
    chosen: dict[int, Branch] = {}
    while is_open.any() and len(chosen) < most:
        best = int(np.where(is_open, topicality[terms] * (predicts @ uncovered), -1).argmax())
        term, is_open[best] = int(terms[best]), False
        synonyms = placed.synonyms.of(term, unused)
        for taken in (term, *synonyms):
            unused = unused[unused != taken]
            is_open &= terms != taken
        uncovered *= 1 - predicts[best] * _COVERED
        uncovered[~is_open] = 0
        # Another wording of a chosen term, in the same documents, would be a second name for them.
        is_open &= ~((predicts[best] >= _MOST_COVER) & (predicts[:, best] >= _MOST_COVER))
        if is_top:
            is_part = np.array([(other, term) in pool.nested for other in terms.tolist()])
            is_open &= is_part | ~is_alike(placed, terms, terms[best : best + 1])
        names = {int(pool.keys[other]): pool.forms[other] for other in synonyms}
        chosen[term] = Branch(int(pool.keys[term]), pool.forms[term], synonyms=names)
    return _nested(chosen, placed)


def _nested(chosen: dict[int, Branch], placed: PlacedSample) -> list[Branch]:
    """A phrase goes below a term inside it, as "crude oil" does below "oil"."""
    nested = placed.pool.nested
    plain = [term for term in chosen if not any((term, other) in nested for other in chosen)]
    for term, branch in chosen.items():
        if (part := next((other for other in plain if (term, other) in nested), None)) is not None:
            chosen[part].children.append(branch)
    return [chosen[term] for term in plain]
