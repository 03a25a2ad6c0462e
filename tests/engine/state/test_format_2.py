"""Format 2 opens whole: its languages, classes, edits and corrections. See stored/record.py."""

import json
from dataclasses import asdict

import pytest
from enriching import abouts, put
from recordings import recording, restore

from aboutness.ingest.editing.editor import Editor
from aboutness.ingest.enrich import enrich
from aboutness.ingest.enricher import Enricher
from aboutness.plugin import Classes, Collection


def as_json(value):
    return json.loads(json.dumps(value))


@pytest.mark.parametrize("kind", ["ranker", "papers", "edited"])
def test_it_gives_what_it_gave_and_nothing_is_redone(engine, new_name, kind):
    recorded, source = recording(kind, 2), new_name()
    index = restore(engine, recorded, source)
    enricher = Enricher.load(engine, index)
    for probe in recorded["probes"]:
        assert enricher.about(probe["source"]).items() >= probe["about"].items()
    concepts = as_json(list(map(asdict, Collection(engine, index).concepts())))
    for concept, then in zip(concepts, recorded["concepts"], strict=True):
        assert concept.items() >= then.items()
    for label, query in recorded["class_queries"].items():
        assert as_json(Classes(engine, index).query(label)) == query

    put(engine, source, "new", recorded["probes"][0]["source"])
    summary = enrich(engine, index, workers=1)
    assert (summary.fitted, summary.written) == (False, 1)


def test_edits_and_corrections_are_listed_and_outlive_a_refit(engine, new_name):
    recorded = recording("edited", 2)
    index = restore(engine, recorded, new_name())
    history = as_json([changeset.to_json() for changeset in Editor(engine, index).log.history()])
    assert history == json.loads(json.dumps(recorded["history"]).replace(recorded["source"], index))
    assert len(history) == 4

    enrich(engine, index, refit=True, workers=1)
    fields = abouts(engine, index).values()
    (corrected,) = (about for about in fields if "front-page story" in about["keyphrases"])
    assert "Front page" in corrected["concepts"]
    assert any(path.startswith("Industries > ") for about in fields for path in about["concept_paths"])
    assert {about["language"] for about in fields if about["keyphrases"]} == {"en", "de"}
