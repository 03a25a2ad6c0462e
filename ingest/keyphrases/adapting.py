"""Adapts the ranker to the keywords that some of the user's own documents have."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ...errors import InputError
from ..core.arrays import find, lookup
from ..corpus.corpus import Corpus, batches
from ..corpus.curator import phrase_keys
from ..text.analysis import Analysis
from .learning import TrainingSet, picked_candidates, with_priors
from .priors import Priors
from .ranker import Ranker

if TYPE_CHECKING:
    from ..model.model import Model

_MOST_DOCUMENTS = 3000
_MOST_CANDIDATES = 600_000
_LEAST_DOCUMENTS = 5
_FOLDS = 10
_MOST_STEPS = 600


def adapted_ranker(model: "Model", corpus: Corpus) -> Ranker:
    ranker, parts = model.learned.ranker, [keyword_examples(model, model.analyser.analyse([]), {})]
    for batch in batches(corpus.sample(_MOST_DOCUMENTS, keyworded=True)):
        parts.append(keyword_examples(model, model.analyser.analyse(batch), ranker.priors))
        if sum(len(part.picked) for part in parts) > _MOST_CANDIDATES:
            break
    examples = TrainingSet.joined(parts)
    documents = len(examples.size)
    if documents < _LEAST_DOCUMENTS:
        raise InputError(
            f"Only {documents} documents have a keyword in '{model.settings.learn_from}' that is also a "
            f"phrase of their text, and learning needs {_LEAST_DOCUMENTS}. "
            "Name another field, or use --learn-from none."
        )
    # Few examples get few steps, which keeps the ranker near what it knew.
    steps = min(_MOST_STEPS, 20 + documents)
    return with_priors(
        ranker, replace(examples, fold=np.arange(documents) % _FOLDS), ("phrase",), steps, 0.003
    )


def keyword_examples(model: "Model", analysis: Analysis, priors: Priors) -> TrainingSet:
    """Keywords are often stored as one string, with commas or semicolons between them."""
    keywords = [re.split(r"[,;|\n]", ";".join(document.keywords)) for document in analysis.documents]
    keys, _ = phrase_keys([keyword for listed in keywords for keyword in listed], model.analyser)
    rows = find(model.learned.acronyms.keys, keys)
    keys = model.curator.resolved(np.where(rows >= 0, lookup(model.learned.acronyms.targets, rows), keys))
    document = np.repeat(np.arange(len(keywords)), np.array([len(listed) for listed in keywords], int))
    candidates = model.candidates(analysis)
    return TrainingSet.of(
        candidates, model.learned.domain, priors, picked_candidates(candidates, document, keys)
    )
