"""Which languages to expect of a collection's documents."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log

from ...mappings.languages import ENGLISH, Languages, commonest_first, has_enough
from .detector import NO_LANGUAGE

# Penalties are in the unit of the detector's shortfalls. Of 10,000 short English texts, none fell this short.
UNEXPECTED = 4.0
_PENALTY_A_NAT = 0.4
_MOST_PENALTY = 3.0
_ESTIMATES = 4

Census = Mapping[str, int]
"""How many documents each language has."""


@dataclass(frozen=True)
class LanguagePrior:
    penalties: tuple[tuple[str, float], ...] = ((ENGLISH, 0.0),)
    """Of the expected languages, commonest first. The rarer one is, the clearer a text must be to have it."""

    @classmethod
    def even(cls, codes: Sequence[str]) -> "LanguagePrior":
        return cls(tuple((code, 0.0) for code in codes)) if codes else cls()

    @classmethod
    def of(cls, census: Census, named: Sequence[str]) -> "LanguagePrior":
        """It expects the `named` languages, or else those with enough documents."""
        expected = named or [code for code in census if has_enough(code, census)]
        counts = {code: census.get(code) or 1 for code in expected}
        most = max(counts.values(), default=1)
        penalties = (
            (code, min(round(_PENALTY_A_NAT * log(most / counts[code]), 1), _MOST_PENALTY))
            for code in commonest_first(counts)
        )
        return cls(tuple(penalties)) if counts else cls()

    @classmethod
    def stored(cls, languages: Languages) -> "LanguagePrior":
        return cls(tuple(languages.prior.items()))

    @cached_property
    def expected(self) -> dict[str, float]:
        return dict(self.penalties)

    def likeliest(self, shortfalls: Mapping[str, float]) -> str:
        if shortfalls.get(NO_LANGUAGE) == 0:
            return self.penalties[0][0]
        return min(
            shortfalls, key=lambda code: (shortfalls[code] + self.expected.get(code, UNEXPECTED), code)
        )


def estimate_prior(
    count: Callable[[LanguagePrior], Census], named: Sequence[str]
) -> tuple[LanguagePrior, Census]:
    """A prior and the census under it. Each corrects the other, since short texts go with the prior."""
    prior = LanguagePrior.even(named)
    census = count(prior)
    for _ in range(_ESTIMATES):
        if (better := LanguagePrior.of(census, named)) == prior:
            break
        prior, census = better, count(better)
    return prior, census
