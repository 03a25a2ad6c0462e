"""A search hit made ready to show: its title, a passage, and where its phrases and the query occur."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from ..mappings import ROOT, Json
from ..mappings.document import Document
from ..mappings.settings import Settings
from .readable import readable

SNIPPET = 300
TITLE = 300
WHOLE_TEXT = 20_000
_MARKUP_ALLOWANCE = 5  # Stored characters that are read for each one shown.

# Chinese and Japanese have no spaces, so each of their characters is matched as a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")
_BETWEEN_WORDS = re.compile(r"[^,;:!?()，。]{0,3}|\s+")


@dataclass(slots=True)
class Mark:
    """A span to highlight, in code points."""

    start: int
    end: int
    kind: Literal["phrase", "query"]


@dataclass(slots=True)
class Passage:
    """Plain text, never markup."""

    text: str
    marks: list[Mark]


@dataclass(slots=True)
class Hit:
    id: str
    index: str
    title: Passage
    text: Passage
    keyphrases: list[str]
    concept_paths: list[str]
    labels: list[str]
    cluster: str | None
    coherence: float | None


def source_fields(settings: Settings) -> list[str]:
    """The part of `_source` that `read_hit` needs."""
    ours = ("keyphrases", "concept_paths", "labels", "cluster", "coherence")
    return [
        *filter(None, [settings.title_field]),
        *settings.text_fields,
        *(f"{ROOT}.{name}" for name in ours),
    ]


def read_hit(hit: Json, settings: Settings, query: str = "", *, whole: bool = False) -> Hit:
    """With `whole`, the text from its start and with its line breaks, in place of a snippet."""
    source = hit.get("_source", {})
    about = source.get(ROOT) or {}
    document = Document.from_source(hit["_id"], source, settings)
    text = _shown(document.texts, WHOLE_TEXT)
    if whole or len(text) < SNIPPET:  # A page may start with little but scripts.
        text = _shown(document.texts, WHOLE_TEXT * _MARKUP_ALLOWANCE)
    phrases = about.get("keyphrases") or []
    return Hit(
        id=hit["_id"],
        index=hit["_index"],
        title=highlight(
            snippet(_shown([document.title], TITLE * _MARKUP_ALLOWANCE), "", TITLE), phrases, query
        ),
        text=highlight(_cut(text, WHOLE_TEXT) if whole else snippet(text, query), phrases, query),
        keyphrases=phrases,
        concept_paths=about.get("concept_paths") or [],
        labels=about.get("labels") or [],
        cluster=about.get("cluster"),
        coherence=about.get("coherence"),
    )


def _shown(texts: Iterable[str], most: int) -> str:
    """The first `most` stored characters, made readable."""
    parts = []
    for text in texts:
        parts.append(readable(text[:most]))
        if (most := most - len(text)) < 0:
            return "\n\n".join(parts).removesuffix("<") + " …"
    return "\n\n".join(parts)


def snippet(text: str, query: str, length: int = SNIPPET) -> str:
    """The opening of the text, or if the query's longest word comes only later, the words around that."""
    word = max(re.findall(r"\w+", query), key=len, default="")
    boundary = "" if re.match(f"[{_UNSPACED}]", word) else r"\b"
    found = re.search(boundary + word, text, re.IGNORECASE) if word else None
    if not found or found.end() < length * 0.7:
        return _cut(" ".join(text[: 4 * length].split()), length)
    start = max(found.start() - length // 4, 0)
    start = max(start, text.find(" ", start, found.start()))
    return "… " + _cut(" ".join(text[start : start + 4 * length].split()), length)


def _cut(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    space = text.rfind(" ", length // 2, length)
    return text[: space if space > 0 else length] + " …"


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    """Just enough for a written phrase to find its plural in the text."""
    word = word.casefold()
    return word if len(word) < 3 else word.removesuffix("s").removesuffix("e").replace("y", "i")


def highlight(text: str, phrases: Iterable[str], query: str = "") -> Passage:
    """Marks the longest phrase at each place, and the query's words outside those."""
    wanted = {tuple(map(_stem, _WORD.findall(phrase))) for phrase in phrases} - {()}
    openers = {phrase[0] for phrase in wanted}
    asked = set(map(_stem, _WORD.findall(query)))
    words = list(_WORD.finditer(text))
    stems = tuple(_stem(word[0]) for word in words)
    marks: list[Mark] = []

    def occurs(phrase: tuple[str, ...], at: int) -> bool:
        gaps = (text[words[n - 1].end() : words[n].start()] for n in range(at + 1, at + len(phrase)))
        return stems[at : at + len(phrase)] == phrase and all(map(_BETWEEN_WORDS.fullmatch, gaps))

    for at, (word, stem) in enumerate(zip(words, stems, strict=True)):
        if marks and word.start() < marks[-1].end:
            continue
        if stem in openers and (length := max((len(p) for p in wanted if occurs(p, at)), default=0)):
            marks.append(Mark(word.start(), words[at + length - 1].end(), "phrase"))
        elif stem in asked:
            marks.append(Mark(word.start(), word.end(), "query"))
    return Passage(text, marks)
