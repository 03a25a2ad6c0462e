"""Finds the spans of tokens that could be keyphrases: noun phrases and their parts."""

import numpy as np

from ..arrays import Array, ranges, run_lengths
from .language import Language
from .occurrences import Mark, span_sums
from .passages import Passages
from .tagger import Tag
from .words import Kind, Shape, Trait

LONGEST = 6
_LONGEST_PART = 3
_REACH = 3
_LONGEST_ADRIFT = 2


def noun_phrase_spans(passages: Passages, tags: Array, language: Language) -> tuple[Array, Array, Array]:
    """The start, length and marks of each candidate."""
    tokens = _Tokens(passages, tags, language)
    head, tail = tokens.heads(), tokens.tails()
    link, article = tokens.links(tail)
    reachable = np.append((tokens.member | tokens.doubtful | link | article) & ~passages.opens, False)
    start, length, linked = _grow(
        tokens.opening | tokens.doubtful, reachable, link, tokens.closing | tokens.doubtful
    )

    end = start + length - 1
    is_tail = tail[end]
    is_doubtful = span_sums(tokens.doubtful, start, length) > 0
    is_whole = head[start] & is_tail & ~is_doubtful
    is_vague = span_sums(tokens.content & ~tokens.has(Trait.VAGUE), start, length) == 0
    marks = is_whole * Mark.WHOLE | is_tail * Mark.TAIL | linked * Mark.LINKED | is_vague * Mark.VAGUE
    marks |= (tokens.overlong()[start] & (length <= _LONGEST_ADRIFT)) * Mark.ADRIFT
    kept = np.flatnonzero((is_whole | (length <= _LONGEST_PART - is_doubtful)) & (is_tail | ~linked))
    return start[kept], length[kept], marks[kept]


