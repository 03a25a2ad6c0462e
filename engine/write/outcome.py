"""What became of some documents."""

from array import array
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import zip_longest

from ...mappings import Json

_EXAMPLES = 3
_REMEMBERED = 1_000


@dataclass
class Reasons:
    """Documents counted by reason, with a few ids of each. It stays small however many there are."""

    counts: Counter[str] = field(default_factory=Counter)
    examples: dict[str, list[str]] = field(default_factory=dict)
    remembered: list[tuple[int, str]] = field(default_factory=list)
    """The sequence number and the reason of the first documents, for finding them again."""

    @property
    def total(self) -> int:
        return self.counts.total()

    @property
    def seq_nos(self) -> list[int]:
        """Those that are remembered, reason by reason in the order of `report`."""
        return [seq_no for why, _ in self.counts.most_common() for seq_no in self._seq_nos_of(why)]

    @property
    def is_all_remembered(self) -> bool:
        return len(self.remembered) == self.total

    def add(self, reason: str, id: str, seq_no: int) -> None:
        self.merge(Reasons(Counter([reason]), {reason: [id] if id else []}, [(seq_no, reason)]))

    def merge(self, other: "Reasons") -> None:
        self.counts.update(other.counts)
        for reason, ids in other.examples.items():
            self.examples[reason] = [*self.examples.get(reason, ()), *ids][:_EXAMPLES]
        self.remembered += other.remembered[: _REMEMBERED - len(self.remembered)]

    def only(self, ids: Mapping[int, str]) -> "Reasons":
        """Those of the remembered documents that are among these, given by sequence number.

        An id may be empty, if it is not known.
        """
        kept = Reasons()
        for why in self.counts:
            # An example may say more than the id.
            for seq_no, example in zip_longest(self._seq_nos_of(why), self.examples.get(why, ())):
                if seq_no in ids:
                    kept.add(why, example or ids[seq_no], seq_no)
        return kept

    def report(self) -> list[Json]:
        """Commonest first."""
        ranked = self.counts.most_common()
        return [{"reason": why, "documents": n, "examples": self.examples.get(why, [])} for why, n in ranked]

    @classmethod
    def from_report(cls, report: list[Json], seq_nos: list[int]) -> "Reasons":
        counts = Counter({entry["reason"]: entry["documents"] for entry in report})
        examples = {entry["reason"]: entry["examples"] for entry in report}
        return cls(counts, examples, list(zip(seq_nos, counts.elements(), strict=False)))

    def _seq_nos_of(self, reason: str) -> list[int]:
        return [seq_no for seq_no, why in self.remembered if why == reason]


@dataclass
class Outcome:
    read: int = 0
    written: int = 0
    skipped: Reasons = field(default_factory=Reasons)
    empty: Reasons = field(default_factory=Reasons)
    """Written, but with empty fields."""
    own: "array[int]" = field(default_factory=lambda: array("q"))
    """The sequence numbers that our writes took in the shard that was read."""
    new_texts: int = 0
    novelty: float = 0.0
    """The sum, over the new texts, of the share of words that the model never saw."""
    languages: Counter[str] = field(default_factory=Counter)
    """Of the documents that were read."""
    new_strays: Counter[str] = field(default_factory=Counter)
    """New texts in languages that have no model."""

    def merge(self, other: "Outcome") -> None:
        """Adds all but `own`, which has a meaning only within its shard."""
        self.read += other.read
        self.written += other.written
        self.skipped.merge(other.skipped)
        self.empty.merge(other.empty)
        self.new_texts += other.new_texts
        self.novelty += other.novelty
        self.languages.update(other.languages)
        self.new_strays.update(other.new_strays)
