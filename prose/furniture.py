"""What a layout adds to a text: running headers and footers, section numbers, and words for turning pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise

from .code import has_words
from .edits import STOP, Edit, edited

NAVIGATION_WORDS = frozenset(
    {"Prev", "Previous", "Next", "Up", "Home", "Top", "Back", "Contents", "Index", "Back to top"}
)
_TURNS = "|".join(sorted({*NAVIGATION_WORDS, *map(str.upper, NAVIGATION_WORDS)}, reverse=True))
_UNIT = r" (?i:page|chapter|section|topic|post|article)\b"
_TURN = rf"(?:{_TURNS})\b(?:{_UNIT})?"
_BETWEEN = r"[\s|«»‹›<>←→·•/\[\]]{1,12}"
_NAVIGATION = re.compile(rf"\b{_TURN}(?:{_BETWEEN}{_TURN})+|\bPrev\b(?!\.| [A-Z][a-z]++ ?[\d;.,])")
_NAVIGATION_SIGNS = (
    re.compile(rf"P(?:rev(?:ious)?|REV(?:IOUS)?)\b(?:{_UNIT}|(?! [a-z]))"),
    re.compile(rf"Home{_BETWEEN}Next"),
)
TURNS_PAGE = re.compile(r"P(?:rev|REV|age \d)")
_OF = "(?:of|von|sur|de|van|di|/)"
SECOND_PAGE = re.compile(rf"2(?:(?<=[ea] 2) ?{_OF} ?\d|(?<=- 2) -)")
_SURE_NAVIGATION = re.compile(
    r"Prev\b|Previous\W+(?:Next|Up)|Next\W+Previous|Home\W+Next|\w\W+\w+\W+\w", re.I
)
_WHOLE_BAR = re.compile(r"(?=.*\bPrev\b)(?:\w+\W+){2}\w", re.DOTALL)

LOWER_CASE_BAR = re.compile(
    r"\|(?:(?<=\bprev \|)|(?<=\bprevious \|)|(?= prev(?:ious)?\s*+(?:\||$)))", re.MULTILINE
)
_LOWER_CASE_TURN = rf"\b(?:{_TURNS.lower()})\b"
_LOWER_CASE_NAVIGATION = re.compile(rf"{_LOWER_CASE_TURN}(?:\s\|\s{_LOWER_CASE_TURN})+")

_LOWER_CASE_WORD = re.compile(r"[\"'”]? [a-z]")
_SMALL_WORD = re.compile(r"\b[a-z]{1,4} [\"'“]?\Z")

# Plain numbers are never phrases, but "F.12" is a word. "X.25" and "B.1.1.7 spreads" are names.
LETTERED = re.compile(
    r"""\.(?<=[A-Z]\.)(?:(?<=\b.\.)\d\d?(?:\.\d\d?){0,4}\b(?!\.?\d)
        | (?<=[IVX][IVX]\.)(?:[A-H1-9](?:\.\d)?\b|(?=\ )))""",
    re.VERBOSE,
)
_LETTERS = re.compile(r"\b(?:[A-Z]|[IVX]{2,5})\Z")
_REFERENCE = re.compile(r"(?:\b(?:Section|Appendix|Annex|Table|Figure|Example)s?|§)\s\Z", re.IGNORECASE)
_LINE_START = re.compile(rf"(?:\A|[\n\f{STOP}])[ \t]*\Z")
_HEADING_FOLLOWS = re.compile(r"\.\s+\w|[ \t\xa0]+[A-Z]")
_CONTEXT = 12
_LAST_APPENDIX = "M"

_OF_ALL = rf"[ ]\d{{1,4}}[ ]?{_OF}[ ]?\d.{{0,80}}+"
_PAGE_END = re.compile(r"\f")
_PAGE_NUMBER = re.compile(
    rf"""(?:P(?<!\b(?:on|in|to|at|of)\ P)age\ \d{{1,4}} | -\ \d{{1,4}}\ -
        | Page{_OF_ALL} | page{_OF_ALL} | P[aá]gina{_OF_ALL} | Seite{_OF_ALL})[ \t\r]*+(?:\n|\Z)""",
    re.VERBOSE,
)
_LINE = re.compile(r"\S[^\n\f]*")
_NUMBER = re.compile(r"\d{1,9}")
_ROMAN_NUMBER = re.compile(r"[ivx]{1,6}\s*")
_EDGE_LINES = 3
_LONGEST_LINE = 160
# Books print one header on left pages and another on right ones.
_NEARBY_PAGES, _LEAST_PAGES = 4, 3


def navigation_edits(text: str) -> Iterator[Edit]:
    """Two of the words may be a title, such as "Back Home" or "Top Up"."""
    for sign in _NAVIGATION_SIGNS:
        for found in sign.finditer(text):
            around = max(found.start() - _LONGEST_LINE, 0), found.end() + _LONGEST_LINE
            runs = _NAVIGATION.finditer(text, *around)
            yield from ((*run.span(), STOP) for run in runs if _is_navigation(run))


def lower_case_navigation_edits(text: str) -> list[Edit]:
    """As in "next | previous | index"."""
    return [(*run.span(), STOP) for run in _LOWER_CASE_NAVIGATION.finditer(text) if "prev" in run[0]]


def _is_navigation(run: re.Match[str]) -> bool:
    """Prose speaks of "the Next/Previous buttons"."""
    text, (start, end) = run.string, run.span()
    is_in_sentence = _LOWER_CASE_WORD.match(text, end) or _SMALL_WORD.search(
        text[max(start - _CONTEXT, 0) : start]
    )
    return bool(_WHOLE_BAR.match(run[0]) or (not is_in_sentence and _SURE_NAVIGATION.search(run[0])))


def section_number_edits(text: str) -> Iterator[Edit]:
    for found in LETTERED.finditer(text):
        if not (letters := _LETTERS.search(text, max(found.start() - _CONTEXT, 0), found.start())):
            continue
        start, end = letters.start(), found.end()
        before = text[max(start - _CONTEXT, 0) : start]
        may_head = text[start] <= _LAST_APPENDIX or len(letters[0]) > 1 or text.startswith(".", end)
        if _REFERENCE.search(before) or (
            may_head and _LINE_START.search(before) and _HEADING_FOLLOWS.match(text, end)
        ):
            yield start, end, STOP


def running_line_edits(text: str) -> list[Edit]:
    """The lines that neighbouring pages begin or end with, whatever their numbers."""
    ends = [end.end() for end in (_PAGE_END if "\f" in text else _PAGE_NUMBER).finditer(text)]
    pages = [page for page in pairwise([0, *ends, len(text)]) if _LINE.search(text, *page)]
    if len(pages) < 2:
        return []
    tops = [list(islice(_LINE.finditer(text, *page), _EDGE_LINES)) for page in pages]
    bottoms = [list(islice(_lines_upwards(text, *page), _EDGE_LINES)) for page in pages]
    edits = [(*line.span(), "") for edges in (tops, bottoms) for line in _running(edges)]
    # Pages that are all alike, such as forms, have no other text.
    return edits if has_words(edited(text, edits)) else []


def _lines_upwards(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    while end > start:
        above = max(text.rfind("\n", start, end), start)
        if line := _LINE.search(text, above, end):
            yield line
        end = above


def _running(edges: list[list[re.Match[str]]]) -> Iterator[re.Match[str]]:
    """`edges` are the lines of each page from one edge inwards. The first that does not recur is content."""
    pages_with: dict[str, set[int]] = defaultdict(set)
    numbered: Counter[tuple[str, int]] = Counter()
    for page, lines in enumerate(edges):
        for line in lines:
            pages_with[_wording(line)].add(page)
            numbered.update(_numberings(line, page))
    least = min(_LEAST_PAGES, len(edges))
    for page, lines in enumerate(edges):
        nearby = range(page - _NEARBY_PAGES, page + _NEARBY_PAGES + 1)
        for line in lines:
            wording = _wording(line)
            recurs = len(pages_with[wording].intersection(nearby)) >= least
            counts_pages = any(numbered[one] > 1 for one in _numberings(line, page))
            if len(wording) <= _LONGEST_LINE and (recurs or counts_pages):
                yield line
            elif has_words(wording):
                break


def _wording(line: re.Match[str]) -> str:
    return "" if _ROMAN_NUMBER.fullmatch(line[0]) else " ".join(_NUMBER.sub("", line[0]).split())


def _numberings(line: re.Match[str], page: int) -> set[tuple[str, int]]:
    """The same for two lines that differ only in a page number at one end. A chapter may have just two."""
    words = line[0].split()
    numbers = (word for word in (words[0], words[-1]) if _NUMBER.fullmatch(word))
    return {(_wording(line), int(number) - page) for number in numbers}
