"""Decides what a text is and reads it, for analysis or for display.

Each rule runs only if a character that it needs is there, so plain text passes at the cost of a few searches.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from . import characters, furniture, hyphens, noise, shortcodes
from .edits import STOP, OffsetMap, edited, substituted
from .html import html_edits
from .hyphens import Frequencies
from .latex import latex_edits
from .mail import SENDER, has_attribution, html_mail_edits, mail_edits
from .markdown import is_markdown, markdown_edits
from .tags import is_html, is_page

# A line that begins as none in running prose does: with a quotation mark, a rule, a header or encoded data.
_MARKED_LINE = re.compile(
    rf"\n(?![A-Za-z]{{1,40}}+ [^:])(?:[ \t]{{0,8}}+(?:[>#~:}}|]|--|__|\w{{1,3}}+>)|{SENDER}|[!-~]{{45}})"
)
_PARAGRAPH_END = re.compile(rf"{STOP}|\n\s*\n")
_STOPS = re.compile(rf"{STOP}[\s{STOP}]*")
# A text with none of these is left alone by every rule.
_SIGNS = (
    *f"|<&{{]`*\\@\f\x1b{characters.UNUSUAL_CHARACTERS}{hyphens.OTHER_HYPHENS}",
    *("://", "Next", "\nRT", " RT", furniture.TURNS_PAGE, furniture.SECOND_PAGE),
    *(_MARKED_LINE, characters.BROKEN_END, furniture.LETTERED, hyphens.ASCII_BREAK, noise.REPLY_LINE),
)
_SHORT_CHARACTERS = 400
_TOP_CHARACTERS = 100
_ASCII = bytes(range(128))
_NO_FREQUENCIES: Frequencies = {}


def clean(text: str, frequencies: Frequencies = _NO_FREQUENCIES, offsets: OffsetMap | None = None) -> str:
    """The author's own words, without markup, code, addresses, quoted mail and page furniture.

    `frequencies` tell words from pieces. `offsets` is filled with the way back to places in `text`.
    """
    has_blocks = (
        "\n" in text
        and (_MARKED_LINE.match("\n" + text[:_TOP_CHARACTERS]) or _MARKED_LINE.search(text)) is not None
    )
    if (has_blocks or ("@" in text and has_attribution(text))) and not is_page(text):
        text = edited(text, mail_edits(text), offsets)
        text = substituted(text, noise.ENCODED_LINES, noise.unless_words, offsets)
    text, was_html = _without_markup(text, has_blocks, False, offsets)
    if was_html:
        text = edited(text, html_mail_edits(text), offsets)
    if "\\" in text:
        text = edited(text, latex_edits(text), offsets)
    if "/" in text and ":" in text and "://" in text:
        text = edited(text, noise.url_edits(text), offsets)
    if "<" in text:
        text = noise.without_placeholders(text, frequencies, offsets)
    if text.startswith("RT") or ("@" in text and noise.SHARES.search(text)):
        text = substituted(text, noise.RETWEET, STOP, offsets)
    if marks := noise.REPLY_MARKS.match(text):
        text = edited(text, [(*marks.span(), STOP)], offsets)
    if " RT" in text:
        text = substituted(text, noise.ASKS_TO_SHARE, STOP, offsets)
    return _with_plain_words(_without_furniture(text, offsets), frequencies, offsets)


def clean_all(texts: Sequence[str], frequencies: Frequencies = _NO_FREQUENCIES) -> list[str]:
    """The same as `clean` on each. Most short texts need no rule, which one search of them all shows."""
    short = [row for row, length in enumerate(map(len, texts)) if length < _SHORT_CHARACTERS]
    pieces = [texts[row] for row in short]
    joined = "\n" + "\n".join(pieces)
    ends = list(accumulate([len(piece) + 1 for piece in pieces]))
    plain = set(short)
    for sign in _SIGNS:
        at = 0
        while (at := _find(sign, joined, at)) >= 0:
            piece = bisect_right(ends, at)
            plain.discard(short[piece])
            at = ends[piece]
    return [text if row in plain else clean(text, frequencies) for row, text in enumerate(texts)]


def _find(sign: str | re.Pattern[str], text: str, start: int) -> int:
    if isinstance(sign, str):
        return text.find(sign, start)
    return found.start() if (found := sign.search(text, start)) else -1


def readable(text: str) -> str:
    """The text as a reader should see it: without markup, but with its code, addresses and quotations."""
    text, was_html = _without_markup(text, "\n" in text, True, None)
    if was_html:
        return paragraphs(text)
    return _STOPS.sub("\n\n", text).strip() if STOP in text else text


def opening(text: str, characters: int) -> str:
    """On one line, without markup. A text that was cut short may end in half a surrogate pair."""
    return " ".join(readable(text).split())[:characters].encode(errors="replace").decode()


def paragraphs(text: str) -> str:
    """The text of an HTML page with a blank line between its blocks, and no other line breaks."""
    return "\n\n".join(filter(None, (" ".join(part.split()) for part in _PARAGRAPH_END.split(text))))


def _without_markup(
    text: str, has_blocks: bool, for_display: bool, offsets: OffsetMap | None
) -> tuple[str, bool]:
    """Also says whether it was HTML."""
    if "\x1b" in text:
        text = substituted(text, characters.TERMINAL_CODE, "", offsets)
    if "{" in text:
        text = substituted(text, shortcodes.TEMPLATED_TARGET, "](#)", offsets)
        if not for_display:
            text = substituted(text, shortcodes.TEMPLATE_TAG, STOP, offsets)
    if "`" in text and ">`" in text:
        text = edited(text, shortcodes.rest_link_edits(text), offsets)
    if "]" in text and "]]" in text:
        text = edited(text, shortcodes.wiki_link_edits(text), offsets)
    was_html = False
    if is_plain := not (is_markdown(text, has_blocks) and not is_page(text)):
        if was_html := "<" in text and is_html(text):
            text = edited(text, html_edits(text, for_display=for_display), offsets)
    else:
        text = edited(text, markdown_edits(text, for_display=for_display), offsets)
    if "&" in text:
        is_escaped = is_plain and not was_html and "&lt;" in text
        text = substituted(text, characters.ENTITY, characters.decoded, offsets)
        if is_escaped and (was_html := is_html(text)):  # As feeds carry it.
            text = edited(text, html_edits(text, for_display=for_display), offsets)
    if ";" in text and characters.BROKEN_END.search(text):
        text = edited(text, characters.broken_entity_edits(text), offsets)
    if "[" in text and shortcodes.SIGN.search(text):
        text = edited(text, shortcodes.shortcode_edits(text), offsets)
    return text, was_html


def _without_furniture(text: str, offsets: OffsetMap | None) -> str:
    turns_page = furniture.TURNS_PAGE.search(text)
    if turns_page or "\f" in text or ("\n" in text and furniture.SECOND_PAGE.search(text)):
        text = edited(text, furniture.running_line_edits(text), offsets)
    if turns_page or "Next" in text[:_TOP_CHARACTERS]:  # A first page has no "Prev".
        text = edited(text, furniture.navigation_edits(text), offsets)
    if "|" in text and furniture.LOWER_CASE_BAR.search(text):
        text = edited(text, furniture.lower_case_navigation_edits(text), offsets)
    if furniture.LETTERED.search(text):
        text = edited(text, furniture.section_number_edits(text), offsets)
    return text


def _with_plain_words(text: str, frequencies: Frequencies, offsets: OffsetMap | None) -> str:
    # Searching a text for each of twenty characters is slower than taking out its ASCII once.
    rare = "" if text.isascii() else text.encode(errors="ignore").translate(None, _ASCII).decode()
    if "\0" in text or (rare and characters.UNUSUAL.search(rare)):
        if any(map(rare.__contains__, characters.LIGATURES)):
            text = edited(text, hyphens.ligature_gap_edits(text, frequencies), offsets)
        text = substituted(text, characters.UNUSUAL, characters.usual, offsets)
    if rare or ("-" in text and hyphens.ASCII_BREAK.search(text)):
        text = edited(text, hyphens.hyphen_edits(text, frequencies, "-" + rare), offsets)
    return text
