"""What the methods are given: arrays of counts, with no trace of where they were counted."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from ..core.arrays import Array


class Cooccurrences(NamedTuple):
    """One row for each term and word that ever stand within five words of each other."""

    term: Array
    word: Array
    together: Array
    pmi: Array


class TermContexts(Protocol):
    """A collection's candidate terms, a row each. An array is counted when a method first asks for it."""

    @property
    def frequency(self) -> Array: ...
    @cached_property
    def length(self) -> Array: ...
    @cached_property
    def nesting(self) -> tuple[Array, Array]:
        """The rows of each multi-word term and of each longer term that contains it."""
        ...

    @property
    def word_documents(self) -> Array:
        """For each of the commonest nouns, verbs and adjectives, how many documents have it."""
        ...

    @property
    def documents(self) -> int: ...

    def cooccurrences(self, terms: Array, words: Array) -> Cooccurrences:
        """Of these ascending rows of terms with these ascending rows of `word_documents`."""
        ...


class TermEvidence(TermContexts, Protocol):
    """With what only some methods ask for."""

    @property
    def count_log_count(self) -> Array:
        """Σ c · log c over the term's count in each document."""
        ...

    @property
    def word_frequency(self) -> Array:
        """The summed frequencies of the term's words."""
        ...

    @cached_property
    def probabilities(self) -> tuple[Array, Array]:
        """Per word of text: in this collection, and the highest in those that it is contrasted with."""
        ...


@dataclass(frozen=True)
class TermsByLabel:
    """One row for each term under each label."""

    term: Array
    label: Array
    count: Array
    words: Array
    """For each label, the words in its documents."""


@dataclass(frozen=True)
class Mentions:
    """One row for each candidate keyphrase of each document."""

    document: Array
    count: Array
    first: Array
    """The share of the document's words that come before it."""
    df: Array
    """The share of the collection's documents that have it."""
    termhood: tuple[Array, ...] = ()
    """Its scores as a term of the collection."""

    @cached_property
    def tf_idf(self) -> Array:
        return self.count * np.log(1 / self.df)

    def ranked(self, scores: Array) -> Array:
        """The rows by document and best first. Ties go to the higher TF·IDF, count and then position."""
        return np.lexsort((self.first, -self.count, -self.tf_idf, -scores, self.document))


@dataclass(frozen=True)
class Postings:
    """One row for each term of each document."""

    document: Array
    count: Array
    tf: Array
    """The count, over the document's content words."""
    df: Array
    """The share of the collection's documents that have the term."""
    entropy: Array
    """The term's entropy, over the highest of any term."""


@dataclass(frozen=True)
class Incidence:
    """Which documents have which terms: one row for each such pair."""

    document: Array
    term: Array
    terms: int
    classes: Array
    """For each document, a number that stands for its set of labels."""
