"""Which terms could head a branch of the tree, and which terms could fall under each."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array, Groups
from ..core.counts import DOCUMENTS
from ..methods.keyness import keyness
from ..text.words import ZIPF_STEPS
from .cooccurrence import ContextVectors
from .pool import TermPool

DOUBTFUL, LIKELY, FIRM = 0.12, 0.25, 0.34
"""Strengths of links. Every link by wording is firm."""
BROAD_TERMS, LEAST_MERIT = 200, 0.3
"""Only so many terms, of this merit, can be top concepts, or parents by co-occurrence."""

_SHARE_OF_BEST = 0.55
_TIMES_AS_BROAD = 2
_ALIKE, _UNLIKE = 0.37, 0.08  # Of contexts.
_CLEAR, _FOCUSED, _CATCH_ALL = 0.8, 0.6, 0.35  # Of focus.
_EVERYDAY_ZIPF, _RARE_ZIPF = 5.0, 3.6
_DOUBT = 2000  # A guess weighs as much as one document in a sample of this size, and more in a smaller.
_NAME_DISCOUNT = 0.7
_LEAST_KEYNESS = 1.3
_PHRASE_EVIDENCE = 6  # Fewer documents with the same phrase are often copies of one.
_MOSTLY = 0.5
_BEST_THAT_COUNTS = 0.5  # A stronger link rules out no more of its rivals.
_GUESSED_FOCUS, _GUESSED_FOR_KEYPHRASES = 0.7, 0.3
_EVERYDAY_PENALTY = 0.6  # Of focus, for each Zipf unit.
_KEYPHRASES_FOR_A_USE, _LEAST_USE = 3, 0.2
_ABBREVIATION_LETTERS, _ABBREVIATION_DISCOUNT = 4.5, 0.25
_FOCUS_POWER, _PARENT_MERIT_POWER = 1.5, 0.25
_STRENGTH_A_SHARED_WORD = 0.5
_EPSILON = 1e-9


@dataclass(frozen=True)
class Links:
    """Each term's possible parents, by term and strongest first."""

    term: Array
    parent: Array
    strength: Array
    by_wording: Array

    def where(self, rows: Array) -> "Links":
        return Links(self.term[rows], self.parent[rows], self.strength[rows], self.by_wording[rows])


