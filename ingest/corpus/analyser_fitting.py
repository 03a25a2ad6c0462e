"""Gets an analyser ready for a collection."""

from dataclasses import replace

import numpy as np

from ...mappings.document import Document
from ...mappings.settings import Settings
from ...progress import Progress
from ..text.analysis import Analyser
from ..text.other_languages import stop_words, tagging_model
from ..text.recogniser import recogniser
from ..text.teacher import fit_tagger, spacy_tags
from .corpus import Corpus

_SAMPLE_DOCUMENTS = 3000
_CHARACTERS_A_DOCUMENT = 20_000
_SAMPLE_CHARACTERS = 1_200_000
# A tagger fitted on less would fail on new text, and spaCy is quick enough for so little.
_LEAST_CHARACTERS = 400_000
_EPOCHS = 6


def fit_analyser(corpus: Corpus, settings: Settings, progress: Progress) -> Analyser:
    if not settings.people:
        recogniser(settings.language, progress)
    return replace(_for_language(corpus, settings.language, progress), hides_people=not settings.people)


def _for_language(corpus: Corpus, code: str, progress: Progress) -> Analyser:
    """English has a tagger ready. Another language gets one fitted to spaCy's tags of a sample."""
    if code == "en":
        return Analyser()
    nlp = tagging_model(code, progress)
    analyser = Analyser(code, *stop_words(code))
    sample = _sample(corpus)
    if sum(document.characters for document in sample) < _LEAST_CHARACTERS:
        return analyser
    progress.start("Learning to tag the language")
    passages = analyser.read(sample)
    tagger = fit_tagger([(passages, spacy_tags(passages, nlp))], epochs=_EPOCHS)
    return replace(analyser, tagger=np.frombuffer(tagger.to_bytes(), np.uint8))


def _sample(corpus: Corpus) -> list[Document]:
    documents = corpus.sample(_SAMPLE_DOCUMENTS)
    share = max(_CHARACTERS_A_DOCUMENT, _SAMPLE_CHARACTERS // max(len(documents), 1))
    cut = [Document(one.id, one.title[:share], ("\n\n".join(one.texts)[:share],)) for one in documents]
    before = np.cumsum([0] + [document.characters for document in cut])
    return cut[: np.searchsorted(before, _SAMPLE_CHARACTERS)]
