"""What a short message says of a thing, in any words: "my phone is overheating", "the printer is jammed".

The grammar shows that a clause reports a state, so the verb need not be a known mishap.
"""

import re

from . import english_roles as english
from .clauses import Clauses, Thing
from .frequency import zipf_frequencies
from .roles import Role
from .words import Trait

# The letters are those of `clauses`. Of a thing that is not the writer's, only a clause's last word tells.
PREDICATION = (
    r"(?:M|[D.](?=[JNg]+#?[HAB]*[VJRg]{1,2}A?[.,&x]))[JNg]+#?(?P<link>[HAB]*)(?P<state>[VJR]|(?<=B)g)"
)

_CLAUSE_ENDS = re.compile("A*[.,&xPWIT]")
_GOVERNORS = "V" + Role.LINKING + Role.NOT + Role.MENTAL + Role.AUXILIARY
_PARTICIPLES = ("ed", "en", "ing")
_EVERYDAY_ZIPF = 4.5


def predicated(
    clauses: Clauses, found: re.Match[str], thing: Thing, is_brief: bool, is_bare: bool
) -> tuple[str, str] | None:
    """The words that go before and after the thing. The less else a message says, the less it must show."""
    at = found.start("state")
    word, link = clauses.word(at), {clauses.word(one) for one in range(*found.span("link"))}
    if link & english.ADVISING or (not link and thing.is_own and _is_object(clauses, found.start() - 1)):
        return None
    if word in english.STOPS and clauses.letters[at + 1] in "Vg" and clauses.word(at + 1).endswith("ing"):
        return ("", f"not {clauses.word(at + 1)}") if _CLAUSE_ENDS.match(clauses.letters, at + 2) else None
    if thing.is_own and link & english.HAPPENED and word.endswith("ed"):
        return (word, "") if _is_telling(word) else None
    if not (is_brief and _CLAUSE_ENDS.match(clauses.letters, at + 1)):
        return None
    if found["state"] == Role.PARTICLE:
        return ("", word) if word == english.OUT_OF_ORDER else None
    if Role.LINKING not in found["link"]:
        state = _event(clauses, at, thing)
        return (state, "") if state else None
    is_news = not thing.is_own and link & english.HAPPENED
    if is_news or clauses.passages.traits[clauses.token(at)] & Trait.WEAK:
        return None
    is_stressed = link & english.INSISTING and (thing.is_own or found["state"] != "J")
    is_state = word.endswith(_PARTICIPLES) or (
        found["state"] == "J" and (is_bare or english.is_negative(word))
    )
    is_told = (is_state and _is_telling(word)) or (is_stressed and (is_state or found["state"] == "J"))
    return (word, "") if is_told else None


def _event(clauses: Clauses, at: int, thing: Thing) -> str:
    """The state that a verb with no object leaves a thing in: "the charger melted", "my app freezes"."""
    word, traits = clauses.word(at), clauses.passages.traits
    # "Prices surged" is news. What happens to one thing is more often its fault.
    is_news = not thing.is_own and traits[thing.end - 1] & Trait.PLURAL
    if clauses.letters[at] != "V" or is_news or not _is_telling(word):
        return ""
    if word.endswith(("ed", "ing")):
        return word
    recurs = thing.is_own or clauses.word(at + 1) in english.WHENEVER
    return english.gerund(english.plain(word)) if recurs and traits[clauses.token(at)] & Trait.PLURAL else ""


def _is_telling(word: str) -> bool:
    return zipf_frequencies("en").get(word, 0) < _EVERYDAY_ZIPF


def _is_object(clauses: Clauses, governor: int) -> bool:
    """ "Get my card activated" and "isn't my card activated" do not say that it is. "Why was" does."""
    return clauses.letters[governor] in _GOVERNORS and clauses.word(governor) not in english.BEING
