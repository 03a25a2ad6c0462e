"""What aboutness reads of a document."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Document:
    """One document. No phrase runs from the title into the text, or from one text into the next."""

    id: str
    title: str = ""
    texts: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    """Phrases that people gave it, for `Settings.learn_from`."""
