"""Tells program code from sentences, since people put both in preformatted blocks."""

import re

SAMPLE_CHARACTERS = 2000
_CHARACTERS_A_SIGN = 80
_SENTENCE = re.compile(
    r"(?<!\S)(?:[^\W\d_][^\W\d_A-Z]*+(?:['’-][a-z]++)?[,.?!:]?(?:\s++|\Z)){6,}|[\u2e80-\ud7ff]{6,}"
)
_SYNTAX = re.compile(r"[{}=]|;\s*$|\w\(|^\s*[$<]", re.MULTILINE)
_STATEMENT = re.compile(r"[{}]|;\s*$", re.MULTILINE)
_PUNCTUATION = "\"'“”‘’()[],.;:?!"
_FEWEST_WORDS = 4
_WORD_SHARE, _LOWER_CASE_SHARE = 0.8, 0.4
_LETTER = re.compile(r"[^\W\d_]")


def is_sentences(block: str) -> bool:
    """Whether most of it is runs of ordinary words."""
    sample = " ".join(block[:SAMPLE_CHARACTERS].split())
    return 2 * sum(map(len, _SENTENCE.findall(sample))) > len(sample)


def reads_as_prose(block: str) -> bool:
    """Also true of an error message, and of text that numbers and abbreviations break into short runs."""
    sample = block[:SAMPLE_CHARACTERS]
    if not _STATEMENT.search(sample):
        pieces = [piece.strip(_PUNCTUATION) for piece in sample.split() if not piece[0].isdigit()]
        words = [piece for piece in pieces if piece.replace("-", "").replace("'", "").isalpha()]
        is_wordy = len(words) >= max(_FEWEST_WORDS, _WORD_SHARE * len(pieces))
        if is_wordy and sum(map(str.islower, words)) >= _LOWER_CASE_SHARE * len(words):
            return " --" not in sample or is_sentences(sample)  # A command's options.
    return is_sentences(sample)


def reads_as_code(block: str) -> bool:
    """A short block may be neither."""
    sample = block[:SAMPLE_CHARACTERS]
    return _CHARACTERS_A_SIGN * len(_SYNTAX.findall(sample)) > len(sample) and not reads_as_prose(sample)


def has_words(text: str) -> bool:
    return _LETTER.search(text) is not None
