"""The signs that an index is written with external versions, which our updates would put out of step.

No reply says how a version was made. But the engine's own start at 1, and each takes a sequence number.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from ...errors import UnsafeError
from ..read.pager import RawHit
from ..read.seq_ranges import SeqRange
from ..read.shards import Index, Shard
from ..read.totals import RangeTotals
from ..read.visibility import ShardPosition
from .in_place_mapping import in_place_refusal

# Logstash gives every event an `@version` of 1, which is that of its format.
_VERSION_FIELD = re.compile(r"(?!@).*(version|revision)|_?(rev|ver|v)", re.IGNORECASE)


def has_external_version(hit: RawHit) -> bool:
    return not 1 <= hit.version <= hit.seq_no + 1


def check_version(shard: Shard, hit: RawHit) -> None:
    if has_external_version(hit):
        raise _refusal(shard, f"document '{hit.id}' has version {hit.version}")


def check_version_sums(
    indices: Sequence[Index], positions: Mapping[Shard, ShardPosition], totals: Mapping[SeqRange, RangeTotals]
) -> None:
    """No two documents share a sequence number, so their versions add up to no more than there are."""
    shards = {shard for index in indices if not index.may_be_shrunk for shard in index.shards}
    sums: Counter[Shard] = Counter()
    for seq_range in sorted(totals, key=lambda seq_range: seq_range.upto):
        # Past what is safe, a document may have been read in two of its versions.
        if (shard := seq_range.shard) in shards and seq_range.upto <= positions[shard].safe:
            sums[shard] += totals[seq_range].versions
            if sums[shard] > seq_range.upto + 1:
                raise _refusal(shard, "its documents have had more versions than it has had writes")


def hints(indices: Sequence[Index], hits: Sequence[RawHit]) -> Iterator[str]:
    """What suggests external versions, and proves nothing."""
    sources = [(hit.source, str(hit.version)) for hit in hits if hit.source]
    for field in filter(_VERSION_FIELD.fullmatch, sources[0][0] if sources else ()):
        if all(str(source.get(field)) == version for source, version in sources):
            yield f"the field '{field}' equals each document's version"
    if any("index.gc_deletes" in index.settings for index in indices):
        yield "index.gc_deletes is set"


def _refusal(shard: Shard, sign: str) -> UnsafeError:
    cause = f"is written with external versions ({sign})"
    return in_place_refusal(shard.index, f"{cause}, and our updates would make its owner's next writes fail")
