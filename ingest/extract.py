"""Keyphrases with no engine: the same code as `enrich`, with the statistics counted in memory."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from ..mappings.document import Document
from ..mappings.settings import Settings
from ..progress import SILENT, Progress
from .corpus.corpus import MemoryCorpus
from .keyphrases.explanation import Keyphrase
from .keyphrases.extractors import Extractor
from .model.fit import KEYPHRASES_ONLY
from .model.language_choice import fit_languages, note_strays
from .text.analysis import Analysis

T = TypeVar("T")

Texts = Iterable[Document | str]


def extract(documents: Texts, *, progress: Progress = SILENT, **settings: Any) -> list[list[str]]:
    """Each document's keyphrases, best first. Those of each language are judged as one collection.

    `settings` are fields of `Settings`, such as `top=5`, `keyphrases="basic"` or `language="fr"`.
    """
    return _of_each(documents, settings, progress, lambda extractor, analysis: extractor.phrases(analysis))


def explain(documents: Texts, *, progress: Progress = SILENT, **settings: Any) -> list[list[Keyphrase]]:
    """As `extract`, with each phrase's score, its offsets in the original text, and why it was chosen."""
    return _of_each(documents, settings, progress, lambda extractor, analysis: extractor.explain(analysis))


def _of_each(
    documents: Texts,
    overrides: dict[str, Any],
    progress: Progress,
    find: Callable[[Extractor, Analysis], list[list[T]]],
) -> list[list[T]]:
    corpus, settings = memory_corpus(documents), Settings().changed(**overrides)
    model = fit_languages(corpus, settings, progress=progress, only=KEYPHRASES_ONLY)
    note_strays(model.languages, settings, progress)
    found = {}
    for code, own in model.models.items():
        analyses = corpus.in_language(model.prior, code).analyses(own.analyser)
        found[code] = iter([phrases for analysis in analyses for phrases in find(own.extractor, analysis)])
    return [next(found[code]) if code in found else [] for code in corpus.languages(model.prior)]


def memory_corpus(documents: Texts) -> MemoryCorpus:
    """Samples are drawn by id, so a bare text is its own id: its place in the list must not matter."""
    listed = [documents] if isinstance(documents, str) else documents
    return MemoryCorpus([Document(one, "", (one,)) if isinstance(one, str) else one for one in listed])
