"""The header of a block list, a table of aliases or a vocabulary: what each column holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ...mappings.languages import ENGLISH, to_read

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
# These speak of a list rather than of a subject, but do not say what their column holds.
_ABOUT_A_LIST = re.compile(
    r"(?:sub)?(?:subject|topic|categor(?:y|ie)|class|heading|level|title|tag|entry)s?"
    r"|begriffe?|synonymes?|termes?|términos?|sinónimos?"
)
_LABELS = ("phrase", "label")
_WITH_LANGUAGE = re.compile(r"(.+?)[ _@.:(\[-]+([a-z]{2})(?:[_-][a-z]{2})?[)\]]?")
_NOT_LETTERS = re.compile(r"^skos(?:xl)?:|[\W_]")
_WORDS = re.compile(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])")
_IDENTIFIER = re.compile(r"[a-zA-Z]{2,}(?:_[a-zA-Z0-9]+)+|[a-z]{3,}(?:[A-Z][a-z]+)+")
_ADDRESS_OR_NUMBER = re.compile(r"<?\w+://\S+|[\d.]+\Z")

KNOWN_HEADINGS = "label, synonyms, broader, id; or phrase, alias"


@dataclass(frozen=True)
class Headings:
    """The names that a column may have. One such as `label_fi` counts only in its own language."""

    named: tuple[str, ...]
    """The languages to read. If none is named, any will do."""

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and bool(_parsed(name)[0])

    def roles(self, cells: Sequence[str]) -> list[str] | None:
        """What each column holds in the first language, if the row is a header."""
        return next(iter(self.by_language(cells).values()), None)

    def by_language(self, cells: Sequence[str]) -> dict[str, list[str]]:
        """What each column holds for each language that has labels. An unknown column holds ''."""
        parsed, tagged = list(map(_parsed, cells)), label_languages(cells)
        languages = to_read(tagged, self.named)
        has_untagged = any(role in _LABELS and not code for role, code in parsed)
        if has_untagged and (first := to_read([ENGLISH], self.named)[0]) not in languages:
            languages.insert(0, first)

        def role_in(language: str, role: str, code: str) -> str:
            # Beside `label_de`, a plain `label` is in the first language.
            is_firsts = language != languages[0] and role in (*_LABELS, "synonyms") and not code
            return role if code in ("", language) and not is_firsts else "other"

        found = {language: [role_in(language, *pair) for pair in parsed] for language in languages}
        return {language: roles for language, roles in found.items() if set(_LABELS) & set(roles)}


def label_languages(cells: Sequence[str]) -> list[str]:
    return [language for role, language in map(_parsed, cells) if language and role in _LABELS]


def is_unknown_header(cells: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether a first row with no known label column is a header all the same."""
    filled = [cell for cell in cells if cell]
    if any(map(_ADDRESS_OR_NUMBER.match, filled)):
        return False
    if len(cells) > 1 and any(_parsed(cell)[0] in ("synonyms", "broader", "id") for cell in filled):
        return True
    if len(filled) > 1 and all(any(_parsed(word)[0] for word in _WORDS.findall(cell)) for cell in filled):
        return True
    if len(filled) > 1 and any(_ABOUT_A_LIST.fullmatch(_letters(cell.lower())) for cell in filled):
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
    letters = _letters(name)
    return _ROLES.get(letters) or _ROLES.get(letters.removesuffix("s"), "")


def _letters(name: str) -> str:
    return _NOT_LETTERS.sub("", name).rstrip("0123456789")
