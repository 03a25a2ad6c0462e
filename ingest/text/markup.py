"""Finds the parts of an HTML text that a reader would not count as its content."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser

# Plain text has angle brackets too: "a < b", "<ann@example.org>".
_REAL_TAG = re.compile(r"<(?:/[a-z][a-z0-9]*>|!--|(?:a|b|i|p|br|hr|li|div|img|span|html|body)[\s/>])", re.I)

_FURNITURE = frozenset(
    "aside button footer iframe menu nav noscript pre script select style svg template textarea".split()
)
_FURNITURE_ROLES = frozenset({"banner", "contentinfo", "navigation", "search"})
_INLINE = frozenset(
    "a abbr b big cite code em font i ins mark q s small span strong sub sup tt u var wbr".split()
)
_NEVER_CLOSED = frozenset("area base br col embed hr img input li link meta p source track wbr".split())


def is_html(text: str) -> bool:
    return "<" in text and _REAL_TAG.search(text) is not None


def markup_spans(text: str) -> Iterator[tuple[int, int, bool]]:
    """The start and end of each tag, comment or piece of page furniture, and whether a phrase stops there."""
    parser = _Parser()
    # On one line, the parser's column is an offset. It raises on an unknown "<![", but not on a comment.
    # It is never closed, which takes quadratic time on unfinished tags; the last tag flushes its text.
    parser.feed(text.replace("\n", " ").replace("<![", "<!_") + "<br>")
    ends = [start for start, _ in parser.events[1:]] + [parser.getpos()[1]]
    for (start, stops), end in zip(parser.events, ends, strict=False):
        if stops is not None and start < len(text):
            yield start, min(end, len(text)), stops
    if parser.cdata_elem and ends:  # A script or style that is never closed.
        yield min(ends[-1], len(text)), len(text), True


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.events: list[tuple[int, bool | None]] = []
        self._furniture = ""
        self._depth = 0

    def _record(self, stops: bool | None) -> None:
        self.events.append((self.getpos()[1], True if self._depth else stops))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._depth:
            self._depth += tag == self._furniture
        elif tag not in _NEVER_CLOSED and (tag in _FURNITURE or dict(attrs).get("role") in _FURNITURE_ROLES):
            self._furniture, self._depth = tag, 1
        self._record(tag not in _INLINE)

    def handle_endtag(self, tag: str) -> None:
        self._record(tag not in _INLINE)
        if self._depth:
            self._depth -= tag == self._furniture

    def handle_data(self, data: str) -> None:
        self._record(None)

    def handle_comment(self, data: str) -> None:
        self._record(False)

    def handle_decl(self, decl: str) -> None:
        self._record(False)

    handle_pi = handle_comment
