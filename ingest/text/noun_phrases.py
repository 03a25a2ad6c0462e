"""Finds the spans of tokens that could be keyphrases: noun phrases and their parts."""

from collections.abc import Callable

import numpy as np

from ..core.arrays import Array, ranges, run_lengths
from .collocations import LONGEST_MODEL_NUMBER
from .language import Language
from .occurrences import SpanMark, span_sums
from .passages import Passages
from .roles import Role
from .tagger import Tag
from .window import Window
from .words import Kind, Shape, Trait

LONGEST = 6
_LONGEST_PART = 3
_REACH = 3
_LONGEST_ADRIFT = 2
_DIGITS_IN_A_NAME = 3


def noun_phrase_spans(
    passages: Passages, tags: Array, codes: Array, language: Language
) -> tuple[Array, Array, Array]:
    """The start, length and marks of each candidate."""
    tokens = _Tokens(passages, tags, codes, language)
    head, tail = tokens.heads(), tokens.tails()
    link, article = tokens.links(tail)
    reachable = np.append((tokens.member | tokens.doubtful | link | article) & ~passages.opens, False)
    start, length, linked = _grow(
        tokens.opening | tokens.verbal, reachable, link, tokens.closing | tokens.doubtful
    )

    end = start + length - 1
    is_tail = tail[end]
    is_doubtful = span_sums(tokens.doubtful, start, length) > 0
    is_whole = head[start] & is_tail & ~is_doubtful
    is_overlong = tokens.overlong()[start]
    if language.adjectives_follow:
        # A chain too long for one phrase ends in a sound one: "mise en place de maisons de santé".
        is_last_link = tokens.follows(tokens.has(Trait.BINDER))[start] & is_tail & (tags[start] == Tag.NOUN)
        is_whole |= is_overlong & is_last_link & (length > 1) & (length <= _LONGEST_PART)
    is_vague = span_sums(tokens.content & ~tokens.has(Trait.VAGUE), start, length) == 0
    is_vague |= _filler(passages, tags)[end] & (length == 2)
    marks = (
        is_whole * SpanMark.WHOLE
        | is_tail * SpanMark.TAIL
        | linked * SpanMark.LINKED
        | is_vague * SpanMark.VAGUE
    )
    marks |= (is_overlong & (length <= _LONGEST_ADRIFT)) * SpanMark.ADRIFT
    kept = np.flatnonzero((is_whole | (length <= _LONGEST_PART - is_doubtful)) & (is_tail | ~linked))
    return start[kept], length[kept], marks[kept]


def _filler(passages: Passages, tags: Array) -> Array:
    """Marks the vague nouns that an everyday adjective only pads: "a rough idea", "the standard way to"."""
    noun = Window(passages, tags).at(np.flatnonzero(tags[:-1] == Tag.ADJECTIVE) + 1)
    noun = noun.where(noun.has(Trait.VAGUE) & (noun.shape == Shape.LOWER))
    adjective, after = noun.before, noun.after
    judges = adjective.has(Trait.GRADABLE) & (
        adjective.before.plays(Role.INDEFINITE) | ~adjective.before.exists
    )
    introduces = after.plays(Role.OF + Role.TO + Role.SPEAKER + Role.PRONOUN + Role.DEFINITE)
    marked = np.zeros(len(passages), bool)
    marked[noun.token[adjective.is_ordinary & (judges | introduces) & ~passages.in_title[noun.token]]] = True
    return marked


