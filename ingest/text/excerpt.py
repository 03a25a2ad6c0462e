"""Takes some documents out of an analysis, which is far quicker than analysing them again."""

from dataclasses import replace

import numpy as np

from ..core.arrays import Array, ranges
from .analysis import Analysis
from .definitions import Definitions
from .occurrences import Occurrences
from .passages import Passages
from .statement_spans import StatementSpans
from .tokens import PADDING


def excerpt(analysis: Analysis, rows: Array) -> Analysis:
    """The analysis of just the documents at these ascending rows."""
    if len(rows) == len(analysis.documents):
        return analysis
    starts = analysis.passages.document_start
    tokens = ranges(starts[rows], np.diff(starts)[rows])
    moved = np.full(len(analysis.passages), -1, np.int32)
    moved[tokens] = np.arange(len(tokens))
    codes = moved[analysis.codes]
    return replace(
        analysis,
        documents=[analysis.documents[row] for row in rows.tolist()],
        passages=_passages(analysis, rows, tokens),
        tags=analysis.tags.take(tokens),
        words=_occurrences(analysis.words, moved),
        phrases=_occurrences(analysis.phrases, moved),
        definitions=_definitions(analysis.definitions, moved),
        statements=_statements(analysis.statements, moved),
        codes=codes[codes >= 0],
    )


def _passages(analysis: Analysis, rows: Array, tokens: Array) -> Passages:
    passages = analysis.passages
    title_field = np.cumsum([0] + [1 + len(document.texts) for document in analysis.documents])
    fields = np.diff(title_field)[rows]
    begins, ends = passages.field_start[title_field[rows]], passages.field_start[title_field[rows + 1]]
    bounds = len(PADDING) + np.append(0, np.cumsum(ends - begins))
    pieces = map(passages.text.__getitem__, map(slice, begins.tolist(), ends.tolist()))

    sizes, shift = np.diff(passages.document_start)[rows], bounds[:-1] - begins
    document_start, of_tokens = np.append(0, np.cumsum(sizes)), np.repeat(shift.astype(np.int32), sizes)
    field_start = passages.field_start[ranges(title_field[rows], fields)] + np.repeat(shift, fields)
    used, word = _renumbered(passages.word.take(tokens), len(passages.words))
    return replace(
        passages,
        text="".join([PADDING, *pieces, PADDING]),
        field_start=np.append(field_start, bounds[-1]),
        start=passages.start.take(tokens) + of_tokens,
        end=passages.end.take(tokens) + of_tokens,
        words=passages.words[used],
        word=word,
        kind=passages.kind.take(tokens),
        shape=passages.shape.take(tokens),
        opens=passages.opens.take(tokens),
        document_start=document_start,
        body_start=document_start[:-1] + (passages.body_start - passages.document_start[:-1])[rows],
    )


def _occurrences(spans: Occurrences, moved: Array) -> Occurrences:
    kept = spans.where(moved.take(spans.start) >= 0)
    used, term = _renumbered(kept.term, len(spans.keys))
    return replace(kept, keys=spans.keys[used], term=term, start=moved.take(kept.start))


def _definitions(defined: Definitions, moved: Array) -> Definitions:
    start = moved[defined.start]
    kept = start >= 0
    return Definitions(defined.acronym[kept], defined.meaning[kept], start[kept], defined.length[kept])


def _statements(stated: StatementSpans, moved: Array) -> StatementSpans:
    start = moved[stated.start].astype(np.int64)
    rows = np.flatnonzero(start >= 0)
    rows = rows[np.argsort(stated.key[rows] ^ start[rows], kind="stable")]
    return StatementSpans(
        stated.key[rows],
        start[rows],
        stated.length[rows],
        moved[stated.predicate[rows]],
        [stated.before[row] for row in rows.tolist()],
        [stated.after[row] for row in rows.tolist()],
        stated.wording[rows],
    )


def _renumbered(rows: Array, table_size: int) -> tuple[Array, Array]:
    """Marks the rows of a table that are referred to, and gives the references to a table of just those."""
    used = np.zeros(table_size, bool)
    used[rows] = True
    return used, (np.cumsum(used, dtype=np.int32) - 1).take(rows)
