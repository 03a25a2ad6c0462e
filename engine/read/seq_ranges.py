"""The unit of work: a range of one shard's sequence numbers.

Several documents may have one number: a shrink puts those of several shards into one.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from ...mappings import Json
from ..connection import Engine, path
from ..rest.scan import count
from .shards import Shard
from .visibility import ShardPosition

# Less than the first and requests cost more than the work; more than the second and a retry costs too much.
_LEAST_BYTES, _MOST_BYTES = 1_000_000, 16_000_000
# So many that the last one to finish leaves the other workers idle only briefly.
_RANGES_PER_WORKER = 16
_MOST_LISTED = 1_000
_FEW, _MANY, _SAMPLE_BYTES = 3, 100, 500_000
_USUAL_DOCUMENT_BYTES = 5_000


@dataclass(frozen=True)
class SeqRange:
    """The documents whose sequence numbers are in (after, upto], or just those of them listed in `only`."""

    shard: Shard
    after: int
    upto: int
    only: tuple[int, ...] = ()
    documents: int = field(default=0, compare=False)
    """Exact when measured. The pieces of a range share its number evenly, and only add up exactly."""
    document_bytes: int = field(default=_USUAL_DOCUMENT_BYTES, compare=False)

    @property
    def size(self) -> int:
        return self.documents * self.document_bytes

    def query(self, *others: Json) -> Json:
        clauses: list[Json] = [{"range": {"_seq_no": {"gt": self.after, "lte": self.upto}}}]
        if self.only:
            clauses.append({"terms": {"_seq_no": self.only}})
        return self.shard.query(*clauses, *others)


def count_in(engine: Engine, seq_range: SeqRange, *clauses: Json) -> int:
    """The documents in the range that match the clauses."""
    shard = seq_range.shard
    return count(engine, shard.index, seq_range.query(*clauses), preference=shard.preference)


def listed(shard: Shard, seq_nos: Sequence[int]) -> list[SeqRange]:
    """Ranges of just these sequence numbers, which are in order."""
    runs = (tuple(seq_nos[n : n + _MOST_LISTED]) for n in range(0, len(seq_nos), _MOST_LISTED))
    return [SeqRange(shard, run[0] - 1, run[-1], run) for run in runs]


def whole(positions: Mapping[Shard, ShardPosition]) -> list[SeqRange]:
    return [SeqRange(shard, -1, position.upto) for shard, position in positions.items()]


def measured(engine: Engine, ranges: Iterable[SeqRange]) -> list[SeqRange]:
    """Those that hold documents, with their number and size. A shard's statistics lag too much to tell."""
    counted = (replace(seq_range, documents=count_in(engine, seq_range)) for seq_range in ranges)
    return [
        replace(seq_range, document_bytes=_document_bytes(engine, seq_range))
        for seq_range in counted
        if seq_range.documents
    ]


def shuffled(query: Json) -> Json:
    """Matches the same documents, in an order that is random but the same each time."""
    order = {"functions": [{"random_score": {"seed": 0, "field": "_seq_no"}}], "boost_mode": "replace"}
    return {"function_score": {"query": query} | order}


def _document_bytes(engine: Engine, seq_range: SeqRange) -> int:
    """From a few documents, and from more if those are small."""

    def mean(size: int) -> int:
        size = min(size, seq_range.documents, seq_range.shard.window)
        body = {"query": shuffled(seq_range.query()), "size": size, "track_total_hits": False}
        params = {"preference": seq_range.shard.preference}
        return (
            len(engine.request_bytes("POST", path(seq_range.shard.index, "_search"), body, params=params))
            // size
        )

    rough = mean(_FEW)
    more = min(_SAMPLE_BYTES // rough, _MANY)
    return mean(more) if min(more, seq_range.documents) > _FEW else rough


def divided(engine: Engine, ranges: Sequence[SeqRange], workers: int) -> list[SeqRange]:
    """Measured ranges, cut into pieces for so many workers and ordered to spread the load over the shards."""
    share = sum(seq_range.size for seq_range in ranges) / (workers * _RANGES_PER_WORKER)
    size = min(max(share, _LEAST_BYTES), _MOST_BYTES)
    cut = [
        _cut(engine, seq_range, min(math.ceil(seq_range.size / size), seq_range.documents))
        for seq_range in ranges
    ]
    turns = ((n / len(pieces), piece) for pieces in cut for n, piece in enumerate(pieces))
    return [piece for _, piece in sorted(turns, key=lambda turn: turn[0])]


def _cut(engine: Engine, seq_range: SeqRange, pieces: int) -> list[SeqRange]:
    if pieces <= 1:
        return [seq_range]
    # Updates and deletions leave gaps in the numbers, so equal ranges would not hold equal work.
    percents = [100 * n / pieces for n in range(1, pieces)]
    quantiles = {"percentiles": {"field": "_seq_no", "percents": percents, "keyed": False}}
    body = {"size": 0, "query": seq_range.query(), "aggs": {"cuts": quantiles}}
    reply = engine.search(seq_range.shard.index, body, preference=seq_range.shard.preference)
    cuts = {int(cut["value"]) for cut in reply["aggregations"]["cuts"]["values"] if cut["value"] is not None}
    bounds = sorted({seq_range.after, *cuts, seq_range.upto})
    each, more = divmod(seq_range.documents, len(bounds) - 1)
    return [
        replace(seq_range, after=after, upto=upto, documents=each + (n < more))
        for n, (after, upto) in enumerate(pairwise(bounds))
    ]
