"""The stage that grows the concept tree, and fills `about.concepts`, `concept_paths` and `concept_ids`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import orjson

from ...mappings import parts
from ...mappings.settings import Curation, Settings
from ..core.arrays import split
from ..core.layout import optional, record
from ..corpus.corpus import sampled
from ..corpus.curator import Curator
from ..corpus.statistics import Statistics
from ..corpus.surface_forms import pick
from ..encoder.encoder import Encoder
from ..keyphrases.extractors import RankerExtractor
from ..meaning.features import TextFeatures, batch_features
from ..meaning.vectors import BYTE_ROWS, ByteRows
from ..stages.foundation import CollectionTerms
from ..stages.stage import Batch, Columns, Fitting, SharedPass, Stage
from ..text.analysis import Analyser, Analysis
from .across_languages import rekeyed
from .added_names import AddedNames
from .assigning import ConceptAssigner
from .curated import CuratedTree
from .described import DescribedConcepts, landmarks_of
from .fitting import TreeBuilder
from .former_ids import CURATION, with_former_ids
from .groups import probes
from .growing import grow
from .hints import HINTS, NO_HINTS, Hints
from .outline import PlacedSample
from .refitting import EarlierTree, Pins
from .regions import REGIONS, Filer, Regions
from .sample import SubjectSample
from .subjects import TermMentions
from .tree import NO_TREE, TREE, Tree

_MOST_DOCUMENTS = 8000  # That the tree is grown from. More take longer, and give no better subjects.


@dataclass(frozen=True)
class LearnedConcepts:
    tree: Tree = NO_TREE
    regions: Regions | None = None
    hints: Hints = NO_HINTS
    ids_under: Curation | None = None
    """Of a tree from release 0.1.0: the curation that its ids depended on."""
    landmarks: ByteRows | None = None


@dataclass(frozen=True, eq=False)
class ConceptStage(Stage[LearnedConcepts, ConceptAssigner]):
    name, part = "concepts", parts.CONCEPT_TREE
    layout = record(
        LearnedConcepts,
        tree=("tree", TREE),
        regions=("regions", optional(REGIONS)),
        hints=("hints", HINTS),
        ids_under=("ids-under", optional(CURATION)),
        landmarks=("landmarks", optional(BYTE_ROWS)),
    )
    fields = ("concepts", "concept_paths", "concept_ids")

    settings: Settings
    analyser: Analyser
    statistics: Statistics
    curator: Curator
    terms: CollectionTerms
    ranker: RankerExtractor
    encoder: Encoder | None

    def shared_pass(
        self, fitting: Fitting, previous: LearnedConcepts | None
    ) -> SharedPass[SubjectSample, LearnedConcepts]:
        if self.encoder:
            self._encode_sample(fitting)
        return SharedPass(
            self._read,
            SubjectSample.total,
            partial(self._grown, previous or LearnedConcepts(), fitting.keeps_subjects),
        )

    def spans_languages(self) -> bool:
        """The main language's documents then grow and name the tree, and the encoder files all in it."""
        return bool(self.encoder and self.encoder.joins_languages)

    def product(self, learned: LearnedConcepts) -> ConceptAssigner:
        tree = self._curated(learned)
        filer = Filer(learned.tree, learned.regions, tree.name_keys) if learned.regions else None
        described = None
        if learned.regions and learned.landmarks:
            space = learned.regions.space
            described = DescribedConcepts(tree, space, learned.landmarks, self.analyser, self.statistics)
        names = AddedNames(tree.added_keys, self.analyser) if tree.added_keys else None
        return ConceptAssigner(tree, filer, learned.hints, self.curator, described, names)

    def exports(self, product: ConceptAssigner) -> dict[str, bytes]:
        return {parts.CONCEPTS: orjson.dumps(product.tree.to_json())}

    def fill(self, product: ConceptAssigner, batch: Batch) -> Columns:
        mentions, documents = self._mentions(batch), len(batch.analysis.documents)
        if product.added_names:
            mentions = product.added_names.added_to(mentions, self.ranker.of(batch).candidates)
        if product.filer:
            features = batch_features(batch, self.statistics, product.filer.regions.space.encoder)
            document, concept = product.by_meaning(product.filer, features, mentions)
        else:
            document, concept = product.by_name(mentions)
        tree, concepts = product.tree, split(concept.tolist(), document, documents)
        return {
            "concepts": split(pick(tree.forms, concept), document, documents),
            "concept_paths": list(map(tree.paths, concepts)),
            # A tree from release 0.1.0 goes on writing just what its documents already have.
            "concept_ids": [None] * documents if tree.is_from_words else list(map(tree.ids, concepts)),
        }

    def early_work(self) -> Sequence[Callable[[Batch], object]]:
        return [self._mentions, partial(batch_features, statistics=self.statistics)]

    def _mentions(self, batch: Batch) -> TermMentions:
        return batch.precompute("mentions", lambda: TermMentions.of(self.ranker.of(batch)))

    def _curated(self, learned: LearnedConcepts) -> CuratedTree:
        is_from_words = not learned.regions and len(learned.tree) > 0
        return CuratedTree(
            self._tree(learned),
            self.settings,
            self.ranker.finder,
            (self.encoder and self.encoder.main_language) or self.analyser.code,
            is_from_words=is_from_words,
        )

    def _tree(self, learned: LearnedConcepts) -> Tree:
        tree, curation = learned.tree, learned.ids_under
        if self.encoder and self.encoder.main_language not in ("", self.analyser.code):
            return rekeyed(tree, self.encoder.main_language, self.settings.curation, self.analyser)
        return with_former_ids(tree, curation, self.analyser) if curation else tree

    def _encode_sample(self, fitting: Fitting) -> None:
        """In a pass of its own, which can show how far it is. Later passes find the vectors in the cache."""

        def encode(analysis: Analysis) -> int:
            TextFeatures.of(sampled(analysis, self.ranker.sample_share), self.statistics, self.encoder)
            return len(analysis.documents)

        fitting.progress.start("Encoding", self.statistics.documents)
        for documents in fitting.corpus.each(self.analyser, encode):
            fitting.progress.advance(documents)
        fitting.progress.start("Fitting")

    def _read(self, batch: Batch) -> SubjectSample:
        features = batch_features(batch.sample(self.ranker.sample_share), self.statistics, self.encoder)
        return SubjectSample.of(self.ranker, self.ranker.of_sample(batch), features)

    def _earlier(self, previous: LearnedConcepts, pins: Pins, placed: PlacedSample) -> EarlierTree | None:
        """A tree of release 0.1.0 is kept only for an editor's sake."""
        if filer := self.product(previous).filer:
            return EarlierTree.of(filer, placed)
        if not pins.kept:
            return None
        # There a blocked concept's children moved up, and that is the tree that was edited.
        tree = self._tree(previous)
        is_shown = ~self.curator.is_blocked(tree.keys) | np.isin(tree.ids, list(pins.kept))
        tree = replace(tree, parents=tree.ancestor(tree.parents, is_shown))
        return EarlierTree.from_words(
            tree, self.curator.resolved(tree.keys), self.statistics.documents, placed
        )

    def _grown(
        self, previous: LearnedConcepts, keeps_subjects: bool, sample: SubjectSample
    ) -> LearnedConcepts:
        if not len(sample):
            return LearnedConcepts()
        share = self.ranker.sample_share * min(_MOST_DOCUMENTS / len(sample), 1)
        sample = sample.first(_MOST_DOCUMENTS)
        pins = Pins(*self._curated(previous).pinned())
        if previous.regions and (encoder := previous.regions.space.encoder) != self.encoder:
            is_borrowed = encoder is not None and encoder.main_language not in ("", self.analyser.code)
            if is_borrowed or not pins.kept:
                previous, pins = LearnedConcepts(self._tree(previous)), Pins()
        elif previous.regions and previous.regions.sample == sample.checksum:
            return previous
        placed, documents = (
            PlacedSample(sample, self.terms.forms, self.analyser, self.curator),
            self.statistics.documents,
        )
        earlier = self._earlier(previous, pins, placed)
        if earlier and (
            pins.kept or earlier.still_fits(documents) or (keeps_subjects and earlier.can_extend(documents))
        ):
            tops, documents = earlier.kept(pins, makes_room=keeps_subjects), earlier.grown_from
            if pins.kept and not any(len(top.members) for top in tops):
                return previous
        else:
            tops = grow(placed, probes(placed))
            if earlier:
                earlier.hand_on_ids(tops)
        if not tops:
            return LearnedConcepts()
        builder = TreeBuilder(placed, share, documents, self.terms.acronyms, self.terms.forms)
        # Concepts are grown under the names that aliases give them.
        named = replace(self._tree(previous), keys=self.curator.resolved(previous.tree.keys))
        return LearnedConcepts(
            *builder.build(tops, named), landmarks=landmarks_of(placed.space, sample.features)
        )
