"""`--class other`, which stands for the subjects that the names leave out."""

import json

import pytest
from labelling import TRUTH, members, written
from multilingual import THINGS, notes
from samples import TOPICS

from aboutness.ingest.enrich import enrich

NAMED = [topic for topic in TOPICS if topic != "space"]
NAMES = [word for name in (*NAMED, "Other") for word in ("--class", name)]
EXPECTED = {id: None if labels == ["space"] else labels for id, labels in TRUTH.items()}


def test_a_document_that_is_corrected_to_other_makes_no_class_of_it(engine, enriched, run):
    index, stray = enriched(), min(members("space"))
    run("train", index, *NAMES, code=0)
    run("correct", index, stray, "--add-label", "other", code=0)
    report = json.loads(run("train", index, "--json", code=0).stdout)
    assert {one["label"] for one in report["classes"]} == set(NAMED)
    assert report["in_no_class"] == len(members("space"))
    run("classify", index, code=0)
    assert written(engine, index, "labels") == EXPECTED | {stray: ["Other"]}


def test_beside_a_label_field_corrections_make_it_a_class(enriched, run):
    index, query = enriched(), "split:train AND NOT labels:space"
    result = run("train", index, "--label-field", "labels", "--query", query, "--class", "other", code=0)
    assert "Leaving out 'other'" in result.stderr and "get no label" not in result.stderr
    run("correct", index, min(members("space")), "--add-label", "other", code=0)
    report = json.loads(run("train", index, "--json", code=0).stdout)
    assert {one["label"] for one in report["classes"]} == {*NAMED, "other"}


def test_review_predicts_no_label_where_none_is_written(scratch, run):
    run("train", scratch, *NAMES, code=0)
    items = json.loads(run("review", scratch, "--suggestions", len(TRUTH), "--json", code=0).stdout)
    assert {item["id"]: item["predicted"] or None for item in items} == EXPECTED


@pytest.mark.parametrize("other", [[], ["--class", "other"]])
def test_names_in_another_language_are_not_said_to_be_judged(engine, make_index, run, other):
    enrich(engine, index := make_index(notes("de", 90)), in_place=True, text_fields=["text"], workers=1)
    names = [f"--class={subject}={', '.join(things['de'])}" for subject, things in THINGS.items()]
    said = run("train", index, *names, *other, code=0).stderr
    assert "Nearly every document gets" in said and "seem to" not in said and "get no label" not in said
    assert ("'other'" in said) == bool(other)
