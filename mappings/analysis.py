"""What the analysis of text depends on besides the stored model, and which of that has changed since a fit.

A model keeps working after such a change, but its counts no longer quite match the text, so a refit is due.
"""

from collections.abc import Mapping
from contextlib import suppress

from .settings import Settings

# Raise one when a release changes it. The tests notice if that is forgotten.
REVISIONS = {
    "text rules": "2",
    "English word lists": "2",
    "English tagger": "2",
    "English entity tagger": "1",
    "word vectors": "1",
    "ranker weights": "2",
}
_ENGLISH_ONLY = ("English word lists", "English tagger")
_PACKAGES = {"word frequencies": "wordfreq", "spaCy models": "spacy"}


def dependencies(settings: Settings) -> dict[str, str]:
    """The record to store with a model that is fitted now."""
    is_english = settings.language == "en"
    is_used = dict.fromkeys(_ENGLISH_ONLY, is_english) | {
        "English entity tagger": is_english and "entities" in settings.extra_fields,
        "spaCy models": not is_english or not settings.people,
    }
    return {name: version for name, version in _current().items() if is_used.get(name, True)}


def changed_since(recorded: Mapping[str, str]) -> list[str]:
    """The names of the recorded dependencies that are different here."""
    current = _current()
    return [name for name, version in recorded.items() if current.get(name, version) != version]


def _current() -> dict[str, str]:
    """A package's data changes with its minor version at most."""
    from importlib.metadata import PackageNotFoundError, version

    current = dict(REVISIONS)
    for name, package in _PACKAGES.items():
        with suppress(PackageNotFoundError):
            current[name] = ".".join(version(package).split(".")[:2])
    return current
