"""Adapts the ranker to the keywords that some of the user's own documents have, and to their corrections."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from ...errors import InputError
from ..core.arrays import Array
from ..corpus.corpus import Corpus, batches
from ..corpus.domain_model import DomainModel
from ..corpus.judged import JudgedDocument
from ..text.analysis import Analysis
from .candidates import CandidateFinder, Candidates
from .learning import TrainingSet, learn_priors, picked_candidates, trained_network
from .priors import KEYWORD, KNOWN_PHRASE, Priors, prior_feature
from .ranker import Ranker

_MOST_DOCUMENTS = 3000
_MOST_CANDIDATES = 600_000
_LEAST_DOCUMENTS = 5
_FOLDS = 10
_LEAST_STEPS, _MOST_STEPS = 20, 600
_CORRECTED_FOR_A_STEP = 2
_KEYWORDS_RATE, _CORRECTIONS_RATE = 0.001, 0.003


def adapted_ranker(
    ranker: Ranker,
    finder: CandidateFinder,
    domain: DomainModel,
    corpus: Corpus,
    field: str | None,
    corrected: Sequence[JudgedDocument],
) -> Ranker:
    """`field` is the one with the keywords, if any. Too few corrections leave the ranker as it is."""
    analyse = finder.analyser.analyse
    parts = [keyword_examples(finder, domain, analyse([]), {})]
    parts += _affordable(_correction_examples(ranker, finder, domain, corrected))
    if field:
        judged = {one.document.id for one in corrected}
        sample = (one for one in corpus.sample(_MOST_DOCUMENTS, keyworded=True) if one.id not in judged)
        parts += _affordable(
            keyword_examples(finder, domain, analyse(batch), ranker.priors) for batch in batches(sample)
        )
    examples = TrainingSet.joined(parts)
    documents = len(examples.size)
    if documents < _LEAST_DOCUMENTS:
        if not field:
            return ranker
        raise InputError(
            f"Only {documents} documents have a keyword in '{field}' that is also a "
            f"phrase of their text, and learning needs {_LEAST_DOCUMENTS}. "
            "Name another field, or use --learn-from none."
        )
    # Few examples get few steps, which keeps the ranker near what it knew.
    steps = min(_MOST_STEPS, _LEAST_STEPS + documents if field else documents // _CORRECTED_FOR_A_STEP)
    priors, examples = learn_priors(ranker, replace(examples, fold=np.arange(documents) % _FOLDS), (KEYWORD,))
    network = ranker.network_for(examples.names)
    if field:
        # The user's keywords start out trusted as those that the ranker was shipped with are.
        own, shipped = (examples.names.index(prior_feature(role)) for role in (KEYWORD, KNOWN_PHRASE))
        network.first[own] = network.first[shipped]
    network = trained_network(network, examples, steps, _KEYWORDS_RATE if field else _CORRECTIONS_RATE)
    return Ranker(examples.names, network, priors)


def keyword_examples(
    finder: CandidateFinder, domain: DomainModel, analysis: Analysis, priors: Priors
) -> TrainingSet:
    candidates = finder.find(analysis)
    return TrainingSet.of(candidates, domain, priors, _keywords_among(candidates, finder))


def _correction_examples(
    ranker: Ranker, finder: CandidateFinder, domain: DomainModel, corrected: Sequence[JudgedDocument]
) -> Iterator[TrainingSet]:
    """An editor's silence on a phrase teaches nothing: its target is the ranker's own score."""
    remaining = iter(corrected)
    for batch in batches(one.document for one in corrected):
        verdicts = [one.of("keyphrases") for one in islice(remaining, len(batch))]
        candidates = finder.find(finder.analyser.analyse(batch))
        added, rejected = (
            _among(
                candidates, finder, [[one.value for one in own if one.is_added is side] for own in verdicts]
            )
            for side in (True, False)
        )
        document, keywords = candidates.pairs.document, _keywords_among(candidates, finder)
        has_keywords, teaches = (
            (np.bincount(document, marks) > 0)[document] for marks in (keywords, added | rejected | keywords)
        )
        silent = np.where(has_keywords, keywords, ranker.scores(candidates, domain))
        yield TrainingSet.of(
            candidates, domain, ranker.priors, np.where(added | rejected, added, silent) * teaches
        )


def _affordable(parts: Iterable[TrainingSet]) -> Iterator[TrainingSet]:
    candidates = 0
    for part in parts:
        yield part
        if (candidates := candidates + len(part.picked)) > _MOST_CANDIDATES:
            return


def _keywords_among(candidates: Candidates, finder: CandidateFinder) -> Array:
    """Keywords are often stored as one string, with commas or semicolons between them."""
    documents = candidates.analysis.documents
    return _among(candidates, finder, [re.split(r"[,;|\n]", ";".join(one.keywords)) for one in documents])


def _among(candidates: Candidates, finder: CandidateFinder, phrases: Sequence[Sequence[str]]) -> Array:
    """Marks the candidates that are among these phrases of each document."""
    keys = finder.keys([phrase for listed in phrases for phrase in listed])
    document = np.repeat(np.arange(len(phrases)), np.array([len(listed) for listed in phrases], int))
    return picked_candidates(candidates, document, keys)
