"""Documents in any languages, before they are analysed."""

from collections.abc import Sequence
from itertools import accumulate, pairwise, repeat

from ...mappings.document import Document
from ...mappings.languages import ENGLISH, language_code
from ...prose.edits import STOP
from ..text.analysis import Analyser, Analysis
from ..text.frequency import zipf_frequencies
from ..text.passages import cleaned_fields
from .detector import shortfalls
from .prior import UNEXPECTED, LanguagePrior

# Characters. A glance settles most texts, and a longer look the rest.
_GLANCE, _LOOK = 240, 1200
_PIECE = 80
_CHARACTERS_FOR_EACH_GLANCED = 12  # In a long text, which can afford it and may quote another language.
# English words have a mean Zipf frequency of about 5.3 in English, and those of other languages 3 at most.
# A text is English if its words' sum is at least so much a word, and so much more.
_AMONG_ENGLISH, _AMONG_OTHERS = (3.9, -5.0), (4.2, 7.0)
_MOST_BYTES_A_LATIN_LETTER = 1.25  # On average, in UTF-8.
_ONLY_LETTERS = bytes(
    code if code > 127 or chr(code).isalpha() or chr(code) in "'\0" else ord(" ") for code in range(256)
)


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
        glances = _letters([text if len(text) <= _GLANCE else _excerpt(text, _GLANCE) for text in texts])
        zipf = zipf_frequencies(ENGLISH).get if texts else {}.get
        usual, least = _AMONG_ENGLISH if list(prior.expected) == [ENGLISH] else _AMONG_OTHERS
        found = []
        for row, (document, glance) in enumerate(zip(self.documents, glances, strict=True)):
            words = glance.split()
            if not words and not document.characters:
                found.append("")
            elif document.language and (given := language_code(document.language)):
                found.append(given)
            elif sum(map(zipf, words, repeat(0))) - usual * len(words) >= (
                # A sentence of Chinese would pass for one unknown word.
                least if glance.isascii() or _is_latin(glance) else max(least, 0)
            ):
                found.append(ENGLISH)
            else:
                found.append(prior.likeliest(self._opinion(row, glance, texts[row])))
        return found

    def _fields_of(self, row: int) -> list[str]:
        return self._fields[self._starts[row] : self._starts[row + 1]]

    def _opinion(self, row: int, glance: str, text: str) -> dict[str, float]:
        if row not in self._opinions:
            opinion = shortfalls(" ".join(glance.split()), UNEXPECTED)
            if len(opinion) > 1 and len(text) > _GLANCE:
                opinion = shortfalls(" ".join(_letters([_excerpt(text, _LOOK)])[0].split()), UNEXPECTED)
            self._opinions[row] = opinion
        return self._opinions[row]


def rows_in(code: str, languages: Sequence[str]) -> list[int]:
    return [row for row, found in enumerate(languages) if found == code]


def _is_latin(text: str) -> bool:
    return len(text.encode()) < _MOST_BYTES_A_LATIN_LETTER * len(text)


def _excerpt(text: str, characters: int) -> str:
    """Pieces from all over the text."""
    pieces = min(max(characters, len(text) // _CHARACTERS_FOR_EACH_GLANCED), _LOOK) // _PIECE
    if pieces * _PIECE >= len(text):
        return text
    step = len(text) // pieces
    return " ".join([text[at : at + _PIECE] for at in range((step - _PIECE) // 2, step * pieces, step)])


def _letters(texts: list[str]) -> list[str]:
    """In lower case, and without figures and marks. Cleaned text has no NUL, so they are done as one."""
    joined = "\0".join(texts).replace(STOP, " ").replace("’", "'").lower()
    return joined.encode(errors="replace").translate(_ONLY_LETTERS).decode().split("\0")[: len(texts)]
