"""The tags of publishing systems: WordPress's shortcodes, BBCode, Hugo, Liquid, and links in reST."""

import re

from .edits import STOP, Edit

_QUOTES = "\"'“”″‘’"
_VALUE = rf"(?:[{_QUOTES}][^{_QUOTES}\[\]]*+[{_QUOTES}]|[^\s\[\]]*+)"
_SHORTCODE = re.compile(
    rf"\[(/?)([a-zA-Z][\w-]{{0,40}}+)((?:={_VALUE})?(?:\s++[\w-]++={_VALUE})*+)\s*+/?\](?!\()"
)
_QUOTED_VALUE = re.compile(rf"\s[\w-]+=[{_QUOTES}]")
_BUILT_IN = frozenset("audio caption embed gallery playlist video".split())
_INLINE = frozenset("b i u s url color size font".split())
TEMPLATE_TAG = re.compile(r"\{(?:\{[<%] ?/?[a-z][^{}\n]{0,500}[>%]\}\}|%-? ?[a-z][^{}\n]{0,500}%\})")
TEMPLATED_TARGET = re.compile(r"\]\([^\s(){]{0,200}\{[{%][^\n()]{0,500}\)")
# The role, the words and the target of :ref:`words <target>` or `words <target>`_.
_REST_LINK = re.compile(r"(:[a-z:]{2,20}:`|`)[^`<>]{1,200}?(\s<[^\s<>`]+>`_{0,2})")


def shortcode_edits(text: str) -> list[Edit]:
    """A word in brackets is a tag only if it is closed, has a quoted setting, or stands among tags."""
    found = list(_SHORTCODE.finditer(text))
    closed = {code[2].lower() for code in found if code[1]} & {
        code[2].lower() for code in found if not code[1]
    }
    sure = closed | {code[2].lower() for code in found if _is_plainly_a_tag(code)}
    return [
        (*code.span(), "" if name in _INLINE else STOP)
        for code in (found if sure else ())
        if (name := code[2].lower()) in sure or "_" in name or code[1] or code[3]
    ]


def _is_plainly_a_tag(code: re.Match[str]) -> bool:
    if "_" in code[2] and code.string.startswith("[", code.end()):
        return not code.string[code.start() - 1 : code.start()].isalnum()  # Not table[row_id][column].
    return bool(_QUOTED_VALUE.search(code[3]) or (code[3] and code[2] in _BUILT_IN))


def rest_link_edits(text: str) -> list[Edit]:
    links = (link for link in _REST_LINK.finditer(text) if link[1] != "`" or link[2].endswith("_"))
    return [(*link.span(part), "") for link in links for part in (1, 2)]
