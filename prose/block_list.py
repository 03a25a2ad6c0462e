"""Tells which values and indexed terms would give a blocked phrase away."""

from collections.abc import Iterable

from .phrases import WORD, fold, inflections


class BlockList:
    """A phrase stands for itself in any case, in the singular and in the plural."""

    def __init__(self, phrases: Iterable[str], splits: bool = True) -> None:
        """Unless it `splits` them, the words of a longer phrase are allowed on their own."""
        worded = [words for phrase in phrases if (words := WORD.findall(fold(phrase)))]
        self._phrases = {(*words[:-1], last) for words in worded for last in inflections(words[-1])}
        self._lengths = set(map(len, worded))
        self.words = {word for phrase in self._phrases if splits or len(phrase) == 1 for word in phrase}

    def bars(self, term: str, is_value: bool) -> bool:
        """A value must hold a whole phrase. The words of a text are indexed apart, so any one is enough."""
        words = WORD.findall(fold(term))
        if not is_value:
            return not self.words.isdisjoint(words)
        return any(
            tuple(words[at : at + length]) in self._phrases
            for length in self._lengths
            for at in range(len(words))
        )
