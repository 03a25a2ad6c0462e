"""The English words that have a `Role`, and the verb forms that statements are written in."""

import re

from .frequency import zipf_frequencies
from .language import words
from .roles import Role

CANNOT = words("can can't cannot cant could couldn't couldnt unable")
DID = words("did didn't didnt")
DO = words("do does doesn't doesnt don't dont will won't wont would wouldn't wouldnt")
IS_NOT = words("aren't arent isn't isnt wasn't wasnt weren't")
ADVISING = words("may might must should")
NO_MISHAP_BEFORE_NOUN = words("late")
REFUSALS = words("declined refused")
"""Before "to", they tell of a choice."""
HAPPENED = words("been got was were")
BEING = words("are is was were")
INSISTING = words("keep keeps kept really still very")
STOPS = words("quit stopped stops")
WHENEVER = words("every when whenever while")
OUT_OF_ORDER = "down"

MISHAPS = {
    state: state
    for state in words("""
        blocked broken canceled cancelled compromised corrupted cracked crashing damaged declined defective
        delayed denied disabled expired failed faulty frozen hacked incorrect invalid late leaking locked lost
        missing overcharged overdue pending refused rejected stolen stuck suspended unavailable wrong
    """)
} | {
    **dict.fromkeys(("fail", "failing", "fails"), "failed"),
    **dict.fromkeys(("crashed", "crashes"), "crashing"),
    "broke": "broken",
    "declining": "declined",
    "froze": "frozen",
    "stole": "stolen",
}
"""Each word that tells of a mishap, and the state that it is written as."""

ROLES = {
    word: role
    for role, listed in {
        Role.DEFINITE: "her his its that the their these this those your",
        Role.INDEFINITE: "a an another any no some",
        Role.MY: "my our",
        Role.SPEAKER: "i i'd i'm i've im ive me",
        Role.PRONOUN: "it they them which",
        Role.LINKING: """
            's am appear appeared appears are arrived as be been being came get gets getting got gotten is
            keep keeps kept listed marked remain remains says seem seemed seems show showed showing shown
            shows stay stayed stays was went were
        """,
        Role.AUXILIARY: "can could did do does had has have may might must should will would",
        Role.NOT: """
            aren't arent can't cannot cant couldn't couldnt didn't didnt doesn't doesnt don't dont hadn't
            hasn't hasnt haven't havent isn't isnt never not unable wasn't wasnt weren't won't wont wouldn't
            wouldnt
        """,
        Role.ADVERB: "able again all already also always even ever just now really still very yet",
        Role.PREPOSITION: "about at by for from in into on with",
        Role.OF: "of",
        Role.TO: "to",
        Role.PARTICLE: "down off out through up",
        Role.CONJUNCTION: "and or",
        Role.MISHAP: " ".join(MISHAPS),
        Role.MENTAL: """
            agree aware believe care expect feel figure happy imagine know like mean mind need realise realize
            recall remember say sure tell think understand wait want
        """,
        Role.TWICE: "twice",
        Role.HONORIFIC: "dr mr mrs ms prof",
    }.items()
    for word in words(listed)
}

_PARTICIPLES = {
    "buy": "bought",
    "find": "found",
    "get": "received",
    "got": "received",
    "gotten": "received",
    "make": "made",
    "pay": "paid",
    "see": "seen",
    "send": "sent",
    "take": "taken",
}
_KNOWN_ZIPF = 2.5
_NEGATIVE = re.compile(r"(?:dis|i[lmnr]|mis|non-?|over|un)(.{4,})|(.{3,})less")
_SIBILANTS = ("ches", "shes", "sses", "xes", "zzes")


def is_participle(verb: str) -> bool:
    return verb.endswith("ed") or verb in _PARTICIPLES.values()


def participle(verb: str) -> str:
    """The past participle, or "" if it cannot be told."""
    if is_participle(verb):
        return verb
    return _PARTICIPLES.get(verb) or _inflected(verb, "ed")


def gerund(verb: str) -> str:
    """The form in -ing, or "" for a word that is no verb."""
    return _inflected(verb, "ing")


def plain(verb: str) -> str:
    """A verb of the third person without its ending: freezes, crashes."""
    return commoner(verb.removesuffix("s"), verb.removesuffix("es") if verb.endswith(_SIBILANTS) else "")


def is_negative(adjective: str) -> bool:
    """Whether an affix says that something is lacking or amiss: unreachable, inactive, useless."""
    found = _NEGATIVE.fullmatch(adjective)
    return bool(found) and zipf_frequencies("en").get(found[1] or found[2], 0) >= _KNOWN_ZIPF


def commoner(*forms: str) -> str:
    zipf = zipf_frequencies("en").get
    return max(forms, key=lambda form: zipf(form, 0))


def _inflected(verb: str, ending: str) -> str:
    """General frequencies choose the spelling: opened, stopped, arrived, applied."""
    stems = [verb, verb.removesuffix("e"), verb + verb[-1]]
    if ending == "ed" and verb.endswith("y"):
        stems.append(verb[:-1] + "i")
    form = commoner(*(stem + ending for stem in stems))
    return form if zipf_frequencies("en").get(form, 0) >= _KNOWN_ZIPF else ""
