"""Broad headings, for subjects that documents are about but seldom name."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ..core.arrays import Array
from ..core.packing import shipped
from ..meaning.vectors import unit
from ..meaning.word_vectors import word_vectors

_OWN_WORDS = 0.5  # Against the words that show its sense: a "library" can be of books or of code.


@dataclass(frozen=True)
class BroadHeadings:
    forms: list[str]
    senses: list[str]
    """The words that show what each means."""
    vectors: Array
    broader: Array
    """The row of the heading that each falls under, or else its own."""


@cache
def headings(language: str) -> BroadHeadings:
    """There are headings for English only."""
    lines = shipped("headings-en.txt").decode().splitlines() if language == "en" else []
    entries = [line.split(": ") for line in lines if not line.startswith("#")]
    own, sense = (unit(word_vectors().of([entry[column] for entry in entries])) for column in range(2))
    is_broad = np.array([not form.startswith(" ") for form, _ in entries], bool)
    broader = np.maximum.accumulate(np.arange(len(entries)) * is_broad)
    return BroadHeadings(
        [form.strip() for form, _ in entries],
        [words for _, words in entries],
        unit(_OWN_WORDS * own + sense),
        broader,
    )
