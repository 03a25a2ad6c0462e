"""A passage of a text, and where phrases and the query occur in it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

SNIPPET = 300
_OPENING = 0.7  # The share of a snippet within which a match leaves it at the start of the text.
_LEAD_IN = 0.25  # The share that comes before a later match.
_SPACE_ALLOWANCE = 4  # Characters that are read for each one shown, since runs of spaces shrink.
_SHORTEST_INFLECTED = 3
_CACHED_STEMS = 50_000

# Chinese and Japanese have no spaces, so each of their characters is matched as a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")
_BETWEEN_WORDS = re.compile(r"[^,;:!?()，。]{0,3}|\s+")


@dataclass(slots=True)
class Highlight:
    """A span to highlight, in code points."""

    start: int
    end: int
    kind: Literal["phrase", "query"]


@dataclass(slots=True)
class Passage:
    """Plain text, never markup."""

    text: str
    marks: list[Highlight]


def snippet(text: str, query: str, length: int = SNIPPET) -> str:
    """The opening of the text, or if the query's longest word comes only later, the words around that."""
    word = max(re.findall(r"\w+", query), key=len, default="")
    boundary = "" if re.match(f"[{_UNSPACED}]", word) else r"\b"
    found = re.search(boundary + word, text, re.IGNORECASE) if word else None
    if not found or found.end() < length * _OPENING:
        return cut(" ".join(text[: _SPACE_ALLOWANCE * length].split()), length)
    start = max(found.start() - int(length * _LEAD_IN), 0)
    start = max(start, text.find(" ", start, found.start()))
    return "… " + cut(" ".join(text[start : start + _SPACE_ALLOWANCE * length].split()), length)


def cut(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    space = text.rfind(" ", length // 2, length)
    return text[: space if space > 0 else length] + " …"


@lru_cache(maxsize=_CACHED_STEMS)
def _stem(word: str) -> str:
    """Just enough for a written phrase to find its plural in the text."""
    word = word.casefold()
    return (
        word
        if len(word) < _SHORTEST_INFLECTED
        else word.removesuffix("s").removesuffix("e").replace("y", "i")
    )


def highlight(text: str, phrases: Iterable[str], query: str = "") -> Passage:
    """Marks the longest phrase at each place, and the query's words outside those."""
    wanted = {tuple(map(_stem, _WORD.findall(phrase))) for phrase in phrases} - {()}
    openers = {phrase[0] for phrase in wanted}
    asked = set(map(_stem, _WORD.findall(query)))
    words = list(_WORD.finditer(text))
    stems = tuple(_stem(word[0]) for word in words)
    marks: list[Highlight] = []

    def occurs(phrase: tuple[str, ...], at: int) -> bool:
        gaps = (text[words[n - 1].end() : words[n].start()] for n in range(at + 1, at + len(phrase)))
        return stems[at : at + len(phrase)] == phrase and all(map(_BETWEEN_WORDS.fullmatch, gaps))

    for at, (word, stem) in enumerate(zip(words, stems, strict=True)):
        if marks and word.start() < marks[-1].end:
            continue
        if stem in openers and (length := max((len(p) for p in wanted if occurs(p, at)), default=0)):
            marks.append(Highlight(word.start(), words[at + length - 1].end(), "phrase"))
        elif stem in asked:
            marks.append(Highlight(word.start(), word.end(), "query"))
    return Passage(text, marks)
