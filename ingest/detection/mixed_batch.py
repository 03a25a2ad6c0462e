"""Documents in any languages, before they are analysed."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from ...mappings.document import Document
from ...mappings.languages import ENGLISH, language_code
from ..text.analysis import Analyser, Analysis
from ..text.passages import cleaned_fields
from .detector import shortfalls
from .plain_english import are_plain_english, letters
from .prior import UNEXPECTED, LanguagePrior

# Characters. A glance settles most texts, and a longer look the rest.
_GLANCE, _LOOK = 240, 1200
_PIECE = 80
_CHARACTERS_FOR_EACH_GLANCED = 12  # In a long text, which can afford it and may quote another language.


class MixedBatch:
    """A document's language depends on its own text and the prior alone, never on its neighbours."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        self._fields = cleaned_fields(documents, ENGLISH)
        self._starts = [0, *accumulate([1 + len(document.texts) for document in documents])]
        self._opinions: dict[int, dict[str, float]] = {}

    def analyse(self, rows: Sequence[int], analyser: Analyser) -> Analysis:
        documents, fields = [self.documents[row] for row in rows], None
        # Cleaning mends broken words by their frequencies, so this one serves English alone.
        if analyser.code == ENGLISH:
            is_whole = len(rows) == len(self.documents)
            fields = self._fields if is_whole else [field for row in rows for field in self._fields_of(row)]
        return analyser.analyse(documents, fields)

    def languages(self, prior: LanguagePrior) -> list[str]:
        """Each document's. It is empty for one with no text."""
        texts = [" ".join(self._fields[start:end]) for start, end in pairwise(self._starts)]
        glances = [text if len(text) <= _GLANCE else _excerpt(text, _GLANCE) for text in texts]
        is_english = are_plain_english(glances, among_english=list(prior.expected) == [ENGLISH]).tolist()
        found = [ENGLISH] * len(texts)
        for row, document in enumerate(self.documents):
            if not (document.title or any(document.texts)):
                found[row] = ""
            elif document.language and (given := language_code(document.language)):
                found[row] = given
            elif not is_english[row]:
                found[row] = prior.likeliest(self._opinion(row, glances[row], texts[row]))
        return found

    def _fields_of(self, row: int) -> list[str]:
        return self._fields[self._starts[row] : self._starts[row + 1]]

    def _opinion(self, row: int, glance: str, text: str) -> dict[str, float]:
        if row not in self._opinions:
            opinion = shortfalls(letters(glance), UNEXPECTED)
            if len(opinion) > 1 and len(text) > _GLANCE:
                opinion = shortfalls(letters(_excerpt(text, _LOOK)), UNEXPECTED)
            self._opinions[row] = opinion
        return self._opinions[row]


def rows_in(code: str, languages: Sequence[str]) -> list[int]:
    return [row for row, found in enumerate(languages) if found == code]


def _excerpt(text: str, characters: int) -> str:
    """Pieces from all over the text."""
    pieces = min(max(characters, len(text) // _CHARACTERS_FOR_EACH_GLANCED), _LOOK) // _PIECE
    if pieces * _PIECE >= len(text):
        return text
    step = len(text) // pieces
    return " ".join([text[at : at + _PIECE] for at in range((step - _PIECE) // 2, step * pieces, step)])
