"""Korean writes a noun and its particles as one word. They are told apart here."""

import re
from functools import lru_cache

from .frequency import zipf_frequencies
from .language import words

_CASES = "이 가 을 를 은 는 의 도 만 과 와"
_OBLIQUES = "에 에서 에게 께서 로 으로 로서 으로서 로부터 으로부터 부터 까지 보다 처럼 마다 과 와 만"
PARTICLES = words(_CASES) | {
    oblique + case for oblique in words(_OBLIQUES) for case in ("", "는", "은", "도", "의", "만")
}
PARTICLES |= {"들" + particle for particle in ("", *PARTICLES)}

_WORD = re.compile(r"\w+[가-힣]")
_LONGEST_PARTICLE = max(map(len, PARTICLES))
_NOUNS, _PREDICATES = ("nc", "nq", "f"), ("xsv", "xsm", "xsa")


def particle_starts(text: str) -> list[int]:
    return [found.end() - size for found in _WORD.finditer(text) if (size := _particle_length(found[0]))]


def is_noun(morphemes: str) -> bool:
    """By spaCy's fine tags. Its coarse ones call "in Seoul" an adverb."""
    first, *rest = morphemes.split("+")
    return first.startswith(_NOUNS) and not any(part.startswith((*_PREDICATES, "jp")) for part in rest)


@lru_cache(100_000)
def _particle_length(word: str) -> int:
    """The frequency list holds bare words, so it tells the 가 of 전문가, "expert", from the particle."""
    known = zipf_frequencies("ko")
    if word in known:
        return 0
    for size in range(min(_LONGEST_PARTICLE, len(word) - 1), 0, -1):
        if word[-size:] in PARTICLES:
            ending = _known_ending(word, known)
            return 0 if ending > size + 1 and ending > _known_ending(word[:-size], known) else size
    return 0


def _known_ending(word: str, known: dict[str, float]) -> int:
    """The length of the longest word that this one ends in."""
    return next((len(word) - at for at in range(len(word)) if word[at:] in known), 0)
