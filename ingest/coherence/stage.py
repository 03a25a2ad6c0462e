"""The stage that fills `about.coherence`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from ...mappings import parts
from ..corpus.statistics import Statistics
from ..keyphrases.extractors import RankerExtractor
from ..stages.foundation import CollectionTerms
from ..stages.stage import Batch, Columns, Fitting, SharedPass, Stage
from .document_coherence import DOCUMENT_COHERENCE, CoherenceSigns, DocumentCoherence


@dataclass(frozen=True, eq=False)
class CoherenceStage(Stage[DocumentCoherence, DocumentCoherence]):
    name, part, layout = "coherence", parts.COHERENCE, DOCUMENT_COHERENCE
    fields = ("coherence",)

    statistics: Statistics
    terms: CollectionTerms
    ranker: RankerExtractor

    def shared_pass(
        self, fitting: Fitting, previous: DocumentCoherence | None
    ) -> SharedPass[CoherenceSigns, DocumentCoherence]:
        finish = partial(DocumentCoherence.fit, words=len(self.statistics.words))
        return SharedPass(self._read, CoherenceSigns.total, finish)

    def fill(self, product: DocumentCoherence, batch: Batch) -> Columns:
        return {"coherence": product.scores(self._signs(batch)).round(2).tolist()}

    def early_work(self) -> Sequence[Callable[[Batch], object]]:
        return [self._signs]

    def _signs(self, batch: Batch) -> CoherenceSigns:
        return batch.precompute(
            self.name, lambda: CoherenceSigns.of(self.ranker.of(batch), self.terms.domain)
        )

    def _read(self, batch: Batch) -> CoherenceSigns:
        return CoherenceSigns.of(self.ranker.of_sample(batch), self.terms.domain).compact()
