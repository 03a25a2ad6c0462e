"""The review list, and training that learns from what an editor makes of it."""

import csv
import io
import json

import numpy as np
import pytest
from enriching import abouts, alias, few, trace
from saving import save, table

from aboutness.engine.state.store import Store
from aboutness.errors import InputError
from aboutness.ingest.classification.classify import classify
from aboutness.ingest.classification.train import relearn, train
from aboutness.ingest.classifier.reviewing import most_instructive
from aboutness.ingest.correct import Corrector, correct, correct_from
from aboutness.ingest.enrich import enrich
from aboutness.ingest.review import review
from aboutness.mappings.corrections import Verdict

STORIES = few(600)
TRUE = {id: story["labels"] for id, story in STORIES.items()}
IDS = list(STORIES)
FLIPPED, UNLABELLED = IDS[:480:7], IDS[480:]
ODD = {"007": IDS[1], "=1+1": IDS[2]}


def given(id):
    """Topics take turns, so a story further on is of another."""
    return (
        [] if id in UNLABELLED else TRUE[IDS[IDS.index(id) + 1 + len(id) % 4]] if id in FLIPPED else TRUE[id]
    )


def enriched(engine, make_index, stories):
    enrich(engine, index := make_index(stories), in_place=True, workers=1)
    return index


@pytest.fixture(scope="module")
def noisy(engine, make_index):
    stories = {id: story | {"labels": given(id)} for id, story in STORIES.items()}
    stories |= {id: STORIES[of] | {"title": "@SUM(A1)\x1b[2J", "labels": ["sport"]} for id, of in ODD.items()}
    train(engine, index := enriched(engine, make_index, stories), "labels")
    return index


def test_it_lists_every_flipped_label_and_then_the_unlabelled(engine, run, noisy):
    before = trace(engine, noisy), Store(engine, noisy).version()
    items = json.loads(run("review", noisy, "--json", "--suggestions", 12, code=0).stdout)
    doubts, suggested = items[:-12], items[-12:]
    assert len(FLIPPED) > 50 and {*FLIPPED, *ODD} == {item["id"] for item in doubts}
    for item in (item for item in doubts if item["id"] in FLIPPED):
        assert (item["reason"], item["labels"], item["predicted"]) == (
            "doubted",
            given(item["id"]),
            TRUE[item["id"]],
        )
    assert all(item["id"] in UNLABELLED and item["reason"] == "unlabelled" for item in suggested)
    assert len({TRUE[item["id"]][0] for item in suggested}) > 3
    printed = run("review", noisy, "--only", "doubted", code=0).stdout
    assert len(printed.splitlines()) == 1 + len(doubts) and "\x1b" not in printed
    assert (trace(engine, noisy), Store(engine, noisy).version()) == before


def test_a_filled_in_list_corrects_the_documents_and_the_next_training(engine, run, noisy, tmp_path):
    rows = list(csv.DictReader(io.StringIO(run("review", noisy, "--csv", "--suggestions", 5, code=0).stdout)))
    assert {row["id"] for row in rows if row["title"].startswith("'@SUM")} == {"'007", "'=1+1"}
    filled = [
        list(rows[0]),
        *((row | {"add_label": row["predicted"]}).values() for row in rows[:-1]),
        rows[-1].values(),
    ]
    run(
        "correct",
        noisy,
        "--csv",
        save(tmp_path / "list.csv", table(filled, delimiter=";").encode("utf-8-sig")),
        code=0,
    )
    assert abouts(engine, noisy)["007"]["labels"] == TRUE[ODD["007"]]
    report = train(engine, noisy)
    assert (report["documents"], report["multi_label"]) == (482 + 4, False) and report["micro_f1"] > 0.99
    left = review(engine, noisy, 1000)
    assert {item.id for item in left} == set(UNLABELLED) - {row["id"] for row in rows[:-1]}


