"""A few chosen tokens and their neighbours, for rules that would waste time on a whole batch."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..core.arrays import Array
from .passages import Passages
from .tagger import Tag
from .words import ORDINARY_ZIPF, Kind, Shape, Trait


@dataclass(frozen=True)
class Window:
    """Beyond the edge of a passage, a neighbour is a mark with no traits."""

    passages: Passages
    tags: Array
    token: Array = field(default_factory=lambda: np.zeros(0, np.int64))
    exists: Array = field(default_factory=lambda: np.zeros(0, bool))

    def at(self, tokens: Array) -> "Window":
        inside = np.minimum(np.maximum(tokens, 0), len(self.passages) - 1)
        return Window(self.passages, self.tags, inside, inside == tokens)

    def having(self, trait: int) -> "Window":
        """All the batch's tokens with this trait."""
        return self.at(np.flatnonzero((self.passages.words["traits"] & trait > 0).take(self.passages.word)))

    def where(self, marked: Array) -> "Window":
        return replace(self, token=self.token[marked], exists=self.exists[marked])

    def shifted(self, offset: int) -> "Window":
        """The tokens so far away, in whatever passage."""
        return self.at(self.token + offset)

    @cached_property
    def before(self) -> "Window":
        return replace(self.shifted(-1), exists=self.exists & ~self.passages.opens[self.token])

    @cached_property
    def after(self) -> "Window":
        after = self.shifted(1)
        return replace(after, exists=self.exists & after.exists & ~self.passages.opens[after.token])

    @property
    def kind(self) -> Array:
        return np.where(self.exists, self.passages.kind[self.token], Kind.MARK)

    @property
    def tag(self) -> Array:
        return np.where(self.exists, self.tags[self.token], Tag.OTHER)

    @property
    def shape(self) -> Array:
        return np.where(self.exists, self.passages.shape[self.token], Shape.CASELESS)

    @property
    def spelled_shape(self) -> Array:
        """The shape as written, even where that tells nothing."""
        return self._column("shape")

    @property
    def zipf(self) -> Array:
        return self._column("zipf")

    @property
    def key(self) -> Array:
        return self.passages.word_keys[self._word]

    @property
    def width(self) -> Array:
        return self.passages.end[self.token] - self.passages.start[self.token]

    @property
    def is_attached(self) -> Array:
        """Whether no space comes before it."""
        return self.passages.start[self.token] == self.passages.end[self.token - 1]

    @property
    def is_noun(self) -> Array:
        return self.tag <= Tag.NAME

    @property
    def is_figure(self) -> Array:
        return (self.kind == Kind.NUMBER) & self.has(Trait.NUMBERED)

    @property
    def is_capitalised(self) -> Array:
        return self.exists & (self.spelled_shape != Shape.LOWER) & (self.spelled_shape != Shape.CASELESS)

    @property
    def is_ordinary(self) -> Array:
        return (self.kind == Kind.CONTENT) & (self.zipf >= ORDINARY_ZIPF)

    def has(self, trait: int) -> Array:
        return self.exists & (self._column("traits") & trait > 0)

    def plays(self, roles: str) -> Array:
        """Whether it has one of these `Role`s."""
        is_listed = np.zeros(256, bool)
        is_listed[list(roles.encode())] = True
        return self.exists & is_listed[self._column("role")]

    def spellings(self) -> list[str]:
        return list(map(self.passages.spelling, self.token.tolist()))

    @cached_property
    def _word(self) -> Array:
        return self.passages.word[self.token]

    def _column(self, name: str) -> Array:
        return self.passages.words[name][self._word]
