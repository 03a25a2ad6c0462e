"""How common words are in the language at large."""

from functools import cache

_CENTIBELS_AT_ZIPF_ZERO = 900
_CENTIBELS_A_ZIPF = 100
_LISTS = {"hr": "sh"}  # Croatian shares one with Bosnian and Serbian.


@cache
def zipf_frequencies(code: str) -> dict[str, float]:
    """Case-folded words and the log10 of how often they occur in a billion. Rare words are absent."""
    import wordfreq

    code = _LISTS.get(code, code)
    if code not in wordfreq.available_languages():
        return {}
    frequencies: dict[str, float] = {}
    for centibels, words in enumerate(wordfreq.get_frequency_list(code)):
        frequencies.update(dict.fromkeys(words, (_CENTIBELS_AT_ZIPF_ZERO - centibels) / _CENTIBELS_A_ZIPF))
    return frequencies
