"""All that the user has said about the classes: labels, rejected labels, names and phrases."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...mappings.arguments import hold_tuples
from ...mappings.document import Document
from ..core.arrays import Array


@dataclass(frozen=True)
class Seeds:
    """What defines a class. With none of these, its name does."""

    concepts: Sequence[str] = ()
    """Phrases that its documents are about."""
    examples: Sequence[str] = ()
    """The ids of some of its documents."""
    description: str | None = None
    """What it is, in words. Even an empty one says that its name describes it."""

    def __post_init__(self) -> None:
        hold_tuples(self, "concepts", "examples")

    @property
    def is_described(self) -> bool:
        return self.description is not None or not (self.concepts or self.examples)

    def joined(self, other: "Seeds") -> "Seeds":
        described = [own.description or "" for own in (self, other) if own.is_described]
        description = ". ".join(filter(None, described)) if described else None
        return Seeds((*self.concepts, *other.concepts), (*self.examples, *other.examples), description)


OTHER = "other"
_BARE = Seeds(), Seeds(description="")


@dataclass(frozen=True)
class Supervision:
    """Arrays have a row for each document and a column for each class."""

    labels: list[str]
    seeds: list[Seeds | None]
    """None for a class that is known by its labels alone."""
    truth: Array
    """A document with no class here is unlabelled."""
    rejected: Array
    """The classes that someone has said it is not in."""
    guessed: Array
    """Classes that are learned from as if they were labels, but that nobody gave."""
    is_corrected: Array
    """Whether an editor has corrected the document's labels."""
    has_rest: bool = False
    """Whether the user has said that the classes leave some subjects out."""

    @classmethod
    def of(
        cls,
        documents: Sequence[Document],
        seeds: Mapping[str, Seeds] | None = None,
        rejected: Mapping[int, Iterable[str]] | None = None,
    ) -> "Supervision":
        """`rejected` has the row of each corrected document. The examples of `seeds` must be labelled."""
        seeds, rejected = seeds or {}, rejected or {}
        labels = sorted({*seeds, *(label for document in documents for label in document.labels)})
        truth = marked([document.labels for document in documents], labels)
        refused = marked([rejected.get(row, ()) for row in range(len(documents))], labels)
        guessed, is_corrected = np.zeros_like(truth), np.isin(np.arange(len(documents)), list(rejected))
        given = cls(labels, list(map(seeds.get, labels)), truth & ~refused, refused, guessed, is_corrected)
        return given._without_rest()

    @cached_property
    def is_labelled(self) -> Array:
        return np.asarray(self.truth.any(axis=1))

    @property
    def has_field_labels(self) -> bool:
        """Whether it has labels beyond the examples that define a class, and corrections to such classes."""
        given = [len(seeds.examples) if seeds else 0 for seeds in self.seeds]
        return not any(self.seeds) or bool((self.truth[~self.is_corrected].sum(axis=0) > given).any())

    @property
    def is_from_names(self) -> bool:
        """Whether the classes were given by their names or descriptions."""
        return not self.has_field_labels and all(seeds.is_described for seeds in self.seeds if seeds)

    def of_classes(self, kept: Array) -> "Supervision":
        columns = np.flatnonzero(kept).tolist()
        labels, seeds = [self.labels[n] for n in columns], [self.seeds[n] for n in columns]
        truth, rejected, guessed = (table[:, kept] for table in (self.truth, self.rejected, self.guessed))
        return replace(self, labels=labels, seeds=seeds, truth=truth, rejected=rejected, guessed=guessed)

    def _without_rest(self) -> "Supervision":
        """A bare "other" is no class, unless it has labels beside a field's. Its documents are in none."""
        classes = zip(self.labels, self.seeds, strict=True)
        is_rest = np.array([label.casefold() == OTHER and seeds in _BARE for label, seeds in classes], bool)
        is_in_rest = self.truth[:, is_rest].any(axis=1)
        if is_rest.all() or not is_rest.any() or (is_in_rest.any() and self.has_field_labels):
            return self
        named = self.of_classes(~is_rest)
        is_in_none = is_in_rest & ~named.is_labelled
        return replace(named, rejected=named.rejected | is_in_none[:, None], has_rest=True)


def marked(rows: Sequence[Iterable[str]], labels: Sequence[str]) -> Array:
    """Whether each row has each of these labels."""
    column = {label: number for number, label in enumerate(labels)}
    table = np.zeros((len(rows), len(labels)), bool)
    for row, own in enumerate(rows):
        if own:
            table[row, [column[label] for label in own if label in column]] = True
    return table
