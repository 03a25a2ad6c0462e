"""The unit of work: a range of one shard's sequence numbers."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from ..mappings import Json
from .connection import Engine
from .horizon import Horizon
from .scan import count
from .target import Shard

# Less than the first and requests cost more than the work; more than the second and a retry costs too much.
_LEAST_BYTES, _MOST_BYTES = 1_000_000, 16_000_000
# So many that the last one to finish leaves the other workers idle only briefly.
_SPANS_PER_WORKER = 16
_MOST_LISTED = 1_000


@dataclass(frozen=True)
class Span:
    """The documents whose sequence numbers are in (after, upto], or just those of them listed in `only`."""

    shard: Shard
    after: int
    upto: int
    only: tuple[int, ...] = ()
    documents: int = field(default=0, compare=False)
    """An estimate, as is `document_bytes`."""
    document_bytes: int = field(default=5_000, compare=False)

    @property
    def size(self) -> int:
        return self.documents * self.document_bytes

    def query(self) -> Json:
        clauses: list[Json] = [{"range": {"_seq_no": {"gt": self.after, "lte": self.upto}}}]
        if self.only:
            clauses.append({"terms": {"_seq_no": self.only}})
        return self.shard.query(*clauses)


def listed(shard: Shard, seq_nos: Sequence[int], document_bytes: int) -> list[Span]:
    """Spans of just these sequence numbers, which are in order."""
    runs = (tuple(seq_nos[n : n + _MOST_LISTED]) for n in range(0, len(seq_nos), _MOST_LISTED))
    return [Span(shard, run[0] - 1, run[-1], run, len(run), document_bytes) for run in runs]


def counted(engine: Engine, span: Span) -> Span:
    documents = count(engine, span.shard.index, span.query(), preference=span.shard.preference)
    return replace(span, documents=documents)


def whole(engine: Engine, horizons: Mapping[Shard, Horizon]) -> list[Span]:
    """One counted span for each shard."""
    return [
        counted(engine, Span(shard, -1, to.upto, (), 0, to.document_bytes)) for shard, to in horizons.items()
    ]


def divided(engine: Engine, spans: Sequence[Span], workers: int) -> list[Span]:
    """Counted spans, cut into pieces for so many workers and ordered to spread the load over the shards."""
    share = sum(span.size for span in spans) / (workers * _SPANS_PER_WORKER)
    size = min(max(share, _LEAST_BYTES), _MOST_BYTES)
    cut = [_cut(engine, span, min(math.ceil(span.size / size), span.documents)) for span in spans]
    turns = ((n / len(pieces), piece) for pieces in cut for n, piece in enumerate(pieces))
    return [piece for _, piece in sorted(turns, key=lambda turn: turn[0])]


def _cut(engine: Engine, span: Span, pieces: int) -> list[Span]:
    if pieces <= 1 or span.only:
        return [span]
    # Updates and deletions leave gaps in the numbers, so equal ranges would not hold equal work.
    percents = [100 * n / pieces for n in range(1, pieces)]
    quantiles = {"percentiles": {"field": "_seq_no", "percents": percents, "keyed": False}}
    body = {"size": 0, "query": span.query(), "aggs": {"cuts": quantiles}}
    reply = engine.search(span.shard.index, body, preference=span.shard.preference)
    cuts = {int(cut["value"]) for cut in reply["aggregations"]["cuts"]["values"] if cut["value"] is not None}
    bounds = sorted({span.after, *cuts, span.upto})
    documents = math.ceil(span.documents / (len(bounds) - 1))
    return [replace(span, after=after, upto=upto, documents=documents) for after, upto in pairwise(bounds)]
