"""The default ranking of a collection's domain terms."""

from dataclasses import replace
from functools import partial

import numpy as np

from ..core.arrays import Array, find, lookup
from ..core.counts import DOCUMENTS, CountTable
from ..corpus.corpus import Corpus, sampled
from ..corpus.passes import FIXED_POINT, fixed, gather
from ..corpus.statistics import Statistics
from ..corpus.surface_forms import Spellings, forms_of
from ..keyphrases.candidates import Candidates
from ..keyphrases.extractors import Extractor, RankerExtractor
from ..keyphrases.priors import KEYWORD, lifts, roles
from ..methods.keyness import keyness
from ..text.analysis import Analysis
from ..text.occurrences import SpanMark, span_sums
from ..text.tagger import Tag
from ..text.words import ZIPF_STEPS, Shape, Trait

_SAMPLE_WORDS = 5_000_000
_FEW_WORDS = 50_000  # In a smaller collection, a phrase that occurs once can be a term.
_MOST_KEYNESS = 2.5  # A word can be rarer still in the language at large only by being a name or a misprint.
_LEAST_CHANCE = 0.003

Findings = tuple[CountTable, Spellings]
"""Sums over documents, and the forms that the model lacks."""

_COUNT_DISCOUNT = 0.6
_NAME_WEIGHT, _KEYNESS_WEIGHT, _COHERENCE_WEIGHT = 3, 0.9, 0.3
_SINGLE_WORD_FLAW = 0.5  # Each word beyond two is a flaw of 1.
_TEMPERATURE = 4  # Keeps the scores far down the list from rounding to 0.
_DECIMALS = 4
_WORDING_ROLES = ("opening", "closing", "alone", KEYWORD)  # The others overlap these, or tell of one place.


def ranked_share(statistics: Statistics) -> float:
    """The share of a collection's documents that `ranked_terms` looks at."""
    return statistics.sample_share(_SAMPLE_WORDS)


def ranked_terms(
    ranker: RankerExtractor, extractor: Extractor, corpus: Corpus, top: int
) -> list[tuple[str, float]]:
    """Terms as `extractor` writes them, and their scores, best first. The best scores 1."""
    finder = ranker.finder
    read = partial(_read, ranker, extractor, ranked_share(finder.statistics))
    terms, spellings = gather(corpus, finder.analyser, read, _total)
    if ranker.settings.curation.thesaurus_only:
        terms = terms.where(find(finder.curator.preferred, terms.keys) >= 0)
    termhood = _termhood(terms)
    best = np.argsort(-termhood, kind="stable")[:top]
    forms = finder.curator.forms.over(ranker.terms.forms).over(forms_of(spellings)).at(terms.keys[best])
    scores = np.exp((termhood[best] - termhood[best[:1]]) / _TEMPERATURE)
    return list(zip(forms, scores.round(_DECIMALS).tolist(), strict=True))


def _termhood(terms: CountTable) -> Array:
    """A sum of logs: frequent, a likely keyphrase where it occurs, worded like a term, and no name."""
    chance, wording = (terms[name] / FIXED_POINT / terms[DOCUMENTS] for name in ("chance", "wording"))
    as_name = terms["as name"] / (terms["count"] + terms["told"])
    frequent = np.log(terms["count"] - _COUNT_DISCOUNT)
    return frequent + np.log(chance + _LEAST_CHANCE) + wording - _NAME_WEIGHT * as_name


def _read(ranker: RankerExtractor, extractor: Extractor, share: float, analysis: Analysis) -> Findings:
    analysis = sampled(analysis, share)
    keyphrases = ranker.keyphrases(analysis)
    candidates, pairs = keyphrases.candidates, keyphrases.candidates.pairs
    last = pairs.occurrences.start + pairs.occurrences.length - 1
    shape = analysis.passages.shape[last]
    told = shape <= Shape.MIXED
    columns = {
        DOCUMENTS: np.ones(len(pairs), np.int64),
        "count": pairs.count,
        "chance": fixed(keyphrases.scores),
        "wording": fixed(_wording(ranker, candidates)),
        "told": pairs.total(told),
        "as name": pairs.total(told & (shape != Shape.LOWER)) + pairs.total(analysis.tags[last] == Tag.NAME),
    }
    is_known = candidates.row >= 0
    kept = is_known | (pairs.count > 1) | (candidates.statistics.tokens < _FEW_WORDS)
    unknown = replace(keyphrases, rows=np.flatnonzero(kept & ~is_known))
    terms = CountTable.of(pairs.key[kept], {name: column[kept] for name, column in columns.items()})
    return terms, list(zip(unknown.key.tolist(), extractor.forms(unknown), strict=True))


def _total(parts: list[Findings]) -> Findings:
    return CountTable.total(terms for terms, _ in parts), [
        pair for _, spellings in parts for pair in spellings
    ]


def _wording(ranker: RankerExtractor, candidates: Candidates) -> Array:
    """Words that are special to the collection, coherent with its domain, and such as people pick."""
    passages, pairs = candidates.analysis.passages, candidates.pairs
    start, length = candidates.start, candidates.length
    special = _token_keyness(candidates).clip(0, _MOST_KEYNESS)
    coherence = np.log1p(lookup(ranker.terms.domain.coherence, candidates.row).clip(0))
    is_vague = span_sums(passages.of_words("traits") & Trait.VAGUE > 0, start, length) > 0
    flaws = np.abs(length - 2) * np.where(length == 1, _SINGLE_WORD_FLAW, 1) + is_vague
    flaws += pairs.occurrences.has(SpanMark.LINKED)[pairs.first]
    priors = {role: prior for role, prior in ranker.ranker.priors.items() if role in _WORDING_ROLES}
    picked = np.sum(lifts(priors, roles(candidates)), axis=0)
    of_ends = special[start] + special[start + length - 1]
    return _KEYNESS_WEIGHT * of_ends + _COHERENCE_WEIGHT * coherence + picked - flaws


def _token_keyness(candidates: Candidates) -> Array:
    statistics, analysis = candidates.statistics, candidates.analysis
    passages, words = analysis.passages, analysis.word_pairs
    count = np.ones(len(passages), np.int64)
    count[analysis.words.start] = np.maximum(statistics.words.at(words.key)["count"], words.count)[words.pair]
    return keyness(count / max(statistics.tokens, 1), passages.of_words("zipf") / ZIPF_STEPS)
