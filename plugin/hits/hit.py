"""A search hit made ready to show: its title, a passage, and where its phrases and the query occur."""

from collections.abc import Iterable
from dataclasses import dataclass

from ...mappings import ROOT, Json
from ...mappings.document import Document
from ...mappings.settings import Settings
from ...prose.reader import readable
from .highlighting import SNIPPET, Passage, cut, highlight, snippet

TITLE = 300
WHOLE_TEXT = 20_000
_MARKUP_ALLOWANCE = 5  # Stored characters that are read for each one shown.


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
        text=highlight(cut(text, WHOLE_TEXT) if whole else snippet(text, query), phrases, query),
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
