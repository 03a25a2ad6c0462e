"""The LaTeX that abstracts and papers keep. The words inside a command stay."""

import re
import unicodedata
from collections.abc import Iterator

from .edits import STOP, Edit

# Paths such as C:\Users\{name} and HKLM\Products{A1} have none of these.
_SIGN = re.compile(
    r"""\\(?:(?<![:\\]\\)(?:(?<!\w\\)[A-Z][a-zA-Z]++|[a-z]{2,}+)\*?(?:\[[^\[\]\n]{0,40}\])?\{
        | (?<=[{$]\\)[a-zA-Z]{2}
        | ["'`^~]\{[a-zA-Z]\} | (?<=\{\\)["'`^~] | (?<=[a-zA-Z]\\)"[aou][a-z]
        | \((?=[^()\n]{0,80}?\\[a-zA-Z]{2})[^\n]{1,160}?\\\))""",
    re.VERBOSE,
)
_FORMULA_SIGN = re.compile(r"\$[^$\\\n]{0,200}+(?<![:\\])\\[a-z]{2}[^$\n]{0,80}+\$(?!\d)")
_LONE_COMMAND = re.compile(r"\\(?<![\w:\\]\\)([a-z]{2,7}+)(?![\\\w])")
_MATHS = re.compile(r"[\\_^=<>+]|\A\$++\S.*(?<=\S)\$\Z", re.DOTALL)
_PART = re.compile(
    r"""(?P<accent>\{\\["'`^~=.][a-zA-Z]\} | \\["'`^~=.cvuH]\{[a-zA-Z]\} | \\["'`^~][a-zA-Z])
      | (?P<path>(?<=\b[A-Z]:)\\[^\s$}]*)
      | (?P<escaped>\\[%&$#_{}])
      | (?P<formula>\$\$?[^$]{1,300}\$\$?(?!\d) | \\\([^$]{1,300}?\\\) | \\\[[^$]{1,600}?\\\])
      | \\(?P<command>[a-zA-Z]+)\*?(?:(?:\[[^\[\]\n]{0,80}\]){1,2}(?=\{))?
      | \\[\\,;!/ ] | [{}~]""",
    re.VERBOSE,
)
_MARK = re.compile(r"[\\{}$~]")
_ACCENTS = dict(
    zip("\"'`^~=.cvuH", "\u0308\u0301\u0300\u0302\u0303\u0304\u0307\u0327\u030c\u0306\u030b", strict=True)
)
# The first argument of these is a key, an address or a setting.
_TAKES_KEY = re.compile(
    r"\w*cite\w*|\w*ref|label|url|begin|end|input|include\w*|usepackage|documentclass|bib\w+|\w*color|[hv]space"
)
_KEY = re.compile(r"\{[^{}]{0,300}\}")
_STYLE = re.compile(
    r"emph|text\w+|math\w+|underline|mbox|href|em|it|bf|sc|tt|rm|sl|sf|cal|\w+(?:shape|series)"
)
_WORDS = re.compile(r"(?<![\\\w])[^\W\d_]{2,},? [^\W\d_]{3,}\b")
_PRICE = re.compile(r"\$\d[\d.,]*+ [a-z]{2}.*\s\$", re.DOTALL)
_SYMBOL = re.compile(r"\$(?:(\w+)|\\([a-zA-Z]+))\$")


def latex_edits(text: str) -> Iterator[Edit]:
    is_sure = _SIGN.search(text) or ("$" in text and _FORMULA_SIGN.search(text))
    if not is_sure and not any(map(_greek, _LONE_COMMAND.findall(text))):
        return
    closers: list[str] = []
    at = 0
    while found := _MARK.search(text, at):
        if not (part := _PART.match(text, found.start())):
            at = found.end()
            continue
        start, at = part.span()
        replacement = " "
        if part["accent"]:
            mark, letter = part[0].strip("{}\\").replace("{", "")
            replacement = unicodedata.normalize("NFC", letter + _ACCENTS[mark])
        elif part["path"]:
            continue
        elif part["escaped"]:
            replacement = part[0][1]
        elif part["formula"]:
            # The text between two prices, or a formula with words in it.
            if _WORDS.search(part[0]) or _PRICE.fullmatch(part[0]) or not _MATHS.search(part[0]):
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
