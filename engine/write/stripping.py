"""Taking our field out of the owner's documents, so that `_source` is as it was without us."""

from collections.abc import Iterator, Sequence

from ...mappings import ROOT
from ...mappings.about import is_ours
from ...mappings.fields import numeric_fields
from ...mappings.marker import maps_our_fields, marker
from ..connection import Engine
from ..read.pager import Pager, RawHit
from ..read.raw_source import is_harmed, renamed, with_about
from ..read.seq_ranges import SeqRange
from ..read.shards import Index, Shard, check_identity
from ..read.vectors import whole_source
from ..rest.bulk import action, bulk
from .destination import if_unchanged, record_rejection, reread
from .external_versions import has_external_version
from .outcome import Outcome
from .shared_ids import SHARED_ID, SharedIds

_ATTEMPTS = 3
_SAMPLED = 100
_SCRIPT_WOULD_HARM = (
    "with index.final_pipeline set, clearing it would change its version or one of its numbers"
)
_SCRIPT = {"source": f"ctx._source.remove('{ROOT}')"}


class Stripper:
    """A partial update cannot drop a key, so the source is indexed again without it, bytes untouched.

    That would run a final pipeline again. Where there is one, a script drops the key.
    """

    def __init__(self, engine: Engine, index: Index) -> None:
        self.engine = engine
        self.pager = Pager(engine, whole_source(engine, [index]))
        self._is_marked = bool(marker(index.mapping))
        self._is_mapped = maps_our_fields(index.mapping)
        self._shared_ids = SharedIds(engine)
        self._numeric = numeric_fields(index.mapping)
        self._uses_script = index.final_pipeline is not None

    def strip(self, seq_range: SeqRange, outcome: Outcome, *, is_behind: bool) -> Iterator[int]:
        """Yields the size of each page. `is_behind` says that a search may not show the last writes."""
        shard = seq_range.shard
        for page in self.pager.pages(seq_range):
            hits = reread(self.pager, shard, page) if is_behind else page
            for _ in range(_ATTEMPTS):
                if hits := list(filter(self._holds_ours, hits)):
                    hits = reread(self.pager, shard, self._write(shard, hits, outcome))
            for hit in filter(self._holds_ours, hits):
                outcome.skipped.add("it kept changing", hit.id, hit.seq_no)
            yield len(page)

    def _holds_ours(self, hit: RawHit) -> bool:
        """A null is ours where the field is: release 0.1.0 left one when it removed the fields."""
        if hit.source is None or ROOT not in hit.source:
            return False
        about = hit.source[ROOT]
        return self._is_mapped if about is None else is_ours(about, is_marked=self._is_marked)

    def _write(self, shard: Shard, hits: Sequence[RawHit], outcome: Outcome) -> list[RawHit]:
        """Returns those that their owner changed first."""
        shared, writable = self._shared_ids.among(shard, [hit.id for hit in hits]), []
        for hit in hits:
            if refusal := SHARED_ID if hit.id in shared else self._refusal(hit):
                outcome.skipped.add(refusal, hit.id, hit.seq_no)
            else:
                writable.append(hit)
        actions, conflicts = list(map(self._action, writable)), []
        check_identity(self.engine, shard.index, shard.uuid)
        for hit, item in zip(
            writable, bulk(self.engine, shard.index, actions, pipeline="_none"), strict=True
        ):
            if item["status"] in (404, 409):
                conflicts.append(hit)
            elif "error" in item:
                record_rejection(outcome, hit.id, item, hit.seq_no)
            else:
                outcome.written += 1
        return conflicts

    def _refusal(self, hit: RawHit) -> str:
        """A script is an update, with the harms of one."""
        is_harmed_by_update = has_external_version(hit) or any(
            is_harmed(*each, self._numeric) for each in hit.respelled
        )
        return _SCRIPT_WOULD_HARM if self._uses_script and is_harmed_by_update else ""

    def _action(self, hit: RawHit) -> bytes:
        # This keeps the version, and fails if the owner has written or deleted a later one.
        same_version = {"version": hit.version, "version_type": "external_gte"}
        metadata = {"_id": hit.id, "routing": hit.routing} | (
            same_version if has_external_version(hit) else if_unchanged(hit)
        )
        if self._uses_script:
            return action("update", metadata, {"script": _SCRIPT})
        return action("index", metadata, with_about(renamed(hit.raw, ROOT, None), None))


def shows_our_fields(engine: Engine, index: Index) -> bool:
    """Whether any of a few documents has an `about` that we signed."""
    body = {
        "query": index.shards[0].query(),
        "size": min(_SAMPLED, index.shards[0].window),
        "_source": [ROOT],
    }
    if index.mapping.get("_source", {}).get("enabled") is False:
        return False
    abouts = (hit.get("_source", {}).get(ROOT) for hit in engine.search(index.name, body)["hits"]["hits"])
    return any(about and is_ours(about, is_marked=False) for about in abouts)
