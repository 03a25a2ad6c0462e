"""The choices that shape an enrichment. They are stored with the model."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..errors import InputError
from . import Json
from .arguments import hold_tuples
from .concepts import ConceptKind
from .edits import TreeEdit, tree_edit_from_json
from .languages import AUTO

RANKER = "ranker"
"""The keyphrase method that is not one of the papers'."""

# Each attribute's stored name. An attribute can be renamed freely; a stored name only with a migration.
_ENTRY_NAMES = {
    "label": "label",
    "synonyms": "synonyms",
    "broader": "broader",
    "id": "id",
    "description": "description",
    "kind": "kind",
    "merged": "merged",
    "translations": "translations",
    "shared_label": "shared_label",
    "language": "language",
}
_CURATION_NAMES = {
    "blocked": "blocked",
    "aliases": "aliases",
    "thesaurus": "thesaurus",
    "thesaurus_only": "thesaurus_only",
    "ceiling": "ceiling",
}
_SETTINGS_NAMES = {
    "title_field": "title_field",
    "text_fields": "text_fields",
    "label_field": "label_field",
    "learn_from": "learn_from",
    "language": "language",
    "language_field": "language_field",
    "top": "top",
    "keyphrases": "keyphrases",
    "vocabulary": "vocabulary",
    "extra_fields": "extra_fields",
    "parameters": "parameters",
    "curation": "curation",
    "people": "people",
    "edits": "edits",
    "encoder": "encoder",
}


@dataclass(frozen=True)
class Entry:
    """One concept of a controlled vocabulary."""

    label: str
    synonyms: tuple[str, ...] = ()
    broader: tuple[str, ...] = ()
    """The labels of its parents, or the ids of those that are of another kind."""
    id: str = ""
    description: str = ""
    kind: ConceptKind = "thesaurus"
    """An entry of another kind is a concept of an exported tree, and its label is not looked for in texts."""
    merged: tuple[str, ...] = ()
    """The ids of the concepts that were merged into it there."""
    translations: tuple[tuple[str, ...], ...] = ()
    """For each language of a multilingual vocabulary: its code, the label in it, and then its synonyms."""
    shared_label: str = ""
    """What all the trees of a model with several languages call its concept. `for_language` sets it."""
    language: str = ""
    """That of the tree which it was exported from."""

    def __post_init__(self) -> None:
        hold_tuples(self, "synonyms", "broader", "merged", "translations")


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

    def __post_init__(self) -> None:
        if isinstance(self.aliases, Mapping):
            object.__setattr__(self, "aliases", self.aliases.items())
        hold_tuples(self, "blocked", "aliases", "thesaurus")
        if any(isinstance(pair, str) or len(pair) != 2 for pair in self.aliases):
            raise InputError('Give aliases as pairs of a phrase and its label: [("MRI", "scan")].')
        if not all(isinstance(entry, Entry) for entry in self.thesaurus):
            raise InputError('Give a thesaurus as entries, [Entry("solar power")], or use read_curation.')

    @property
    def vocabulary(self) -> list[Entry]:
        """The entries whose labels and synonyms are found in texts, and preferred as keyphrases."""
        kinds = ("thesaurus", "learned", "added") if self.thesaurus_only else ("thesaurus",)
        return [entry for entry in self.thesaurus if entry.kind in kinds]

    @property
    def is_multilingual(self) -> bool:
        return any(entry.translations for entry in self.thesaurus)

    def lacks(self, code: str) -> bool:
        """Whether the thesaurus says which languages it is in, and this is not among them."""
        codes = (words[0] for entry in self.thesaurus for words in entry.translations)
        return self.is_multilingual and code not in codes

    def for_language(self, code: str, modelled: Sequence[str]) -> "Curation":
        """With the thesaurus in the words of one of the `modelled` languages."""
        if not self.is_multilingual:
            return self
        return replace(self, thesaurus=_translated(self, code, modelled))

    def to_json(self) -> Json:
        thesaurus = [_stored(entry, _ENTRY_NAMES) for entry in self.thesaurus]
        return _stored(self, _CURATION_NAMES) | {"thesaurus": thesaurus}

    @classmethod
    def from_json(cls, stored: Json) -> "Curation":
        thesaurus = tuple(Entry(**_attributes(entry, _ENTRY_NAMES)) for entry in stored["thesaurus"])
        return cls(**_attributes(stored | {"thesaurus": thesaurus}, _CURATION_NAMES))


