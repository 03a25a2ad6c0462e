"""The stage that learns from corrected concepts: each such document is a precedent for those like it."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...mappings import parts
from ...mappings.corrections import Correction
from ..concepts.assigning import MOST_CONCEPTS, ConceptAssigner
from ..concepts.regions import Regions
from ..core.arrays import Array
from ..core.layout import ARRAY, JSON, optional, record
from ..corpus.corpus import batches
from ..corpus.statistics import Statistics
from ..keyphrases.extractors import RankerExtractor
from ..meaning.features import batch_features
from ..stages.stage import Batch, Columns, Fitting, Stage
from ..text.analysis import Analyser
from .values import ConceptValues, KeyphraseValues

# A stranger is far from every subject, and would otherwise follow any precedent at all.
_LEAST_SIMILARITY = 0.5
# A lone precedent is as often an exception among its neighbours. The more there are, the more must agree.
_LEAST_VOTES, _PRECEDENTS_FOR_A_VOTE = 2, 100


@dataclass(frozen=True)
class Precedents:
    """A row for each document whose concepts were corrected."""

    ids: list[str]
    vectors: Array
    verdicts: list[list[tuple[str, str, bool]]]
    """The id and the path of each concept, and whether it was added."""


@dataclass(frozen=True)
class PrecedentFollower:
    precedents: Precedents
    regions: Regions
    concepts: ConceptValues

    def corrections(self, id: str, rows: Array) -> list[Correction]:
        """What enough of these precedents say of each concept. Of those added, the likeliest alone."""
        votes = Counter[Correction]()
        # A document's own corrections are laid over it later, for as long as they hold.
        for row in (row for row in rows.tolist() if self.precedents.ids[row] != id):
            for concept, path, is_added in self.precedents.verdicts[row]:
                votes[self._subjects[concept, path]] += 1 if is_added else -1
        least = max(_LEAST_VOTES, len(self.precedents.ids) // _PRECEDENTS_FOR_A_VOTE)
        agreed = ((subject, count) for subject, count in votes.most_common() if abs(count) >= least)
        said = [replace(subject, id=id, is_added=count > 0) for subject, count in agreed]
        added = [one for one in said if one.is_added and self.concepts.places(one)]
        return [one for one in said if not one.is_added] + added[:1]

    @cached_property
    def _subjects(self) -> dict[tuple[str, str], Correction]:
        """One for all verdicts on a concept, though it was renamed, moved or merged between them."""
        subjects, by_concept = {}, dict[str, Correction]()
        for concept, path, _ in (verdict for own in self.precedents.verdicts for verdict in own):
            subject = Correction("", "concepts", path, None, "", None, "", concept_id=concept)
            places = self.concepts.places(subject)
            subjects[concept, path] = by_concept.setdefault(places[0].id if places else concept, subject)
        return subjects


@dataclass(frozen=True, eq=False)
class PrecedentStage(Stage[Precedents | None, PrecedentFollower | None]):
    """A document follows the precedents that are nearer to it than the centre of any subject is."""

    name, part = "precedents", parts.PRECEDENTS
    layout = optional(
        record(Precedents, ids=("ids", JSON), vectors=("vectors", ARRAY), verdicts=("verdicts", JSON))
    )
    optional = True
    reads = ("concepts", "concept_paths", "concept_ids")

    analyser: Analyser
    statistics: Statistics
    ranker: RankerExtractor
    concepts: ConceptAssigner

    def fit(self, fitting: Fitting, previous: Precedents | None) -> Precedents | None:
        corrected = [one for one in fitting.corrected if one.of("concepts")]
        if not corrected or not self.concepts.filer:
            return None
        regions, analyses = (
            self.concepts.filer.regions,
            map(self.analyser.analyse, batches(one.document for one in corrected)),
        )
        return Precedents(
            [one.document.id for one in corrected],
            np.vstack([self._vectors(regions, Batch(analysis)) for analysis in analyses]),
            [[(c.concept_id, c.value, bool(c.is_added)) for c in one.of("concepts")] for one in corrected],
        )

    def product(self, learned: Precedents | None) -> PrecedentFollower | None:
        if not learned or not self.concepts.filer:
            return None
        concepts = ConceptValues(self.concepts.tree, KeyphraseValues(self.ranker))
        return PrecedentFollower(learned, self.concepts.filer.regions, concepts)

    def fill(self, product: PrecedentFollower | None, batch: Batch) -> Columns:
        if product is None:
            return {}
        vectors, abouts = self._vectors(product.regions, batch), batch.abouts(self.reads)
        least = (vectors @ product.regions.centres.T).max(axis=1, initial=_LEAST_SIMILARITY)
        for document, about, vector, bar in zip(
            batch.analysis.documents, abouts, vectors, least, strict=True
        ):
            similarity = product.precedents.vectors @ vector
            nearer = np.flatnonzero(similarity > bar)
            nearer = nearer[np.argsort(-similarity[nearer], kind="stable")]
            if corrections := product.corrections(document.id, nearer):
                product.concepts.apply(about, corrections, MOST_CONCEPTS)
        return {field: [about.get(field) for about in abouts] for field in self.reads}

    def _vectors(self, regions: Regions, batch: Batch) -> Array:
        space = regions.space
        return space.embed(batch_features(batch, self.statistics, space.encoder)).smoothed
