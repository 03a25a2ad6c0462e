"""Named entities, by spaCy's recogniser."""

import hashlib
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from ...progress import SILENT, Progress
from ...prose.edits import STOP
from ..core.arrays import Array
from ..text.analysis import Analysis
from ..text.occurrences import Occurrences, SpanMark, span_keys, span_sums
from ..text.words import Kind

if TYPE_CHECKING:
    from spacy.language import Language

RECOGNISED: dict[str, list[tuple[int, int]]] = {}
"""The offsets of the entities in each text that this process has read, by the text's hash."""

_PIPELINES: dict[str, "Language"] = {}
_MOST_REMEMBERED = 200_000
_PIECE_CHARACTERS = 20_000  # spaCy's memory grows with the text.
_LONGEST = 8
_AMOUNTS = {"CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"}
# The recogniser has an embedding layer of its own.
_UNUSED = "tok2vec tagger morphologizer parser senter attribute_ruler lemmatizer trainable_lemmatizer".split()
_PIECES_AT_ONCE = 32


def entities(analysis: Analysis, language: str) -> Occurrences:
    """People, places, organisations and other names, without an article before them or a mark after."""
    passages = analysis.passages
    found = _offsets(analysis, language)
    content = np.append(np.flatnonzero(passages.kind == Kind.CONTENT), len(passages))
    named = np.flatnonzero((passages.kind == Kind.CONTENT) | (passages.kind == Kind.NUMBER))
    start = content[np.searchsorted(passages.end[content[:-1]], found[:, 0], "right")]
    length = np.append(-1, named)[np.searchsorted(passages.start[named], found[:, 1])] + 1 - start
    rows = np.flatnonzero((length > 0) & (length <= _LONGEST))
    start, length = start[rows], length[rows]
    is_broken = span_sums(passages.opens, start + 1, length - 1) + span_sums(
        passages.kind == Kind.NOISE, start, length
    )
    start, length = start[is_broken == 0], length[is_broken == 0]
    return Occurrences.of(
        span_keys(passages, start, length), start, length, np.full(len(start), SpanMark.WHOLE)
    )


def _offsets(analysis: Analysis, language: str) -> Array:
    """A row for each entity: where it starts and ends in the batch's text."""
    text = analysis.passages.text.replace(STOP, "\n").replace("\n", " ")
    pieces = [
        (start, text[start : min(start + _PIECE_CHARACTERS, end - 1)])
        for begin, end in pairwise(analysis.passages.field_start.tolist())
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
                (one.start_char, one.end_char) for one in read.ents if one.label_ not in _AMOUNTS
            ]
    found = [
        (at + start, at + end)
        for (at, _), key in zip(pieces, hashes, strict=True)
        for start, end in RECOGNISED[key]
    ]
    return np.array(found, np.int64).reshape(-1, 2)


def recogniser(language: str, progress: Progress = SILENT) -> "Language":
    from ..resources import load_spacy

    if language not in _PIPELINES:
        _PIPELINES[language] = load_spacy(language, exclude=_UNUSED, progress=progress)
    return _PIPELINES[language]
