"""How common words are in the language at large."""

import gzip
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import msgspec

_CENTIBELS_AT_ZIPF_ZERO = 900
_CENTIBELS_A_ZIPF = 100
_LISTS = {"hr": "sh"}  # Croatian shares one with Bosnian and Serbian.


@cache
def zipf_frequencies(code: str) -> dict[str, float]:
    """Case-folded words and the log10 of how often they occur in a billion. Rare words are absent."""
    frequencies: dict[str, float] = {}
    for centibels, words in enumerate(_bands(_LISTS.get(code, code))):
        frequencies.update(dict.fromkeys(words, (_CENTIBELS_AT_ZIPF_ZERO - centibels) / _CENTIBELS_A_ZIPF))
    return frequencies


def _bands(code: str) -> list[list[str]]:
    """As `wordfreq.get_frequency_list`, whose import takes longer than reading the list does."""
    for size in ("large", "small"):
        file = Path(str(distribution("wordfreq").locate_file(f"wordfreq/data/{size}_{code}.msgpack.gz")))
        if file.exists():
            _header, *bands = msgspec.msgpack.decode(gzip.decompress(file.read_bytes()))
            return bands
    return []
