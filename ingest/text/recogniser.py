"""spaCy's recogniser of named entities, and the people that it finds."""

import hashlib
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from ...progress import SILENT, Progress
from ...prose.edits import STOP
from ..core.arrays import Array, find, ranges
from .passages import Passages
from .roles import Role
from .window import Window
from .words import Kind

if TYPE_CHECKING:
    from spacy.language import Language

RECOGNISED: dict[str, list[tuple[int, int, bool]]] = {}
"""The entities of each text that this process has read, by the text's hash."""

_PIPELINES: dict[str, "Language"] = {}
_MOST_REMEMBERED = 200_000
_PIECE_CHARACTERS = 20_000  # spaCy's memory grows with the text.
_PIECES_AT_ONCE = 32
_AMOUNTS = {"CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"}
_PEOPLE = {"PERSON", "PER", "PRS", "PS", "persName"}  # The models differ.
# The recogniser has an embedding layer of its own.
_UNUSED = "tok2vec tagger morphologizer parser senter attribute_ruler lemmatizer trainable_lemmatizer".split()


def recogniser(language: str, progress: Progress = SILENT) -> "Language":
    from ..resources import load_spacy

    if language not in _PIPELINES:
        _PIPELINES[language] = load_spacy(language, exclude=_UNUSED, progress=progress)
    return _PIPELINES[language]


def recognised(passages: Passages, language: str) -> Array:
    """A row for each entity: where it starts and ends in the batch's text, and whether it is a person."""
    text = passages.text.replace(STOP, "\n").replace("\n", " ")
    pieces = [
        (start, text[start : min(start + _PIECE_CHARACTERS, end - 1)])
        for begin, end in pairwise(passages.field_start.tolist())
        for start in range(begin, end - 1, _PIECE_CHARACTERS)
    ]
    hashes = [hashlib.sha1(f"{language}{piece}".encode(errors="replace")).hexdigest() for _, piece in pieces]
    if len(RECOGNISED) > _MOST_REMEMBERED:
        RECOGNISED.clear()
    if unread := [
        (piece, key) for (_, piece), key in zip(pieces, hashes, strict=True) if key not in RECOGNISED
    ]:
        for read, key in recogniser(language).pipe(unread, as_tuples=True, batch_size=_PIECES_AT_ONCE):
            RECOGNISED[key] = [
                (one.start_char, one.end_char, one.label_ in _PEOPLE)
                for one in read.ents
                if one.label_ not in _AMOUNTS
            ]
    found = [
        (at + start, at + end, is_person)
        for (at, _), key in zip(pieces, hashes, strict=True)
        for start, end, is_person in RECOGNISED[key]
    ]
    return np.array(found, np.int64).reshape(-1, 3)


def people(passages: Passages, tags: Array, language: str) -> Array:
    """The tokens of people's names. A word that names someone once does so throughout its document."""
    found = recognised(passages, language)
    start, end, _ = found[found[:, 2] > 0].T
    first = np.searchsorted(passages.end, start, "right")
    tokens = ranges(first, np.searchsorted(passages.start, end) - first)

    word = Window(passages, tags).at(np.flatnonzero(passages.kind == Kind.CONTENT))
    word = word.where(word.is_capitalised)
    is_abbreviated = (word.shifted(-1).kind == Kind.SENTENCE_END) & word.shifted(-2).plays(Role.HONORIFIC)
    is_abbreviated &= passages.document[word.shifted(-2).token] == passages.document[word.token]
    introduced = word.where(word.before.plays(Role.HONORIFIC) | is_abbreviated)
    surname = introduced.after
    tokens = np.concatenate(
        [tokens, introduced.token, surname.token[surname.is_noun & surname.is_capitalised]]
    )
    tokens = tokens[passages.kind[tokens] == Kind.CONTENT]

    named = np.sort(passages.word_keys[passages.word[tokens]] ^ passages.document[tokens])
    return np.union1d(tokens, word.token[find(named, word.key ^ passages.document[word.token]) >= 0])
