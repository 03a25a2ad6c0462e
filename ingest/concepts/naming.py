"""How true each possible name is of a group of documents. A name is a term of the collection or a heading."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from ..core.arrays import Array
from ..corpus.curator import Curator
from ..meaning.features import TextFeatures
from ..meaning.vectors import Sparse, centroids, membership
from ..text.analysis import Analyser
from .headings import HeadingNames
from .pool import TermPool
from .term_names import TermNames

TRUE_ENOUGH, TRUE, PLAUSIBLE = 0.6, 0.4, 0.15
AKIN = 0.35
"""The cosine of two names from which one can be a part of the other."""

_LEAST_SHARES, _LEAST_LIFT = (0.25, 0.45), 6  # Of a term's uses, in the groups that it could name.
_LEAST_SHARE_OF_EVERYDAY = 0.55


@dataclass(frozen=True)
class NameFit:
    """A row for each group, and a column for each name."""

    sizes: Array
    truth: Array
    """From 0 to 1."""
    inherited: Array
    """The same, where what is true of "tennis" is true of "sport" too."""
    share: Array
    """Of all the uses of a term, the share that are the group's. For a heading, of all that it is true of."""
    cover: Array
    """The share of the group's documents that use the name."""
    nearness: Array
    """The cosine of the name with the group, in the language at large."""
    is_concentrated: Array
    """For each name, whether much of its use is in the groups that it could name."""


class Namer:
    """Names are numbered as the first terms of the pool are, and then come the headings."""

    def __init__(
        self, pool: TermPool, features: TextFeatures, general: Array, analyser: Analyser, curator: Curator
    ) -> None:
        """`general` is how each document differs from the collection, in the space of the word vectors."""
        is_english = analyser.code == "en"
        self._terms, self._general = TermNames(pool, features, is_english), general
        self._headings = headings = HeadingNames(features, analyser)
        self.terms = terms = self._terms.count
        self.forms = pool.forms[:terms] + headings.forms
        self.keys = np.concatenate([pool.keys[:terms], headings.keys])
        self.vectors = np.vstack([pool.vectors[:terms], headings.vectors]) * is_english
        """What each means in the language at large, or zeros."""
        self.broader = np.concatenate([np.arange(terms), terms + headings.broader])
        """The heading that each name falls under, or else itself."""
        self.is_heading = np.arange(len(self.keys)) >= terms
        self.is_broad = self.is_heading & (self.broader == np.arange(len(self.keys)))
        self.is_entity, self.is_common_word, self.is_everyday = (
            np.append(marked[:terms], np.zeros(len(headings.forms), bool))
            for marked in (pool.is_name, pool.is_common_word & ~pool.is_name, pool.is_everyday)
        )
        self.uses = np.append(self._terms.use.sum(axis=0), np.zeros(len(headings.forms)))
        """How many documents are about each term."""
        self._entities = set(compress(pool.forms, pool.is_name))
        self.is_allowed = ~curator.is_blocked(self.keys)

    def fit(self, group: Array) -> NameFit:
        """For each document's group, or -1."""
        count = int(group.max()) + 1
        members, sizes = membership(group, count), np.bincount(group[group >= 0], minlength=count)
        centres = centroids(self._general, group, count)
        truth, inherited = self.truth(members, centres)
        of_headings = truth[:, self.terms :]

        heading_uses = of_headings**2 * sizes[:, None]
        share = np.hstack([self._terms.share(members), heading_uses / heading_uses.sum(axis=0).clip(1)])
        cover = np.hstack([(members @ self._terms.use).toarray() / sizes.clip(1)[:, None], 0 * of_headings])
        # Long documents mention much in passing, so a small subject is asked for less of its name's uses.
        is_plausible = truth >= PLAUSIBLE
        least_share = (_LEAST_LIFT * sizes @ is_plausible / len(group)).clip(*_LEAST_SHARES)
        least_share[self.is_everyday] = _LEAST_SHARE_OF_EVERYDAY
        is_concentrated = ((share * is_plausible).sum(axis=0) >= least_share) | self.is_heading

        # A term that is a heading too is one name, however it is shown to be true.
        term, heading = np.nonzero(self.keys[: self.terms, None] == self._headings.keys)
        is_same = is_concentrated[term] & ~self.is_entity[term]
        term, heading = term[is_same], self.terms + heading[is_same]
        for one in truth, inherited, cover:
            one[:, heading] = np.maximum(one[:, term], one[:, heading])
        truth, inherited = truth * self.is_allowed, inherited * self.is_allowed
        return NameFit(sizes, truth, inherited, share, cover, centres @ self.vectors.T, is_concentrated)

    def truth(self, members: Sparse, centres: Array) -> tuple[Array, Array]:
        """Of each name for each row of documents, given their direction; and with what headings inherit."""
        of_headings = self._headings.truth(members, centres)
        truth = np.hstack([self._terms.truth(members, centres), of_headings])
        inherited = truth.copy()
        np.maximum.at(inherited.T, self.broader[self.terms :], of_headings.T)
        return truth, inherited

    @property
    def use(self) -> Sparse:
        """How far each document is about each term, in its words or in others."""
        return self._terms.use

    def description(self, form: str) -> str:
        """The name, and for a heading the words that show its sense."""
        return self._headings.lines.get(form, form)

    def names_heading(self, form: str) -> bool:
        return form in self._headings.lines

    def names_entity(self, form: str) -> bool:
        """Whether it is a person, company or place. The heading "athletics" is not the Oakland Athletics."""
        return form in self._entities and not self.names_heading(form)

    def spellings(self, name: int) -> list[int]:
        """This name as a term and as a heading; and "refund" with "returns and refunds"."""
        halves, key = self._headings.halves, int(self.keys[name])
        keys = [key, *(half for half, row in halves.items() if self.terms + row == name)]
        whole = [self.terms + halves[key]] if key in halves else []
        return np.flatnonzero(np.isin(self.keys, keys)).tolist() + whole
