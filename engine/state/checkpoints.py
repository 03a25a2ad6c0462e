"""How far each shard has been enriched with the current model."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field

from ...mappings import Json
from ..read.pager import keys_in
from ..read.seq_ranges import SeqRange, count_in, listed
from ..read.shards import Index, Shard, histories, shards_of
from ..read.unseen import unseen_indices
from ..read.visibility import ShardPosition
from ..write.outcome import Outcome, Reasons
from .store import Store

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
    history: str = ""
    """That of the shard, to which these numbers belong."""
    is_rewound: bool = False
    """Whether it must replace a stored checkpoint that is further on."""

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


@dataclass(frozen=True)
class Reusable:
    """Up to a sequence number, a shard's documents have most of the fields that the model gives them."""

    upto: int = -1
    concepts: frozenset[str] | None = None
    """Only those with one of these ids are due. With None, all await only the fields of attachments."""


def short_version(version: str) -> str:
    """Enough of a model's version to show."""
    return version[:_SHOWN_CHARACTERS]


def pass_over(store: Store, version: str, own: Mapping[Shard, Set[int]]) -> None:
    """Moves the stored checkpoints past those of our writes that follow them directly, outside any run."""

    def move(state: Json) -> None:
        entries = state["progress"].get("shards", {}) if state["version"] == version else {}
        for shard, seq_nos in own.items():
            while shard.key in entries and entries[shard.key]["done"] + 1 in seq_nos:
                entries[shard.key]["done"] += 1

    store.update(move)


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
        self.usual_novelty: float | None = None
        """The share of unknown words to expect. Whoever has the model sets it, and `save` stores it."""
        self.unseen: dict[str, str] = {}
        """The names, by UUID, of indices that were enriched before and cannot be read now."""
        self._own_indices = [store.name, *filter(None, [state["into"]])]
        self._histories = histories(store.engine, self._own_indices)
        progress = state["progress"]
        self._indices: dict[str, str] = progress.get("indices", {})
        self._departed: set[str] = set()
        self._shards: set[str] | None = None
        entries = self._valid_entries(progress)
        self._by_shard = {key: _loaded(entry) for key, entry in entries.items()}
        self._described = self._valid_entries(progress, "described")
        self._unchecked = {key for key, entry in entries.items() if "history" not in entry}
        self._unsaved = Outcome()

    def __getitem__(self, shard: Shard) -> Checkpoint:
        return self._by_shard.setdefault(shard.key, Checkpoint())

    def at(self, shard: Shard, position: ShardPosition) -> Checkpoint:
        """The shard's checkpoint, which is back at the start if the shard has been rewound."""
        if position.history and self[shard].history != position.history:
            if self[shard].history:
                self.rewind(shard)
            self[shard].history = position.history
        return self[shard]

    def described(self, shard: Shard) -> Reusable:
        entry = self._described.get(shard.key, {})
        if entry.get("history") != self[shard].history or _loaded(entry).skipped.total:
            return Reusable()
        return Reusable(entry["done"], frozenset(entry["concepts"]) if "concepts" in entry else None)

    def rewind(self, shard: Shard) -> None:
        """Makes all its documents due."""
        self._described.pop(shard.key, None)
        self._by_shard[shard.key] = Checkpoint(history=self[shard].history, is_rewound=True)

    def is_outdated(self) -> bool:
        """Whether the copy or the store has been restored or made again since these were loaded."""
        return histories(self.store.engine, self._own_indices) != self._histories

    def follow(self, source: str, indices: Sequence[Index]) -> bool:
        """Forgets the shards that were seen to leave the source. Returns whether there is that to save."""
        self.unseen = unseen_indices(self.store.engine, source, self._indices, indices)
        before, self._indices = self._indices, self.unseen | {index.uuid: index.name for index in indices}
        self._departed = (self._departed | before.keys()) - self._indices.keys()
        self._shards = {shard.key for shard in shards_of(indices)}
        # Those that are stored without a history were never checked against the engine's totals, and may
        # have passed over documents that share a sequence number.
        for shard in shards_of(index for index in indices if index.may_be_shrunk):
            if shard.key in self._unchecked:
                self._unchecked.remove(shard.key)
                self.rewind(shard)
        left = [key for key in self._by_shard if self._has_left(key)]
        for key in left:
            del self._by_shard[key]
        return bool(left) or before != self._indices

    @property
    def strays(self) -> dict[str, int]:
        """How many texts have come since the fit in each language that has no model."""
        return self.drift.get("strays", {})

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
        checkpoint = self.at(shard, position)
        after, ahead = checkpoint.done, checkpoint.ahead
        marks = ahead[: max(0, position.upto - after)]
        ranges = listed(shard, [after + 1 + n for n, is_done in enumerate(marks) if not is_done])
        rest = after + len(marks)
        return [*ranges, SeqRange(shard, rest, position.upto)] if rest < position.upto else ranges

    def take(self, shard: Shard, position: ShardPosition) -> list[SeqRange]:
        """As `peek`, and moves the checkpoint past them. None if the shard is as it was the last time."""
        checkpoint = self.at(shard, position)
        if (checkpoint.taken, checkpoint.safe) == (position.upto, position.safe):
            return []
        ranges, checkpoint.skipped = self.peek(shard, position), self.still_skipped(shard, position)
        checkpoint.taken, checkpoint.safe = position.upto, position.safe
        checkpoint.move(position.safe)
        return ranges

    def still_skipped(self, shard: Shard, position: ShardPosition) -> Reasons:
        """Without the documents that have been changed or deleted since, if all are remembered."""
        engine, skipped = self.store.engine, self.at(shard, position).skipped
        shown = sorted(seq_no for seq_no in skipped.seq_nos if seq_no <= position.safe)
        ranges = listed(shard, shown)
        if not skipped.is_all_remembered or sum(count_in(engine, each) for each in ranges) >= len(shown):
            return skipped
        found = {seq_no: id for each in ranges for id, _, seq_no in keys_in(engine, shard, each.query())}
        # A search may not show the latest yet.
        return skipped.only(found | {seq_no: "" for seq_no in skipped.seq_nos if seq_no > position.safe})

    def take_skipped(self, shard: Shard, position: ShardPosition) -> list[SeqRange]:
        """Gives skipped documents another chance. Call it before `take`."""
        checkpoint = self.at(shard, position)
        skipped, checkpoint.skipped = checkpoint.skipped, Reasons()
        if not skipped.is_all_remembered:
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

    def save(self) -> None:
        """Does nothing if the model has changed meanwhile."""
        self.store.update(self._enter)
        self._unsaved = Outcome()
        for checkpoint in self._by_shard.values():
            checkpoint.is_rewound = False

    def _valid_entries(self, progress: Json, name: str = "shards") -> Json:
        """None if the copy or the store has been restored since: it may not hold what they say."""
        never_restored = [f"{_uuid(history)}/" for history in self._histories]
        is_valid = progress.get("histories", never_restored) == self._histories
        return progress.get(name, {}) if is_valid else {}

    def _has_left(self, key: str) -> bool:
        return self._shards is not None and key not in self._shards and _uuid(key) not in self.unseen

    def _enter(self, state: Json) -> None:
        progress = state["progress"]
        known = progress.get("indices", {}) | self._indices
        progress["indices"] = {uuid: name for uuid, name in known.items() if uuid not in self._departed}
        if state["version"] != self.version:
            return
        shards = {
            key: entry for key, entry in self._valid_entries(progress).items() if not self._has_left(key)
        }
        for key, checkpoint in self._by_shard.items():
            if checkpoint.is_rewound or checkpoint.done >= shards.get(key, {}).get("done", -1):
                shards[key] = _stored(checkpoint)
        described = self._valid_entries(progress, "described")
        progress["described"] = {key: described[key] for key in described if key in self._described}
        progress["shards"], progress["histories"] = shards, self._histories
        self.drift = progress.setdefault("drift", {"documents": 0, "novelty": 0.0})
        self.drift["documents"] += self._unsaved.new_texts
        self.drift["novelty"] += self._unsaved.novelty
        if self.usual_novelty is not None:
            self.drift["usual"] = self.usual_novelty
        if self._unsaved.new_strays:
            self.drift["strays"] = dict(Counter(self.strays) + self._unsaved.new_strays)


def _uuid(key: str) -> str:
    """That of the index in a shard's key, or in a history."""
    return key.partition("/")[0]


def _stored(checkpoint: Checkpoint) -> Json:
    skipped = {"skipped": checkpoint.skipped.report(), "retry": checkpoint.skipped.seq_nos}
    return {"done": checkpoint.done, "history": checkpoint.history} | skipped


def _loaded(entry: Json) -> Checkpoint:
    skipped = Reasons.from_report(entry["skipped"], entry["retry"])
    return Checkpoint(entry["done"], skipped, history=entry.get("history", ""))
