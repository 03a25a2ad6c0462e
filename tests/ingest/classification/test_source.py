"""The samples that are read from an index to learn from."""

import pytest
from labelling import FIELDS
from samples import news

from aboutness.ingest.classification.source import ExampleSource
from aboutness.ingest.classification.training_spec import TrainingSpec, collect_examples
from aboutness.ingest.correct import Corrector
from aboutness.ingest.enrich import enrich
from aboutness.mappings.corrections import Verdict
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


@pytest.mark.parametrize(("limit", "value"), [("SAMPLE_CHARACTERS", 10_000), ("_MOST_CELLS", 100)])
def test_a_corrected_document_outside_the_sample_keeps_its_labels(
    engine, make_index, monkeypatch, limit, value
):
    stories = {one["id"]: one | {"labels": [*one["labels"], "news"]} for one in news(60)}
    enrich(engine, index := make_index(list(stories.values())), in_place=True, **FIELDS)
    monkeypatch.setattr(f"aboutness.ingest.classification.source.{limit}", value)

    def labels():
        found = collect_examples(ExampleSource(engine, index, SILENT), TrainingSpec("labels")).examples
        return {one.document.id: one.document.labels for one in found}

    id = next(id for id, own in labels().items() if not own)
    Corrector(engine, index).correct([Verdict(id, "labels", "urgent", True)])
    assert set(labels()[id]) == {*stories[id]["labels"], "urgent"}
