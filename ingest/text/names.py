"""Mends the names that a full stop or a stop word would cut: "St. Petersburg", "vitamin A", "Al Qaeda"."""

from dataclasses import replace

import numpy as np

from ..core.arrays import Array, Groups, ranges
from .frequency import zipf_frequencies
from .language import Language
from .passages import Passages
from .roles import Role
from .tagger import Tag
from .window import Window
from .words import Kind, Shape, Trait

_LONGEST_ABBREVIATION = 4
_UNFAMILIAR_ZIPF = 35
_STOP_WORD_ZIPF = 50  # In capitals, a commoner word is stressed and a rarer one an acronym.
_CHANCE_ZIPF = 2.5  # So rare a word may end in "in" by chance: Cardin.
_SPACES = " \n\xa0"
_LONGEST_SUBJECT = 7  # Tokens between a subject's head and its verb.
_LONGEST_FIRM = 3  # Words on each side of the "and".


def with_whole_names(passages: Passages, tags: Array, language: Language) -> tuple[Passages, Array]:
    """The passages and their tags, with every word of a name a noun, and its dots links."""
    mended = replace(
        passages, kind=passages.kind.copy(), shape=passages.shape.copy(), opens=passages.opens.copy()
    )
    tags = tags.copy()
    window = Window(mended, tags)

    def make(tokens: Array, tag: int) -> None:
        mended.kind[tokens], tags[tokens] = Kind.CONTENT, tag

    dots = _abbreviation_dots(window)
    mended.kind[dots], mended.opens[dots + 1] = Kind.LINK, False
    for side in (dots - 1, dots + 1):
        make(side, Tag.NAME)
        is_capitalised = passages.words["shape"][passages.word[side]] == Shape.CAPITALISED
        mended.shape[side[is_capitalised]] = Shape.CAPITALISED

    make(_mistaken_nouns(window), Tag.NOUN)
    adverb = window.at(np.flatnonzero(tags == Tag.ADVERB))  # "Dark matter" is not "no matter".
    make(
        adverb.token[
            adverb.has(Trait.VAGUE) & ~adverb.has(Trait.WEAK) & (adverb.before.tag == Tag.ADJECTIVE)
        ],
        Tag.NOUN,
    )
    stop_words = np.flatnonzero((mended.kind == Kind.FUNCTION) | (mended.kind == Kind.NUMBER))
    marked = window.at(stop_words[passages.shape[stop_words] != Shape.LOWER])
    if not language.capitalises_nouns:
        make(_capitals_in_names(marked), Tag.NAME)
    letters = _letters(marked)
    make(letters, Tag.NAME)
    mended.shape[letters] = Shape.CAPITALISED
    verb = window.at(letters).after  # The tagger took it for the word after an article.
    is_verb = (verb.has(Trait.VERBAL) & ~verb.after.is_noun) | (
        verb.has(Trait.PLURAL) & verb.after.has(Trait.DETERMINER)
    )
    tags[verb.token[is_verb]] = Tag.VERB
    make(_homographs(window), Tag.NOUN)
    make(_nouns_in_labels(window), Tag.NOUN)
    make(_subjects_taken_for_verbs(window), Tag.NOUN)
    make(_particled_names(window), Tag.NAME)
    make(_phrasal_nouns(window, language), Tag.NOUN)
    make(_firms_in_headings(window), Tag.NAME)
    return mended, tags


