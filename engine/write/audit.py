"""Counts the documents that a pass in place should have changed, and has not."""

from itertools import islice

from ...mappings import FINGERPRINT, PENDING, Json
from ..connection import Engine
from ..read.pager import Pager, keys_in
from ..read.seq_ranges import count_in
from .destination import Covered

IS_PENDING = {"term": {FINGERPRINT: PENDING}}
HAS_FIELDS = {"bool": {"filter": {"exists": {"field": FINGERPRINT}}, "must_not": IS_PENDING}}
LACKS_FIELDS = {"bool": {"must_not": HAS_FIELDS}}
_IDS_AT_ONCE = 1_000


def unaccounted(engine: Engine, covered: Covered, undone: Json) -> int:
    """How many documents of the range match `undone`, beyond those that were skipped."""
    seq_range, shard = covered.seq_range, covered.seq_range.shard
    if count_in(engine, seq_range, undone) <= covered.skipped + covered.hidden:
        return 0
    # A search may be behind by more than is known. A get never is.
    keys, pager, found = keys_in(engine, shard, seq_range.query(undone)), Pager(engine, source=False), 0
    while shown := set(islice(keys, _IDS_AT_ONCE)):
        newest = pager.get(shard.index, ((id, routing) for id, routing, _ in shown))
        found += len(shown & {(hit.id, hit.routing, hit.seq_no) for hit in newest})
    return max(0, found - covered.skipped)
