"""Changes to a text, and the way back from the changed text to the original."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from operator import itemgetter

STOP = "\x1e"
"""Left where something was cut out that no phrase may cross."""

Edit = tuple[int, int, str]
"""A start, an end, and what takes their place."""


class OffsetMap:
    """From offsets in an edited text back to those in the original, through each round of edits."""

    def __init__(self) -> None:
        self._rounds: list[list[tuple[int, int, int, int]]] = []

    def record(self, edits: Iterable[Edit]) -> None:
        moves, shift = [], 0
        for start, end, replacement in edits:
            moves.append((start + shift, start + shift + len(replacement), start, end))
            shift += len(replacement) - (end - start)
        self._rounds.append(moves)

    def origin(self, start: int, end: int) -> tuple[int, int]:
        """Where one or more characters of the edited text stand in the original."""
        for moves in reversed(self._rounds):
            start, end = _before(moves, start)[0], _before(moves, end - 1)[1]
        return start, end


def _before(moves: list[tuple[int, int, int, int]], at: int) -> tuple[int, int]:
    if passed := bisect_right(moves, at, key=itemgetter(0)):
        _, new_end, start, end = moves[passed - 1]
        if at < new_end:
            return start, end
        at += end - new_end
    return at, at + 1


def edited(text: str, edits: Iterable[Edit], offsets: OffsetMap | None = None) -> str:
    """The edits may come in any order. One that lies inside another is dropped."""
    if not (ordered := sorted(edits)):
        return text
    made: list[Edit] = []
    done = 0
    for start, end, replacement in ordered:
        if end > max(start, done):
            if made and made[-1][0] == start:
                made[-1] = start, end, replacement
            else:
                made.append((max(start, done), end, replacement))
            done = end
    if offsets:
        offsets.record(made)
    pieces, done = [], 0
    for start, end, replacement in made:
        pieces += text[done:start], replacement
        done = end
    return "".join(pieces) + text[done:]


def substituted(
    text: str, pattern: re.Pattern[str], new: str | Callable[[re.Match[str]], str], offsets: OffsetMap | None
) -> str:
    """As `pattern.sub`, which is much quicker than a list of edits."""
    if offsets:
        spans = ((found, new if isinstance(new, str) else new(found)) for found in pattern.finditer(text))
        offsets.record((*found.span(), put) for found, put in spans if put != found[0])
    return pattern.sub(new, text)


def cuts(pattern: re.Pattern[str], text: str, replacement: str = STOP) -> list[Edit]:
    return [(*found.span(), replacement) for found in pattern.finditer(text)]


def blanked(text: str, spans: Iterable[Edit]) -> str:
    """With spaces in place of these spans, so that a parser passes over them and offsets still hold."""
    return edited(text, [(start, end, " " * (end - start)) for start, end, _ in spans])
