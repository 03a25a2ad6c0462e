"""The last step of a fit, which builds on the keyphrases that the model gives."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
import orjson

from ..arrays import Array, find, run_starts, split
from ..corpus import Corpus, sampled_documents
from ..phrases.keyphrases import Keyphrases
from ..phrases.labels import pick
from ..text.analysis import Analysis
from .belonging import NO_BELONGING, Belonging, Evidence
from .growing import LEFT_OUT, LEVELS, grow
from .pool import Pool
from .sample import Sample, labels_of
from .subjects import Subjects
from .tree import NO_TREE, Tree

if TYPE_CHECKING:
    from ..model import Model

_SAMPLE_WORDS = 800_000
_SAMPLE_DOCUMENTS = 12_000


@dataclass(frozen=True)
class Topics:
    tree: Tree
    belonging: Belonging


NO_TOPICS = Topics(NO_TREE, NO_BELONGING)


def fit_topics(model: "Model", corpus: Corpus, previous: "Model | None") -> Topics:
    statistics = model.learned.statistics
    share = min(1, _SAMPLE_WORDS / max(statistics.tokens, 1), _SAMPLE_DOCUMENTS / max(model.documents, 1))
    parts = list(chain.from_iterable(corpus.gather(model.analyser, partial(_visit, model, share))))
    if not any(sample.documents for sample, _ in parts):
        return NO_TOPICS
    return Topics(
        _tree(model, Sample.total([sample for sample, _ in parts]), share),
        Belonging.fit(Evidence.total([evidence for _, evidence in parts]), len(statistics.words)),
    )


def topic_fields(model: "Model", keyphrases: Keyphrases) -> dict[str, list[Any]]:
    """Fields by name, each with a value for every document of the batch."""
    concepts, learned = model.concepts, model.learned
    documents = len(keyphrases.candidates.analysis.documents)
    document, concept = _concepts_of(keyphrases, concepts.keys)
    return {
        "concepts": split(pick(concepts.labels, concept), document, documents),
        "concept_paths": list(map(concepts.paths, split(concept.tolist(), document, documents))),
        "coherence": learned.topics.belonging.scores(Evidence.of(keyphrases, learned.domain))
        .round(2)
        .tolist(),
    }


def topic_parts(model: "Model") -> dict[str, bytes]:
    """What the search side reads of the model."""
    return {"concepts": orjson.dumps(model.concepts.to_json())}


def _visit(model: "Model", share: float, analyses: Iterable[Analysis]) -> list[tuple[Sample, Evidence]]:
    batches = (model.keyphrases(analysis, sampled_documents(analysis, share)) for analysis in analyses)
    return [
        (Sample.of(model, batch), Evidence.of(batch, model.learned.domain).compact()) for batch in batches
    ]


def _tree(model: "Model", sample: Sample, share: float) -> Tree:
    pool = Pool.of(sample)
    parents = grow(pool)
    kept = np.flatnonzero(parents != LEFT_OUT)
    labels = (
        model.learned.labels.over(labels_of(sample.spellings)).over(model.curator.labels).at(pool.keys[kept])
    )
    documents = np.rint(_documents_under(pool, parents)[kept] / share).astype(np.int64)
    return Tree(pool.keys[kept], find(kept, parents[kept]), labels, documents)


def _documents_under(pool: Pool, parents: Array) -> Array:
    document, term = pool.subjects
    pairs = []
    for _ in range(LEVELS):
        pairs.append(term * pool.documents + document)
        document, term = document[parents[term] >= 0], parents[term][parents[term] >= 0]
    distinct = np.sort(np.concatenate(pairs))
    return np.bincount(distinct[run_starts(distinct)] // max(pool.documents, 1), minlength=len(pool))


def _concepts_of(keyphrases: Keyphrases, keys: Array) -> tuple[Array, Array]:
    """Documents and their concepts, best first. The best that one mentions counts, subject or not."""
    subjects, pairs = Subjects.of(keyphrases), keyphrases.candidates.pairs
    concept = find(keys, pairs.occurrences.keys)[pairs.term]
    rows = subjects.ranked[concept[subjects.ranked] >= 0]
    kept = subjects.marked[rows]
    kept[run_starts(pairs.document[rows])] = True
    return pairs.document[rows[kept]], concept[rows[kept]]
