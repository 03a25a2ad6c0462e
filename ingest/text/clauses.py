"""Finds subjects and objects in English messages, by patterns over a letter for each token.

The letter is the token's `Role`, or else N for a noun, g for a noun in -ing, J for an adjective, V for a
verb, A for an adverb, # for a number or code, x for another word, and a comma for a mark. A full stop comes
before each passage.
"""

import re
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array
from .passages import Passages
from .roles import Role
from .tagger import Tag
from .words import Kind, Shape, Trait

NOUN_PHRASE = r"(?P<owner>[DaM]?)S?(?P<nouns>J{0,2}[Ng]{1,4})"

_FARTHEST = 30
_BY_TAG = np.frombuffer(b"NNJJVAx", np.uint8)
_SUBJECT = re.compile(
    rf"(?:{NOUN_PHRASE}#?(?:[Pot][DaM]?J?[Ng]+#?){{0,2}}|(?P<pronoun>[ITD]))(?P<link>[BHAtR]*(?:S&)?)$"
)
_OBJECT = re.compile(rf"(?:&S)?{NOUN_PHRASE}")
# In "the app says it is pending", the app is not.
_ANTECEDENT = re.compile(rf"(?:(?<![PotJNgDaMS])|(?=M)){NOUN_PHRASE}(?![Ng]|(?:[Po]D?N+)?[BV]D?T)")


@dataclass(frozen=True, slots=True)
class Thing:
    """The tokens of a noun phrase, without its determiner and weak modifiers."""

    start: int
    end: int
    is_own: bool
    """Whether the writer calls it "my" or "our"."""
    is_named: bool


def token_letters(passages: Passages, tags: Array, codes: Array, tokens: Array) -> Array:
    word, kind, tag = passages.word[tokens], passages.kind[tokens], tags[tokens]
    role, traits = passages.words["role"].copy()[word], passages.traits[tokens]
    letters = _BY_TAG[tag]
    letters[(tag == Tag.NOUN) & (traits & Trait.VERBAL > 0)] = ord("g")
    letters[kind > Kind.NUMBER] = ord(",")
    letters[(kind == Kind.NUMBER) | codes[tokens]] = ord("#")
    is_state = (role == ord(Role.MISHAP)) & (tag != Tag.NAME)
    return np.where((role > 0) & ((tag > Tag.NAME) | is_state), role, letters)


class Clauses:
    """Some whole documents of a batch. A place is an offset into `letters`."""

    def __init__(self, passages: Passages, tokens: Array, letters: Array) -> None:
        openings = np.flatnonzero(passages.opens[tokens])
        self.passages = passages
        self.letters = np.insert(letters, openings, ord(".")).tobytes().decode() + "."
        self._token = np.insert(tokens, openings, tokens[openings])

    def token(self, place: int) -> int:
        return int(self._token[place])

    def word(self, place: int) -> str:
        return self.passages.spelling(self._token[place]).lower().replace("’", "'")

    def opening(self, place: int) -> int:
        """Where to begin looking for what comes before a place in its passage."""
        farthest = max(place - _FARTHEST, 0)
        return max(self.letters.rfind(".", farthest, place), farthest)

    def subject(self, place: int) -> re.Match[str] | None:
        """The `nouns` or `pronoun` before a predicate, and the `link` between them."""
        return _SUBJECT.search(self.letters, self.opening(place), place)

    def object(self, place: int) -> Thing | None:
        return self.thing(_OBJECT.match(self.letters, place))

    def antecedent(self, place: int) -> Thing | None:
        """What "it" stands for: the writer's own thing, or else the last outside a prepositional phrase."""
        opening = self.passages.document_start[self.passages.document[self._token[place]]]
        first = max(place - _FARTHEST, int(np.searchsorted(self._token, opening)))
        things = list(filter(None, map(self.thing, _ANTECEDENT.finditer(self.letters, first, place))))
        return max(reversed(things), key=lambda thing: thing.is_own, default=None)

    def thing(self, found: re.Match[str] | None) -> Thing | None:
        """What a `NOUN_PHRASE` found. Of vague ones, only such as "my question" and "the order" count."""
        if not found or not found["nouns"]:
            return None
        start = self.token(found.start("nouns"))
        end, is_own = start + len(found["nouns"]), found["owner"] == Role.MY
        traits = self.passages.traits[start:end].tolist()
        if all(trait & Trait.VAGUE for trait in traits) and not (is_own or traits[-1] & Trait.IDENTIFIER):
            return None
        while start < end - 1 and traits.pop(0) & Trait.WEAK:
            start += 1
        return Thing(start, end, is_own, self.passages.shape[end - 1] != Shape.LOWER)
