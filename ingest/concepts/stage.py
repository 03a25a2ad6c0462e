"""The stage that grows the concept tree, and fills `about.concepts` and `about.concept_paths`."""

from dataclasses import dataclass

import numpy as np
import orjson

from ...mappings import parts
from ...mappings.settings import Settings
from ..core.arrays import Array, find, run_starts, split, stable_order
from ..core.layout import record
from ..corpus.curator import Curator
from ..corpus.surface_forms import forms_of, pick
from ..keyphrases.extractors import RankerExtractor
from ..keyphrases.keyphrases import Keyphrases
from ..stages.foundation import CollectionTerms
from ..stages.stage import Batch, Columns, Fitting, SharedPass, Stage
from ..text.analysis import Analyser
from .growing import LEFT_OUT, LEVELS, TOP, grow
from .hints import HINTS, NO_HINTS, Hints
from .pool import TermPool
from .sample import SubjectSample
from .subjects import Subjects
from .tree import NO_TREE, TREE, Concepts, Tree


@dataclass(frozen=True)
class LearnedConcepts:
    tree: Tree
    hints: Hints


@dataclass(frozen=True)
class ConceptAssigner:
    concepts: Concepts
    hints: Hints
    curator: Curator

    def assign(self, keyphrases: Keyphrases) -> tuple[Array, Array]:
        """Documents and their concepts, best first. The best that one mentions counts, subject or not."""
        subjects, pairs, known = Subjects.of(keyphrases), keyphrases.candidates.pairs, self.concepts.keys
        concept = find(known, pairs.occurrences.keys)[pairs.term]
        rows = subjects.ranked[concept[subjects.ranked] >= 0]
        kept = subjects.marked[rows]
        kept[run_starts(pairs.document[rows])] = True
        document, concept = pairs.document[rows[kept]], concept[rows[kept]]

        strays = subjects.ranked[find(document, pairs.document[subjects.ranked]) < 0]
        if not len(strays):
            return document, concept
        stray, guess = self.hints.guesses(pairs.document[strays], pairs.key[strays])
        guess = find(known, self.curator.resolved(guess))
        document, concept = np.append(document, stray[guess >= 0]), np.append(concept, guess[guess >= 0])
        order = stable_order(document)
        return document[order], concept[order]


@dataclass(frozen=True, eq=False)
class ConceptStage(Stage[LearnedConcepts, ConceptAssigner]):
    name, part = "concepts", parts.CONCEPT_TREE
    layout = record(LearnedConcepts, tree=("tree", TREE), hints=("hints", HINTS))
    fields = ("concepts", "concept_paths")

    settings: Settings
    analyser: Analyser
    curator: Curator
    terms: CollectionTerms
    ranker: RankerExtractor

    def shared_pass(
        self, fitting: Fitting, previous: LearnedConcepts | None
    ) -> SharedPass[SubjectSample, LearnedConcepts]:
        return SharedPass(self._read, SubjectSample.total, self._grown)

    def product(self, learned: LearnedConcepts) -> ConceptAssigner:
        concepts = Concepts(learned.tree, self.settings.curation, self.curator, self.analyser)
        return ConceptAssigner(concepts, learned.hints, self.curator)

    def exports(self, product: ConceptAssigner) -> dict[str, bytes]:
        return {parts.CONCEPTS: orjson.dumps(product.concepts.to_json())}

    def fill(self, product: ConceptAssigner, batch: Batch) -> Columns:
        concepts, documents = product.concepts, len(batch.analysis.documents)
        document, concept = product.assign(self.ranker.of(batch))
        return {
            "concepts": split(pick(concepts.forms, concept), document, documents),
            "concept_paths": list(map(concepts.paths, split(concept.tolist(), document, documents))),
        }

    def _read(self, batch: Batch) -> SubjectSample:
        return SubjectSample.of(self.ranker, self.ranker.of_sample(batch))

    def _grown(self, sample: SubjectSample) -> LearnedConcepts:
        if not sample.documents:
            return LearnedConcepts(NO_TREE, NO_HINTS)
        pool = TermPool.of(sample)
        parents = grow(pool)
        document, concept = _filed(pool, parents)
        is_top = parents[concept] == TOP
        hints = Hints.fit(pool, document[is_top], concept[is_top])

        kept = np.flatnonzero(parents != LEFT_OUT)
        forms = self.terms.forms.over(forms_of(sample.spellings)).over(self.curator.forms)
        sampled = np.bincount(concept, minlength=len(pool))[kept]
        documents = np.rint(sampled / self.ranker.sample_share).astype(np.int64)
        tree = Tree(pool.keys[kept], find(kept, parents[kept]), forms.at(pool.keys[kept]), documents)
        return LearnedConcepts(tree, hints)


def _filed(pool: TermPool, parents: Array) -> tuple[Array, Array]:
    """Each sampled document, in order, with each of its subjects and their ancestors."""
    document, term = pool.subjects
    pairs = []
    for _ in range(LEVELS):
        pairs.append(document * len(pool) + term)
        document, term = document[parents[term] >= 0], parents[term][parents[term] >= 0]
    ordered = np.sort(np.concatenate(pairs))
    return np.divmod(ordered[run_starts(ordered)], max(len(pool), 1))
