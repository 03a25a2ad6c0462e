"""Keyphrases with no engine: the same code as `enrich`, with the statistics counted in memory."""

from collections.abc import Iterable
from typing import Any

from ..mappings.document import Document
from ..mappings.settings import Settings
from ..progress import SILENT, Progress
from .corpus.corpus import MemoryCorpus
from .keyphrases.explanation import Keyphrase
from .model.fit import KEYPHRASES_ONLY, fit

Texts = Iterable[Document | str]


def extract(documents: Texts, *, progress: Progress = SILENT, **settings: Any) -> list[list[str]]:
    """Each document's keyphrases, best first. The documents are judged as one collection.

    `settings` are fields of `Settings`, such as `top=5`, `keyphrases="basic"` or `language="fr"`.
    """
    corpus = memory_corpus(documents)
    model = fit(corpus, Settings().changed(**settings), progress=progress, only=KEYPHRASES_ONLY)
    phrases: list[list[str]] = []
    foreign = 0
    for analysis in corpus.analyses(model.analyser):
        phrases += model.extractor.phrases(analysis)
        foreign += int(model.foreign(analysis).sum())
    if foreign:
        progress.note(
            f"{foreign:,} of {len(phrases):,} documents are not in the language '{model.settings.language}' "
            "and got no keyphrases. Name their language with --language."
        )
    return phrases


def explain(documents: Texts, *, progress: Progress = SILENT, **settings: Any) -> list[list[Keyphrase]]:
    """As `extract`, with each phrase's score, its offsets in the original text, and why it was chosen."""
    corpus = memory_corpus(documents)
    model = fit(corpus, Settings().changed(**settings), progress=progress, only=KEYPHRASES_ONLY)
    return [
        phrases
        for analysis in corpus.analyses(model.analyser)
        for phrases in model.extractor.explain(analysis)
    ]


def memory_corpus(documents: Texts) -> MemoryCorpus:
    """Samples are drawn by id, so a bare text is its own id: its place in the list must not matter."""
    listed = [documents] if isinstance(documents, str) else documents
    return MemoryCorpus([Document(one, "", (one,)) if isinstance(one, str) else one for one in listed])
