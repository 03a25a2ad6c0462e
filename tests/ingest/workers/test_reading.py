"""Pages of hits as batches that a worker keeps."""

from aboutness.engine.read.pager import RawHit
from aboutness.ingest.detection.prior import LanguagePrior
from aboutness.ingest.text.analysis import Analyser
from aboutness.ingest.workers.cache import WorkerCache
from aboutness.ingest.workers.reading import Reader
from aboutness.mappings.settings import Settings


def test_documents_of_a_shrunk_shard_that_share_a_sequence_number_are_kept_apart():
    reader, cache = Reader(None, Settings(text_fields=("text",))), WorkerCache()
    for id in "ab":
        hit = RawHit(id, None, 5, 1, 1, b"", {"text": "The price of oil rose again this week."}, ())
        [hits] = reader.mixed("shard", [hit], LanguagePrior())
        assert [one.id for one in hits.analysed(Analyser(), cache).analysis.documents] == [id]
