"""HTML: its tags, what a browser does not show, and the parts of a page that are not its content."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .code import SAMPLE_CHARACTERS, has_words, reads_as_prose
from .edits import STOP, Edit, edited
from .furniture import NAVIGATION_WORDS
from .mail import only_passes_on
from .tags import ASIDES, ELEMENTS, INLINE, PROGRAMS, UNSEEN, VOID, closed_names, disarmed

if TYPE_CHECKING:
    from turbohtml import Token

_NAVIGATION_ROLES = frozenset({"banner", "contentinfo", "navigation", "search"})
_NAVIGATION_CLASS = re.compile(
    r"(?<![a-z])(?:nav(?!y|al)|breadcrumb|menu|pager|pagination|footer)|nav\b", re.I
)
_CALLOUT_CLASS = re.compile(r"admonition|callout|caution|danger|info|note|tip|warning", re.I)
# What mail programs put around a quoted mail, its attribution and a signature.
_MAIL_CLASS = re.compile(r"gmail_(?:attr|signature)|moz-(?:cite-prefix|signature)")
_CONTAINERS = frozenset("blockquote div header ol section table ul".split())
_CONTENT = frozenset("article h1 main p".split())
_BAR_CHARACTERS = 300
_LABEL_CHARACTERS = 20
_CUT_TAG = re.compile(r"""<(?:(?<=><)\w*|/\w*|[a-z]\w*\s+[\w-]+=["'][^<>]*)\Z""", re.I)
_CDATA = re.compile(r"<!\[CDATA\[|\]\]>")


@dataclass(slots=True)
class _Element:
    """One that is open, with the page's running totals at its start."""

    tag: "Token"
    characters: int
    links: int
    linked_characters: int
    paragraphs: int


def html_edits(text: str, *, for_display: bool) -> list[Edit]:
    """Code, quoted mail and footers stay `for_display`, and on a page that has nothing else."""
    page = _Page(text)
    asides = page.asides
    if page.quoted and not only_passes_on(text, page.markup + asides, page.quoted):
        asides += page.quoted
    if for_display or (asides and not has_words(edited(text, page.markup + asides))):
        return page.markup
    return page.markup + asides


class _Page:
    def __init__(self, text: str) -> None:
        self.text = text
        self.markup: list[Edit] = []
        self.asides: list[Edit] = []
        self.quoted: list[Edit] = []
        self._open: dict[str, list[_Element]] = {}
        self._characters = self._links = self._linked_characters = self._paragraphs = 0
        self._read()
        if cut := _CUT_TAG.match(text, max(text.rfind("<"), 0)):
            self.markup.append((*cut.span(), ""))
        if "<![CDATA[" in text:
            self.markup += ((*mark.span(), "") for mark in _CDATA.finditer(text))

    def _read(self) -> None:
        from turbohtml import TokenType, tokenize

        closed = closed_names(self.text)
        is_text, is_start = TokenType.TEXT, TokenType.START_TAG
        # Each run of tags is one edit. On one line, a token's column is its offset.
        run_start, replacement = None, ""
        for token in tokenize(disarmed(self.text, closed)):
            name, kind = token.tag, token.type
            if kind == is_text or (name and name not in ELEMENTS and _is_word(token, closed)):
                if run_start is not None:
                    self.markup.append((run_start, token.col, replacement))
                    run_start, replacement = None, ""
                self._characters += len((token.data or "").strip())
                continue
            if run_start is None:
                run_start = token.col
            if not name or (name in INLINE and name != "a"):
                continue
            if name != "a":
                replacement = STOP
            if kind != is_start:
                self._close(name, token.col)
            elif name not in VOID and not token.self_closing:
                self._begin(name, token)
        if run_start is not None:
            self.markup.append((run_start, len(self.text), replacement))
        for name in PROGRAMS:  # Any other element that is never closed keeps its words.
            self._close(name, len(self.text))

    def _begin(self, name: str, tag: "Token") -> None:
        self._paragraphs += name in _CONTENT
        if name == "a" or name in _CONTAINERS or name in UNSEEN or name in ASIDES:
            totals = self._characters, self._links, self._linked_characters, self._paragraphs
            self._open.setdefault(name, []).append(_Element(tag, *totals))

    def _close(self, name: str, end: int) -> None:
        if not (elements := self._open.get(name)):
            return
        element = elements.pop()
        cut = element.tag.col, end, STOP
        if name == "a":
            characters = self._characters - element.characters
            self._links += characters > 0
            self._linked_characters += characters
            if (
                characters < _LABEL_CHARACTERS
                and self._inner(element, end).strip(" «»‹›←→") in NAVIGATION_WORDS
            ):
                self.asides.append(cut)
        elif name in UNSEEN or self._is_navigation(element, end):
            self.markup.append(cut)
        elif self._is_aside(name, element, end):
            (self.quoted if name == "blockquote" else self.asides).append(cut)

    def _inner(self, element: _Element, end: int) -> str:
        start = element.tag.col
        return self.text[start : min(end, start + SAMPLE_CHARACTERS)].partition(">")[2]

    def _is_navigation(self, element: _Element, end: int) -> bool:
        """A class is only a hint: themes also call the frame round their content `nav-content`."""
        tag = element.tag
        if tag.attr("role") in _NAVIGATION_ROLES:
            return "<h1" not in self._inner(element, end)
        if self._links - element.links < 2 or self._paragraphs > element.paragraphs:
            return False
        characters = self._characters - element.characters
        linked = self._linked_characters - element.linked_characters
        is_bar = characters < _BAR_CHARACTERS or 2 * linked > characters
        return is_bar and _NAVIGATION_CLASS.search(f"{tag.attr('class')} {tag.attr('id')}") is not None

    def _is_aside(self, name: str, element: _Element, end: int) -> bool:
        tag = element.tag
        classes = tag.attr("class") or ""
        is_label = self._characters - element.characters < _LABEL_CHARACTERS
        match name:
            case "button":  # The questions of a FAQ are buttons that unfold their answers.
                return is_label
            case "pre":
                return not reads_as_prose(self._inner(element, end))
            case "aside":
                is_sidebar = is_label or self._links > element.links
                return is_sidebar and not _CALLOUT_CLASS.search(f"{classes} {tag.attr('role')}")
            case "blockquote":
                return tag.attr("type") == "cite" or "gmail_quote" in classes
            case _:
                return name in ASIDES or _MAIL_CLASS.search(classes) is not None


def _is_word(tag: "Token", closed: set[str]) -> bool:
    """Whether a tag of no known element is text, as in `List<String>`."""
    return tag.tag not in closed and not tag.attrs and not tag.self_closing