def test_corrections_alone_make_classes_and_rejections_are_learned(engine, make_index, tmp_path):
    index = enriched(engine, make_index, few(120))
    with pytest.raises(InputError, match="Run `aboutness train"):
        review(engine, index)
    names = {id: TRUE[id][0].replace("space", "space|time") for id in IDS[:120]}
    Corrector(engine, index).correct([Verdict(id, "labels", names[id], True) for id in IDS[:18]])
    assert train(engine, index)["documents"] == 18
    classify(engine, index, workers=1)
    assert np.mean([about.get("labels") == [names[id]] for id, about in abouts(engine, index).items()]) > 0.9
    correct_from(
        engine, index, save(tmp_path / "one.csv", table([["id", "add_label"], [IDS[22], "Space|time"]]))
    )
    assert abouts(engine, index)[IDS[22]]["labels"] == ["space|time"]

    def sport():
        training = relearn(engine, index)
        chances = training.result.probabilities[:, training.result.supervision.labels.index("sport")]
        return np.mean(
            [
                chance
                for one, chance in zip(training.examples, chances, strict=True)
                if one.document.id in others
            ]
        )

    stories = [id for id in IDS[18:120] if names[id] == "sport"]
    others, rejected = stories[12:], stories[:12]
    before = sport()
    Corrector(engine, index).correct([Verdict(id, "labels", "sport", False) for id in rejected])
    assert sport() < before - 0.05


def test_with_several_labels_a_document_keeps_those_that_were_not_corrected(engine, make_index):
    stories = {id: story | {"labels": [*story["labels"], "news"]} for id, story in few(30).items()}
    train(engine, index := enriched(engine, make_index, stories), "labels")
    (document,) = correct(engine, index, IDS[0], add_labels="Sport", reject_labels="finance").documents
    assert (document.about["labels"], document.about["label_scores"][0]) == (["sport", "news"], 1.0)
    labels = {one.document.id: one.document.labels for one in relearn(engine, index).examples}
    assert labels[IDS[0]] == ("news", "sport")


def test_one_of_each_group_is_suggested_before_a_copy_or_an_oddity():
    vectors = np.eye(4, dtype=np.float32)[[0, 0, 0, 1, 1, 2, 3, 3, 3, 3]]
    unsure, is_open = np.array([0.8] * 5 + [1] + [0.01] * 4), np.arange(10) > 0
    assert vectors[most_instructive(unsure, vectors, is_open, 4)].argmax(axis=1).tolist() == [0, 1, 2, 3]
    assert sorted(most_instructive(unsure, vectors, is_open, 99)) == list(range(1, 10))


def test_each_correction_that_overturns_a_prediction_is_balanced_by_a_sure_guess(engine, make_index):
    stories = {id: story | {"labels": TRUE[id] * (id in IDS[:18])} for id, story in few(120).items()}
    train(engine, index := enriched(engine, make_index, stories), "labels")
    overturned = [id for id in IDS[18:30] if TRUE[id] != ["sport"]]
    Corrector(engine, index).correct([Verdict(id, "labels", "sport", True) for id in IDS[18:30]])
    training = relearn(engine, index)
    supervision = training.result.supervision
    guesses = {
        training.examples[row].document.id: [supervision.labels[column]]
        for row, column in np.argwhere(supervision.guessed)
    }
    assert len(guesses) == len(overturned) and all(
        id in IDS[30:] and guesses[id] == TRUE[id] for id in guesses
    )


def test_a_rejection_leaves_the_label_of_another_document_with_that_id(engine, make_index, new_name):
    first, second = make_index(few(30)), make_index({IDS[0]: STORIES[IDS[6]]})
    enrich(engine, name := alias(engine, new_name(), first, second), in_place=True, workers=1)
    train(engine, name, "labels")
    correct(engine, second, IDS[0], reject_labels=TRUE[IDS[0]])
    assert TRUE[IDS[0]] == TRUE[IDS[6]]
    assert {one["examples"] for one in train(engine, name)["classes"]} == {5}
