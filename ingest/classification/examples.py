"""The documents to learn from: all of them, or a sample that depends on their ids alone."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from ...mappings import Json
from ...mappings.document import Document
from ...mappings.settings import Settings
from ..bag_of_words.terms import READ_CHARACTERS, opening_text
from ..corpus.corpus import sample_rank
from ..corpus.passes import affordable

SAMPLE_CHARACTERS = 50_000_000
MOST_CLASSES = 500

OVERHEAD_CHARACTERS = 250
_RESERVED_FOR_EACH_CLASS = 20


@dataclass(frozen=True)
class Example:
    document: Document
    """Cut to the text that a classifier reads."""
    address: Json
    """Where the engine keeps it."""
    characters: int
    """The length of the whole text."""
    fingerprint: str = ""

    @classmethod
    def from_hit(cls, hit: Json, settings: Settings) -> "Example":
        whole = Document.from_source(hit["_id"], hit.get("_source", {}), settings)
        labels = tuple(label for label in map(str.strip, whole.labels) if label)
        document = Document(
            whole.id, whole.title[:READ_CHARACTERS], (opening_text(whole),), labels, language=whole.language
        )
        routing = {"routing": hit["_routing"]} if "_routing" in hit else {}
        return cls(
            document,
            {"_index": hit["_index"], "_id": hit["_id"], **routing},
            whole.characters,
            whole.fingerprint,
        )

    @cached_property
    def rank(self) -> tuple[int, str, str]:
        return rank_of(self.document.id, self.address["_index"])

    @property
    def size(self) -> int:
        return self.document.characters + OVERHEAD_CHARACTERS

    def opening(self, characters: int) -> "Example":
        (text,) = self.document.texts
        is_short = len(text) <= characters
        return (
            self if is_short else replace(self, document=replace(self.document, texts=(text[:characters],)))
        )

    def labelled(self, labels: Iterable[str]) -> "Example":
        if (labels := tuple(dict.fromkeys(labels))) == self.document.labels:
            return self
        return replace(self, document=replace(self.document, labels=labels))


def rank_of(id: str, index: str) -> tuple[int, str, str]:
    """Orders documents for a sample, and tells apart those that share an id."""
    return sample_rank(id), id, index


def bounded_sample(examples: Iterable[Example], characters: int) -> tuple[list[Example], int]:
    """Examples of about this size in all, and how many there were. Twice that is held, and the reserved.

    A few of each class come first, so that no rare class is lost; then the rest, by rank.
    """
    pool: list[Example] = []
    added = total = 0
    for example in examples:
        pool.append(example)
        added, total = added + example.size, total + 1
        if added > characters:
            pool, added = _contenders(pool, characters), 0
    return _within(_contenders(pool, characters), characters), total


def _contenders(examples: list[Example], characters: int) -> list[Example]:
    """All that the sample may need, whatever comes later: a reserved one can give way to a smaller."""
    ranked = sorted(examples, key=lambda example: example.rank)
    seen: Counter[str] = Counter()
    reserved = []
    for example in ranked:
        seen.update(labels := example.document.labels)
        if any(seen[label] <= _RESERVED_FOR_EACH_CLASS for label in labels):
            reserved.append(example)
    wanted = reserved[: MOST_CLASSES * _RESERVED_FOR_EACH_CLASS] + _within(ranked, characters)
    return list({example.rank: example for example in wanted}.values())


def _within(examples: list[Example], characters: int) -> list[Example]:
    return affordable(examples, (example.size for example in examples), characters)
