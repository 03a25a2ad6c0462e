"""What people call the id, title and text of a document, in a file or in an index."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

IDS = ("_id", "id", "doc_id", "docid", "document_id", "uuid")
TITLES = ("title", "headline", "subject", "heading", "titel", "titre", "titulo", "título", "titolo")
TEXTS = (
    *("text", "body", "content", "contents", "abstract", "description", "summary", "article", "message"),
    *("review", "comment", "transcript", "fulltext", "texte", "texto", "testo", "tekst", "inhalt"),
)
_PROSE_WORDS = 6
# Scripts from this character up put no spaces between words, which are about two characters long.
_FIRST_UNSPACED, _UNSPACED_WORD_CHARACTERS = "\u2e80", 2
_OPENING_CHARACTERS = 200
_REMEMBERED_NAMES = 1_024


class TextChoice(NamedTuple):
    texts: tuple[str, ...]
    is_clear: bool
    """If not, the user must choose, and `texts` are the fields that it could be."""


@lru_cache(_REMEMBERED_NAMES)
def plain(name: str) -> str:
    """The name without the case and spacing that vary between copies: `Body Text` is `body_text`."""
    return "_".join(name.lower().split())


def title_and_texts(fields: Sequence[str]) -> tuple[str | None, tuple[str, ...]]:
    """The fields that their names mark as the title and as the text. Either may be missing."""
    return next(iter(_named(fields, TITLES)), None), tuple(_named(fields, TEXTS))


def choose_texts(title: str | None, fields: Iterable[str], is_prose: Callable[[str], bool]) -> TextChoice:
    """What to read beside the title: the fields named as text, else the one of prose, else the only one."""
    others = [field for field in fields if field != title]
    if named := _named(others, TEXTS):
        return TextChoice(tuple(named), is_clear=True)
    texts = tuple(filter(is_prose, others)) or (() if title else tuple(others))
    return TextChoice(texts, is_clear=len(texts) == 1 or bool(title and not texts))


def are_sentences(values: Iterable[object]) -> bool:
    """Whether a field's values are prose rather than names, codes or links."""
    starts = [value[:_OPENING_CHARACTERS] for value in values if isinstance(value, str) and value]
    return sum(map(_words, starts)) >= _PROSE_WORDS * len(starts) > 0


def _words(text: str) -> int:
    return len(text) // _UNSPACED_WORD_CHARACTERS if max(text) >= _FIRST_UNSPACED else len(text.split())


def _named(fields: Sequence[str], names: Sequence[str]) -> list[str]:
    """Those of the closest kind of match: `text`, else `page.text`, else `review_text` or `reviewText`."""
    for last_part in (plain, lambda field: plain(field.rpartition(".")[2]), _last_word):
        if found := [field for name in names for field in fields if last_part(field) == name]:
            return found
    return []


def _last_word(field: str) -> str:
    return re.split(r"[\W_]+|(?<=[a-z])(?=[A-Z])", field)[-1].lower()
