"""A text, Markdown or HTML file as one document."""

import html
import re
from collections.abc import Iterable

from ...errors import InputError
from ...mappings import Json
from ...mappings.limits import DOCUMENT_CHARACTERS
from ...prose.edits import edited
from ...prose.html import html_edits
from ...prose.reader import paragraphs
from .files import TOO_LONG, File, NotTextError

TEXT = (".txt", ".text", ".rst")
MARKDOWN = (".md", ".markdown", ".mdx")
HTML = (".html", ".htm", ".xhtml")

# Each line must be YAML's: a rule above the text and another further down enclose no settings.
_FRONT_MATTER = re.compile(
    r"--- *\n(\w[\w-]*:.*\n(?:(?:[\w.\"' -]++:.*|[ \t#\]}].*|- .*)?\n)*+)--- *(?:\n|\Z)"
)
_TITLE_ENTRY = re.compile(r"^title:(?: [>|][+-]? *$)?(.*(?:\n[ \t].*)*)", re.MULTILINE)
_HEADING = re.compile(r"# (.+)|(.+)\n=+$", re.MULTILINE)
_TITLE_TAG = re.compile(r"<title[^<>]*>([^<]*)</title>", re.IGNORECASE)


def read_page(file: File, blocks: Iterable[str]) -> Json:
    """Its `title`, which may be empty, and its `text`."""
    text = ""
    for block in blocks:
        text += block
        if "\0" in block:
            raise NotTextError(f"{file}: binary, not text.")
        if len(text) > DOCUMENT_CHARACTERS:
            raise InputError(f"{file}: {TOO_LONG}")
    text = text.strip()
    title = ""
    if file.suffix in HTML:
        title, text = html_page(text)
        first, _, rest = text.partition("\n\n")
        text = rest if first == title else text
    elif file.suffix in MARKDOWN:
        title, text = _markdown(text)
    return {"title": title, "text": text}


def _markdown(text: str) -> tuple[str, str]:
    title = ""
    if front := _FRONT_MATTER.match(text):
        entry = _TITLE_ENTRY.search(front[1])
        title, text = " ".join(entry[1].split()).strip("\"' ") if entry else "", text[front.end() :].lstrip()
    if heading := _HEADING.match(text):
        words = (heading[1] or heading[2]).strip().removesuffix(" #")
        if title in ("", words):
            title, text = words, text[heading.end() :].lstrip()
    return title, text


def html_page(page: str) -> tuple[str, str]:
    """The title and the paragraphs, without navigation, footers, asides, scripts or code blocks."""
    title = ""
    if found := _TITLE_TAG.search(page):
        title, page = _spaced(found[1]), page[: found.start()] + page[found.end() :]
    return title, paragraphs(html.unescape(edited(page, html_edits(page, for_display=False))))


def _spaced(text: str) -> str:
    return " ".join(html.unescape(text).split())
