"""The samples that are read from an index to learn from."""

from aboutness.ingest.classification.source import ExampleSource
from aboutness.mappings.settings import Settings
from aboutness.progress import SILENT


def test_a_large_index_gives_the_same_unlabelled_sample_by_its_ids(engine, trained, monkeypatch):
    source = ExampleSource(engine, trained, SILENT)
    whole = source.unlabelled(set())
    monkeypatch.setattr("aboutness.ingest.classification.source._MOST_UNLABELLED", 40)
    assert source.unlabelled({whole[0].rank, whole[-1].rank}) == whole[1:41]


def test_a_sample_by_ids_reads_on_past_documents_with_no_text(engine, make_index, monkeypatch):
    index = make_index([{"text": "Oil rose." if n % 4 == 0 else ""} for n in range(200)])
    source = ExampleSource(engine, index, SILENT, Settings(text_fields=("text",)))
    monkeypatch.setattr("aboutness.ingest.classification.source._IDS_ASKED", 10)
    some, every = source.first(20), source.sample()
    assert 20 <= len(some) < 30 and some == every[: len(some)]