def _abbreviation_dots(window: Window) -> Array:
    """The full stops between an initial or a short title and the rest of a name."""
    passages = window.passages
    dot = np.flatnonzero(passages.kind[1:-1] == Kind.SENTENCE_END) + 1
    word = window.at(dot - 1)
    word = word.where(word.is_capitalised & (word.width <= _LONGEST_ABBREVIATION))
    dot, rest = word.shifted(1), word.shifted(2)
    is_tight = (
        (dot.width == 1) & dot.is_attached & (passages.start[rest.token] == passages.end[dot.token] + 1)
    )
    marks = (passages.text[at : at + 2] for at in passages.start[dot.token].tolist())
    is_dot = np.array([mark[0] == "." and mark[1] in _SPACES for mark in marks], bool)
    word = word.where(is_tight & is_dot & (rest.kind == Kind.CONTENT))
    before, rest = word.before, word.shifted(2)

    pairs = Groups(word.key * 3 ^ rest.key ^ passages.document[word.token])
    recurs = pairs.sizes[pairs.index] > 1
    is_initial, is_name = word.has(Trait.LETTER), rest.is_capitalised & (rest.tag == Tag.NAME)
    is_species = (rest.shape == Shape.LOWER) & (rest.is_noun | (rest.zipf < _UNFAMILIAR_ZIPF))
    # A letter that opens a line numbers it, and one after a common noun is a symbol: "graph G."
    leads = before.exists & ~(before.is_noun & ~before.is_capitalised)
    is_cased = (word.spelled_shape == Shape.CAPITALISED) | passages.in_title[word.token]
    is_short = (word.kind == Kind.CONTENT) & is_cased & ~word.has(Trait.LEGAL_FORM | Trait.LETTER)
    # "Baker St." may end a sentence.
    is_title = word.has(Trait.VOWELLESS) & ~(before.is_noun & (before.shape == Shape.CAPITALISED))
    joins = is_initial & (is_species | (is_name & leads))
    joins |= is_short & ((is_title & is_name) | (recurs & rest.is_capitalised))
    return word.token[joins] + 1


def _capitals_in_names(word: Window) -> Array:
    """Stop words whose capitals make them names: "APR", "the CAN bus", "Formula One", "Black Friday"."""
    word = word.where((word.shape == Shape.CAPITALS) | (word.shape == Shape.CAPITALISED))
    word = word.where(~word.has(Trait.NUMBERED | Trait.LETTER) & ~word.plays(Role.HONORIFIC))
    before, after = word.before, word.after
    in_date = word.has(Trait.CALENDAR) & (
        before.is_figure | (after.is_figure & (after.after.kind != Kind.MARK))
    )
    is_rare = (word.zipf < _STOP_WORD_ZIPF) & (word.kind == Kind.NUMBER) & ~in_date
    is_determined = before.plays(Role.DEFINITE + Role.INDEFINITE) & word.has(Trait.HOMOGRAPH)
    is_acronym = (word.shape == Shape.CAPITALS) & (is_rare | is_determined)

    follows_name = (before.kind == Kind.CONTENT) & before.is_capitalised & (before.tag <= Tag.ADJECTIVE)
    precedes_name = after.is_noun & (after.shape == Shape.CAPITALISED) & (before.kind != Kind.MARK)
    is_numeral = (
        (word.kind == Kind.NUMBER)
        & ~word.has(Trait.CALENDAR)
        & ~before.has(Trait.CALENDAR)
        & (follows_name | precedes_name)
    )
    # "Next Friday" may open a sentence or a quotation, but "Good Friday" has its capital within a clause.
    in_clause = (before.before.kind <= Kind.LINK) & (before.shape == Shape.CAPITALISED)
    is_epithet = np.where(before.has(Trait.WEAK), in_clause, before.has(Trait.GRADABLE))
    is_day = word.has(Trait.CALENDAR) & follows_name & is_epithet
    is_day &= ~in_date & ~(before.before.is_noun & before.before.is_capitalised)
    is_day &= (before.shape == Shape.CAPITALISED) | ~before.before.exists
    in_name = (word.shape == Shape.CAPITALISED) & (is_numeral | is_day)
    return np.concatenate([word.token[is_acronym | in_name], before.token[in_name & follows_name]])