class _Tokens:
    """The part that each token can play in a noun phrase."""

    def __init__(self, passages: Passages, tags: Array, language: Language) -> None:
        self.passages, self.traits = passages, passages.of_words("traits")
        self.content = passages.kind == Kind.CONTENT
        self.inner = ~passages.opens
        told_capital = (passages.shape == Shape.CAPITALISED) | (passages.shape == Shape.CAPITALS)
        self.named = told_capital & self.content & (tags == Tag.NAME if language.capitalises_nouns else True)

        noun = (tags <= Tag.NAME) | (self.named & (tags == Tag.OTHER))
        noun &= ~(self.has(Trait.VAGUE) & _before(self.has(Trait.POINTER)))
        noun &= ~self._verbs_taken_for_plurals(noun, tags <= Tag.PARTICIPLE)
        modifier = (tags == Tag.ADJECTIVE) | (tags == Tag.PARTICIPLE)
        self.suffix = suffix = self._suffixes(noun)
        self.member = noun | modifier | suffix | self._name_joints()
        self.opening = noun | modifier
        self.closing = noun | suffix
        if language.adjectives_follow:
            self.closing = _spread(self.closing, modifier & self.inner, step=1)
            self.member |= (
                self.has(Trait.BINDER) & _before(self.closing) & _after(noun & ~self.named & self.inner)
            )
        self.doubtful = self.has(Trait.VERBAL) & self.content & ~self.member
        self.continues = self.member & _before(self.member) & self.inner

    def has(self, trait: int) -> Array:
        return self.traits & trait > 0

    def heads(self) -> Array:
        """Where a complete phrase may begin: also after a weak modifier, and where a name follows a title."""
        first = self.member & ~self.continues
        first |= (
            self.named
            & _after(self.named & self.continues)
            & _before(self.passages.shape == Shape.LOWER)
            & _before(self.content)
        )
        return _spread(first, self.continues & _before(self.has(Trait.WEAK)), step=1)

    def tails(self) -> Array:
        """Where a complete phrase may end: at the last noun of a run, and before the symbol in "graph G"."""
        last = ~_after(_spread(self.closing, _after(self.continues), step=-1) & self.continues)
        return self.closing & (last | (_after(self.suffix & last) & (self.passages.shape == Shape.LOWER)))

    def overlong(self) -> Array:
        joined = (self.member | self.doubtful) & self.inner
        starts = np.flatnonzero(~(joined & _before(self.member | self.doubtful)))
        lengths = run_lengths(starts, len(joined))
        marked = np.zeros(len(joined), bool)
        marked[ranges(starts[lengths > LONGEST], lengths[lengths > LONGEST])] = True
        return marked

    def links(self, tail: Array) -> tuple[Array, Array]:
        """The words that join two noun phrases, and the articles after them."""
        follows = self.member & self.inner
        article = self.has(Trait.ARTICLE) & _after(follows)
        link = (self.passages.kind == Kind.LINK) & ~self.member & _before(tail) & _after(follows | article)
        return link, article & _before(link)

    def _verbs_taken_for_plurals(self, noun: Array, member: Array) -> Array:
        """In "a heat pump hums", the article shows that the last word is no noun."""
        counted = _spread(self.has(Trait.SINGULAR_ARTICLE), member & self.inner, step=1)
        last = self.has(Trait.PLURAL) & ~_after(member & self.inner) & ~self.named
        return counted & last & _before(noun & ~self.has(Trait.VAGUE))

    def _suffixes(self, noun: Array) -> Array:
        """Numbers and letters that belong to a name: "Apollo 11", "type 2 diabetes", "vitamin A"."""
        passages = self.passages
        width, before_noun = passages.end - passages.start, _after(noun & self.inner)
        number = (passages.kind == Kind.NUMBER) & self.has(Trait.NUMBERED)
        of_name = number & _before(noun & self.named) & (width <= 3) & ~before_noun
        of_kind = number & _before(noun & self.has(Trait.VAGUE)) & (width == 1) & before_noun
        letter = self.has(Trait.LETTER) & self.content & (passages.shape != Shape.LOWER) & _before(noun)
        return (of_name | of_kind | letter) & self.inner

    def _name_joints(self) -> Array:
        """The small words inside "Bank of England" and "Food and Drug Administration"."""
        institution = self.has(Trait.INSTITUTION) & self.named & self.inner
        ends_name = self.named & self.inner & (institution | _after(institution))
        anded = self.has(Trait.AND) & _before(self.named & ~institution) & _after(ends_name)
        is_of = (self.passages.kind == Kind.LINK) & (self.passages.start > np.roll(self.passages.end, 1))
        of = (
            is_of
            & _before(self.named & (institution | ~_before(self.named)))
            & _after(self.named & self.inner)
        )
        return (anded | of) & self.inner


def _grow(opening: Array, reachable: Array, link: Array, closing: Array) -> tuple[Array, Array, Array]:
    """Every span from an opening token to a closing one over reachable ones, with at most one link."""
    start = np.flatnonzero(opening)
    links = np.zeros(len(start), np.uint8)
    found = []
    for length in range(1, LONGEST + 1):
        end = start + (length - 1)
        links += link[end]
        closed = np.flatnonzero(closing[end] & (links < 2))
        found.append((start[closed], np.full(len(closed), length), links[closed] > 0))
        growing = np.flatnonzero(reachable[end + 1])
        start, links = start[growing], links[growing]
    start, length, linked = map(np.concatenate, zip(*found, strict=True))
    return start, length, linked


def _spread(marked: Array, receptive: Array, step: int) -> Array:
    """Passes the mark on to each receptive neighbour in one direction, and from there onwards."""
    neighbour = _before if step > 0 else _after
    for _ in range(_REACH):
        marked = marked | (receptive & neighbour(marked))
    return marked


def _before(marked: Array) -> Array:
    """Whether the token before is marked."""
    shifted = np.zeros_like(marked)
    shifted[1:] = marked[:-1]
    return shifted


def _after(marked: Array) -> Array:
    shifted = np.zeros_like(marked)
    shifted[:-1] = marked[1:]
    return shifted
