"""The header of a block list, a table of aliases or a vocabulary: what each column holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_HEADINGS = {
    "phrase": "phrase term word keyword keyphrase block blocked stopword concept name",
    "label": "label preferred preferredlabel preferredterm preferredname preflabel canonical descriptor "
    "to replacement",
    "synonyms": "synonym alias aliases variant altlabel alternativelabel alternatelabel hiddenlabel usefor "
    "usedfor uf from",
    "broader": "broader broaderterm broaderuri broaderconcept parent parentid bt",
    "id": "id uri identifier conceptid concepturi classid code",
    "description": "definition description scopenote",
    "other": "note comment reason notation",
}
_ROLES = {heading: role for role, headings in _HEADINGS.items() for heading in headings.split()}
_WITH_LANGUAGE = re.compile(r"(.+?)[ _@.:(\[-]+([a-z]{2})(?:[_-][a-z]{2})?[)\]]?")
_NOT_LETTERS = re.compile(r"^skos(?:xl)?:|[\W_]")
_WORDS = re.compile(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])")
_IDENTIFIER = re.compile(r"[a-zA-Z]{2,}(?:_[a-zA-Z0-9]+)+|[a-z]{3,}(?:[A-Z][a-z]+)+")
_ADDRESS_OR_NUMBER = re.compile(r"<?\w+://\S+|[\d.]+\Z")

KNOWN_HEADINGS = "label, synonyms, broader, id; or phrase, alias"


@dataclass(frozen=True)
class Headings:
    """The names that a column may have. One such as `label_fi` counts only in its own language."""

    language: str

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and bool(self.role(name))

    def role(self, name: str) -> str:
        """Empty if the name is not known."""
        role, language = _parsed(name)
        return role if language in ("", self.language) else "other"

    def roles(self, cells: Sequence[str]) -> list[str] | None:
        """What each column holds, if the row is a header."""
        roles = list(map(self.role, cells))
        return roles if {"phrase", "label"} & set(roles) else None


def label_languages(cells: Sequence[str]) -> list[str]:
    return [language for role, language in map(_parsed, cells) if language and role in ("phrase", "label")]


def is_unknown_header(cells: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether a first row with no known label column is a header all the same."""
    filled = [cell for cell in cells if cell]
    if any(map(_ADDRESS_OR_NUMBER.match, filled)):
        return False
    if len(cells) > 1 and any(_parsed(cell)[0] in ("synonyms", "broader", "id") for cell in filled):
        return True
    if len(filled) > 1 and all(any(_parsed(word)[0] for word in _WORDS.findall(cell)) for cell in filled):
        return True
    is_capitalised = len(filled) > 1 and all(cell[0].isupper() and cell[1:2].islower() for cell in filled)
    if is_capitalised and len(below) > 1 and all(row[0][:1].islower() for row in below):
        return True
    for at, cell in enumerate(cells):
        if cell and (column := [row[at] for row in below if at < len(row) and row[at]]):
            if _IDENTIFIER.fullmatch(cell) and not any(map(_IDENTIFIER.fullmatch, column)):
                return True
            if all(map(_ADDRESS_OR_NUMBER.match, column)):
                return True
    return False


def _parsed(name: str) -> tuple[str, str]:
    """A heading's role and language, whatever its case, spacing and number."""
    name = name.strip().lower()
    if role := _role(name):
        return role, ""
    found = _WITH_LANGUAGE.fullmatch(name)
    is_tagged = (
        found
        and found[2] != "id"
        and _role(found[1]) in ("phrase", "label", "synonyms", "description", "other")
    )
    return (_role(found[1]), found[2]) if found and is_tagged else ("", "")


def _role(name: str) -> str:
    letters = _NOT_LETTERS.sub("", name).rstrip("0123456789")
    return _ROLES.get(letters) or _ROLES.get(letters.removesuffix("s"), "")
