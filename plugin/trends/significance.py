"""Whether a value's share has changed by more than chance would make it."""

from dataclasses import dataclass
from math import lgamma, log

LEVEL = 0.05
"""The most that the chance may be of reporting anything at all, when nothing has changed."""

LEAST_ODDS_RATIO = 1.5
"""Among many documents even a slight change is certain, and of no interest."""

_SMOOTHING = 0.5
_NEGLIGIBLE = 1e-9


@dataclass(frozen=True, slots=True)
class Shares:
    """How many of one period's documents have a value, and how many of the other's."""

    count: int
    documents: int
    other_count: int
    other_documents: int

    @property
    def odds_ratio(self) -> float:
        def odds(count: int, documents: int) -> float:
            return (count + self._prior(documents)) / (max(documents - count, 0) + self._prior(documents))

        return odds(self.count, self.documents) / odds(self.other_count, self.other_documents)

    @property
    def excess(self) -> float:
        """How many more documents have it than would at the other period's share."""
        return self.count - self.other_count * self.documents / self.other_documents

    @property
    def strength(self) -> float:
        """Weighing the ratio by the documents keeps both broad subjects and small accidents from the top."""
        return self.excess * log(self.odds_ratio)

    def is_higher(self, occurrences: int) -> bool:
        """Fisher's exact test, with a weighted Bonferroni correction.

        `occurrences` counts every value of every document in both periods. Each value gets its own part of
        them as its part of the level, half for rising and half for falling. The parts add up to the level
        however many values there are, and none depends on the dates, so it does no harm to choose values by
        their counts before testing them.
        """
        if self.excess <= 0 or self.odds_ratio < LEAST_ODDS_RATIO:
            return False
        return self.log_chance() <= log(LEVEL / 2 * (self.count + self.other_count) / occurrences)

    def log_chance(self) -> float:
        """Of a count at least this high, if dates were dealt at random: the hypergeometric tail."""
        # On a live index a value may be counted a moment after its period's documents were.
        count, other = min(self.count, self.documents), min(self.other_count, self.other_documents)
        lacking, other_lacking = self.documents - count, self.other_documents - other
        exactly = (
            _log_choices(count, lacking)
            + _log_choices(other, other_lacking)
            - _log_choices(count + other, lacking + other_lacking)
        )
        tail = term = 1.0
        for step in range(min(lacking, other)):
            term *= (lacking - step) * (other - step) / ((count + step + 1) * (other_lacking + step + 1))
            tail += term
            if term < _NEGLIGIBLE * tail:
                break
        return exactly + log(tail)

    def _prior(self, documents: int) -> float:
        """In proportion to each period's size, so that equal shares have a ratio of 1."""
        return 2 * _SMOOTHING * documents / (self.documents + self.other_documents)


def _log_choices(taken: int, left: int) -> float:
    return lgamma(taken + left + 1) - lgamma(taken + 1) - lgamma(left + 1)
