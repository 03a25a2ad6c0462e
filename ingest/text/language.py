"""What the text code needs to know about a language."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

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
    legal_forms: Words = frozenset()
    """End the name of a firm: "Co"."""
    name_particles: Words = frozenset()
    """Belong to the name that follows: "Al Qaeda", "Van de Graaff"."""
    verb_particles: Words = frozenset()
    """May end a noun: "top up"."""
    homographs: Words = frozenset()
    """Function words that are also nouns or adjectives: "a can opener"."""
    determiners: Words = frozenset()
    """Are always followed by a noun phrase."""
    first_person: Words = frozenset()
    """Show that a text is a personal message."""
    calendar: Words = frozenset()
    """Days and months, whose capital does not make them part of a name."""
    identifiers: Words = frozenset()
    """Announce a number or code that stands for one case alone: "order 48213"."""
    oblique_markers: Words = frozenset()
    """What follows one of these is not in the nominative."""
    oblique_endings: tuple[str, ...] = ()
    """Nor is an adjective that ends so."""
    roles: Mapping[str, str] = field(default_factory=dict)
    """The `Role` of each word that has one."""
    is_countable: Callable[[str], bool] = lambda word: False
    """Whether a word has a plural that is nearly as common, and no form that only verbs have."""
    is_gradable: Callable[[str], bool] = lambda word: False
    """Whether an adjective judges or measures, as "rough" does, rather than classifies."""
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
    """Where spaces do not divide all words: the offsets at which a text's words begin."""
