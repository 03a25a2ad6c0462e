"""The stage that fills `about.coherence`."""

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
        signs = CoherenceSigns.of(self.ranker.of(batch), self.terms.domain)
        return {"coherence": product.scores(signs).round(2).tolist()}

    def _read(self, batch: Batch) -> CoherenceSigns:
        return CoherenceSigns.of(self.ranker.of_sample(batch), self.terms.domain).compact()
