"""Arranges a pool of terms as a tree: a few broad ones that cover the collection, and what is under each."""

import numpy as np

from ..arrays import Array, joined
from ..counts import DOCUMENTS
from .links import FIRM, LEAST_MERIT, Linker, Links
from .pool import Pool

TOP_CONCEPTS = 30
LEVELS = 4
TOP, LEFT_OUT = -1, -2

_CONTENDERS = 200
_WORTH = np.array([16, 2, 0], np.float32)  # Of reaching a document for the first, second or a later time.
_WORTH_OF_BREADTH = 4
_LEAST_NEED = 0.12


def grow(pool: Pool) -> Array:
    """The parent of each term, or `TOP`, or `LEFT_OUT`."""
    if not len(pool):
        return np.zeros(0, np.int64)
    linker = Linker(pool)
    links = linker.links()
    contenders = np.argsort(-linker.breadth, kind="stable")[:_CONTENDERS]
    top = _dominating_set(linker, links, contenders)

    # A doubtful link is worth the risk only for a broad term, or for one whose documents have no other.
    is_firm = links.strength >= FIRM
    is_needed = _share_unreached(pool, _attach(top, links.where(is_firm), len(pool))) >= _LEAST_NEED
    is_needed[contenders] = True
    return _attach(top, links.where(is_firm | is_needed[links.term]), len(pool))


def _dominating_set(linker: Linker, links: Links, contenders: Array) -> list[int]:
    """Greedily, the terms of merit that reach the most documents and terms which the others do not."""
    pool, merit = linker.pool, linker.merit[contenders]
    under = _under(links, contenders, len(pool))
    reaches = _reaches(pool, under)
    subordinate = np.zeros(len(pool))
    np.maximum.at(subordinate, links.term, np.minimum(links.strength, 1))
    weight = merit * (merit >= LEAST_MERIT) * (1 - 0.3 * subordinate[contenders])

    unplaced = np.rint(_WORTH_OF_BREADTH * linker.breadth).astype(np.float32)
    own, reached = unplaced[contenders], np.zeros(pool.documents, np.int64)
    chosen: list[int] = []
    while len(chosen) < min(TOP_CONCEPTS, 1.5 * np.sqrt(len(pool))):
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


def _reaches(pool: Pool, under: Array) -> Array:
    """A row for each contender marks the documents about a term under it."""
    (document, subject), (term, contender) = pool.subjects, np.nonzero(under)
    left, right = joined(subject, term)
    reaches = np.zeros((under.shape[1], pool.documents), np.float32)
    reaches[contender[right], document[left]] = 1
    return reaches


def _share_unreached(pool: Pool, parents: Array) -> Array:
    """Of each term's documents, those that are about nothing in the tree."""
    document, subject = pool.subjects
    reached = np.bincount(document[parents[subject] != LEFT_OUT], minlength=pool.documents) > 0
    return np.bincount(subject[~reached[document]], minlength=len(pool)) / pool.uses[DOCUMENTS]


def _attach(top: list[int], links: Links, terms: int) -> Array:
    """Gives each term the strongest parent that is in the tree and has room below it."""
    parents, levels = np.full(terms, LEFT_OUT), dict.fromkeys(top, 1)
    parents[top] = TOP
    pairs = list(zip(links.term.tolist(), links.parent.tolist(), strict=True))
    # Parents mostly come before their children. Further rounds place the rest.
    for term, parent in pairs * (LEVELS - 1):
        if term not in levels and levels.get(parent, LEVELS) < LEVELS:
            parents[term], levels[term] = parent, levels[parent] + 1
    return parents
