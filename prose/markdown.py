"""Markdown: its syntax, link targets and code. Quotations and callouts are text."""

import re
from typing import Any

from .code import has_words, is_sentences, reads_as_code, reads_as_prose
from .edits import STOP, Edit, blanked, edited
from .html import html_edits
from .tags import is_html

# Each begins with a literal, which the regex engine can search for quickly.
_LINK = re.compile(
    r"""\](?: \([^\s()/#.]{0,200}+(?:[/#]|\.[a-zA-Z./]) | (?<=[^\W\d]{2}\])\([^\W\d][\w-]{2,200}+\)
        | :\ +<?(?:\w+://|[./#]))""",
    re.VERBOSE,
)
_CODE = re.compile(r"`(?:``|(?<![\w`]`)[^`'\n]+`(?!\w))")
_STRONG = re.compile(r"\*\*(?<![\w*]\*\*)\w[^*\n]*(?<! )\*\*")
_BLOCK = re.compile(r"\n(?:#{2,6} \w|~~~\w|(?<=[\n\r:]\n)(?:# [^\Wa-z]|> ?[\w\[*]))")

_NOT_ASCII = re.compile(r"[^\x01-\x7f]")
_ADDRESS = re.compile(r"[/#]|\w[.:]\w")
_PLAIN_ADDRESS = re.compile(r"://|\A(?:[./#]|www\.|mailto:)|\.(?:md|html?|png|jpg|svg|pdf)\b")
_BRACKETED = re.compile(r"\[([^\[\]]++)\](?!:)")
_NO_LANGUAGE = ("", "text", "txt", "plain", "plaintext", "log", "none", "output")
_FENCE = re.compile(r"(`{3,}+|~{3,}+)(.*+)\n")
_LINE = re.compile(r"\S.*")
_QUOTE_MARKS = re.compile(r"^[ \t]*>[ \t>]*(?:\[!\w+\])?", re.MULTILINE)
_HEADING_MARKS = re.compile(r"\A#+ +|\{ ?#[\w-]+ ?\}\s*\Z")
_FRONT_MATTER = re.compile(r"---\r?\n(?:[a-z][\w-]*:.*\n(?:[ \t-] .*\n)*+)++---\r?\n")
_DESCRIPTION = re.compile(
    r"\n(?:title|description|summary|tags|keywords|[\w-]++(?=:.*? [a-z]++ [a-z])): ?(.*(?:\n[ \t-] .*)*)"
)
_DELIMITERS = {"Emphasis": 1, "Strong": 2, "Strikethrough": 2}


def is_markdown(text: str, has_blocks: bool) -> bool:
    """`has_blocks` is false if no line begins with a mark."""
    return bool(
        ("]" in text and _LINK.search(text))
        or ("`" in text and _CODE.search(text))
        or (has_blocks and _FRONT_MATTER.match(text))
        or ("*" in text and _STRONG.search(text))
        or (has_blocks and ("#" in text or ">" in text or "~" in text) and _BLOCK.search("\n\n" + text))
    )


def markdown_edits(text: str, *, for_display: bool) -> list[Edit]:
    """Only what the parser names is cut, so a text that was wrongly taken for Markdown keeps its words."""
    parts = _Parts(text, for_display)
    edits = parts.syntax
    if "<" in text and (is_html(outside := blanked(text, parts.literal)) or "<!--" in outside):
        edits += html_edits(outside, for_display=for_display)
    if for_display or (parts.code and not has_words(edited(text, edits + parts.code))):
        return edits
    return edits + parts.code


