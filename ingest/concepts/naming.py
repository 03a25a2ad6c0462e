"""How true each possible name is of a group of documents. A name is a term of the collection or a heading."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array
from ..corpus.curator import Curator
from ..meaning.features import TextFeatures
from ..meaning.vectors import centroids, membership
from ..text.analysis import Analyser
from .headings import HeadingNames
from .pool import TermPool
from .term_names import TermNames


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


class Namer:
    """Names are numbered as the first terms of the pool are, and then come the headings."""

    def __init__(
        self, pool: TermPool, features: TextFeatures, general: Array, analyser: Analyser, curator: Curator
    ) -> None:
        """`general` is how each document differs from the collection, in the space of the word vectors."""
        self._terms, self._headings, self._general = (
            TermNames(pool, features, analyser.code == "en"),
            HeadingNames(features, analyser),
            general,
        )
        self.terms = terms = self._terms.count
        self.forms = pool.forms[:terms] + self._headings.forms
        self.keys = np.concatenate([pool.keys[:terms], self._headings.keys])
        self.broader = np.concatenate([np.arange(terms), terms + self._headings.broader])
        """The heading that each name falls under, or else itself."""
        self.uses = np.append(self._terms.use.sum(axis=0), np.zeros(len(self._headings.forms)))
        """How many documents are about each term."""
        self._is_allowed = ~curator.is_blocked(self.keys)

    def fit(self, group: Array) -> NameFit:
        """For each document's group, or -1."""
        count = int(group.max()) + 1
        members, sizes = membership(group, count), np.bincount(group[group >= 0], minlength=count)
        centres = centroids(self._general, group, count)
        of_headings = self._headings.truth(members, centres)
        truth = np.hstack([self._terms.truth(members, centres), of_headings])
        inherited = truth.copy()
        np.maximum.at(inherited.T, self.broader[self.terms :], of_headings.T)

        heading_uses = of_headings**2 * sizes[:, None]
        totals = np.concatenate([self.uses[: self.terms], heading_uses.sum(axis=0)])
        share = np.hstack([(members @ self._terms.use).toarray(), heading_uses]) / np.where(totals, totals, 1)
        return NameFit(sizes, truth * self._is_allowed, inherited * self._is_allowed, share)

    def spellings(self, name: int) -> list[int]:
        """This name as a term and as a heading; and "refund" with "returns and refunds"."""
        halves, key = self._headings.halves, int(self.keys[name])
        keys = [key, *(half for half, row in halves.items() if self.terms + row == name)]
        whole = [self.terms + halves[key]] if key in halves else []
        return np.flatnonzero(np.isin(self.keys, keys)).tolist() + whole
