"""The choices that shape an enrichment. They are stored with the model."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from . import Json


@dataclass(frozen=True)
class Entry:
    """One concept of a controlled vocabulary."""

    label: str
    synonyms: tuple[str, ...] = ()
    broader: tuple[str, ...] = ()
    """The labels of its parents."""
    id: str = ""


@dataclass(frozen=True)
class Curation:
    """The user's last word on phrases. Each phrase also stands for its plural, case and spelling variants."""

    blocked: tuple[str, ...] = ()
    aliases: tuple[tuple[str, str], ...] = ()
    """Pairs of a phrase and the label to write for it."""
    thesaurus: tuple[Entry, ...] = ()
    thesaurus_only: bool = False
    ceiling: float = 0.8
    """A phrase found in more than this share of a collection's documents tells none of them apart."""

    @classmethod
    def from_json(cls, stored: Json) -> "Curation":
        thesaurus = tuple(Entry(**_frozen(entry)) for entry in stored["thesaurus"])
        return cls(**_frozen(stored | {"thesaurus": thesaurus}))


@dataclass(frozen=True)
class Settings:
    """What to read and what to write. Fields are dotted paths."""

    title_field: str | None = None
    text_fields: tuple[str, ...] = ()
    label_field: str | None = None
    learn_from: str | None = None
    language: str = "en"
    top: int = 10
    keyphrases: str = "ranker"
    vocabulary: str = "tp"
    extra_fields: tuple[str, ...] = ()
    parameters: dict[str, float] = field(default_factory=dict)
    """Thresholds of the chosen methods, by name. One left out takes its published value."""
    curation: Curation = Curation()

    def changed(self, **overrides: Any) -> "Settings":
        """With these fields replaced. A dict as `curation` replaces only the fields of it that it names."""
        if isinstance(curation := overrides.get("curation"), dict):
            overrides["curation"] = replace(self.curation, **_frozen(curation))
        return replace(self, **_frozen(overrides))

    def to_json(self) -> Json:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: Json) -> "Settings":
        return cls(**_frozen(stored | {"curation": Curation.from_json(stored["curation"])}))


def _frozen(stored: Json) -> Json:
    """JSON has only lists, and settings must compare equal after a round trip."""

    def tuples(value: object) -> object:
        return tuple(map(tuples, value)) if isinstance(value, list | tuple) else value

    return {name: tuples(value) for name, value in stored.items()}
