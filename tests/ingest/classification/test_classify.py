"""`classify`: what it writes to an index, and what it says of new text."""

import json

from enriching import sources, written_again
from labelling import FIELDS, TRUTH, stories, written
from samples import TOPICS, news

from aboutness.engine.connection import path
from aboutness.engine.state.store import Store
from aboutness.engine.write.into import Into
from aboutness.ingest.classification.classify import Labeller, classify
from aboutness.ingest.classification.train import train
from aboutness.ingest.correct import correct
from aboutness.ingest.editing.editor import Editor
from aboutness.ingest.enrich import enrich
from aboutness.ingest.enricher import Enricher
from aboutness.ingest.keyphrases.stage import KeyphraseStage
from aboutness.mappings.document import Document


def test_labels_are_written_from_the_training_query_alone(engine, trained):
    assert written(engine, trained, "labels") == TRUTH


def test_the_owners_fields_are_untouched_and_a_second_run_writes_nothing(engine, trained, run):
    found = sources(engine, trained)
    assert all(found[story["id"]] | {"about": None} == story | {"about": None} for story in stories())
    assert json.loads(run("classify", trained, "--json", code=0).stdout)["written"] == 0


def test_enrich_labels_new_and_changed_documents(engine, scratch):
    train(engine, scratch, "labels", "split:train")
    rocket, original = news(5)[4], next(stories())
    for source, expected in ((rocket, ["space"]), ({"text": ""}, None), (original, ["finance"])):
        engine.request("PUT", path(scratch, "_doc", "news-0"), source, params={"refresh": True})
        enrich(engine, scratch, workers=1)
        assert written(engine, scratch, "labels")["news-0"] == expected


def test_classify_works_out_other_fields_only_where_they_are_due(engine, enriched, monkeypatch):
    index, filled, fill = enriched(), [], KeyphraseStage.fill

    def counted(stage, product, batch):
        filled.extend(document.id for document in batch.analysis.documents)
        return fill(stage, product, batch)

    def worked_on(min_confidence):
        filled.clear()
        classify(engine, index, min_confidence=min_confidence, workers=1)
        found, enricher, now = set(filled), Enricher.load(engine, index), sources(engine, index)
        documents = [Document(id, source["title"], (source["text"],)) for id, source in now.items()]
        for source, about in zip(now.values(), enricher.describe(documents), strict=True):
            assert {name: value for name, value in source["about"].items() if value is not None} == about
        return found

    correct(
        engine,
        index,
        "news-1",
        add_keyphrases=["tides"],
        reject_concepts=written(engine, index, "concepts")["news-1"][:1],
    )
    enrich(engine, index, workers=1)
    train(engine, index, "labels", "split:train")
    monkeypatch.setattr(KeyphraseStage, "fill", counted)
    assert worked_on(None) == set()

    stale = sources(engine, index)["news-0"]
    stale["about"]["keyphrases"] = ["stale"]
    engine.request("PUT", path(index, "_doc", "news-0"), stale, params={"refresh": True})
    assert "news-0" in worked_on(0.1)

    store, model = Store(engine, index), Enricher.load(engine, index).model
    model = model.adjusted(model.settings.changed(top=3))
    store.publish(model.settings, model.to_parts())
    assert worked_on(0.2) == set(TRUTH)


def test_a_copy_keeps_its_other_fields_unless_they_change_meanwhile(
    engine, make_index, new_name, monkeypatch
):
    enrich(engine, make_index(list(stories())), into=(copy := new_name()), **FIELDS)
    correct(engine, copy, "news-1", add_keyphrases=["tides"])
    train(engine, copy, "labels", "split:train")
    with_fields, undone = Into.with_fields, []

    def overtaken(into, shard, refs):
        found = with_fields(into, shard, refs)
        if not undone:
            undone.append(True)
            Editor(engine, copy).undo()
            patch.setattr(KeyphraseStage, "fill", None)
        return found

    with monkeypatch.context() as patch:
        patch.setattr(Into, "with_fields", overtaken)
        assert not classify(engine, copy, workers=1).reasons.total
    assert undone and "tides" not in written(engine, copy, "keyphrases")["news-1"]
    assert written_again(engine, copy) == 0


def test_new_text_gets_scores_and_deciding_terms(engine, trained, run):
    text = "Crude oil and natural gas exports fell after OPEC met."
    (printed,) = json.loads(run("classify", trained, "--text", text, "--json", code=0).stdout)
    assert printed["label"] == "energy" and printed["score"] > 0.5
    assert {"oil", "gas"} <= set(printed["terms"])
    labeller = Labeller(engine, trained)
    documents = [Document("", story["title"], (story["text"],)) for story in news(12)]
    assert labeller.classify_all(documents) == [labeller.classify(d.texts[0], d.title) for d in documents]


def test_a_copy_is_labelled_and_its_source_is_not(engine, make_index, new_name, run):
    index, copy = make_index(news(60)), new_name()
    enrich(engine, index, into=copy, **FIELDS)
    run("train", index, "--label-field", "labels", code=0)
    run("classify", index, code=0)
    assert written(engine, copy, "labels") == {story["id"]: story["labels"] for story in news(60)}
    assert list(sources(engine, index).values()) == news(60)


def test_strangers_get_no_label_and_the_least_confidence_is_kept(engine, make_index, run):
    texts = {
        "cake": "Cream the butter and sugar, beat in the eggs, and bake the cake for forty minutes.",
        "empty": "",
        "german": "Der Trainer lobte die Mannschaft, und die Fans feierten mit der NASA im Stadion.",
    }
    index = make_index(news(120) + [{"id": id, "text": text} for id, text in texts.items()])
    enrich(engine, index, in_place=True, **FIELDS)
    names = [f"--class={topic}" for topic in TOPICS]
    run("train", index, *names, code=0)
    run("cluster", index, code=0)
    abouts = {id: source["about"] for id, source in sources(engine, index).items()}
    assert {id for id in abouts if "labels" not in abouts[id]} == texts.keys()
    assert {id for id in abouts if "cluster" not in abouts[id]} >= {"empty", "german"}
    scores = {id: about["label_scores"] for id, about in abouts.items() if id not in texts}
    assert all(len(own) == 1 and 0.5 < own[0] <= 1 for own in scores.values())

    (least,) = sorted(scores.values())[60]
    run("classify", index, "--min-confidence", least, code=0)
    sure = {id: own for id, own in scores.items() if own[0] >= least}
    assert {id: own for id, own in written(engine, index, "label_scores").items() if own} == sure != scores
    run("train", index, *names, code=0)
    assert json.loads(run("classify", index, "--json", code=0).stdout)["written"] == 0


def test_preview_prints_a_label_with_its_score(engine, trained, run):
    lines = run("preview", trained, "--query", "_id:news-0", code=0).stdout.splitlines()
    (score,) = written(engine, trained, "label_scores")["news-0"]
    assert ["labels", *TRUTH["news-0"]] in map(str.split, lines)
    assert ["label_scores", str(score)] in map(str.split, lines)
