"""What the stages for classes and clusters share. SciPy is loaded only by a model that needs it."""

from typing import TYPE_CHECKING

from ..stages.stage import Batch

if TYPE_CHECKING:
    from .terms import TermCounts

READS = ("keyphrases", "concepts", "vocabulary")


def analysed_term_counts(batch: Batch, only_words: bool = False) -> "TermCounts":
    """Of each document's words. `only_words` spares the other zones, unless a stage has counted them."""
    from .terms import analysed_terms

    if only_words and analysed_terms not in batch:
        return analysed_terms(batch.analysis, only_words).counted
    return batch.once(analysed_terms, lambda: analysed_terms(batch.analysis).counted)


def term_counts(batch: Batch, language: str) -> "TermCounts":
    """For what release 0.1.0 stored: of the words of each document, and of the fields that it read."""
    from .terms import retokenised_terms

    return batch.once(
        (retokenised_terms, language),
        lambda: retokenised_terms(batch.analysis, batch.abouts(READS), language).counted,
    )
