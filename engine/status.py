"""What is enriched, stale or skipped. It only reads, and is quick."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice

from ..mappings import FINGERPRINT, PENDING, Json
from ..mappings.analysis import changed_since
from ..mappings.document import Document, values_at
from ..mappings.parts import ANALYSIS
from ..mappings.settings import Settings
from .connection import Engine, loads
from .read.pager import Pager, RawHit
from .read.seq_ranges import SeqRange, measured
from .read.visibility import ShardPoller
from .rest.scan import count, scan
from .state.checkpoints import Checkpoints
from .state.edit_log import EditLog
from .state.enrichment import enrich_arguments, resolve_source
from .state.refit_rule import refit_reason
from .state.store import Store
from .write.audit import HAS_FIELDS, LACKS_FIELDS
from .write.in_place import blocked_documents, write_block
from .write.in_place_mapping import check_types
from .write.outcome import Reasons

_MOST_INSPECTED = 1_000


@dataclass(frozen=True)
class Status:
    index: str
    destination: str
    version: str
    documents: int
    enriched: int
    """Documents whose fields are those of the text they have now."""
    stale: int
    """Their text has changed since. An estimate, if more than 1,000 documents are due."""
    missing: int
    """They have no fields yet, and have not been skipped."""
    skipped: int
    reasons: list[Json]
    lag: int
    """Documents changed since their shard's checkpoint, and changes that are not searchable yet."""
    drift: float | None
    """The share of words that the model does not know, in the `drift_documents` enriched since its fit."""
    drift_documents: int
    fitted_on: int
    """How many documents the index had when its model was fitted."""
    settings: Settings
    changed_since_fit: list[str]
    """What the analysis depends on, and is different in this release. A refit catches up with it."""
    languages: dict[str, int]
    """How many documents each language had at the fit, commonest first. Release 0.1.0 did not count."""
    modelled: list[str]
    """The languages whose documents get fields."""
    unavailable: dict[str, str]
    """For each language whose model could not be had: why, and what to install."""
    newcomers: list[str]
    """The languages that have come since the fit, and that a refit would model."""
    has_unwritten_edits: bool = False
    """Whether edits of the tree were stored by a command that was stopped before it could write them."""
    refit_reason: str = ""
    """Why `watch --auto-refit` would refit now, if it would."""
    enrich_arguments: Sequence[str] = ()
    """What to give `aboutness enrich` to catch up. A name that has moved to another index needs an option."""


def status(engine: Engine, index: str) -> Status:
    """Raises `NotEnrichedError` if the index has no model."""
    store = Store(engine, index)
    store.check_format()
    checkpoints, settings, state = Checkpoints(store), store.settings(), store.state()
    source = state["source"] if state["into"] else index
    destination = state["into"] or index
    indices, skipped, ranges, hidden = resolve_source(engine, source, state["into"]), Reasons(), [], 0
    arguments = enrich_arguments(store, indices)
    if not state["into"]:
        # No run can catch up with an index that takes no updates.
        skipped = blocked_documents(engine, indices, LACKS_FIELDS)
        indices = [each for each in indices if not write_block(each)]
        for each in indices:
            check_types(each)
    positions = ShardPoller(engine, source, refreshing=False).poll(indices)
    for shard, position in positions.items():
        checkpoint = checkpoints.at(shard, position)
        skipped.merge(checkpoints.still_skipped(shard, position))
        hidden += max(0, position.upto + position.hidden - max(position.upto, checkpoint.done))
        ranges += measured(engine, checkpoints.peek(shard, position))
    documents = count(engine, source, ignore_unavailable=True)
    due = sum(seq_range.documents for seq_range in ranges)
    stale_share, lacking = _inspected(engine, destination, ranges, settings)
    stale = round(due * stale_share)
    # A copy still holds what was deleted from its source, and would seem to have as many new documents.
    filled = min(max(0, documents - lacking), count(engine, destination, HAS_FIELDS, ignore_unavailable=True))
    languages = store.languages()
    newcomers = languages.newcomers(checkpoints.strays, settings.named_languages)
    return Status(
        index=source,
        destination=destination,
        version=checkpoints.version,
        documents=documents,
        enriched=max(0, filled - stale),
        stale=stale,
        missing=max(lacking, documents - filled - skipped.total),
        skipped=skipped.total,
        reasons=skipped.report(),
        lag=due + hidden,
        drift=checkpoints.drift_share,
        drift_documents=checkpoints.drift["documents"],
        fitted_on=checkpoints.fitted_on,
        settings=settings,
        changed_since_fit=changed_since(loads(store.read(ANALYSIS) or b"{}")),
        has_unwritten_edits=EditLog(store).is_ahead_of_model(),
        languages=languages.documents,
        modelled=list(languages.modelled),
        unavailable=languages.unavailable,
        newcomers=newcomers,
        refit_reason=refit_reason(documents, checkpoints.fitted_on, checkpoints.drift, newcomers),
        enrich_arguments=arguments,
    )


def _inspected(
    engine: Engine, destination: str, ranges: Sequence[SeqRange], settings: Settings
) -> tuple[float, int]:
    """Of the first documents that are due: the share whose fields are stale, and how many have none."""
    pages = (page for seq_range in ranges for page in Pager(engine).pages(seq_range))
    hits: list[RawHit] = list(islice(chain.from_iterable(pages), _MOST_INSPECTED))
    if not hits:
        return 0, 0
    current = {(hit.id, Document.from_source(hit.id, hit.source or {}, settings).fingerprint) for hit in hits}
    ids = {"ids": {"values": [hit.id for hit in hits]}}
    page = min(len(hits), *(seq_range.shard.window for seq_range in ranges))
    written = scan(engine, destination, ids, [FINGERPRINT], page=page, ignore_unavailable=True)
    marks = ((hit["_id"], mark) for hit in written for mark in values_at(hit.get("_source"), FINGERPRINT))
    filled = [(id, mark) for id, mark in marks if mark != PENDING]
    lacking = {hit.id for hit in hits} - {id for id, _ in filled}
    return min(1, sum(mark not in current for mark in filled) / len(hits)), len(lacking)
