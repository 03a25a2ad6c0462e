"""A passage of a text, and where phrases and the query occur in it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from ...prose.phrases import WORD, SearchedText, fold

SNIPPET = 300
_OPENING = 0.7  # The share of a snippet within which a match leaves it at the start of the text.
_LEAD_IN = 0.25  # The share that comes before a later match.
_SPACE_ALLOWANCE = 4  # Characters that are read for each one shown, since runs of spaces shrink.
_SHORTEST_STEM = 4
_LONGEST_ENDING = 3


@dataclass(slots=True)
class Highlight:
    """A span to highlight, in code points."""

    start: int
    end: int
    kind: Literal["phrase", "query"]
    has_query: bool = False
    """Whether a word of the query is in it, as one may be in a phrase."""


@dataclass(slots=True)
class Passage:
    """Plain text, never markup."""

    text: str
    marks: list[Highlight]


def first_match(text: str, query: str) -> tuple[int, int] | None:
    """The first place of the longest word of the query that the text has."""
    searched, words = SearchedText(text), sorted(_query_words(query), key=len, reverse=True)
    return next(searched.find_all(words), None)


def snippet(text: str, query: str, length: int = SNIPPET) -> str:
    """The opening of the text, or if the query matches only later, the words around that."""
    is_short = len(text) < length * _OPENING
    found = None if is_short else first_match(text, query) or _first_stem(text, query)
    if not found or found[1] < length * _OPENING:
        return _cut(" ".join(text[: _SPACE_ALLOWANCE * length].split()), length)
    start = max(found[0] - int(length * _LEAD_IN), 0)
    start = max(start, text.find(" ", start, found[0]))
    return "… " + _cut(" ".join(text[start : start + _SPACE_ALLOWANCE * length].split()), length)


def _first_stem(text: str, query: str) -> tuple[int, int] | None:
    """An index's own analyser may have matched another form of a word, such as "drilled" for "drilling"."""
    word = max(_query_words(query), key=len, default="")
    stem = word[: max(len(word) - _LONGEST_ENDING, _SHORTEST_STEM)]
    return next(((at, at + len(stem)) for at in SearchedText(text).starts(stem)), None) if stem else None


@lru_cache
def _query_words(query: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(WORD.findall(fold(query))))


def _cut(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    space = text.rfind(" ", length // 2, length)
    return text[: space if space > 0 else length] + " …"


def highlight(text: str, phrases: Iterable[str], query: str = "") -> Passage:
    """Marks the longest phrase at each place, and the query's words outside those."""
    searched = SearchedText(text)
    asked = set(searched.find_all(_query_words(query)))
    found = [Highlight(*span, "phrase") for span in searched.find_all(phrases)]
    found += [Highlight(*span, "query", has_query=True) for span in asked]
    marks: list[Highlight] = []
    for mark in sorted(found, key=lambda mark: (mark.start, -mark.end)):
        if marks and mark.start < marks[-1].end:
            marks[-1].has_query |= mark.has_query
        else:
            marks.append(mark)
    return Passage(text, marks)
