"""Tells program code from sentences, since people put both in preformatted blocks."""

import re

SAMPLE_CHARACTERS = 2000
_SENTENCE = re.compile(
    r"(?<!\S)(?:[^\W\d_][^\W\d_A-Z]*+(?:['’-][a-z]++)?[,.?!:]?(?:\s++|\Z)){6,}|[\u2e80-\ud7ff]{6,}"
)
_SYNTAX = re.compile(r"[{}=]|;\s*$|\w\(|^\s*[$<]", re.MULTILINE)
_LETTER = re.compile(r"[^\W\d_]")


def reads_as_prose(block: str) -> bool:
    """Whether most of it is runs of ordinary words."""
    sample = " ".join(block[:SAMPLE_CHARACTERS].split())
    return 2 * sum(map(len, _SENTENCE.findall(sample))) > len(sample)


def reads_as_code(block: str) -> bool:
    return _SYNTAX.search(block, 0, SAMPLE_CHARACTERS) is not None and not reads_as_prose(block)


def has_words(text: str) -> bool:
    return _LETTER.search(text) is not None
