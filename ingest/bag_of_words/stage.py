"""What the stages for classes and clusters share. SciPy is loaded only by a model that has one of them."""

from typing import TYPE_CHECKING, Any, Protocol

from ..stages.stage import Batch, Columns, Stage

if TYPE_CHECKING:
    from .terms import TermCounts


class Predictor(Protocol):
    @property
    def language(self) -> str: ...
    def predict(self, terms: "TermCounts") -> list[Any]: ...


class PredictionStage(Stage[Predictor, Predictor]):
    """It fills its one field from a document's words and the fields that it `reads`."""

    reads = ("keyphrases", "concepts", "vocabulary")
    optional = True

    def fill(self, product: Predictor, batch: Batch) -> Columns:
        from .terms import count_terms

        documents, language = batch.analysis.documents, product.language
        terms = batch.once(
            (count_terms, language), lambda: count_terms(documents, batch.abouts(self.reads), language)
        )
        return {self.fields[0]: [value or None for value in product.predict(terms)]}
