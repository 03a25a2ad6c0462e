"""`train`: what classes are learned from, and what is reported."""

import json

import pytest
from labelling import FIELDS, TRUTH, matches, members, overlap, written
from samples import TOPICS, news

from aboutness.ingest.classification.classify import Labeller
from aboutness.ingest.classification.train import Seeds, define, train
from aboutness.ingest.enrich import enrich
from aboutness.plugin import Classes


def test_training_again_repeats_the_last_and_prints_each_class(trained, run):
    header, *rows = run("train", trained, code=0).stdout.splitlines()
    assert header.split() == ["class", "examples", "found", "precision", "recall", "f1", "terms"]
    assert [row.split()[:2] for row in rows[:6]] == [[topic, "20"] for topic in sorted(TOPICS)]
    assert "120 documents" in rows[-1]


@pytest.mark.parametrize(
    "field, expected",
    [
        ("meta.code", set("012345")),
        ("meta.desk.keyword", {topic.title() for topic in TOPICS}),
        ("joined", set(TOPICS)),
        ("listed", set(TOPICS)),
        ("lonely", {*TOPICS, "only one"}),
    ],
)
def test_numbers_mixed_case_and_a_lone_example(engine, scratch, field, expected):
    report = train(engine, scratch, field)
    assert {found["label"] for found in report["classes"]} == expected
    assert report["micro_f1"] > 0.95


def test_status_lists_a_doubted_label(engine, scratch, run):
    run("train", scratch, "--label-field", "labels", "--query", "split:train OR meta.code:0", code=0)
    doubted = json.loads(run("status", scratch, "--json", code=0).stdout)["training"]["disagreements"]
    assert {label for found in doubted for label in found["labels"]} >= {"leaked"}
    assert doubted[0]["id"] in run("status", scratch, code=0).stdout


def test_half_a_surrogate_pair_in_a_title_or_label_can_be_reported(engine, make_index, run):
    sources = news(36)
    sources[5] |= {"title": "Cut \ud83d", "labels": ["energy"]}
    sources[6] |= {"labels": ["cut \ud83d"]}
    enrich(engine, index := make_index(sources), in_place=True, **FIELDS)
    report = json.loads(run("train", index, "--label-field", "labels", "--json", code=0).stdout)
    assert (report["disagreements"][0]["title"], report["classes"][-1]["label"]) == ("Cut ?", "cut ?")


def test_a_concept_picks_its_own_among_five_documents(engine, make_index):
    texts = [
        "Heat pumps fail.",
        "A heat pump hums.",
        "Solar panels glow.",
        "Solar panels age.",
        "Tidal power",
    ]
    index = make_index([{"text": text} for text in texts])
    enrich(engine, index, in_place=True, workers=1)
    define(engine, index, {"heating": Seeds(["heat pump"])})
    labeller = Labeller(engine, index)
    assert [bool(labeller.classify(text)) for text in texts] == [True, True, False, False, False]


def test_classes_from_concepts_and_examples_leave_the_rest_unlabelled(engine, scratch, run):
    seeds = [
        "--concept=power=crude oil",
        "--concept=power=wind",
        "--example=games=news-5",
        "--example=games=news-11",
    ]
    run("train", scratch, *seeds, code=0)
    run("classify", scratch, code=0)
    labels = written(engine, scratch, "labels")
    for name, topic in (("power", "energy"), ("games", "sport")):
        assert overlap({id for id in labels if name in (labels[id] or ())}, members(topic)) > 0.8


def test_names_descriptions_a_file_and_labels_mix_and_are_repeated(engine, scratch, run, tmp_path):
    (file := tmp_path / "classes.txt").write_text("Space\nhealth=doctors and disease\nknitting\n")
    labelled = "split:train AND labels:(finance OR farming)"
    first = run(
        *(
            "train",
            scratch,
            "--classes",
            file,
            "--class",
            "space",
            "--label-field",
            "labels",
            "--query",
            labelled,
        ),
        *("--concept=energy=crude oil", "--example=sport=news-5", "--example=sport=nobody"),
        code=0,
    )
    assert "'knitting'" in first.stderr and "'nobody'" in first.stderr
    assert run("train", scratch, code=0).stdout == first.stdout
    run("classify", scratch, code=0)
    labels = written(engine, scratch, "labels")
    assert {id: [label.lower() for label in own] for id, own in labels.items()} == TRUTH
    assert overlap(matches(engine, scratch, Classes(engine, scratch).query("space")), members("space")) > 0.9
