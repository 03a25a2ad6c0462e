"""Words that a line's end broke in two, also where a converter has since made the break a space."""

import re
import unicodedata
from collections.abc import Iterator, Mapping

from .edits import Edit

Frequencies = Mapping[str, float]
"""Lower-case words and their Zipf values: the log10 of how often they occur in a billion."""

# Scanners give the not sign, and PDF converters two characters of their own.
_HYPHENS, _DASHES = "\u2010\u2011\u2043\u2e17\ufe63\uff0d\u00ac\ufffe", "\u2012\u2013\u2212"
OTHER_HYPHENS = _HYPHENS + _DASHES
_BREAK = r"(?:(?<=[^\W\d_].)|(?<=[^\W\d_]{2} .)(?= ?\r?\n))(\s{1,24})(?=(\w{1,40}))"
_BREAKS = {hyphen: re.compile(hyphen + _BREAK) for hyphen in "-" + OTHER_HYPHENS}
ASCII_BREAK = _BREAKS["-"]
_INSIDE_WORD = re.compile(r"\ufffe(?<=[^\W\d_].)()(?=(\w{1,40}))")
_AFTER_LIGATURE = re.compile(r"[\ufb00-\ufb04] (?=([a-z]{1,40}))")
_HEAD = re.compile(r"[^\W\d_]*")
_LONGEST_WORD = 40
_NEARBY_CHARACTERS = 10_000
_COMMON, _CONJUNCTION = 3.0, 6.3
_TEN_TIMES = 1.0


def hyphen_edits(text: str, frequencies: Frequencies, marks: str) -> Iterator[Edit]:
    """The hyphen goes from "cap-ture", stays in "real-time", and stays apart in "pre- and post-war".

    Only the hyphens among `marks` are looked for.
    """
    breaks = [pattern for hyphen, pattern in _BREAKS.items() if hyphen in marks]
    for pattern in breaks + [_INSIDE_WORD] * ("\ufffe" in marks):
        for found in pattern.finditer(text):
            if (joint := _joint(found, frequencies)) is not None:
                yield _start(found), found.end(), joint


def ligature_gap_edits(text: str, frequencies: Frequencies) -> Iterator[Edit]:
    """Converters take a ligature's width for a space: "ﬁ nance"."""
    for found in _AFTER_LIGATURE.finditer(text):
        head = unicodedata.normalize("NFKC", _word_before(text, found.start() + 1)).lower()
        if _is_one_word(head, found[1], frequencies):
            yield found.start() + 1, found.end(), ""


def _joint(found: re.Match[str], frequencies: Frequencies) -> str | None:
    """What stands between the two parts, if they belong together."""
    text, gap = found.string, found[1]
    head, tail = _word_before(text, _start(found)), found[2]
    is_line_end = not gap or gap.count("\n") == 1 or gap.strip(" ") in ("\r", "\u2028")
    if found[0][0] in _DASHES or _start(found) < found.start():  # Seldom a hyphen.
        return "" if is_line_end and _is_one_word(head.lower(), tail, frequencies) else None
    if not (tail[0].islower() or (head + tail).isupper()) or not tail.isalpha():
        return "-" if is_line_end else None
    if _is_one_word(head.lower(), tail.lower(), frequencies):
        return ""
    first, second, whole = (frequencies.get(word.lower(), 0) for word in (head, tail, head + tail))
    if second > _CONJUNCTION and not is_line_end:
        return None
    nearby = max(found.start() - _NEARBY_CHARACTERS, 0), found.end() + _NEARBY_CHARACTERS
    # Its first letter is left out, since it may be a capital in one place only.
    if text.find(f"{head[1:] or head}-{tail}", *nearby) >= 0:
        return "-"
    if second > _CONJUNCTION and not whole:
        return None
    if len(head) > 1 and text.find(head[1:] + tail, *nearby) >= 0 and (whole or min(first, second) < _COMMON):
        return ""
    if not is_line_end:
        return None
    return "-" if min(first, second) > max(whole + _TEN_TIMES, _COMMON) else ""


def _start(hyphen: re.Match[str]) -> int:
    """Some converters put a space before it."""
    return hyphen.start() - (hyphen.string[hyphen.start() - 1] == " ")


def _is_one_word(head: str, tail: str, frequencies: Frequencies) -> bool:
    """Whether the whole is more common than one of its parts."""
    return frequencies.get(head + tail, 0) > min(frequencies.get(head, 0), frequencies.get(tail, 0))


def _word_before(text: str, end: int) -> str:
    backwards = _HEAD.match(text[max(end - _LONGEST_WORD, 0) : end][::-1])
    return backwards[0][::-1] if backwards else ""
