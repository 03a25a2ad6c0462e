"""`train`, `classify` and `cluster`, and classes as queries, on a real engine."""

import json
from collections import Counter

import pytest
from enriching import trace, written_again
from samples import TOPICS, news

from aboutness.engine.connection import path
from aboutness.engine.rest.scan import refresh, scan
from aboutness.engine.state.store import Store
from aboutness.engine.write.into import Into
from aboutness.ingest.classification.classify import Labeller, classify
from aboutness.ingest.classification.cost import LabelledWords
from aboutness.ingest.classification.source import ExampleSource
from aboutness.ingest.classification.train import Seeds, define, train
from aboutness.ingest.correct import correct
from aboutness.ingest.editing.editor import Editor
from aboutness.ingest.enrich import enrich
from aboutness.ingest.enricher import Enricher
from aboutness.ingest.keyphrases.stage import KeyphraseStage
from aboutness.mappings.document import Document
from aboutness.mappings.settings import Settings
from aboutness.plugin import Classes, Collection
from aboutness.progress import SILENT

TRUTH = {story["id"]: story["labels"] for story in news(180)}
FIELDS = {"title_field": "title", "text_fields": ("text",), "workers": 1}


def stories():
    """The last third has a label that must not be learned. Each has its topic in other forms too."""
    for n, story in enumerate(news(180)):
        (topic,) = story["labels"]
        yield story | {
            "labels": [topic] if n < 120 else ["leaked"],
            "split": "train" if n < 120 else "test",
            "meta": {
                "code": n % 6 if n < 160 else float(n % 6),
                "desk": topic.upper() if n < 6 else topic.title(),
            },
            "lonely": topic if n else "only one",
            "joined": topic if n > 3 else f"{min(TOPICS)}#{topic}",
            "constant": "news",
        }


@pytest.fixture(scope="module")
def enriched(engine, make_index):
    def make(mappings=None, settings=None):
        index = make_index(list(stories()), mappings, settings)
        enrich(engine, index, in_place=True, **FIELDS)
        return index

    return make


@pytest.fixture(scope="module")
def trained(enriched, run):
    index = enriched()
    run("train", index, "--label-field", "labels", "--query", "split:train", code=0)
    run("classify", index, code=0)
    return index


@pytest.fixture(scope="module")
def scratch(enriched):
    """For tests that each train it anew."""
    return enriched()


def sources(engine, index):
    refresh(engine, index)
    return {hit["_id"]: hit["_source"] for hit in scan(engine, index)}


def written(engine, index, field):
    return {id: source["about"].get(field) for id, source in sources(engine, index).items()}


def matches(engine, index, query):
    refresh(engine, index)
    return {hit["_id"] for hit in scan(engine, index, query, source=False)}


def members(topic):
    return {id for id, labels in TRUTH.items() if topic in labels}


def overlap(found, wanted):
    return len(found & wanted) / len(found | wanted)


def test_labels_are_written_from_the_training_query_alone(engine, trained):
    assert written(engine, trained, "labels") == TRUTH


def test_the_owners_fields_are_untouched_and_a_second_run_writes_nothing(engine, trained, run):
    found = sources(engine, trained)
    assert all(found[story["id"]] | {"about": None} == story | {"about": None} for story in stories())
    assert json.loads(run("classify", trained, "--json", code=0).stdout)["written"] == 0


def test_training_again_repeats_the_last_and_prints_each_class(trained, run):
    header, *rows = run("train", trained, code=0).stdout.splitlines()
    assert header.split() == ["class", "examples", "found", "precision", "recall", "f1", "terms"]
    assert [row.split()[:2] for row in rows[:6]] == [[topic, "20"] for topic in sorted(TOPICS)]
    assert "120 documents" in rows[-1]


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


def test_new_text_gets_scores_and_deciding_terms(engine, trained, run):
    text = "Crude oil and natural gas exports fell after OPEC met."
    (printed,) = json.loads(run("classify", trained, "--text", text, "--json", code=0).stdout)
    assert printed["label"] == "energy" and printed["score"] > 0.5
    assert {"oil", "gas"} <= set(printed["terms"])
    labeller = Labeller(engine, trained)
    documents = [Document("", story["title"], (story["text"],)) for story in news(12)]
    assert labeller.classify_all(documents) == [labeller.classify(d.texts[0], d.title) for d in documents]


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


def test_a_copy_is_labelled_and_its_source_is_not(engine, make_index, new_name, run):
    index, copy = make_index(news(60)), new_name()
    enrich(engine, index, into=copy, **FIELDS)
    run("train", index, "--label-field", "labels", code=0)
    run("classify", index, code=0)
    assert written(engine, copy, "labels") == {story["id"]: story["labels"] for story in news(60)}
    assert list(sources(engine, index).values()) == news(60)


@pytest.mark.parametrize(
    "field, expected",
    [
        ("meta.code", set("012345")),
        ("meta.desk.keyword", {topic.title() for topic in TOPICS}),
        ("joined", set(TOPICS)),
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


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["train", "--label-field", "constant"], "the one label 'news'"),
        (["train", "--label-field", "labels", "--query", "split:none"], "matches 'split:none'"),
        (["train", "--label-field", "labels", "--query", "split:("], "split:("),
        (["train", "--label-field", "missing"], "a value in 'missing'"),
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


def test_half_a_surrogate_pair_in_a_title_or_label_can_be_reported(engine, make_index, run):
    sources = news(36)
    sources[5] |= {"title": "Cut \ud83d", "labels": ["energy"]}
    sources[6] |= {"labels": ["cut \ud83d"]}
    enrich(engine, index := make_index(sources), in_place=True, **FIELDS)
    report = json.loads(run("train", index, "--label-field", "labels", "--json", code=0).stdout)
    assert (report["disagreements"][0]["title"], report["classes"][-1]["label"]) == ("Cut ?", "cut ?")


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


def test_a_vocabulary_costs_what_it_leaves_out(engine, trained):
    labelled = LabelledWords(engine, trained)
    assert labelled.accuracy() > 0.95 > labelled.accuracy(["crude oil", "bank"]) > labelled.accuracy([])


def test_clusters_follow_the_topics_and_keep_their_ids(engine, scratch, run):
    clusters = json.loads(run("cluster", scratch, "--clusters", 6, "--json", code=0).stdout)
    found = sources(engine, scratch)
    assert len({(source["about"]["cluster"], *TRUTH[id]) for id, source in found.items()}) == 6
    sizes = Counter(source["about"]["cluster"] for source in found.values())
    assert sizes == {cluster["name"]: round(cluster["share"] * 180) for cluster in clusters}
    ids = {cluster["name"]: cluster["id"] for cluster in clusters}
    assert ids.keys() >= {"energy", "health", "space", "sport"}
    assert all(source["about"]["cluster_id"] == ids[source["about"]["cluster"]] for source in found.values())
    printed = run("cluster", scratch, "--clusters", 7, code=0).stdout
    assert all(id in printed for id in ids.values())


def test_the_number_of_clusters_is_chosen(scratch, run):
    assert len(json.loads(run("cluster", scratch, "--json", code=0).stdout)) == len(TOPICS)
