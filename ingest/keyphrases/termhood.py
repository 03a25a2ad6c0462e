"""Each document's keyphrases by a published method."""

from dataclasses import dataclass, replace

import numpy as np

from ...mappings.settings import Settings
from ..core.arrays import Array, find, lookup, places, ranges, stable_order
from ..core.counts import COUNT_TABLE, DOCUMENTS, CountTable
from ..core.layout import record
from ..corpus import spans
from ..corpus.curator import Curator
from ..corpus.surface_forms import SURFACE_FORMS, SurfaceForms
from ..corpus.term_table import TermTable
from ..methods.evidence import Mentions
from ..methods.parameters import Parameters
from ..methods.registry import KEYPHRASES, load
from ..text.analysis import Analysis
from ..text.occurrences import SpanMark
from ..text.tagger import Tag
from .candidates import Candidates
from .keyphrases import Keyphrases
from .selection import allowed_best_first


@dataclass(frozen=True)
class Termhood:
    """What a method learned of the collection's terms. One that it never saw twice scores 0."""

    terms: CountTable
    """Their `documents`, and a score by each function of `Method.termhood`."""
    forms: SurfaceForms
    """Of the terms in several documents that the model has no form for."""


TERMHOOD = record(Termhood, terms=("terms", COUNT_TABLE), forms=("forms", SURFACE_FORMS))


def fit_termhood(table: TermTable, settings: Settings) -> Termhood:
    parameters, passes = Parameters.of(settings.parameters), table.passes
    columns = {DOCUMENTS: table.holders.astype(np.int32)}
    for function in KEYPHRASES[settings.keyphrases].termhood:
        columns[function] = load(function)(table, parameters).astype(np.float32)
    shared = table.keys[table.holders > 1]
    if parameters.plus_words:
        shared = np.concatenate([shared, passes.statistics.words.keys])
    unlabelled = shared[find(passes.known.keys, shared) < 0]
    forms = passes.forms(lambda analysis: with_every_match(analysis, settings).phrases, unlabelled)
    return Termhood(CountTable(table.keys, columns), forms)


def with_every_match(analysis: Analysis, settings: Settings) -> Analysis:
    """The batch with the papers' candidates, none of which has to stand alone anywhere."""
    phrases = spans.noun_phrases(analysis)
    if _adds_words(settings):
        phrases = spans.plus_words(analysis, phrases)
    return replace(analysis, phrases=replace(phrases, marks=phrases.marks | SpanMark.WHOLE))


def choose(candidates: Candidates, termhood: Termhood, settings: Settings, curator: Curator) -> Keyphrases:
    """The method ranks the candidates that the user's curation allows. Then the thesaurus is preferred."""
    method, document = KEYPHRASES[settings.keyphrases], candidates.pairs.document
    last_tag = candidates.analysis.tags[candidates.start + candidates.length - 1]
    is_modifier = (candidates.length == 1) & (last_tag > Tag.NAME) & _adds_words(settings)
    allowed = allowed_best_first(candidates, 1.0 - is_modifier, settings, curator)
    mentions = _mentions(candidates, allowed, termhood, method.termhood)
    ranked, allowed_scores = load(method.function)(mentions, Parameters.of(settings.parameters))

    scores, standing = np.zeros(len(candidates)), np.zeros(len(candidates))
    scores[allowed] = allowed_scores
    standing[allowed[ranked]] = 1 / (1 + places(mentions.document[ranked]))
    rows = allowed_best_first(candidates, standing, settings, curator)
    rows = rows[places(document[rows]) < settings.top]
    if _adds_words(settings) and not settings.curation.thesaurus_only:
        rows = _followed_by_words(candidates, rows, scores)
    return Keyphrases(candidates, scores, rows)


def reasons(keyphrases: Keyphrases, termhood: Termhood, settings: Settings) -> list[list[str]]:
    """The figures that went into each score."""
    functions = KEYPHRASES[settings.keyphrases].termhood
    mentions = _mentions(keyphrases.candidates, keyphrases.rows, termhood, functions)
    columns = [
        [f"occurs {count} times" for count in mentions.count],
        [f"is in {share:.2%} of the documents" for share in mentions.df],
    ]
    for function, values in zip(functions, mentions.termhood, strict=True):
        name = function.partition(".")[0].replace("_", "-")
        columns.append([f"has a {name} score of {value:.2f}" for value in values])
    if not functions:
        columns.append([f"first comes {share:.0%} into the text" for share in mentions.first])
    return [list(facts) for facts in zip(*columns, strict=True)]


def _adds_words(settings: Settings) -> bool:
    return "plus-words" in KEYPHRASES[settings.keyphrases].parameters and bool(
        settings.parameters.get("plus-words")
    )


def _mentions(
    candidates: Candidates, rows: Array, termhood: Termhood, functions: tuple[str, ...]
) -> Mentions:
    pairs, analysis = candidates.pairs, candidates.analysis
    document, row = pairs.document[rows], find(termhood.terms.keys, pairs.occurrences.keys)[pairs.term[rows]]
    before = spans.words_before(analysis)
    bounds = before[analysis.passages.document_start]
    return Mentions(
        document,
        pairs.count[rows],
        (before[candidates.start[rows]] - bounds[document]) / np.diff(bounds)[document],
        lookup(termhood.terms[DOCUMENTS], row, 1) / max(candidates.statistics.documents, 1),
        tuple(lookup(termhood.terms[function], row).astype(float) for function in functions),
    )


def _followed_by_words(candidates: Candidates, rows: Array, scores: Array) -> Array:
    """1+NP: after each phrase come those of its words that are not listed yet. They take its score."""
    occurrences = candidates.pairs.occurrences
    word_at = np.full(len(candidates.analysis.passages), -1)
    word_at[occurrences.start[occurrences.length == 1]] = candidates.pairs.pair[occurrences.length == 1]
    lengths = candidates.length[rows]
    listed = np.concatenate([rows, word_at[ranges(candidates.start[rows], lengths)]])
    phrase = np.concatenate([np.arange(len(rows)), np.repeat(np.arange(len(rows)), lengths)])
    order = stable_order(phrase)
    order = order[listed[order] >= 0]
    order = order[np.sort(np.unique(listed[order], return_index=True)[1])]
    scores[listed[order]] = scores[rows[phrase[order]]]
    return listed[order]
