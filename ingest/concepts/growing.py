"""Arranges a pool of terms as a tree: a few broad ones that cover the collection, and what is under each."""

import numpy as np

from ..core.arrays import Array, joined
from ..core.counts import DOCUMENTS
from .pool import TermPool
from .subsumption import BROAD_TERMS, FIRM, LEAST_MERIT, LIKELY, Linker, Links

TOP_CONCEPTS = 30
LEVELS = 4
TOP, LEFT_OUT = -1, -2

_WORTH = np.array([16, 2, 0], np.float32)  # Of reaching a document for the first, second or a later time.
_WORTH_OF_BREADTH = 4
_PER_COMPOUND = 2000  # Documents.
_LEAST_NEED = 0.15
_LEAST_LIKENESS = 0.15
_SUBORDINATE_DISCOUNT = 0.3
_TOP_FOR_ROOT_OF_TERMS = 1.5  # A small pool gets fewer top concepts.


def grow(pool: TermPool) -> Array:
    """The parent of each term, or `TOP`, or `LEFT_OUT`."""
    if not len(pool):
        return np.zeros(0, np.int64)
    linker = Linker(pool)
    links = linker.links()
    contenders = np.argsort(-linker.breadth, kind="stable")[:BROAD_TERMS]
    top = _dominating_set(linker, links, contenders)
    # "Quantum states" is a kind of "state", and that an aspect of "control", but it is no part of control.
    suits = pool.is_small | (linker.contexts.likeness_to(top) >= _LEAST_LIKENESS)
    # What goes with a lesser name is its peer as often as its part.
    links = links.where(links.by_wording | np.isin(links.parent, top) | ~linker.is_name[links.parent])
    # Much is an aspect of a top concept, so a link to one may be a grade weaker. Another grade is worth the
    # risk for a term whose documents often have no other concept.
    grade = np.digitize(links.strength, [LIKELY, FIRM]) + np.isin(links.parent, top)
    is_needed = _share_unreached(pool, _attach(top, links.where(grade >= 2), suits)) >= _LEAST_NEED
    return _attach(top, links.where(grade + is_needed[links.term] >= 2), suits)


def _dominating_set(linker: Linker, links: Links, contenders: Array) -> list[int]:
    """Greedily, the terms of merit that reach the most documents and terms which the others do not."""
    pool, merit = linker.pool, linker.merit[contenders]
    under = _under(links, contenders, len(pool))
    reaches = _reaches(pool, under)
    subordinate = np.zeros(len(pool))
    np.maximum.at(subordinate, links.term, np.minimum(links.strength, 1))
    # A subject has kinds and aspects. A phrase that is in no longer ones may be just a much-copied title.
    is_productive = np.bincount(pool.part, minlength=len(pool))[contenders] >= pool.documents // _PER_COMPOUND
    is_fit = (merit >= LEAST_MERIT) & (is_productive | ~linker.is_phrase[contenders])
    weight = merit * is_fit * (1 - _SUBORDINATE_DISCOUNT * subordinate[contenders])

    unplaced = np.rint(_WORTH_OF_BREADTH * linker.breadth).astype(np.float32)
    own, reached = unplaced[contenders], np.zeros(pool.documents, np.int64)
    chosen: list[int] = []
    while len(chosen) < min(TOP_CONCEPTS, _TOP_FOR_ROOT_OF_TERMS * np.sqrt(len(pool))):
        gains = (reaches @ _WORTH.take(reached, mode="clip") + unplaced @ under + own) * weight
        if gains[best := gains.argmax()] <= 0:
            break
        # "Crude oil" belongs under "oil", even if it was chosen first.
        narrower = np.isin(contenders, pool.whole[pool.part == contenders[best]]) & (
            under[contenders, best] > 0
        )
        chosen = [*(term for term in chosen if term not in contenders[narrower]), int(contenders[best])]
        reached += reaches[best] > 0
        unplaced[under[:, best] > 0] = weight[narrower] = weight[best] = 0
    return chosen


def _under(links: Links, contenders: Array, terms: int) -> Array:
    """A column for each contender marks it and the terms up to two links below it."""
    under = np.zeros((terms, len(contenders)), bool)
    under[contenders, np.arange(len(contenders))] = True
    for _ in range(2):
        link, column = np.nonzero(under[links.parent])
        under[links.term[link], column] = True
    return under.astype(np.float32)


def _reaches(pool: TermPool, under: Array) -> Array:
    """A row for each contender marks the documents about a term under it."""
    (document, subject), (term, contender) = pool.subjects, np.nonzero(under)
    left, right = joined(subject, term)
    reaches = np.zeros((under.shape[1], pool.documents), np.float32)
    reaches[contender[right], document[left]] = 1
    return reaches


def _share_unreached(pool: TermPool, parents: Array) -> Array:
    """Of each term's documents, those that are about nothing in the tree."""
    document, subject = pool.subjects
    reached = np.bincount(document[parents[subject] != LEFT_OUT], minlength=pool.documents) > 0
    return np.bincount(subject[~reached[document]], minlength=len(pool)) / pool.uses[DOCUMENTS]


def _attach(top: list[int], links: Links, suits: Array) -> Array:
    """Gives each term the strongest parent that has room below it, in a branch that the term `suits`."""
    parents = np.full(len(suits), LEFT_OUT)
    parents[top] = TOP
    placed = {term: (branch, 1) for branch, term in enumerate(top)}
    pairs = list(zip(links.term.tolist(), links.parent.tolist(), strict=True))
    # Parents mostly come before their children. Further rounds place the rest.
    for term, parent in pairs * (LEVELS - 1):
        if term not in placed and parent in placed:
            branch, level = placed[parent]
            if level == 1 or (level < LEVELS and suits[term, branch]):
                parents[term], placed[term] = parent, (branch, level + 1)
    return parents
