"""A search hit made ready to show: its title, a passage, and where its phrases and the query occur."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ...mappings import ROOT, Json
from ...mappings.document import Document
from ...mappings.settings import Settings
from ...prose.reader import readable
from .highlighting import SNIPPET, Passage, first_match, highlight, snippet

TITLE = 300
_READ_FIRST = 20_000  # Characters.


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
    date: str | None = None
    """Only in a search that says something of dates, if only their field or time zone."""
    label_scores: list[float] = field(default_factory=list)
    """The probability of each of `labels`. A classifier stored by 0.1.0 gives none."""
    language: str | None = None


def source_fields(settings: Settings) -> list[str]:
    """The part of `_source` that `read_hit` needs."""
    ours = ("keyphrases", "concept_paths", "labels", "label_scores", "cluster", "coherence", "language")
    return [*settings.title_and_text_fields, *(f"{ROOT}.{name}" for name in ours)]


def read_hit(
    hit: Json, settings: Settings, query: str = "", *, whole: bool = False, date: str | None = None
) -> Hit:
    """With `whole`, all of the title, and all of the text with its line breaks, in place of snippets."""
    source = hit.get("_source", {})
    about = source.get(ROOT) or {}
    document = Document.from_source(hit["_id"], source, settings)
    title = " ".join(readable(document.title).split())
    text = "\n\n".join(map(readable, document.texts)) if whole else _passage(document.texts, title, query)
    phrases = about.get("keyphrases") or []
    return Hit(
        id=hit["_id"],
        index=hit["_index"],
        title=highlight(title if whole else snippet(title, query, TITLE), phrases, query),
        text=highlight(text, phrases, query),
        keyphrases=phrases,
        concept_paths=about.get("concept_paths") or [],
        labels=about.get("labels") or [],
        cluster=about.get("cluster"),
        coherence=about.get("coherence"),
        date=date,
        label_scores=about.get("label_scores") or [],
        language=about.get("language"),
    )


def _passage(texts: Sequence[str], title: str, query: str) -> str:
    """A snippet. Only if the text's start shows nothing, or not why it was found, is the rest read."""
    text = "\n\n".join(readable(text[:_READ_FIRST]) for text in texts)
    if any(len(text) > _READ_FIRST for text in texts):
        is_explained = not query or first_match(text, query) or first_match(title, query)
        if len(text) < SNIPPET or not is_explained:
            text = "\n\n".join(map(readable, texts))
    return snippet(text, query)
