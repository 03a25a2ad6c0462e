"""The last step of a fit, which builds on the keyphrases that the model gives."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
import orjson

from ..coherence.document_coherence import NO_BELONGING, CoherenceSigns, DocumentCoherence
from ..core.arrays import Array, find, run_starts, split, stable_order
from ..corpus.corpus import Corpus, sampled_documents
from ..corpus.surface_forms import pick
from ..keyphrases.keyphrases import Keyphrases
from ..text.analysis import Analysis
from .growing import LEFT_OUT, LEVELS, TOP, grow
from .hints import NO_HINTS, Hints
from .pool import TermPool
from .sample import SubjectSample, forms_of, sample_share
from .subjects import Subjects
from .tree import NO_TREE, Tree

if TYPE_CHECKING:
    from ..model.model import Model

_SAMPLE_WORDS = 600_000


@dataclass(frozen=True)
class Topics:
    tree: Tree
    hints: Hints
    belonging: DocumentCoherence


NO_TOPICS = Topics(NO_TREE, NO_HINTS, NO_BELONGING)


def fit_topics(model: "Model", corpus: Corpus) -> Topics:
    statistics = model.learned.statistics
    share = sample_share(statistics, _SAMPLE_WORDS)
    parts = list(chain.from_iterable(corpus.gather(model.analyser, partial(_visit, model, share))))
    if not any(sample.documents for sample, _ in parts):
        return NO_TOPICS
    return Topics(
        *_grown(model, SubjectSample.total([sample for sample, _ in parts]), share),
        DocumentCoherence.fit(
            CoherenceSigns.total([evidence for _, evidence in parts]), len(statistics.words)
        ),
    )


def topic_fields(model: "Model", keyphrases: Keyphrases) -> dict[str, list[Any]]:
    """Fields by name, each with a value for every document of the batch."""
    concepts, learned = model.concepts, model.learned
    documents = len(keyphrases.candidates.analysis.documents)
    document, concept = _concepts_of(model, keyphrases)
    return {
        "concepts": split(pick(concepts.forms, concept), document, documents),
        "concept_paths": list(map(concepts.paths, split(concept.tolist(), document, documents))),
        "coherence": learned.topics.belonging.scores(CoherenceSigns.of(keyphrases, learned.domain))
        .round(2)
        .tolist(),
    }


def topic_parts(model: "Model") -> dict[str, bytes]:
    """What the search side reads of the model."""
    return {"concepts": orjson.dumps(model.concepts.to_json())}


def _visit(
    model: "Model", share: float, analyses: Iterable[Analysis]
) -> list[tuple[SubjectSample, CoherenceSigns]]:
    batches = (model.keyphrases(analysis, sampled_documents(analysis, share)) for analysis in analyses)
    return [
        (SubjectSample.of(model, batch), CoherenceSigns.of(batch, model.learned.domain).compact())
        for batch in batches
    ]


def _grown(model: "Model", sample: SubjectSample, share: float) -> tuple[Tree, Hints]:
    pool = TermPool.of(sample)
    parents = grow(pool)
    document, concept = _filed(pool, parents)
    is_top = parents[concept] == TOP
    hints = Hints.fit(pool, document[is_top], concept[is_top])

    kept = np.flatnonzero(parents != LEFT_OUT)
    forms = model.learned.forms.over(forms_of(sample.spellings)).over(model.curator.forms)
    documents = np.rint(np.bincount(concept, minlength=len(pool))[kept] / share).astype(np.int64)
    return Tree(pool.keys[kept], find(kept, parents[kept]), forms.at(pool.keys[kept]), documents), hints


def _filed(pool: TermPool, parents: Array) -> tuple[Array, Array]:
    """Each sampled document, in order, with each of its subjects and their ancestors."""
    document, term = pool.subjects
    pairs = []
    for _ in range(LEVELS):
        pairs.append(document * len(pool) + term)
        document, term = document[parents[term] >= 0], parents[term][parents[term] >= 0]
    ordered = np.sort(np.concatenate(pairs))
    return np.divmod(ordered[run_starts(ordered)], max(len(pool), 1))


def _concepts_of(model: "Model", keyphrases: Keyphrases) -> tuple[Array, Array]:
    """Documents and their concepts, best first. The best that one mentions counts, subject or not."""
    subjects, pairs, known = Subjects.of(keyphrases), keyphrases.candidates.pairs, model.concepts.keys
    concept = find(known, pairs.occurrences.keys)[pairs.term]
    rows = subjects.ranked[concept[subjects.ranked] >= 0]
    kept = subjects.marked[rows]
    kept[run_starts(pairs.document[rows])] = True
    document, concept = pairs.document[rows[kept]], concept[rows[kept]]

    strays = subjects.ranked[find(document, pairs.document[subjects.ranked]) < 0]
    if not len(strays):
        return document, concept
    stray, guess = model.learned.topics.hints.guesses(pairs.document[strays], pairs.key[strays])
    guess = find(known, model.curator.resolved(guess))
    document, concept = np.append(document, stray[guess >= 0]), np.append(concept, guess[guess >= 0])
    order = stable_order(document)
    return document[order], concept[order]