def _letters(word: Window) -> Array:
    """The "A" that is no article and the "I" that is no pronoun: "vitamin A", "type I error"."""
    word = word.where(word.has(Trait.LETTER))
    word = word.where(word.before.is_noun)
    before, after = word.before, word.after
    ends = (after.kind != Kind.CONTENT) & (after.kind != Kind.NUMBER)
    # After a heading's last word, a capital may begin the text: "Data Mining A new method".
    is_told = (word.shape == Shape.CAPITALISED) & (
        np.isin(before.shape, (Shape.LOWER, Shape.UNTOLD)) | (after.tag == Tag.VERB)
    )
    is_subject = ~before.before.exists | before.before.plays(Role.PREPOSITION + Role.OF + Role.CONJUNCTION)
    is_told |= (
        (word.shape == Shape.UNTOLD) & is_subject & after.is_noun & ~before.has(Trait.VERBAL | Trait.PLURAL)
    )
    stops = (ends & (after.kind != Kind.FUNCTION)) | after.plays(Role.CONJUNCTION + Role.PREPOSITION)
    is_numeral = stops | (after.is_noun & before.has(Trait.VAGUE) & ~before.before.plays(Role.DEFINITE))
    return word.token[np.where(word.plays(Role.SPEAKER), is_numeral, is_told | ends)]


def _homographs(window: Window) -> Array:
    """After an article, "can" and "will" are no auxiliaries."""
    word = window.having(Trait.HOMOGRAPH)
    before = word.before
    is_article = before.has(Trait.DETERMINER) & (before.kind == Kind.FUNCTION)
    is_adjective = before.plays(Role.INDEFINITE) & word.after.is_noun
    modal = word.where(before.has(Trait.DETERMINER) & word.has(Trait.AUXILIARY))
    noun = modal.after  # The tagger took it for the word after an auxiliary.
    is_noun = (noun.tag == Tag.VERB) & ~noun.has(Trait.VERBAL | Trait.PLURAL)
    word = word.where(is_article & (word.kind == Kind.FUNCTION) & (word.has(Trait.AUXILIARY) | is_adjective))
    return np.concatenate([word.token, noun.token[is_noun]])


def _nouns_in_labels(window: Window) -> Array:
    """Two words alone, as in a table's cell, are a label and no command: "wind farms"."""
    word = window.at(np.flatnonzero(window.tags == Tag.VERB))
    word = word.where((word.before.kind == Kind.MARK) & ~word.has(Trait.VERBAL | Trait.PLURAL))
    word = word.where(~word.before.before.exists | ~word.before.is_attached)  # A comma parts clauses.
    return word.token[word.after.is_noun & (word.after.after.kind == Kind.MARK)]


def _subjects_taken_for_verbs(window: Window) -> Array:
    """A clause has one verb, which may be too far for the tagger: "Lava flows from it hit the town"."""
    openings = window.at(np.flatnonzero(window.passages.opens))
    first = window.at(openings.token + (openings.has(Trait.DETERMINER) | (openings.tag == Tag.ADJECTIVE)))
    word = first.where(first.tag == Tag.NOUN).after
    word = word.where((word.tag == Tag.VERB) & word.has(Trait.PLURAL))
    word = word.where(~word.after.is_noun & ~word.after.has(Trait.DETERMINER))
    found, last = [word.token[:0]], word
    for distance in range(_LONGEST_SUBJECT):
        if not len(word.token):
            break
        verb = last.after
        # Right after the word, "yields improved results" is likelier than a verb and its object.
        has_object = verb.after.has(Trait.DETERMINER) | (verb.after.is_noun & (distance > 0))
        is_finite = (verb.tag == Tag.VERB) & ~verb.has(Trait.PLURAL) & has_object
        is_finite &= np.array([not spelling.endswith("ing") for spelling in verb.spellings()])
        is_finite |= verb.has(Trait.AUXILIARY) & (verb.kind == Kind.FUNCTION)
        found.append(word.token[is_finite & ((last.tag <= Tag.ADJECTIVE) | (distance == 0))])
        joints = Role.PREPOSITION + Role.OF + Role.CONJUNCTION * (distance == 0)
        in_subject = verb.plays(joints) | (
            ((verb.tag <= Tag.PARTICIPLE) | verb.has(Trait.DETERMINER)) & (distance > 0)
        )
        word, last = word.where(in_subject), verb.where(in_subject)
    return np.concatenate(found)


