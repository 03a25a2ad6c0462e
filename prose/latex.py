"""The LaTeX that abstracts and papers keep. The words inside a command stay."""

import re
import unicodedata
from collections.abc import Iterator

from .edits import STOP, Edit

# A path such as C:\Users\{name} has none of these.
_SIGN = re.compile(
    r"""\\(?:(?<![:\\]\\)[a-zA-Z]{2,}\*?(?:\[[^\[\]\n]{0,40}\])?\{ | (?<=[{$]\\)[a-zA-Z]{2}
        | ["'`^~]\{[a-zA-Z]\} | (?<=\{\\)["'`^~] | (?<=[a-zA-Z]\\)"[aou][a-z]
        | (?<=\ \\)[a-z]{2,}[^$\n]{0,40}\$(?!\d))""",
    re.VERBOSE,
)
_PART = re.compile(
    r"""(?P<accent>\{\\["'`^~=.][a-zA-Z]\} | \\["'`^~=.cvu]\{[a-zA-Z]\} | \\["'`^~][a-zA-Z])
      | (?P<escaped>\\[%&$#_{}])
      | (?P<formula>\$\$?[^$]{1,300}\$\$?(?!\d) | \\\([^$]{1,300}?\\\) | \\\[[^$]{1,600}?\\\])
      | \\(?P<command>[a-zA-Z]+)\*?(?:(?:\[[^\[\]\n]{0,80}\]){1,2}(?=\{))?
      | \\[\\,;!/ ] | [{}~]""",
    re.VERBOSE,
)
_ACCENTS = dict(
    zip("\"'`^~=.cvu", "\u0308\u0301\u0300\u0302\u0303\u0304\u0307\u0327\u030c\u0306", strict=True)
)
# The first argument of these is a key, an address or a setting.
_TAKES_KEY = re.compile(
    r"\w*cite\w*|\w*ref|label|url|begin|end|input|include\w*|use\w+|documentclass|bib\w+|\w*color|[hv]space"
)
_KEY = re.compile(r"\{[^{}]{0,300}\}")
_STYLE = re.compile(
    r"emph|text\w+|math\w+|underline|mbox|href|em|it|bf|sc|tt|rm|sl|sf|cal|\w+(?:shape|series)"
)
_WORDS = re.compile(r"(?<![\\\w])[^\W\d_]{2,},? [^\W\d_]{3,}\b")
_SYMBOL = re.compile(r"\$(?:(\w+)|\\([a-zA-Z]+))\$")


def latex_edits(text: str) -> Iterator[Edit]:
    if not _SIGN.search(text):
        return
    closers: list[str] = []
    at = 0
    while part := _PART.search(text, at):
        start, at = part.span()
        replacement = " "
        if part["accent"]:
            mark, letter = part[0].strip("{}\\").replace("{", "")
            replacement = unicodedata.normalize("NFC", letter + _ACCENTS[mark])
        elif part["escaped"]:
            replacement = part[0][1]
        elif part["formula"]:
            if _WORDS.search(part[0]):  # The text between two prices, or a formula with words in it.
                at = start + 1
                continue
            symbol = _SYMBOL.fullmatch(part[0])
            replacement = (symbol and (symbol[1] or _greek(symbol[2]))) or STOP
        elif name := part["command"]:
            if _TAKES_KEY.fullmatch(name) and (key := _KEY.match(text, at)):
                at = key.end()
            replacement = "" if _STYLE.fullmatch(name) else _greek(name) or STOP
            if text.startswith("{", at):
                closers.append(replacement and STOP)
                at += 1
            elif name.endswith("TeX"):
                replacement = name
        elif part[0] == "{":
            closers.append(replacement := "")
        elif part[0] == "}":
            replacement = closers.pop() if closers else STOP
        yield start, at, replacement


def _greek(name: str) -> str:
    case = "CAPITAL" if name[0].isupper() else "SMALL"
    try:
        return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")
    except KeyError:
        return ""