class _Parts:
    def __init__(self, text: str, for_display: bool) -> None:
        # The parser counts bytes, which in ASCII are characters.
        self.text = text if text.isascii() and "\0" not in text else _NOT_ASCII.sub("x", text)
        self.original = text
        self.for_display = for_display
        self.syntax: list[Edit] = []
        self.code: list[Edit] = []
        self.literal: list[Edit] = []
        """Where a tag is only quoted."""
        self._quoted_until = 0
        self._read(self._front_matter(), len(text))
        self._definitions()

    def _front_matter(self) -> int:
        """Returns where it ends. Of its settings, those that describe the text keep their values."""
        if not (front := _FRONT_MATTER.match(self.text)):
            return 0
        done = 0
        for value in _DESCRIPTION.finditer(self.text, 0, front.end()):
            self.syntax.append((done, value.start(1), STOP))
            done = value.end()
        self.syntax.append((done, front.end(), STOP))
        return front.end()

    def _read(self, offset: int, limit: int, is_line: bool = False) -> None:
        import pyromark

        options = pyromark.Options.ENABLE_STRIKETHROUGH | pyromark.Options.ENABLE_FOOTNOTES
        events: Any = pyromark.events_with_range(self.text[offset:limit], options=options)
        content_end = 0
        for event, place in events:
            if isinstance(event, str) or "Text" in event:  # Most are, and they need no edit.
                content_end = offset + place["end"]
                continue
            start, end = offset + place["start"], offset + place["end"]
            [(kind, detail)] = event.items()
            if kind == "Start":
                name, detail = _named(detail)
                if name in ("Link", "Image"):
                    content_end = self.text.find("[", start, end) + 1
                elif name != "CodeBlock":
                    self._element(name, start, end)
                elif not is_line:
                    self._block(detail == "Indented", start, end)
                continue
            if kind == "Code":
                self._inline_code(start, end)
            elif kind == "End" and detail in ("Link", "Image"):
                self._link(detail == "Image", start, content_end, end)
            content_end = end

    def _element(self, name: str, start: int, end: int) -> None:
        if width := _DELIMITERS.get(name):
            is_arithmetic = self.text[start - 1 : start].isalnum() and self.original[start - 1].isascii()
            if not is_arithmetic and self.text[start] == self.text[start + width - 1]:
                self.syntax += (start, start + width, ""), (end - width, end, "")
        elif name == "Heading":
            marks = _HEADING_MARKS.finditer(self.text[start:end].rstrip())
            self.syntax += ((start + mark.start(), start + mark.end(), "") for mark in marks)
            if not self.for_display and self.text[end - 1] == "\n":
                self.syntax.append((end - 1, end, STOP + "\n"))
        elif name == "BlockQuote" and not self.for_display and start >= self._quoted_until:
            self._quoted_until = end
            marks = _QUOTE_MARKS.finditer(self.text[start:end])
            self.syntax += ((start + mark.start(), start + mark.end(), "") for mark in marks)

    def _link(self, is_image: bool, start: int, content_end: int, end: int) -> None:
        opening = start + 1 + is_image
        is_subscript = self.text[start - 1 : start].isalnum() and not _ADDRESS.search(
            self.text, content_end, end
        )
        if self.text[opening - 1] == "[" and not is_subscript:
            gap = STOP if is_image and not self.for_display else ""
            self.syntax += (start, opening, gap), (max(content_end, opening), end, gap)

    def _inline_code(self, start: int, end: int) -> None:
        code = self.text[start:end]
        ticks = len(code) - len(code.lstrip("`"))
        self.literal.append((start, end, ""))
        self.syntax += (start, start + ticks, ""), (end - ticks, end, "")
        if code.startswith("```") and reads_as_code(code):  # As chat programs take a block.
            self.code.append((start, end, STOP))

    def _block(self, is_indented: bool, start: int, end: int) -> None:
        block = self.original[start:end]
        if is_indented:  # People indent paragraphs, and HTML too.
            is_code = not block.startswith("<") and reads_as_code(block)
        else:
            is_code = self._is_fenced_code(block, start, end)
        if is_code:
            self.code.append((start, end, STOP + "\n"))
            self.literal.append((start, end, ""))
        elif "](" in block:
            for line in _LINE.finditer(self.text, start, end):
                self._read(*line.span(), is_line=True)

    def _is_fenced_code(self, block: str, start: int, end: int) -> bool:
        """A fence that is never closed may be a stray mark, and tildes may underline a heading."""
        if not (fence := _FENCE.match(block)):
            return False
        body, language = block[fence.end() :].rstrip(), fence[2].strip()
        is_underline = fence[1][0] == "~" and not language and self.text[start - 2 : start].strip()
        if (
            is_underline
            or not body.endswith(fence[1])
            or " " in language.partition("=")[0].partition("{")[0].strip()
        ):
            return False
        body = body.rstrip(fence[1][0])
        self.syntax += (start, start + fence.end(), "\n"), (start + fence.end() + len(body), end, "\n")
        self.literal.append((start, end, ""))
        if language in _NO_LANGUAGE or language[0] == "{":
            return not reads_as_prose(body)
        return reads_as_code(body.partition("\n")[0]) or not is_sentences(body)

    def _definitions(self) -> None:
        """The line "[Product]: Node.js" of a ticket has the same form, but nothing refers to it."""
        import pyromark

        if "]:" in self.text:
            used = {label.lower() for label in _BRACKETED.findall(self.text)}
            for label, link in pyromark.reference_definitions(self.text).items():
                if (_ADDRESS if label.lower() in used else _PLAIN_ADDRESS).search(link["dest"]):
                    self.syntax.append((link["span"]["start"], link["span"]["end"], ""))


def _named(event: Any) -> tuple[str, Any]:
    """The parser gives a name alone, or a name with its details."""
    return (event, None) if isinstance(event, str) else next(iter(event.items()))
