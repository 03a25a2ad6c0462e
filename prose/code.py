"""Tells program code from sentences, since people put both in preformatted blocks."""

import re

SAMPLE_CHARACTERS = 2000
_CHARACTERS_A_SIGN = 80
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
    """A short block may be neither."""
    sample = block[:SAMPLE_CHARACTERS]
    return _CHARACTERS_A_SIGN * len(_SYNTAX.findall(sample)) > len(sample) and not reads_as_prose(sample)


def has_words(text: str) -> bool:
    return _LETTER.search(text) is not None
