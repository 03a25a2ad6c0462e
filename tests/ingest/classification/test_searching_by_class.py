"""A class's query in a search."""

import json

import pytest
from labelling import matches, members, overlap, written

from aboutness.ingest.classification.train import train
from aboutness.plugin import Classes, Collection


def test_a_printed_query_finds_its_class_without_scripts_or_written_labels(engine, trained, run):
    printed = run("classify", trained, "--as-query", "ENERGY", code=0).stdout
    assert overlap(matches(engine, trained, json.loads(printed)), members("energy")) > 0.9
    assert '"script' not in printed and "about.labels" not in printed
    assert len(json.loads(printed)["function_score"]["functions"]) < 512


def test_a_class_query_combines_with_clauses_and_facets(engine, trained):
    query = Classes(engine, trained).query("sport")
    ours = [{"term": {"text": f"word{n}"}} for n in range(500)]
    within = {"bool": {"filter": [query, {"term": {"split": "test"}}], "should": ours}}
    expected = {id for id in matches(engine, trained, query) if int(id.removeprefix("news-")) >= 120}
    assert matches(engine, trained, within) == expected != set()
    results = Collection(engine, trained).search(within)
    assert results.total == len(expected)


@pytest.mark.parametrize("field", [{"analyzer": "reversed"}, {"index_options": "docs"}])
def test_class_queries_suit_the_owners_analysis(engine, enriched, field):
    analysis = {"analyzer": {"reversed": {"tokenizer": "whitespace", "filter": ["reverse"]}}}
    text = {"type": "text", **field}
    index = enriched({"properties": {"title": text, "text": text}}, {"analysis": analysis})
    report = train(engine, index, "labels", "split:train")
    ours = (written(engine, index, field).values() for field in ("keyphrases", "concepts"))
    phrases = {phrase for field in ours for found in field for phrase in found}
    assert all(found["terms"][0] in phrases for found in report["classes"])
    query = Classes(engine, index).query("health")
    assert overlap(matches(engine, index, query), members("health")) > 0.9
    assert ("span_first" in str(query)) == ("analyzer" in field)
