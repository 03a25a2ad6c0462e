"""The stage that fills `about.labels`."""

from typing import TYPE_CHECKING

from ...mappings import parts
from ..bag_of_words.stage import READS, term_counts
from ..stages.stage import Batch, Columns, Stage

if TYPE_CHECKING:
    from .classifier import Classifier


class ClassStage(Stage["Classifier", "Classifier"]):
    name, part, fields, reads = "classes", parts.CLASSIFIER, ("labels",), READS
    command, optional = "train", True

    @classmethod
    def load(cls, stored: bytes) -> "Classifier":
        from .classifier import Classifier

        return Classifier.from_bytes(stored)

    def fill(self, product: "Classifier", batch: Batch) -> Columns:
        return {
            "labels": [labels or None for labels in product.predict(term_counts(batch, product.language))]
        }
