"""What a short English message says went wrong: "my card was declined" gives "declined card"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array, ranges
from . import english_roles as english
from .clauses import NOUN_PHRASE, Clauses, Thing, token_letters
from .passages import Passages
from .predicates import PREDICATION, predicated
from .roles import Role
from .tagger import Tag
from .words import Kind, Trait

# In tokens. The longer a text, the less one clause says of the whole, so the more is asked of the clause.
_SUBJECT_LINE, _ONE_SENTENCE, _IMPERSONAL, _SHORT, _LONGEST = 8, 15, 40, 70, 400
_SLACK = 4  # Tokens beside a thing that a bare report may have: "The charger melted again."

# The letters are those of `clauses`.
_PREDICATE = re.compile(rf"[S~W]|{PREDICATION}")
_TELLING = list((Role.MY + Role.MISHAP + Role.TWICE).encode())
_INVERTED = rf"~(?:{NOUN_PHRASE}|(?P<pronoun>[IT]))"
_NEGATED = re.compile(rf"{_INVERTED}??(?P<link>[ABt]*)(?P<verb>[VSJK]|[Ng](?![VSJK]))")
_NEGATED_LINK = re.compile(rf"{_INVERTED}?[ABt]*(?P<verb>B)")
_NEGATION_BEFORE = re.compile(r"~[ABt]*$")
_COMPLEMENT = re.compile(r"[IT]|t[BHV]")
_NOUN_PHRASE_BEGINS = re.compile("[DaMJNg]")
_REPEATED = re.compile(r"[VJ](?:I|[DaM]?J?[Ng]+)?$")


@dataclass(frozen=True, slots=True)
class Statement:
    """It is written as `before`, the tokens from `start` to `end`, and `after`."""

    start: int
    end: int
    before: str
    after: str
    predicate: int
    """The token that says what happened."""


def find_statements(passages: Passages, tags: Array, codes: Array) -> list[Statement]:
    """`codes` marks the tokens that only identify something."""
    size = np.diff(passages.document_start)
    tokens = ranges(passages.document_start[:-1][size <= _LONGEST], size[size <= _LONGEST])
    # "We" and "our" are also the voice of papers and press releases.
    is_speaker = passages.traits[tokens] & Trait.FIRST_PERSON > 0
    is_speaker &= passages.kind[tokens] == Kind.FUNCTION
    is_personal = np.bincount(passages.document[tokens[is_speaker]], minlength=len(size)) > 0
    tokens = tokens[(is_personal | (size <= _IMPERSONAL))[passages.document[tokens]]]
    letters = token_letters(passages, tags, codes, tokens)
    # Most sentences of a longer message can be passed over.
    is_telling = np.zeros(len(passages), bool)
    is_telling[passages.passage[tokens[np.isin(letters, _TELLING)]]] = True
    kept = is_telling[passages.passage[tokens]] | (size <= _SHORT)[passages.document[tokens]]
    clauses = Clauses(passages, tokens[kept], letters[kept])

    predicates: dict[int, list[re.Match[str]]] = {}
    for found in _PREDICATE.finditer(clauses.letters):
        predicates.setdefault(int(passages.document[clauses.token(found.start())]), []).append(found)
    return [
        statement
        for document, found in predicates.items()
        for statement in _Message(clauses, tags, int(size[document]), bool(is_personal[document])).statements(
            found
        )
    ]


@dataclass(frozen=True, slots=True)
class _Message:
    clauses: Clauses
    tags: Array
    size: int
    is_personal: bool

    def statements(self, predicates: list[re.Match[str]]) -> Iterator[Statement]:
        rules = {Role.MISHAP: self._mishap, Role.NOT: self._negation, Role.TWICE: self._repetition}
        stated = list(filter(None, (rules.get(found[0], self._predication)(found) for found in predicates)))
        # A bare "declined" adds nothing to "declined card".
        states, spelling = {one.before for one in stated}, self.clauses.passages.spelling
        return (one for one in stated if one.before or one.after or spelling(one.start).lower() not in states)

    def _matters(self, thing: Thing) -> bool:
        if thing.is_own or self.size <= _ONE_SENTENCE:
            return True
        return self.size <= _SHORT and (self.is_personal or not thing.is_named)

    def _mishap(self, found: re.Match[str]) -> Statement | None:
        """As in "the card was declined", "I lost my card" and "a pending transfer"."""
        clauses, letters, at = self.clauses, self.clauses.letters, found.start()
        state, subject = english.MISHAPS[clauses.word(at)], clauses.subject(at)
        is_choice = letters[at + 1] == Role.TO and state in english.REFUSALS
        if is_choice or _NEGATION_BEFORE.search(letters, clauses.opening(at), at):
            return None
        is_state = bool(subject and Role.LINKING in subject["link"])
        if state != clauses.word(at) and not (is_state or self.is_personal):
            return None  # "Heat pumps fail" is no complaint.
        is_attribute = letters[at - 1] in (Role.DEFINITE, Role.INDEFINITE, Role.MY)
        if not (is_state or is_attribute or self.is_personal or self.size <= _SUBJECT_LINE):
            return None
        before, after = clauses.thing(subject), clauses.object(at + 1)
        if after and not is_state and state in english.NO_MISHAP_BEFORE_NOUN:
            return None
        thing = (before or after) if is_state else (after or before)
        if not thing and subject and subject["pronoun"] in (Role.PRONOUN, Role.DEFINITE):
            thing = clauses.antecedent(at)
        if thing:
            is_told = self._matters(thing) or (is_state and not thing.is_named)
            return Statement(thing.start, thing.end, state, "", clauses.token(at)) if is_told else None
        stands_alone = state == clauses.word(at) and state.endswith(("ed", "en", "ing"))
        return self._alone(at, "", "") if stands_alone and self.size <= _SHORT else None

    def _predication(self, found: re.Match[str]) -> Statement | None:
        """Whatever else is said of a thing: "my card was swallowed", "the laptop keeps overheating"."""
        clauses, at, is_own = self.clauses, found.start("state"), found[0][0] == Role.MY
        is_brief = self.size <= (_SHORT if is_own else _ONE_SENTENCE)
        if not (is_brief or (is_own and self.is_personal)) or not (
            thing := clauses.thing(clauses.subject(at))
        ):
            return None
        is_whole_message = clauses.token(at) - thing.start + _SLACK >= self.size
        is_headline = not (found["link"] or is_whole_message or clauses.word(at + 1) in english.WHENEVER)
        if not is_own and (is_headline or Tag.NAME in self.tags[thing.start : thing.end]):
            return None
        wording = predicated(clauses, found, thing, is_brief, self.size <= _SUBJECT_LINE)
        return Statement(thing.start, thing.end, *wording, clauses.token(at)) if wording else None

    def _repetition(self, found: re.Match[str]) -> Statement | None:
        """As in "I was charged twice"."""
        clauses, at = self.clauses, found.start()
        verb = _REPEATED.search(clauses.letters, clauses.opening(at), at)
        if verb and english.is_participle(clauses.word(verb.start())):
            return self._alone(verb.start(), "", clauses.word(at))
        return None

    def _negation(self, found: re.Match[str]) -> Statement | None:
        """As in "the card has not arrived", "why isn't it working" and "I did not get my refund"."""
        clauses, letters, at = self.clauses, self.clauses.letters, found.start()
        if self.size > _SHORT and Role.MY not in letters[clauses.opening(at) : letters.find(".", at)]:
            return None
        if not (clause := self._negated(at)) or clause["verb"] == Role.MENTAL:
            return None
        if not (subject := clause if clause["nouns"] or clause["pronoun"] else clauses.subject(at)):
            return None
        lead = range(subject.start(), at + 1)
        auxiliaries = {clauses.word(one) for one in lead if letters[one] in (Role.AUXILIARY, Role.NOT)}
        verb = clause.start("verb")
        if subject["pronoun"] == Role.SPEAKER:
            return self._not_done(verb, auxiliaries)
        thing = clauses.antecedent(at) if subject["pronoun"] else clauses.thing(subject)
        if not (thing and self._matters(thing)):
            return None
        is_linked = Role.LINKING in letters[subject.start() : verb] or clauses.word(at) in english.IS_NOT
        state, particle = self._state(verb, auxiliaries, is_linked), self._particle(verb)
        target = self._target(verb + 1 + bool(particle))
        if not state or target is None:
            return None
        after = " ".join(filter(None, ("not", state, particle, target)))
        return Statement(thing.start, thing.end, "", after, clauses.token(verb))

    def _negated(self, at: int) -> re.Match[str] | None:
        """What follows a negation. Its verb may be one that also links: "has not arrived"."""
        clauses = self.clauses
        found = _NEGATED.match(clauses.letters, at)
        if found and (found["verb"] != "N" or Role.LINKING not in found["link"]):
            return found
        found = _NEGATED_LINK.match(clauses.letters, at)
        is_verb = found and clauses.passages.kind[clauses.token(found.start("verb"))] == Kind.CONTENT
        return found if is_verb else None

    def _not_done(self, at: int, auxiliaries: set[str]) -> Statement | None:
        """What the writer cannot do, or has not got: "cannot log in", "refund not received"."""
        clauses = self.clauses
        verb, particle = clauses.word(at), self._particle(at)
        thing = clauses.object(at + 1 + bool(particle))
        is_unable = bool(auxiliaries & english.CANNOT and english.gerund(verb))
        if not thing:
            is_phrase = is_unable and particle and self.size <= _SHORT
            return self._alone(at, "cannot", particle) if is_phrase else None
        state = "" if verb.endswith("ing") else english.participle(verb)
        if not (self._matters(thing) and (is_unable or state)):
            return None
        before, after = (f"cannot {verb} {particle}", "") if is_unable else ("", f"not {state} {particle}")
        return Statement(thing.start, thing.end, before.strip(), after.strip(), clauses.token(at))

    def _state(self, at: int, auxiliaries: set[str], is_linked: bool) -> str:
        """The form that goes after "not", so that "does not work" and "is not working" are one value."""
        word, letter, following = self.clauses.word(at), *self.clauses.letters[at : at + 2]
        if auxiliaries & english.ADVISING:
            return ""
        if is_linked or not auxiliaries & (english.DO | english.DID | english.CANNOT):
            is_bare_verb = letter == "V" and auxiliaries == {"not"} and not is_linked
            is_thing = letter == "N" or (letter == "J" and following in "JNg")
            return "" if is_thing else (is_bare_verb and english.gerund(word)) or word
        if auxiliaries & english.DID:
            return english.commoner(english.gerund(word), english.participle(word))
        return english.gerund(word)

    def _particle(self, verb: int) -> str:
        letters, word = self.clauses.letters, self.clauses.word
        is_in = letters[verb + 1] == Role.PREPOSITION and word(verb + 1) == "in"
        is_particle = is_in and not _NOUN_PHRASE_BEGINS.match(letters, verb + 2)
        return word(verb + 1) if is_particle or letters[verb + 1] == Role.PARTICLE else ""

    def _target(self, at: int) -> str | None:
        """The object in "the ATM is not giving cash". None if no common noun can complete the verb."""
        if _COMPLEMENT.match(self.clauses.letters, at):
            return None
        if not (thing := self.clauses.object(at)):
            return ""
        return None if thing.is_named else self.clauses.passages.spelling(thing.end - 1)

    def _alone(self, at: int, before: str, after: str) -> Statement:
        token = self.clauses.token(at)
        return Statement(token, token + 1, before, after, token)