class Linker:
    """Arrays have a row for each term of the pool."""

    def __init__(self, pool: TermPool) -> None:
        self.pool, self.contexts = pool, ContextVectors(pool)
        self.count = pool.uses[DOCUMENTS]
        self.is_name, self.is_phrase = pool.mean("name") > _MOSTLY, pool.mean("words") > 1 + _MOSTLY
        self.zipf = pool.mean("zipf") / ZIPF_STEPS
        self.meaningful = np.minimum(pool.mean("modifier") + pool.mean("alone"), 1)
        """A subject stands alone or qualifies other nouns. "System" must be qualified to mean much."""
        self.focus = self._focus()
        self.merit = self._merit()
        self.breadth = self.count * self.merit

    def links(self) -> Links:
        """Without those that are much weaker than their term's best."""
        worded = self._by_wording()
        term, parent, strength = map(np.concatenate, zip(worded, self._by_cooccurrence(), strict=True))
        links = Links(term, parent, strength, np.arange(len(term)) < len(worded[0]))
        terms = Groups(links.term)
        best = terms.max(np.minimum(links.strength, _BEST_THAT_COUNTS))[terms.index]
        links = links.where(links.strength >= _SHARE_OF_BEST * best)
        return links.where(np.lexsort((links.parent, -links.strength, links.term)))

    def _focus(self) -> Array:
        """From 0 for a catch-all to 1. An everyday word has more to prove."""
        everyday = (self.zipf - _EVERYDAY_ZIPF).clip(0) * ~self.is_phrase
        # Where few documents show a term's context, the ranker's opinion of it stands in.
        evidence = self.count * (not self.pool.is_small)
        doubt = _DOUBT / self.pool.documents
        guess = _GUESSED_FOCUS + _GUESSED_FOR_KEYPHRASES * self.pool.mean("keyphrase")
        focus = (evidence * self.contexts.focus + doubt * guess) / (evidence + doubt)
        return (focus - _EVERYDAY_PENALTY * everyday).clip(0, 1)

    def _merit(self) -> Array:
        """How well each term would head a branch, from 0 to 1. A subject is announced, then repeated."""
        mean = self.pool.mean
        # A phrase is said in full less often than a word, so being a keyphrase counts for it instead.
        chosen = mean("keyphrase") * (self.is_phrase & ~self.is_name) / _KEYPHRASES_FOR_A_USE
        announced, repeated = (
            np.minimum(2 * np.maximum(mean(use), chosen) + _LEAST_USE, 1) for use in ("announced", "repeated")
        )
        is_abbreviation = (mean("letters") <= _ABBREVIATION_LETTERS) & (self.zipf < _RARE_ZIPF)
        wording = np.where(self.is_name, _NAME_DISCOUNT, 1) * np.where(
            is_abbreviation, _ABBREVIATION_DISCOUNT, 1
        )
        return self.focus**_FOCUS_POWER * np.sqrt(announced * repeated) * self.meaningful * wording

    def _by_wording(self) -> tuple[Array, Array, Array]:
        """A phrase falls under a term inside it, unless their contexts show that it means another thing."""
        whole, part = self.pool.whole, self.pool.part
        likeness = self.contexts.likeness(whole, part)
        strength = (
            FIRM + likeness * self.merit[part] + _STRENGTH_A_SHARED_WORD * (self.pool.mean("words")[part] - 1)
        )
        is_same_sense = self.pool.is_small | (likeness >= np.where(self.is_name[whole], _ALIKE, _UNLIKE))
        is_same_name = self.is_name[whole] & self.is_name[part]
        kept = is_same_sense & ~is_same_name & (self.focus[part] > _CATCH_ALL)
        return whole[kept], part[kept], strength[kept]

    def _by_cooccurrence(self) -> tuple[Array, Array, Array]:
        """A term falls under a broader subject of like context, which many of its documents mention."""
        contexts, breadth = self.contexts, self.breadth
        broad = np.argsort(-breadth[: len(contexts.share)], kind="stable")[:BROAD_TERMS]
        broad, narrow = broad[self.merit[broad] >= LEAST_MERIT], np.flatnonzero(self._is_specific())
        row, column = np.nonzero(contexts.together[np.ix_(narrow, broad)] > 1)
        term, parent = narrow[row], broad[column]
        met, share = contexts.together[term, parent], contexts.share[parent]
        # How much likelier the parent is in the term's documents, less one standard error.
        gain = ((met - np.sqrt(met)) / self.count[term] - share) / (1 - share + _EPSILON)
        is_broader = (breadth[parent] > breadth[term]) & (2 * self.count[parent] > self.count[term])
        kept = is_broader & (gain > DOUBTFUL**2)
        term, parent, gain = term[kept], parent[kept], gain[kept]

        likeness = contexts.likeness(term, parent)
        broader = np.minimum(breadth[parent] / (_TIMES_AS_BROAD * breadth[term] + _EPSILON), 1)
        clear = np.minimum(self.focus * self.meaningful / _CLEAR, 1)[term]
        clear *= np.where(self.is_name[term], _NAME_DISCOUNT, 1)
        strength = likeness * np.sqrt(gain) * broader * clear * self.merit[parent] ** _PARENT_MERIT_POWER
        kept = (likeness >= _ALIKE) & (strength >= DOUBTFUL)
        return term[kept], parent[kept], strength[kept]

    def _is_specific(self) -> Array:
        """Marks the terms that mean one thing here: no passing names, and no words of any subject at all."""
        pool = self.pool
        share = np.bincount(pool.term, minlength=len(pool)) / len(pool.term)
        is_key = keyness(share, self.zipf) + pool.mean("repeated") >= _LEAST_KEYNESS
        is_term = np.where(self.is_phrase, ~self.is_name & (self.count >= _PHRASE_EVIDENCE), is_key)
        return is_term & (self.focus >= _FOCUSED) & (not pool.is_small)
