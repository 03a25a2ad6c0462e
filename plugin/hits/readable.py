"""Stored text as a reader should see it: HTML as its paragraphs, and entities as their characters."""

import html
import re
from html.parser import HTMLParser

# A text that only quotes a tag, such as "<img src=x>" or "<CSN>", has none of these, and keeps it.
_LAYOUT = re.compile(r"<(?:p|br ?/?|/(?:a|p|div|span|li|td|h[1-6]|body))>", re.IGNORECASE)
# Without its semicolon, "&copy" is more likely to be part of a URL.
_ENTITY = re.compile(r"&#?\w{1,31};")

_UNSEEN = frozenset("nav noscript script style svg template title".split())
_BLOCKS = frozenset("article blockquote br dd div dt h1 h2 h3 h4 h5 h6 li p pre section td th".split())


def readable(text: str) -> str:
    if not _LAYOUT.search(text):
        return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    reader = _Reader()
    # It raises on an unknown "<![". Closing it is slow on unfinished tags, so a last tag flushes its text.
    reader.feed(text.replace("<![", "<!_") + "<br>")
    return "\n\n".join(filter(None, (" ".join("".join(pieces).split()) for pieces in reader.paragraphs)))


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.paragraphs: list[list[str]] = [[]]
        self._unseen: set[str] = set()

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in _UNSEEN:
            self._unseen.add(tag)
        elif tag in _BLOCKS:
            self.paragraphs.append([])

    def handle_endtag(self, tag: str) -> None:
        self._unseen.discard(tag)
        if tag in _BLOCKS:
            self.paragraphs.append([])

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self.paragraphs[-1].append(data)
