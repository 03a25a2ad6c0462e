"""Gets an analyser ready for a collection."""

from ...progress import Progress
from ..corpus import Corpus
from .analysis import Analyser


def fit_analyser(corpus: Corpus, code: str, previous: Analyser | None, progress: Progress) -> Analyser:
    return Analyser(code)
