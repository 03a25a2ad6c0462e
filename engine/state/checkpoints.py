"""How far each shard has been enriched with the current model."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ...mappings import Json
from ..read.seq_ranges import SeqRange, listed
from ..read.shards import Shard
from ..read.visibility import ShardPosition
from ..write.outcome import Outcome, Reasons
from .store import Store

# A model is outgrown by this many times the documents that it was fitted on.
_OUTGROWN = 2
_SHOWN_CHARACTERS = 8
_DRIFT_DIGITS = 3


@dataclass
class Checkpoint:
    done: int = -1
    """Every change up to this sequence number has been dealt with."""
    skipped: Reasons = field(default_factory=Reasons)
    ahead: bytearray = field(default_factory=bytearray)
    """One byte for each number after `done`: 1 if it needs no reading, as our own writes do not."""
    taken: int = -1
    """The last number that was handed out. Those after `done` will be again: more may turn up among them."""
    safe: int = -1
    """What was safe then."""

    def mark_done(self, seq_no: int) -> None:
        if (place := seq_no - self.done - 1) >= 0:
            self.ahead.extend(bytes(max(0, place + 1 - len(self.ahead))))
            self.ahead[place] = 1

    def unread(self, position: ShardPosition) -> int:
        """How many changes, other than our own, have not been handed out."""
        first = max(self.done, self.taken)
        return max(0, position.upto + position.hidden - first - self.ahead.count(1, first - self.done))

    def move(self, safe: int) -> None:
        """To `safe`, and on over every marked number that follows."""
        steps = max(0, safe - self.done)
        gap = self.ahead.find(0, steps)
        steps = gap if gap >= 0 else max(steps, len(self.ahead))
        del self.ahead[:steps]
        self.done += steps


def short_version(version: str) -> str:
    """Enough of a model's version to show."""
    return version[:_SHOWN_CHARACTERS]


def refit_advice(index: str, documents: int, fitted_on: int) -> str:
    """Empty unless the index has outgrown its model."""
    if not 0 < _OUTGROWN * fitted_on <= documents:
        return ""
    return (
        f"The model was fitted on {fitted_on:,} documents, and there are now {documents:,}. "
        f"For better phrases and concepts, run `aboutness enrich {index} --refit`."
    )


class Checkpoints:
    """Hands out the ranges that are due, and takes in what became of them.

    Nothing is stored until `save`, which must only be called once all that was handed out is done.
    """

    def __init__(self, store: Store) -> None:
        self.store = store
        state = store.state()
        self.version: str = state["version"]
        self.drift: Json = state["progress"].get("drift", {"documents": 0, "novelty": 0.0})
        self.fitted_on: int = state["progress"].get("fitted_on", 0)
        """How many documents the index had at the fit."""
        self._by_shard = {
            key: Checkpoint(entry["done"], Reasons.from_report(entry["skipped"], entry["retry"]))
            for key, entry in state["progress"].get("shards", {}).items()
        }
        self._unsaved = Outcome()

    def __getitem__(self, shard: Shard) -> Checkpoint:
        return self._by_shard.setdefault(shard.key, Checkpoint())

    @property
    def drift_share(self) -> float | None:
        """The share of words that the model does not know, in the text enriched since its fit."""
        return (
            round(self.drift["novelty"] / self.drift["documents"], _DRIFT_DIGITS)
            if self.drift["documents"]
            else None
        )

    def peek(self, shard: Shard, position: ShardPosition) -> list[SeqRange]:
        """The changes since the checkpoint, other than our own."""
        after, ahead = self[shard].done, self[shard].ahead
        marks = ahead[: max(0, position.upto - after)]
        ranges = listed(shard, [after + 1 + n for n, is_done in enumerate(marks) if not is_done])
        rest = after + len(marks)
        return [*ranges, SeqRange(shard, rest, position.upto)] if rest < position.upto else ranges

    def take(self, shard: Shard, position: ShardPosition) -> list[SeqRange]:
        """As `peek`, and moves the checkpoint past them. None if the shard is as it was the last time."""
        checkpoint = self[shard]
        if (checkpoint.taken, checkpoint.safe) == (position.upto, position.safe):
            return []
        ranges = self.peek(shard, position)
        checkpoint.taken, checkpoint.safe = position.upto, position.safe
        checkpoint.move(position.safe)
        return ranges

    def take_skipped(self, shard: Shard) -> list[SeqRange]:
        """Gives skipped documents another chance. Call it before `take`."""
        checkpoint = self[shard]
        skipped, checkpoint.skipped = checkpoint.skipped, Reasons()
        if len(skipped.seq_nos) < skipped.total:
            checkpoint.done = -1
        seq_nos = sorted(seq_no for seq_no in skipped.seq_nos if seq_no <= checkpoint.done)
        return listed(shard, seq_nos)

    def record(self, seq_range: SeqRange, outcome: Outcome) -> None:
        checkpoint = self[seq_range.shard]
        checkpoint.skipped.merge(outcome.skipped)
        for seq_no in (*outcome.own, *outcome.skipped.seq_nos):
            checkpoint.mark_done(seq_no)
        checkpoint.move(checkpoint.done)
        self._unsaved.merge(outcome)

    def save(self, shards: Iterable[Shard] | None = None) -> None:
        """Does nothing if the model has changed meanwhile. Given all the shards, it forgets any others."""
        keys = None if shards is None else {shard.key for shard in shards}
        self.store.update(lambda state: self._enter(state, keys))
        self._unsaved = Outcome()

    def _enter(self, state: Json, keys: set[str] | None) -> None:
        if state["version"] != self.version:
            return
        shards = state["progress"].setdefault("shards", {})
        for key, checkpoint in self._by_shard.items():
            if checkpoint.done >= shards.get(key, {}).get("done", -1):
                skipped = checkpoint.skipped
                shards[key] = {"done": checkpoint.done, "skipped": skipped.report(), "retry": skipped.seq_nos}
        for key in set() if keys is None else shards.keys() - keys:
            del shards[key]
        self.drift = state["progress"].setdefault("drift", {"documents": 0, "novelty": 0.0})
        self.drift["documents"] += self._unsaved.new_texts
        self.drift["novelty"] += self._unsaved.novelty
