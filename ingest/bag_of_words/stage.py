"""What the stages for classes and clusters share. SciPy is loaded only by a model that needs it."""

from typing import TYPE_CHECKING

from ..stages.stage import Batch

if TYPE_CHECKING:
    from .terms import TermCounts

READS = ("keyphrases", "concepts", "vocabulary")


def term_counts(batch: Batch, language: str) -> "TermCounts":
    """Of each document's words, and of the fields that these stages read."""
    from .terms import count_terms

    documents = batch.analysis.documents
    return batch.once((count_terms, language), lambda: count_terms(documents, batch.abouts(READS), language))
