"""What the text code needs to know about a language."""

from collections.abc import Callable
from dataclasses import dataclass

Words = frozenset[str]


def words(text: str) -> Words:
    return frozenset(text.split())


@dataclass(frozen=True, eq=False)
class Language:
    """Word lists are in lower case, unless said otherwise."""

    code: str
    function_words: Words
    """Never part of a phrase."""
    fold: Callable[[str], str]
    """Gives the inflections and spellings of one lower-case word the same form."""
    word_class_hint: Callable[[str], str] = lambda word: ""
    """What a folded word's relatives suggest to the tagger, which may never have seen the word."""
    auxiliaries: Words = frozenset()
    """The function words that are verbs."""
    links: Words = frozenset()
    """Join two noun phrases into a longer one: "balance of payments"."""
    binders: Words = frozenset()
    """Join two nouns into what English would make a compound of: "pompe à chaleur"."""
    articles: Words = frozenset()
    """May follow a link or a binder: "pollution de l'air"."""
    singular_articles: Words = frozenset()
    """What follows one of these cannot end in a plural."""
    pointers: Words = frozenset()
    """With a vague noun they are a phrase of their own: "last year bond prices fell"."""
    institutions: Words = frozenset()
    """End names that may hold an "and": "Securities and Exchange Commission"."""
    eponyms: Words = frozenset()
    """Make one term with a name before them: "Crohn's disease"."""
    vague_words: Words = frozenset()
    """Name no topic unless a more telling word stands with them."""
    weak_modifiers: Words = frozenset()
    """A phrase is complete without these: "a novel heat pump"."""
    number_words: Words = frozenset()
    """Read as figures, like the months in dates."""
    acronyms: Words = frozenset()
    """In capitals, in which they mean something else: "WHO"."""
    verbal_endings: tuple[str, ...] = ()
    """Verb forms that also serve in noun phrases, which is where taggers go wrong: "data mining"."""
    elides: bool = False
    adjectives_follow: bool = False
    capitalises_nouns: bool = False
    segment: Callable[[str], list[int]] | None = None
    """For a script without spaces: the offsets at which a text's words begin."""
