"""Where each keyphrase stands in the original text, and why it was chosen."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ...prose.edits import OffsetMap
from ...prose.reader import clean
from ..core.arrays import Array
from ..core.counts import DOCUMENTS
from ..corpus.domain_model import DomainModel
from ..text.frequency import zipf_frequencies
from .features import features
from .keyphrases import Keyphrases
from .ranker import Ranker

_REASONS = {
    "frequency": "occurs {count} times",
    "completeness": "stands as a whole phrase",
    "words": "its words recur in the document",
    "transition": "its words are near the document's transition point",
    "title": "shares words with the title",
    "position": "comes early",
    "spread": "is spread through the text",
    "form": "has the form of a term",
    "name": "is a name or an acronym",
    "context": "stands where terms do in a sentence",
    "rarity": "is specific rather than everyday wording",
    "collection": "is used as a term in {documents} of the collection's documents",
    "coherence": "fits the collection's domain",
    "wording": "has words that people pick for keyphrases",
    "keyword": "is a keyword of other documents",
}
_MOST_REASONS = 3


@dataclass(frozen=True)
class Span:
    field: int
    """0 for the title, 1 for the first text, and so on."""
    start: int
    end: int
    """Offsets in characters into the field as it was given, markup included."""


@dataclass(frozen=True)
class Keyphrase:
    label: str
    score: float
    offsets: list[Span]
    reasons: list[str]
    """The evidence that sets it apart from the document's other candidates, strongest first."""


def explained(keyphrases: Keyphrases, forms: list[str], reasons: list[list[str]]) -> list[list[Keyphrase]]:
    columns = forms, keyphrases.score.round(2).tolist(), _offsets(keyphrases), reasons
    return keyphrases.by_document([Keyphrase(*values) for values in zip(*columns, strict=True)])


def _offsets(keyphrases: Keyphrases) -> list[list[Span]]:
    analysis, pairs = keyphrases.candidates.analysis, keyphrases.candidates.pairs
    passages, occurrences = analysis.passages, pairs.occurrences
    fields = [
        (n, text)
        for document in analysis.documents
        for n, text in enumerate((document.title, *document.texts))
    ]
    first_token, last_token = analysis.statements.extents(occurrences)

    @cache
    def offsets_of(field: int) -> OffsetMap:
        offsets = OffsetMap()
        clean(fields[field][1], zipf_frequencies(passages.language_code), offsets)
        return offsets

    def span(occurrence: int) -> Span:
        start, end = passages.start[first_token[occurrence]], passages.end[last_token[occurrence]]
        field = int(np.searchsorted(passages.field_start, start, "right")) - 1
        base = passages.field_start[field]
        return Span(fields[field][0], *offsets_of(field).origin(int(start - base), int(end - base)))

    first, count = pairs.first[keyphrases.rows].tolist(), pairs.count[keyphrases.rows].tolist()
    return [list(map(span, range(at, at + n))) for at, n in zip(first, count, strict=True)]


def ranker_reasons(keyphrases: Keyphrases, ranker: Ranker, domain: DomainModel) -> list[list[str]]:
    candidates, rows = keyphrases.candidates, keyphrases.rows
    evidence = features(candidates, domain, ranker.priors)
    document = candidates.pairs.document
    sizes = np.maximum(np.bincount(document), 1)
    typical = np.array([np.bincount(document, row) / sizes for row in evidence.values], np.float32)
    chosen, typical = evidence.values[:, rows], typical[:, keyphrases.document]

    def lost_without(group: str) -> Array:
        levelled = np.where((np.array(evidence.groups) == group)[:, None], typical, chosen)
        return ranker.log_odds(chosen, evidence.names) - ranker.log_odds(levelled, evidence.names)

    losses = np.array([lost_without(group) for group in _REASONS]).T
    wordings = list(_REASONS.values())
    reasons = []
    for row, loss in zip(rows, losses, strict=True):
        facts = {"count": candidates.pairs.count[row], "documents": candidates.overall[DOCUMENTS][row]}
        strongest = [group for group in np.argsort(-loss)[:_MOST_REASONS] if loss[group] > 0]
        given = [wordings[group].format(**facts) for group in strongest] or ["has no better rival"]
        reasons.append(["says what went wrong"] if candidates.is_statement[row] else given)
    return reasons
