"""What the text code needs to know about a language."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from ...errors import InputError


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    function_words: frozenset[str]
    """Never part of a phrase."""
    links: frozenset[str]
    """Join two noun phrases into one: "balance of payments"."""
    fold: Callable[[str], str]
    """Gives the inflections and spellings of one lower-case word the same form."""
    vague_words: frozenset[str] = frozenset()
    """Folded words that name no topic unless a more telling word stands with them."""
    weak_modifiers: frozenset[str] = frozenset()
    """A phrase is complete without these: "a novel heat pump"."""
    acronyms: frozenset[str] = frozenset()
    """Mean something else in capitals: "WHO"."""
    verbal_endings: tuple[str, ...] = ()
    """Verb forms that also serve in noun phrases, which is where taggers go wrong: "data mining"."""
    elides: bool = False


@cache
def language(code: str) -> Language:
    if code != "en":
        raise InputError(f"No support for language {code!r}. Use en.")
    from .english import ENGLISH

    return ENGLISH