class _Tokens:
    """The part that each token can play in a noun phrase."""

    def __init__(self, passages: Passages, tags: Array, codes: Array, language: Language) -> None:
        self.passages, self.traits = passages, passages.traits
        self.content = passages.kind == Kind.CONTENT
        self._inner = ~passages.opens[1:]
        told_capital = (passages.shape == Shape.CAPITALISED) | (passages.shape == Shape.CAPITALS)
        told_capital |= passages.shape == Shape.NAMED
        self.named = told_capital & self.content & (tags == Tag.NAME if language.capitalises_nouns else True)

        noun = (tags <= Tag.NAME) | (self.named & (tags == Tag.OTHER))
        noun &= ~(self.has(Trait.VAGUE) & self.follows(self.has(Trait.POINTER)))
        noun &= ~self._verbs_taken_for_plurals(noun, tags <= Tag.PARTICIPLE)
        modifier = (tags == Tag.ADJECTIVE) | (tags == Tag.PARTICIPLE)
        self.codes, self.suffix = codes, self._suffixes(noun)
        dot = (passages.kind == Kind.LINK) & (passages.words["kind"] == Kind.SENTENCE_END).take(passages.word)
        self.member = noun | modifier | self.suffix | dot | self._name_joints()
        self.opening = (noun | modifier) & ~self.follows(dot)
        self.closing = (noun | self.suffix) & ~self.precedes(dot)
        if language.adjectives_follow:
            self.closing = _spread(self.closing, modifier, self.follows)
            bound = self.has(Trait.BINDER) & self.follows(self.closing) & self.precedes(noun & ~self.named)
            # "En" makes a term with a singular, as in "prise en charge". With a plural it only links.
            is_loose = passages.of_words("role") == ord(Role.PREPOSITION)
            self.member |= bound & ~(is_loose & self.precedes(self.has(Trait.PLURAL)))
        self.verbal = self.has(Trait.VERBAL) & self.content & ~self.member
        # With no object, "lava flows" may be a noun, and the collection's other uses decide.
        may_be_plural = self.has(Trait.PLURAL) & (tags == Tag.VERB) & self.follows(tags == Tag.NOUN)
        has_object = self.precedes(self.member | self.has(Trait.DETERMINER))
        self.doubtful = self.verbal | (may_be_plural & ~has_object & (not language.adjectives_follow))
        self.is_name = tags == Tag.NAME

    def has(self, trait: int) -> Array:
        return self.traits & trait > 0

    def follows(self, marked: Array) -> Array:
        """Whether the token before is marked, and in the same passage."""
        shifted = np.zeros_like(marked)
        np.logical_and(marked[:-1], self._inner, out=shifted[1:])
        return shifted

    def precedes(self, marked: Array) -> Array:
        shifted = np.zeros_like(marked)
        np.logical_and(marked[1:], self._inner, out=shifted[:-1])
        return shifted

    def heads(self) -> Array:
        """Where a complete phrase may begin: also after a weak modifier, and where a name follows a title."""
        after_title = self.follows(self.content & (self.passages.shape == Shape.LOWER))
        full_name = self.named & self.precedes(self.named & self.member)
        first = self.member & (~self.follows(self.member) | (after_title & full_name))
        in_name = self.precedes(self.named) | (self.is_name & self.precedes(self.is_name))  # New York
        in_name &= self.passages.shape != Shape.LOWER
        return _spread(first, self.member & self.follows(self.has(Trait.WEAK) & ~in_name), self.follows)

    def tails(self) -> Array:
        """Where a complete phrase may end: at the last noun of a run, and before the symbol in "graph G"."""
        last = ~self.precedes(_spread(self.closing, self.member, self.precedes))
        before_symbol = self.precedes(self.suffix & last) & (self.passages.shape == Shape.LOWER)
        return self.closing & (last | before_symbol | self.precedes(self.codes))

    def overlong(self) -> Array:
        joinable = self.member | self.verbal
        lengths = run_lengths(starts := np.flatnonzero(~(joinable & self.follows(joinable))), len(joinable))
        marked = np.zeros_like(joinable)
        marked[ranges(starts[lengths > LONGEST], lengths[lengths > LONGEST])] = True
        return marked

    def links(self, tail: Array) -> tuple[Array, Array]:
        """The words that join two noun phrases, and the articles after them."""
        article = self.has(Trait.ARTICLE) & self.precedes(self.member)
        link = (self.passages.kind == Kind.LINK) & ~self.member & self.follows(tail)
        link &= self.precedes(self.member | article)
        return link, article & self.follows(link)

    def _verbs_taken_for_plurals(self, noun: Array, member: Array) -> Array:
        """In "a heat pump hums", the article shows that the last word is no noun."""
        counted = _spread(self.has(Trait.SINGULAR_ARTICLE), member, self.follows)
        last = self.has(Trait.PLURAL) & ~self.precedes(member) & ~self.named
        return counted & last & self.follows(noun & ~self.has(Trait.VAGUE))

    def _suffixes(self, noun: Array) -> Array:
        """Numbers and letters that belong to a name: "Apollo 11", "type 2 diabetes", "vitamin A"."""
        passages = self.passages
        width, before_noun = passages.end - passages.start, self.precedes(noun)
        number = (passages.kind == Kind.NUMBER) & self.has(Trait.NUMBERED)
        number &= ~self.follows(self.has(Trait.IDENTIFIER))
        is_acronym = noun & ((passages.shape == Shape.CAPITALS) | (passages.shape == Shape.MIXED))
        of_name = self.follows(noun & self.named) & (width <= _DIGITS_IN_A_NAME)
        of_name |= self.follows(is_acronym) & (width <= LONGEST_MODEL_NUMBER) & ~self.has(Trait.COMPOUND)
        is_subject = self.precedes(self.has(Trait.AUXILIARY)) & self.follows(noun & passages.opens)
        of_name |= is_subject & (width <= _DIGITS_IN_A_NAME)
        of_name &= number & ~before_noun
        of_kind = number & self.follows(noun & self.has(Trait.VAGUE)) & (width == 1) & before_noun
        letter = self.has(Trait.LETTER) & self.content & (passages.shape != Shape.LOWER) & self.follows(noun)
        return of_name | of_kind | letter

    def _name_joints(self) -> Array:
        """The small words inside "Bank of England", "Food and Drug Administration" and "Crohn's disease"."""
        passages, named = self.passages, self.named
        institution, last = (
            self.has(Trait.INSTITUTION) & named,
            self.has(Trait.INSTITUTION | Trait.LEGAL_FORM) & named,
        )
        ends_name = named & (last | self.precedes(last))
        anded = self.has(Trait.AND) & self.follows(named & ~last) & self.precedes(ends_name)

        after_capital = self.follows(self.content & (passages.shape != Shape.LOWER))
        ampersand = self.has(Trait.AND) & (passages.kind == Kind.MARK) & after_capital & self.precedes(named)

        is_link, is_spaced = passages.kind == Kind.LINK, passages.start > np.roll(passages.end, 1)
        begins_name = institution | (named & ~self.follows(named))
        of = is_link & is_spaced & self.follows(begins_name) & self.precedes(named)
        possessive = is_link & ~is_spaced & after_capital & self.precedes(self.has(Trait.EPONYM))
        return anded | ampersand | of | possessive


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


def _spread(marked: Array, receptive: Array, touches: Callable[[Array], Array]) -> Array:
    """Passes the mark on to each receptive neighbour in one direction, and from there onwards."""
    for _ in range(_REACH):
        marked = marked | (receptive & touches(marked))
    return marked
