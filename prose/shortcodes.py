"""The tags of publishing systems: shortcodes, BBCode, Hugo, Liquid, and links in reST and wikis."""

import re

from .edits import STOP, Edit

_QUOTES = "\"'“”″‘’"
_VALUE = rf"(?:[{_QUOTES}][^{_QUOTES}\[\]]*+[{_QUOTES}]|[^\s\[\]]*+)"
_SHORTCODE = re.compile(
    rf"\[(/?)([a-zA-Z][\w-]{{0,40}}+)((?:={_VALUE})?(?:\s++[\w-]++={_VALUE})*+)\s*+/?\](?!\()"
)
SIGN = re.compile(r"\[(?:/|[a-z]{1,40}+_|[a-zA-Z][^\[\]=]{0,200}+(?:=|\]\[))")
_LINE_END = re.compile(r"[ \r]*+(?:\n|\Z)")
_WIKI_LINK = re.compile(r"(\[\[\w[^\[\]|\n]{0,200}+\|)\w[^\[\]|\n]{0,200}+(\]\])")
_SHOWN_VALUE = re.compile(rf"\s(?:text|heading|caption)=[{_QUOTES}]([^{_QUOTES}]+)")
# A Markdown link whose definition was in a part of the page that is not here.
_REFERENCE_LINK = re.compile(
    r"(\[)(?<![\w\]]\[)[^\[\]\n ]++ [^\[\]\n]++(?<=[a-z])(\]\[[a-z\d]++[_-][\w-]++\])"
)
_QUOTED_VALUE = re.compile(rf"\s[\w-]+=[{_QUOTES}]")
_BUILT_IN = frozenset("audio caption embed gallery playlist video".split())
_INLINE = frozenset("b i u s url color size font".split())
TEMPLATE_TAG = re.compile(
    r"\{(?:\{[<%] ?/?[a-z][^{}\n]{0,500}[>%]\}\}|%-? ?[a-z][^{}\n]{0,500}%\}"
    r"|: ?[.#][^{}\n]{1,200}\}|(?<= \{)#[a-z][\w-]{1,80}\})"
)
TEMPLATED_TARGET = re.compile(r"\]\([^\s(){]{0,200}\{[{%][^\n()]{0,500}\)")
# The role, the words and the target of :ref:`words <target>` or `words <target>`_.
_REST_LINK = re.compile(r"(:[a-z:]{2,20}:`|`)[^`<>]{1,200}?(\s<[^\s<>`]+>`_{0,2})")


def shortcode_edits(text: str) -> list[Edit]:
    """A word in brackets is a tag if it is closed, has a quoted setting, or stands alone or among tags."""
    found = list(_SHORTCODE.finditer(text))
    closed = {code[2].lower() for code in found if code[1]} & {
        code[2].lower() for code in found if not code[1]
    }
    sure = closed | {code[2].lower() for code in found if _is_plainly_a_tag(code)}
    # A plugin's tags share a prefix, as vc_row and vc_column do.
    prefixes = tuple({name.partition("_")[0] + "_" for name in sure if "_" in name})
    edits: list[Edit] = [(*link.span(part), "") for link in _REFERENCE_LINK.finditer(text) for part in (1, 2)]
    for code in found if sure else ():
        name = code[2].lower()
        if name in sure or name in _BUILT_IN or name.startswith(prefixes) or code[1] or " " in code[3]:
            if shown := _SHOWN_VALUE.search(text, *code.span()):
                edits += (code.start(), shown.start(1), STOP), (shown.end(1), code.end(), STOP)
            else:
                edits.append((*code.span(), "" if name in _INLINE else STOP))
    return edits


def _is_plainly_a_tag(code: re.Match[str]) -> bool:
    name, settings = code[2], code[3]
    if not name.islower():
        return False
    if "_" in name and code.string.startswith(f"[{name.partition('_')[0]}_", code.end()):
        return not code.string[code.start() - 1 : code.start()].isalnum()  # Not table[row_id][row_key].
    if "_" in name and code.string[code.start() - 1 : code.start()] in "\n" and not settings:
        return _LINE_END.match(code.string, code.end()) is not None
    is_named_as_one = name in _BUILT_IN or not name.isalpha() or settings.startswith(" id=")
    return bool(_QUOTED_VALUE.search(settings)) or (settings.startswith(" ") and is_named_as_one)


def rest_link_edits(text: str) -> list[Edit]:
    links = (link for link in _REST_LINK.finditer(text) if link[1] != "`" or link[2].endswith("_"))
    return [(*link.span(part), "") for link in links for part in (1, 2)]


def wiki_link_edits(text: str) -> list[Edit]:
    """Of [[target|words]], a reader sees the words."""
    return [(*link.span(part), "") for link in _WIKI_LINK.finditer(text) for part in (1, 2)]
