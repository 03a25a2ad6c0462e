"""Remembers what `Describer` said of each spelling, so that a known word costs no Python step."""

from collections.abc import Callable
from functools import cache

import numpy as np

from ..core.arrays import Array
from ..core.memory import RecordMemory
from .language import Language
from .tokens import Tokens
from .words import WORD, Describer


def describe_words(tokens: Tokens, language: Language) -> Array:
    """One `WORD` record for each distinct spelling."""
    # A coordinator only ever analyses an empty batch, and need not load the language's frequencies.
    if not len(tokens.keys):
        return np.zeros(0, WORD)
    memory, describe = _lexicon(language)
    return memory.records(tokens.keys, lambda new: describe(tokens.spelled(new)).tobytes()).view(WORD)


@cache
def _lexicon(language: Language) -> tuple[RecordMemory, Callable[[list[str]], Array]]:
    return RecordMemory(WORD.itemsize), Describer(language).records
