"""Which languages a model has, and where each one's parts are stored."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache, lru_cache

from .parts import CONCEPTS

ENGLISH = "en"
AUTO = "auto"
"""As a setting: whichever languages the documents have."""

# The languages that spaCy has trained models for.
NAMES = {
    **{"ca": "Catalan", "da": "Danish", "de": "German", "el": "Greek", "en": "English", "es": "Spanish"},
    **{"fi": "Finnish", "fr": "French", "hr": "Croatian", "it": "Italian", "ja": "Japanese", "ko": "Korean"},
    **{"lt": "Lithuanian", "mk": "Macedonian", "nb": "Norwegian", "nl": "Dutch", "pl": "Polish"},
    **{"pt": "Portuguese", "ro": "Romanian", "ru": "Russian", "sl": "Slovenian", "sv": "Swedish"},
    **{"uk": "Ukrainian", "zh": "Chinese"},
}
_CODES = {name.lower(): code for code, name in NAMES.items()} | {"no": "nb"}
_LONGEST_TAG = 35

# The share keeps the detector's rare mistakes from adding up to a language in a large collection.
_LEAST_DOCUMENTS, _LEAST_SHARE = 20, 0.002
_AMPLE_SHARE = 0.25  # Of a collection that is itself a handful.
_IN_LANGUAGE = "@"


@dataclass(frozen=True)
class Languages:
    modelled: tuple[str, ...]
    """Those that have an analysis and statistics of their own. The first is the main one."""
    documents: dict[str, int] = field(default_factory=dict)
    """How many documents each language had at the fit, modelled or not, commonest first."""
    prior: dict[str, float] = field(default_factory=dict)
    """The languages that detection expects, commonest first, each with its penalty."""
    unavailable: dict[str, str] = field(default_factory=dict)
    """Why a language that had enough documents is not modelled, and what to do about it."""
    shared: tuple[str, ...] = ()
    """The parts that serve all the languages."""
    is_written: bool = True
    """Whether documents get `about.language`. A model of release 0.1.0 writes only what it did then."""

    @property
    def main(self) -> str:
        return self.modelled[0]

    @property
    def has_one_tree(self) -> bool:
        return len(self.modelled) == 1 or CONCEPTS in self.shared

    def part(self, name: str, code: str) -> str:
        """Where a language's part is stored."""
        return name if code == self.main or name in self.shared else f"{name}{_IN_LANGUAGE}{code}"

    def why_unmodelled(self, code: str, named: Sequence[str]) -> str:
        """The language's name, and why. `named` are the languages that the settings allow."""
        if named and code not in named:
            why = "is not among those chosen with --language"
        elif code in self.unavailable or code not in NAMES:
            why = "has no model"
        else:
            why = "had too few documents for a model"
        return f"{language_name(code)}, which {why}"

    def newcomers(self, strays: Mapping[str, int], named: Sequence[str]) -> list[str]:
        """The languages that a refit would add, now that these strays have come."""
        documents = Counter(self.documents) + Counter(strays)
        possible = (code for code in sorted(strays) if code in NAMES and code not in self.unavailable)
        return [code for code in possible if (code in named if named else has_enough(code, documents))]

    def to_bytes(self) -> bytes:
        return json.dumps(asdict(self)).encode()

    @classmethod
    def read(cls, stored: bytes | None, code: str) -> "Languages":
        """A model that lacks this part has the one language of its settings, `code`."""
        if not stored:
            return cls((code,), prior={code: 0.0}, is_written=False)
        found = json.loads(stored)
        modelled, shared = tuple(found["modelled"]), tuple(found["shared"])
        return cls(
            modelled, found["documents"], found["prior"], found["unavailable"], shared, found["is_written"]
        )


def plain_part(name: str) -> str:
    """The name of a part without its language."""
    return name.partition(_IN_LANGUAGE)[0]


def has_enough(code: str, documents: Mapping[str, int]) -> bool:
    """Whether a language is more than a stray among so many documents of each."""
    count, total = documents.get(code, 0), sum(documents.values())
    least = min(max(_LEAST_DOCUMENTS, _LEAST_SHARE * total), _AMPLE_SHARE * total)
    return count > 0 and (count >= least or count == max(documents.values()))


def to_read(offered: Iterable[str], named: Sequence[str]) -> list[str]:
    """Which of a file's languages to read, English first. If it offers none of use, the one to ask for."""
    wanted = [code for code in dict.fromkeys(offered) if code in (named or NAMES)]
    return sorted(wanted, key=lambda code: code != ENGLISH) or [(*named, ENGLISH)[0]]


def needs_tags(languages: Sequence[str], named: Sequence[str]) -> bool:
    """Whether labels that were read in these languages must say which they are in."""
    return list(languages) != to_read((), named)


def commonest_first(documents: Mapping[str, int]) -> dict[str, int]:
    return dict(sorted(documents.items(), key=lambda pair: (-pair[1], pair[0])))


def arrival(newcomers: Sequence[str]) -> str:
    """Empty if there are none."""
    names = ", ".join(map(language_name, newcomers))
    return names and f"Documents in {names} have come since the fit."


def language_name(code: str) -> str:
    name = NAMES.get(code) or _registered_names().get(code)
    return f"{name} ({code})" if name else f"'{code}'"


@cache
def _registered_names() -> dict[str, str]:
    """The English name of each language with a code of two letters, from IANA's registry."""
    from langcodes.registry_parser import parse_registry

    return {
        entry["Subtag"]: entry["Description"][0].partition(" (")[0]
        for entry in parse_registry()
        if entry.get("Type") == "language" and len(entry["Subtag"]) == 2 and "Deprecated" not in entry
    }


@lru_cache(1000)
def language_code(value: str) -> str:
    """That of `de`, `de-AT`, `DE_de`, `deu`, `ger` or `German`. Empty for what names no language."""
    from langcodes import Language, tag_is_valid

    tag = value.strip().lower().replace("_", "-").partition(".")[0]  # A locale may name its encoding.
    if tag not in _CODES and len(tag) <= _LONGEST_TAG and tag_is_valid(tag):
        tag = Language.get(tag).prefer_macrolanguage().language or ""
        return _CODES.get(tag, tag if len(tag) == 2 else "")
    return _CODES.get(tag) or {name.lower(): code for code, name in _registered_names().items()}.get(tag, "")
