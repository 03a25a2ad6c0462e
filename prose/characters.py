"""Characters that stand for others: entities, whole or broken, ligatures, and those that show nothing."""

import html
import re
import unicodedata
from html.entities import html5

from .edits import Edit

# Without its semicolon, "&copy" is more likely to be part of a URL.
ENTITY = re.compile(
    r"&(?:amp;){0,3}(#\d{1,7};|#(?:3[49]|82\d\d)(?!\d)|#[xX][0-9a-fA-F]{1,6};|[a-zA-Z][a-zA-Z0-9]{1,30};|quot(?![ae])|nbsp|amp\b(?!=))"
)
BARE_ENTITIES = ("quot", "nbsp", "ldquo", "rdquo", "lsquo", "rsquo", "mdash", "ndash", "hellip")
"""Names that are no words, even where nothing else is left of their entity."""
_NAMES = (*BARE_ENTITIES, "amp", "apos", "lt", "gt")
BROKEN_END = re.compile(r";(?:(?<=\d;)|(?<=[a-z][ptosh];)|(?<=[lg]t;))")
_BROKEN = re.compile(rf"(?: ?(#\d{{2,4}}|#x[\dA-Fa-f]{{1,3}}\d)|(?: |\b)({'|'.join(_NAMES)}));\Z")
_LONGEST_BROKEN = max(map(len, _NAMES)) + len(" ;")
_LONGEST_NAME = 30
LIGATURES = "\ufb00\ufb01\ufb02\ufb03\ufb04\ufb05\ufb06\u0132\u0133"
UNUSUAL_CHARACTERS = "\0\u00ad\u200b\u2060\ufeff" + LIGATURES
UNUSUAL = re.compile(rf"[{UNUSUAL_CHARACTERS}](?:(?<=\u00ad)\s{{1,20}})?")
TERMINAL_CODE = re.compile(r"\x1b\[[0-9;]{0,30}[A-Za-z]")


def decoded(entity: re.Match[str]) -> str:
    name = entity[1]
    return (
        html.unescape("&" + name) if name[0] == "#" else html5.get(name) or html5.get(name.lower(), entity[0])
    )


def broken_entity_edits(text: str) -> list[Edit]:
    """Feeds put a space for the ampersand: "China #39;s". One must be plain, or "bug #39; fixed" is meant."""
    edits: list[Edit] = []
    is_sure = False
    for semicolon in BROKEN_END.finditer(text):
        end = semicolon.end()
        if not (found := _BROKEN.search(text, max(end - _LONGEST_BROKEN, 0), end)):
            continue
        name, before = found[1] or found[2], text[found.start() - 1 : found.start()]
        character = html.unescape(f"&{name};")
        is_letter = not character.isascii() and text[end : end + 1].isalpha()
        if character >= " " and (not character.isalnum() or is_letter):
            edits.append((found.start(), end, character))
            is_sure |= name in BARE_ENTITIES or bool(text[end : end + 1].strip()) or before == " "
            is_sure |= before + character == "s'" or (name == "amp" and _joins_names(text, found))
    return edits if is_sure else []


def _joins_names(text: str, amp: re.Match[str]) -> bool:
    """As in "Smith amp; Wesson"."""
    before = text[max(amp.start() - _LONGEST_NAME, 0) : amp.start()].rpartition(" ")[2]
    return before[:1].isupper() and text[amp.end() : amp.end() + 2].strip().isupper()


def usual(unusual: re.Match[str]) -> str:
    """A soft hyphen takes the line break after it along."""
    return unicodedata.normalize("NFKC", unusual[0]) if unusual[0].isalpha() else ""
