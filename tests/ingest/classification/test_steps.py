"""What `train`, `classify` and `cluster` do when a step is missing or an argument is wrong."""

import pytest
from enriching import sources, trace
from labelling import FIELDS, TRUTH, stories, written
from samples import TOPICS, news

from aboutness.engine.connection import path
from aboutness.engine.state.store import Store
from aboutness.ingest.enrich import enrich
from aboutness.plugin import Classes


def test_train_and_cluster_enrich_first_where_they_are_told_to(engine, make_index, new_name, run):
    index, copy = make_index(list(stories())), new_name()
    before = trace(engine, index)
    trained = run("train", index, "--label-field", "labels", "--query", "split:train", "--into", copy, code=0)
    assert f"aboutness classify {copy}" in trained.stderr
    run("classify", copy, "--workers", 1, code=0)
    assert written(engine, copy, "labels")["news-150"] == TRUTH["news-150"]
    run("cluster", index, "-k", 1, "--in-place", code=1)
    assert trace(engine, index) == before

    run("cluster", other := make_index(news(60)), "-k", 3, "--in-place", "--workers", 1, code=0)
    assert len(set(written(engine, other, "cluster").values())) == 3


def test_labels_are_not_taken_for_text_in_place_when_there_are_copies(engine, make_index, new_name, run):
    index = make_index([story | {"desk": f"The desk for {story['labels'][0]} news"} for story in news(30)])
    for _ in range(2):
        enrich(engine, index, into=new_name(), **FIELDS)
    run("train", index, "--label-field", "desk", "--in-place", code=0)
    settings = Store(engine, index).settings()
    assert settings.label_field == "desk" and "desk" not in (settings.title_field, *settings.text_fields)


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["train", "--label-field", "constant"], "the one label 'news'"),
        (["train", "--label-field", "labels", "--query", "split:none"], "matches 'split:none'"),
        (["train", "--label-field", "labels", "--query", "split:("], "split:("),
        (["train", "--label-field", "missing"], "a value in 'missing'"),
        (["train", "--label-field", "unlisted"], "a value in 'unlisted'"),
        (["train", "--label-field", "about.labels"], "written by aboutness"),
        (["train", "--label-field", "title"], "is read as text"),
        (["train", "--label-field", "id"], "No two documents share"),
        (["train", "--concept", "a=unheard of"], "No document is about 'a'"),
        (["train", "--example", "a=nobody"], "'nobody'"),
        (["train", "--concept", "oil"], "CLASS=PHRASE"),
        (["train", "--class", "=oil"], "NAME[=DESCRIPTION]"),
        (["train", "--class", "sport", "--query", "split:train"], "Give a --label-field too"),
        (["train", "--classes", "missing.txt"], "missing.txt"),
        (["classify", "--min-confidence", "80"], "from 0 to 1"),
        (["classify", "--min-confidence", "nan"], "from 0 to 1"),
        (["classify", "--as-query", "enrgy"], "nearest names are: energy"),
        (["cluster", "--clusters", "1"], "2 to 200"),
        (["cluster", "--clusters", "190"], "Ask for fewer"),
    ],
)
def test_a_clear_message_and_the_classifier_stays(engine, trained, run, arguments, message):
    result = run(arguments[0], trained, *arguments[1:])
    assert result.exit_code and message in result.stderr
    assert Classes(engine, trained).labels == sorted(TOPICS)


def test_each_missing_step_is_named(engine, make_index, run):
    index = make_index(news(12))
    for command, *options in ["train", "--label-field", "labels"], ["classify"], ["cluster"]:
        assert f"aboutness enrich {index} --in-place" in run(command, index, *options, code=1).stderr
    assert list(sources(engine, index).values()) == news(12)
    enrich(engine, index, in_place=True, **FIELDS)
    assert f"aboutness train {index}" in run("classify", index, code=1).stderr
    assert "--label-field" in run("train", index, code=1).stderr


def test_part_of_an_enrichment_is_refused_before_anything_is_stored(engine, trained, new_name, run):
    engine.request(
        "PUT", path(trained, "_alias", part := new_name()), {"filter": {"term": {"split": "test"}}}
    )
    version = Store(engine, trained).version()
    for command in "classify", "cluster":
        assert f"as part of {trained}" in run(command, part, code=1).stderr
    assert Store(engine, trained).version() == version