@dataclass(frozen=True)
class Settings:
    """What to read and what to write. Fields are dotted paths."""

    title_field: str | None = None
    text_fields: tuple[str, ...] = ()
    label_field: str | None = None
    learn_from: str | None = None
    language: str = AUTO
    """`auto`, or the codes of the languages to choose from: `en,de`."""
    top: int = 10
    keyphrases: str = RANKER
    vocabulary: str = "tp"
    extra_fields: tuple[str, ...] = ()
    parameters: dict[str, float] = field(default_factory=dict)
    """Thresholds of the chosen methods, by name. One left out takes its published value."""
    curation: Curation = Curation()
    people: bool = True
    """Whether people's names may be values."""
    encoder: str | None = None
    """A sentence-transformers model, by its name on the Hugging Face hub or its folder."""
    edits: tuple[TreeEdit, ...] = ()
    """Those that the model was made with. A run on an index takes them from the history of edits."""
    language_field: str | None = None
    """Where documents name their own language. That of one which does not is detected."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "language", _listed(self.language))
        hold_tuples(self, "text_fields", "extra_fields", "edits")
        if self.encoder is not None:
            object.__setattr__(self, "encoder", _located(self.encoder))

    @property
    def title_and_text_fields(self) -> list[str]:
        return [*filter(None, [self.title_field]), *self.text_fields]

    @property
    def read_fields(self) -> list[str]:
        """All that a `Document` is made from."""
        others = self.label_field, self.learn_from, self.language_field
        return [*self.title_and_text_fields, *filter(None, others)]

    @property
    def named_languages(self) -> tuple[str, ...]:
        """Empty if any may be chosen."""
        return () if self.language == AUTO else tuple(self.language.split(","))

    def for_language(self, code: str, modelled: Sequence[str] = ()) -> "Settings":
        """As the stages of one language see them. `modelled` are all of the model's, the main one first."""
        return replace(self, language=code, curation=self.curation.for_language(code, modelled or [code]))

    def changed(self, **overrides: Any) -> "Settings":
        """With these fields replaced. A dict as `curation` replaces only the fields of it that it names."""
        if isinstance(curation := overrides.get("curation"), dict):
            overrides["curation"] = replace(self.curation, **_frozen(curation))
        return replace(self, **_frozen(overrides))

    def to_json(self) -> Json:
        edits = [edit.to_json() for edit in self.edits]
        return _stored(self, _SETTINGS_NAMES) | {"curation": self.curation.to_json(), "edits": edits}

    @classmethod
    def from_json(cls, stored: Json) -> "Settings":
        """A setting that is missing takes its default, and one that this release lacks is passed over."""
        curation = Curation.from_json(stored["curation"])
        edits = tuple(map(tree_edit_from_json, stored.get("edits", ())))
        return replace(cls(**_attributes(stored, _SETTINGS_NAMES)), curation=curation, edits=edits)


def unknown_settings(stored: Json) -> list[str]:
    """The names that a later release stored. Storing the settings again would lose them."""
    curation = stored["curation"]
    unknown = stored.keys() - _SETTINGS_NAMES.values() | curation.keys() - _CURATION_NAMES.values()
    return sorted(unknown | set().union(*curation["thesaurus"]) - set(_ENTRY_NAMES.values()))


def _located(encoder: str | os.PathLike[str]) -> str | None:
    """A folder is made absolute, so that it is found from wherever the next run starts."""
    name = os.path.expanduser(encoder)
    return os.path.abspath(name) if os.path.isdir(name) or name.startswith(".") else name or None


def _translated(curation: Curation, code: str, modelled: Sequence[str]) -> tuple[Entry, ...]:
    """A concept has one id, label and place in all languages. Only the words that find it differ."""
    is_lacking = curation.lacks(code)

    def words(entry: Entry, *languages: str) -> tuple[str, ...]:
        found = {own[0]: own[1:] for own in entry.translations}
        return next((found[language] for language in languages if language in found), ())

    def local(entry: Entry) -> Entry | None:
        label, *synonyms = words(entry, code) or (entry.label, *entry.synonyms)
        own = replace(entry, label=label, synonyms=tuple(synonyms), translations=())
        if entry.kind != "thesaurus" or not entry.translations:
            return own
        if not (shared := words(entry, *modelled)):
            return None
        if len(modelled) > 1:
            id = entry.id or hashlib.blake2b(entry.label.encode(errors="replace"), digest_size=8).hexdigest()
            own = replace(own, id=id, shared_label=shared[0])
        if is_lacking or words(entry, code):
            return own
        # Its label may mean something else here, as "gift" does in German. So it only holds others.
        return replace(own, label=shared[0], synonyms=(), kind="heading")

    pairs = [(entry, local(entry)) for entry in curation.thesaurus]
    terms = [(entry, own) for entry, own in pairs if entry.kind == "thesaurus"]
    parents = {translation[1]: own for entry, own in terms for translation in entry.translations}
    parents |= {entry.label: own for entry, own in terms}
    names = {
        name: own and (own.label if own.kind == "thesaurus" else own.id) for name, own in parents.items()
    }
    return tuple(
        replace(own, broader=tuple(filter(None, (names.get(name, name) for name in own.broader))))
        for _, own in pairs
        if own
    )


def _listed(codes: str | Sequence[str]) -> str:
    """In one spelling, since a change of this setting costs a new fit."""
    text = codes if isinstance(codes, str) else ",".join(codes)
    return ",".join(sorted(set(text.lower().replace(",", " ").split()))) or AUTO


def _stored(value: object, names: Mapping[str, str]) -> Json:
    return {name: getattr(value, attribute) for attribute, name in names.items()}


def _attributes(stored: Json, names: Mapping[str, str]) -> Json:
    return _frozen({attribute: stored[name] for attribute, name in names.items() if name in stored})


def _frozen(stored: Json) -> Json:
    """JSON has only lists, and settings must compare equal after a round trip."""

    def tuples(value: object) -> object:
        return tuple(map(tuples, value)) if isinstance(value, list | tuple) else value

    return {name: tuples(value) for name, value in stored.items()}
