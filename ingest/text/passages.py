"""Lays a batch of documents out as one row of tokens, cut into passages: sentences, headings, list items."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...mappings.document import Document
from ...prose.edits import STOP
from ...prose.reader import clean_all
from ..core.arrays import Array, ranges, run_lengths, run_starts
from .frequency import zipf_frequencies
from .language import Language
from .lexicon import describe_words
from .tokens import LAST_ASCII, PADDING, Tokens, tokenise
from .words import Kind, Shape, Trait, is_ordinary, keys_of

_MOST_TOKENS_UNSPACED = 9  # More is encoded data or a path, not prose.
_WRAP_WIDTHS = 40, 80
_WIDEST_WRAPPED_LINE = 130
_WORDS_FOR_EACH_FIGURE = 4  # At most, in a row of a table.
_FULL_LINE = 0.75  # Of the margin. A line that could have held more was ended on purpose.
_SHOUTED_SHARE = 0.75
_WORDS_FOR_EACH_LOWER_CASE = 10  # At least, in a heading.


@dataclass(frozen=True)
class Passages:
    """Arrays with one row a token, unless said otherwise."""

    text: str
    """All the cleaned texts, each title first, joined by `STOP`."""
    field_start: Array
    """Where each title and text begins in `text`."""
    start: Array
    end: Array
    words: Array
    """One `WORD` record for each distinct spelling."""
    word: Array
    """The token's row in `words`."""
    kind: Array
    shape: Array
    opens: Array
    """Whether the token is the first of a passage."""
    document_start: Array
    """Each document's first token, then the number of tokens."""
    body_start: Array
    """Each document's first token after its title."""
    language_code: str

    def __len__(self) -> int:
        return len(self.word)

    def spelling(self, token: int) -> str:
        return self.text[self.start[token] : self.end[token]]

    def of_words(self, column: str) -> Array:
        """A column of `words`, for each token."""
        return np.ascontiguousarray(self.words[column]).take(self.word, axis=0)

    @cached_property
    def traits(self) -> Array:
        return self.of_words("traits")

    @cached_property
    def word_keys(self) -> Array:
        """The key of each row of `words`."""
        return keys_of(self.words["hash"])

    @cached_property
    def document(self) -> Array:
        lengths = np.diff(self.document_start)
        return np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)

    @cached_property
    def passage(self) -> Array:
        return np.cumsum(self.opens, dtype=np.int32) - 1

    @cached_property
    def in_table(self) -> Array:
        """Marks the tokens of passages that are rows of figures rather than prose."""
        starts = np.flatnonzero(self.opens)
        lengths = run_lengths(starts, len(self))
        numbers = np.add.reduceat(self.kind == Kind.NUMBER, starts, dtype=np.int32)
        words = np.add.reduceat(self.kind <= Kind.NUMBER, starts, dtype=np.int32)
        is_sentence = self.kind[starts + lengths - 1] == Kind.SENTENCE_END
        return np.repeat(
            (_WORDS_FOR_EACH_FIGURE * numbers >= words) & ~is_sentence & ~self.in_title[starts], lengths
        )

    @cached_property
    def in_title(self) -> Array:
        marked = np.zeros(len(self), bool)
        marked[ranges(self.document_start[:-1], self.body_start - self.document_start[:-1])] = True
        return marked


def cleaned_fields(documents: Sequence[Document], code: str) -> list[str]:
    """The prose of each document's title, and then of its texts."""
    stored = [text for document in documents for text in (document.title, *document.texts)]
    return clean_all(stored, zipf_frequencies(code)) if stored else []


def read_passages(
    documents: Sequence[Document], language: Language, fields: Sequence[str] | None = None
) -> Passages:
    """`fields` are the `cleaned_fields`, if they are at hand."""
    fields = cleaned_fields(documents, language.code) if fields is None else fields
    text = PADDING + STOP.join(fields) + PADDING
    field_start = np.cumsum([len(PADDING)] + [len(field) + 1 for field in fields])
    title_field = np.cumsum([0] + [1 + len(document.texts) for document in documents])

    tokens = tokenise(text, language.elides, language.segment(text) if language.segment else ())
    words = describe_words(tokens, language)
    kind, shape = words["kind"].copy().take(tokens.spelling), words["shape"].copy().take(tokens.spelling)
    _mark_noise(tokens, kind, is_spaced=language.segment is None)
    opens = _passage_openings(tokens, kind, shape, field_start)
    _mark_after_initials(tokens, kind, shape, opens)
    shouted = _mark_untold_case(kind, shape, opens, is_ordinary(words)[tokens.spelling], language)
    kind[shouted[words["traits"][tokens.spelling[shouted]] & Trait.AMBIGUOUS > 0]] = Kind.FUNCTION

    first_token = np.searchsorted(tokens.start, field_start)
    start, end, word = (column.astype(np.int32) for column in (tokens.start, tokens.end, tokens.spelling))
    document_start, body_start = first_token[title_field], first_token[title_field[:-1] + 1]
    return Passages(
        text,
        field_start,
        start,
        end,
        words,
        word,
        kind,
        shape,
        opens,
        document_start,
        body_start,
        language.code,
    )


