"""The stage that fills `about.labels` and `about.label_scores`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...mappings import parts
from ..bag_of_words.stage import READS, analysed_term_counts, term_counts
from ..corpus.statistics import Statistics
from ..meaning.features import batch_features
from ..stages.stage import Batch, Columns, Stage

if TYPE_CHECKING:
    from .classifier import Classifier


@dataclass(frozen=True, eq=False)
class ClassStage(Stage["Classifier", "Classifier"]):
    name, part, fields, reads = "classes", parts.CLASSIFIER, ("labels", "label_scores"), READS
    command, optional = "train", True

    statistics: Statistics

    @classmethod
    def load(cls, stored: bytes) -> "Classifier":
        from .classifier import Classifier

        return Classifier.from_bytes(stored)

    def reads_fields(self, product: "Classifier") -> bool:
        return not product.meaning

    def fill(self, product: "Classifier", batch: Batch) -> Columns:
        if not product.knows(language := batch.analysis.passages.language_code):
            return {field: [None] * len(batch.analysis.documents) for field in self.fields}
        terms = analysed_term_counts(batch) if product.meaning else term_counts(batch, product.language)
        found = product.predict(terms, batch_features(batch, self.statistics, product.encoder), language)
        return {
            "labels": [list(scores) or None for scores in found],
            # A classifier from release 0.1.0 goes on writing just what its documents already have.
            "label_scores": [product.meaning and (list(scores.values()) or None) for scores in found],
        }