def _mistaken_nouns(window: Window) -> Array:
    """The tagger may take the end of "the access token" or "a random variable" for an adjective or a verb."""
    word = window.at(np.flatnonzero((window.tags == Tag.ADJECTIVE) | (window.tags == Tag.VERB)))
    word = word.where(word.has(Trait.COUNTABLE))
    before, after = word.before, word.after
    ends = (after.tag > Tag.PARTICIPLE) & (after.kind != Kind.NUMBER) & ~after.plays(Role.CONJUNCTION)
    ends &= (after.kind != Kind.MARK) | (after.after.tag != Tag.ADJECTIVE)
    is_head = ends & ((before.tag <= Tag.PARTICIPLE) | before.has(Trait.DETERMINER))
    return word.token[is_head | (after.has(Trait.LETTER) & (after.shape == Shape.CAPITALISED))]


def _particled_names(window: Window) -> Array:
    """A name's particles and the words beside them: "Al Qaeda", "Van de Graaff"."""
    word = window.having(Trait.NAME_PARTICLE)
    after = word.after
    last = window.at(np.where(after.has(Trait.NAME_PARTICLE), after.token + 1, after.token))
    in_name = after.exists & (last.kind == Kind.CONTENT) & last.is_capitalised
    in_name &= (word.shape != Shape.UNTOLD) | (last.shape != Shape.UNTOLD) | (last.tag == Tag.NAME)
    first = word.where(in_name & (word.shape == Shape.LOWER)).before
    return np.concatenate(
        [word.token[in_name], last.token[in_name], first.token[first.is_noun & first.is_capitalised]]
    )


def _phrasal_nouns(window: Window, language: Language) -> Array:
    """Both words of "my top up", where the language at large also writes them as one."""
    particle = window.having(Trait.VERB_PARTICLE)
    word, after = particle.before, particle.after
    before = word.before
    is_modified = (before.tag == Tag.ADJECTIVE) | before.plays(Role.DEFINITE + Role.INDEFINITE + Role.MY)
    in_compound = word.is_noun & (before.is_noun | ~before.exists) & ~after.plays(Role.PREPOSITION + Role.TO)
    is_modified |= (particle.kind == Kind.CONTENT) & (before.plays(Role.OF) | in_compound)
    # A preposition needs an object, and a particle of a noun has none.
    has_object = (after.kind <= Kind.NUMBER) & ~after.plays(
        Role.LINKING + Role.AUXILIARY + Role.NOT + Role.MISHAP
    )
    likely = (word.kind == Kind.CONTENT) & is_modified & ((particle.kind == Kind.CONTENT) | ~has_object)
    word, particle = word.where(likely), particle.where(likely)
    known = zipf_frequencies(language.code) if len(word.token) else {}
    pairs = zip(word.spellings(), particle.spellings(), strict=True)
    joined = np.array([known.get((first + second).lower(), 0) for first, second in pairs])
    is_one = joined > np.where(particle.kind == Kind.CONTENT, 0, _CHANCE_ZIPF)
    return np.concatenate([word.token[is_one], particle.token[is_one]])


def _firms_in_headings(window: Window) -> Array:
    """Where case tells nothing, a legal form shows that "UTAH POWER AND LIGHT CO" is one name."""
    form = window.having(Trait.LEGAL_FORM)
    form = form.where(form.shape == Shape.UNTOLD)
    last, joint = form.before, form.before.before
    is_firm = last.is_ordinary & joint.has(Trait.AND) & joint.before.is_ordinary
    is_firm &= ~joint.before.has(Trait.LEGAL_FORM)
    first = joint.where(is_firm).before
    for _ in range(_LONGEST_FIRM - 1):
        first = window.at(first.token - first.before.is_noun)
    tokens = ranges(first.token, form.token[is_firm] + 1 - first.token)
    tokens = tokens[window.passages.kind[tokens] == Kind.CONTENT]
    window.passages.shape[tokens] = Shape.NAMED
    return tokens