def _mark_noise(tokens: Tokens, kind: Array, is_spaced: bool) -> None:
    """Noise spreads to every word that touches it with no space between, as in a mail address."""
    spaced = np.ones(len(kind), bool)
    spaced[1:] = tokens.start[1:] != tokens.end[:-1]
    if not is_spaced:
        spaced |= tokens.codes[tokens.start] > LAST_ASCII
    starts = np.flatnonzero(spaced)
    lengths = run_lengths(starts, len(kind))
    noisy = lengths > _MOST_TOKENS_UNSPACED
    noisy[np.searchsorted(starts, np.flatnonzero(kind == Kind.NOISE), "right") - 1] = True
    rows = ranges(starts[noisy], lengths[noisy])
    kind[rows[kind[rows] != Kind.SENTENCE_END]] = Kind.NOISE


def _passage_openings(tokens: Tokens, kind: Array, shape: Array, field_start: Array) -> Array:
    opens = np.zeros(len(kind) + 1, bool)
    opens[1:] = kind == Kind.SENTENCE_END
    opens[np.searchsorted(tokens.start, tokens.stops)] = True
    if len(tokens.newlines) and len(kind):
        opens[_meant_line_breaks(tokens, shape, field_start)] = True
    return opens[:-1]


def _meant_line_breaks(tokens: Tokens, shape: Array, field_start: Array) -> Array:
    """The first token of each line that the author began on purpose, as against a hard-wrapped one."""
    after = np.searchsorted(tokens.start, tokens.newlines)
    after_blank_line = after[1:][after[1:] == after[:-1]]

    first = np.sort(np.concatenate([after, np.searchsorted(tokens.start, field_start)]))
    first = first[run_starts(first)][:-1]
    count = run_lengths(first, len(shape))
    width = tokens.end[first + count - 1] - tokens.start[first]
    fields = run_starts(np.searchsorted(field_start, tokens.start[first], "right"))
    lines = run_lengths(fields, len(first))
    margin = np.repeat(np.maximum.reduceat(width, fields).clip(*_WRAP_WIDTHS), lines)[:-1]

    following = first[1:]
    had_room = width[:-1] + tokens.end[following] - tokens.start[following] < _FULL_LINE * margin
    heading = (shape[following] != Shape.LOWER) & (had_room | (width[:-1] > _WIDEST_WRAPPED_LINE))
    listed = (count[:-1] <= 2) & (count[1:] <= 2) & had_room & (np.repeat(lines, lines)[:-1] > 2)
    return np.concatenate([after_blank_line, following[heading | listed]])


def _mark_after_initials(tokens: Tokens, kind: Array, shape: Array, opens: Array) -> None:
    """The last dot of "U.S." may also end a sentence, or be taken for that by whoever set the capitals."""
    initials = np.flatnonzero((kind[:-1] == Kind.CONTENT) & (shape[1:] == Shape.CAPITALISED) & ~opens[1:])
    shape[initials[tokens.codes[tokens.end[initials] - 1] == ord(".")] + 1] = Shape.UNTOLD


def _mark_untold_case(kind: Array, shape: Array, opens: Array, ordinary: Array, language: Language) -> Array:
    """Marks capitals that say nothing about a word. Returns the tokens of passages written in capitals."""
    starts = np.flatnonzero(opens)
    lengths = run_lengths(starts, len(kind))
    is_word = kind <= Kind.LINK

    def count(marked: Array) -> Array:
        return np.add.reduceat(marked, starts, dtype=np.int32)

    in_capitals = is_word & (shape == Shape.CAPITALS)
    words = count(is_word)
    is_shouted = (
        (words > 1) & (count(in_capitals) >= _SHOUTED_SHARE * words) & (count(in_capitals & ordinary) > 0)
    )
    is_heading = count((kind == Kind.CONTENT) & (shape == Shape.LOWER)) <= words // _WORDS_FOR_EACH_LOWER_CASE
    is_heading &= not language.capitalises_nouns  # German has no title case: "Hilfe vom Roten Kreuz".

    shouted = ranges(starts[is_shouted], lengths[is_shouted])
    shape[shouted[shape[shouted] == Shape.CAPITALS]] = Shape.UNTOLD
    first_words = starts + (~is_word[starts] & (lengths > 1))
    headed = np.concatenate([first_words, ranges(starts[is_heading], lengths[is_heading])])
    shape[headed[shape[headed] == Shape.CAPITALISED]] = Shape.UNTOLD
    return shouted
