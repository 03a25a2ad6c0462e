"""Adapts the ranker to the keywords that some of the user's own documents have."""

import re
from dataclasses import replace

import numpy as np

from ...errors import InputError
from ..corpus.corpus import Corpus, batches
from ..corpus.domain_model import DomainModel
from ..text.analysis import Analysis
from .candidates import CandidateFinder
from .learning import TrainingSet, learn_priors, picked_candidates, trained_network
from .priors import KEYWORD, Priors
from .ranker import Ranker

_MOST_DOCUMENTS = 3000
_MOST_CANDIDATES = 600_000
_LEAST_DOCUMENTS = 5
_FOLDS = 10
_LEAST_STEPS, _MOST_STEPS = 20, 600
_RATE = 0.003


def adapted_ranker(
    ranker: Ranker, finder: CandidateFinder, domain: DomainModel, corpus: Corpus, field: str
) -> Ranker:
    """`field` is the one that the keywords came from."""
    analyse = finder.analyser.analyse
    parts = [keyword_examples(finder, domain, analyse([]), {})]
    for batch in batches(corpus.sample(_MOST_DOCUMENTS, keyworded=True)):
        parts.append(keyword_examples(finder, domain, analyse(batch), ranker.priors))
        if sum(len(part.picked) for part in parts) > _MOST_CANDIDATES:
            break
    examples = TrainingSet.joined(parts)
    documents = len(examples.size)
    if documents < _LEAST_DOCUMENTS:
        raise InputError(
            f"Only {documents} documents have a keyword in '{field}' that is also a "
            f"phrase of their text, and learning needs {_LEAST_DOCUMENTS}. "
            "Name another field, or use --learn-from none."
        )
    # Few examples get few steps, which keeps the ranker near what it knew.
    steps = min(_MOST_STEPS, _LEAST_STEPS + documents)
    priors, examples = learn_priors(ranker, replace(examples, fold=np.arange(documents) % _FOLDS), (KEYWORD,))
    network = trained_network(ranker.network_for(examples.names), examples, steps, _RATE)
    return Ranker(examples.names, network, priors)


def keyword_examples(
    finder: CandidateFinder, domain: DomainModel, analysis: Analysis, priors: Priors
) -> TrainingSet:
    """Keywords are often stored as one string, with commas or semicolons between them."""
    keywords = [re.split(r"[,;|\n]", ";".join(document.keywords)) for document in analysis.documents]
    keys = finder.keys([keyword for listed in keywords for keyword in listed])
    document = np.repeat(np.arange(len(keywords)), np.array([len(listed) for listed in keywords], int))
    candidates = finder.find(analysis)
    return TrainingSet.of(candidates, domain, priors, picked_candidates(candidates, document, keys))
